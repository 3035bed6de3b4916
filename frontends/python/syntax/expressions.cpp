// Operators by precedence, and what follows an operand: attributes, calls and subscripts.
#include <algorithm>

#include "parser.h"

namespace shapeproof::python {
namespace {

enum class Precedence : uint8_t {
  None,
  Or,
  And,
  Not,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Term,
  Sign,
  Power
};

Precedence above(Precedence precedence) { return static_cast<Precedence>(static_cast<int>(precedence) + 1); }

/// Of a token that follows an operand.
Precedence precedence_of(const Token& token) {
  using enum Precedence;
  constexpr auto kInfixes = std::to_array<std::pair<std::string_view, Precedence>>({
      {"+", Sum},         {"-", Sum},         {"*", Term},        {"/", Term},         {"//", Term},
      {"%", Term},        {"@", Term},        {"**", Power},      {"<<", Shift},       {">>", Shift},
      {"&", BitAnd},      {"^", BitXor},      {"|", BitOr},       {"and", And},        {"or", Or},
      {"==", Comparison}, {"!=", Comparison}, {"<", Comparison},  {"<=", Comparison},  {">", Comparison},
      {">=", Comparison}, {"in", Comparison}, {"is", Comparison}, {"not", Comparison},
  });
  if (token.kind != Token::Kind::Symbol) return None;
  const auto* found = std::ranges::find(kInfixes, token.text, [](const auto& infix) { return infix.first; });
  return found != kInfixes.end() ? found->second : None;
}

Node parse_operation(Parser& in, Precedence least);

Node parse_atom(Parser& in) {
  const Token& token = in.peek();
  if (token.kind == Token::Kind::Name) return in.named(in.take());
  if (token.kind == Token::Kind::Number) return parse_number(in);
  if (token.kind == Token::Kind::StringStart) return parse_strings(in);
  if (token.nesting() > 0) return parse_display(in);
  if (in.accept("None")) return node_at(token, Syntax::None);
  if (in.accept("True") || in.accept("False"))
    return with(&Node::integer, token.is("True"), node_at(token, Syntax::Bool));
  if (!in.accept("...")) in.fail("an expression");
  return with(&Node::text, "...", with(&Node::name, "Ellipsis"_n, node_at(token, Syntax::Name)));
}

Node parse_slice(Parser& in) {
  const Token& first = in.peek();
  if (in.accept("*")) return node_at(first, Syntax::Star, parse_expression(in));
  const auto bound = [&] { return starts_expression(in.peek()) ? parse_expression(in) : node_at(first, Syntax::None); };
  if (in.peek(1).is(":=")) return parse_named_expression(in);
  Node start = in.is_at(":") ? bound() : parse_expression(in);
  if (!in.accept(":")) return start;
  Node stop = bound();
  return node_at(first, Syntax::Slice, std::move(start), std::move(stop),
                 in.accept(":") ? bound() : node_at(first, Syntax::None));
}

Node parse_index(Parser& in, const Token& owner) {
  Node index = node_at(owner, Syntax::Tuple, parse_slice(in));
  const bool is_single = !in.is_at(",") && index[0].kind != Syntax::Star;
  while (in.accept(",") && !in.is_at("]")) index.kids.push_back(parse_slice(in));
  in.expect("]");
  return std::move(is_single ? index.kids[0] : index);
}

Node parse_primary(Parser& in) {
  const Token& first = in.peek();
  const Parser::Chain chain(in);
  for (Node node = parse_atom(in);; chain.link()) {
    if (in.accept(".")) {
      node =
          with(&Node::name, in.identifier(in.expect_name().text), node_at(first, Syntax::Attribute, std::move(node)));
    } else if (in.accept("(")) {
      node = node_at(first, Syntax::Call, std::move(node));
      parse_arguments(in, node);
    } else if (in.accept("[")) {
      node = node_at(first, Syntax::Subscript, std::move(node), parse_index(in, first));
    } else {
      return node;
    }
  }
}

Node parse_prefixed(Parser& in, Precedence least) {
  const Token& first = in.peek();
  if (least <= Precedence::Not && in.accept("not")) {
    const Parser::Level level(in);
    return node_at(first, Syntax::Not, parse_operation(in, Precedence::Not));
  }
  if (in.accept("-") || in.accept("+") || in.accept("~")) {
    const Parser::Level level(in);
    return with(&Node::op, operator_spelled(first.text),
                node_at(first, Syntax::Unary, parse_operation(in, Precedence::Sign)));
  }
  if (!in.accept("await")) return parse_primary(in);
  note_await(in, first);
  return in.unsupported(first, "await", parse_primary(in));
}

Node parse_comparisons(Parser& in, const Token& first, Node left) {
  Node result = node_at(first, Syntax::Comparison, std::move(left));
  while (precedence_of(in.peek()) == Precedence::Comparison) {
    const Token& symbol = in.take();
    if (symbol.is("not")) in.expect("in");
    const bool is_not = symbol.is("is") && in.accept("not");
    const Token& operand = in.peek();
    result.kids.push_back(node_at(operand, Syntax::Unary, parse_operation(in, Precedence::BitOr)));
    result.kids.back().op = is_not ? Operator::IsNot : operator_spelled(symbol.is("not") ? "not in" : symbol.text);
  }
  return result;
}

Node parse_infix(Parser& in, const Token& first, Node left, Precedence precedence) {
  const Parser::Level level(in);
  if (precedence == Precedence::Comparison) return parse_comparisons(in, first, std::move(left));
  const Token& symbol = in.take();
  Node right = parse_operation(in, precedence == Precedence::Power ? Precedence::Sign : above(precedence));
  if (precedence <= Precedence::And)
    return node_at(first, symbol.is("or") ? Syntax::Or : Syntax::And, std::move(left), std::move(right));
  return with(&Node::op, operator_spelled(symbol.text),
              node_at(first, Syntax::Binary, std::move(left), std::move(right)));
}

Node parse_operation(Parser& in, Precedence least) {
  const Token& first = in.peek();
  const Parser::Chain chain(in);
  Node node = parse_prefixed(in, least);
  for (Precedence next{}; (next = precedence_of(in.peek())) >= least; chain.link())
    node = parse_infix(in, first, std::move(node), next);
  return node;
}

Node parse_conditional(Parser& in, const Token& first, Node then) {
  Node condition = parse_operation(in, Precedence::Or);
  in.expect("else");
  return node_at(first, Syntax::Conditional, std::move(condition), std::move(then), parse_expression(in));
}

Node parse_star_expression(Parser& in) { return in.is_at("*") ? parse_star_operand(in) : parse_expression(in); }

Node parse_yield(Parser& in) {
  const Token& keyword = in.take();
  if (!in.context.is_function) Parser::fail_at(keyword, "`yield` is outside any function");
  ++in.context.yields;
  if (in.accept("from")) {
    if (in.context.is_async) Parser::fail_at(keyword, "`yield from` is in an async function");
    return node_at(keyword, Syntax::YieldFrom, parse_expression(in));
  }
  return node_at(keyword, Syntax::Yield,
                 starts_expression(in.peek()) ? unstarred(parse_expressions(in)) : node_at(keyword, Syntax::None));
}

}  // namespace

bool starts_expression(const Token& token) {
  constexpr auto kOpeners = std::to_array<std::string_view>(
      {"(", "[", "{", "-", "+", "~", "*", "...", "None", "True", "False", "not", "lambda", "await"});
  return token.kind == Token::Kind::Name || token.kind == Token::Kind::Number ||
         token.kind == Token::Kind::StringStart ||
         (token.kind == Token::Kind::Symbol && std::ranges::count(kOpeners, token.text) > 0);
}

Node parse_expression(Parser& in) {
  const Parser::Level level(in);
  if (in.is_at("lambda")) return parse_lambda(in);
  const Token& first = in.peek();
  Node node = parse_operation(in, Precedence::Or);
  if (in.accept("if")) node = parse_conditional(in, first, std::move(node));
  return node;
}

Node parse_disjunction(Parser& in) {
  const Parser::Level level(in);
  return parse_operation(in, Precedence::Or);
}

Node parse_named_expression(Parser& in) {
  if (!in.peek(1).is(":=")) return parse_expression(in);
  const Token& name = in.expect_name();
  in.take();
  Node walrus = node_at(name, Syntax::Walrus, in.named(name), parse_expression(in));
  require_assignable(walrus[0]);
  return walrus;
}

Node parse_star_operand(Parser& in) {
  const Parser::Level level(in);
  const Token& first = in.peek();
  const bool has_star = in.accept("*");
  Node operand = parse_operation(in, Precedence::BitOr);
  return has_star ? node_at(first, Syntax::Star, std::move(operand)) : operand;
}

Node parse_tuple(Parser& in, Node (*parse_item)(Parser&)) {
  const Token& first = in.peek();
  Node node = parse_item(in);
  if (in.is_at(",")) node = node_at(first, Syntax::Tuple, std::move(node));
  while (in.accept(",") && starts_expression(in.peek())) node.kids.push_back(parse_item(in));
  return node;
}

Node parse_expressions(Parser& in) { return parse_tuple(in, parse_star_expression); }

Node parse_value(Parser& in) { return in.is_at("yield") ? parse_yield(in) : parse_expressions(in); }

Node unstarred(Node node) {
  if (node.kind == Syntax::Star) Parser::fail_at(node, "a starred expression stands only in a tuple, a list or a call");
  return node;
}

void note_await(Parser& in, const Token& keyword) {
  if (!in.context.is_async && !in.stray_await) in.stray_await = &keyword;
}

}  // namespace shapeproof::python
