// What stands in brackets: tuples, lists, sets, dicts, comprehensions and a call's arguments.
#include <ranges>
#include <unordered_set>

#include "identifiers.h"
#include "parser.h"

namespace shapeproof::python {
namespace {

/// How things stood before an item, which may turn out to be that of a comprehension.
struct Opening {
  const Token& token;
  size_t yields;
  const Token* stray_await;
};

Opening opening_at(const Parser& in, const Token& token) { return {token, in.context.yields, in.stray_await}; }

bool is_at_clause(const Parser& in) { return in.is_at("for") || in.is_at("async"); }

bool binds_names(const Node& node) {
  bool binds = false;
  for_each_bound_name(node, [&](Name /*name*/) { binds = true; });
  return binds;
}

struct Clauses {
  std::vector<Node> loops_and_ifs;  ///< Each without its body.
  bool is_async = false;
};

Clauses parse_clauses(Parser& in, const Opening& opening) {
  Clauses clauses;
  size_t yields = opening.yields;
  while (is_at_clause(in) || in.is_at("if")) {
    const Token& first = in.peek();
    if (in.accept("if")) {
      clauses.loops_and_ifs.push_back(node_at(first, Syntax::If, parse_disjunction(in)));
      continue;
    }
    if (in.accept("async")) note_await(in, first);
    clauses.is_async |= first.is("async");
    in.expect("for");
    Node targets = parse_targets(in);
    const size_t before = in.context.yields;
    Node iterable = parse_disjunction(in);
    // The first iterable belongs to the code around the comprehension.
    if (clauses.loops_and_ifs.empty()) yields += in.context.yields - before;
    if (binds_names(iterable)) Parser::fail_at(iterable, "`:=` is in the iterable of a comprehension");
    clauses.loops_and_ifs.push_back(node_at(first, Syntax::For, std::move(targets), std::move(iterable)));
  }
  if (in.context.yields != yields) Parser::fail_at(opening.token, "`yield` is inside a comprehension");
  return clauses;
}

/// What `:=` binds in a comprehension belongs to the function around it.
Node assignments_in(const Parser& in, const Node& item, const std::vector<Node>& clauses) {
  Node assignments = node_at(item, Syntax::Block);
  if (binds_names(item)) assignments.kids.push_back(item);
  std::unordered_set<Name, Name::Hash> variables;
  for (const Node& clause : clauses) {
    if (clause.kind == Syntax::For) for_each_bound_name(clause, [&](Name name) { variables.insert(name); });
    if (clause.kind == Syntax::If && binds_names(clause)) assignments.kids.push_back(clause[0]);
  }
  for_each_bound_name(assignments, [&](Name name) {
    if (variables.contains(name)) Parser::fail_at(item, "`:=` binds a variable of the comprehension");
    if (!in.context.is_function && !in.context.is_module)
      Parser::fail_at(item, "`:=` is in a comprehension of a class");
  });
  return assignments;
}

/// A comprehension is a generator function, called with its first iterable. `type` gathers its items, if it is given.
Node parse_comprehension(Parser& in, const Opening& opening, Node item, const char* type) {
  const Token& first = opening.token;
  auto [clauses, is_async] = parse_clauses(in, opening);
  in.deepen(clauses.size());
  if (!type) in.stray_await = opening.stray_await;
  const Node assignments = assignments_in(in, item, clauses);
  if (item.kind == Syntax::Star || item.kind == Syntax::DoubleStar) {
    in.needs_version(first, "3.15");
    return in.unsupported(first, "unpacking in a comprehension", assignments);
  }
  if (is_async) return in.unsupported(first, "async", assignments);
  if (!assignments.kids.empty()) return in.unsupported(first, ":= inside a comprehension", assignments);

  if (item.kind == Syntax::Pair) item.kind = Syntax::Tuple;
  Node generator =
      node_at(first, Syntax::Generator,
              std::exchange(clauses[0].kids[1], with(&Node::name, ".0"_n, node_at(clauses[0], Syntax::Name))));
  Node body = node_at(first, Syntax::Yield, std::move(item));
  for (Node& clause : std::views::reverse(clauses)) {
    clause.kids.push_back(std::move(body));
    clause.kids.emplace_back();
    body = std::move(clause);
  }
  generator.code = make_code("<comprehension>"_n, {{".0"_n}}, std::move(body));
  return type ? with(&Node::name, Name(type), node_at(first, Syntax::Collect, std::move(generator))) : generator;
}

Node parse_value_of(Parser& in, const Token& first, Node key) {
  in.expect(":");
  return node_at(first, Syntax::Pair, std::move(key), parse_expression(in));
}

Node parse_entry(Parser& in) {
  const Token& first = in.peek();
  if (!in.accept("**")) return parse_value_of(in, first, parse_expression(in));
  return node_at(first, Syntax::DoubleStar, unstarred(parse_star_operand(in)));
}

/// An item of a set, or an entry of a dict.
Node parse_first_in_braces(Parser& in) {
  const Token& first = in.peek();
  if (in.is_at("**")) return parse_entry(in);
  const bool may_be_key = !in.is_at("*") && !in.peek(1).is(":=");
  Node item = parse_star_named_expression(in);
  if (may_be_key && in.is_at(":")) item = parse_value_of(in, first, std::move(item));
  return item;
}

struct Display {
  Syntax kind;
  std::string_view closing;
  const char* gatherer;
};

Display display_of(const Token& bracket, bool has_entries) {
  if (bracket.is("(")) return {Syntax::Tuple, ")", nullptr};
  if (bracket.is("[")) return {Syntax::List, "]", "list"};
  return has_entries ? Display{Syntax::Dict, "}", "dict"} : Display{Syntax::Set, "}", "set"};
}

/// Follows the order in which a call's arguments may come.
class ArgumentOrder {
 public:
  void add(const Node& argument) {
    if (argument.kind == Syntax::Keyword) {
      require_bindable(argument, argument.name);
      if (!keywords_.insert(argument.name).second)
        Parser::fail_at(argument, "the keyword argument " + argument.name.text() + " is repeated");
    } else if (argument.kind == Syntax::DoubleStar) {
      has_mapping_ = true;
    } else if (has_mapping_ || (argument.kind != Syntax::Star && !keywords_.empty())) {
      Parser::fail_at(argument, "a positional argument follows a keyword argument");
    }
  }

