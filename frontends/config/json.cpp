// JSON as Python reads it, and with comments.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "builder.h"
#include "scalar.h"
#include "syntax_errors.h"

namespace shapeproof::config {
namespace {

using Json = nlohmann::json;

/// nlohmann/json checks the syntax, but does not say where an event is. This finds the token behind each.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  /// The next key, scalar or opening bracket. Empty at the end.
  std::string_view next() {
    for (start_ = end_; start_ < text_.size();) {
      if (text_.compare(start_, 2, "//") == 0) {
        start_ = after_comment("\n");
      } else if (text_.compare(start_, 2, "/*") == 0) {
        start_ = after_comment("*/");
      } else if (std::string_view(" \t\r\n,:]}").find(text_[start_]) != std::string_view::npos) {
        ++start_;
      } else {
        break;
      }
    }
    end_ = std::min(token_end(), text_.size());
    return text_.substr(start_, end_ - start_);
  }

  size_t start() const { return start_; }
  /// Among the text that next() has passed.
  std::optional<size_t> first_comment() const { return first_comment_; }

 private:
  size_t after_comment(std::string_view closer) {
    first_comment_ = first_comment_.value_or(start_);
    const size_t at = text_.find(closer, start_ + 2);
    return at == std::string_view::npos ? text_.size() : at + closer.size();
  }

  size_t token_end() const {
    size_t end = start_ + 1;
    if (end >= text_.size() || text_[start_] == '[' || text_[start_] == '{') return end;
    if (text_[start_] != '"') return text_.find_first_of(" \t\r\n,:[]{}\"/", end);
    while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2 : 1;
    return end + 1;
  }

  std::string_view text_;
  size_t start_ = 0;
  size_t end_ = 0;
  std::optional<size_t> first_comment_;
};

/// Python also writes and reads three floats that JSON lacks. The parser is shown a 0 in their place.
std::string without_special_floats(std::string_view text) {
  std::string masked(text);
  Tokens tokens(text);
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "NaN" || token == "Infinity" || token == "-Infinity")
      masked.replace(tokens.start(), token.size(), std::string("0").append(token.size() - 1, ' '));
  }
  return masked;
}

std::string cause_of(const Json::exception& error, std::string_view text, size_t offset) {
  if (dynamic_cast<const Json::out_of_range*>(&error)) return "a number is too large";
  // The message has the form "[id] where - cause; last read: 'any amount of text'".
  std::string_view message = error.what();
  message = message.substr(0, message.find("; last read"));
  const size_t dash = message.find(" - ");
  return explain_json_error(std::string(message.substr(dash == std::string_view::npos ? 0 : dash + 3)), text, offset);
}

class JsonHandler final : public Json::json_sax_t {
 public:
  JsonHandler(std::string_view text, TreeBuilder& builder) : text_(text), tokens_(text), builder_(builder) {}

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add({.kind = Kind::Bool, .integer = value}); }
  bool number_integer(number_integer_t /*value*/) override { return add_number(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return add_number(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return add_number(); }
  bool string(string_t& text) override { return add(string_node(text)); }
  bool key(string_t& text) override { return string(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Kind::Map); }
  bool start_array(size_t /*size*/) override { return open(Kind::List); }
  bool end_object() override { return builder_.close() != nullptr; }
  bool end_array() override { return builder_.close() != nullptr; }

  bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
    const size_t last = text_.find_last_not_of(" \t\n");
    if (last == std::string_view::npos) throw ir::InputError("it is empty");
    const size_t offset = std::min(position - 1, last);
    throw error_at(builder_.span_at(offset), "invalid JSON: " + cause_of(error, text_, offset));
  }

  void finish() {
    tokens_.next();
    if (const std::optional<size_t> comment = tokens_.first_comment()) builder_.note(Quirk::Kind::Comment, *comment);
  }

 private:
  Span next_span() {
    tokens_.next();
    return builder_.span_at(tokens_.start());
  }

  bool add(Node scalar) { return builder_.add(std::move(scalar), next_span()) != nullptr; }

  bool add_number() {
    const std::string token(tokens_.next());
    Node number{.kind = Kind::Float, .real = std::strtod(token.c_str(), nullptr)};
    if (token.find_first_not_of("-0123456789") == std::string::npos) {
      const std::optional<int64_t> value = to_index(token);
      number = value ? Node{.kind = Kind::Integer, .integer = *value} : oversized_integer();
    }
    return builder_.add(std::move(number), builder_.span_at(tokens_.start())) != nullptr;
  }

  bool open(Kind kind) {
    builder_.open(kind, next_span());
    return true;
  }

  std::string_view text_;
  Tokens tokens_;
  TreeBuilder& builder_;
};

}  // namespace

NodePtr parse_json(const Source& source, Reading& reading) {
  TreeBuilder builder(source, reading);
  JsonHandler handler(source.text, builder);
  Json::sax_parse<std::string, Json::json_sax_t>(without_special_floats(source.text), &handler,
                                                 Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  handler.finish();
  return builder.root();
}

bool is_json(std::string_view text) { return Json::accept(without_special_floats(text)); }

}  // namespace shapeproof::config
