// Python's lexical grammar: tokens, indentation and the pieces of f-strings.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace shapeproof::python {

struct Token {
  enum class Kind : uint8_t {
    Name,    ///< An identifier or a soft keyword.
    Symbol,  ///< An operator, a delimiter or a keyword.
    Number,
    // A literal is its prefix and quote, then its text and, in an f-string, the tokens of its fields.
    StringStart,
    StringText,
    StringEnd,
    Newline,
    Indent,
    Dedent,
    End,
  };

  Kind kind;
  uint32_t line;
  uint32_t column;        ///< In bytes, from 0.
  std::string_view text;  ///< A part of the source.

  bool is(std::string_view symbol) const { return kind == Kind::Symbol && text == symbol; }
  /// 1 for an opening bracket, -1 for a closing one, and else 0.
  int nesting() const {
    return kind != Kind::Symbol ? 0 : int{is("(") || is("[") || is("{")} - int{is(")") || is("]") || is("}")};
  }
  /// Of a StringStart: whether its prefix has one of these letters.
  bool has_prefix(std::string_view letters) const { return text.find_first_of(letters) != std::string_view::npos; }
};

/// The brackets match, and the last token is End. Throws SyntaxError, or ir::InputError at a limit.
std::vector<Token> tokenize(std::string_view source);

}  // namespace shapeproof::python
