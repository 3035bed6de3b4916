// Primitives on classes, attributes and text.
#include "../runtime/quota.h"
#include "host.h"

namespace shapeproof::python {
namespace {

Value builtin_types(In in, Args /*none*/) {
  const Types& t = in.types();
  return in.make_sequence(t.tuple, {t.object, t.type, t.boolean, t.integer, t.real, t.str, t.list, t.tuple, t.dict,
                                    t.set, t.tensor, t.iterator});
}

Value extend(In in, Args args) {
  auto& type = expect<Class>(in, args[0]);
  for (const auto& [name, member] : expect<Class>(in, args[1]).attributes.entries()) type.attributes.set(name, member);
  return {};
}

/// Null unless it is a tuple, which lists several classes.
const Sequence* as_choices(In in, Value classes) {
  const auto* choices = classes.as<Sequence>();
  return choices && choices->type->derives_from(in.types().tuple) ? choices : nullptr;
}

Value is_subclass(In in, Args args) {
  in.check_stack();
  auto& type = expect<Class>(in, args[0]);
  if (const Sequence* choices = as_choices(in, args[1])) {
    in.spend(std::ssize(choices->items));
    for (const Value& choice : choices->items) {
      if (in.is_true(is_subclass(in, {{args[0], choice}}))) return Cond(true);
    }
    return Cond(false);
  }
  if (args[1].as<Object>() && args[1].object()->attributes.find("_aliased"_n))
    in.fail("TypeError", "a subscripted class, such as list[int], cannot be tested for");
  if (!in.known(args[1]).as<Class>()) in.give_up("this kind of class test is not modelled");
  auto* base = args[1].as<Class>();
  if (type.derives_from(base)) return Cond(true);
  // The library models some dicts and tuples by classes of its own.
  const std::optional<Value> real = type.is_library ? in.find_in_class(&type, "_stands_for"_n) : std::nullopt;
  if (real && in.is_true(is_subclass(in, {{*real, base}}))) return Cond(true);
  for (const Name hook : {"__instancecheck__"_n, "__subclasscheck__"_n}) {
    if (base->type != in.types().type && in.find_in_class(base->type, hook))
      in.give_up(hook.text() + " is not supported");
  }
  const Value* test = base->attributes.find("_includes"_n);
  return test ? in.call(*test, {&type}) : Cond(false);
}

Value is_instance(In in, Args args) {
  in.check_stack();
  const auto* unknown = args[0].as<Unknown>();
  if (unknown && !unknown->is_float) return in.use(args[0].unknown());
  // For kinds of value that share one class in our model.
  if (const Value* test = args[1].as<Class>() ? args[1].object()->attributes.find("_has_instance"_n) : nullptr)
    return in.call(*test, {args[0]});
  if (const Sequence* choices = as_choices(in, args[1])) {
    in.spend(std::ssize(choices->items));
    return Cond(std::ranges::any_of(
        choices->items, [&](const Value& choice) { return in.is_true(is_instance(in, {{args[0], choice}})); }));
  }
  // Of NumPy's scalars, only the floats derive from a type of Python's.
  const bool asks_for_int = args[1].object() == in.types().integer || args[1].object() == in.types().boolean;
  if (args[0].is_numpy() && asks_for_int && !in.frame().is_library()) return Cond(false);
  return is_subclass(in, {{unknown ? in.types().real : in.class_of(args[0]), args[1]}});
}

Value is_plainly_instance(In in, Args args) {
  const auto is_base = [&](Value base) { return in.class_of(args[0])->derives_from(&expect<Class>(in, base)); };
  const Sequence* choices = as_choices(in, args[1]);
  return Cond(choices ? std::ranges::any_of(choices->items, is_base) : is_base(args[1]));
}

/// getattr, with a default if there is a third argument.
Value get_attribute(In in, Args args) {
  const Name name(in.bytes_of(args[1]));
  if (args.size() == 2) return in.attribute(args[0], name);
  try {
    return in.find_attribute(args[0], name).value_or(args[2]);
  } catch (const Raise& raise) {
    if (!in.is_a(raise.exception, "AttributeError")) throw;
    return args[2];
  }
}

Value has_attribute(In in, Args args) {
  Object* missing = in.allocate(in.types().object);
  const Value found = get_attribute(in, {{args[0], args[1], missing}});
  const bool is_own = args[0].object() && args[0].object()->attributes.find(Name(in.bytes_of(args[1])));
  return found.as<Unknown>() && !is_own ? found : Cond(found.object() != missing);
}

template <bool kIsPlain>
Value set_attribute(In in, Args args) {
  in.set_attribute(args[0], Name(in.bytes_of(args[1])), args[2], kIsPlain);
  return {};
}

Value delete_attribute(In in, Args args) {
  in.delete_attribute(args[0], Name(in.bytes_of(args[1])));
  return {};
}

Value delete_own(In in, Args args) {
  if (!args[0].object() || !args[0].object()->attributes.erase(Name(in.bytes_of(args[1]))))
    in.fail("AttributeError", in.bytes_of(args[1]));
  return {};
}

Value own_attributes(In in, Args args) {
  if (!args[0].object()) in.refuse(args[0], "has no attributes of its own");
  auto* dict = in.make<Dict>(in.types().dict);
  if (const auto* module = args[0].as<Module>(); module && !module->unread_stars.empty())
    in.give_up("listing a package that is read lazily is not supported");
  for (const auto& [name, value] : std::vector(args[0].object()->attributes.entries()))
    in.insert(*dict, in.make_str(name.text()), in.resolved(value));
  return dict;
}

/// One of an object's own attributes, or the default.
Value own_attribute(In in, Args args) {
  const Name name(in.bytes_of(args[1]));
  if (in.known(args[0]).as<Module>() && !name.is_dunder()) return in.find_attribute(args[0], name).value_or(args[2]);
  const Value* found = args[0].object() ? args[0].object()->attributes.find(name) : nullptr;
  return found ? in.resolved(*found) : args[2];
}

/// `type.__new__`.
Value new_class(In in, Args args) {
  Namespace members;
  Scope* body = nullptr;
  for (const auto& [key, value] : expect<Dict>(in, args[3]).entries) {
    if (value.as<Scope>()) body = value.as<Scope>();
    if (!value.as<Scope>()) members.set(Name(in.bytes_of(key)), value);
  }
  return in.new_class(&expect<Class>(in, args[0]), in.bytes_of(args[1]), {in.collect(args[2]), args.keywords}, members,
                      body);
}

Value instantiate(In in, Args args) {
  return in.instantiate(&expect<Class>(in, args[0]),
                        {{args.positional.begin() + 1, args.positional.end()}, args.keywords});
}

/// The first of an object's own attributes that unfollowed code has made, and that may so be anything. Otherwise None.
Value unfollowed_attribute(In /*in*/, Args args) {
  for (const auto& [name, value] : args[0].object()->attributes.entries()) {
    if (const auto* unknown = value.as<Unknown>(); unknown && unknown->is_reported && !unknown->is_float) return value;
  }
  return {};
}

/// An instance of a subclass of str.
Value new_str(In in, Args args) {
  auto& str = expect<Str>(in, in.allocate(&expect<Class>(in, args[0])));
  str.text = expect<Str>(in, args[1]).text;
  pay_for_copy(in, str.text);
  str.tags = args[1].tags();
  return &str;
}

Value make_super(In in, Args args) {
  auto* parent = in.make<Super>(in.types().object);
  parent->after = &expect<Class>(in, args.size() >= 2 ? args[0] : in.look_up("__class__"_n));
  parent->self = in.known(args.size() >= 2 ? args[1] : in.frame().self);
  return parent;
}

Value is_callable(In in, Args args) {
  Class* type = in.class_of(args[0]);
  return Cond(type == in.types().function || args[0].as<Class>() || in.find_in_class(type, "__call__"_n));
}

/// `id()`. Counting, unlike an address, gives the same on every run.
Value identity_number(In in, Args args) {
  constexpr int64_t kFirstAddress = int64_t{1} << 46;
  constexpr int64_t kAlignment = 16;
  std::map<std::string, int64_t>& numbers = in.host().identities;
  const std::string key =
      args[0].object() ? std::to_string(std::bit_cast<uintptr_t>(args[0].object())) : in.key_of(args[0]);
  in.spend(4);
  return Expr(kFirstAddress + kAlignment * numbers.try_emplace(key, std::ssize(numbers)).first->second);
}

/// Joins pieces of text, of which an unknown one makes the whole unknown at no cost.
Value join(In in, Args args) {
  Text text;
  Tags tags;
  bool is_first = true;
  for (const Value& piece : in.collect(args[1])) {
    if (piece.unknown()) return piece;
    const size_t size_before = text.bytes.size();
    if (!std::exchange(is_first, false)) text += expect<Str>(in, args[0]).text;
    text += expect<Str>(in, piece).text;
    tags |= piece.tags();
    in.spend(1);
    pay_for_text(in, text.bytes.size() - size_before, Pass::Read);
    limit_text(in, text);
  }
  Str* joined = in.make_str(std::move(text));
  joined->tags = tags;
  return joined;
}

constexpr auto kObjectPrimitives = std::to_array<Primitive>({
    {"allocate", 1, [](In in, Args args) -> Value { return in.allocate(&expect<Class>(in, args[0])); }},
    {"bind", 2, [](In in, Args args) { return in.bind(args[0], &args[1], in.class_of(args[1])); }},
    {"builtin_types", 0, builtin_types},
    {"callable", 1, is_callable},
    {"defines", 2,
     [](In in, Args args) -> Value {
       return Cond(in.find_in_class(&expect<Class>(in, args[0]), Name(in.bytes_of(args[1]))).has_value());
     }},
    {"delattr", 2, delete_attribute, kAny},
    {"delete_own", 2, delete_own},
    {"extend", 2, extend},
    {"format", 2, [](In in, Args args) { return in.format(args[0], in.bytes_of(args[1])); }, kAny},
    {"getattr", 2, get_attribute, kAny},
    {"give_up", 1, [](In in, Args args) -> Value { in.give_up(in.bytes_of(in.known(args[0]))); }, kAny},
    {"harmless", 1,
     [](In in, Args args) -> Value {
       Unknown* unknown = in.make_unknown(in.bytes_of(args[0]));
       unknown->is_harmless = true;
       return unknown;
     }},
    {"hasattr", 2, has_attribute},
    {"has_own", 2,
     [](In in, Args args) -> Value {
       return Cond(args[0].object() && args[0].object()->attributes.find(Name(in.bytes_of(args[1]))));
     }},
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
    {"join", 2, join},
    {"new_class", 4, new_class, Primitive::kTakesKeywords},
    {"new_str", 2, new_str},
    {"own_attribute", 3, own_attribute, kAny},
    {"own_attributes", 1, own_attributes},
    {"repr", 1, [](In in, Args args) { return in.to_text(args[0], true); }, kAny},
    {"set_own", 3, set_attribute<true>, kAny},
    {"setattr", 3, set_attribute<false>, kAny},
    {"str", 1, [](In in, Args args) { return in.to_text(args[0], false); }, kAny},
    {"super", 0, make_super},
    {"unfollowed_attribute", 1, unfollowed_attribute},
    {"unmodelled", 1, [](In in, Args args) -> Value { return in.unmodelled_attribute({}, in.bytes_of(args[0])); }},
});

}  // namespace

std::span<const Primitive> object_primitives() { return kObjectPrimitives; }

}  // namespace shapeproof::python
