// The statements that have no block.
#include <algorithm>

#include "identifiers.h"
#include "parser.h"

namespace shapeproof::python {
namespace {

Node parse_annotated(Parser& in, const Token& first, Node target) {
  if (target.kind == Syntax::Tuple || target.kind == Syntax::List)
    Parser::fail_at(first, "only one target can be annotated");
  require_assignable(target);
  const Name name = target.kind == Syntax::Name && !first.is("(") ? target.name : Name();
  Node annotation = parse_annotation(in, name);
  Node steps = node_at(first, Syntax::Block);
  if (in.accept("="))
    steps.kids.push_back(node_at(first, Syntax::Assign, std::move(target), unstarred(parse_value(in))));
  // Of the modules that skip them, only the classes need them: a dataclass lists its fields so.
  const bool is_stored = !in.context.is_function && (!in.context.is_module || in.annotations == Annotations::Evaluated);
  if (!name.is_empty()) steps.kids.push_back(with(&Node::name, name, node_at(first, Syntax::Annotate)));
  if (is_stored) (name.is_empty() ? steps : steps.kids.back()).kids.push_back(std::move(annotation));
  return std::move(steps.kids.size() == 1 ? steps.kids[0] : steps);
}

bool is_augmenting(const Token& token) {
  return token.kind == Token::Kind::Symbol && token.text.size() > 1 && token.text.ends_with('=') && !token.is(":=");
}

Node parse_augmented(Parser& in, const Token& first, Node target) {
  if (target.kind == Syntax::Tuple || target.kind == Syntax::List)
    Parser::fail_at(first, "only one target can be augmented");
  if (target.kind != Syntax::Attribute) require_assignable(target);
  const std::string_view symbol = in.take().text;
  return with(&Node::op, operator_spelled(symbol.substr(0, symbol.size() - 1)),
              node_at(first, Syntax::Augment, std::move(target), unstarred(parse_value(in))));
}

Node parse_expression_statement(Parser& in) {
  const Token& first = in.peek();
  Node node = unstarred(parse_value(in));
  if (in.accept(":")) return parse_annotated(in, first, std::move(node));
  if (is_augmenting(in.peek())) return parse_augmented(in, first, std::move(node));
  if (!in.is_at("=")) return node;
  Node assignment = node_at(first, Syntax::Assign, std::move(node));
  while (in.accept("=")) {
    require_assignable(assignment.kids.back());
    assignment.kids.push_back(unstarred(parse_value(in)));
  }
  return assignment;
}

std::string parse_dotted_name(Parser& in) {
  std::string name = normalized(in.expect_name().text);
  while (in.accept(".")) name += '.' + normalized(in.expect_name().text);
  return name;
}

/// What follows the name of a module or of one of its members. `import a.b` binds `a` to `a`.
Node parse_alias(Parser& in, const Token& first, const std::string& name) {
  const bool is_renamed = in.accept("as");
  const std::string imported = is_renamed ? name : name.substr(0, name.find('.'));
  Node alias =
      with(&Node::name, in.identifier(is_renamed ? in.expect_name().text : imported), node_at(first, Syntax::Alias));
  alias.text = imported.find('.') == std::string::npos ? in.identifier(imported).text() : imported;
  require_bindable(alias, alias.name);
  return alias;
}

Node parse_import(Parser& in, const Token& keyword) {
  Node imports = node_at(keyword, Syntax::Block);
  do {
    const Token& first = in.peek();
    const std::string module = parse_dotted_name(in);
    imports.kids.push_back(with(&Node::text, module, node_at(first, Syntax::Import, parse_alias(in, first, module))));
  } while (in.accept(","));
  return imports;
}

void turn_on_features(Parser& in, const Node& import) {
  constexpr auto kFeatures = std::to_array<std::string_view>(
      {"absolute_import", "annotations", "barry_as_FLUFL", "division", "generator_stop", "generators", "nested_scopes",
       "print_function", "unicode_literals", "with_statement"});
  if (!in.may_import_features) Parser::fail_at(import, "imports from __future__ must come first in the file");
  if (import.kids.empty()) Parser::fail_at(import, "__future__ has no feature *");
  for (const Node& feature : import.kids) {
    if (std::ranges::count(kFeatures, feature.text) == 0)
      Parser::fail_at(import, "__future__ has no feature " + feature.text);
    if (feature.text == "annotations") in.postpones_annotations = true;
  }
}

Node parse_import_from(Parser& in, const Token& keyword) {
  Node import = node_at(keyword, Syntax::ImportFrom);
  while (in.accept(".") || in.accept("...")) import.integer += std::ssize(in.last().text);
  if (import.integer == 0 || !in.is_at("import")) import.text = parse_dotted_name(in);
  in.expect("import");
  if (in.accept("*")) {
    if (!in.context.is_module) Parser::fail_at(keyword, "`import *` is inside a function or a class");
    return import;
  }
  const bool has_parentheses = in.accept("(");
  do {
    const Token& name = in.expect_name();
    import.kids.push_back(parse_alias(in, name, normalized(name.text)));
  } while (in.accept(",") && !(has_parentheses && in.is_at(")")));
  if (has_parentheses) in.expect(")");
  return import;
}

Node parse_declaration(Parser& in, const Token& keyword) {
  in.has_declarations = true;
  Node names = node_at(keyword, Syntax::Block);
  do {
    names.kids.push_back(in.named(in.expect_name(), keyword.is("global") ? Syntax::Global : Syntax::Nonlocal));
  } while (in.accept(","));
  return names;
}

Node parse_return(Parser& in, const Token& keyword) {
  if (!in.context.is_function) Parser::fail_at(keyword, "`return` is outside any function");
  if (!starts_expression(in.peek())) return node_at(keyword, Syntax::Return, node_at(keyword, Syntax::None));
  in.context.returned_value = &keyword;
  return node_at(keyword, Syntax::Return, unstarred(parse_expressions(in)));
}

Node parse_jump(Parser& in, const Token& keyword) {
  if (!in.context.is_loop) Parser::fail_at(keyword, "`" + std::string(keyword.text) + "` is outside any loop");
  return node_at(keyword, keyword.is("break") ? Syntax::Break : Syntax::Continue);
}

Node parse_raise(Parser& in, const Token& keyword) {
  if (!starts_expression(in.peek())) return node_at(keyword, Syntax::Raise, Node());
  Node raise = node_at(keyword, Syntax::Raise, parse_expression(in));
  if (in.accept("from")) raise.kids.push_back(parse_expression(in));
  return raise;
}

Node parse_delete(Parser& in, const Token& keyword) {
  Node statement = node_at(keyword, Syntax::Delete, parse_tuple(in, parse_star_operand));
  require_deletable(statement[0]);
  return statement;
}

Node parse_assert(Parser& in, const Token& keyword) {
  const Token& first = in.peek();
  Node statement = node_at(keyword, Syntax::Assert, parse_expression(in));
  statement.text = in.text_since(first);
  statement.kids.push_back(in.accept(",") ? parse_expression(in) : Node());
  return statement;
}

Node parse_simple_statement(Parser& in) {
  using Parse = Node (*)(Parser&, const Token&);
  constexpr auto kByKeyword = std::to_array<std::pair<std::string_view, Parse>>({
      {"return", parse_return},
      {"import", parse_import},
      {"from", parse_import_from},
      {"raise", parse_raise},
      {"assert", parse_assert},
      {"pass", [](Parser& /*in*/, const Token& keyword) { return node_at(keyword, Syntax::Block); }},
      {"break", parse_jump},
      {"continue", parse_jump},
      {"del", parse_delete},
      {"global", parse_declaration},
      {"nonlocal", parse_declaration},
  });
  if (in.is_at_soft("type") && in.peek(1).kind == Token::Kind::Name) return parse_type_alias(in);
  if (in.is_at_soft("lazy") && (in.peek(1).is("import") || in.peek(1).is("from"))) in.needs_version(in.take(), "3.15");
  for (const auto& [keyword, parse] : kByKeyword) {
    if (in.is_at(keyword)) return parse(in, in.take());
  }
  return parse_expression_statement(in);
}

}  // namespace

void parse_simple_statements(Parser& in, Node& block) {
  do {
    Node statement = parse_simple_statement(in);
    if (statement.kind == Syntax::ImportFrom && statement.text == "__future__" && statement.integer == 0) {
      turn_on_features(in, statement);
      statement = node_at(statement, Syntax::Block);
    } else if (statement.kind != Syntax::String || !block.kids.empty()) {
      in.may_import_features = false;
    }
    block.kids.push_back(std::move(statement));
  } while (in.accept(";") && !in.is_at(Token::Kind::Newline));
  if (!in.accept(Token::Kind::Newline)) in.fail();
}

}  // namespace shapeproof::python
