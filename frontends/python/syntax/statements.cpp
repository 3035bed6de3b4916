#include <ranges>
#include <span>
#include <unordered_map>

#include "concrete.h"

namespace shapeproof::python {
namespace {

Node convert_statement(const Concrete& node);

Node body_of(const Concrete& node) { return node ? convert_block(node.field("body")) : Node(); }

Node child_or(const Concrete& node, size_t index, Node fallback = {}) {
  const std::vector<Concrete> children = node.children();
  return index < children.size() ? convert_expression(children[index]) : std::move(fallback);
}

Node assignment(const Concrete& node) {
  Node result = node.to(Syntax::Assign);
  Concrete value = node;
  for (; value && value.type() == "assignment"; value = value.field("right"))
    result.kids.push_back(field_of(value, "left"));
  result.kids.push_back(convert_expression(value));
  const Concrete annotation = node.field("type");
  if (!annotation) return result;
  const Name name = result[0].kind == Syntax::Name ? result[0].name : Name();
  Node steps = value ? node.to(Syntax::Block, std::move(result)) : node.to(Syntax::Block);
  if (!node.is_in_function()) add_annotation(steps, annotation);
  if (!name.is_empty()) {
    steps.kids.push_back(node.named(Syntax::Annotate, name.text()));
    steps.kids.back().text = annotation.text();
  }
  return steps.kids.size() == 1 ? std::move(steps.kids[0]) : std::move(steps);
}

Node augmented_assignment(const Concrete& node) {
  Node result = node.to(Syntax::Augment, field_of(node, "left"), field_of(node, "right"));
  const std::string_view symbol = node.field("operator").type();
  result.op = operator_spelled(symbol.substr(0, symbol.size() - 1));
  return result;
}

Node expression_statement(const Concrete& node) {
  const std::vector<Concrete> parts = node.children();
  if (parts.size() == 1) return convert_statement(parts[0]);
  Node tuple = node.to(Syntax::Tuple);
  for (const Concrete& part : parts) tuple.kids.push_back(convert_expression(part));
  return tuple;
}

Node if_statement(const Concrete& written) {
  constexpr size_t kMaxBranches = 300;
  if (written.child_count() > kMaxBranches) return written.unsupported("a chain of more than 300 branches", true);
  const Concrete node = written.chained(written.child_count());
  const std::vector<Concrete> clauses = node.children();
  Node otherwise;
  const auto wrap = [&](const Concrete& clause) {
    return clause.to(Syntax::If, field_of(clause, "condition"), convert_block(clause.field("consequence")),
                     std::move(otherwise));
  };
  for (const Concrete& clause : std::views::reverse(clauses)) {
    if (clause.type() == "else_clause") otherwise = body_of(clause);
    if (clause.type() == "elif_clause") otherwise = wrap(clause);
  }
  return wrap(node);
}

/// A node whose first kids are the `b` and the `a` of `a as b`.
Node with_alias(const Concrete& at, Syntax kind, Concrete written) {
  if (written.type() == "parenthesized_expression") written = written.children().at(0);
  if (written.type() != "as_pattern") return at.to(kind, Node(), convert_expression(written));
  return at.to(kind, field_of(written, "alias"), child_or(written, 0));
}

Node try_statement(const Concrete& node) {
  Node result = node.to(Syntax::Try, body_of(node), node.to(Syntax::Block), Node(), Node());
  for (const Concrete& clause : node.children()) {
    if (clause.type() == "else_clause") result.kids[2] = body_of(clause);
    if (clause.type() == "finally_clause") result.kids[3] = convert_block(clause.children().at(0));
    if (clause.type() != "except_clause") continue;
    const std::vector<Concrete> parts = clause.children();
    if (clause.has_token("*") || clause.has_token(",")) return node.unsupported("this form of except", true);
    Node handler =
        parts.size() > 1 ? with_alias(clause, Syntax::Handler, parts[0]) : clause.to(Syntax::Handler, Node(), Node());
    if (parts.size() > 2) handler.kids[0] = convert_expression(parts[1]);
    handler.kids.push_back(convert_block(parts.back()));
    result.kids[1].kids.push_back(std::move(handler));
  }
  return result;
}

Node with_statement(const Concrete& written) {
  const Concrete node = written.chained(written.children().at(0).child_count());
  Node body = body_of(node);
  const std::vector<Concrete> items = node.children().at(0).children();
  for (const Concrete& item : std::views::reverse(items)) {
    Node with = with_alias(item, Syntax::With, item.field("value"));
    with.kids.push_back(std::move(body));
    body = std::move(with);
  }
  return body;
}

/// A `def` or a `class` is an assignment, with its decorators as calls.
Node definition(const Concrete& written) {
  const bool is_decorated = written.type() == "decorated_definition";
  const Concrete node =
      (is_decorated ? written.chained(written.child_count()).field("definition") : written).with_type_parameters();
  const std::string_view name = node.field("name").text();
  Node value = node.to(Syntax::Class);
  if (node.has_token("async")) {
    value.kind = Syntax::Unsupported;
    value.text = "async";
  } else if (node.type() == "function_definition") {
    value = convert_function(node, name, body_of(node.in_function()));
  } else {
    const Concrete bases = node.field("superclasses");
    for (const Concrete& base : bases ? bases.children() : std::vector<Concrete>{})
      value.kids.push_back(convert_expression(base));
    value.code = make_code(Name(name), {}, body_of(node.in_class(name)));
  }
  const std::vector<Concrete> decorators = is_decorated ? written.children() : std::vector<Concrete>{};
  for (const Concrete& decorator : std::views::reverse(decorators)) {
    if (decorator.type() == "decorator") value = decorator.to(Syntax::Call, child_or(decorator, 0), std::move(value));
  }
  return node.to(Syntax::Assign, node.named(Syntax::Name, name), std::move(value));
}

Node alias(const Concrete& node) {
  const bool is_renamed = node.type() == "aliased_import";
  const std::string_view imported =
      is_renamed ? node.field("name").text() : node.text().substr(0, node.text().find('.'));
  Node result = node.named(Syntax::Alias, is_renamed ? node.field("alias").text() : imported);
  result.text = imported.find('.') == std::string_view::npos ? node.identifier(imported).text() : imported;
  return result;
}

Node import_statement(const Concrete& node) {
  Node result = node.to(Syntax::Block);
  for (const Concrete& module : node.children()) {
    result.kids.push_back(module.to(Syntax::Import, alias(module)));
    result.kids.back().text = module.type() == "aliased_import" ? module.field("name").text() : module.text();
  }
  return result;
}

Node import_from_statement(const Concrete& node) {
  const std::vector<Concrete> parts = node.children();
  const std::string_view module = parts.at(0).text();
  const size_t dots = std::min(module.find_first_not_of('.'), module.size());
  Node result = node.to(Syntax::ImportFrom);
  result.text = module.substr(dots);
  result.integer = static_cast<int64_t>(dots);
  for (const Concrete& name : std::span(parts).subspan(1)) {
    if (name.type() != "wildcard_import") result.kids.push_back(alias(name));
  }
  return result;
}

template <Syntax kKind>
Node declaration(const Concrete& node) {
  Node result = node.to(Syntax::Block);
  for (const Concrete& name : node.children()) result.kids.push_back(name.named(kKind, name.text()));
  return result;
}

Node assert_statement(const Concrete& node) {
  Node result = node.to(Syntax::Assert, child_or(node, 0), child_or(node, 1));
  result.text = node.children().at(0).text();
  return result;
}

Node convert_statement(const Concrete& node) {
  using C = const Concrete&;
  static const std::unordered_map<std::string_view, Node (*)(C)> converters{
      {"expression_statement", expression_statement},
      {"assignment", assignment},
      {"augmented_assignment", augmented_assignment},
      {"if_statement", if_statement},
      {"while_statement",
       [](C n) { return n.to(Syntax::While, field_of(n, "condition"), body_of(n), body_of(n.field("alternative"))); }},
      {"for_statement",
       [](C n) {
         return n.to(Syntax::For, field_of(n, "left"), field_of(n, "right"), body_of(n),
                     body_of(n.field("alternative")));
       }},
      {"try_statement", try_statement},
      {"with_statement", with_statement},
      {"match_statement", convert_match},
      {"function_definition", definition},
      {"class_definition", definition},
      {"decorated_definition", definition},
      {"import_statement", import_statement},
      {"import_from_statement", import_from_statement},
      {"future_import_statement", [](C n) { return n.to(Syntax::Block); }},
      {"global_statement", declaration<Syntax::Global>},
      {"nonlocal_statement", declaration<Syntax::Nonlocal>},
      {"return_statement", [](C n) { return n.to(Syntax::Return, child_or(n, 0, n.to(Syntax::None))); }},
      {"raise_statement", [](C n) { return n.to(Syntax::Raise, child_or(n, 0)); }},
      {"delete_statement", [](C n) { return n.to(Syntax::Delete, child_or(n, 0)); }},
      {"assert_statement", assert_statement},
      {"pass_statement", [](C n) { return n.to(Syntax::Block); }},
      {"break_statement", [](C n) { return n.to(Syntax::Break); }},
      {"continue_statement", [](C n) { return n.to(Syntax::Continue); }},
  };
  const std::string_view type = node.type();
  if (const auto found = converters.find(type); found != converters.end()) return found->second(node);
  if (!type.ends_with("_statement")) return convert_expression(node);
  return node.unsupported("the " + std::string(type.substr(0, type.find('_'))) + " statement", true);
}

}  // namespace

Node convert_block(const Concrete& node) {
  if (!node) return {};
  Node block = node.to(Syntax::Block);
  for (const Concrete& statement : node.children()) block.kids.push_back(convert_statement(statement));
  return block;
}

}  // namespace shapeproof::python
