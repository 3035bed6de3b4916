#pragma once

#include "pip.h"

namespace shapeproof::torch_build {

using Variables = std::map<std::string, std::string, std::less<>>;

inline void spend_on_copy(Reader& reader, const Variables& variables) {
  for (const auto& [name, value] : variables) reader.spend(sizeof(Variables::value_type) + name.size() + value.size());
}

/// Splits a script as a shell does. What it cannot expand stays as it is written, with its `$`.
class Lexer {
 public:
  Lexer(Reader& reader, std::string_view script, size_t first_line, const Variables& variables)
      : reader_(reader), rest_(script), line_(first_line), variables_(variables) {}

  bool is_done() const { return rest_.empty(); }
  /// The words up to the next `;`, `&`, `|`, bracket or line end, without redirections.
  std::vector<Word> command();
  /// Whether the next command follows `||`.
  bool is_fallback() const { return is_fallback_; }

 private:
  std::string expansion();
  void append(std::string_view text);
  void append_words(std::string_view text);
  void take_escaped();
  void end_word();

  Reader& reader_;
  std::string_view rest_;
  size_t line_;
  const Variables& variables_;
  std::vector<Word> words_;
  std::optional<Word> word_;
  bool is_redirected_ = false;
  bool is_fallback_ = false;
};

}  // namespace shapeproof::torch_build
