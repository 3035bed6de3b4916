// Making functions, and calling anything.
#pragma once

#include "../context/context.h"
#include "../context/primitive.h"

namespace shapeproof::python {

const Function* make_function(Context& in, const Node& definition);

Value call(Context& in, Value callee, Arguments arguments);
inline Value call(Context& in, Value callee, std::initializer_list<Value> arguments) {
  return call(in, callee, Arguments{arguments});
}
/// A call that a model only hands on, so that a mistake in it is the user's.
Value call_for_user(Context& in, Value callee, Arguments arguments);
/// Calls a special method, if the value's class has one.
std::optional<Value> call_special(Context& in, Value self, Name name, std::initializer_list<Value> arguments = {});
/// Runs a function's body, and lets through what it cannot follow. A comprehension's yields go into `collected`.
Value run_function(Context& in, const Function& function, Arguments& arguments, const Sequence* collected = nullptr,
                   bool* has_started = nullptr);

}  // namespace shapeproof::python
