// Making classes and their instances.
#include <set>

#include "interpreter.h"

namespace shapeproof::python {
namespace {

/// C3 linearization. Empty if the bases admit no order.
std::vector<Class*> linearize(Class* type, const std::vector<Class*>& bases) {
  std::vector<std::span<Class* const>> lists;
  lists.reserve(bases.size() + 1);
  for (const Class* base : bases) lists.emplace_back(base->mro);
  lists.emplace_back(bases);
  std::vector<Class*> order{type};
  while (true) {
    std::erase_if(lists, [](auto list) { return list.empty(); });
    if (lists.empty()) return order;
    const auto next = std::ranges::find_if(lists, [&](auto candidate) {
      return std::ranges::none_of(lists,
                                  [&](auto list) { return std::ranges::count(list.subspan(1), candidate[0]) > 0; });
    });
    if (next == lists.end()) return {};
    order.push_back(next->front());
    for (auto& list : lists) list = list.subspan(list[0] == order.back() ? 1 : 0);
  }
}

}  // namespace

void Interpreter::make_builtin_types() {
  const auto add = [&](const char* name, Kind layout, Class* base, std::string_view methods = {}) {
    auto* type = make<Class>(types_.type);
    type->name = name;
    type->layout = layout;
    type->is_builtin = true;
    type->methods = methods;
    type->mro = linearize(type, base ? std::vector{base} : std::vector<Class*>{});
    return type;
  };
  // A layout of Unknown means that its subclasses are not modelled.
  Class* object = types_.object = add("object", Kind::Instance, nullptr);
  object->type = types_.type = add("type", Kind::Class, object, "_builtin_types.classes");
  types_.type->type = types_.type;
  types_.none = add("NoneType", Kind::Unknown, object);
  types_.integer = add("int", Kind::Unknown, object, "_builtin_types.numbers");
  types_.boolean = add("bool", Kind::Unknown, types_.integer, "_builtin_types.numbers");
  types_.real = add("float", Kind::Unknown, object, "_builtin_types.numbers");
  types_.str = add("str", Kind::Str, object, "_builtin_types.text");
  types_.list = add("list", Kind::Sequence, object, "_builtin_types.sequences");
  types_.tuple = add("tuple", Kind::Sequence, object, "_builtin_types.sequences");
  types_.dict = add("dict", Kind::Dict, object, "_builtin_types.mappings");
  types_.set = add("set", Kind::Dict, object, "_builtin_types.sets");
  types_.function = add("function", Kind::Unknown, object);
  types_.module = add("module", Kind::Unknown, object);
  types_.iterator = add("iterator", Kind::Unknown, object);
  types_.tensor = add("TensorBase", Kind::Tensor, object);
  types_.tensor->is_builtin = false;
}

Class* Interpreter::class_of(Value value) const {
  if (value.object()) return value.object()->type;
  if (value.is_none()) return types_.none;
  if (value.real()) return types_.real;
  return value.boolean() ? types_.boolean : types_.integer;
}

/// Takes `metaclass=` out of a class's header.
Class* Interpreter::metaclass_for(Arguments& header) {
  std::vector<Class*> candidates;
  const auto stated = std::ranges::find(header.keywords, "metaclass"_n, &std::pair<Name, Value>::first);
  if (stated != header.keywords.end()) {
    auto* metaclass = known(stated->second).as<Class>();
    if (!metaclass || !metaclass->derives_from(types_.type)) give_up("a metaclass that is no type is not supported");
    candidates.push_back(metaclass);
    header.keywords.erase(stated);
  }
  for (const Value& base : header.positional) candidates.push_back(class_of(base));
  Class* winner = types_.type;
  for (Class* candidate : candidates) {
    if (candidate->derives_from(winner)) winner = candidate;
  }
  if (!std::ranges::all_of(candidates, [&](const Class* candidate) { return winner->derives_from(candidate); }))
    give_up("the metaclasses of this class conflict in our model");
  if (winner != types_.type && find_in_class(winner, "__prepare__"_n)) give_up("__prepare__ is not supported");
  return winner;
}

/// In an enum, only a method or a property may be defined again.
void Interpreter::refuse_repeated_members(const Node& body) {
  const auto is_definition = [](const Node* value) {
    while (value->kind == Syntax::Call && value->kids.size() == 2) value = &value->kids[1];
    return value->kind == Syntax::Function;
  };
  std::unordered_map<Name, bool, Name::Hash> is_member;
  for (const Node& statement : body.kids) {
    if (statement.kind != Syntax::Assign || statement[0].kind != Syntax::Name) continue;
    const Name name = statement[0].name;
    const bool is_value = !is_definition(&statement.kids.back());
    const auto [earlier, is_new] = is_member.try_emplace(name, is_value);
    if (is_new || name.text().starts_with('_') || (!is_value && !earlier->second)) continue;
    frame_->at = &statement;
    fail("TypeError", "'" + name.text() + "' is defined twice in an enum");
  }
}

Value Interpreter::make_class(const Node& definition) {
  const std::string& name = definition.code->name.text();
  Arguments header = evaluate_arguments(definition.kids);
  for (Value& base : header.positional) {
    // Nothing runs until the class is used, so an unknown base is no gap yet.
    if (const Unknown* cause = base.unknown()) {
      Unknown* type = make_unknown(cause->reason, cause->problem);
      type->is_harmless = cause->is_harmless;
      return type;
    }
    if (const Value* origin = base.as<Object>() ? base.object()->attributes.find("_aliased"_n) : nullptr)
      base = *origin;
    if (!base.as<Class>() || base.as<Class>()->layout == Kind::Unknown)
      return make_unknown("the base of class " + name + " is not modelled");
  }
  Class* metaclass = metaclass_for(header);

  auto* body = make<Scope>(types_.object);
  body->code = definition.code.get();
  body->outer = frame_->scope;
  body->is_class_body = true;
  if (!frame_->is_library()) body->attributes.set("__module__"_n, make_str(frame_->module->name));
  {
    Frame frame{frame_->module, body};
    const Entered entered(*this, frame);
    run(definition.code->body);
    if (metaclass != types_.type && find_in_class(metaclass, "_takes_members_once"_n))
      refuse_repeated_members(definition.code->body);
  }
  if (metaclass == types_.type) return new_class(metaclass, name, header, body->attributes, body);

  auto* members = make<Dict>(types_.dict);
  for (const auto& [member, value] : body->attributes.entries()) insert(*members, make_str(member.text()), value);
  insert(*members, make_str("__classcell__"), body);
  const Value type =
      call(metaclass, {{make_str(name), make_sequence(types_.tuple, header.positional), members}, header.keywords});
  body->attributes.set("__class__"_n, type);
  return type;
}

Class* Interpreter::new_class(Class* metaclass, std::string name, const Arguments& header, Namespace members,
                              Scope* body) {
  std::vector<Class*> bases;
  for (const Value& stated : header.positional) {
    auto* base = known(stated).as<Class>();
    if (!base || base->layout == Kind::Unknown) give_up("the base of class " + name + " is not modelled");
    // Our model has one class for several of typing's.
    if (std::ranges::find(bases, base) == bases.end()) {
      bases.push_back(base);
    } else if (!base->is_library && !base->is_builtin) {
      fail("TypeError", "class " + name + " has the base " + base->name + " twice");
    }
  }
  if (bases.empty()) bases.push_back(types_.object);
  const bool is_library = body && !members.find("__module__"_n);
  if (!is_library && members.find("__getattribute__"_n)) give_up("__getattribute__ is not supported");

  auto* type = make<Class>(metaclass);
  type->name = std::move(name);
  type->is_library = is_library;
  type->attributes = members;
  if (type->name.size() > kLongestClassName)
    give_up(make_unknown("the name of a class is too long", ir::Problem::AnalysisLimit));
  constexpr size_t kMaxAncestors = 200;
  size_t ancestors = 0;
  std::set<const Class*> distinct;
  for (const Class* base : bases) {
    ancestors += base->mro.size();
    distinct.insert(base->mro.begin(), base->mro.end());
  }
  if (distinct.size() > kMaxAncestors)
    give_up(make_unknown("a class has over 200 ancestors", ir::Problem::AnalysisLimit));
  spend(static_cast<int64_t>(ancestors * bases.size()));
  type->mro = linearize(type, bases);
  if (type->mro.empty()) give_up("the bases of class " + type->name + " have no order in our model");
  for (const Class* base : bases) type->layout = std::max(type->layout, base->layout);
  if (body) body->attributes.set("__class__"_n, type);
  // What is computed from a tensor of a subclass is of that subclass, and in our model a plain tensor.
  has_unseen_code_ |= !is_library && type->layout == Kind::Tensor;

  for (const auto& [key, member] : members.entries()) {
    if (member.as<Object>()) call_special(member, "__set_name__"_n, {type, make_str(key.text())});
  }
  if (const std::optional<Value> hook = find_in_class(type, "__init_subclass__"_n, type))
    hook->as<Function>() ? call(*hook, {{type}, header.keywords})
                         : call(bind(*hook, nullptr, type), {{}, header.keywords});
  return type;
}

Object* Interpreter::allocate(Class* type) {
  switch (type->layout) {
    case Kind::Instance: return make<Object>(type);
    case Kind::Str: return make<Str>(type);
    case Kind::Sequence: return make<Sequence>(type);
    case Kind::Dict: return make<Dict>(type);
    case Kind::Tensor: return make<Tensor>(type);
    default: give_up("making a " + type->name + " this way is not modelled");
  }
}

Value Interpreter::instantiate(Class* type, Arguments arguments) {
  if (type == types_.type && arguments.size() == 1) {
    if (arguments[0].is_numpy() && !frame_->is_library()) give_up("the types of NumPy's scalars are not modelled");
    return arguments[0].as<Unknown>() ? use(arguments[0].unknown()) : class_of(arguments[0]);
  }
  // What only `object` defines does nothing.
  const auto find_own = [&](Class* owner, Name name) {
    const std::optional<Value> member = find_in_class(owner, name);
    const Value* plain = types_.object->attributes.find(name);
    return member && plain && plain->object() == member->object() ? std::nullopt : member;
  };
  const std::optional<Value> constructor = find_own(type, "__new__"_n);
  Value self;
  if (constructor) {
    Arguments with_class = arguments;
    with_class.positional.insert(with_class.positional.begin(), type);
    self = call(bind(*constructor, nullptr, type), std::move(with_class));
    if (self.unknown() || !class_of(self)->derives_from(type)) return self;
  } else {
    self = allocate(type);
  }
  const std::optional<Value> initializer = find_own(class_of(self), "__init__"_n);
  if (initializer) {
    // An object that never changes cannot be lost, so a half-made one must not get out.
    const Value result = call(bind(*initializer, &self, type), std::move(arguments));
    if (result.as<Unknown>() && type->is_library && !self.unknown()) return result;
    if (is_users(*initializer) && !result.is_none() && !result.unknown())
      fail("TypeError", type->name + ".__init__() must return None");
  } else if (!constructor && arguments.size() + arguments.keywords.size() > 0) {
    refuse(self, "takes no arguments");
  }
  if (const std::optional<Value> finalizer = type->is_library ? std::nullopt : find_in_class(type, "__del__"_n))
    lose({*finalizer}, make_unknown("when " + type->name + ".__del__ runs is not followed"));
  return self;
}

std::optional<Value> Interpreter::find_in_class(Class* type, Name name, const Class* after) {
  for (Class* owner : type->mro) {
    if (after) {
      if (owner == after) after = nullptr;
      continue;
    }
    // No builtin has that hook, so deriving from one need not load its methods.
    if (!owner->methods.empty() && name != "__init_subclass__"_n)
      import(std::string(std::exchange(owner->methods, {})));
    if (const Value* member = owner->attributes.find(name)) return *member;
  }
  return std::nullopt;
}

/// A library class that has attributes vouches for having all of them by listing the rest in `_unmodelled`.
bool Interpreter::is_complete(Class* type, Name name) const {
  return std::ranges::all_of(type->mro, [&](Class* owner) {
    if (!owner->is_library || (!owner->is_builtin && owner->attributes.entries().empty())) return true;
    const Value* missing = owner->attributes.find("_unmodelled"_n);
    if (!missing || (owner->is_builtin && owner != types_.object && name.is_dunder())) return false;
    return missing->as<Str>()->text.bytes.find(" " + name.text() + " ") == std::string::npos;
  });
}

}  // namespace shapeproof::python
