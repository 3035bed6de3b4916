// The rules for `global` and `nonlocal`.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "parser.h"

namespace shapeproof::python {
namespace {

using Names = std::unordered_set<Name, Name::Hash>;

class ScopeCheck {
 public:
  /// Null stands for the module.
  ScopeCheck(const Code* code, bool is_function, const ScopeCheck* outer) : outer_(outer) {
    if (!code) return;
    for (const Parameter& parameter : code->parameters) used_.insert(parameter.name);
    if (!is_function) {
      offered_.emplace("__class__"_n, true);
      return;
    }
    for (const Name name : code->locals) offered_.emplace(name, true);
    for (const Name name : code->globals) offered_.emplace(name, false);
  }

  /// In the order of the source.
  void visit(const Node& node) {
    if (node.kind == Syntax::Global || node.kind == Syntax::Nonlocal) return declare(node);
    // The names in it are mixed with attributes and with those of inner scopes.
    if (node.kind == Syntax::Unsupported) return;
    if (node.kind == Syntax::Annotate && outer_ && declared_.contains(node.name))
      Parser::fail_at(node, node.name.text() + " is annotated, and so cannot be global or nonlocal");
    if (node.kind == Syntax::Name || node.kind == Syntax::Annotate) used_.insert(node.name);
    if (node.kind != Syntax::Try) {
      for (const Node& kid : node.kids) visit(kid);
    } else {
      // CPython takes `else` before the handlers.
      for (const size_t part : {0, 2, 1, 3}) visit(node[part]);
    }
    if (node.code) ScopeCheck(node.code.get(), node.kind != Syntax::Class, this).visit(node.code->body);
  }

 private:
  void declare(const Node& node) {
    const std::string& name = node.name.text();
    if (used_.contains(node.name)) Parser::fail_at(node, name + " is used before it is declared global or nonlocal");
    if (declared_.try_emplace(node.name, node.kind).first->second != node.kind)
      Parser::fail_at(node, name + " is declared both global and nonlocal");
    if (node.kind == Syntax::Nonlocal && !is_bound_outside(node.name))
      Parser::fail_at(node, name + " is declared nonlocal, but no function around it binds it");
  }

  bool is_bound_outside(Name name) const {
    for (const ScopeCheck* scope = outer_; scope; scope = scope->outer_) {
      if (const auto found = scope->offered_.find(name); found != scope->offered_.end()) return found->second;
    }
    return false;
  }

  const ScopeCheck* outer_;
  /// What inner functions find here: a variable, or a `global` that hides those further out.
  std::unordered_map<Name, bool, Name::Hash> offered_;
  std::unordered_map<Name, Syntax, Name::Hash> declared_;
  Names used_;
};

}  // namespace

void require_valid_scopes(const Node& module) { ScopeCheck(nullptr, false, nullptr).visit(module); }

}  // namespace shapeproof::python
