#include "value.h"

namespace shapeproof::python {

std::optional<Expr> Value::whole() const {
  if (boolean()) return select(*boolean(), 1, 0);
  return integer() ? std::optional(*integer()) : std::nullopt;
}

Unknown* Value::unknown() const {
  if (auto* itself = as<Unknown>()) return itself;
  return object() ? object()->lost : nullptr;
}

Tags Value::tags() const {
  if (boolean()) return boolean()->tags();
  if (integer()) return integer()->tags();
  if (real()) return real()->tags;
  return object() ? object()->tags : Tags();
}

// Comparing pointers in a row beats hashing at the sizes that scopes and classes have.
Value* Namespace::find(Name name) {
  const auto found = std::ranges::find(entries_, name, &Entry::first);
  return found != entries_.end() ? &found->second : nullptr;
}

void Namespace::set(Name name, Value value) {
  Value* existing = find(name);
  existing ? void(*existing = value) : void(entries_.emplace_back(name, value));
}

bool Namespace::erase(Name name) {
  return std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; }) > 0;
}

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
