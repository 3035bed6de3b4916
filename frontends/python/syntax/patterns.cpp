// `match`, rewritten as a chain of `if`. A pattern becomes a condition that binds its names with `:=`.
#include <algorithm>
#include <set>

#include "identifiers.h"
#include "parser.h"

namespace shapeproof::python {
namespace {

// A capture waits under this prefix until the whole pattern has matched.
constexpr std::string_view kPending = "_?";

struct Pattern {
  /// Makes the condition, once it is known what stands for the subject.
  std::function<Node(const Node&)> condition;
  std::set<std::string> captures{};
  bool always_matches = false;
  bool is_star = false;
};

Pattern parse_pattern(Parser& in);

Node variable(const Token& at, std::string_view name) {
  return with(&Node::name, Name(name), node_at(at, Syntax::Name));
}

Node hidden_variable(const Token& at, const char* purpose) {
  return variable(at, std::string("_.") + purpose + std::to_string(at.line) + ":" + std::to_string(at.column));
}

Node constant(const Token& at, Syntax kind, int64_t value) { return with(&Node::integer, value, node_at(at, kind)); }

Node test(const Token& at, Node left, Operator op, Node right) {
  return node_at(at, Syntax::Comparison, std::move(left),
                 with(&Node::op, op, node_at(at, Syntax::Unary, std::move(right))));
}

/// A tuple with an item is true.
Node binding(const Token& at, std::string_view name, Node value) {
  return node_at(at, Syntax::Tuple, node_at(at, Syntax::Walrus, variable(at, name), std::move(value)));
}

void add_captures(Pattern& whole, const Pattern& part, const Token& at) {
  for (const std::string& name : part.captures) {
    if (!whole.captures.insert(name).second) Parser::fail_at(at, "the pattern binds " + name + " twice");
  }
}

/// A name, or `_`.
Pattern parse_capture(Parser& in) {
  const Token& token = in.expect_name();
  if (token.text == "_")
    return {[&token](const Node& /*subject*/) { return constant(token, Syntax::Bool, 1); }, {}, true};
  const Node target = in.named(token);
  require_assignable(target);
  const std::string& name = target.name.text();
  return {[&token, &name](const Node& subject) { return binding(token, std::string(kPending) + name, subject); },
          {name},
          true};
}

Node parse_signed_number(Parser& in) {
  const auto is_imaginary = [&] { return in.last().text.ends_with('j') || in.last().text.ends_with('J'); };
  const Token& first = in.peek();
  const bool is_negative = in.accept("-");
  if (!in.is_at(Token::Kind::Number)) in.fail("a pattern");
  Node number = parse_number(in);
  if (!is_imaginary() && (in.accept("+") || in.accept("-"))) {
    if (!in.accept(Token::Kind::Number) || !is_imaginary()) Parser::fail_at(first, "a pattern cannot do arithmetic");
    return in.unsupported(first, "a number that is complex");
  }
  return is_negative ? with(&Node::op, Operator::Subtract, node_at(first, Syntax::Unary, std::move(number))) : number;
}

/// A literal, or a dotted name.
Node parse_constant(Parser& in) {
  const Token& first = in.peek();
  if (in.accept("None")) return node_at(first, Syntax::None);
  if (in.accept("True") || in.accept("False")) return constant(first, Syntax::Bool, first.is("True"));
  if (first.kind == Token::Kind::StringStart) {
    if (first.has_prefix("fFtT")) Parser::fail_at(first, "an f-string is no pattern");
    return parse_strings(in);
  }
  if (first.kind != Token::Kind::Name) return parse_signed_number(in);
  const Parser::Chain chain(in);
  Node value = in.named(in.take());
  for (; in.accept("."); chain.link())
    value =
        with(&Node::name, in.identifier(in.expect_name().text), node_at(first, Syntax::Attribute, std::move(value)));
  return value;
}

/// Asks a function of models/_builtin_types/patterns.py for the subject's parts, and matches each of them.
Pattern destructuring(const Token& at, const char* function, std::vector<Node> arguments, std::vector<Pattern> parts) {
  Pattern whole;
  for (const Pattern& part : parts) add_captures(whole, part, at);
  whole.condition = [&at, function, arguments = std::move(arguments), parts = std::move(parts)](const Node& subject) {
    const Node module = node_at(at, Syntax::Call, variable(at, "_patterns"));
    Node call =
        node_at(at, Syntax::Call, with(&Node::name, Name(function), node_at(at, Syntax::Attribute, module)), subject);
    call.kids.insert(call.kids.end(), arguments.begin(), arguments.end());
    const Node found = hidden_variable(at, function);
    Node all =
        test(at, node_at(at, Syntax::Walrus, found, std::move(call)), Operator::IsNot, node_at(at, Syntax::None));
    for (int64_t i = 0; i < std::ssize(parts); ++i) {
      const Node part = node_at(at, Syntax::Subscript, found, constant(at, Syntax::Integer, i));
      all = node_at(at, Syntax::And, std::move(all), parts[i].condition(part));
    }
    return all;
  };
  return whole;
}

/// From after the token that opens it. Without a comma, only square brackets make a sequence.
Pattern parse_sequence(Parser& in, const Token& opening) {
  const Parser::Chain chain(in);
  std::vector<Pattern> items;
  bool has_comma = true;
  for (; has_comma && in.peek().nesting() >= 0 && !in.is_at(":") && !in.is_at("if"); chain.link()) {
    const bool is_star = in.accept("*");
    items.push_back(is_star ? parse_capture(in) : parse_pattern(in));
    items.back().is_star = is_star;
    has_comma = in.accept(",");
  }
  if (items.empty() && opening.nesting() == 0) in.fail("a pattern");
  if (items.size() == 1 && !has_comma && !opening.is("[")) {
    if (items[0].is_star) Parser::fail_at(opening, "a starred pattern stands only in a sequence");
    return std::move(items[0]);
  }
  if (std::ranges::count_if(items, &Pattern::is_star) > 1) Parser::fail_at(opening, "two patterns have a star");
  std::vector arguments{
      constant(opening, Syntax::Integer, std::ssize(items)),
      constant(opening, Syntax::Integer, std::ranges::find_if(items, &Pattern::is_star) - items.begin())};
  return destructuring(opening, "items", std::move(arguments), std::move(items));
}

Pattern parse_mapping(Parser& in, const Token& brace) {
  const Parser::Chain chain(in);
  Node keys = node_at(brace, Syntax::Tuple);
  std::set<std::string_view> literals;
  std::vector<Pattern> parts;
  for (bool has_more = true; has_more && !in.is_at("}"); chain.link()) {
    const Token& first = in.peek();
    if (in.accept("**")) {
      if (in.is_at_soft("_")) in.fail("a name");
      parts.push_back(parse_capture(in));
    } else {
      const Syntax kind = keys.kids.emplace_back(parse_constant(in)).kind;
      if (kind == Syntax::Name) Parser::fail_at(first, "the key in a pattern is a literal or a dotted name");
      if (kind != Syntax::Attribute && !literals.insert(in.text_since(first)).second)
        Parser::fail_at(first, "the pattern has one key twice");
      in.expect(":");
      parts.push_back(parse_pattern(in));
    }
    has_more = in.accept(",") && !first.is("**");
  }
  return destructuring(brace, "values", {std::move(keys)}, std::move(parts));
}

Pattern parse_class_pattern(Parser& in, const Token& first, Node type) {
  const Parser::Chain chain(in);
  Node names = node_at(first, Syntax::Tuple);
  std::set<std::string> keywords;
  std::vector<Pattern> parts;
  for (bool has_more = true; has_more && !in.is_at(")"); chain.link()) {
    Node& name = names.kids.emplace_back(node_at(in.peek(), in.peek(1).is("=") ? Syntax::String : Syntax::None));
    if (name.kind == Syntax::String) {
      name.text = normalized(in.expect_name().text);
      if (!keywords.insert(name.text).second) Parser::fail_at(name, "the pattern has one attribute twice");
      in.take();
    } else if (!keywords.empty()) {
      Parser::fail_at(name, "a positional pattern follows a keyword pattern");
    }
    parts.push_back(parse_pattern(in));
    has_more = in.accept(",");
  }
  return destructuring(first, "attributes", {std::move(type), std::move(names)}, std::move(parts));
}

Pattern parse_closed_pattern(Parser& in) {
  const Token& first = in.peek();
  const auto closed = [&](Pattern pattern) {
    if (in.peek().nesting() >= 0) in.fail();
    in.take();
    return pattern;
  };
  if (in.accept("{")) return closed(parse_mapping(in, first));
  if (in.accept("(") || in.accept("[")) return closed(parse_sequence(in, first));
  const bool is_name = first.kind == Token::Kind::Name;
  if (is_name && (first.text == "_" || (!in.peek(1).is(".") && !in.peek(1).is("(")))) return parse_capture(in);
  Node value = parse_constant(in);
  if (is_name && in.accept("(")) return closed(parse_class_pattern(in, first, std::move(value)));
  const Operator op = value.kind == Syntax::None || value.kind == Syntax::Bool ? Operator::Is : Operator::Equal;
  return {[&first, op, value = std::move(value)](const Node& subject) { return test(first, subject, op, value); }};
}

/// The condition of the first, `and` or `or` that of the second.
Pattern joined(const Token& at, Syntax kind, Pattern first, Pattern second) {
  first.condition = [&at, kind, left = std::move(first.condition), right = std::move(second.condition)](
                        const Node& subject) { return node_at(at, kind, left(subject), right(subject)); };
  return first;
}

Pattern parse_pattern(Parser& in) {
  const Parser::Level level(in);
  const Parser::Chain chain(in);
  const Token& first = in.peek();
  Pattern pattern = parse_closed_pattern(in);
  // A choice costs the stack more than an operator does.
  for (; in.accept("|"); chain.link(2)) {
    if (pattern.always_matches) Parser::fail_at(first, "a pattern that always matches comes before other choices");
    Pattern choice = parse_closed_pattern(in);
    if (choice.captures != pattern.captures) Parser::fail_at(first, "the choices of a pattern bind different names");
    pattern.always_matches = choice.always_matches;
    pattern = joined(first, Syntax::Or, std::move(pattern), std::move(choice));
  }
  if (!in.accept("as")) return pattern;
  if (in.is_at_soft("_")) in.fail("a name");
  Pattern alias = parse_capture(in);
  add_captures(pattern, alias, first);
  return joined(first, Syntax::And, std::move(pattern), std::move(alias));
}

/// An If without its last kid.
Node parse_case(Parser& in, const Node& subject) {
  const Parser::Chain chain(in);
  if (!in.is_at_soft("case")) in.fail("`case`");
  const Token& keyword = in.take();
  const Pattern pattern = parse_sequence(in, keyword);
  chain.link(pattern.captures.size());
  Node condition = pattern.condition(subject);
  for (const std::string& name : pattern.captures) {
    Node bound = binding(keyword, name, variable(keyword, std::string(kPending) + name));
    condition = node_at(keyword, Syntax::And, std::move(condition), std::move(bound));
  }
  const bool has_guard = in.accept("if");
  if (has_guard) condition = node_at(keyword, Syntax::And, std::move(condition), parse_named_expression(in));
  Node branch = node_at(keyword, Syntax::If, std::move(condition), parse_block(in));
  if (pattern.always_matches && !has_guard && !in.is_at(Token::Kind::Dedent))
    Parser::fail_at(keyword, "a pattern that always matches comes before other cases");
  return branch;
}

}  // namespace

Node parse_match(Parser& in) {
  const Parser::Level level(in);
  const Parser::Chain chain(in);
  const Token& keyword = in.take();
  const Node subject = hidden_variable(keyword, "subject");
  Node assignment = node_at(keyword, Syntax::Assign, subject, unstarred(parse_tuple(in, parse_star_named_expression)));
  in.expect(":");
  if (!in.accept(Token::Kind::Newline) || !in.accept(Token::Kind::Indent)) in.fail("an indented block");
  std::vector<Node> cases;
  while (!in.accept(Token::Kind::Dedent)) cases.push_back(parse_case(in, subject));
  return node_at(keyword, Syntax::Block, std::move(assignment), nested_branches(in, keyword, std::move(cases), {}));
}

}  // namespace shapeproof::python
