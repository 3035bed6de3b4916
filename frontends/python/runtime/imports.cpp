#include "interpreter.h"

namespace shapeproof::python {
namespace {

std::string parent_of(const std::string& module) {
  return module.substr(0, module.rfind('.') == std::string::npos ? 0 : module.rfind('.'));
}

}  // namespace

Value Interpreter::builtin(Name name) { return attribute(builtins_, name); }

Module* Interpreter::make_module(const std::string& name, const Source& source) {
  auto* module = make<Module>(types_.module);
  module->name = name;
  module->source = &source;
  module->attributes.set("__name__"_n, make_str(name));
  modules_[name] = module;
  return module;
}

void Interpreter::run_module(Module& module) {
  if (module.name == "builtins") builtins_ = &module;
  if (module.name == "_native") {
    for (const Primitive* primitive : primitives_) {
      auto* native = make<Native>(types_.function);
      native->primitive = primitive;
      module.attributes.set(Name(primitive->name), native);
    }
    return;
  }
  Frame frame{&module, &module};
  const Entered entered(*this, frame);
  if (Unknown* cause = follow([&] { run(module.source->body); })) module.lost = cause;
}

Value Interpreter::import(const std::string& name) {
  static const Source native{"_native", {}, true, true};
  const std::string parent_name = parent_of(name);
  const Value parent = parent_name.empty() || modules_.contains(name) ? Value() : import(parent_name);
  if (const auto found = modules_.find(name); found != modules_.end()) return found->second;
  if (parent.as<Unknown>()) return attribute(parent, Name(name.substr(parent_name.size() + 1)));

  const Source* source = nullptr;
  std::string reason = "the module '" + name + "' was not found; name its folder with --python-path";
  try {
    source = name == "_native" ? &native : sources_.find(name);
  } catch (const ir::InputError& error) {
    reason = "the module '" + name + "' cannot be read: " + error.what();
  }
  if (!source) {
    const bool is_of_library = parent.as<Module>() && parent.as<Module>()->source->is_library;
    Unknown* missing = is_of_library ? unmodelled_attribute(parent, name).unknown() : make_unknown(reason);
    // It may be missing for real, which a `try` around the import would notice.
    doubt(missing);
    return missing;
  }
  Module* module = make_module(name, *source);
  if (Object* raised = attempt([&] { run_module(*module); }, false)) {
    modules_.erase(name);
    throw Raise{raised};
  }
  if (parent.object()) parent.object()->attributes.set(Name(name.substr(parent_name.size() + 1)), module);
  return module;
}

void Interpreter::run_import(const Node& statement) {
  const Node& alias = statement[0];
  const Value module = import(statement.text);
  const Value bound = alias.text == statement.text ? module : import(alias.text);
  scope_for(frame_->scope, alias.name)->attributes.set(alias.name, bound);
}

void Interpreter::run_import_from(const Node& statement) {
  const Source& source = *frame_->module->source;
  const bool is_package = !source.folders.empty() || source.path.ends_with("__init__.py");
  std::string name = statement.integer > 0 ? frame_->module->name : "";
  for (int64_t level = is_package ? 1 : 0; level < statement.integer; ++level) name = parent_of(name);
  if (statement.integer > 0 && name.empty()) give_up("a relative import outside a package is not followed");
  name += (name.empty() || statement.text.empty() ? "" : ".") + statement.text;
  const Value module = import(name);

  Namespace& variables = frame_->scope->attributes;
  if (statement.kids.empty()) {
    if (module.unknown()) return variables.set("*"_n, module);
    if (module.as<Module>()->source->is_library && !frame_->is_library())
      variables.set("*"_n, make_unknown("part of " + name + " is not modelled"));
    if (const Value* listed = module.object()->attributes.find("__all__"_n)) {
      for (const Value& member : collect(*listed))
        variables.set(Name(bytes_of(member)), attribute(module, Name(bytes_of(member))));
      return;
    }
    for (const auto& [member, value] : std::vector(module.object()->attributes.entries())) {
      if (!member.text().starts_with('_')) variables.set(member, value);
    }
  }
  for (const Node& alias : statement.kids) {
    std::optional<Value> value = find_attribute(module, Name(alias.text));
    if (!value && module.as<Module>()->source->folders.empty())
      fail("ImportError", "cannot import '" + alias.text + "' from '" + name + "'");
    if (!value) value = import(name + "." + alias.text);
    if (value->as<Unknown>()) doubt(value->unknown());
    scope_for(frame_->scope, alias.name)->attributes.set(alias.name, *value);
  }
}

}  // namespace shapeproof::python
