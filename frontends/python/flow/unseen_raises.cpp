#include "unseen_raises.h"

#include "../imports/import_statements.h"
#include "../imports/modules.h"
#include "../imports/sources.h"
#include "callees.h"
#include "reach.h"

namespace shapeproof::python {
namespace {

bool imports_name(const Node& node, Name name) {
  return (node.kind == Syntax::Alias && node.name == name) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return imports_name(kid, name); });
}

/// Whether it has a row, or goes into a package that we lack.
bool is_taken_to_return(Context& in, const Node& callee, const Node& statement) {
  if (effect_of_callee(in, in.frame().scope, callee) == Effect::Returns) return true;
  const Node* root = &callee;
  while (root->kind == Syntax::Attribute) root = root->kids.data();
  // An inner call and an import are judged by themselves.
  if (root->kind != Syntax::Name) return root->kind == Syntax::Call || root->kind == Syntax::String;
  const Value owner = peek(in, in.frame().scope, *root);
  return (owner.as<Unknown>() && owner.unknown()->is_harmless) || imports_name(statement, root->name);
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

bool may_part_raise(Context& in, const Node& node, const Node& statement) {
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
      if (!is_taken_to_return(in, node[0], statement)) return true;
      break;
    default: break;
  }
  return (node.code && node.kind != Syntax::Function && may_part_raise(in, node.code->body, statement)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_part_raise(in, kid, statement); });
}

}  // namespace

bool may_raise(Context& in, const Node& statement) { return may_part_raise(in, statement, statement); }

}  // namespace shapeproof::python
