#include "shapeproof/frontends/wildcard.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

namespace shapeproof {
namespace {

using Bytes = std::bitset<256>;

unsigned char pop(std::string_view& text) {
  const char c = text[0];
  text.remove_prefix(1);
  return c;
}

/// The next byte, or the one after it if that is a backslash.
std::optional<unsigned char> pop_literal(std::string_view& text) {
  if (text.starts_with('\\')) text.remove_prefix(1);
  return text.empty() ? std::nullopt : std::optional(pop(text));
}

std::optional<Bytes> named_class(std::string_view name) {
  using Class = std::pair<std::string_view, int (*)(int)>;
  static constexpr auto kClasses = std::to_array<Class>({
      {"alnum", isalnum},
      {"alpha", isalpha},
      {"blank", isblank},
      {"cntrl", iscntrl},
      {"digit", isdigit},
      {"graph", isgraph},
      {"lower", islower},
      {"print", isprint},
      {"punct", ispunct},
      {"space", isspace},
      {"upper", isupper},
      {"xdigit", isxdigit},
  });
  const auto* found = std::ranges::find(kClasses, name, &Class::first);
  if (found == kClasses.end()) return std::nullopt;
  Bytes bytes;
  for (int c = 0; c < 128; ++c) bytes[c] = found->second(c) != 0;
  return bytes;
}

/// Reads what follows `[`, through its `]`. No bytes if it is malformed.
Bytes pop_set(std::string_view& text) {
  const bool is_negated = text.starts_with('!') || text.starts_with('^');
  if (is_negated) text.remove_prefix(1);
  Bytes bytes;
  std::optional<unsigned char> range_start;
  // A `]` that comes first is a member.
  do {
    const size_t close = text.starts_with("[:") ? text.find(']') : std::string_view::npos;
    if (close != std::string_view::npos && close > 2 && text[close - 1] == ':') {
      const std::optional<Bytes> members = named_class(text.substr(2, close - 3));
      if (!members) return {};
      bytes |= *members;
      text.remove_prefix(close + 1);
      range_start.reset();
    } else if (range_start && text.starts_with('-') && !text.starts_with("-]")) {
      text.remove_prefix(1);
      const int last = pop_literal(text).value_or(0);
      for (int c = *range_start; c <= last; ++c) bytes.set(c);
      range_start.reset();
    } else {
      range_start = pop_literal(text);
      if (range_start) bytes.set(*range_start);
    }
    if (text.empty()) return {};
  } while (text[0] != ']');
  text.remove_prefix(1);
  return (is_negated ? ~bytes : bytes).reset('/');
}

}  // namespace

Wildcard::Wildcard(std::string_view pattern) {
  const Bytes any = ~Bytes();
  const Bytes within_name = Bytes(any).reset('/');
  for (std::string_view rest = pattern; !rest.empty();) {
    const bool starts_name = rest.size() == pattern.size() || pattern[pattern.size() - rest.size() - 1] == '/';
    const size_t stars = std::min(rest.find_first_not_of('*'), rest.size());
    rest.remove_prefix(stars);
    if (stars > 1 && starts_name && rest.starts_with('/')) {
      if (steps_.empty() || steps_.back().kind != Step::Kind::Folders) steps_.push_back({Step::Kind::Folders, any});
      pop(rest);
    } else if (stars > 0) {
      steps_.push_back({Step::Kind::Run, stars > 1 && starts_name && rest.empty() ? any : within_name});
    } else if (rest[0] == '?' || rest[0] == '[') {
      steps_.push_back({Step::Kind::One, pop(rest) == '?' ? within_name : pop_set(rest)});
    } else {
      const std::optional<unsigned char> byte = pop_literal(rest);
      steps_.push_back({Step::Kind::One, byte ? Bytes().set(*byte) : Bytes()});
    }
  }
}

bool Wildcard::matches(std::string_view path) const {
  // Most paths differ from most patterns in their last byte.
  if (!steps_.empty() && !path.empty() && !steps_.back().bytes[static_cast<unsigned char>(path.back())]) return false;
  // Whether the steps so far can take exactly the first i bytes.
  std::vector<bool> reaches(path.size() + 1);
  reaches[0] = true;
  for (const auto& [kind, bytes] : steps_) {
    bool reached_previous = reaches[0];
    bool reached_any = reaches[0];
    reaches[0] = reaches[0] && kind != Step::Kind::One;
    for (size_t i = 1; i <= path.size(); ++i) {
      const bool reached = reaches[i];
      const bool fits = bytes[static_cast<unsigned char>(path[i - 1])];
      switch (kind) {
        case Step::Kind::One: reaches[i] = reached_previous && fits; break;
        case Step::Kind::Run: reaches[i] = reached || (reaches[i - 1] && fits); break;
        case Step::Kind::Folders: reaches[i] = reached || (reached_any && path[i - 1] == '/'); break;
      }
      reached_previous = reached;
      reached_any |= reached;
    }
    if (!reached_any) return false;
  }
  return reaches.back();
}

}  // namespace shapeproof
