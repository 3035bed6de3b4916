// Reads only the part of an installed library that is used.
//
// Such a library's imports are put off until their names are. That would lose what a module does besides defining
// names, which in practice is to enter them in a registry. So a global container that its module leaves empty, or has
// a function to add to, is a Registry: before it may answer "no", the unread modules run, those that mention the key
// first. Any other is a Table: only the modules that mention it and the key run, and its "no" is then a guess.
// The project's own modules run in Python's order.
#include <ranges>

#include "interpreter.h"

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
void mark_shared(const Namespace& attributes, const std::vector<Name>& filled, const Types& types, int depth) {
  for (const auto& [name, value] : attributes.entries()) {
    Object* object = value.object();
    if (!object || name.is_dunder() || object->sharing != Sharing::Private) continue;
    const auto* list = object->type == types.list ? value.as<Sequence>() : nullptr;
    const auto* dict = value.as<Dict>();
    const auto* type = value.as<Object>() ? object->type : value.as<Class>();
    if (list || dict) {
      const bool is_open = (list ? list->items.empty() : dict->entries.empty()) || std::ranges::count(filled, name) > 0;
      object->sharing = is_open ? Sharing::Registry : Sharing::Table;
      object->held_as = name;
    } else if (type && !type->is_library && depth > 0) {
      mark_shared(object->attributes, filled, types, depth - 1);
    }
  }
}

}  // namespace

/// An import inside a `try` is a test of whether it works.
bool Interpreter::may_put_off(const std::string& module) {
  const std::string package = module.substr(0, module.find('.'));
  return frame_->module->source->is_installed && frame_->scope == frame_->module && frame_->handlers == 0 &&
         sources_.is_installed(package);
}

Value Interpreter::lazy_import(const std::string& module, Name member) {
  if (const auto found = modules_.find(module); found != modules_.end()) {
    auto* loaded = found->second.as<Module>();
    if (member.is_empty()) return import(module);
    if (const Value* value = loaded && !loaded->lost ? loaded->attributes.find(member) : nullptr) return *value;
    const std::string submodule = module + "." + member.text();
    if (loaded == frame_->module && sources_.exists(submodule)) return lazy_import(submodule, {});
    // The binding would otherwise stand for itself.
    if (loaded == frame_->module) return import_member(loaded, module, member);
  }
  auto* lazy = make<LazyImport>(types_.object);
  lazy->module = module;
  lazy->member = member;
  if (!modules_.contains(module)) unread_[module].push_back(lazy);
  return lazy;
}

bool Interpreter::put_off_star(const std::string& module) {
  const auto may_be_replaced = [&](const Namespace::Entry& entry) {
    return !entry.first.is_dunder() &&
           (sources_.mentions(module, entry.first.text()) || sources_.mentions(module, "import *"));
  };
  if (!sources_.is_installed(module) || std::ranges::any_of(frame_->module->attributes.entries(), may_be_replaced))
    return false;
  frame_->module->unread_stars.push_back(module);
  if (!modules_.contains(module)) unread_[module];
  return true;
}

Value Interpreter::import_late(const std::string& name) {
  const Deferred restore([this, doubts = doubts_, last = last_doubt_, hints = std::exchange(hints_, {})] {
    doubts_ = doubts;
    last_doubt_ = last;
    hints_ = hints;
  });
  const Value module = import(name);
  unread_.erase(name);
  return module;
}

Value Interpreter::resolved(Value value) {
  auto* lazy = value.as<LazyImport>();
  if (!lazy) return value;
  check_stack();
  if (!lazy->value) {
    const Value module = import_late(lazy->module);
    std::optional<Value> found = module;
    if (!lazy->member.is_empty() && !module.unknown()) found = find_attribute(module, lazy->member);
    // Not an error: in a circle of imports, Python's order may have defined it by now.
    if (!found) return make_unknown("'" + lazy->member.text() + "' was not found in " + lazy->module);
    lazy->value = module.unknown() ? module.unknown() : *found;
  }
  return resolved(*lazy->value);
}

