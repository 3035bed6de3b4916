#include "attributes.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/choices.h"
#include "../flow/effects.h"
#include "../imports/failed_imports.h"
#include "../imports/module_attributes.h"
#include "../imports/real_api.h"
#include "../imports/unmodelled.h"
#include "calls.h"
#include "classes.h"
#include "containers.h"
#include "introspection.h"
#include "iteration.h"
#include "mistakes.h"
#include "numpy_scalars.h"
#include "operators.h"

namespace shapeproof::python {
namespace {

/// Python's own special names have no capitals.
bool may_be_pythons(Name name) {
  return name.is_dunder() &&
         std::ranges::none_of(name.text(), [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

/// Special names that decorators set on a function, and that it lacks otherwise.
bool is_by_convention(Name name) {
  return name == "__wrapped__"_n || name == "__signature__"_n || name == "__isabstractmethod__"_n;
}

/// Special names by which programs tell the forms of `typing` from classes.
bool is_of_forms(Name name) {
  return name == "__origin__"_n || name == "__args__"_n || name == "__metadata__"_n || name == "__supertype__"_n;
}

/// Special names that the standard library probes classes for, and that Python gives to none.
bool is_probed_for(Name name) { return name == "__abstractmethods__"_n || name == "__missing__"_n; }

bool is_container_method(Name name) {
  return name == "__len__"_n || name == "__iter__"_n || name == "__getitem__"_n || name == "__contains__"_n;
}

std::optional<Value> find_on_class(Context& in, const Class* type, Name name) {
  if (const auto special = name.is_dunder() ? special_attribute(in, *type, name) : std::nullopt) return special;
  if (const Value* home = name == "__module__"_n ? type->attributes.find("_real_module"_n) : nullptr) return *home;
  const bool is_own_only = name == "__module__"_n || name == "__doc__"_n || name == "__annotations__"_n;
  if (is_own_only && (!type->attributes.find(name) || (type->is_modelled && !in.frame().is_modelled())))
    return unmodelled_attribute(in, {}, type->name + "." + name.text());
  const Value self = type;
  const std::optional<Value> shared =
      type->type != in.types().type || name == "mro"_n ? find_in_class(in, type->type, name) : std::nullopt;
  // A property of the metaclass comes before what the class itself has.
  const bool is_property = shared && shared->as<Object>() && find_in_class(in, in.heap.class_of(*shared), "__set__"_n);
  if (const auto member = is_property ? std::nullopt : find_in_class(in, type, name))
    return bind_member(in, *member, name == "__init_subclass__"_n && member->as<Function>() ? &self : nullptr, type);
  if (const std::optional<Value> implied = implied_method(in, *type, name)) return implied;
  if (shared) return bind_member(in, *shared, &self, type->type);
  if (type->type != in.types().type) {
    const bool may_ask = !name.is_dunder() && type->is_complete(name);
    if (const auto found =
            may_ask ? call_special(in, self, "__getattr__"_n, {in.heap.make_str(name.text())}) : std::nullopt)
      return found;
  }
  if (is_of_forms(name) || (is_probed_for(name) && type->is_complete("_"_n))) return std::nullopt;
  if (may_be_pythons(name) || !type->is_complete(name) || find_override(type, "__slots__"_n))
    return unmodelled_attribute(in, type, type->name + "." + name.text());
  return std::nullopt;
}

/// `__getattr__` is also asked when a property raises AttributeError.
Value bind_or_fall_back(Context& in, Value member, Value owner, Name name) {
  const Class* type = in.heap.class_of(owner);
  const bool may_fall_back = member.as<Object>() && !member.as<Function>() && !type->is_modelled;
  const std::optional<Value> hook = may_fall_back ? find_in_class(in, type, "__getattr__"_n) : std::nullopt;
  if (!hook || !is_users(*hook)) return bind_member(in, member, &owner, type);
  Value found;
  const Object* raised = in.exceptions.attempt([&] { found = bind_member(in, member, &owner, type); }, true);
  if (!raised) return found;
  if (!in.exceptions.is_a(raised, "AttributeError")) throw Raise{raised};
  return call(in, *hook, {owner, in.heap.make_str(name.text())});
}

/// The dict that was assigned to an instance's `__dict__`, and that holds its attributes since.
const Dict* assigned_dict(Context& in, Value owner) {
  const bool may_have_one = owner.object() && !in.heap.class_of(owner)->is_modelled && !owner.as<Class>();
  const Value* dict = may_have_one ? owner.object()->attributes.find("__dict__"_n) : nullptr;
  return dict ? in.gaps.known(*dict).as<Dict>() : nullptr;
}

std::optional<Value> find_stored(Context& in, Value owner, Name name) {
  if (const Value* own = owner.object() ? owner.object()->attributes.find(name) : nullptr) return *own;
  const Dict* dict = assigned_dict(in, owner);
  if (!dict) return std::nullopt;
  const std::optional<Value> item = value_at(in, *dict, in.heap.make_str(name.text()));
  return item || !dict->rest ? item : in.gaps.use(dict->rest);
}

/// `is_plain` passes over `__getattr__`.
std::optional<Value> find_on_instance(Context& in, Value owner, Name name, bool is_plain) {
  if (const std::optional<Value> own = find_stored(in, owner, name)) return own;
  const Class* type = in.heap.class_of(owner);
  if (!type->is_builtin && (name == "__doc__"_n || (name == "__annotations__"_n && type->is_modelled)))
    return find_on_class(in, type, name);
  if (const std::optional<Value> member = find_in_class(in, type, name)) {
    if (name == "__new__"_n) return bind_member(in, *member, nullptr, type);
    return is_plain ? bind_member(in, *member, &owner, type) : bind_or_fall_back(in, *member, owner, name);
  }
  if (owner.as<Native>() && is_modelled_function(owner) && name == "__name__"_n)
    return in.heap.make_str(owner.object()->held_as.text());
  if (const auto* function = owner.as<Function>()) {
    if (const auto special = name.is_dunder() ? special_attribute(in, *function, name) : std::nullopt) return special;
    // What stands for a function of Python's or PyTorch's may lack attributes, and the user's own only special ones.
    if (is_users(owner) && (!may_be_pythons(name) || is_by_convention(name))) return std::nullopt;
  }
  if (const auto* method = owner.as<Method>()) {
    if (name == "__func__"_n) return method->function;
    return name == "__self__"_n ? method->self : find_attribute(in, method->function, name);
  }
  if (!owner.object() && !owner.is_numpy() && is_container_method(name)) return std::nullopt;
  if (!type->is_complete(name) && !is_of_forms(name)) {
    if (const std::optional<Value> implied = implied_method(in, *type, name))
      return bind_member(in, *implied, &owner, type);
    return unmodelled_attribute(in, owner, type->name + "." + name.text());
  }
  return is_plain ? std::nullopt : call_special(in, owner, "__getattr__"_n, {in.heap.make_str(name.text())});
}

/// Asks a class's own `__getattribute__`, and then its `__getattr__`.
Value intercepted(Context& in, Value owner, Name name) {
  const Value text = in.heap.make_str(name.text());
  const bool has_fallback = find_override(in.heap.class_of(owner), "__getattr__"_n).has_value();
  std::optional<Value> found;
  const Object* raised =
      in.exceptions.attempt([&] { found = call_special(in, owner, "__getattribute__"_n, {text}); }, has_fallback);
  if (raised && (!has_fallback || !in.exceptions.is_a(raised, "AttributeError"))) throw Raise{raised};
  return (raised ? call_special(in, owner, "__getattr__"_n, {text}) : found).value_or(Value());
}

/// Whether it has a `__dict__`.
bool takes_attributes(Context& in, Value owner) {
  const Class* type = in.heap.class_of(owner);
  if (type->is_builtin)
    return owner.as<Class>() || owner.as<Module>() || owner.as<Function>() || owner.as<Method>() || owner.as<Native>();
  const auto has_dict = [&](const Class* base) {
    const Value* slots = base->attributes.find("__slots__"_n);
    return !slots ? !base->is_builtin : decide(in, truth_of(in, contains(in, *slots, in.heap.make_str("__dict__"))));
  };
  return owner.as<Class>() || std::ranges::any_of(type->mro, has_dict);
}

std::optional<Value> find_in_model(Context& in, Value owner, Name name, bool is_plain) {
  if (const Unknown* unknown = owner.unknown()) {
    if (unknown->is_text && owner.as<Unknown>()) {
      const Value method = call(in, builtin(in, "_method_of_unknown_text"_n), {owner, in.heap.make_str(name.text())});
      return method.is_none() ? in.gaps.use(unknown) : method;
    }
    return owner.as<Unknown>() ? attribute_of_unknown(in, *unknown, name) : in.gaps.use(unknown);
  }
  // The models' own attributes are nothing that the program could expect.
  const bool is_models = in.frame().is_modelled() && name.text().starts_with('_');
  if (!is_plain && !is_models && in.heap.class_of(owner)->intercepts) return intercepted(in, owner, name);
  if (name == "__class__"_n) return in.heap.class_of(owner);
  if (name == "__dict__"_n)
    return takes_attributes(in, owner) ? std::optional(call(in, builtin(in, "vars"_n), {owner})) : std::nullopt;
  if (const auto* module = owner.as<Module>()) return find_on_module(in, *module, name);
  if (const auto* type = owner.as<Class>()) return find_on_class(in, type, name);
  const auto* parent = owner.as<Super>();
  if (!parent) return find_on_instance(in, owner, name, is_plain);

  // In a metaclass's methods, a class is an instance.
  const auto* as_class = parent->self.as<Class>();
  if (as_class && !as_class->derives_from(parent->after)) as_class = nullptr;
  const Class* type = as_class ? as_class : in.heap.class_of(parent->self);
  std::optional<Value> member = find_in_class(in, type, name, parent->after);
  if (!member) member = implied_method(in, *type, name);
  // super() passes over `__getattr__`, but a model's may stand for attributes of the real class.
  const std::optional<Value> hook = member ? std::nullopt : find_override(type, "__getattr__"_n);
  if (!member && !name.is_dunder() && type->is_complete(name) && (!hook || is_users(*hook))) return std::nullopt;
  if (!member) return unmodelled_attribute(in, parent->self, "super()." + name.text());
  const bool binds_class = as_class && name == "__init_subclass__"_n && member->as<Function>();
  return bind_member(in, *member, binds_class || (!as_class && name != "__new__"_n) ? &parent->self : nullptr, type);
}

/// An instance has no `__dict__` if each of its classes has `__slots__`. Those of the models may.
void require_slot(Context& in, const Class* type, Name name) {
  bool is_certain = !in.frame().is_modelled();
  for (const Class* base : type->mro) {
    is_certain &= base->is_builtin || !base->is_modelled;
    if (base->is_builtin || base->is_modelled) continue;
    const Value* slots = base->attributes.find("__slots__"_n);
    if (!slots) return;
    for (const Value& slot : slots->as<Str>() ? std::vector{*slots} : collect(in, *slots)) {
      if (mangled(bytes_of(in, slot), base->name) == name || bytes_of(in, slot) == "__dict__") return;
    }
  }
  const std::string message = "a value of type '" + type->name + "' has no slot for '" + name.text() + "'";
  is_certain ? in.exceptions.fail("AttributeError", message)
             : in.gaps.give_up(message + ", unless one of its bases takes any attribute");
}

bool is_programs_own(const Class& type) {
  return !type.is_modelled &&
         std::ranges::all_of(type.mro, [](const Class* base) { return base->is_builtin || !base->is_modelled; });
}

void replace_dict(Context& in, Value owner, Value dict) {
  const Class* type = in.heap.class_of(owner);
  const bool is_dict = in.heap.class_of(in.gaps.known(dict))->derives_from(in.types().dict);
  if (!is_dict || owner.as<Class>() || !is_programs_own(*type) || find_override(type, "__slots__"_n))
    in.gaps.give_up("replacing __dict__ in this way is not supported");
  in.heap.set(*owner.object(), &Object::attributes, {});
  in.heap.store(*owner.object(), "__dict__"_n, dict);
}

void replace_class(Context& in, Value owner, Value replacement) {
  const Class* old = in.heap.class_of(owner);
  const auto* type = in.gaps.known(replacement).as<Class>();
  if (owner.as<Module>() && type && type->derives_from(in.types().module))
    return in.heap.set(*owner.object(), &Object::type, type);
  // The models keep their state in attributes, which the new class must expect too.
  const auto first_model = [](const Class* of) { return *std::ranges::find_if(of->mro, &Class::is_modelled); };
  const auto is_free = [](const Class* of) { return !of->is_modelled && !find_override(of, "__slots__"_n); };
  if (!type || owner.as<Class>() || !is_free(old) || !is_free(type) || first_model(old) != first_model(type))
    in.gaps.give_up("replacing __class__ in this way is not supported");
  in.heap.set(*owner.object(), &Object::type, type);
}

}  // namespace

Value bind_member(Context& in, Value member, const Value* self, const Class* type) {
  if (binds_self(member) && self) {
    return in.heap.make<Method>(in.types().function, [&](Method& method) {
      method.function = member;
      method.self = *self;
    });
  }
  if (!member.as<Object>() || member.unknown()) return member;
  return call_special(in, member, "__get__"_n, {self ? *self : Value(), type}).value_or(member);
}

std::optional<Value> find_attribute(Context& in, Value owner, Name name, bool is_plain) {
  if (is_attribute_of_numpys(in, owner, name)) return find_on_numpy_scalar(in, owner, name);
  // An attribute that only some paths have set is there, or is not, on each.
  const Value* own = owner.object() ? owner.object()->attributes.find(name) : nullptr;
  if (own && as_choice(*own) && decide(in, where_it_is(*own, nullptr))) in.heap.erase(*owner.object(), name);
  std::optional<Value> found = find_in_model(in, owner, name, is_plain);
  if (found) found = narrowed(in, *found);
  return found && found->object() && !in.frame().module->source->is_embedded
             ? in.real_api.in_reality(owner, name, *found)
             : found;
}

Value get_attribute(Context& in, Value owner, Name name) {
  if (const std::optional<Value> found = find_attribute(in, owner, name))
    return found->as<Unknown>() && found->unknown()->may_not_exist ? in.gaps.use(found->unknown()) : *found;
  give_up_if_replaceable(in, owner);
  const Name space = in.real_api.namespace_of(owner);
  std::string described = space.is_empty() ? "a value of type '" + in.heap.class_of(owner)->name + "'" : space.text();
  if (const auto* module = owner.as<Module>()) described = "module " + module->name;
  in.exceptions.fail("AttributeError",
                     described + " has no attribute '" + name.text() + "'" + in.real_api.advice_for(owner, name),
                     owner.tags());
}

void set_attribute(Context& in, Value owner, Name name, Value value, bool is_plain) {
  if (!in.frame().is_modelled() && (owner.as<Tensor>() || !in.real_api.namespace_of(owner).is_empty()))
    in.real_api.note_store(name);
  if (const Unknown* unknown = owner.unknown()) return in.effects.lose({value}, in.gaps.use(unknown).unknown());
  const Class* type = in.heap.class_of(owner);
  if (!type->is_builtin) {
    const std::optional<Value> hook = is_plain ? std::nullopt : find_in_class(in, type, "__setattr__"_n);
    const Value* plain = in.types().object->attributes.find("__setattr__"_n);
    if (hook && plain && hook->object() != plain->object())
      return void(call(in, *hook, {owner, in.heap.make_str(name.text()), value}));
    const std::optional<Value> member = find_in_class(in, type, name);
    if (member && member->as<Object>() && call_special(in, *member, "__set__"_n, {owner, value})) return;
    if (!type->is_modelled && !owner.as<Class>()) require_slot(in, type, name);
  } else if (!owner.as<Class>() && !owner.as<Module>() && !owner.as<Function>()) {
    in.exceptions.fail("AttributeError", "cannot set '" + name.text() + "' on a value of type '" + type->name + "'");
  }
  if (name == "__bases__"_n && owner.as<Class>()) return replace_bases(in, *owner.as<Class>(), value);
  const bool is_late_slots = name == "__slots__"_n && owner.as<Class>() && !in.frame().is_modelled();
  if (name == "__class__"_n) return replace_class(in, owner, value);
  if (name == "__dict__"_n) return replace_dict(in, owner, value);
  if (is_late_slots || (name == "__getattribute__"_n && owner.as<Class>()))
    in.gaps.give_up("replacing " + name.text() + " is not supported");
  if (const Dict* dict = assigned_dict(in, owner)) return insert(in, *dict, in.heap.make_str(name.text()), value);
  in.heap.store(*owner.object(), name, value);
  const bool is_models_own = type->is_modelled && name.text().starts_with('_');
  if (const auto* part = owner.as<Object>() && !is_models_own ? value.as<Object>() : nullptr) {
    in.heap.set(*part, &Object::holder, owner.object());
    in.heap.set(*part, &Object::held_as, name);
  }
}

void delete_attribute(Context& in, Value owner, Name name, bool is_plain) {
  const Class* type = in.heap.class_of(in.gaps.known(owner));
  const Value text = in.heap.make_str(name.text());
  if (!is_plain && call_special(in, owner, "__delattr__"_n, {text})) return;
  const std::optional<Value> member = find_override(type, name);
  if (member && member->as<Object>() && call_special(in, *member, "__delete__"_n, {owner})) return;
  const Dict* dict = assigned_dict(in, owner);
  if (dict ? erase_key(in, *dict, text) : owner.object() && in.heap.erase(*owner.object(), name)) return;
  if (!is_programs_own(*type) || name.is_dunder() || owner.as<Class>())
    in.gaps.give_up("deleting '" + name.text() + "' is not followed");
  reject(in, "AttributeError", "a value of type '" + type->name + "' has no attribute '" + name.text() + "' to delete");
}

Value builtin(Context& in, Name name) { return get_attribute(in, in.stack.builtins(), name); }

}  // namespace shapeproof::python
