// Operators that make a tensor from sizes and constants.
#include "shared.h"

namespace shapeproof::ir {
namespace {

void constant(Op& op) { op.output(tensor_from(op.workspace(), op.literal_attribute("value"))); }

void shape(Op& op) {
  op.output_as_is(
      integer_vector(part_of(op.input(0).dims, op.int_attribute("start", 0), op.int_attribute("end", INT64_MAX))));
}

void size(Op& op) { op.output_as_is(integer_scalar(op.input(0).size())); }

void require_sizes(Op& op, const Shape& dims) {
  for (const Expr dim : dims)
    op.require(dim >= 0, Problem::InvalidArgument, "the shape {} has the negative size {}", dims, dim);
}

void constant_of_shape(Op& op) {
  const Shape dims = op.integer_list(0, "the shape");
  require_sizes(op, dims);
  const Tensor filler = tensor_from(op.workspace(), op.has_attribute("value") ? op.literal_attribute("value")
                                                                              : Literal{DType::Float32, {1}, {}, {0}});
  std::optional<Scalar> value = uniform_value(op.workspace(), filler);
  op.output_as_is(Tensor{filler.type, dims, tabulate(op.workspace(), dims, [&](const Coordinates&) { return value; })});
}

void integer_progression(Op& op, DType type) {
  const Expr start = op.integer(0, "the start");
  const Expr limit = op.integer(1, "the limit");
  const Expr step = op.integer(2, "the step");
  op.require(step != 0, Problem::InvalidArgument, "the step is {}", step);
  const Shape dims{op.greatest(ceil_div(limit - start, step), 0)};
  Tensor result{type, dims,
                tabulate(op.workspace(), dims, [&](const Coordinates& at) { return start + at[0] * step; })};
  op.output(std::move(result));
}

/// The runtime subtracts in the operands' precision, divides in double, and makes the elements by repeated addition.
void real_progression(Op& op, DType type) {
  std::vector<Real> operands;
  for (const size_t index : {0U, 1U, 2U}) {
    const std::optional<std::vector<Real>> values = op.reals(index);
    if (!values) return op.output(type, {op.data_dependent_size()});
    if (values->size() != 1)
      op.fail(Problem::InvalidArgument, "an argument must be one number, but has shape {}", op.input(index).dims);
    operands.push_back(values->front());
  }
  const Real& start = operands[0];
  const Real& step = operands[2];
  const Real zero(0, step.precision());
  op.require(less(step, zero) || less(zero, step), Problem::InvalidArgument, "the step is 0");
  const auto wide = [](const Real& value) { return value.converted(Precision::Double); };
  const Real span = wide(operands[1].apply(Real::Op::Subtract, start));
  Tensor result{type, {op.greatest(span.apply(Real::Op::Divide, wide(step)).apply(Real::Op::Ceil).to_integer(), 0)}};

  // Repeated addition is exact for small integers, which is how exporters count in floats.
  const auto is_whole = [](const Real& value) {
    return value.known() && value.known() == value.apply(Real::Op::Floor).known();
  };
  if (is_whole(start) && is_whole(step) &&
      op.holds(abs(start.to_integer()) + abs(step.to_integer()) * result.dims[0] <= kExactInFloat)) {
    const int64_t last = narrow(std::min<Wide>(result.dims[0].bounds().hi, kExactInFloat));
    result.contents = tabulate(op.workspace(), result.dims, [&](const Coordinates& at) {
      return Real::from_integer(start.to_integer() + min(at[0], last) * step.to_integer(), step.precision());
    });
  }
  op.output(std::move(result));
}

void range(Op& op) {
  const DType type = op.common_type(op.common_type(op.input(0).type, op.input(1).type), op.input(2).type);
  (integer_range(type) ? integer_progression : real_progression)(op, type);
}

void eye_like(Op& op) {
  const Tensor& x = op.input(0, 2, "the input");
  op.output_as_is(Tensor{op.type_attribute("dtype", x.type), x.dims});
}

void random(Op& op) {
  const std::vector<int64_t> sizes = op.ints_attribute("shape");
  const Shape dims(sizes.begin(), sizes.end());
  require_sizes(op, dims);
  op.output({op.type_attribute("dtype", DType::Float32), dims, {}, Source::Data});
}

void random_like(Op& op) {
  op.output({op.type_attribute("dtype", op.input(0).type), op.input(0).dims, {}, Source::Data});
}

void multinomial(Op& op) {
  const Tensor& x = op.input(0, 2, "the input");
  op.require(!is_empty(x.dims), Problem::InputTooSmall, "cannot sample from the empty tensor {}", x.dims);
  op.output(
      {op.type_attribute("dtype", DType::Int32), {x.dim(0), op.count_attribute("sample_size", 1)}, {}, Source::Data});
}

constexpr auto kCreationRules = std::to_array<ShapeRule>({
    {"Bernoulli", random_like},
    {"Constant", constant},
    {"ConstantOfShape", constant_of_shape},
    {"EyeLike", eye_like},
    {"Multinomial", multinomial},
    {"RandomNormal", random},
    {"RandomNormalLike", random_like},
    {"RandomUniform", random},
    {"RandomUniformLike", random_like},
    {"Range", range},
    {"Shape", shape},
    {"Size", size},
});

}  // namespace

std::span<const ShapeRule> creation_rules() { return kCreationRules; }

}  // namespace shapeproof::ir
