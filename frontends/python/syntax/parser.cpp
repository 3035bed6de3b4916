#include "parser.h"

#include "identifiers.h"

namespace shapeproof::python {
namespace {

constexpr size_t kMaxHeight = 1000;
constexpr size_t kLongestQuote = 40;

std::string described(const Token& token) {
  switch (token.kind) {
    case Token::Kind::Newline: return "the end of the line";
    case Token::Kind::Indent: return "an indented line";
    case Token::Kind::Dedent:
    case Token::Kind::End: return "the end of the block";
    case Token::Kind::Name:
    case Token::Kind::Symbol:
      return token.text.size() <= kLongestQuote ? "`" + std::string(token.text) + "`" : "a name";
    default: return token.kind == Token::Kind::Number ? "a number" : "a string";
  }
}

}  // namespace

const Token& Parser::expect(std::string_view symbol) {
  if (!is_at(symbol)) fail("`" + std::string(symbol) + "`");
  return take();
}

const Token& Parser::expect_name() {
  if (!is_at(Token::Kind::Name)) fail("a name");
  return take();
}

void Parser::fail(std::string_view expected) const {
  const std::string cause = expected.empty() ? described(peek()) + " is out of place"
                                             : "expected " + std::string(expected) + ", not " + described(peek());
  fail_at(peek(), "this is not valid Python: " + cause);
}

Name Parser::identifier(std::string_view written) const { return mangled(normalized(written), context.class_name); }

Node Parser::named(const Token& name, Syntax kind) const {
  return with(&Node::name, identifier(name.text), node_at(name, kind));
}

Node Parser::unsupported(const Token& first, std::string what, const Node& read) const {
  Node targets = node_at(first, Syntax::Tuple);
  for_each_bound_name(
      read, [&](Name name) { targets.kids.push_back(with(&Node::name, name, node_at(first, Syntax::Name))); });
  Node node = with(&Node::text, std::move(what), node_at(first, Syntax::Unsupported, std::move(targets)));
  for (const Token& token : std::span(&first, &peek())) {
    if (token.kind == Token::Kind::Name) node.kids.push_back(named(token));
  }
  if (may_jump(read)) node.kids.push_back(node_at(first, Syntax::Return));
  return node;
}

void Parser::needs_version(const Token& at, const char* version) {
  if (version_doubt_) return;
  version_doubt_ =
      with(&Node::text, std::string("syntax that needs Python ") + version, node_at(at, Syntax::Unsupported));
}

Parser::Level::Level(Parser& parser) : parser_(parser) {
  if (parser.depth_ == kMaxNesting) throw nested_too_deeply(parser.peek().line);
  parser.height_ = std::max(parser.height_, ++parser.depth_);
}

void Parser::deepen(size_t levels) {
  height_ += levels;
  if (height_ > kMaxHeight)
    throw beyond_limit(peek().line, "it chains more than 1000 operators, branches, clauses or decorators");
}

}  // namespace shapeproof::python
