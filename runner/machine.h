// Executes a replay with ATen's operators.
//
// A large tensor is a meta tensor, which has a shape and no data, so that models of any size run at once. Each
// operation is tried on meta tensors first. It runs on the real device if that fails, or if it is small enough for its
// values to be had.
#pragma once

#include <ATen/ATen.h>

#include <unordered_map>

#include "replay.h"

namespace shapeproof::runner {

using Tensors = std::vector<at::Tensor>;
/// Nothing, a tensor, or a sequence.
using Value = std::variant<std::monostate, at::Tensor, Tensors>;
using Values = std::vector<Value>;

// In elements. Shapes, masks and indices fit, and activations mostly do not.
constexpr int64_t kSmall = int64_t{1} << 20;
// What may be spent on the chance that the real kernel checks more than the meta one.
constexpr int64_t kAffordable = int64_t{1} << 24;
// Beyond this, even untouched memory may be refused.
constexpr int64_t kAllocatable = int64_t{1} << 28;

/// The operator's own definition forbids this, though ATen would take it.
struct OwnCheck : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The replay cannot go on, which says nothing about the model.
struct Unavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An operation failed on the real device.
struct Failure {
  std::string id;
  std::string op;
  std::string message;
  bool is_own_check = false;
};

class Machine;

/// All that a kernel sees of an operation. Asking for what the operation lacks throws BadReplay.
class Call {
 public:
  Call(Machine& machine, const Operation& operation, Values inputs, at::Device device)
      : machine_(machine), operation_(operation), inputs_(std::move(inputs)), device_(device) {}

  const Operation& operation() const { return operation_; }
  const Values& inputs() const { return inputs_; }
  const std::string& op() const { return operation_.op; }
  int64_t opset() const { return operation_.opset; }
  size_t input_count() const { return inputs_.size(); }
  size_t output_count() const { return operation_.outputs.size(); }
  /// Meta or real. New tensors go there.
  at::TensorOptions options(at::ScalarType type) const { return at::TensorOptions(device_).dtype(type); }
  at::Device device() const { return device_; }
  bool is_meta() const { return device_.is_meta(); }

  bool has(size_t input) const { return input < inputs_.size() && inputs_[input].index() != 0; }
  /// As it is held, wherever that is.
  const Value& value(size_t input) const;
  const at::Tensor& held(size_t input) const;
  // On this call's device. A tensor without data gets arbitrary floats, or integer zeros.
  at::Tensor operator[](size_t input) const;
  std::optional<at::Tensor> optional(size_t input) const {
    return has(input) ? std::optional((*this)[input]) : std::nullopt;
  }
  Tensors sequence(size_t input) const;
  Tensors from(size_t first) const;

  // The values of an input that serves as an argument. These throw Unavailable if it has none.
  std::vector<int64_t> integers(size_t input) const;
  std::vector<double> reals(size_t input) const;
  int64_t integer(size_t input) const;
  at::Scalar scalar(size_t input) const;

  bool has(std::string_view attribute) const { return operation_.attributes.contains(attribute); }
  template <class T>
  T attribute(std::string_view name, std::optional<T> fallback = {}) const {
    const auto found = operation_.attributes.find(name);
    if (found == operation_.attributes.end() && fallback) return *fallback;
    if (found == operation_.attributes.end() || !std::holds_alternative<T>(found->second))
      throw BadReplay(operation_.id + " needs another kind of attribute '" + std::string(name) + "'");
    return std::get<T>(found->second);
  }

  /// The same operation on other inputs, for an operator that is another with its operands rearranged.
  Call with(Values inputs) const { return {machine_, operation_, std::move(inputs), device_}; }
  Call on(at::Device device) const { return {machine_, operation_, inputs_, device}; }

  /// For a kernel that has no meta version and treats the samples of `batch` alike. On meta tensors, it is run for real
  /// on no samples, with a Call whose other inputs are real.
  at::Tensor by_sample(const at::Tensor& batch,
                       const std::function<at::Tensor(const Call&, const at::Tensor&)>& kernel) const;

  /// Runs a subgraph, which sees the names around it.
  Values run(std::string_view attribute, Values inputs) const;

 private:
  at::Tensor placed(const at::Tensor& tensor) const;
  at::Tensor readable(size_t input) const;

  Machine& machine_;
  const Operation& operation_;
  Values inputs_;
  at::Device device_;
};

struct Kernel {
  enum class Mode : uint8_t {
    Usual,
    Indexing,  ///< It may fail on the values of its integers, so it runs for real wherever they are known.
    Once,      ///< It only hands values on or reads shapes, so it runs once, and takes its inputs by value().
  };

  std::function<Values(const Call&)> run;
  Mode mode = Mode::Usual;
  /// Stands in for a missing meta kernel on tensors that are too large to compute. It need not check anything.
  std::function<Values(const Call&)> sketch{};
};
using Kernels = std::unordered_map<std::string, Kernel>;

void add_onnx_kernels(Kernels& kernels);
/// For an operation with a signature. Throws Unavailable if this LibTorch lacks the operator.
Kernel aten_kernel(const Call& call);

struct Migrated {
  Operation operation;
  Values inputs;
};
/// One of PyTorch's operations in a file of version 1, as version 2 would have it. Throws Unavailable for any other.
Migrated from_version1(const Call& call);

/// By its name in a replay file, or by ONNX's number for it. These throw Unavailable.
at::ScalarType type_named(const std::string& name);
at::ScalarType type_numbered(int64_t number);

class Machine {
 public:
  explicit Machine(at::Device device);

  /// Throws Failure, Unavailable or BadReplay.
  Values run(const Graph& graph, Values inputs = {});

 private:
  using Scope = std::unordered_map<std::string, Value>;

  Value look_up(const std::string& name) const;
  Values execute(const Operation& operation, bool is_last);
  Values execute(const Kernel& kernel, const Operation& operation, const Values& inputs, bool is_last);
  Values run_for_real(const Kernel& kernel, const Operation& operation, const Values& inputs);
  at::Tensor constant(const TensorSpec& spec) const;

  at::Device device_;
  Kernels kernels_;
  std::vector<Scope> scopes_;
};

}  // namespace shapeproof::runner
