#include "modules.h"

#include "../context/evaluator.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/primitive.h"
#include "effect_table.h"
#include "failed_imports.h"
#include "lazy_imports.h"
#include "real_api.h"

namespace shapeproof::python {
namespace {

constexpr size_t kLongestModuleName = 1000;

std::string absolute_text(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

/// Whether the program has changed a package's `__path__`.
bool has_moved(const Module& package) {
  const Value* stated = package.attributes.find("__path__"_n);
  if (!stated) return false;
  const auto is_same = [](const Value& entry, const std::filesystem::path& folder) {
    return entry.as<Str>() && entry.as<Str>()->text.bytes == absolute_text(folder);
  };
  return stated->unknown() || !stated->as<Sequence>() ||
         !std::ranges::equal(stated->as<Sequence>()->items, package.source->folders, is_same);
}

/// What an import does lasts on all paths, and cannot be taken back after a trial.
void require_one_path(Context& in, const std::string& name) {
  if (in.builder.is_trial()) throw ImportInTrial{};
  if (!in.builder.guard().is_true())
    in.gaps.use(in.heap.make_unknown("the module '" + name + "' is first imported where only some runs get to"));
}

/// Some installed libraries are read from their source, but for the parts that models/_amendments/ replaces.
const Module* amendments_for(Context& in, const Module& module) {
  const std::string model = "_amendments." + module.name.substr(0, module.name.find('.'));
  const bool has_some = module.source->is_installed && !module.lost && in.sources.is_embedded(model);
  return has_some ? in.modules.import(model).as<Module>() : nullptr;
}

}  // namespace

const Value* Modules::find(const std::string& name) const {
  const auto found = loaded_.find(name);
  return found != loaded_.end() ? &found->second : nullptr;
}

const Module* Modules::new_module(const std::string& name, const Source& source) {
  const auto* module = in_.heap.make<Module>(in_.types().module, [&](Module& fresh) {
    fresh.name = name;
    fresh.held_as = Name(name);
    fresh.source = &source;
    fresh.sees_sizes = name == "shapeproof";
  });
  in_.heap.store(*module, "__name__"_n, in_.heap.make_str(name));
  return module;
}

void Modules::describe_file(const Module& module) {
  const Source& source = *module.source;
  if (source.is_embedded) return;
  const auto text_of_path = [&](const std::filesystem::path& path) -> Value {
    return in_.heap.make_str(absolute_text(path));
  };
  const bool is_package = !source.folders.empty();
  in_.heap.store(module, "__file__"_n, source.is_bare_folder ? Value() : text_of_path(source.path));
  if (module.name != "__main__")
    in_.heap.store(module, "__package__"_n, in_.heap.make_str(is_package ? module.name : parent_of(module.name)));
  if (!is_package) return;
  std::vector<Value> folders;
  std::ranges::transform(source.folders, std::back_inserter(folders), text_of_path);
  in_.heap.store(module, "__path__"_n, in_.heap.make_sequence(in_.types().list, std::move(folders)));
}

const Module* Modules::make_module(const std::string& name, const Source& source) {
  const Module* module = new_module(name, source);
  describe_file(*module);
  loaded_[name] = module;
  return module;
}

const Module* Modules::make_blank(const std::string& name) {
  static const Source nothing{};
  return new_module(name, nothing);
}

void Modules::run_in(const Module& module, const Source& source) {
  in_.heap.set(module, &Module::source, &source);
  describe_file(module);
  run_module(module);
}

const Module* Modules::original_of(const Module& model) {
  if (!model.source->is_modelled) return nullptr;
  const auto [entry, is_new] = originals_.try_emplace(&model, nullptr);
  if (const Source* source = is_new ? Sources::find_standard(model.name) : nullptr) {
    const Heap::Lasting lasting(in_.heap);
    entry->second = new_module(model.name, *source);
    load(*entry->second);
  }
  return entry->second;
}

Sources::SysPath Modules::read_path() {
  const Value* sys = find("sys");
  const Value* stated = sys && sys->object() ? sys->object()->attributes.find("path"_n) : nullptr;
  if (!stated) return std::nullopt;
  const auto* entries = stated->as<Sequence>();
  if (!entries || entries->lost) {
    note_new_path();
    return in_.sources.initial_path();
  }
  in_.budget.pay_for_items(std::ssize(entries->items));
  std::vector<std::string> path;
  for (const Value& entry : std::vector(entries->items)) {
    if (entry.unknown() || (entry.as<Str>() && !entry.as<Str>()->text.holes.empty())) note_new_path();
    // Python passes over what is no str, such as a Path.
    if (!entry.as<Str>() || entry.unknown() || !entry.as<Str>()->text.holes.empty()) continue;
    const bool is_relative = !entry.as<Str>()->text.bytes.starts_with('/');
    const std::optional<Value> locate = is_relative ? in_.evaluator.find_attribute(*sys, "_located"_n) : std::nullopt;
    const Value folder = locate ? in_.evaluator.call(*locate, {entry}) : entry;
    folder.as<Str>() ? path.push_back(folder.as<Str>()->text.bytes) : note_new_path();
  }
  return path;
}

void Modules::follow_path() {
  if (in_.frame().is_modelled()) return;
  if (!in_.sources.follow_path(read_path(), [&](const std::string& name) { return contains(name); })) note_new_path();
}

void Modules::run_module(const Module& module) {
  if (module.name == "builtins") in_.stack.set_builtins(module);
  if (module.source->path == "_native") {
    for (const Primitive* primitive : primitives_) {
      const auto* native =
          in_.heap.make<Native>(in_.types().function, [&](Native& fresh) { fresh.primitive = primitive; });
      in_.heap.store(module, Name(primitive->name), native);
    }
    return;
  }
  Frame frame{&module, &module};
  const auto entered = in_.stack.enter(frame);
  const auto importing = in_.gaps.enter_import(module);
  const auto run = [&] {
    if (const Unknown* cause = in_.gaps.follow([&] { in_.evaluator.execute(module.source->body); }))
      in_.heap.set(module, &Object::lost, cause);
  };
  if (!module.source->is_standard && !module.source->is_installed) return run();
  // Whatever we pass over in it, it imports.
  const auto ignored = in_.gaps.ignore_doubts();
  run();
}

void Modules::load(const Module& module) {
  const std::string& name = module.name;
  const Source& source = *module.source;
  const Unknown* earlier_import = source.is_embedded || source.is_installed ? nullptr : skipped_import_;
  if (const Object* raised = in_.exceptions.attempt([&] { run_module(module); }, false)) {
    if (!source.is_installed) {
      loaded_.erase(name);
      throw Raise{raised};
    }
    // An installed library imports, so the mistake is more likely ours.
    const Unknown* cause = in_.heap.make_unknown("importing " + name + " seems to raise " + raised->type->name +
                                                 " at " + in_.exceptions.origin_of(raised).site.source);
    in_.heap.set(module, &Object::lost, cause);
    in_.gaps.doubt(cause);
  }
  if (source.is_standard) return;
  if (source.is_installed || module.lost) in_.real_api.note_unseen_code();
  if (name == "torch" && source.is_modelled) doubt_hidden_standard_modules(in_);
  const Module* amendments = amendments_for(in_, module);
  if (amendments && amendments->attributes.find("IS_LARGE"_n)) in_.budget.stretch();
  if (amendments) in_.evaluator.call(*amendments->attributes.find("amend"_n), {&module});
  in_.effect_table.replace_functions(module);
  in_.lazy_imports.finish_import(module, !amendments || !amendments->attributes.find("IS_LAZY"_n));
  // A module that was not run may have imported this one already, and added to it.
  if (earlier_import) in_.evaluator.lose(expose_to_import(earlier_import, &module), earlier_import);
}

Value Modules::import(const std::string& name) {
  if (name.size() > kLongestModuleName) in_.gaps.give_up("the name of this module is too long to be followed");
  const std::string parent_name = parent_of(name);
  const Value parent = parent_name.empty() || contains(name) ? Value() : import(parent_name);
  if (const Value* found = find(name)) {
    if (found->is_none()) raise_no_module(in_, name);
    return *found;
  }
  const auto* package = parent.as<Module>();
  if (parent.object() && !package) return modelled_submodule(in_, parent, name);

  in_.budget.spend(kStepsPerSearch);
  follow_path();
  if (in_.sources.has_rival(name) || (package && has_moved(*package))) note_new_path();
  const bool is_in_model = package && package->source->is_modelled && package->attributes.find(last_part_of(name));
  const Source* source = is_in_model ? nullptr : in_.effect_table.source_for(name);
  try {
    if (!source) source = in_.sources.find(name);
  } catch (const ir::InputError& error) {
    const auto* mistake = dynamic_cast<const SyntaxError*>(&error);
    if (mistake && !in_.sources.is_installed(name)) raise_syntax_error(in_, in_.sources.file_of(name), *mistake);
    in_.real_api.note_unseen_code();
    const Unknown* unread = in_.heap.make_unknown("the module '" + name + "' cannot be read: " + error.what(),
                                                  {.is_harmless = in_.sources.is_private_version(name)});
    in_.gaps.doubt(unread);
    return in_.sources.is_installed(name) || unread->is_harmless ? unread : in_.gaps.use(unread);
  }
  if (!source && package && package->source->is_modelled) return modelled_submodule(in_, parent, name);
  if (!source) {
    const std::optional<Value> stand_in = stand_in_for(in_, name, package);
    if (!stand_in) raise_no_module(in_, name);
    return *stand_in;
  }
  if (!source->is_embedded && !source->is_installed) require_one_path(in_, name);
  const Heap::Lasting lasting(in_.heap);
  load(*make_module(name, *source));
  // A module may put something else in its own place.
  const Value module = loaded_[name];
  // An installed package has run ahead of its submodules, and what it bound since then comes first.
  const bool is_late = package && package->source->is_installed &&
                       (!package->unread_stars.empty() || package->attributes.find(last_part_of(name)));
  if (package && !is_late) in_.heap.store(*package, last_part_of(name), module);
  return module;
}

std::map<std::string, Value> Modules::unload_project() {
  std::map<std::string, Value> unloaded;
  for (const auto& [name, value] : loaded_) {
    const auto* module = value.as<Module>();
    if (module && !module->source->is_embedded && !module->source->is_installed) unloaded.emplace(name, value);
  }
  std::erase_if(loaded_, [&](const auto& entry) { return unloaded.contains(entry.first); });
  return unloaded;
}

std::vector<Value> Modules::expose_to_import(const Unknown* cause, const Module* only) {
  skipped_import_ = cause;
  std::vector<Value> exposed;
  for (const auto& [name, value] : loaded_) {
    const auto* module = value.as<Module>();
    if (!module || module->source->is_embedded || module->source->is_installed || name == "__main__") continue;
    if (only && module != only) continue;
    if (!module->source->folders.empty()) in_.heap.store(*module, "*"_n, cause);
    for (const auto& [member, held] : module->attributes.entries()) {
      if (!held.as<Module>()) exposed.push_back(held);
    }
  }
  return exposed;
}

}  // namespace shapeproof::python
