// All that the rule of a PyTorch operator sees. Arguments go by the names in schemas.tsv, so that one rule can serve
// every overload, and every operator of a family.
#pragma once

#include <deque>

#include "../tensors/tensors.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/operators.h"

namespace shapeproof::ir::aten {

using Name = std::string_view;

class Op : public ir::Op {
 public:
  Op(Builder& builder, const Operation& operation);

  const Schema& schema() const { return schema_; }
  /// Whether this is the first name in its row, whatever alias or form was called.
  bool is(Name name) const { return schema_.owner->row()->name() == name; }
  bool is_in_place() const { return schema_.owner->form() == Form::InPlace; }

  /// Whether this overload has the parameter, and its value or default is not None.
  bool has(Name name) const;
  /// Whether the call states it.
  bool is_given(Name name) const;
  /// `Other` if this overload lacks the parameter.
  Kind kind(Name name) const;
  const Parameter& parameter_of_input(size_t input) const {
    return schema_.parameters[call_.operands[input].parameter];
  }

  // Tensors. A number counts as one without axes, and a list of numbers as a vector.
  /// Of an argument that is given.
  ValueId id(Name name) const;
  const Tensor& tensor(Name name);
  const Tensor& tensor(Name name, int64_t rank);
  const Tensor& tensor_of_least_rank(Name name, int64_t rank);
  const Tensor& tensor_at(ValueId id) { return std::get<Tensor>(builder().value(id)); }
  /// The first argument that is a tensor, which schemas call `self`, `input`, `A` and more.
  ValueId self_id() const;
  const Tensor& self() { return tensor_at(self_id()); }
  /// Whether Python passed a number, which counts for less in type promotion.
  bool is_number(Name name);
  /// Requires a whole shape, if the tensor is given.
  void expect_shape(Name name, const Shape& dims);

  /// An item of a list of tensors, and how often it occurs in a row: at least once, and perhaps symbolically.
  struct Run {
    ValueId id;  ///< kAbsent for None.
    Expr count;
  };
  std::vector<Run> runs(Name name) const;
  /// Splits a case for each length of the list.
  std::vector<ValueId> ids(Name name);
  std::vector<const Tensor*> tensors(Name name);

  // Other arguments, or their defaults.
  Expr integer(Name name);
  /// One integer gives a list of one.
  Shape integers(Name name);
  /// False for None. Splits a case if it depends on the sizes.
  bool flag(Name name);
  /// Nothing for a value that data decides.
  std::optional<Real> real(Name name);
  std::optional<std::vector<Real>> reals(Name name);
  /// Nothing unless it is a constant.
  std::optional<double> number(Name name);
  /// Also the name of a memory format. Empty for None.
  std::string text(Name name) const;
  std::optional<DType> dtype(Name name = "dtype") const;

  /// A valid axis, counted from the front. A scalar counts as having one axis.
  int64_t axis(Expr axis, int64_t rank);
  int64_t axis(Name name, int64_t rank) { return axis(integer(name), rank); }
  /// For each axis, whether the argument lists it. None or an empty list stands for all.
  std::vector<bool> axes(Name name, int64_t rank);
  /// One number for each of `count` axes, where a single one stands for all.
  Shape per_axis(Name name, int64_t count);

  // Types, by the row's promotion. They are checked before the rule runs.
  DType operand_type() const { return operand_type_; }
  DType type() const { return result_type_; }
  /// PyTorch's promotion over some arguments.
  DType promoted_type(std::initializer_list<Name> names);
  /// For kernels that do not promote.
  DType same_type(DType a, DType b);
  void refuse(DType type, TypeSet refused);
  void doubt(DType type, TypeSet doubted);
  void check_types();

  /// The shape to which all tensor arguments broadcast.
  Shape broadcast_operands();

  // Results, in order. One that is no tensor in Python is a tensor without axes here.
  /// For a result whose values are not followed.
  void output(DType type, Shape dims, Strides strides);
  /// These give the tensor the source of the arguments, unless its own is later.
  void output(Tensor tensor, Strides strides) { output(std::move(tensor), {.strides = strides}); }
  void output(Tensor tensor, Derivation derivation);
  /// For a tensor whose source the rule has set.
  void output_as_is(Tensor tensor, Derivation derivation);
  /// The argument itself, as `x.contiguous()` may give it.
  void output_unchanged(ValueId id);

  struct Result {
    Tensor tensor;
    Derivation derivation;
  };
  std::vector<Result>& results() { return results_; }
  Tensor& last_output() { return results_.back().tensor; }

 private:
  const Parameter* parameter(Name name) const;
  std::optional<size_t> input_named(Name name) const;
  bool is_number_at(size_t input);
  DType promoted_over(const std::vector<size_t>& inputs);
  void abandon_if_an_operand_is_empty();
  const Tensor& default_of(Name name);

  const Call& call_;
  const Schema& schema_;
  DType operand_type_ = DType::Float32;
  DType result_type_ = DType::Float32;
  std::deque<Tensor> defaults_;
  std::vector<Result> results_;
};

/// How a message refers to an argument: "the input", "the running mean".
std::string role_of(Name name);

}  // namespace shapeproof::ir::aten