std::optional<Value> Interpreter::find_in_star(const std::string& star, Name name) {
  check_stack();
  const Value imported = import_late(star);
  auto* module = imported.as<Module>();
  if (!module || module->lost) return imported.unknown() ? std::optional<Value>(imported.unknown()) : std::nullopt;
  if (const Value* listed = module->attributes.find("__all__"_n))
    return is_true(contains(resolved(*listed), make_str(name.text()))) ? find_on_module(*module, name) : std::nullopt;
  if (name.text().starts_with('_')) return std::nullopt;
  const Value* own = module->attributes.find(name);
  return own ? resolved(*own) : find_unread(*module, name);
}

/// A name that a module would have if none of its imports had been put off.
std::optional<Value> Interpreter::find_unread(Module& module, Name name) {
  if (name.is_dunder()) return std::nullopt;
  const std::string submodule = module.name + "." + name.text();
  const bool is_submodule = module.source->is_installed && sources_.exists(submodule);
  const auto is_likely = [&](const std::string& star) {
    if (is_submodule) return star == submodule;
    return sources_.mentions(star, name.text()) || sources_.mentions(star, "import *");
  };
  const std::vector<std::string> stars = module.unread_stars;
  for (const bool tries_likely : {true, false}) {
    for (const std::string& star : std::views::reverse(stars)) {
      const std::optional<Value> found = is_likely(star) == tries_likely ? find_in_star(star, name) : std::nullopt;
      if (!found) continue;
      module.attributes.set(name, *found);
      return found;
    }
    if (is_submodule) return import_late(submodule);
  }
  return std::nullopt;
}

void Interpreter::finish_import(Module& module) {
  if (module.source->is_installed) {
    std::vector<Name> filled;
    find_filled(module.source->body, false, filled);
    mark_shared(module.attributes, filled, types_, 1);
  }
  const auto waiting = unread_.extract(module.name);
  if (!waiting || module.lost) return;
  // They get the value of this moment, which a `global` statement may replace later.
  for (LazyImport* lazy : waiting.mapped()) {
    const Value* value = lazy->member.is_empty() ? nullptr : module.attributes.find(lazy->member);
    if (value && !lazy->value) lazy->value = *value;
  }
}

void Interpreter::complete(Value container, const Value* key) {
  const Object* shared = container.object();
  // While a library is imported, Python would not have run all the modules either.
  if (!shared || shared->sharing == Sharing::Private || unread_.empty() ||
      (importing_.subject && importing_.subject->source->is_installed))
    return;
  const auto* dict = container.as<Dict>();
  const auto is_answered = [&] { return dict && key && dict->positions.contains(key_of(*key)); };
  const std::string word = key && key->as<Str>() ? bytes_of(*key) : "";
  if (shared->sharing == Sharing::Table) {
    if (word.empty() || is_answered()) return;
    const auto names = std::views::keys(unread_);
    for (const std::string& name : std::vector(names.begin(), names.end())) {
      if (sources_.mentions(name, shared->held_as.text()) && sources_.mentions(name, word)) import_late(name);
    }
    if (!is_answered())
      guess("'" + word + "' is not in a table to which a module that was not read may add; import that module");
  }
  while (shared->sharing == Sharing::Registry && !unread_.empty() && !is_answered() && !shared->lost) {
    const auto names = std::views::keys(unread_);
    auto next = std::ranges::find_if(names, [&](const std::string& name) { return sources_.mentions(name, word); });
    // A package only names more candidates.
    if (next == names.end())
      next = std::ranges::find_if(names, [&](const std::string& name) { return sources_.is_installed_package(name); });
    import_late(std::string(next != names.end() ? *next : names.front()));
  }
  known(container);
}

}  // namespace shapeproof::python
