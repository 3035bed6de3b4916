// Operators that draw at random.
#include "../history/positions.h"
#include "creation.h"

namespace shapeproof::ir::aten {
namespace {

void draw_floats(Op& op) {
  Tensor tensor = new_tensor(op);
  tensor.source = Source::Data;
  output_new(op, std::move(tensor), Elements::Drawn);
}

void draw_integers(Op& op) {
  const Expr low = op.has("low") ? op.integer("low") : 0;
  const Expr high = op.integer("high");
  op.require(low < high, Problem::InvalidArgument, "no integer lies in {} up to {}", low, high);
  Tensor tensor = new_tensor(op);
  if (!op.has("self") && !op.dtype()) tensor.type = DType::Int64;
  if (const std::optional<Interval> range = integer_range(tensor.type)) {
    if (tensor.type != DType::Int64)
      op.require(is_empty(tensor.dims) || (low >= narrow(range->lo) && high - 1 <= narrow(range->hi)),
                 Problem::InvalidArgument, "{} up to {} do not fit the type {}", low, high,
                 std::string(name_of(tensor.type)));
    tensor.contents.bounds = {low, high - 1};
  }
  output_new(op, std::move(tensor), Elements::Drawn);
}

void permutation(Op& op) {
  const Expr count = op.integer("n");
  op.require(count >= 0, Problem::InvalidArgument, "cannot shuffle {} elements", count);
  op.abandon_if(op.dtype().value_or(DType::Int64) != DType::Int64, "a permutation of this type is not modelled");
  op.output_as_is(chosen_positions({count}, count, true), {.elements = Elements::Drawn, .strides = Strides::Contiguous});
}

constexpr auto kRandom = std::to_array<Operator>({
    {"rand", draw_floats, {First, kIntegral}},
    {"rand_like", draw_floats, {First, kIntegral}},
    {"randint", draw_integers, {First, kComplex}},
    {"randint_like", draw_integers, {First, kComplex}},
    {"randn", draw_floats, {First, kIntegral}},
    {"randn_like", draw_floats, {First, kIntegral}},
    {"randperm", permutation},
});

}  // namespace

std::span<const Operator> random_operators() { return kRandom; }

}  // namespace shapeproof::ir::aten
