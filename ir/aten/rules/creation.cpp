// Operators that make a tensor from sizes and numbers.
#include "creation.h"

#include "elementwise.h"

namespace shapeproof::ir::aten {

Tensor new_tensor(Op& op) {
  if (!op.has("size")) return {op.type(), op.has("self") ? op.self().dims : Shape{}};
  Tensor tensor{op.type(), op.integers("size")};
  for (const Expr size : tensor.dims)
    op.require(size >= 0, Problem::InvalidArgument, "the shape {} has the negative size {}", tensor.dims, size);
  return tensor;
}

Strides stated_format(Op& op, int64_t rank, Strides preserved) {
  const std::string format = op.text("memory_format");
  if (format.empty() || format == "preserve_format") return preserved;
  if (format == "contiguous_format") return Strides::Contiguous;
  const int64_t needed = format == "channels_last" ? 4 : 5;
  if (rank != needed) op.fail(Problem::RankMismatch, "{} needs a tensor of rank {}, and this has {}", format, needed, rank);
  return Strides::ChannelsLast;
}

void output_new(Op& op, Tensor tensor, Elements elements) {
  const bool is_like = op.has("self") && !op.has("size");
  const Strides strides = stated_format(op, tensor.rank(), is_like ? Strides::Dense : Strides::Contiguous);
  op.output_as_is(std::move(tensor), {is_like && !op.is_in_place() ? op.self_id() : kAbsent, elements, op.is_in_place() ? Strides::Contiguous : strides});
}

namespace {

void unset(Op& op) {
  Tensor tensor = new_tensor(op);
  tensor.source = Source::Data;
  output_new(op, std::move(tensor), Elements::Unset);
}

void output_filled(Op& op, Tensor tensor, const Tensor& value) {
  const std::optional<Scalar> element = is_integral(tensor.type) ? element_at(op.workspace(), value, {}) : std::nullopt;
  if (element) tensor.contents.formula = convert(*element, tensor.type);
  tensor.source = value.source;
  output_new(op, std::move(tensor), Elements::Filled);
}

template <int kValue>
void constant(Op& op) {
  output_filled(op, new_tensor(op), integer_scalar(kValue));
}

void full(Op& op) {
  const Name number = op.has("fill_value") ? "fill_value" : op.has("s") ? "s" : "value";
  const Tensor& value = op.tensor(number, 0);
  Tensor tensor = new_tensor(op);
  if (op.is("full") && !op.dtype()) tensor.type = type_of_numbers(value.type);
  require_fits(op, number, tensor.type);
  output_filled(op, std::move(tensor), value);
}

/// The shape, then the elements in order if they are followed.
void literal(Op& op) {
  Tensor tensor = new_tensor(op);
  if (op.has("values") && is_integral(tensor.type)) tensor.contents = cast_to(op, op.tensor("values"), tensor.type).contents;
  op.output(std::move(tensor), Strides::Contiguous);
}

void count_in_floats(Op& op) {
  const auto number = [&](Name name, double fallback) { return op.has(name) ? op.real(name) : Real(fallback, Precision::Double); };
  const std::optional<Real> start = number("start", 0);
  const std::optional<Real> end = number("end", 0);
  const std::optional<Real> step = number("step", 1);
  op.abandon_if(!start || !end || !step || !step->known(), "the length of this range depends on data");
  op.abandon_if(is_integral(op.type()), "a range of integers with float bounds is not modelled");
  const double stride = step.value().known().value();
  op.abandon_if(!std::isfinite(stride + start.value().known().value_or(0) + end.value().known().value_or(0)), "a range without an end is not modelled");
  const Cond is_reversed = stride > 0 ? less(*end, *start) : less(*start, *end);
  op.require(stride != 0 && !is_reversed, Problem::InvalidArgument, "its steps do not lead from the start to the end");
  const Real steps = end->apply(Real::Op::Subtract, *start).apply(Real::Op::Divide, *step);
  const Tags causes = op.tensor("end").causes | (op.has("step") ? op.tensor("step").causes : Tags{});
  op.output(op.type(), {steps.apply(Real::Op::Ceil).to_integer().also_from(causes)}, Strides::Contiguous);
}

void arange(Op& op) {
  const auto is_whole = [&](Name name) { return !op.has(name) || is_integral(op.tensor(name).type); };
  if (!is_whole("start") || !is_whole("end") || !is_whole("step")) return count_in_floats(op);
  const Expr start = op.has("start") ? op.integer("start") : 0;
  const Expr end = op.integer("end");
  const Expr step = op.has("step") ? op.integer("step") : 1;
  op.require((step > 0 && end >= start) || (step < 0 && end <= start), Problem::InvalidArgument,
             "steps of {} do not lead from {} to {}", step, start, end);
  Tensor tensor{op.dtype().value_or(DType::Int64), {ceil_div(end - start, step)}};
  if (is_integral(tensor.type))
    tensor.contents = tabulate(op.workspace(), tensor.dims, [&](const Coordinates& at) { return start + at[0] * step; });
  op.output(std::move(tensor), Strides::Contiguous);
}

void spaced(Op& op) {
  op.tensor("start", 0);
  op.tensor("end", 0);
  const Expr steps = op.integer("steps");
  op.require(steps >= 0, Problem::InvalidArgument, "the number of steps is {}", steps);
  op.output(op.dtype().value_or(DType::Float32), {steps}, Strides::Contiguous);
}

constexpr auto kCreation = std::to_array<Operator>({
    {"arange", arange, {First, kNone, kBool | kComplex}},
    {"empty", unset},
    {"empty_like", unset},
    {"fill", full},
    {"full", full},
    {"full_like", full},
    {"linspace", spaced, {First, kNone, kBool | kComplex}},
    {"new_empty", unset},
    {"new_full", full},
    {"new_ones", constant<1>},
    {"new_zeros", constant<0>},
    {"ones", constant<1>},
    {"ones_like", constant<1>},
    {"scalar_tensor", full},
    {"tensor", literal},
    {"zero_", constant<0>},
    {"zeros", constant<0>},
    {"zeros_like", constant<0>},
});

}  // namespace

std::span<const Operator> creation_operators() { return kCreation; }

}  // namespace shapeproof::ir::aten
