// Reading and writing attributes, with descriptors.
#include "interpreter.h"

namespace shapeproof::python {
namespace {

/// An unmodelled function of these modules computes a result and changes nothing, unless its name ends in `_`.
bool is_pure_name(const std::string& path) {
  const bool is_computation = path.starts_with("torch.") || path.starts_with("Tensor.") ||
                              path.starts_with("Parameter.") || path.starts_with("math.");
  const bool has_effect =
      path.starts_with("torch.set_") || path.starts_with("torch.nn.utils") || path.ends_with(".numpy");
  return is_computation && !has_effect && !path.ends_with('_');
}

/// The methods that need a file to be there, read the command line or start a thread.
bool reaches_outside(Name method) {
  const std::string& name = method.text();
  return name.starts_with("read") || name.starts_with("write") || name.ends_with("dir") || name == "open" ||
         name == "stat" || name == "unlink" || name == "rename" || name.starts_with("parse_") || name == "start";
}

}  // namespace

Value Interpreter::bind(Value member, const Value* self, Class* type) {
  if (member.as<Function>() && self) {
    auto* method = make<Method>(types_.function);
    method->function = member;
    method->self = *self;
    return method;
  }
  if (!member.as<Object>() || member.unknown()) return member;
  return call_special(member, "__get__"_n, {self ? *self : Value(), type}).value_or(member);
}

Value Interpreter::unmodelled_attribute(Value owner, const std::string& path) {
  Unknown* unknown = make_unknown(path + " is not modelled");
  unknown->is_pure = is_pure_name(path);
  unknown->is_harmless = is_harmless_name(path);
  may_have_new_path_ |= path == "sys.path" || path == "sys.meta_path" || path.starts_with("_Modules.");
  // It may be a method, whose call no longer shows the object that it changes.
  if (!unknown->is_pure) unknown->attributes.set("__self__"_n, owner);
  return unknown;
}

std::optional<Value> Interpreter::find_on_module(Module& module, Name name) {
  if (const Value* found = module.attributes.find(name)) return resolved(*found);
  if (const std::optional<Value> found = find_unread(module, name)) return found;
  if (const Value* star = module.attributes.find("*"_n)) return *star;
  const bool is_library = module.source->is_library;
  // The library's submodules load on first use, where the real ones are imported up front.
  if (is_library && sources_.exists(module.name + "." + name.text())) return import(module.name + "." + name.text());
  if (const Value* hook = module.attributes.find("__getattr__"_n))
    return call(resolved(*hook), {make_str(name.text())});
  // A folder without `__init__.py` gives way to an installed package of its name.
  if (module.source->is_bare_folder && !name.is_dunder() && !sources_.is_surely_imported(module.name))
    return stand_in_for(module.name + "." + name.text(), &module);
  const bool is_by_convention = name == "__all__"_n || name == "__version__"_n;
  if (is_library || (name.is_dunder() && !is_by_convention))
    return unmodelled_attribute(&module, module.name + "." + name.text());
  return std::nullopt;
}

std::optional<Value> Interpreter::find_on_class(Class* type, Name name) {
  if (name == "__name__"_n && !type->attributes.find(name)) return make_str(type->name);
  if (name == "__module__"_n && type->is_library) return unmodelled_attribute({}, type->name + ".__module__");
  // Annotations are kept as text, which only the library may see.
  if (name == "__annotations__"_n && !frame_->is_library())
    return unmodelled_attribute({}, type->name + "." + name.text());
  if (name == "__mro__"_n) return make_sequence(types_.tuple, {type->mro.begin(), type->mro.end()});
  const Value self = type;
  const std::optional<Value> shared = type->type != types_.type ? find_in_class(type->type, name) : std::nullopt;
  // A property of the metaclass comes before what the class itself has.
  const bool is_property = shared && shared->as<Object>() && find_in_class(class_of(*shared), "__set__"_n);
  if (const auto member = is_property ? std::nullopt : find_in_class(type, name)) return bind(*member, nullptr, type);
  if (shared) return bind(*shared, &self, type->type);
  if (type->type != types_.type) {
    const bool may_ask = !name.is_dunder() && is_complete(type, name);
    if (const auto found = may_ask ? call_special(self, "__getattr__"_n, {make_str(name.text())}) : std::nullopt)
      return found;
  }
  if (name.is_dunder() || name == "mro"_n || !is_complete(type, name))
    return unmodelled_attribute(type, type->name + "." + name.text());
  return std::nullopt;
}

/// `__getattr__` is also asked when a property raises AttributeError.
Value Interpreter::bind_or_fall_back(Value member, Value owner, Name name) {
  Class* type = class_of(owner);
  const bool may_fall_back = member.as<Object>() && !member.as<Function>() && !type->is_library;
  const std::optional<Value> hook = may_fall_back ? find_in_class(type, "__getattr__"_n) : std::nullopt;
  if (!hook || !is_users(*hook)) return bind(member, &owner, type);
  Value found;
  Object* raised = attempt([&] { found = bind(member, &owner, type); }, true);
  if (!raised) return found;
  if (!is_a(raised, "AttributeError")) throw Raise{raised};
  return call(*hook, {owner, make_str(name.text())});
}

std::optional<Value> Interpreter::find_on_instance(Value owner, Name name) {
  if (const Value* own = owner.object() ? owner.object()->attributes.find(name) : nullptr) return *own;
  Class* type = class_of(owner);
  if (name == "__annotations__"_n) return find_on_class(type, name);
  if (const std::optional<Value> member = find_in_class(type, name))
    return name == "__new__"_n ? bind(*member, nullptr, type) : bind_or_fall_back(*member, owner, name);
  if (const auto* function = owner.as<Function>()) {
    if (name == "__name__"_n) return make_str(function->code->name.text());
    // What stands for a function of Python's or PyTorch's may lack attributes, and the user's own only special ones.
    if (is_users(owner) && name == "__module__"_n) return make_str(function->module->name);
    if (is_users(owner) && !name.is_dunder()) return std::nullopt;
  }
  if (const auto* method = owner.as<Method>()) {
    if (name == "__func__"_n) return method->function;
    return name == "__self__"_n ? method->self : find_attribute(method->function, name);
  }
  if (!is_complete(type, name)) return unmodelled_attribute(owner, type->name + "." + name.text());
  return call_special(owner, "__getattr__"_n, {make_str(name.text())});
}

std::optional<Value> Interpreter::find_attribute(Value owner, Name name) {
  const std::optional<Value> found = find_in_model(owner, name);
  return found && found->object() && !frame_->module->source->is_embedded ? in_reality(owner, name, *found) : found;
}

std::optional<Value> Interpreter::find_in_model(Value owner, Name name) {
  if (Unknown* unknown = owner.unknown()) {
    if (unknown->is_reported || !owner.as<Unknown>() || !unknown->tags.is_empty() || unknown->is_float)
      return use(unknown);
    // Naming part of a module that we lack is harmless until that part is used.
    Unknown* part = make_unknown(unknown->reason, unknown->problem);
    part->is_pure = unknown->is_pure && !name.text().ends_with('_');
    part->is_harmless = unknown->is_harmless && !reaches_outside(name);
    part->attributes = unknown->attributes;
    doubt(part);
    return part;
  }
  if (name == "__class__"_n) return class_of(owner);
  if (name == "__dict__"_n && owner.object()) return call(builtin("vars"_n), {owner});
  if (auto* module = owner.as<Module>()) return find_on_module(*module, name);
  if (auto* type = owner.as<Class>()) return find_on_class(type, name);
  const auto* parent = owner.as<Super>();
  if (!parent) return find_on_instance(owner, name);

  // In a metaclass's methods, a class is an instance.
  auto* as_class = parent->self.as<Class>();
  if (as_class && !as_class->derives_from(parent->after)) as_class = nullptr;
  Class* type = as_class ? as_class : class_of(parent->self);
  const std::optional<Value> member = find_in_class(type, name, parent->after);
  if (!member) return unmodelled_attribute(parent->self, "super()." + name.text());
  const bool binds_class = as_class && name == "__init_subclass__"_n && member->as<Function>();
  return bind(*member, binds_class || (!as_class && name != "__new__"_n) ? &parent->self : nullptr, type);
}

Value Interpreter::attribute(Value owner, Name name) {
  if (const std::optional<Value> found = find_attribute(owner, name))
    return found->as<Unknown>() && found->unknown()->may_not_exist ? use(found->unknown()) : *found;
  give_up_if_replaceable(owner);
  const Name space = real_namespace(owner);
  std::string described = space.is_empty() ? "a value of type '" + class_of(owner)->name + "'" : space.text();
  if (const auto* module = owner.as<Module>()) described = "module " + module->name;
  fail("AttributeError", described + " has no attribute '" + name.text() + "'" + advice_for(owner, name), owner.tags());
}

/// An instance has no `__dict__` if each of its classes has `__slots__`. Those of the library may.
void Interpreter::require_slot(Class* type, Name name) {
  bool is_certain = !frame_->is_library();
  for (Class* base : type->mro) {
    is_certain &= base->is_builtin || !base->is_library;
    if (base->is_builtin || base->is_library) continue;
    const Value* slots = base->attributes.find("__slots__"_n);
    if (!slots) return;
    for (const Value& slot : slots->as<Str>() ? std::vector{*slots} : collect(*slots)) {
      if (mangled(bytes_of(slot), base->name) == name || bytes_of(slot) == "__dict__") return;
    }
  }
  const std::string message = "a value of type '" + type->name + "' has no slot for '" + name.text() + "'";
  is_certain ? fail("AttributeError", message) : give_up(message + " in our model");
}

void Interpreter::set_attribute(Value owner, Name name, Value value, bool is_plain) {
  if (!frame_->is_library() && (owner.as<Tensor>() || !real_namespace(owner).is_empty())) stored_names_.insert(name);
  if (Unknown* unknown = owner.unknown()) return lose({value}, use(unknown).unknown());
  Class* type = class_of(owner);
  if (!type->is_builtin) {
    const std::optional<Value> hook = is_plain ? std::nullopt : find_in_class(type, "__setattr__"_n);
    const Value* plain = types_.object->attributes.find("__setattr__"_n);
    if (hook && plain && hook->object() != plain->object())
      return void(call(*hook, {owner, make_str(name.text()), value}));
    const std::optional<Value> member = find_in_class(type, name);
    if (member && member->as<Object>() && call_special(*member, "__set__"_n, {owner, value})) return;
    if (!type->is_library && !owner.as<Class>()) require_slot(type, name);
  } else if (!owner.as<Class>() && !owner.as<Module>() && !owner.as<Function>()) {
    fail("AttributeError", "cannot set '" + name.text() + "' on a value of type '" + type->name + "'");
  }
  const bool is_late_slots = name == "__slots__"_n && owner.as<Class>() && !frame_->is_library();
  if (name == "__class__"_n || name == "__dict__"_n || is_late_slots)
    give_up("replacing " + name.text() + " is not supported");
  owner.object()->attributes.set(name, value);
  if (auto* part = owner.as<Object>() ? value.as<Object>() : nullptr) {
    part->holder = owner.object();
    part->held_as = name;
  }
}

void Interpreter::delete_attribute(Value owner, Name name) {
  if (call_special(known(owner), "__delattr__"_n, {make_str(name.text())})) return;
  if (!owner.object() || !owner.object()->attributes.erase(name))
    give_up("deleting '" + name.text() + "' is not followed");
}

}  // namespace shapeproof::python
