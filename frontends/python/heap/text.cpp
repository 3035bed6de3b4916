#include "text.h"

namespace shapeproof::python {

Text& Text::operator+=(const Text& more) {
  for (const Hole& hole : more.holes) holes.push_back({bytes.size() + hole.offset, hole.value});
  bytes += more.bytes;
  return *this;
}

ir::Message Text::message() const {
  // The words go in as arguments, so that braces among them stay text.
  ir::Message message{"{}"};
  size_t start = 0;
  for (const Hole& hole : holes) {
    message.format += "{}{}";
    message.arguments.emplace_back(bytes.substr(start, hole.offset - start));
    message.arguments.emplace_back(hole.value);
    start = hole.offset;
  }
  message.arguments.emplace_back(bytes.substr(start));
  return message;
}

size_t find_last_text(std::string_view text, std::string_view part) {
  const std::string mirrored_part(part.rbegin(), part.rend());
  for (size_t window = 2 * part.size() + 16;; window *= 2) {
    const std::string mirrored(text.rbegin(), text.rbegin() + static_cast<ptrdiff_t>(std::min(window, text.size())));
    const size_t at = find_text(mirrored, mirrored_part);
    if (at != std::string_view::npos) return text.size() - at - part.size();
    if (window >= text.size()) return at;
  }
}

}  // namespace shapeproof::python
