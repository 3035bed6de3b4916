// A target is read as an expression, since only what follows tells the two apart.
#include <algorithm>

#include "parser.h"

namespace shapeproof::python {
namespace {

bool is_sequence(const Node& node) { return node.kind == Syntax::Tuple || node.kind == Syntax::List; }

/// `...` is a Name with its spelling as text.
bool is_place(const Node& node) {
  return (node.kind == Syntax::Name && node.text.empty()) || node.kind == Syntax::Attribute ||
         node.kind == Syntax::Subscript;
}

}  // namespace

void require_bindable(const Node& place, Name name) {
  if (name == "__debug__"_n) Parser::fail_at(place, "__debug__ is a constant");
}

void require_assignable(const Node& target) {
  if (!is_sequence(target)) {
    if (!is_place(target)) Parser::fail_at(target, "nothing can be assigned to this expression");
    return require_bindable(target, target.name);
  }
  if (std::ranges::count(target.kids, Syntax::Star, &Node::kind) > 1)
    Parser::fail_at(target, "two targets have a star");
  for (const Node& part : target.kids) require_assignable(part.kind == Syntax::Star ? part[0] : part);
}

void require_deletable(const Node& target) {
  if (is_sequence(target)) return void(std::ranges::for_each(target.kids, require_deletable));
  if (!is_place(target)) Parser::fail_at(target, "this expression cannot be deleted");
  if (target.kind == Syntax::Name) require_bindable(target, target.name);
}

Node parse_targets(Parser& in) {
  Node targets = parse_tuple(in, parse_star_operand);
  in.expect("in");
  require_assignable(targets);
  return targets;
}

}  // namespace shapeproof::python
