#include "lazy_imports.h"

#include <ranges>

#include "../context/decisions.h"
#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "import_statements.h"
#include "module_attributes.h"
#include "modules.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

/// The names of the containers that the code in functions adds to.
void find_filled(const Node& node, bool is_in_function, std::vector<Name>& names) {
  const bool stores = node.kind == Syntax::Assign && node[0].kind == Syntax::Subscript;
  const bool adds =
      node.kind == Syntax::Call && node[0].kind == Syntax::Attribute &&
      std::ranges::count(std::array{"add"_n, "append"_n, "extend"_n, "setdefault"_n, "update"_n}, node[0].name) > 0;
  if (is_in_function && (stores || adds)) names.push_back(node[0][0].name);
  if (node.code) find_filled(node.code->body, is_in_function || node.kind == Syntax::Function, names);
  for (const Node& kid : node.kids) find_filled(kid, is_in_function, names);
}

/// Marks the containers among some attributes, and among those of the classes and objects there.
void mark_shared(Heap& heap, const Module& owner, const Namespace& attributes, const std::vector<Name>& filled,
                 int depth) {
  for (const auto& [name, value] : attributes.entries()) {
    const Object* object = value.object();
    if (!object || name.is_dunder() || object->sharing != Sharing::Private) continue;
    const auto* list = object->type == heap.types().list ? value.as<Sequence>() : nullptr;
    const auto* dict = value.as<Dict>();
    const auto* type = value.as<Object>() ? object->type : value.as<Class>();
    if (list || dict) {
      const bool is_open = (list ? list->items.empty() : dict->entries.empty()) || std::ranges::count(filled, name) > 0;
      heap.set(*object, &Object::sharing, is_open ? Sharing::Registry : Sharing::Table);
      heap.set(*object, &Object::held_as, name);
      heap.set(*object, &Object::holder, &owner);
    } else if (type && !type->is_modelled && depth > 0) {
      mark_shared(heap, owner, object->attributes, filled, depth - 1);
    }
  }
}

}  // namespace

/// An import inside a `try` is a test of whether it works.
bool LazyImports::may_put_off(const std::string& module) {
  const Source& importer = *in_.frame().module->source;
  if (in_.frame().scope != in_.frame().module || in_.frame().handlers > 0) return false;
  if (importer.is_embedded)
    return importer.is_standard ? in_.sources.is_embedded(module) : in_.sources.has_standard(module);
  return importer.is_installed &&
         (in_.sources.is_installed(module.substr(0, module.find('.'))) || in_.sources.has_standard(module));
}

Value LazyImports::put_off(const std::string& module, Name member) {
  if (const Value* found = in_.modules.find(module)) {
    const auto* loaded = found->as<Module>();
    if (member.is_empty()) return in_.modules.import(module);
    if (const Value* value = loaded && !loaded->lost ? loaded->attributes.find(member) : nullptr) return *value;
    const std::string submodule = module + "." + member.text();
    if (loaded == in_.frame().module && in_.sources.exists(submodule)) return put_off(submodule, {});
    // The binding would otherwise stand for itself.
    if (loaded == in_.frame().module) return import_member(in_, loaded, module, member);
  }
  const auto* lazy = in_.heap.make<LazyImport>(in_.types().object, [&](LazyImport& fresh) {
    fresh.module = module;
    fresh.member = member;
  });
  if (!in_.modules.contains(module) && !in_.sources.is_embedded(module)) unread_[module].push_back(lazy);
  return lazy;
}

bool LazyImports::put_off_star(const std::string& module) {
  const auto may_be_replaced = [&](const Namespace::Entry& entry) {
    return !entry.first.is_dunder() &&
           (in_.sources.mentions(module, entry.first.text()) || in_.sources.mentions(module, "import *"));
  };
  if (!in_.sources.is_installed(module) ||
      std::ranges::any_of(in_.frame().module->attributes.entries(), may_be_replaced))
    return false;
  std::vector<std::string> stars = in_.frame().module->unread_stars;
  stars.push_back(module);
  in_.heap.set(*in_.frame().module, &Module::unread_stars, std::move(stars));
  if (!in_.modules.contains(module)) unread_[module];
  return true;
}

Value LazyImports::import_late(const std::string& name) {
  const auto ignored = in_.gaps.ignore_doubts();
  const auto hints = in_.stack.suspend_hints();
  const Value module = in_.modules.import(name);
  unread_.erase(name);
  return module;
}

Value LazyImports::carry_out(const LazyImport& lazy) {
  in_.budget.check_stack();
  if (lazy.value) return resolved(*lazy.value);
  const Value module = import_late(lazy.module);
  std::optional<Value> found = module;
  if (!lazy.member.is_empty() && !module.unknown()) found = in_.evaluator.find_attribute(module, lazy.member);
  // Not an error: in a circle of imports, Python's order may have defined it by now.
  if (!found) return in_.heap.make_unknown("'" + lazy.member.text() + "' was not found in " + lazy.module);
  const Value value = module.unknown() ? module.unknown() : *found;
  in_.heap.set(lazy, &LazyImport::value, value);
  return resolved(value);
}

