#include "arguments.h"

#include <algorithm>

namespace shapeproof::ir::aten {
namespace {

int kind_of(DType type) {
  if (type == DType::Bool) return 0;
  if (is_integral(type)) return 1;
  return is_complex(type) ? 3 : 2;
}

int width_of(DType type) {
  switch (type) {
    case DType::Int8:
    case DType::UInt8: return 8;
    case DType::Int16:
    case DType::Float16:
    case DType::BFloat16: return 16;
    case DType::Int64:
    case DType::Float64:
    case DType::Complex128: return 64;
    default: return 32;
  }
}

bool is_half(DType type) { return type == DType::Float16 || type == DType::BFloat16; }

}  // namespace

bool is_integral(DType type) { return integer_range(type).has_value(); }
bool is_floating(DType type) { return is_half(type) || precision_of(type); }
bool is_complex(DType type) { return type == DType::Complex64 || type == DType::Complex128; }

DType as_real(DType type) {
  if (!is_complex(type)) return type;
  return type == DType::Complex64 ? DType::Float32 : DType::Float64;
}

DType promoted(DType a, DType b) {
  if (a == b) return a;
  if (kind_of(a) < kind_of(b)) std::swap(a, b);
  if (is_complex(a) && b == DType::Float64) return DType::Complex128;
  if (kind_of(a) != kind_of(b)) return a;
  if (width_of(a) == width_of(b)) return is_half(a) ? DType::Float32 : DType::Int16;
  return width_of(a) > width_of(b) ? a : b;
}

DType promoted_type(Op& op, std::initializer_list<size_t> inputs) {
  // Tensors with axes, tensors without, and Python's numbers.
  std::array<std::optional<DType>, 3> tiers;
  const Program& program = op.builder().program();
  for (const size_t input : inputs) {
    if (!op.has_input(input)) continue;
    const Tensor& x = op.input(input);
    const bool is_number = program.call_of(program.values[op.input_id(input)].producer).name == "Constant";
    std::optional<DType>& tier = tiers.at(is_number ? 2 : static_cast<size_t>(x.rank() == 0));
    tier = promoted(tier.value_or(x.type), x.type);
  }
  std::optional<DType> result;
  for (const std::optional<DType>& tier : tiers) {
    if (tier && (!result || kind_of(*tier) > kind_of(*result))) result = promoted(result.value_or(*tier), *tier);
  }
  return result.value_or(DType::Float32);
}

DType same_type(Op& op, DType a, DType b) {
  const bool needs_autocast = is_floating(a) && is_floating(b) && a != b && a != DType::Float64 && b != DType::Float64;
  op.unsure_if(needs_autocast, "these float types go together only under autocast");
  return needs_autocast ? a : op.common_type(a, b);
}

void require_floating(Op& op, const Tensor& x) {
  if (is_integral(x.type))
    op.fail(Problem::TypeMismatch, "the tensor must be float, but is {}", std::string(name_of(x.type)));
}

bool flag_at(Op& op, size_t input) {
  return op.has_input(input) && op.builder().branch(op.integer(input, "a flag") != 0);
}

int64_t axis_of(Op& op, Expr axis, int64_t rank) {
  const int64_t count = std::max<int64_t>(rank, 1);
  const int64_t number = op.builder().fix(axis);
  if (number < -count || number >= count) {
    op.fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", axis, op.input(0).dims);
  }
  return number < 0 ? number + count : number;
}

int64_t axis_at(Op& op, size_t input, int64_t rank) { return axis_of(op, op.integer(input, "the axis"), rank); }

std::vector<bool> axes_at(Op& op, size_t input, int64_t rank) {
  const Shape listed = op.has_input(input) ? op.integers(input) : Shape{};
  std::vector<bool> is_listed(std::max<int64_t>(rank, 1), listed.empty());
  for (const Expr axis : listed) {
    const int64_t number = axis_of(op, axis, rank);
    if (is_listed[number]) op.fail(Problem::InvalidArgument, "axis {} is named twice", number);
    is_listed[number] = true;
  }
  return is_listed;
}

Shape per_axis(Op& op, size_t input, int64_t count, const char* role) {
  Shape values = op.integers(input);
  if (values.size() == 1) values.resize(count, values[0]);
  if (std::ssize(values) != count)
    op.fail(Problem::InvalidArgument, "the {} {} does not fit {} axes", role, values, count);
  return values;
}

std::vector<const Tensor*> tensors_from(Op& op, size_t first) {
  std::vector<const Tensor*> tensors;
  for (size_t input = first; input < op.input_count(); ++input) tensors.push_back(&op.input(input));
  return tensors;
}

void output_contiguous(Op& op, Tensor&& tensor) {
  for (size_t input = 0; input < op.input_count(); ++input) {
    if (op.has_input(input)) tensor.source = std::max(tensor.source, op.input(input).source);
  }
  tensor.may_be_strided = false;
  op.output_as_is(std::move(tensor));
}

void abandon_if_empty(Op& op, const Shape& dims) {
  op.abandon_if(is_empty(dims), "what PyTorch does here with an empty tensor depends on the kernel");
}

}  // namespace shapeproof::ir::aten
