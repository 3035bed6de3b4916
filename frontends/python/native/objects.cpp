// Primitives on classes, attributes and text.
#include "host.h"

namespace shapeproof::python {
namespace {

using In = Interpreter&;
using Args = const Arguments&;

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

Value is_subclass(In in, Args args) {
  in.check_stack();
  auto& type = expect<Class>(in, args[0]);
  if (const auto* choices = args[1].as<Sequence>()) {
    for (const Value& choice : choices->items) {
      if (in.is_true(is_subclass(in, {{args[0], choice}}))) return Cond(true);
    }
    return Cond(false);
  }
  if (!in.known(args[1]).as<Class>()) in.give_up("this kind of class test is not modelled");
  auto* base = args[1].as<Class>();
  if (type.derives_from(base)) return Cond(true);
  const Value* test = base->attributes.find("_includes"_n);
  return test ? in.call(*test, {&type}) : Cond(false);
}

Value is_instance(In in, Args args) {
  const auto* unknown = args[0].as<Unknown>();
  if (unknown && !unknown->is_float) return in.use(args[0].unknown());
  return is_subclass(in, {{unknown ? in.types().real : in.class_of(args[0]), args[1]}});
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
  for (const auto& [name, value] : args[0].object()->attributes.entries())
    in.insert(*dict, in.make_str(name.text()), value);
  return dict;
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

/// Joins pieces of text, of which an unknown one makes the whole unknown at no cost.
Value join(In in, Args args) {
  Text text;
  Tags tags;
  bool is_first = true;
  for (const Value& piece : in.collect(args[1])) {
    if (piece.unknown()) return piece;
    if (!std::exchange(is_first, false)) text += expect<Str>(in, args[0]).text;
    text += expect<Str>(in, piece).text;
    tags |= piece.tags();
    in.spend(std::ssize(text.bytes) / 1024 + 1);
  }
  Str* joined = in.make_str(std::move(text));
  joined->tags = tags;
  return joined;
}

constexpr uint8_t kAny = Primitive::kTakesUnknown;

constexpr auto kPrimitives = std::to_array<Primitive>({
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
    {"give_up", 1, [](In in, Args args) -> Value { in.give_up(in.bytes_of(args[0])); }},
    {"hasattr", 2, has_attribute},
    {"identity", 1,
     [](In in, Args args) -> Value {
       return Expr(static_cast<int64_t>(
           std::hash<std::string>()(args[0].object() ? std::to_string(std::bit_cast<uintptr_t>(args[0].object()))
                                                     : in.key_of(args[0])) >>
           16U));
     }},
    {"is_a", 2,
     [](In in, Args args) -> Value { return Cond(in.class_of(args[0])->derives_from(&expect<Class>(in, args[1]))); },
     kAny},
    {"is_known", 1, [](In /*in*/, Args args) -> Value { return Cond(args[0].unknown() == nullptr); }, kAny},
    {"isinstance", 2, is_instance, kAny},
    {"issubclass", 2, is_subclass},
    {"join", 2, join},
    {"own_attributes", 1, own_attributes},
    {"repr", 1, [](In in, Args args) { return in.to_text(args[0], true); }, kAny},
    {"set_own", 3, set_attribute<true>, kAny},
    {"setattr", 3, set_attribute<false>, kAny},
    {"str", 1, [](In in, Args args) { return in.to_text(args[0], false); }, kAny},
    {"super", 0, make_super},
    {"unmodelled", 1, [](In in, Args args) -> Value { return in.unmodelled_attribute({}, in.bytes_of(args[0])); }},
});

}  // namespace

std::span<const Primitive> object_primitives() { return kPrimitives; }

}  // namespace shapeproof::python
