// Arguments that a caller feeds to a graph, such as a target shape. The operator that takes one takes it to be valid.
// What follows from its value is still checked for all values.
#include <algorithm>

#include "op.h"
#include "trust.h"

namespace shapeproof::ir {
namespace {

std::string are_valid(const Call& input) { return "the values of input '" + input.site.node + "' are valid"; }

}  // namespace

const Call* Op::graph_input(size_t index) const {
  const Program& program = builder_.program();
  const Call& producer = program.call_of(program.values[input_id(index)].producer);
  return !is_torch() && producer.name == "Input" ? &producer : nullptr;
}

void Op::note_supplied(size_t index, std::span<const Expr> values) {
  for (const Expr value : values) {
    if (is_torch() || !value.involves(Role::Opaque) || !value.is(symbols_of(value)[0])) continue;
    const Symbol symbol = symbols_of(value)[0];
    // A cast or a Concat on the way leaves the symbol as it is. A size of a sequence's item arises at an input too.
    const Call* origin = graph_input(index) ? graph_input(index) : origin_of(builder_.program(), symbol);
    if (origin && origin->name == "Input" && input(index).source == Source::Data) supplied_.emplace(symbol, origin);
  }
}

bool Op::is_supplied(Expr value) const {
  return value.involves(Role::Opaque) && value.is(symbols_of(value)[0]) && supplied_.contains(symbols_of(value)[0]);
}

bool Op::trusts(Cond condition) {
  if (supplied_.empty() || !condition.involves(Role::Opaque)) return false;
  std::vector<const Call*> inputs;
  for (const Symbol symbol : symbols_of(condition)) {
    if (symbol.role() != Role::Opaque) continue;
    if (!supplied_.contains(symbol)) return false;
    inputs.push_back(supplied_.at(symbol));
  }
  if (holds(condition)) return true;
  if (!trust(builder_, condition, are_valid(*inputs[0]))) return false;
  for (const Call* input : inputs) state_assumption(builder_, are_valid(*input));
  return true;
}

bool Op::trusts_input(size_t index) {
  if (graph_input(index)) state_assumption(builder_, are_valid(*graph_input(index)));
  return graph_input(index) != nullptr;
}

std::optional<Shape> Op::supplied_axes(size_t index, int64_t rank) {
  if (!has_input(index) || input(index).source != Source::Data) return std::nullopt;
  Shape axes = integers(index);
  if (axes.empty() || std::ssize(axes) > rank ||
      !std::ranges::all_of(axes, [&](Expr axis) { return is_supplied(axis); }))
    return std::nullopt;
  Cond is_valid = true;
  for (size_t i = 0; i < axes.size(); ++i) {
    is_valid = is_valid && axes[i] >= -rank && axes[i] < rank;
    for (size_t j = 0; j < i; ++j) is_valid = is_valid && axes[i] != axes[j] && abs(axes[i] - axes[j]) != rank;
  }
  return trusts(is_valid) ? std::optional(axes) : std::nullopt;
}

Expr Op::any_one_of(const Shape& sizes) {
  Expr lo = sizes.at(0);
  Expr hi = lo;
  for (const Expr size : sizes) {
    lo = min(lo, size);
    hi = max(hi, size);
  }
  return data_dependent_size(lo, hi);
}

Shape Op::without_any(const Shape& dims, int64_t count) {
  Shape rest;
  for (int64_t axis = 0; axis + count < std::ssize(dims); ++axis)
    rest.push_back(any_one_of(part_of(dims, axis, axis + count + 1)));
  return rest;
}

}  // namespace shapeproof::ir
