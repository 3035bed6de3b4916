#include "classes.h"

#include <set>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/effects.h"
#include "../flow/likeness.h"
#include "../imports/modules.h"
#include "../imports/real_api.h"
#include "attributes.h"
#include "calls.h"
#include "containers.h"
#include "expressions.h"
#include "iteration.h"
#include "numpy_scalars.h"
#include "statements.h"

namespace shapeproof::python {
namespace {

/// C3 linearization. Empty if the bases admit no order.
std::vector<const Class*> linearize(const Class* type, const std::vector<const Class*>& bases) {
  std::vector<std::span<const Class* const>> lists;
  lists.reserve(bases.size() + 1);
  for (const Class* base : bases) lists.emplace_back(base->mro);
  lists.emplace_back(bases);
  std::vector<const Class*> order{type};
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

/// Takes `metaclass=` out of a class's header.
const Class* metaclass_for(Context& in, Arguments& header) {
  std::vector<const Class*> candidates;
  const auto stated = std::ranges::find(header.keywords, "metaclass"_n, &std::pair<Name, Value>::first);
  if (stated != header.keywords.end()) {
    const auto* metaclass = in.gaps.known(stated->second).as<Class>();
    if (!metaclass || !metaclass->derives_from(in.types().type))
      in.gaps.give_up("a metaclass that is no type is not supported");
    candidates.push_back(metaclass);
    header.keywords.erase(stated);
  }
  for (const Value& base : header.positional) candidates.push_back(in.heap.class_of(base));
  const Class* winner = in.types().type;
  for (const Class* candidate : candidates) {
    if (candidate->derives_from(winner)) winner = candidate;
  }
  if (!std::ranges::all_of(candidates, [&](const Class* candidate) { return winner->derives_from(candidate); }))
    in.gaps.give_up("a class with these metaclasses is not modelled");
  return winner;
}

/// Puts classes in the place of such bases as `Generic[T]`.
std::vector<Value> resolved_bases(Context& in, const std::vector<Value>& stated) {
  std::vector<Value> bases;
  for (const Value& base : stated) {
    const std::optional<Value> entries =
        base.as<Object>()
            ? call_special(in, base, "__mro_entries__"_n, {in.heap.make_sequence(in.types().tuple, stated)})
            : std::nullopt;
    std::ranges::copy(entries && !entries->unknown() ? collect(in, *entries) : std::vector{base},
                      std::back_inserter(bases));
  }
  return bases;
}

/// A class body gets its first variables from `__prepare__`, as long as that gives a mapping which only holds them.
void prepare_body(Context& in, const Class& metaclass, const Arguments& header, const Scope& body) {
  if (!find_override(&metaclass, "__prepare__"_n)) return;
  const Value name = in.heap.make_str(body.code->name.text());
  const Value prepared = call(in, get_attribute(in, &metaclass, "__prepare__"_n),
                              {{name, in.heap.make_sequence(in.types().tuple, header.positional)}, header.keywords});
  const Class* type = in.heap.class_of(in.gaps.known(prepared));
  if (type != in.types().dict && type->name != "OrderedDict")
    in.gaps.give_up("a class body in a " + type->name + " is not modelled");
  for (const auto& [key, value] : entries_of(in, prepared)) in.heap.store(body, Name(bytes_of(in, key)), value);
}

/// `type(value)`. To the program, a view such as `vars(x)` is a dict.
Value type_of(Context& in, Value value) {
  if (value.as<Unknown>()) {
    // The models ask for a type in order to look into the value.
    const bool is_text = value.unknown()->is_text && !in.frame().is_modelled();
    return is_text ? in.heap.class_of(in.heap.make_str("")) : in.gaps.use(value.unknown());
  }
  const Class* type = in.heap.class_of(value);
  const Value* real = in.frame().is_modelled() ? nullptr : type->attributes.find("_stands_for"_n);
  return real && real->object() == in.types().dict ? *real : type;
}

/// In an enum, only a method or a property may be defined again.
void refuse_repeated_members(Context& in, const Node& body) {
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
    in.frame().at = &statement;
    in.exceptions.fail("TypeError", "'" + name.text() + "' is defined twice in an enum");
  }
}

/// Of a module's class, only a subclass that a module takes on is followed, and no instance that is made of one.
bool may_be_derived_from(Context& in, const Class* base) {
  return base && (base->layout != Kind::Unknown || base == in.types().module);
}

/// A use of one of the project's may run any of its methods, and its bases'.
Value unfollowed_class(Context& in, const Node& definition, const Arguments& header, std::string reason,
                       UnknownTraits traits = {}) {
  const Unknown* type = in.heap.make_unknown(std::move(reason), traits);
  if (in.frame().module->source->is_installed || in.frame().is_hidden()) return type;
  std::vector<Value> code = header.positional;
  code.emplace_back(in.heap.make<Function>(in.types().function, [&](Function& body) {
    body.code = definition.code.get();
    body.module = in.frame().module;
    body.closure = in.frame().scope;
  }));
  in.heap.store(*type, "__self__"_n, in.heap.make_sequence(in.types().tuple, std::move(code)));
  return type;
}

}  // namespace

Value make_class(Context& in, const Node& definition) {
  const std::string& name = definition.code->name.text();
  Arguments header = evaluate_arguments(in, definition.kids);
  // Nothing runs until the class is used, so an unknown base is no gap yet.
  const auto unknown_base = std::ranges::find_if(header.positional, &Value::unknown);
  if (const Unknown* cause = unknown_base != header.positional.end() ? unknown_base->unknown() : nullptr)
    return unfollowed_class(in, definition, header, cause->reason,
                            {.problem = cause->problem, .is_harmless = cause->is_harmless});
  header.positional = resolved_bases(in, header.positional);
  for (const Value& base : header.positional) {
    if (!may_be_derived_from(in, base.as<Class>()))
      return unfollowed_class(in, definition, header, "the base of class " + name + " is not modelled");
  }
  const Class* metaclass = metaclass_for(in, header);

  const auto* body = in.heap.make<Scope>(in.types().object, [&](Scope& fresh) {
    fresh.code = definition.code.get();
    fresh.outer = in.frame().scope;
    fresh.is_class_body = true;
  });
  prepare_body(in, *metaclass, header, *body);
  if (!in.frame().is_modelled()) in.heap.store(*body, "__module__"_n, in.heap.make_str(in.frame().module->name));
  {
    Frame frame{in.frame().module, body};
    const auto entered = in.stack.enter(frame);
    execute(in, definition.code->body);
    if (metaclass != in.types().type && find_in_class(in, metaclass, "_takes_members_once"_n))
      refuse_repeated_members(in, definition.code->body);
  }
  if (metaclass == in.types().type) return new_class(in, metaclass, name, header, body->attributes, body);

  const auto* members = in.heap.make<Dict>(in.types().dict);
  for (const auto& [member, value] : body->attributes.entries())
    insert(in, *members, in.heap.make_str(member.text()), value);
  insert(in, *members, in.heap.make_str("__classcell__"), body);
  const Value type = call(
      in, metaclass,
      {{in.heap.make_str(name), in.heap.make_sequence(in.types().tuple, header.positional), members}, header.keywords});
  in.heap.store(*body, "__class__"_n, type);
  return type;
}

const Class* new_class(Context& in, const Class* metaclass, std::string name, const Arguments& header,
                       const Namespace& members, const Scope* body) {
  std::vector<const Class*> bases;
  for (const Value& stated : header.positional) {
    const auto* base = in.gaps.known(stated).as<Class>();
    if (!may_be_derived_from(in, base)) in.gaps.give_up("the base of class " + name + " is not modelled");
    // Our model has one class for several of typing's.
    if (std::ranges::find(bases, base) == bases.end()) {
      bases.push_back(base);
    } else if (!base->is_modelled && !base->is_builtin) {
      in.exceptions.fail("TypeError", "class " + name + " has the base " + base->name + " twice");
    }
  }
  if (bases.empty()) bases.push_back(in.types().object);
  const bool is_modelled = body && !members.find("__module__"_n);

  const auto* type = in.heap.make<Class>(metaclass, [&](Class& fresh) {
    fresh.name = std::move(name);
    fresh.is_modelled = is_modelled;
    fresh.attributes = members;
    if (!is_modelled && members.find("__eq__"_n) && !members.find("__hash__"_n)) fresh.attributes.set("__hash__"_n, {});
    fresh.bases = bases;
    fresh.body = body;
    fresh.intercepts =
        (!is_modelled && members.find("__getattribute__"_n)) || std::ranges::any_of(bases, &Class::intercepts);
    for (const Class* base : bases) fresh.layout = std::max(fresh.layout, base->layout);
  });
  if (type->name.size() > kLongestClassName)
    in.gaps.give_up(in.heap.make_unknown("the name of a class is too long", ir::Problem::AnalysisLimit));
  constexpr size_t kMaxAncestors = 200;
  size_t ancestors = 0;
  std::set<const Class*> distinct;
  for (const Class* base : bases) {
    in.heap.set(*base, &Class::has_subclass, true);
    ancestors += base->mro.size();
    distinct.insert(base->mro.begin(), base->mro.end());
  }
  if (distinct.size() > kMaxAncestors)
    in.gaps.give_up(in.heap.make_unknown("a class has over 200 ancestors", ir::Problem::AnalysisLimit));
  in.budget.spend(static_cast<int64_t>(ancestors * bases.size()));
  in.heap.set(*type, &Class::mro, linearize(type, bases));
  if (type->mro.empty()) in.gaps.give_up("the order of the bases of class " + type->name + " is not known");
  if (body) in.heap.store(*body, "__class__"_n, type);
  // What is computed from a tensor of a subclass is of that subclass, and in our model a plain tensor.
  if (!is_modelled && type->layout == Kind::Tensor) in.real_api.note_unseen_code();

  for (const auto& [key, member] : members.entries()) {
    if (member.as<Object>()) call_special(in, member, "__set_name__"_n, {type, in.heap.make_str(key.text())});
  }
  if (const std::optional<Value> hook = find_in_class(in, type, "__init_subclass__"_n, type))
    hook->as<Function>() ? call(in, *hook, {{type}, header.keywords})
                         : call(in, bind_member(in, *hook, nullptr, type), {{}, header.keywords});
  return type;
}

void replace_bases(Context& in, const Class& type, Value bases) {
  // CPython wants the instances to keep their layout, as they do between plain classes other than `object`.
  const auto is_plain = [&](const Class* base) {
    const auto has_slots = [](const Class* owner) { return owner->attributes.find("__slots__"_n) != nullptr; };
    const bool is_layer = base && find_in_class(in, base, "_nn_kinds"_n);
    const auto is_known = [&](const Class* owner) {
      return !owner->is_modelled || is_layer || owner == in.types().object;
    };
    return base && base != in.types().object && base->layout == Kind::Instance && base->type == in.types().type &&
           std::ranges::all_of(base->mro, is_known) && std::ranges::none_of(base->mro, has_slots);
  };
  std::vector<const Class*> stated;
  for (const Value& base : collect(in, bases)) stated.push_back(base.as<Class>());
  const bool is_followed = in.heap.class_of(bases) == in.types().tuple && !stated.empty() && !type.is_modelled &&
                           !type.has_subclass && is_plain(&type) && std::ranges::all_of(type.bases, is_plain) &&
                           std::ranges::all_of(stated, is_plain) && std::ranges::count(stated, &type) == 0;
  std::vector<const Class*> order = is_followed ? linearize(&type, stated) : std::vector<const Class*>{};
  if (order.empty()) in.gaps.give_up("replacing the bases of " + type.name + " in this way is not modelled");
  for (const Class* base : stated) in.heap.set(*base, &Class::has_subclass, true);
  in.heap.set(type, &Class::bases, std::move(stated));
  in.heap.set(type, &Class::mro, std::move(order));
}

const Object* allocate(Context& in, const Class* type) {
  switch (type->layout) {
    case Kind::Instance: return in.heap.make<Object>(type);
    case Kind::Str: return in.heap.make<Str>(type);
    case Kind::Bytes: return in.heap.make<Bytes>(type);
    case Kind::Sequence: return in.heap.make<Sequence>(type);
    case Kind::Dict: return in.heap.make<Dict>(type);
    case Kind::Tensor: return in.heap.make<Tensor>(type);
    default: in.gaps.give_up("making a " + type->name + " this way is not modelled");
  }
}

Value instantiate(Context& in, const Class* type, Arguments arguments) {
  if (type == in.types().type && arguments.size() == 1) {
    if (is_numpys(arguments[0]) && !in.frame().is_modelled()) return class_of_numpy_scalar(in, arguments[0]);
    if (arguments[0].unknown() && is_float(arguments[0])) return in.types().real;
    return type_of(in, arguments[0]);
  }
  // What only `object` defines does nothing.
  const auto find_own = [&](const Class* owner, Name name) {
    const std::optional<Value> member = find_in_class(in, owner, name);
    const Value* plain = in.types().object->attributes.find(name);
    return member && plain && plain->object() == member->object() ? std::nullopt : member;
  };
  const std::optional<Value> constructor = find_own(type, "__new__"_n);
  Value self;
  if (constructor) {
    Arguments with_class = arguments;
    with_class.positional.insert(with_class.positional.begin(), type);
    self = call(in, bind_member(in, *constructor, nullptr, type), std::move(with_class));
    if (self.unknown() || !in.heap.class_of(self)->derives_from(type)) return self;
  } else {
    self = allocate(in, type);
  }
  const std::optional<Value> initializer = find_own(in.heap.class_of(self), "__init__"_n);
  if (initializer) {
    // An object that never changes cannot be lost, so a half-made one must not get out.
    const Value result = call(in, bind_member(in, *initializer, &self, type), std::move(arguments));
    if (result.as<Unknown>() && type->is_modelled && !self.unknown()) return result;
    if (is_users(*initializer) && !result.is_none() && !result.unknown())
      in.exceptions.fail("TypeError", type->name + ".__init__() must return None");
  } else if (!constructor && arguments.size() + arguments.keywords.size() > 0) {
    in.exceptions.refuse(self, "takes no arguments");
  }
  if (const std::optional<Value> finalizer = type->is_modelled ? std::nullopt : find_in_class(in, type, "__del__"_n))
    in.effects.lose({*finalizer}, in.heap.make_unknown("when " + type->name + ".__del__ runs is not followed"));
  return self;
}

std::optional<Value> find_override(const Class* type, Name name) {
  for (const Class* owner : type->mro) {
    if (const Value* member = owner->is_builtin ? nullptr : owner->attributes.find(name)) return *member;
  }
  return std::nullopt;
}

std::optional<Value> find_in_class(Context& in, const Class* type, Name name, const Class* after) {
  for (const Class* owner : type->mro) {
    if (after) {
      if (owner == after) after = nullptr;
      continue;
    }
    // No builtin has that hook, so deriving from one need not load its methods.
    if (!owner->methods.empty() && name != "__init_subclass__"_n) {
      const std::string module(owner->methods);
      in.heap.set(*owner, &Class::methods, {});
      in.modules.import(module);
    }
    if (const Value* member = owner->attributes.find(name)) return *member;
  }
  return std::nullopt;
}

}  // namespace shapeproof::python
