#include "placeholders.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"

namespace shapeproof::python {
namespace {

// A placeholder is this stem and one more digit.
constexpr int64_t kFirstPlaceholder = 7'391'846'205'738'460;
constexpr std::string_view kPlaceholderStem = "739184620573846";
constexpr size_t kMaxPlaceholders = 10;

/// Whether the word around a hole is the integer alone, or is no number whatever the integer is.
bool is_apart_from_numbers(const Text& text, size_t hole) {
  constexpr std::string_view kDelimiters = " \t\r\n[]{},'\"";
  const std::string_view bytes = text.bytes;
  const size_t offset = text.holes[hole].offset;
  const size_t begin = bytes.substr(0, offset).find_last_of(kDelimiters) + 1;
  const std::string_view word = bytes.substr(begin, bytes.find_first_of(kDelimiters, offset) - begin);
  if (word.empty()) return std::ranges::count(text.holes, offset, &Text::Hole::offset) == 1;
  return word.find_first_not_of("+-.0123456789_:xabcdefABCDEF") != std::string_view::npos;
}

}  // namespace

Placeholders::Placeholders(Context& in, Value text) : in_(in), tags_(text.tags()) {
  const Textual* textual = text_of(text);
  if (!textual) in.exceptions.refuse(text, "is neither a str nor bytes");
  const Text& whole = textual->text;
  const bool has_room = !whole.holes.empty() && whole.holes.size() <= kMaxPlaceholders &&
                        find_text(whole.bytes, kPlaceholderStem) == std::string_view::npos;
  size_t start = 0;
  for (size_t hole = 0; hole < whole.holes.size(); ++hole) {
    const auto& [offset, number] = whole.holes[hole];
    const bool is_held = has_room && is_apart_from_numbers(whole, hole);
    text_.append(whole.bytes, start, offset - start) +=
        std::to_string(is_held ? kFirstPlaceholder + std::ssize(numbers_) : fix(in, number));
    if (is_held) numbers_.push_back(number);
    start = offset;
  }
  text_.append(whole.bytes, start);
}

Text Placeholders::restored(std::string_view bytes) const {
  Text text;
  for (size_t at = 0; !numbers_.empty() && (at = bytes.find(kPlaceholderStem)) != std::string_view::npos;) {
    const size_t last = at + kPlaceholderStem.size();
    // An escape may have spelled the stem.
    if (last == bytes.size() || static_cast<size_t>(bytes[last] - '0') >= numbers_.size()) break;
    text.bytes += bytes.substr(0, at);
    text.holes.push_back({text.bytes.size(), numbers_[bytes[last] - '0']});
    bytes.remove_prefix(last + 1);
  }
  text.bytes += bytes;
  return text;
}

Value Placeholders::value_of(const config::Node& scalar, Tags tags) const {
  switch (scalar.kind) {
    case config::Node::Kind::Null: return {};
    case config::Node::Kind::Bool: return Cond(scalar.integer != 0).with_tags(tags);
    case config::Node::Kind::Float: return Float{scalar.real, nullptr, tags};
    case config::Node::Kind::String: return in_.heap.make_str(restored(scalar.text), tags);
    case config::Node::Kind::Integer: break;
    default: return in_.heap.make_unknown(scalar.text);
  }
  const bool is_held = scalar.integer >= kFirstPlaceholder && scalar.integer < kFirstPlaceholder + std::ssize(numbers_);
  const Expr number = is_held ? numbers_[scalar.integer - kFirstPlaceholder] : Expr(scalar.integer);
  return number.with_tags(number.tags() | tags);
}

}  // namespace shapeproof::python
