// How alike two values are, for merging the arms of a branch or the iterations of a loop.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Whether no program can tell them apart. Nothing stands for a name that has no value.
bool are_identical(const std::optional<Value>& a, const std::optional<Value>& b);
/// For an object and an earlier copy of it, since a write may put back what was there.
bool has_same_state(const Object& a, const Object& b);
/// Whether one object could stand for both, with parts that stand for their parts.
bool have_same_form(Context& in, const Object& a, const Object& b);
/// Whether two keys are equal on every path.
bool is_same_key(Value a, Value b);
bool have_same_keys(const Dict& a, const Dict& b, size_t count);

/// Known or not.
inline bool is_float(Value value) { return value.real() || (value.as<Unknown>() && value.as<Unknown>()->is_float); }
inline bool is_str(Value value) { return value.as<Str>() || (value.as<Unknown>() && value.as<Unknown>()->is_text); }
/// What the models know of an unknown text, such as that it names a file of some folder. It is a str, or else null.
inline const Value* description_of(Value value) {
  return value.as<Unknown>() && is_str(value) ? value.object()->attributes.find("(description)"_n) : nullptr;
}
inline bool is_numpys(Value number) {
  return number.is_numpy() || (number.as<Unknown>() && number.as<Unknown>()->is_numpy);
}

inline Expr repeats_at(const Sequence& sequence, size_t at) {
  return sequence.repeats.empty() ? 1 : sequence.repeats[at];
}
Expr length_of_runs(const Sequence& sequence);
inline const ir::Tensor& described(Context& in, ir::ValueId id) { return std::get<ir::Tensor>(in.builder.value(id)); }

/// An object's own attribute, or else a plain value of its class, which reading it would find.
std::optional<Value> slot_of(Context& in, const Object& object, Name name);

}  // namespace shapeproof::python
