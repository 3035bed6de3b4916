// Modules, blocks, and the statements that have blocks.
#include <ranges>

#include "parser.h"

namespace shapeproof::python {
namespace {

Node parse_else(Parser& in) { return in.accept("else") ? parse_block(in) : Node(); }

Node parse_if(Parser& in, const Token& keyword) {
  const Parser::Chain chain(in);
  std::vector<Node> branches;
  do {
    Node& branch = branches.emplace_back(node_at(in.last(), Syntax::If));
    branch.kids.push_back(parse_named_expression(in));
    branch.kids.push_back(parse_block(in));
  } while (in.accept("elif"));
  return nested_branches(in, keyword, std::move(branches), parse_else(in));
}

Node with_loop_blocks(Parser& in, Node loop) {
  const bool was_loop = std::exchange(in.context.is_loop, true);
  loop.kids.push_back(parse_block(in));
  in.context.is_loop = was_loop;
  loop.kids.push_back(parse_else(in));
  return loop;
}

Node parse_while(Parser& in, const Token& keyword) {
  return with_loop_blocks(in, node_at(keyword, Syntax::While, parse_named_expression(in)));
}

Node parse_for(Parser& in, const Token& keyword) {
  Node targets = parse_targets(in);
  return with_loop_blocks(in, node_at(keyword, Syntax::For, std::move(targets), unstarred(parse_expressions(in))));
}

Node parse_handler(Parser& in, const Token& keyword) {
  Node handler = node_at(keyword, Syntax::Handler, Node(), Node());
  if (keyword.is("*") || !in.is_at(":")) {
    Node& types = handler.kids[1] = parse_expression(in);
    if (in.is_at(",")) {
      in.needs_version(keyword, "3.14");
      types = node_at(keyword, Syntax::Tuple, std::move(types));
      while (in.accept(",") && !in.is_at(":")) types.kids.push_back(parse_expression(in));
    } else if (in.accept("as")) {
      require_assignable(handler.kids[0] = in.named(in.expect_name()));
    }
  }
  handler.kids.push_back(parse_block(in));
  return handler;
}

Node parse_try(Parser& in, const Token& keyword) {
  Node result = node_at(keyword, Syntax::Try, parse_block(in), node_at(keyword, Syntax::Block), Node(), Node());
  std::vector<Node>& handlers = result.kids[1].kids;
  const bool is_for_groups = in.is_at("except") && in.peek(1).is("*");
  while (in.accept("except")) {
    if (!handlers.empty() && handlers.back()[1].is_missing())
      Parser::fail_at(handlers.back(), "a bare `except` must come last");
    if (in.accept("*") != is_for_groups) Parser::fail_at(in.last(), "one `try` has both `except` and `except*`");
    const size_t yields = in.context.yields;
    handlers.push_back(parse_handler(in, in.last()));
    if (is_for_groups && in.context.yields == yields && may_jump(handlers.back()))
      Parser::fail_at(handlers.back(), "`break`, `continue` and `return` cannot leave an `except*`");
  }
  if (!handlers.empty()) result.kids[2] = parse_else(in);
  if (in.accept("finally")) result.kids[3] = parse_block(in);
  if (handlers.empty() && result[3].is_missing())
    Parser::fail_at(keyword, "the `try` has no `except` and no `finally`");
  return is_for_groups ? in.unsupported(keyword, "this form of except", result) : result;
}

const Token& closing_of(const Token& bracket) {
  const Token* token = &bracket;
  for (int depth = 1; depth > 0; depth += token->nesting()) ++token;
  return *token;
}

/// Whether the parentheses after `with` hold its items, and not just an expression.
bool holds_items(const Token& bracket) {
  const Token& closing = closing_of(bracket);
  if (!(&closing + 1)->is(":") || &closing == &bracket + 1) return false;
  for (const Token* token = &bracket + 1; token != &closing;
       token = (token->nesting() > 0 ? &closing_of(*token) : token) + 1) {
    const bool starts_item = token - 1 == &bracket || (token - 1)->is(",");
    if (token->is("for") || token->is("yield") || token->is(":=") || (starts_item && token->is("*"))) return false;
  }
  return true;
}

Node parse_with(Parser& in, const Token& /*keyword*/) {
  const Parser::Chain chain(in);
  const bool has_parentheses = in.is_at("(") && holds_items(in.peek()) && in.accept("(");
  std::vector<Node> items;
  do {
    const Token& first = in.peek();
    Node& item = items.emplace_back(node_at(first, Syntax::With, Node(), parse_expression(in)));
    if (in.accept("as")) require_assignable(item.kids[0] = parse_star_operand(in));
  } while (in.accept(",") && !(has_parentheses && in.is_at(")")));
  if (has_parentheses) in.expect(")");
  Node body = parse_block(in);
  chain.link(items.size());
  for (Node& item : std::views::reverse(items)) {
    item.kids.push_back(std::move(body));
    body = std::move(item);
  }
  return body;
}

Node parse_async(Parser& in, const Token& keyword) {
  if (!in.is_at("for") && !in.is_at("with")) in.fail("`def`, `for` or `with`");
  note_await(in, keyword);
  const Token& statement = in.take();
  return in.unsupported(keyword, "async", statement.is("for") ? parse_for(in, statement) : parse_with(in, statement));
}

/// `match` is a name too, but no simple statement ends in a colon.
bool starts_match(const Parser& in) {
  if (!in.is_at_soft("match")) return false;
  const Token* token = &in.peek();
  while ((token + 1)->kind != Token::Kind::Newline) ++token;
  return token->is(":");
}

void parse_statement(Parser& in, Node& block) {
  using Parse = Node (*)(Parser&, const Token&);
  constexpr auto kByKeyword = std::to_array<std::pair<std::string_view, Parse>>({
      {"if", parse_if},
      {"for", parse_for},
      {"with", parse_with},
      {"try", parse_try},
      {"while", parse_while},
      {"async", parse_async},
  });
  if (in.is_at(Token::Kind::Indent)) Parser::fail_at(in.peek(), "its indentation matches no block around it");
  if (starts_definition(in)) return block.kids.push_back(parse_definition(in));
  if (starts_match(in)) return block.kids.push_back(parse_match(in));
  for (const auto& [keyword, parse] : kByKeyword) {
    if (in.is_at(keyword)) return block.kids.push_back(parse(in, in.take()));
  }
  parse_simple_statements(in, block);
}

}  // namespace

Node parse_block(Parser& in) {
  const Parser::Level level(in);
  in.may_import_features = false;
  in.expect(":");
  const bool is_indented = in.accept(Token::Kind::Newline);
  if (is_indented && !in.accept(Token::Kind::Indent)) in.fail("an indented block");
  Node block = node_at(in.peek(), Syntax::Block);
  if (!is_indented) parse_simple_statements(in, block);
  while (is_indented && !in.accept(Token::Kind::Dedent)) parse_statement(in, block);
  return block;
}

Node nested_branches(Parser& in, const Token& first, std::vector<Node> branches, Node otherwise) {
  constexpr size_t kMaxBranches = 300;
  if (branches.size() > kMaxBranches) {
    branches.push_back(std::move(otherwise));
    return in.unsupported(first, "a chain of more than 300 branches",
                          {.kind = Syntax::Block, .kids = std::move(branches)});
  }
  in.deepen(branches.size());
  for (Node& branch : std::views::reverse(branches)) {
    branch.kids.push_back(std::move(otherwise));
    otherwise = std::move(branch);
  }
  return otherwise;
}

Node parse_lone_expression(std::string_view source) {
  Parser in(source.substr(std::min(source.find_first_not_of(" \t"), source.size())), Annotations::Evaluated);
  if (!starts_expression(in.peek())) in.fail("an expression");
  Node expression = parse_tuple(in, parse_expression);
  in.accept(Token::Kind::Newline);
  if (!in.is_at(Token::Kind::End)) in.fail();
  if (const Token* stray = in.stray_await) Parser::fail_at(*stray, "`await` is outside any async function");
  return in.version_doubt().value_or(std::move(expression));
}

Node parse(std::string_view source, Annotations annotations) {
  Parser in(source, annotations);
  Node module = node_at(in.peek(), Syntax::Block);
  while (!in.is_at(Token::Kind::End)) parse_statement(in, module);
  if (const Token* stray = in.stray_await)
    Parser::fail_at(*stray, "`" + std::string(stray->text) + "` is outside any async function");
  if (in.has_declarations) require_valid_scopes(module);
  if (in.version_doubt()) module.kids.insert(module.kids.begin(), *in.version_doubt());
  return module;
}

}  // namespace shapeproof::python
