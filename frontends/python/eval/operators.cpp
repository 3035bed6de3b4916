#include "operators.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/effects.h"
#include "../flow/likeness.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "containers.h"
#include "mistakes.h"
#include "numbers.h"
#include "numpy_scalars.h"
#include "text.h"
#include "unknown_floats.h"

namespace shapeproof::python {
namespace {

struct MethodNames {
  Name plain;
  Name reflected;
  Name in_place;
};

const MethodNames& methods_of(Operator op) {
  static const auto table = [] {
    std::array<MethodNames, static_cast<size_t>(Operator::Invert) + 1> names;
    for (size_t i = 0; i < names.size(); ++i) {
      const std::string stem(spelling_of(static_cast<Operator>(i)).method);
      names.at(i) = {Name("__" + stem + "__"), Name("__r" + stem + "__"), Name("__i" + stem + "__")};
    }
    return names;
  }();
  return table.at(static_cast<size_t>(op));
}

Operator mirrored(Operator op) {
  switch (op) {
    case Operator::Less: return Operator::Greater;
    case Operator::LessOrEqual: return Operator::GreaterOrEqual;
    case Operator::Greater: return Operator::Less;
    case Operator::GreaterOrEqual: return Operator::LessOrEqual;
    default: return op;
  }
}

/// Whether an unknown float meets a tensor or an array, whose own method can compute with it.
bool meets_array(Value a, Value b) {
  const auto is_array = [](Value value) {
    return value.as<Tensor>() ||
           (value.as<Object>() && value.object()->type->attributes.find("_takes_unknown_floats"_n));
  };
  return (is_unknown_float(b) && is_array(a)) || (is_unknown_float(a) && is_array(b));
}

/// Whether the models have it under several names, as they have `xavier_uniform_` and `xavier_normal_`.
bool models_several(const Function* function) {
  if (!function || !function->module->source->is_modelled) return false;
  const auto is_it = [&](const Namespace::Entry& entry) { return entry.second.object() == function; };
  return std::ranges::count_if(function->module->attributes.entries(), is_it) > 1;
}

std::optional<Value> try_method(Context& in, Value self, Name name, Value other) {
  if (!self.object()) return std::nullopt;
  const std::optional<Value> result = call_special(in, self, name, {other});
  return result && result->object() == builtin(in, "NotImplemented"_n).object() ? std::nullopt : result;
}

/// The right operand is asked first if its class derives from that of the left.
bool overrules(Context& in, Value right, Value left) {
  const Class* type = in.heap.class_of(right);
  return !type->is_builtin && !type->is_modelled && type != in.heap.class_of(left) &&
         type->derives_from(in.heap.class_of(left));
}

/// Text that is made of an unknown one, or of an unknown float, is unknown at no cost.
std::optional<Value> with_unknown_text(Context& in, Operator op, Value a, Value b) {
  if (!a.unknown() && !b.unknown()) return std::nullopt;
  const auto is_str = [](Value value) { return value.as<Str>() || is_unknown_text(value); };
  if (op == Operator::Add && is_str(a) && is_str(b)) return concatenated(in, std::array{a, b});
  if (op == Operator::Multiply && is_unknown_text(a) && b.whole()) return unknown_text(in, *a.unknown());
  if (op == Operator::Modulo && a.as<Str>() && (is_unknown_text(b) || is_unknown_float(b)))
    return call_special(in, a, "__mod__"_n, {b});
  return std::nullopt;
}

std::optional<Value> compare_by_methods(Context& in, Operator op, Value a, Value b) {
  const Name reflected = methods_of(mirrored(op)).plain;
  const bool is_right_first = overrules(in, b, a);
  if (auto result = is_right_first ? try_method(in, b, reflected, a) : std::nullopt) return result;
  if (auto result = try_method(in, a, methods_of(op).plain, b)) return result;
  return is_right_first ? std::nullopt : try_method(in, b, reflected, a);
}

/// Asks the operands, in the order in which Python does.
std::optional<Value> by_methods(Context& in, Operator op, Value a, Value b, bool is_in_place) {
  const MethodNames& names = methods_of(op);
  const bool are_builtin = in.heap.class_of(a)->is_builtin && in.heap.class_of(b)->is_builtin;
  if (auto result = is_in_place && !text_of(a) ? try_method(in, a, names.in_place, b) : std::nullopt) return result;
  if (auto result = are_builtin ? combine_containers(in, op, a, b) : std::nullopt) return result;
  const auto reflected_of = [&](Value of) {
    return find_in_class(in, in.heap.class_of(of), names.reflected).value_or(Value());
  };
  const bool is_right_first = overrules(in, b, a) && reflected_of(b).object() != reflected_of(a).object();
  if (auto result = is_right_first ? try_method(in, b, names.reflected, a) : std::nullopt) return result;
  if (auto result = try_method(in, a, names.plain, b)) return result;
  if (auto result = is_right_first ? std::nullopt : try_method(in, b, names.reflected, a)) return result;
  return combine_containers(in, op, a, b);
}

}  // namespace

Value binary(Context& in, Operator op, Value a, Value b, bool is_in_place) {
  if (differs_in_numpy(in, op, a, b)) return operate_in_numpy(in, op, a, b);
  if (is_numeric(a) && is_numeric(b)) {
    const Value result = arithmetic(in, op, a, b);
    if (result.as<BigInt>() && (a.is_numpy() || b.is_numpy())) throw Overflow();
    return result.as_numpy(a.is_numpy() || b.is_numpy());
  }
  if (involve_unknown_float(unboxed(a), unboxed(b)) && op <= Operator::Power && op != Operator::MatMul)
    return float_arithmetic(in, op, unboxed(a), unboxed(b));
  if (const std::optional<Value> text = with_unknown_text(in, op, a, b)) return *text;
  const bool extends_path = op == Operator::Divide && a.as<Object>() && !a.unknown() && is_unknown_text(b);
  if (const Unknown* unknown = a.unknown() ? a.unknown() : b.unknown();
      unknown && !meets_array(a, b) && !extends_path) {
    if (is_in_place) in.effects.lose({a}, in.gaps.use(unknown).unknown());
    return in.gaps.use(unknown);
  }
  if (const std::optional<Value> result = by_methods(in, op, a, b, is_in_place)) return *result;
  // `int | None`, in an alias for annotations.
  if (op == Operator::BitOr && (a.as<Class>() || b.as<Class>())) return call(in, builtin(in, "_union"_n), {a, b});
  in.frame().control |= a.tags() | b.tags();
  const bool blames_first = in.heap.class_of(b)->is_builtin;
  reject_type(in, blames_first ? a : b,
              "does not support " + std::string(spelling_of(op).symbol) + " with '" +
                  in.heap.class_of(blames_first ? b : a)->name + "'");
}

Value unary(Context& in, Operator op, Value value) {
  if (is_unknown_float(value) && op != Operator::Invert) return float_arithmetic(in, op, Expr(0), value);
  if (value.unknown()) return in.gaps.use(value.unknown());
  if (value.is_numpy() && value.boolean() && op != Operator::Invert)
    in.exceptions.fail("TypeError", "one of NumPy's booleans has no sign");
  if (value.is_numpy())
    return (value.boolean() && op == Operator::Invert ? !*value.boolean() : unary(in, op, value.as_numpy(false)))
        .as_numpy();
  if (value.whole() || value.as<BigInt>())
    return op == Operator::Add ? arithmetic(in, op, Expr(0), value)
                               : arithmetic(in, Operator::Subtract, Expr(op == Operator::Invert ? -1 : 0), value);
  if (value.real() && op != Operator::Invert)
    return op == Operator::Add ? value : in.heap.make_float(real_of(in, value).apply(Real::Op::Negate), value.tags());
  Name method = op == Operator::Add ? "__pos__"_n : "__neg__"_n;
  if (op == Operator::Invert) method = "__invert__"_n;
  const std::optional<Value> result = call_special(in, value, method);
  if (!result) in.exceptions.refuse(value, "does not support unary " + std::string(spelling_of(op).symbol));
  return *result;
}

Value is_same(Context& in, Value a, Value b) {
  if (a.as<Unknown>() || b.as<Unknown>()) {
    if (!a.as<Unknown>()) std::swap(a, b);
    if (is_unknown_float(a) && !b.real() && !b.as<Unknown>()) return Cond(false);
    if (is_unknown_text(a)) return b.as<Str>() || b.as<Unknown>() ? in.gaps.use(a.unknown()) : Cond(false);
    return is_unknown_float(a) ? in.heap.make_unknown("whether two floats are one object is not followed") : a;
  }
  const Tags tags = a.tags() | b.tags();
  if (in.heap.class_of(a) != in.heap.class_of(b) || a.is_numpy() != b.is_numpy()) return Cond(false).with_tags(tags);
  if (a.is_nan() && b.is_nan()) in.gaps.give_up("whether two NaNs are one object is not followed");
  // Whether equal numbers and strings are one object is up to the implementation, so no program may ask.
  if (is_numeric(a) || (text_of(a) && a.object()->type->is_builtin)) return compare(in, Operator::Equal, a, b);
  if (a.object() != b.object() && a.object()->has_twins && b.object()->has_twins) {
    mark(in, "identity");
    return in.builder.opaque(0, 1) == 1;
  }
  if (a.object() == b.object() && !in.frame().is_modelled() && models_several(a.as<Function>()))
    in.gaps.give_up("whether these two functions are the same is not known");
  return Cond(a.object() == b.object()).with_tags(tags);
}

namespace {

/// Nothing unless one of them is the name of a file that is known only by its description.
std::optional<Value> compare_descriptions(Context& in, Operator op, Value a, Value b) {
  if (!description_of(a) && !description_of(b)) return std::nullopt;
  if (op == Operator::In)
    return description_of(b) ? ask_description(in, b, "__contains__", a) : ask_description(in, a, "_is_in", b);
  if (op != Operator::Equal && op != Operator::NotEqual) return std::nullopt;
  if (!description_of(a)) std::swap(a, b);
  return ask_description(in, a, op == Operator::Equal ? "__eq__" : "__ne__", b);
}

}  // namespace

Value compare(Context& in, Operator op, Value a, Value b) {
  if (op == Operator::IsNot || op == Operator::NotIn) {
    const Value result = compare(in, op == Operator::IsNot ? Operator::Is : Operator::In, a, b);
    return result.unknown() ? result : !truth_of(in, result);
  }
  if (op == Operator::Is) return is_same(in, a, b);
  if (const std::optional<Value> answer = compare_descriptions(in, op, a, b)) return *answer;
  if (op == Operator::In) return contains(in, b, a);
  if (!in.frame().is_modelled() && differs_in_numpy(in, op, a, b)) return operate_in_numpy(in, op, a, b);
  if (is_numeric(a) && is_numeric(b))
    return Value(compare_numbers(in, op, a, b)).as_numpy((a.is_numpy() || b.is_numpy()) && !in.frame().is_modelled());
  if (involve_unknown_float(a, b)) return Value(compare_floats(in, op, a, b)).as_numpy(is_numpys(a) || is_numpys(b));
  if (const Unknown* unknown = a.unknown() ? a.unknown() : b.unknown(); unknown && !meets_array(a, b))
    return in.gaps.use(unknown);

  const bool are_builtin = in.heap.class_of(a)->is_builtin && in.heap.class_of(b)->is_builtin;
  const bool is_equality = op == Operator::Equal || op == Operator::NotEqual;
  if (const auto result = !are_builtin || a.as<Dict>() ? compare_by_methods(in, op, a, b) : std::nullopt)
    return *result;
  if (op == Operator::NotEqual) return !truth_of(in, compare(in, Operator::Equal, a, b));
  if (const auto result = compare_containers(in, op, a, b)) return *result;
  if (const auto *first = a.as<Method>(), *second = b.as<Method>(); first && second && is_equality)
    return truth_of(in, is_same(in, first->function, second->function)) &&
           truth_of(in, is_same(in, first->self, second->self));
  if (is_equality) return is_same(in, a, b);
  in.frame().control |= a.tags() | b.tags();
  reject_type(in, in.heap.class_of(b)->is_builtin ? a : b,
              "cannot be ordered with '" + in.heap.class_of(in.heap.class_of(b)->is_builtin ? b : a)->name + "'");
}

Cond truth_of(Context& in, Value value) {
  if (value.boolean()) return *value.boolean();
  if (value.is_number()) return compare_numbers(in, Operator::NotEqual, value, Expr(0));
  if (description_of(value)) return true;
  if (is_unknown_text(value)) return truth_of(in, length_of(in, value));
  if (is_unknown_float(value)) return compare_floats(in, Operator::NotEqual, value, Expr(0));
  if (in.gaps.known(value).is_none()) return false;
  in.budget.check_stack();
  if (const Textual* str = text_of(value))
    return Cond(!str->text.bytes.empty() || !str->text.holes.empty()).with_tags(str->tags);
  if (!in.heap.class_of(value)->is_builtin) {
    if (const std::optional<Value> truth = call_special(in, value, "__bool__"_n)) {
      if (!in.gaps.known(*truth).boolean() &&
          is_users(find_in_class(in, in.heap.class_of(value), "__bool__"_n).value_or(Value())))
        reject(in, "TypeError", in.heap.class_of(value)->name + ".__bool__() must return a bool");
      return truth_of(in, *truth);
    }
    if (find_in_class(in, in.heap.class_of(value), "__len__"_n)) return truth_of(in, length_of(in, value));
  }
  if (const auto* boxed = value.as<Boxed>()) return truth_of(in, boxed->number);
  return value.as<Sequence>() || value.as<Dict>() ? truth_of(in, length_of(in, value, true)) : Cond(true);
}

}  // namespace shapeproof::python
