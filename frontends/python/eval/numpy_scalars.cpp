#include "numpy_scalars.h"

#include "../context/gaps.h"
#include "../flow/likeness.h"
#include "../imports/modules.h"
#include "../imports/unmodelled.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "operators.h"

namespace shapeproof::python {
namespace {

Value scalars_function(Context& in, Name name) { return get_attribute(in, in.modules.import("numpy._scalars"), name); }

bool is_any_number(Value value) { return value.is_number() || is_float(value); }

}  // namespace

const Class* class_of_numpy_scalar(Context& in, Value scalar) {
  return in.gaps.known(call(in, scalars_function(in, "class_of"_n), {scalar})).as<Class>();
}

bool is_attribute_of_numpys(Context& in, Value owner, Name name) {
  if (!is_numpys(owner)) return false;
  // The models of the builtins take it for the plain number that it is here.
  const Class* plain = owner.unknown() ? in.types().real : in.heap.class_of(owner);
  return !in.frame().is_modelled() || name == "__abs__"_n || name == "__round__"_n || !find_in_class(in, plain, name);
}

std::optional<Value> find_on_numpy_scalar(Context& in, Value scalar, Name name) {
  const Class* type = class_of_numpy_scalar(in, scalar);
  if (name == "__class__"_n) return type;
  if (const std::optional<Value> member = find_in_class(in, type, name)) return bind_member(in, *member, &scalar, type);
  if (type->is_complete(name)) return std::nullopt;
  return unmodelled_attribute(in, scalar, "the " + name.text() + " of one of NumPy's scalars");
}

bool differs_in_numpy(Context& in, Operator op, Value a, Value b) {
  if (!is_numpys(a) && !is_numpys(b)) return false;
  if (a.as<Sequence>() || b.as<Sequence>()) return op != Operator::Multiply || !(a.integer() || b.integer());
  if (!is_any_number(a) || !is_any_number(b)) return false;
  switch (op) {
    case Operator::Add:
    case Operator::Subtract:
    case Operator::Multiply: return a.boolean() && b.boolean();
    case Operator::Divide:
    case Operator::FloorDivide:
    case Operator::Modulo: return b.boolean() || (b.is_number() && !in.builder.holds(truth_of(in, b)));
    case Operator::Power:
    case Operator::ShiftLeft:
    case Operator::ShiftRight: return true;
    default: return false;
  }
}

Value operate_in_numpy(Context& in, Operator op, Value a, Value b) {
  return call(in, scalars_function(in, "operate"_n), {in.heap.make_str(std::string(spelling_of(op).method)), a, b});
}

}  // namespace shapeproof::python
