// `match`, rewritten as a chain of `if`. A pattern becomes a condition that binds its names with `:=`.
#include <ranges>
#include <span>

#include "concrete.h"

namespace shapeproof::python {
namespace {

/// A pattern's tokens and parts: `-1` is two, and `_` is a token.
using Pieces = std::span<const Concrete>;

Node condition_for(Pieces pattern, Node subject);

Node condition_for(const Concrete& pattern, Node subject) { return condition_for({&pattern, 1}, std::move(subject)); }

Node literal(const Concrete& at, Syntax kind, int64_t value) {
  Node node = at.to(kind);
  node.integer = value;
  return node;
}

Node test(const Concrete& at, Node left, Operator op, Node right) {
  Node link = at.to(Syntax::Unary, std::move(right));
  link.op = op;
  return at.to(Syntax::Comparison, std::move(left), std::move(link));
}

/// A tuple with an item is true.
Node binding(const Concrete& at, const std::string& name, Node value) {
  return at.to(Syntax::Tuple, at.to(Syntax::Walrus, at.named(Syntax::Name, name), std::move(value)));
}

// A capture waits under this prefix until the whole pattern has matched.
constexpr std::string_view kPending = "_?";

Node capture(const Concrete& name, Node value) {
  return binding(name, std::string(kPending) + std::string(name.text()), std::move(value));
}

Node with_captures_bound(const Concrete& at, const Node& condition) {
  Node all = condition;
  for_each_bound_name(condition, [&](Name name) {
    if (name.text().starts_with(kPending))
      all = at.to(Syntax::And, std::move(all),
                  binding(at, name.text().substr(kPending.size()), at.named(Syntax::Name, name.text())));
  });
  return all;
}

Node hidden_variable(const Concrete& at) {
  const Node place = at.to(Syntax::Name);
  return at.named(Syntax::Name,
                  "_." + std::string(at.type()) + std::to_string(place.line) + ":" + std::to_string(place.column));
}

Node value_of(Pieces pieces) {
  const Concrete& last = pieces.back();
  if (pieces.size() == 2) {
    Node negated = last.to(Syntax::Unary, convert_expression(last));
    negated.op = Operator::Subtract;
    return negated;
  }
  if (last.type() != "dotted_name") return convert_expression(last);
  Node value;
  for (const Concrete& part : last.chained(last.child_count()).children()) {
    Node next = part.named(value.is_missing() ? Syntax::Name : Syntax::Attribute, part.text());
    if (!value.is_missing()) next.kids.push_back(std::move(value));
    value = std::move(next);
  }
  return value;
}

std::vector<std::vector<Concrete>> split_at(Pieces pieces, std::string_view separator) {
  std::vector<std::vector<Concrete>> groups(1);
  for (const Concrete& piece : pieces)
    piece.type() == separator ? void(groups.emplace_back()) : groups.back().push_back(piece);
  if (groups.back().empty()) groups.pop_back();
  return groups;
}

Concrete unwrapped(const Concrete& pattern) {
  const std::vector<Concrete> parts = pattern.children_and_tokens();
  return pattern.type() == "case_pattern" && parts.size() == 1 ? parts[0] : pattern;
}

/// Asks a function of library/_builtin_types/patterns.py for the subject's parts, and matches each of them.
Node destructure(const Concrete& at, const char* function, std::vector<Node> arguments,
                 const std::vector<std::vector<Concrete>>& parts) {
  Node callee = at.named(Syntax::Attribute, function);
  callee.kids.push_back(at.to(Syntax::Call, at.named(Syntax::Name, "_patterns")));
  Node call = at.to(Syntax::Call, std::move(callee));
  std::ranges::move(arguments, std::back_inserter(call.kids));
  const Node found = hidden_variable(at);
  Node all = test(at, at.to(Syntax::Walrus, found, std::move(call)), Operator::IsNot, at.to(Syntax::None));
  for (size_t i = 0; i < parts.size(); ++i) {
    Node part = at.to(Syntax::Subscript, found, literal(at, Syntax::Integer, static_cast<int64_t>(i)));
    all = at.to(Syntax::And, std::move(all), condition_for(parts[i], std::move(part)));
  }
  return all;
}

Node sequence_condition(const Concrete& at, const std::vector<Concrete>& items, Node subject) {
  const auto is_star = [](const Concrete& item) { return unwrapped(item).type() == "splat_pattern"; };
  if (items.size() == 1 && at.type() != "list_pattern" && !at.has_token(","))
    return condition_for(items[0], std::move(subject));
  std::vector<std::vector<Concrete>> parts;
  parts.reserve(items.size());
  for (const Concrete& item : items) parts.push_back({item});
  return destructure(at, "items",
                     {std::move(subject), literal(at, Syntax::Integer, std::ssize(items)),
                      literal(at, Syntax::Integer, std::ranges::find_if(items, is_star) - items.begin())},
                     parts);
}

Node mapping_condition(const Concrete& pattern, Node subject) {
  const std::vector<Concrete> pieces = pattern.children_and_tokens();
  Node keys = pattern.to(Syntax::Tuple);
  std::vector<std::vector<Concrete>> parts;
  for (const std::vector<Concrete>& entry : split_at(Pieces(pieces).subspan(1, pieces.size() - 2), ",")) {
    if (entry.size() > 1) keys.kids.push_back(value_of(Pieces(entry).first(entry.size() - 2)));
    parts.push_back({entry.back()});
  }
  return destructure(pattern, "values", {std::move(subject), std::move(keys)}, parts);
}

Node class_condition(const Concrete& pattern, Node subject) {
  const std::vector<Concrete> pieces = pattern.children();
  Node names = pattern.to(Syntax::Tuple);
  std::vector<std::vector<Concrete>> parts;
  for (const Concrete& argument : Pieces(pieces).subspan(1)) {
    std::vector<Concrete> inner = unwrapped(argument).children_and_tokens();
    // The grammar reads `x=1 as y` as `(x=1) as y`.
    if (unwrapped(argument).type() == "as_pattern" && unwrapped(inner.at(0)).type() == "keyword_pattern")
      return pattern.unsupported("`as` after a keyword pattern");
    const bool is_keyword = unwrapped(argument).type() == "keyword_pattern";
    names.kids.push_back(argument.to(is_keyword ? Syntax::String : Syntax::None));
    if (is_keyword) names.kids.back().text = inner.at(0).text();
    parts.push_back(is_keyword ? std::vector(inner.begin() + 2, inner.end()) : std::vector{argument});
  }
  return destructure(pattern, "attributes", {std::move(subject), value_of({pieces.data(), 1}), std::move(names)},
                     parts);
}

Node condition_for(Pieces pattern, Node subject) {
  const Concrete& node = pattern.back();
  const std::string_view type = node.type();
  const std::vector<Concrete> pieces = node.children_and_tokens();
  if (type == "_") return literal(node, Syntax::Bool, 1);
  if (type == "case_pattern") return condition_for(pieces, std::move(subject));
  if (type == "splat_pattern") return condition_for(pieces.back(), std::move(subject));
  if (type == "identifier" || (type == "dotted_name" && pieces.size() == 1)) return capture(node, std::move(subject));
  if (type == "as_pattern")
    return node.to(Syntax::And, condition_for(pieces.at(0), subject), capture(pieces.back(), subject));
  if (type == "list_pattern" || type == "tuple_pattern")
    return sequence_condition(node, node.children(), std::move(subject));
  if (type == "dict_pattern") return mapping_condition(node, std::move(subject));
  if (type == "class_pattern") return class_condition(node, std::move(subject));
  if (type == "union_pattern") {
    Node any = literal(node, Syntax::Bool, 0);
    for (const std::vector<Concrete>& choice : split_at(pieces, "|"))
      any = node.to(Syntax::Or, std::move(any), condition_for(choice, subject));
    return any;
  }
  const bool is_singleton = type == "none" || type == "true" || type == "false";
  return test(node, std::move(subject), is_singleton ? Operator::Is : Operator::Equal, value_of(pattern));
}

}  // namespace

Node convert_match(const Concrete& node) {
  // Each case and each part of a pattern nests the result one level deeper.
  constexpr size_t kMaxSize = 300;
  const std::vector<Concrete> cases = node.field("body").children();
  const auto is_huge = [](const Concrete& clause) {
    const std::string_view header =
        clause.text().substr(0, clause.text().size() - clause.field("consequence").text().size());
    return std::ranges::count(header, ',') + std::ranges::count(header, '|') > static_cast<ptrdiff_t>(kMaxSize);
  };
  if (cases.size() > kMaxSize || std::ranges::any_of(cases, is_huge)) return node.unsupported("so large a match", true);

  const std::vector<Concrete> parts = node.children();
  Node value = node.to(Syntax::Tuple);
  for (const Concrete& part : Pieces(parts).first(parts.size() - 1)) value.kids.push_back(convert_expression(part));
  if (!node.has_token(",")) value = Node(value[0]);
  const Node subject = hidden_variable(node);
  Node chain;
  for (const Concrete& written : std::views::reverse(cases)) {
    const Concrete clause = written.chained(cases.size());
    std::vector<Concrete> patterns = clause.children();
    std::erase_if(patterns, [](const Concrete& part) { return part.type() != "case_pattern"; });
    Node condition = with_captures_bound(clause, sequence_condition(clause, patterns, subject));
    if (const Concrete guard = clause.field("guard"))
      condition = clause.to(Syntax::And, std::move(condition), convert_expression(guard.children().at(0)));
    chain = clause.to(Syntax::If, std::move(condition), convert_block(clause.field("consequence")), std::move(chain));
  }
  return node.to(Syntax::Block, node.to(Syntax::Assign, subject, std::move(value)), std::move(chain));
}

}  // namespace shapeproof::python
