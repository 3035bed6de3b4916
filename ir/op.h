// All that a shape rule sees of the operator that it is checking.
#pragma once

#include <array>

#include "shapeproof/ir/builder.h"
#include "shapeproof/ir/contents.h"

namespace shapeproof::ir {

class Op {
 public:
  Op(Builder& builder, const Operation& operation, size_t output_count);

  Builder& builder() { return builder_; }
  Workspace& workspace() { return builder_.workspace(); }
  const std::string& name() const { return call_.name; }
  int64_t version() const { return call_.version; }
  bool is_torch() const { return call_.dialect == Dialect::Torch; }

  // Inputs. Asking for one that is missing, or of another kind, throws InputError.
  size_t input_count() const { return operation_.inputs.size(); }
  bool has_input(size_t index) const { return index < input_count() && operation_.inputs[index] != kAbsent; }
  ValueId input_id(size_t index) const;
  const Value& value(size_t index) const { return builder_.value(input_id(index)); }
  const Tensor& input(size_t index) const;
  const Sequence& sequence(size_t index) const;
  /// An input that must have this rank.
  const Tensor& input(size_t index, int64_t rank, const char* role);
  const Tensor& input_of_least_rank(size_t index, int64_t rank, const char* role);

  // The values of inputs that serve as arguments.
  std::vector<Expr> integers(size_t index);
  /// Of an input that must have one axis.
  std::vector<Expr> integer_list(size_t index, const char* role);
  /// Of an input that must have one element.
  Expr integer(size_t index, const char* role);
  std::optional<std::vector<Real>> reals(size_t index);
  /// For axes and the like, which rules cannot take as symbols.
  int64_t fixed(Expr value, const char* role);
  /// An argument that older opsets hold in an attribute and newer ones in an input.
  std::optional<std::vector<int64_t>> fixed_list(const char* attribute, size_t index);

  // Arguments that a caller feeds to the graph; see supplied.cpp.
  /// Whether a value that integers() gave is one.
  bool is_supplied(Expr value) const;
  /// Assumes a condition that is about those alone, if it can be met.
  bool trusts(Cond condition);
  /// Assumes that an input is valid, if it is the graph's own. The rule must know that some value is.
  bool trusts_input(size_t index);
  /// The axes that an input lists, if they are supplied. They are assumed to exist, and to differ.
  std::optional<Shape> supplied_axes(size_t index, int64_t rank);
  /// A size that data picks among these.
  Expr any_one_of(const Shape& sizes);
  /// What is left of a shape when data picks `count` axes to drop.
  Shape without_any(const Shape& dims, int64_t count);

  // Attributes. One without a fallback is required.
  bool has_attribute(std::string_view attribute) const { return find(attribute) != nullptr; }
  int64_t int_attribute(std::string_view attribute, std::optional<int64_t> fallback = {}) const;
  bool flag(std::string_view attribute, bool fallback = false) const { return int_attribute(attribute, fallback) != 0; }
  /// A count, which must be at least 1.
  int64_t count_attribute(std::string_view attribute, std::optional<int64_t> fallback = {});
  DType type_attribute(std::string_view attribute, DType fallback) const;
  std::string text_attribute(std::string_view attribute, std::optional<std::string> fallback = {}) const;
  std::vector<int64_t> ints_attribute(std::string_view attribute,
                                      std::optional<std::vector<int64_t>> fallback = {}) const;
  std::vector<double> reals_attribute(std::string_view attribute) const;
  const Literal& literal_attribute(std::string_view attribute) const;

  // Obligations. A message says what is wrong when the condition fails.
  template <class... Args>
  void require(Cond condition, Problem problem, const char* format, const Args&... args) {
    if (!condition.is_true() && !trusts(condition))
      builder_.require(condition, problem, {format, {Message::Argument(args)...}});
  }
  template <class... Args>
  [[noreturn]] void fail(Problem problem, const char* format, const Args&... args) {
    builder_.require(false, problem, {format, {Message::Argument(args)...}});
    throw PathEnds{};
  }
  /// For what ONNX Runtime accepts and the standard forbids.
  template <class... Args>
  void tolerate(Cond condition, const char* format, const Args&... args) {
    if (!condition.is_false())
      builder_.advise_if(condition, Problem::Nonstandard, {format, {Message::Argument(args)...}});
  }
  /// For a mismatch that ONNX Runtime does not look for: it computes nonsense, or crashes.
  template <class... Args>
  void unchecked(Cond condition, const char* format, const Args&... args) {
    tolerate(condition, format, args...);
    unsure_if(condition, "ONNX Runtime does not check these sizes, and may read out of bounds");
  }
  /// For a corner in which the operator may or may not fail, but has the usual outputs if it does not.
  void unsure_if(Cond condition, const char* reason);
  /// For a corner in which not even the outputs are known. The other sizes go on as a case of their own.
  void abandon_if(Cond condition, const char* reason);
  void abandon_if_empty(const Shape& dims) {
    abandon_if(is_empty(dims), is_torch() ? "what PyTorch does here with an empty tensor depends on the kernel"
                                          : "ONNX Runtime is erratic here on an empty tensor");
  }
  [[noreturn]] void malformed(const std::string& cause) const;

  /// Requires two sizes to be equal, and returns the simpler.
  Expr equal(Expr a, Expr b, const char* format, Problem problem = Problem::SizeMismatch);
  /// Requires a whole shape of an optional input.
  void expect_shape(size_t index, const Shape& dims, const char* role);
  /// Requires a valid axis, and returns it counted from the front.
  int64_t axis(int64_t axis, int64_t rank);
  /// The result of NumPy's broadcasting.
  Shape broadcast(const Shape& a, const Shape& b);
  void require_broadcasts_to(const Shape& dims, const Shape& target, const char* role);
  DType common_type(DType a, DType b);

  bool holds(Cond condition) { return builder_.holds(condition); }
  Expr choose(Cond condition, Expr then, Expr otherwise) { return builder_.choose(condition, then, otherwise); }
  /// `min` and `max`, simplified by what is known.
  Expr least(Expr a, Expr b);
  Expr greatest(Expr a, Expr b);
  Expr data_dependent_size(Expr lo = 0, Expr hi = kLargestSize) { return builder_.opaque(lo, hi); }

  // Outputs, in order. Those that the node does not use are dropped.
  size_t output_count() const { return output_count_; }
  /// Gives the tensor the source of the inputs, unless its own is later.
  void output(Tensor tensor);
  /// For a result whose values have nothing to do with positions any more.
  void output(DType type, Shape dims);
  void output_as_is(Value value) { outputs_.push_back(std::move(value)); }
  std::vector<Value> take_outputs() &&;

 private:
  const Tensor& integer_input(size_t index);
  const Call* graph_input(size_t index) const;
  void note_supplied(size_t index, std::span<const Expr> values);
  const Attribute* find(std::string_view attribute) const;
  template <class T>
  const T& attribute_as(std::string_view attribute) const;

  Builder& builder_;
  const Operation& operation_;
  const Call& call_;
  size_t output_count_;
  std::vector<Value> outputs_;
  std::map<Symbol, const Call*, SymbolOrder> supplied_;  // with the input that each comes from
};

/// Of two sizes that are equal, the one that later rules will do more with.
Expr simpler(Expr a, Expr b);

/// `dims[begin:end]`, where a negative bound counts from the end.
Shape part_of(const Shape& dims, int64_t begin, int64_t end = INT64_MAX);
Shape joined(Shape front, const Shape& back);
Shape with_dim(Shape dims, int64_t axis, Expr size);

}  // namespace shapeproof::ir
