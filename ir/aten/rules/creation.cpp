// Operators that make a tensor from sizes and numbers.
#include "creation.h"

#include <algorithm>
#include <ranges>

#include "elementwise.h"
#include "shapeproof/ir/aten/history.h"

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
  if (rank != needed)
    op.fail(Problem::RankMismatch, "{} needs a tensor of rank {}, and this has {}", format, needed, rank);
  return Strides::ChannelsLast;
}

void output_new(Op& op, Tensor tensor, Elements elements) {
  const bool is_like = op.has("self") && !op.has("size");
  if (!is_like && op.text("memory_format") == "preserve_format")
    op.fail(Problem::InvalidArgument, "a new tensor has no format to preserve");
  const Strides strides = stated_format(op, tensor.rank(), is_like ? Strides::Dense : Strides::Contiguous);
  op.output_as_is(std::move(tensor), {is_like && !op.is_in_place() ? op.self_id() : kAbsent, elements,
                                      op.is_in_place() ? Strides::Contiguous : strides});
}

Shape stated_strides(Op& op) {
  Shape strides = op.integers("stride");
  if (const Shape dims = op.integers("size"); dims.size() != strides.size())
    op.fail(Problem::RankMismatch, "the strides {} do not fit the shape {}", strides, dims);
  return strides;
}

Cond repeats_elements(const Shape& dims, const Shape& strides) {
  Cond repeats = false;
  for (size_t axis = 0; axis < dims.size(); ++axis) repeats = repeats || (dims[axis] > 1 && strides[axis] == 0);
  return repeats && !is_empty(dims);
}

namespace {

void unset(Op& op) {
  Tensor tensor = new_tensor(op);
  tensor.source = Source::Data;
  output_new(op, std::move(tensor), Elements::Unset);
}

void output_unset(Op& op, bool is_plain) {
  Tensor tensor = new_tensor(op);
  tensor.source = Source::Data;
  op.output_as_is(std::move(tensor),
                  {.elements = Elements::Unset, .strides = is_plain ? Strides::Contiguous : Strides::Unknown});
}

void unset_with_strides(Op& op) {
  const Shape strides = stated_strides(op);
  const Shape dims = new_tensor(op).dims;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    op.require(strides[axis] >= 0 || dims[axis] == 1 || is_empty(dims), Problem::InvalidArgument,
               "the strides {} must not be negative", strides);
  }
  op.abandon_if(repeats_elements(dims, strides), kRepeatingStrides);
  output_unset(op, op.holds(is_contiguous(dims, strides)));
}

