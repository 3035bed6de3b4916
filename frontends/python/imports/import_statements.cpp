#include "import_statements.h"

#include "../context/decisions.h"
#include "../context/evaluator.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "catalogue.h"
#include "failed_imports.h"
#include "lazy_imports.h"
#include "modules.h"
#include "real_api.h"
#include "sources.h"
#include "unmodelled.h"

namespace shapeproof::python {
namespace {

bool is_package(const Module& module) {
  return !module.source->folders.empty() || module.source->path.ends_with("__init__.py");
}

std::string package_of(const Module& module) {
  // `python -m` tells the script where it lies.
  const Value* given = module.name == "__main__" ? module.attributes.find("__package__"_n) : nullptr;
  if (given && given->as<Str>()) return given->as<Str>()->text.bytes;
  return is_package(module) ? module.name : parent_of(module.name);
}

/// CPython's modules try for faster parts that are written in C, and do without those that we lack.
bool tries_for_accelerator(Context& in, const std::string& name) {
  return in.frame().module->source->is_standard && in.frame().handlers > 0 && name.starts_with('_');
}

Value import_here(Context& in, const std::string& name) {
  if (tries_for_accelerator(in, name) && !in.sources.is_embedded(name)) raise_no_module(in, name);
  const Value module = in.modules.import(name);
  const auto* imported = module.as<Module>();
  if (!imported) return module;
  if (imported->sees_sizes) in.heap.set(*in.frame().module, &Module::sees_sizes, true);
  // Our model has files that PyTorch does not.
  const bool is_models_own = imported->source->is_modelled && !in.frame().module->source->is_embedded &&
                             name == imported->name &&
                             in.real_api.presence_of(parent_of(name), last_part_of(name)) == catalogue::Presence::Never;
  if (is_models_own) raise_no_module(in, name);
  return module;
}

/// The models import each other, even where the project has a module of the same name.
std::string as_written_here(Context& in, const std::string& name) {
  return in.frame().is_modelled() && in.sources.hides(name) ? Sources::kHidden + name : name;
}

void import_all(Context& in, Value module) {
  const Module& importer = *in.frame().module;
  const auto* from = module.as<Module>();
  if (!from || from->lost)
    return in.heap.store(importer, "*"_n,
                         module.unknown() ? module.unknown() : in.heap.make_unknown("this `import *` is not followed"));
  const Module* original = in.modules.original_of(*from);
  const Value* listed = (original ? original : from)->attributes.find("__all__"_n);
  if (from->source->is_modelled && !(original && listed) && !in.frame().is_hidden())
    in.heap.store(importer, "*"_n, in.heap.make_unknown("part of " + from->name + " is not modelled"));
  if (listed) {
    for (const Value& text : in.evaluator.collect(in.lazy_imports.resolved(*listed))) {
      const Name member(bytes_of(in, text));
      in.heap.store(importer, member,
                    from->source->is_installed ? in.lazy_imports.put_off(from->name, member)
                                               : import_member(in, module, from->name, member));
    }
    return;
  }
  for (const auto& [member, value] : std::vector(from->attributes.entries())) {
    if (member.text().starts_with('_')) continue;
    in.heap.store(importer, member, value);
    if (from->source->is_modelled) in.real_api.note_path(value, from->held_as, member);
  }
  for (const std::string& star : std::vector(from->unread_stars)) {
    if (!in.lazy_imports.put_off_star(star)) import_all(in, in.modules.import(star));
  }
}

}  // namespace

void run_import(Context& in, const Node& statement) {
  const Node& alias = statement[0];
  const bool is_lazy = in.lazy_imports.may_put_off(statement.text);
  const auto get = [&](const std::string& name) {
    return is_lazy ? in.lazy_imports.put_off(name, {}) : import_here(in, as_written_here(in, name));
  };
  const Value module = get(statement.text);
  set_variable(in, alias.name, alias.text == statement.text ? module : get(alias.text));
}

Value import_member(Context& in, Value module, const std::string& module_name, Name member) {
  const auto* package = module.as<Module>();
  if (package && package->lost) return package->lost;
  // PyTorch has a module behind `weight_norm`, with that function and `remove_weight_norm`. Its package has both too.
  if (is_modelled_function(module) && member.text().ends_with(last_part_of(module_name).text()))
    return import_member(in, in.modules.import(parent_of(module_name)), parent_of(module_name), member);
  const std::string submodule = module_name + "." + member.text();
  if (package && package->source->is_bare_folder && in.sources.exists(submodule)) return import_here(in, submodule);
  const bool is_optional = package && package->source->is_modelled && !package->attributes.find(member) &&
                           (tries_for_accelerator(in, module_name) || tries_for_accelerator(in, member.text()));
  std::optional<Value> value =
      is_optional && !in.modules.original_of(*package) ? std::nullopt : in.evaluator.find_attribute(module, member);
  if (package && !package->source->folders.empty() && (!value || package->source->is_bare_folder)) {
    const bool is_there = in.modules.contains(submodule) || in.sources.exists(submodule);
    if (is_there || !value) value = is_there ? import_here(in, submodule) : stand_in_for(in, submodule, package);
  }
  if (!value) {
    give_up_if_replaceable(in, module);
    in.exceptions.fail("ImportError", "cannot import '" + member.text() + "' from '" + module_name + "'" +
                                          in.real_api.advice_for(module, member));
  }
  return value->as<Unknown>() && value->unknown()->may_not_exist ? in.gaps.use(value->unknown()) : *value;
}

std::string module_named(Context& in, const Node& statement) {
  if (statement.integer == 0) return as_written_here(in, statement.text);
  std::string name = package_of(*in.frame().module);
  for (int64_t level = 1; level < statement.integer; ++level) name = parent_of(name);
  return name.empty() || statement.text.empty() ? name : name + "." + statement.text;
}

void run_import_from(Context& in, const Node& statement) {
  const std::string name = module_named(in, statement);
  if (name.empty()) in.gaps.give_up("a relative import outside a package is not followed");
  const bool is_lazy = in.lazy_imports.may_put_off(name);
  if (statement.kids.empty()) {
    if (!is_lazy || !is_package(*in.frame().module) || !in.lazy_imports.put_off_star(name))
      import_all(in, import_here(in, name));
    return;
  }
  const Value module = is_lazy ? Value() : import_here(in, name);
  for (const Node& alias : statement.kids) {
    const Value value =
        is_lazy ? in.lazy_imports.put_off(name, Name(alias.text)) : import_member(in, module, name, Name(alias.text));
    if (value.as<Unknown>()) doubt_name(in, value.unknown());
    set_variable(in, alias.name, value);
  }
}

}  // namespace shapeproof::python
