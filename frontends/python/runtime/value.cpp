#include "value.h"

#include <bit>

namespace shapeproof::python {

std::optional<Expr> Value::whole() const {
  if (boolean()) return select(*boolean(), 1, 0);
  return integer() ? std::optional(*integer()) : std::nullopt;
}

Tags Value::tags() const {
  if (boolean()) return boolean()->tags();
  if (integer()) return integer()->tags();
  if (real()) return real()->tags;
  return object() ? object()->tags : Tags();
}

uint32_t& Namespace::slot_of(Name name) {
  // Names are aligned addresses, which the golden ratio scatters.
  for (size_t at = Name::Hash()(name) * 0x9E3779B97F4A7C15 >> 32;; ++at) {
    uint32_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == 0 || entries_[slot - 1].first == name) return slot;
  }
}

void Namespace::reindex() {
  slots_.assign(entries_.size() > kMaxUnindexed ? std::bit_ceil(4 * entries_.size()) : 0, 0);
  for (uint32_t i = 0; i < entries_.size() && !slots_.empty(); ++i) slot_of(entries_[i].first) = i + 1;
}

void Namespace::set(Name name, Value value) {
  if (Value* existing = find(name)) {
    *existing = value;
    return;
  }
  entries_.emplace_back(name, value);
  if (entries_.size() <= kMaxUnindexed) return;
  2 * entries_.size() > slots_.size() ? reindex() : void(slot_of(name) = static_cast<uint32_t>(entries_.size()));
}

bool Namespace::erase(Name name) {
  if (!find(name)) return false;
  std::erase_if(entries_, [&](const Entry& entry) { return entry.first == name; });
  reindex();
  return true;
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