void unset_in_order(Op& op) {
  const Shape order = op.integers("physical_layout");
  const Shape dims = op.integers("size");
  std::vector<int64_t> axes;
  for (const Expr axis : order) axes.push_back(op.builder().fix(axis));
  if (!std::ranges::is_permutation(axes, std::views::iota(int64_t{0}, std::ssize(dims))))
    op.fail(Problem::InvalidArgument, "{} is no order of the axes of {}", order, dims);
  output_unset(op, std::ranges::is_sorted(axes));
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

bool is_filler(const Parameter& parameter) { return parameter.kind == Kind::Scalar || parameter.name == "value"; }

void full(Op& op) {
  const Name number = std::ranges::find_if(op.schema().parameters, is_filler)->name;
  const Tensor& value = op.tensor(number, 0);
  Tensor tensor = new_tensor(op);
  if (op.is("full") && !op.dtype()) tensor.type = type_of_numbers(value.type);
  require_fits(op, number, tensor.type);
  output_filled(op, std::move(tensor), value);
}

/// The shape, then the elements in order if they are followed.
void literal(Op& op) {
  Tensor tensor = new_tensor(op);
  if (op.has("values") && is_integral(tensor.type)) {
    const Tensor& values = op.tensor("values");
    // A cast follows only a few elements. Of more it may make a formula, which fits only a vector.
    tensor.contents = is_integral(values.type) ? values.contents : cast_to(op, values, tensor.type).contents;
    if (tensor.rank() > 1) tensor.contents.formula.reset();
    for (Scalar& element : tensor.contents.elements)
      element = tensor.type == DType::Bool ? select(std::get<Expr>(element) != 0, 1, 0) : element;
  }
  op.output(std::move(tensor), Strides::Contiguous);
}

void count_in_floats(Op& op) {
  const auto number = [&](Name name, double fallback) {
    const std::optional<Real> value = op.has(name) ? op.real(name) : Real(fallback, Precision::Double);
    op.abandon_if(!value || (name == "step" && !value->known()), "the length of this range depends on data");
    return value.value_or(Real(fallback, Precision::Double));
  };
  const Real start = number("start", 0);
  const Real end = number("end", 0);
  const Real step = number("step", 1);
  op.abandon_if(is_integral(op.type()), "a range of integers with float bounds is not modelled");
  const double stride = step.known().value_or(1);
  if (!std::isfinite(start.known().value_or(0)) || !std::isfinite(end.known().value_or(0)))
    op.fail(Problem::InvalidArgument, "its start and its end must be finite");
  op.abandon_if(!std::isfinite(stride), "a step that is not finite is not modelled");
  const Cond is_reversed = stride > 0 ? less(end, start) : less(start, end);
  op.require(stride != 0 && !is_reversed, Problem::InvalidArgument, "its steps do not lead from the start to the end");
  const Real steps = end.apply(Real::Op::Subtract, start).apply(Real::Op::Divide, step);
  const Tags causes = op.tensor("end").causes | (op.has("step") ? op.tensor("step").causes : Tags{});
  // range() includes its end.
  const Expr count =
      op.is("range") ? steps.apply(Real::Op::Floor).to_integer() + 1 : steps.apply(Real::Op::Ceil).to_integer();
  op.output(op.type(), {count.also_from(causes)}, Strides::Contiguous);
}

void arange(Op& op) {
  // For a range of int64, a float such as 2.0 is as good as an integer.
  const auto is_whole = [&](Name name) {
    if (!op.has(name) || is_integral(op.tensor(name).type)) return true;
    const std::optional<double> value = op.dtype() == DType::Int64 ? op.number(name) : std::nullopt;
    return value && std::abs(*value) < kExactInFloat && *value == std::trunc(*value);
  };
  const auto whole = [&](Name name) -> Expr {
    return is_integral(op.tensor(name).type) ? op.integer(name) : static_cast<int64_t>(op.number(name).value_or(0));
  };
  if (!is_whole("start") || !is_whole("end") || !is_whole("step")) return count_in_floats(op);
  const Expr start = op.has("start") ? whole("start") : 0;
  const Expr end = whole("end");
  const Expr step = op.has("step") ? whole("step") : 1;
  op.require((step > 0 && end >= start) || (step < 0 && end <= start), Problem::InvalidArgument,
             "steps of {} do not lead from {} to {}", step, start, end);
  Tensor tensor = op.is("range") ? Tensor{op.type(), {floor_div(end - start, step) + 1}}
                                 : Tensor{op.dtype().value_or(DType::Int64), {ceil_div(end - start, step)}};
  if (is_integral(tensor.type))
    tensor.contents =
        tabulate(op.workspace(), tensor.dims, [&](const Coordinates& at) { return start + at[0] * step; });
  op.output(std::move(tensor), Strides::Contiguous);
}

void spaced(Op& op) {
  for (const Name bound : {"start", "end"})
    op.abandon_if(is_complex(op.tensor(bound, 0).type), "a range of complex numbers is not modelled");
  const Expr steps = op.integer("steps");
  op.require(steps >= 0, Problem::InvalidArgument, "the number of steps is {}", steps);
  op.output(op.dtype().value_or(DType::Float32), {steps}, Strides::Contiguous);
}

Expr stated_count(Op& op, Name name) {
  const Expr count = op.integer(name);
  op.require(count >= 0, Problem::InvalidArgument, "{} is {}, and must be 0 or more", role_of(name), count);
  return count;
}

void identity_matrix(Op& op) {
  Tensor tensor{op.type(), {stated_count(op, "n"), stated_count(op, op.has("m") ? "m" : "n")}};
  if (is_integral(tensor.type))
    tensor.contents =
        tabulate(op.workspace(), tensor.dims, [](const Coordinates& at) { return select(at[0] == at[1], 1, 0); });
  op.output(std::move(tensor), Strides::Contiguous);
}

void window_function(Op& op) { op.output(op.type(), {stated_count(op, "window_length")}, Strides::Contiguous); }

void triangle_positions(Op& op) {
  const Expr rows = stated_count(op, "row");
  const Expr columns = stated_count(op, "col");
  const DType type = op.dtype().value_or(DType::Int64);
  if (type != DType::Int64 && type != DType::Int32)
    op.fail(Problem::TypeMismatch, "indices must be integers, but are {}", std::string(name_of(type)));
  // A triangle from the lower left corner, less what sticks out above and on the right.
  const auto triangle = [&](Expr side) { return floor_div(op.greatest(side, 0) * (op.greatest(side, 0) + 1), 2); };
  const bool is_lower = op.is("tril_indices");
  const Expr side = rows + op.integer("offset") - (is_lower ? 0 : 1);
  const Expr lower =
      triangle(side) - triangle(side - rows) - triangle(side - columns) + triangle(side - rows - columns);
  op.output(
      {type, {2, is_lower ? lower : rows * columns - lower}, {.bounds = Extremes{0, op.greatest(rows, columns) - 1}}},
      Strides::Contiguous);
}

constexpr auto kCreation = std::to_array<Operator>({
    {"arange", arange, {First, kNone, kBool | kComplex}},
    {"bartlett_window", window_function, {First, kIntegral, kComplex}},
    {"blackman_window", window_function, {First, kIntegral, kComplex}},
    {"empty", unset},
    {"empty_like", unset},
    {"empty_permuted", unset_in_order},
    {"empty_strided", unset_with_strides},
    {"eye", identity_matrix},
    {"fill", full},
    {"full", full},
    {"full_like", full},
    {"hamming_window", window_function, {First, kIntegral, kComplex}},
    {"hann_window", window_function, {First, kIntegral, kComplex}},
    {"kaiser_window", window_function, {First, kIntegral, kComplex}},
    {"linspace", spaced, {First, kNone, kBool | kComplex}},
    {"logspace", spaced, {First, kNone, kBool | kComplex}},
    {"new_empty", unset},
    {"new_empty_strided", unset_with_strides},
    {"new_full", full},
    {"new_ones", constant<1>},
    {"new_zeros", constant<0>},
    {"ones", constant<1>},
    {"ones_like", constant<1>},
    {"range", arange, {First, kNone, kBool | kComplex}},
    {"scalar_tensor", full},
    {"tensor", literal},
    {"tril_indices", triangle_positions},
    {"triu_indices", triangle_positions},
    {"zero_", constant<0>},
    {"zeros", constant<0>},
    {"zeros_like", constant<0>},
});

}  // namespace

std::span<const Operator> creation_operators() { return kCreation; }

}  // namespace shapeproof::ir::aten
