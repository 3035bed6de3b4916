// Operators that give the same elements in another type or layout.
#include <algorithm>
#include <cmath>

#include "../history/ranges.h"
#include "creation.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {
namespace {

/// What a cast to integers makes of some floats.
Contents truncated_floats(Builder& builder, ValueId id) {
  constexpr size_t kMaxListed = 256;
  const std::optional<std::vector<KnownFloat>> floats = known_floats(builder, id);
  if (!floats || floats->empty()) {
    const FloatRange range = traced_range(builder, id);
    const bool is_exact = range.lo >= -kExactInFloat && range.hi <= kExactInFloat;
    if (!is_exact) return {};
    return {.bounds = Extremes{static_cast<int64_t>(range.lo), static_cast<int64_t>(range.hi)}};
  }
  std::vector<int64_t> integers;
  for (const KnownFloat element : *floats) {
    const double nearest = std::nearbyint(element.value);
    if (std::abs(nearest) > kExactInFloat || (nearest != 0 && element.may_straddle(nearest))) return {};
    integers.push_back(static_cast<int64_t>(element.value));
  }
  Contents contents{.bounds = Extremes{std::ranges::min(integers), std::ranges::max(integers), true}};
  if (integers.size() <= kMaxListed) contents.elements.assign(integers.begin(), integers.end());
  return contents;
}

void clone(Op& op) {
  op.output_as_is(op.self(), {op.self_id(), Elements::InOrder, stated_format(op, op.self().rank(), Strides::Dense)});
}

void convert_to(Op& op) {
  const Tensor& x = op.self();
  const DType type = op.has("other") ? op.tensor("other").type : op.type();
  const Strides strides = stated_format(op, x.rank(), Strides::Dense);
  if (type == x.type && !op.flag("copy")) {
    op.abandon_if(strides != Strides::Dense, "whether this makes a copy depends on the strides");
    return op.output_unchanged(op.self_id());
  }
  if (type == x.type) return clone(op);
  Tensor result = cast_to(op, x, type);
  if (!is_integral(type)) result.contents = {};
  if (is_floating(x.type) && (type == DType::Int64 || type == DType::Int32))
    result.contents = truncated_floats(op.builder(), op.self_id());
  op.output_as_is(std::move(result), {op.self_id(), Elements::Converted, strides});
}

void contiguous(Op& op) {
  const Tensor& x = op.self();
  const Strides strides = stated_format(op, x.rank(), Strides::Contiguous);
  if (strides == Strides::Contiguous && !x.may_be_strided) return op.output_unchanged(op.self_id());
  op.output_as_is(x, {op.self_id(), Elements::InOrder, strides});
  // With one channel it may copy nothing, and keep strides that a convolution takes for channels-last.
  op.last_output().may_be_strided |= x.rank() >= 4 && x.dim(1).is(1);
}

void alias(Op& op) { op.output_as_is(op.self(), {op.self_id(), Elements::InOrder, Strides::Kept}); }

constexpr auto kConversion = std::to_array<Operator>({
    {"alias", alias, {}, View},
    {"clone", clone},
    {"contiguous", contiguous, {}, View},
    {"detach", alias, {}, View},
    {"to", convert_to},
    {"type_as", convert_to},
});

}  // namespace

std::span<const Operator> conversion_operators() { return kConversion; }

}  // namespace shapeproof::ir::aten
