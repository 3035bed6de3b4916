// Primitives on classes and attributes.
#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/classes.h"
#include "../eval/containers.h"
#include "../eval/expressions.h"
#include "../eval/formatting.h"
#include "../eval/iteration.h"
#include "../eval/mistakes.h"
#include "../eval/operators.h"
#include "../flow/choices.h"
#include "../flow/effects.h"
#include "../flow/junction.h"
#include "../imports/lazy_imports.h"
#include "../imports/unmodelled.h"
#include "host.h"

namespace shapeproof::python {
namespace {

Value builtin_types(In in, Args /*none*/) {
  const Types& t = in.types();
  return in.heap.make_sequence(t.tuple, {t.object, t.type, t.boolean, t.integer, t.real, t.str, t.list, t.tuple, t.dict,
                                         t.set, t.tensor, t.iterator, t.bytes, t.frozenset});
}

Value extend(In in, Args args) {
  const auto& type = expect<Class>(in, args[0]);
  for (const auto& [name, member] : expect<Class>(in, args[1]).attributes.entries()) in.heap.store(type, name, member);
  return {};
}

/// Null unless it is a tuple, which lists several classes.
const Sequence* as_choices(In in, Value classes) {
  const auto* choices = classes.as<Sequence>();
  return choices && choices->type->derives_from(in.types().tuple) ? choices : nullptr;
}

/// A metaclass, or a form of `typing`, may answer a test of types itself. A third argument passes over it.
std::optional<Value> ask_class(In in, Args args, Name hook) {
  const bool has_hook = args.size() == 2 && find_override(in.heap.class_of(in.gaps.known(args[1])), hook);
  const std::optional<Value> answer = has_hook ? call_special(in, args[1], hook, {args[0]}) : std::nullopt;
  return answer && !answer->unknown() ? truth_of(in, *answer) : answer;
}

Value is_subclass(In in, Args args) {
  in.budget.check_stack();
  const auto& type = expect<Class>(in, args[0]);
  if (const Sequence* choices = as_choices(in, args[1])) {
    in.budget.spend(std::ssize(choices->items));
    for (const Value& choice : choices->items) {
      if (is_true(in, is_subclass(in, {{args[0], choice}}))) return Cond(true);
    }
    return Cond(false);
  }
  if (const std::optional<Value> answer = ask_class(in, args, "__subclasscheck__"_n)) return *answer;
  if (args[1].is_number() || text_of(args[1]) || args[1].as<Sequence>() || args[1].is_none())
    reject_type(in, args[1], "is no class to test for");
  if (!in.gaps.known(args[1]).as<Class>()) in.gaps.give_up("this kind of class test is not modelled");
  const auto* base = args[1].as<Class>();
  if (type.derives_from(base)) return Cond(true);
  // The models have classes of their own for some dicts and tuples.
  const std::optional<Value> real = type.is_modelled ? find_in_class(in, &type, "_stands_for"_n) : std::nullopt;
  if (real && is_true(in, is_subclass(in, {{*real, base}}))) return Cond(true);
  const Value* test = base->attributes.find("_includes"_n);
  return test ? call(in, *test, {&type}) : Cond(false);
}

Value is_instance(In in, Args args) {
  in.budget.check_stack();
  const auto* unknown = args[0].as<Unknown>();
  if (unknown && unknown->is_text) return is_instance(in, {{in.heap.make_str(""), args[1]}});
  if (unknown && !unknown->is_float) return in.gaps.use(unknown);
  if (!unknown && args[1].object() == in.heap.class_of(args[0]) && !args[0].is_numpy()) return Cond(true);
  if (const std::optional<Value> answer = ask_class(in, args, "__instancecheck__"_n)) return *answer;
  // For kinds of value that share one class in our model.
  if (const Value* test = args[1].as<Class>() ? args[1].object()->attributes.find("_has_instance"_n) : nullptr)
    return call(in, *test, {args[0]});
  if (const Sequence* choices = as_choices(in, args[1])) {
    in.budget.spend(std::ssize(choices->items));
    return Cond(std::ranges::any_of(
        choices->items, [&](const Value& choice) { return is_true(in, is_instance(in, {{args[0], choice}})); }));
  }
  // Of NumPy's scalars, only the floats derive from a type of Python's.
  const bool asks_for_int = args[1].object() == in.types().integer || args[1].object() == in.types().boolean;
  if (args[0].is_numpy() && asks_for_int && !in.frame().is_modelled()) return Cond(false);
  return is_subclass(in, {{unknown ? in.types().real : in.heap.class_of(args[0]), args[1], Cond(true)}});
}

/// As `types.MethodType`, it binds what is no function too.
Value bind_callable(In in, Args args) {
  return in.heap.make<Method>(in.types().function, [&](Method& method) {
    method.function = args[0];
    method.self = args[1];
  });
}

Value is_plainly_instance(In in, Args args) {
  const auto is_base = [&](Value base) { return in.heap.class_of(args[0])->derives_from(&expect<Class>(in, base)); };
  const Sequence* choices = as_choices(in, args[1]);
  return Cond(choices ? std::ranges::any_of(choices->items, is_base) : is_base(args[1]));
}

/// getattr, with a default if there is a third argument.
Value get_attribute(In in, Args args) {
  const Name name(bytes_of(in, args[1]));
  if (args.size() == 2) return get_attribute(in, args[0], name);
  const auto find = [&] { return find_attribute(in, args[0], name).value_or(args[2]); };
  return value_or_else(in, find, "AttributeError", args[2]);
}

/// `object.__getattribute__`.
Value get_plainly(In in, Args args) {
  const std::string& name = bytes_of(in, args[1]);
  if (const std::optional<Value> found = find_attribute(in, args[0], Name(name), true)) return *found;
  const std::string message =
      "a value of type '" + in.heap.class_of(args[0])->name + "' has no attribute '" + name + "'";
  in.exceptions.raise(in.exceptions.make("AttributeError"_n, in.heap.make_str(message)), args[0].tags());
}

Value has_attribute(In in, Args args) {
  const Object* missing = allocate(in, in.types().object);
  const Value found = get_attribute(in, {{args[0], args[1], missing}});
  const bool is_own = args[0].object() && args[0].object()->attributes.find(Name(bytes_of(in, args[1])));
  if (as_choice(found) && !found.unknown()->may_not_exist) return !where_it_is(found, missing);
  if (as_choice(found)) return in.gaps.use(found.unknown());
  return found.as<Unknown>() && (!is_own || found.unknown()->may_not_exist) ? found : Cond(found.object() != missing);
}

template <bool kIsPlain>
Value set_attribute(In in, Args args) {
  set_attribute(in, args[0], Name(bytes_of(in, args[1])), args[2], kIsPlain);
  return {};
}

template <bool kIsPlain>
Value delete_attribute(In in, Args args) {
  delete_attribute(in, args[0], Name(bytes_of(in, args[1])), kIsPlain);
  return {};
}

Value delete_own(In in, Args args) {
  if (!args[0].object() || !in.heap.erase(*args[0].object(), Name(bytes_of(in, args[1]))))
    in.exceptions.fail("AttributeError", bytes_of(in, args[1]));
  return {};
}

Value own_attributes(In in, Args args) {
  if (!args[0].object()) in.exceptions.refuse(args[0], "has no attributes of its own");
  const auto* dict = in.heap.make<Dict>(in.types().dict);
  if (const auto* module = args[0].as<Module>()) in.lazy_imports.read_stars(*module);
  for (const auto& [name, value] : std::vector(args[0].object()->attributes.entries()))
    insert(in, *dict, in.heap.make_str(name.text()), in.lazy_imports.resolved(value));
  return dict;
}

/// `copy_attributes(blank, original)`.
Value copy_attributes(In in, Args args) {
  const auto& original = expect<Object>(in, args[1]);
  in.budget.spend(std::ssize(original.attributes.entries()) / 8);
  in.heap.set(expect<Object>(in, args[0]), &Object::attributes, original.attributes);
  return args[0];
}

/// One of an object's own attributes, or the default.
Value own_attribute(In in, Args args) {
  const Name name(bytes_of(in, args[1]));
  if (in.gaps.known(args[0]).as<Module>() && !name.is_dunder())
    return find_attribute(in, args[0], name).value_or(args[2]);
  const Value* found = args[0].object() ? args[0].object()->attributes.find(name) : nullptr;
  return found ? in.lazy_imports.resolved(*found) : args[2];
}

/// `type.__new__`.
Value new_class(In in, Args args) {
  Namespace members;
  const Scope* body = nullptr;
  for (const auto& [key, value] : expect<Dict>(in, args[3]).entries) {
    if (value.as<Scope>()) body = value.as<Scope>();
    if (!value.as<Scope>()) members.set(Name(bytes_of(in, key)), value);
  }
  return new_class(in, &expect<Class>(in, args[0]), bytes_of(in, args[1]), {collect(in, args[2]), args.keywords},
                   members, body);
}

Value instantiate(In in, Args args) {
  return instantiate(in, &expect<Class>(in, args[0]),
                     {{args.positional.begin() + 1, args.positional.end()}, args.keywords});
}

/// The first of an object's own attributes that unfollowed code has made, and that may so be anything. Otherwise None.
Value unfollowed_attribute(In /*in*/, Args args) {
  for (const auto& [name, value] : args[0].object()->attributes.entries()) {
    if (const auto* unknown = value.as<Unknown>(); unknown && unknown->is_reported && !unknown->is_float) return value;
  }
  return {};
}

Value make_super(In in, Args args) {
  return in.heap.make<Super>(in.types().object, [&](Super& parent) {
    parent.after = &expect<Class>(in, args.size() >= 2 ? args[0] : look_up(in, "__class__"_n));
    parent.self = in.gaps.known(args.size() >= 2 ? args[1] : in.frame().self);
  });
}

Value is_callable(In in, Args args) {
  if (const Unknown* unknown = args[0].unknown()) return unknown->is_text ? Value(Cond(false)) : in.gaps.use(unknown);
  const Class* type = in.heap.class_of(args[0]);
  return Cond(type == in.types().function || args[0].as<Class>() || find_in_class(in, type, "__call__"_n));
}

/// `id()`. Counting, unlike an address, gives the same on every run.
Value identity_number(In in, Args args) {
  constexpr int64_t kFirstAddress = int64_t{1} << 46;
  constexpr int64_t kAlignment = 16;
  auto& numbers = in.host.identities;
  const std::pair<const Object*, int64_t> key{args[0].object(), args[0].object() ? 0 : fixed_hash_of(in, args[0])};
  in.budget.spend(4);
  return Expr(kFirstAddress + kAlignment * numbers.try_emplace(key, std::ssize(numbers)).first->second);
}

/// The int, float, str or bytes that an instance of a subclass holds.
Value plain_value(In in, Args args) {
  const Textual* text = text_of(args[0]);
  if (!text || text->type->is_builtin) return unboxed(args[0]);
  return args[0].as<Str>() ? Value(in.heap.make_str(text->text, text->tags))
                           : in.heap.make_bytes(text->text, text->tags);
}

constexpr auto kObjectPrimitives = std::to_array<Primitive>({
    {"allocate", 1, [](In in, Args args) -> Value { return allocate(in, &expect<Class>(in, args[0])); }},
    {"ascii", 1, [](In in, Args args) { return converted(in, args[0], "!a"); }, kAny},
    {"bind", 2, bind_callable},
    {"builtin_types", 0, builtin_types},
    {"callable", 1, is_callable, kAny},
    {"defines", 2,
     [](In in, Args args) -> Value {
       return Cond(find_in_class(in, &expect<Class>(in, args[0]), Name(bytes_of(in, args[1]))).has_value());
     }},
    {"delattr", 2, delete_attribute<false>, kAny},
    {"delete_plainly", 2, delete_attribute<true>},
    {"copy_attributes", 2, copy_attributes},
    {"delete_own", 2, delete_own},
    {"extend", 2, extend},
    {"format", 2, [](In in, Args args) { return formatted(in, args[0], args[1]); }, kAny},
    {"getattr", 2, get_attribute, kAny},
    {"get_plainly", 2, get_plainly},
    {"give_up", 1, [](In in, Args args) -> Value { in.gaps.give_up(bytes_of(in, in.gaps.known(args[0]))); }, kAny},
    {"harmless", 1,
     [](In in, Args args) -> Value { return in.heap.make_unknown(bytes_of(in, args[0]), {.is_harmless = true}); }},
    {"hasattr", 2, has_attribute},
    {"has_own", 2,
     [](In in, Args args) -> Value {
       return Cond(args[0].object() && args[0].object()->attributes.find(Name(bytes_of(in, args[1]))));
     }},
    {"has_steps_to_spare", 0, [](In in, Args) -> Value { return Cond(in.budget.has_steps_to_spare()); }},
    {"instantiate", 1, instantiate, kAny | Primitive::kTakesKeywords},
    {"is_float", 1,
     [](In /*in*/, Args args) -> Value {
       return Cond(args[0].real() || (args[0].as<Unknown>() && args[0].unknown()->is_float));
     },
     kAny},
    {"identity", 1, identity_number},
    {"is_a", 2, is_plainly_instance, kAny},
    {"is_known", 1, [](In /*in*/, Args args) -> Value { return Cond(args[0].unknown() == nullptr); }, kAny},
    {"isinstance", 2, is_instance, kAny},
    {"issubclass", 2, is_subclass},
    {"may_have_happened", 1,
     [](In in, Args args) -> Value { return Cond(in.effects.may_have_happened(bytes_of(in, args[0]))); }},
    {"new_class", 4, new_class, Primitive::kTakesKeywords},
    {"note_event", 1,
     [](In in, Args args) -> Value {
       in.effects.note_event(bytes_of(in, args[0]));
       return {};
     }},
    {"note_seed", 1,
     [](In in, Args args) -> Value {
       in.builder.note_seed(bytes_of(in, args[0]));
       return {};
     }},
    {"own_attribute", 3, own_attribute, kAny},
    {"own_attributes", 1, own_attributes},
    {"plain", 1, plain_value, kAny},
    {"repr", 1, [](In in, Args args) { return to_text(in, args[0], true); }, kAny},
    {"set_class", 2,
     [](In in, Args args) -> Value {
       in.heap.set(*args[0].object(), &Object::type, &expect<Class>(in, args[1]));
       return {};
     }},
    {"set_own", 3, set_attribute<true>, kAny},
    {"remember", 3,
     [](In in, Args args) -> Value {
       in.heap.remember(*args[0].object(), Name(bytes_of(in, args[1])), args[2]);
       return {};
     }},
    {"setattr", 3, set_attribute<false>, kAny},
    {"store", 3,
     [](In in, Args args) -> Value {
       if (!in.gaps.known(args[0]).object()) in.exceptions.refuse(args[0], "has no attributes of its own");
       in.heap.store(*args[0].object(), Name(bytes_of(in, args[1])), args[2]);
       return {};
     }, kAny},
    {"str", 1, [](In in, Args args) { return to_text(in, args[0], false); }, kAny},
    {"super", 0, make_super},
    {"unfollowed_attribute", 1, unfollowed_attribute},
    {"unmodelled", 1, [](In in, Args args) -> Value { return unmodelled_attribute(in, {}, bytes_of(in, args[0])); }},
});

}  // namespace

std::span<const Primitive> object_primitives() { return kObjectPrimitives; }

}  // namespace shapeproof::python
