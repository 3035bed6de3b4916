#include "unseen_raises.h"

#include "../imports/import_statements.h"
#include "../imports/modules.h"
#include "../imports/sources.h"
#include "../imports/unmodelled.h"
#include "reach.h"

namespace shapeproof::python {
namespace {

bool is_harmless_call(Context& in, const Node& call) {
  const Node* root = call.kids.data();
  std::string path;
  for (; root->kind == Syntax::Attribute; root = root->kids.data()) path.insert(0, "." + root->name.text());
  const Value owner = peek(in, in.frame().scope, *root);
  const bool says = root->name == "print"_n || root->name == "logging"_n || root->name == "warnings"_n ||
                    in.heap.class_of(owner)->name == "Logger";
  const auto* module = owner.as<Module>();
  const bool converts = std::ranges::count(std::array{"float"_n, "int"_n, "max"_n, "min"_n, "str"_n}, root->name) > 0;
  return says || converts || owner.is_none() || (owner.as<Unknown>() && owner.unknown()->is_harmless) ||
         (module && module->source->is_modelled && is_harmless_name(module->name + path));
}

/// A module that the project's build makes is like a package that we lack.
bool may_import_raise(Context& in, const Node& statement) {
  const std::string name = module_named(in, statement);
  if (name.empty()) return true;
  const auto is_built = [&](const std::string& module) {
    return in.sources.exists(module) ? in.sources.is_private_version(module)
                                     : in.sources.absence_of(module) == Sources::Absence::Excused;
  };
  if (statement.integer == 0 && !in.sources.is_projects(name)) return false;
  const auto is_built_member = [&](const Node& alias) { return is_built(name + "." + alias.text); };
  const bool has_members = statement.kind == Syntax::ImportFrom && !statement.kids.empty() && in.modules.contains(name);
  return !is_built(name) && !(has_members && std::ranges::all_of(statement.kids, is_built_member));
}

}  // namespace

bool may_raise(Context& in, const Node& node) {
  switch (node.kind) {
    case Syntax::Raise:
    case Syntax::Assert:
    case Syntax::Subscript:
    case Syntax::Delete: return true;
    case Syntax::Unsupported: return node.text != "async";
    case Syntax::Import:
    case Syntax::ImportFrom: return may_import_raise(in, node);
    case Syntax::Annotation: return false;
    case Syntax::Call:
      if (!is_harmless_call(in, node)) return true;
      break;
    default: break;
  }
  return (node.code && node.kind != Syntax::Function && may_raise(in, node.code->body)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_raise(in, kid); });
}

}  // namespace shapeproof::python
