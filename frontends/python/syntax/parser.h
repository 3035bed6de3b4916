// A recursive descent over Python 3.12's grammar, straight to our tree. It refuses what CPython does not compile, since
// that is an error of the user's, and nothing else. This is what the files for each part of the grammar share.
#pragma once

#include <optional>
#include <span>

#include "errors.h"
#include "tokens.h"
#include "tree.h"

namespace shapeproof::python {

/// A node of ours, at the place of a token or of another node.
template <class Place, class... Kids>
Node node_at(const Place& place, Syntax kind, Kids&&... kids) {
  Node node{kind, place.line, place.column};
  node.kids.reserve(sizeof...(kids));
  (node.kids.push_back(std::forward<Kids>(kids)), ...);
  return node;
}

/// The same node, with one more field set.
template <class T>
Node with(T Node::* field, std::type_identity_t<T> value, Node node) {
  node.*field = std::move(value);
  return node;
}

/// What encloses the code that is being read.
struct Context {
  std::string_view class_name{};  ///< Of the innermost class.
  std::vector<Name> type_parameters{};
  bool is_module = false;
  bool is_function = false;
  bool is_async = false;
  bool is_loop = false;
  size_t yields = 0;
  const Token* returned_value = nullptr;
};

class Parser {
 public:
  Parser(std::string_view source, Annotations mode) : annotations(mode), tokens_(tokenize(source)) {}

  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  const Token& last() const { return tokens_[at_ - 1]; }
  const Token& take() { return tokens_[at_++]; }
  bool is_at(std::string_view symbol) const { return tokens_[at_].is(symbol); }
  bool is_at(Token::Kind kind) const { return tokens_[at_].kind == kind; }
  bool is_at_soft(std::string_view keyword) const { return is_at(Token::Kind::Name) && peek().text == keyword; }
  template <class Wanted>
  bool accept(Wanted wanted) {
    return is_at(wanted) && (++at_, true);
  }
  const Token& expect(std::string_view symbol);
  const Token& expect_name();
  /// The source from a token to the last one that was taken.
  std::string_view text_since(const Token& first) const { return {first.text.begin(), last().text.end()}; }

  /// What an identifier means here.
  Name identifier(std::string_view written) const;
  Node named(const Token& name, Syntax kind = Syntax::Name) const;

  /// Stands for valid code that we do not follow, which was read from `first` on.
  Node unsupported(const Token& first, std::string what, const Node& read = {}) const;
  /// Notes syntax that is valid or not, depending on the Python that runs it.
  void needs_version(const Token& at, const char* version);
  const std::optional<Node>& version_doubt() const { return version_doubt_; }

  /// These throw SyntaxError.
  [[noreturn]] void fail(std::string_view expected = "") const;
  template <class Place>
  [[noreturn]] static void fail_at(const Place& place, const std::string& cause) {
    throw SyntaxError(place.line, cause);
  }

  /// Held while the parser is one level further in.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    ~Level() { --parser_.depth_; }

   private:
    Parser& parser_;
  };

  /// Held over code that is flat but nests in our tree, like `a + b + c`. Whatever walks the tree recurses.
  class Chain {
   public:
    explicit Chain(Parser& parser) : parser_(parser), outer_(std::exchange(parser.height_, parser.depth_)) {}
    Chain(const Chain&) = delete;
    ~Chain() { parser_.height_ = std::max(parser_.height_, outer_); }
    void link(size_t count = 1) const { parser_.deepen(count); }

   private:
    Parser& parser_;
    size_t outer_;
  };

  /// Puts what the innermost Chain has read so far that much deeper in the tree.
  void deepen(size_t levels);

  Context context{.is_module = true};
  Annotations annotations;
  bool postpones_annotations = false;  ///< As `from __future__ import annotations` asks.
  bool may_import_features = true;     ///< From `__future__`.
  bool has_declarations = false;       ///< `global` or `nonlocal`.
  /// The first `await` outside an async function. A generator expression around it may yet make it valid.
  const Token* stray_await = nullptr;

 private:
  std::vector<Token> tokens_;
  size_t at_ = 0;
  size_t depth_ = 0;
  size_t height_ = 0;
  std::optional<Node> version_doubt_;
};

// expressions.cpp
bool starts_expression(const Token& token);
Node parse_expression(Parser& in);
/// One that is no conditional and no lambda.
Node parse_disjunction(Parser& in);
/// An expression, or `name := expression`.
Node parse_named_expression(Parser& in);
/// An operand of a comparison, with a star before it or not.
Node parse_star_operand(Parser& in);
/// One expression, or a tuple without parentheses. The second also takes `yield`, and both a lone `*a`.
Node parse_expressions(Parser& in);
Node parse_value(Parser& in);
/// Items between commas: the item itself if there is no comma, and else a Tuple.
Node parse_tuple(Parser& in, Node (*parse_item)(Parser&));
Node unstarred(Node node);
void note_await(Parser& in, const Token& keyword);

// displays.cpp
Node parse_display(Parser& in);
/// After the opening parenthesis, up to and with the closing one.
void parse_arguments(Parser& in, Node& call);
Node parse_star_named_expression(Parser& in);

// literals.cpp
Node parse_strings(Parser& in);
Node parse_number(Parser& in);

// targets.cpp
void require_assignable(const Node& target);
void require_deletable(const Node& target);
void require_bindable(const Node& place, Name name);
/// What stands between `for` and `in`.
Node parse_targets(Parser& in);

// definitions.cpp
bool starts_definition(const Parser& in);
Node parse_definition(Parser& in);
Node parse_lambda(Parser& in);
Node parse_type_alias(Parser& in);
/// `name` is that of its parameter.
Node parse_annotation(Parser& in, Name name, Node (*parse_content)(Parser&) = parse_expression);

// simple_statements.cpp
/// Adds the statements of one line to a block.
void parse_simple_statements(Parser& in, Node& block);

// statements.cpp
/// From the colon on.
Node parse_block(Parser& in);
/// A chain of Ifs, each of which has its last kid yet to come.
Node nested_branches(Parser& in, const Token& first, std::vector<Node> branches, Node otherwise);

// patterns.cpp
Node parse_match(Parser& in);

// scopes.cpp
/// Throws SyntaxError where `global` or `nonlocal` is misused.
void require_valid_scopes(const Node& module);

}  // namespace shapeproof::python
