// Reading a list at a place that chance, data or a loop's index decides.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Whether it can differ between two runs at the same sizes, or between two iterations.
inline bool is_variable(Expr number) { return number.involves(Role::Opaque) || number.involves(Role::Index); }

/// The item at a position that is known to lie among them. It costs one pass over the items.
Value item_at(Context& in, std::span<const Value> items, Expr position);
/// The same for a list that has runs of repeats.
Value item_among_runs(Context& in, const Sequence& sequence, Expr position);
/// The item for a run of repeats, each of which may be any of these. Nothing unless they are all Python's ints.
std::optional<Value> any_integer(Context& in, std::span<const Value> items);

/// A slice without a step, of which neither the bounds nor the runs of repeats are spelled out. Null if there is
/// nothing of that sort to spare, or no way to.
const Sequence* symbolic_slice(Context& in, const Sequence& sequence, const Object& slice, const Class* type);

}  // namespace shapeproof::python
