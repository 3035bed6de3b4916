// Which statement each line of a file belongs to.
#include <algorithm>

#include "../imports/sources.h"
#include "shapeproof/frontends/coverage.h"

namespace shapeproof::pipeline {
namespace {

using python::Node;
using python::Syntax;

/// The `def` or `class` that a statement is, from inside its decorators.
const Node* definition_in(const Node& statement) {
  if (statement.kind != Syntax::Assign) return nullptr;
  const Node* value = &statement.kids.back();
  while (value->kind == Syntax::Call && value->kids.size() == 2) value = &value->kids[1];
  return value->code && !value->code->name.text().starts_with('<') ? value : nullptr;
}

/// A node may stand at an operator in its middle, and a definition stands below its decorators.
size_t first_line_of(const Node& node) {
  size_t line = node.line;
  for (const Node& kid : node.kids) {
    if (kid.line != 0 && kid.kind != Syntax::Block) line = std::min(line, first_line_of(kid));
  }
  return line;
}

/// The index of a statement's first kid that is itself made of statements.
size_t start_of_blocks(const Node& statement) {
  switch (statement.kind) {
    case Syntax::Block:
    case Syntax::Try: return 0;
    case Syntax::If:
    case Syntax::While: return 1;
    case Syntax::For:
    case Syntax::With:
    case Syntax::Handler: return 2;
    default: return statement.kids.size();
  }
}

bool is_idle(const Node& statement) {
  // An ellipsis is a name to the parser.
  constexpr std::array kIdle{Syntax::Block,    Syntax::Handler, Syntax::String, Syntax::Name,    Syntax::Global,
                             Syntax::Nonlocal, Syntax::Raise,   Syntax::Break,  Syntax::Continue};
  return std::ranges::count(kIdle, statement.kind) > 0;
}

class StretchFinder {
 public:
  std::vector<Stretch> find_in(const Node& module) && {
    visit(module, {}, "");
    std::ranges::stable_sort(stretches_, {}, &Stretch::first_line);
    return std::move(stretches_);
  }

 private:
  /// `around` tells the function, and `prefix` is what the names that are defined here start with.
  void visit(const Node& statement, const Stretch& around, const std::string& prefix) {
    if (statement.is_missing()) return;
    const Stretch own{first_line_of(statement),
                      {statement.line, statement.column},
                      around.function,
                      around.definition,
                      is_idle(statement)};
    // An empty block is a `pass`, or the handlers of a `try` that has none.
    if (statement.kind != Syntax::Block || statement.kids.empty()) stretches_.push_back(own);
    for (size_t kid = start_of_blocks(statement); kid < statement.kids.size(); ++kid)
      visit(statement[kid], around, prefix);
    const Node* definition = definition_in(statement);
    if (!definition) return;
    const std::string name = prefix + definition->code->name.text();
    if (definition->kind == Syntax::Class) return visit(definition->code->body, around, name + ".");
    visit_function(*definition, name);
  }

  /// Its signature, which is the last stretch so far, is tried only by a call.
  void visit_function(const Node& definition, const std::string& name) {
    const size_t signature = stretches_.size() - 1;
    Stretch function = stretches_.back();
    function.function = name;
    function.definition = function.statement;
    visit(definition.code->body, function, name + ".");
    const auto first = std::ranges::find(stretches_.begin() + static_cast<ptrdiff_t>(signature) + 1, stretches_.end(),
                                         false, &Stretch::is_idle);
    function.is_idle = first == stretches_.end();
    if (!function.is_idle)
      function.statement = first->definition == function.definition ? first->statement : first->definition;
    stretches_[signature] = std::move(function);
  }

  std::vector<Stretch> stretches_;
};

}  // namespace

std::vector<Stretch> stretches_of(const Files& files, const std::filesystem::path& path) {
  python::Sources sources(files, {}, python::Sources::Start::Guessed);
  return StretchFinder().find_in(sources.read(path).body);
}

}  // namespace shapeproof::pipeline
