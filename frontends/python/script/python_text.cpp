#include "shapeproof/frontends/python_text.h"

#include <algorithm>
#include <span>

#include "../syntax/tokens.h"
#include "../syntax/tree.h"

namespace shapeproof::pipeline {
namespace {

using python::Node;
using python::Operator;
using python::Syntax;
using python::Token;
using python::operator""_n;

std::optional<int64_t> constant_value(const Node& node) {
  if (node.kind == Syntax::Integer) return node.integer;
  if (node.kind != Syntax::Binary || (node.op != Operator::Add && node.op != Operator::Multiply)) return std::nullopt;
  const std::optional<int64_t> left = constant_value(node[0]);
  const std::optional<int64_t> right = constant_value(node[1]);
  if (!left || !right || std::max(*left, *right) > INT32_MAX) return std::nullopt;
  return node.op == Operator::Add ? *left + *right : *left * *right;
}

/// The longest spelling among a call's arguments, as in `add_argument("-b", "--batch-size")`.
std::string option_of(const Node& call) {
  std::string option;
  for (const Node& argument : call.kids) {
    if (argument.kind == Syntax::String && argument.text.starts_with('-') && argument.text.size() > option.size())
      option = argument.text;
  }
  return option;
}

class NumberFinder {
 public:
  using Role = WrittenNumber::Role;

  explicit NumberFinder(const std::string& source) : source_(source) {
    for (size_t at = 0; (at = source.find('\n', at)) != std::string::npos;) line_starts_.push_back(++at);
  }

  std::vector<WrittenNumber> find() && {
    visit(python::parse(source_));
    return std::move(numbers_);
  }

 private:
  void visit(const Node& node) {
    if (node.kind == Syntax::Assign && !node[0].name.is_empty())
      add(node.kids.back(), Role::Variable, node[0].name.text());
    if (node.kind == Syntax::Pair && node[0].kind == Syntax::String) add(node[1], Role::Variable, node[0].text);
    if (node.kind == Syntax::Call) add_arguments(node);
    for (const Node& kid : node.kids) {
      if (node.kind == Syntax::Function) add(kid, Role::Argument, node.code->name.text());
      visit(kid);
    }
    if (node.code) visit(node.code->body);
  }

  void add_arguments(const Node& call) {
    if (call[0].name.is_empty()) return;
    const std::string option = option_of(call);
    for (const Node& argument : std::span(call.kids).subspan(1)) {
      const bool is_keyword = argument.kind == Syntax::Keyword;
      if (is_keyword && argument.name == "default"_n && !option.empty()) {
        add(argument[0], argument[0].kind == Syntax::Integer ? Role::Default : Role::Variable, option);
      } else {
        add(is_keyword ? argument[0] : argument, Role::Argument, call[0].name.text());
      }
    }
  }

  void add(const Node& node, Role role, const std::string& name) {
    if (node.kind == Syntax::Tuple || node.kind == Syntax::List) {
      for (const Node& item : node.kids) add(item, role, name);
    }
    const std::optional<int64_t> value = constant_value(node);
    if (!value) return;
    const Node* first = &node;
    const Node* last = &node;
    while (first->kind == Syntax::Binary) first = &first->kids.front();
    while (last->kind == Syntax::Binary) last = &last->kids.back();
    const size_t begin = offset_of(*first);
    const size_t end =
        std::min(source_.find_first_not_of("0123456789_abcdefoxABCDEFOX", offset_of(*last)), source_.size());
    // The parser makes up some integers, which stand where something else is written.
    const bool is_written = begin < end && std::isdigit(static_cast<unsigned char>(source_[begin])) != 0;
    if (is_written && source_.find_first_of("()\n", begin) >= end)
      numbers_.push_back({role, name, *value, begin, end, first == last});
  }

  size_t offset_of(const Node& node) const { return line_starts_.at(node.line - 1) + node.column; }

  const std::string& source_;
  std::vector<size_t> line_starts_{0};
  std::vector<WrittenNumber> numbers_;
};

}  // namespace

std::vector<WrittenNumber> numbers_in(const std::string& source) { return NumberFinder(source).find(); }

std::optional<config::TextEdit> passing_true(const std::string& source, size_t offset, const std::string& keyword) {
  const std::vector<Token> tokens = python::tokenize(source);
  const auto start_of = [&](const Token& token) { return static_cast<size_t>(token.text.data() - source.data()); };
  const auto end_of = [&](const Token& token) { return start_of(token) + token.text.size(); };
  auto at = std::ranges::find_if(
      tokens, [&](const Token& token) { return token.kind == Token::Kind::Name && start_of(token) == offset; });
  if (at == tokens.end()) return std::nullopt;
  while (at->kind == Token::Kind::Name || at->is(".")) ++at;
  if (!at->is("(")) return std::nullopt;
  for (int depth = 1; depth > 0; depth += at->nesting()) {
    ++at;
    if (depth > 1 || at->kind != Token::Kind::Name || at->text != keyword || !at[1].is("=")) continue;
    if (!at[2].is("False") || !(at[3].is(",") || at[3].is(")"))) return std::nullopt;
    return config::TextEdit{start_of(at[2]), end_of(at[2]), "True"};
  }
  const Token& last = at[-1];
  const std::string after_argument = last.is(",") ? " " : ", ";
  const std::string separator = last.is("(") ? "" : after_argument;
  return config::TextEdit{end_of(last), end_of(last), separator + keyword + "=True"};
}

}  // namespace shapeproof::pipeline
