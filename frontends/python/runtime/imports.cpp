#include "interpreter.h"

namespace shapeproof::python {
namespace {

constexpr size_t kLongestModuleName = 1000;
// Looking for a module asks the disk.
constexpr int64_t kStepsPerSearch = 500;

bool is_package(const Module& module) {
  return !module.source->folders.empty() || module.source->path.ends_with("__init__.py");
}

}  // namespace

Value Interpreter::builtin(Name name) { return attribute(builtins_, name); }

Module* Interpreter::make_module(const std::string& name, const Source& source) {
  auto* module = make<Module>(types_.module);
  module->name = name;
  module->held_as = Name(name);
  module->source = &source;
  module->sees_sizes = name == "shapeproof";
  module->attributes.set("__name__"_n, make_str(name));
  modules_[name] = module;
  return module;
}

void Interpreter::run_module(Module& module) {
  if (module.name == "builtins") builtins_ = &module;
  if (module.source->path == "_native") {
    for (const Primitive* primitive : primitives_) {
      auto* native = make<Native>(types_.function);
      native->primitive = primitive;
      module.attributes.set(Name(primitive->name), native);
    }
    return;
  }
  Frame frame{&module, &module};
  const Entered entered(*this, frame);
  const Deferred restore([this, importing = importing_, guess = guess_] {
    importing_ = importing;
    guess_ = guess;
  });
  if (!module.source->is_embedded) importing_ = {&module, builder_.program().operations.size()};
  if (Unknown* cause = follow([&] { run(module.source->body); })) module.lost = cause;
}

Value Interpreter::load(const std::string& name, const Source& source) {
  Module* module = make_module(name, source);
  Unknown* earlier_import = source.is_embedded || source.is_installed ? nullptr : skipped_import_;
  if (Object* raised = attempt([&] { run_module(*module); }, false)) {
    if (!source.is_installed) {
      modules_.erase(name);
      throw Raise{raised};
    }
    // An installed library imports, so the mistake is more likely ours.
    module->lost = make_unknown("importing " + name + " seems to raise " + raised->type->name + " at " +
                                origins_.at(raised).site.source);
    doubt(module->lost);
  }
  has_unseen_code_ |= source.is_installed || module->lost;
  if (name == "torch" && source.is_library) doubt_hidden_standard_modules();
  finish_import(*module);
  // A module that was not run may have imported this one already, and added to it.
  if (earlier_import) lose(expose_to_import(earlier_import, module), earlier_import);
  // A module may put something else in its own place.
  return modules_[name];
}

Value Interpreter::import(const std::string& name) {
  if (name.size() > kLongestModuleName) give_up("the name of this module is too long to be followed");
  const std::string parent_name = parent_of(name);
  const Value parent = parent_name.empty() || modules_.contains(name) ? Value() : import(parent_name);
  if (const auto found = modules_.find(name); found != modules_.end()) {
    if (found->second.is_none()) raise_no_module(name);
    return found->second;
  }
  auto* package = parent.as<Module>();
  if (parent.object() && !package) return modelled_submodule(parent, name);

  spend(kStepsPerSearch);
  may_have_new_path_ |= sources_.has_rival(name);
  const Source* source = nullptr;
  try {
    source = sources_.find(name);
  } catch (const ir::InputError& error) {
    const auto* mistake = dynamic_cast<const SyntaxError*>(&error);
    if (mistake && !sources_.is_installed(name)) raise_syntax_error(name, *mistake);
    has_unseen_code_ = true;
    Unknown* unread = make_unknown("the module '" + name + "' cannot be read: " + error.what());
    doubt(unread);
    unread->is_harmless = sources_.is_private_version(name);
    return sources_.is_installed(name) || unread->is_harmless ? unread : use(unread);
  }
  if (!source && package && package->source->is_library) return modelled_submodule(parent, name);
  if (!source) {
    const std::optional<Value> stand_in = stand_in_for(name, package);
    if (!stand_in) raise_no_module(name);
    return *stand_in;
  }
  const Value module = load(name, *source);
  // An installed package has run ahead of its submodules, and what it bound since then comes first.
  const bool is_late = package && package->source->is_installed &&
                       (!package->unread_stars.empty() || package->attributes.find(last_part_of(name)));
  if (package && !is_late) package->attributes.set(last_part_of(name), module);
  return module;
}

Value Interpreter::import_here(const std::string& name) {
  const Value module = import(name);
  const auto* imported = module.as<Module>();
  if (!imported) return module;
  frame_->module->sees_sizes |= imported->sees_sizes;
  // Our model has files that PyTorch does not.
  const bool is_models_own = imported->source->is_library && !frame_->module->source->is_embedded &&
                             name == imported->name &&
                             presence_of(parent_of(name), last_part_of(name)) == catalogue::Presence::Never;
  if (is_models_own) raise_no_module(name);
  return module;
}

/// Our library imports its own modules, even where the project has one of the same name.
std::string Interpreter::as_written_here(const std::string& name) {
  return frame_->is_library() && sources_.hides(name) ? Sources::kHidden + name : name;
}

void Interpreter::run_import(const Node& statement) {
  const Node& alias = statement[0];
  const bool is_lazy = may_put_off(statement.text);
  const auto get = [&](const std::string& name) {
    return is_lazy ? lazy_import(name, {}) : import_here(as_written_here(name));
  };
  const Value module = get(statement.text);
  scope_for(frame_->scope, alias.name)
      ->attributes.set(alias.name, alias.text == statement.text ? module : get(alias.text));
}

Value Interpreter::import_member(Value module, const std::string& module_name, Name member) {
  const auto* package = module.as<Module>();
  if (package && package->lost) return package->lost;
  std::optional<Value> value = find_attribute(module, member);
  const std::string submodule = module_name + "." + member.text();
  if (package && !package->source->folders.empty() && (!value || package->source->is_bare_folder)) {
    const bool is_there = modules_.contains(submodule) || sources_.exists(submodule);
    if (is_there || !value) value = is_there ? import_here(submodule) : stand_in_for(submodule, package);
  }
  if (!value) {
    give_up_if_replaceable(module);
    fail("ImportError",
         "cannot import '" + member.text() + "' from '" + module_name + "'" + advice_for(module, member));
  }
  return value->as<Unknown>() && value->unknown()->may_not_exist ? use(value->unknown()) : *value;
}

void Interpreter::import_all(Value module) {
  Namespace& variables = frame_->module->attributes;
  auto* from = module.as<Module>();
  if (!from || from->lost)
    return variables.set("*"_n, module.unknown() ? module.unknown() : make_unknown("this `import *` is not followed"));
  if (from->source->is_library && !frame_->is_library())
    variables.set("*"_n, make_unknown("part of " + from->name + " is not modelled"));
  if (const Value* listed = from->attributes.find("__all__"_n)) {
    for (const Value& text : collect(resolved(*listed))) {
      const Name member(bytes_of(text));
      variables.set(member, from->source->is_installed ? lazy_import(from->name, member)
                                                       : import_member(module, from->name, member));
    }
    return;
  }
  for (const auto& [member, value] : std::vector(from->attributes.entries())) {
    if (member.text().starts_with('_')) continue;
    variables.set(member, value);
    if (from->source->is_library) note_real_path(value, from->held_as, member);
  }
  for (const std::string& star : std::vector(from->unread_stars)) {
    if (!put_off_star(star)) import_all(import(star));
  }
}

std::string Interpreter::module_named(const Node& statement) {
  if (statement.integer == 0) return as_written_here(statement.text);
  std::string name = frame_->module->name;
  for (int64_t level = is_package(*frame_->module) ? 1 : 0; level < statement.integer; ++level) name = parent_of(name);
  return name.empty() || statement.text.empty() ? name : name + "." + statement.text;
}

void Interpreter::run_import_from(const Node& statement) {
  const std::string name = module_named(statement);
  if (name.empty()) give_up("a relative import outside a package is not followed");
  const bool is_lazy = may_put_off(name);
  if (statement.kids.empty()) {
    if (!is_lazy || !is_package(*frame_->module) || !put_off_star(name)) import_all(import_here(name));
    return;
  }
  const Value module = is_lazy ? Value() : import_here(name);
  for (const Node& alias : statement.kids) {
    const Value value = is_lazy ? lazy_import(name, Name(alias.text)) : import_member(module, name, Name(alias.text));
    if (value.as<Unknown>()) doubt(value.unknown());
    scope_for(frame_->scope, alias.name)->attributes.set(alias.name, value);
  }
}

}  // namespace shapeproof::python