 private:
  std::unordered_set<Name, Name::Hash> keywords_;
  bool has_mapping_ = false;
};

Node parse_argument(Parser& in) {
  const Token& first = in.peek();
  Node node = node_at(first, Syntax::Keyword);
  if (in.accept("*") || in.accept("**")) {
    node.kind = first.is("*") ? Syntax::Star : Syntax::DoubleStar;
  } else if (in.peek(1).is("=")) {
    node.name = Name(normalized(in.expect_name().text));
    in.take();
  } else {
    return parse_named_expression(in);
  }
  node.kids.push_back(parse_expression(in));
  return node;
}

}  // namespace

Node parse_star_named_expression(Parser& in) {
  return in.is_at("*") ? parse_star_operand(in) : parse_named_expression(in);
}

Node parse_display(Parser& in) {
  const Opening opening = opening_at(in, in.take());
  const Token& bracket = opening.token;
  if (in.peek().nesting() < 0) {
    in.take();
    return node_at(bracket, display_of(bracket, true).kind);
  }
  const bool is_yield = bracket.is("(") && in.is_at("yield");
  Node (*const parse_first)(Parser&) = bracket.is("{") ? parse_first_in_braces : parse_star_named_expression;
  Node node = is_yield ? parse_value(in) : parse_first(in);
  const Display display = display_of(bracket, node.kind == Syntax::Pair || node.kind == Syntax::DoubleStar);
  if (is_yield || (display.kind == Syntax::Tuple && in.is_at(")"))) {
    node = unstarred(std::move(node));
  } else if (is_at_clause(in)) {
    node = parse_comprehension(in, opening, std::move(node), display.gatherer);
  } else {
    node = node_at(bracket, display.kind, std::move(node));
    while (in.accept(",") && !in.is_at(display.closing))
      node.kids.push_back(display.kind == Syntax::Dict ? parse_entry(in) : parse_star_named_expression(in));
  }
  if (!in.accept(display.closing)) in.fail("`,` or `" + std::string(display.closing) + "`");
  return node;
}

void parse_arguments(Parser& in, Node& call) {
  const Opening opening = opening_at(in, in.last());
  ArgumentOrder order;
  for (bool is_first = true; !in.accept(")"); is_first = false) {
    Node& argument = call.kids.emplace_back(parse_argument(in));
    order.add(argument);
    if (is_at_clause(in)) {
      const bool may_be_item = is_first && call.kind == Syntax::Call && argument.kind != Syntax::Keyword &&
                               argument.kind != Syntax::DoubleStar;
      if (may_be_item) argument = parse_comprehension(in, opening, std::move(argument), nullptr);
      if (!may_be_item || !in.is_at(")")) Parser::fail_at(argument, "this generator expression needs parentheses");
    }
    if (!in.is_at(")") && !in.accept(",")) in.fail("`,` or `)`");
  }
}

}  // namespace shapeproof::python
