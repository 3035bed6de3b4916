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

}  // namespace shapeproof::python