std::optional<Value> LazyImports::find_in_star(const std::string& star, Name name) {
  in_.budget.check_stack();
  const Value imported = import_late(star);
  const auto* module = imported.as<Module>();
  if (!module || module->lost) return imported.unknown() ? std::optional<Value>(imported.unknown()) : std::nullopt;
  if (const Value* listed = module->attributes.find("__all__"_n))
    return in_.evaluator.has_item(resolved(*listed), in_.heap.make_str(name.text()))
               ? find_on_module(in_, *module, name)
               : std::nullopt;
  if (name.text().starts_with('_')) return std::nullopt;
  const Value* own = module->attributes.find(name);
  return own ? resolved(*own) : find_unread(*module, name);
}

std::optional<Value> LazyImports::find_unread(const Module& module, Name name) {
  if (name.is_dunder()) return std::nullopt;
  const std::string submodule = module.name + "." + name.text();
  const bool is_submodule = module.source->is_installed && in_.sources.exists(submodule);
  const auto is_likely = [&](const std::string& star) {
    if (is_submodule) return star == submodule;
    return in_.sources.mentions(star, name.text()) || in_.sources.mentions(star, "import *");
  };
  const std::vector<std::string> stars = module.unread_stars;
  for (const bool tries_likely : {true, false}) {
    for (const std::string& star : std::views::reverse(stars)) {
      const std::optional<Value> found = is_likely(star) == tries_likely ? find_in_star(star, name) : std::nullopt;
      if (!found) continue;
      in_.heap.remember(module, name, *found);
      return found;
    }
    if (is_submodule) return import_late(submodule);
  }
  return std::nullopt;
}

std::vector<Name> LazyImports::names_exported_by(const std::string& star) {
  const auto* module = in_.gaps.known(import_late(star)).as<Module>();
  if (!module) in_.gaps.give_up("the names of " + star + " are not followed");
  std::vector<Name> names;
  if (const Value* listed = module->attributes.find("__all__"_n)) {
    for (const Value text : in_.evaluator.collect(resolved(*listed))) names.emplace_back(bytes_of(in_, text));
    return names;
  }
  read_stars(*module);
  std::ranges::copy_if(std::views::keys(module->attributes.entries()), std::back_inserter(names),
                       [](Name name) { return !name.text().starts_with('_'); });
  return names;
}

void LazyImports::read_stars(const Module& module) {
  in_.budget.check_stack();
  for (const std::string& star : std::vector(module.unread_stars)) {
    for (const Name name : names_exported_by(star)) {
      // A function may have the name of the submodule that it comes from, and then replaces it.
      const Value* bound = module.attributes.find(name);
      const auto* submodule = bound ? bound->as<Module>() : nullptr;
      if (bound && (!submodule || submodule->name != star)) continue;
      if (const std::optional<Value> found = find_unread(module, name)) in_.heap.remember(module, name, *found);
    }
  }
}

void LazyImports::finish_import(const Module& module, bool may_have_registries) {
  if (module.source->is_installed && may_have_registries) {
    std::vector<Name> filled;
    find_filled(module.source->body, false, filled);
    mark_shared(in_.heap, module, module.attributes, filled, 1);
  }
  const auto waiting = unread_.extract(module.name);
  if (!waiting || module.lost) return;
  // They get the value of this moment, which a `global` statement may replace later.
  for (const LazyImport* lazy : waiting.mapped()) {
    const Value* value = lazy->member.is_empty() ? nullptr : module.attributes.find(lazy->member);
    if (value && !lazy->value) in_.heap.set(*lazy, &LazyImport::value, *value);
  }
}

std::vector<std::string> LazyImports::unread_users_of(const Object& shared) {
  const auto library_of = [](const std::string& module) { return module.substr(0, module.find('.')); };
  const std::string library = library_of(Value(shared.holder).as<Module>()->name);
  std::vector<std::string> names;
  for (const std::string& name : std::views::keys(unread_)) {
    if (library_of(name) == library || in_.sources.mentions(name, library)) names.push_back(name);
  }
  return names;
}

void LazyImports::complete_shared(Value container, const Value* key) {
  const Object* shared = container.object();
  // While a library is imported, Python would not have run all the modules either.
  if (unread_.empty() || in_.gaps.is_importing_installed()) return;
  const auto* dict = container.as<Dict>();
  const auto is_answered = [&] { return dict && key && in_.evaluator.has_key(*dict, *key); };
  const std::string word = key && key->as<Str>() ? bytes_of(in_, *key) : "";
  if (shared->sharing == Sharing::Table) {
    if (word.empty() || is_answered()) return;
    bool may_be_added = false;
    for (const std::string& name : unread_users_of(*shared)) {
      if (!in_.sources.mentions(name, shared->held_as.text())) continue;
      in_.sources.mentions(name, word) ? void(import_late(name)) : void(may_be_added = true);
    }
    if (may_be_added && !is_answered())
      in_.gaps.guess("'" + word +
                     "' is not in a table to which a module that was not read may add; import that module");
  }
  while (shared->sharing == Sharing::Registry && !is_answered() && !shared->lost) {
    const std::vector<std::string> names = unread_users_of(*shared);
    if (names.empty()) break;
    auto next = std::ranges::find_if(names, [&](const std::string& name) { return in_.sources.mentions(name, word); });
    // A package only names more candidates.
    if (next == names.end())
      next =
          std::ranges::find_if(names, [&](const std::string& name) { return in_.sources.is_installed_package(name); });
    import_late(next != names.end() ? *next : names.front());
  }
  in_.gaps.known(container);
}

}  // namespace shapeproof::python
