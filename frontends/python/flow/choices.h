// A value that is one of a few, such as None or a tensor, by the path that was taken.
//
// It is an Unknown with alternatives, so that code which does not look for them is still sound.
#pragma once

#include "branches.h"

namespace shapeproof::python {

inline const Unknown* as_choice(Value value) {
  const auto* unknown = value.as<Unknown>();
  return unknown && !unknown->alternatives.empty() ? unknown : nullptr;
}

/// Any other value is its own only one.
std::vector<Alternative> alternatives_of(const std::optional<Value>& value);
/// The conditions must exclude each other. With too many, the result is simply unknown.
std::optional<Value> choice_among(Context& in, std::vector<Alternative> alternatives);

/// Where the value is this very object or, given none, where it is missing.
Cond where_it_is(Value value, const Object* object);

Value narrow_unknown(Context& in, const Unknown& unknown);
/// What reading a stored value gives on the present path.
inline Value narrowed(Context& in, Value value) {
  return value.as<Unknown>() ? narrow_unknown(in, *value.as<Unknown>()) : value;
}

Value use_alternatives(Context& in, std::span<const Alternative> alternatives, const std::function<Value(Value)>& use);
/// Uses a value, or each of its alternatives on a path of its own.
template <class Use>
Value for_each_way(Context& in, Value value, const Use& use) {
  const Unknown* choice = as_choice(value);
  return choice && !choice->may_not_exist ? use_alternatives(in, choice->alternatives, use) : use(value);
}

/// Applies an operation to each way that its operands may be.
template <class Operation>
Value on_each_way(Context& in, Value a, Value b, const Operation& operation) {
  const auto apply = [&](Value x, Value y) { return retrying(in, [&] { return operation(x, y); }); };
  if (!a.as<Unknown>() && !b.as<Unknown>()) return apply(a, b);
  return for_each_way(in, a,
                      [&](Value x) { return for_each_way(in, narrowed(in, b), [&](Value y) { return apply(x, y); }); });
}

}  // namespace shapeproof::python
