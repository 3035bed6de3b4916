#include "lexer.h"

#include "../words.h"

namespace shapeproof::torch_build {

std::vector<Word> Lexer::command() {
  char quote = '\0';
  while (!rest_.empty()) {
    const char c = rest_[0];
    if (c == '$' && quote != '\'') {
      const std::string value = expansion();
      quote || value.starts_with('$') ? append(value) : append_words(value);
      continue;
    }
    rest_.remove_prefix(1);
    if (c == '\\' && !rest_.empty() && (quote != '\'' || rest_[0] == '\n')) {
      take_escaped();
    } else if (c == '\n' || (!quote && contains(";&|()", {&c, 1}))) {
      end_word();
      line_ += c == '\n' ? 1 : 0;
      const bool is_or = c == '|' && !take(rest_, "|").empty();
      is_fallback_ = is_or || (is_fallback_ && words_.empty());
      break;
    } else if (quote ? c == quote : c == '"' || c == '\'') {
      quote = quote ? '\0' : c;
      append("");
    } else if (!quote && c == '#' && !word_) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (!quote && c == '>') {
      // Also in `torch>=2`, which installs any torch.
      end_word();
      take(rest_, ">&");
      is_redirected_ = true;
    } else if (!quote && (c == ' ' || c == '\t')) {
      end_word();
    } else {
      append({&c, 1});
    }
  }
  end_word();
  is_redirected_ = false;
  return std::exchange(words_, {});
}

/// Takes `$NAME`, `${NAME}`, `${NAME:-default}` or `$(command)`.
std::string Lexer::expansion() {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  const std::string_view start = rest_;
  rest_.remove_prefix(1);
  std::string_view inside;
  if (rest_.starts_with('{') || rest_.starts_with('(')) {
    const std::string_view whole = rest_.substr(0, rest_.find_first_of(rest_[0] == '{' ? "}\n" : ")\n"));
    if (rest_[0] == '{') inside = whole.substr(1);
    rest_.remove_prefix(whole.size());
    if (!rest_.empty() && rest_[0] != '\n') rest_.remove_prefix(1);
  } else {
    inside = take(rest_, kLetters);
  }
  const auto known = variables_.find(take(inside, kLetters));
  const bool has_default = inside.starts_with(":-");
  std::string_view value = start.substr(0, start.size() - rest_.size());
  if (has_default) value = inside.substr(2);
  if (known != variables_.end() && (inside.empty() || (has_default && !known->second.empty()))) value = known->second;
  reader_.spend(value.size());
  return std::string(value);
}

void Lexer::append(std::string_view text) {
  if (!word_) word_ = {"", line_};
  word_->text += text;
}

void Lexer::append_words(std::string_view text) {
  for (const char letter : text) letter == ' ' ? end_word() : append({&letter, 1});
}

void Lexer::take_escaped() {
  if (rest_[0] == '\n') {
    ++line_;
  } else {
    append(rest_.substr(0, 1));
  }
  rest_.remove_prefix(1);
}

void Lexer::end_word() {
  constexpr size_t kCostOfWord = 16;
  if (!word_) return;
  reader_.spend(kCostOfWord);
  if (!std::exchange(is_redirected_, false)) words_.push_back(std::move(*word_));
  word_.reset();
}

}  // namespace shapeproof::torch_build
