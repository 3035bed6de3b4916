#include "catalogue.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "sources.h"

namespace shapeproof::python::catalogue {
namespace {

/// The lines of a key. Each is the key, a tab, and words; one that only other releases have is `word:first-last`.
std::string_view lines_of(std::string_view key) {
  static const std::string_view table = embedded_files().at("python/imports/catalogue.tsv");
  const auto key_at = [](size_t offset) {
    const size_t start = offset == 0 ? 0 : table.rfind('\n', offset - 1) + 1;
    return table.substr(start, table.find('\t', start) - start);
  };
  const auto offsets = std::views::iota(uint32_t{0}, static_cast<uint32_t>(table.size()));
  const auto found = std::ranges::equal_range(offsets, key, {}, key_at);
  return table.substr(found.begin() - offsets.begin(), found.size());
}

/// What follows a word: nothing if our release has it, and otherwise its span.
std::optional<std::string_view> span_of(std::string_view lines, std::string_view word) {
  for (size_t at = lines.find(word, 1); at != std::string_view::npos && !word.empty(); at = lines.find(word, at + 1)) {
    const std::string_view rest = lines.substr(at + word.size());
    if ((lines[at - 1] == ' ' || lines[at - 1] == '\t') && rest.find_first_of(": \n") == 0)
      return rest.substr(0, rest.find_first_of(" \n"));
  }
  return std::nullopt;
}

bool is_within(Series series, std::string_view span) {
  std::array<int, 4> parts{};
  const char* at = span.data();
  for (int& part : parts) at = std::from_chars(at + 1, span.data() + span.size(), part).ptr;
  return Series(parts[0], parts[1]) <= series && series <= Series(parts[2], parts[3]);
}

std::string plainly(std::string_view word) {
  std::string plain;
  for (const unsigned char letter : word) {
    if (letter != '_') plain += static_cast<char>(std::tolower(letter));
  }
  return plain;
}

/// One letter is added, dropped or wrong, or two are swapped.
bool is_one_slip(std::string_view a, std::string_view b) {
  for (; !a.empty() && !b.empty() && a.front() == b.front(); b.remove_prefix(1)) a.remove_prefix(1);
  for (; !a.empty() && !b.empty() && a.back() == b.back(); b.remove_suffix(1)) a.remove_suffix(1);
  return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

}  // namespace

bool covers(std::string_view key) { return !lines_of(key).empty(); }

bool is_same_in_all_releases(std::string_view key) {
  return covers(key) && lines_of(key).find(':') == std::string_view::npos;
}

bool has(std::string_view key, std::string_view word) { return span_of(lines_of(key), word) == ""; }

Presence look_up(std::string_view key, std::string_view word, const Releases& releases) {
  const std::string_view lines = lines_of(key);
  const std::optional<std::string_view> span = span_of(lines, word);
  const bool is_private = word.starts_with('_') && !key.ends_with(')');
  if (lines.empty() || span == "" || (is_private && !span)) return Presence::Present;
  if (!key.starts_with("torch")) return Presence::Never;

  // A function with `**` took any keyword.
  const std::array spans{span, span_of(lines, "**")};
  const auto may_have = [&](Series series) {
    return !is_within(series, span_of(lines_of("<series>"), "known").value()) ||
           std::ranges::any_of(spans, [&](const auto& one) { return one && is_within(series, *one); });
  };
  if (std::ranges::any_of(releases(), may_have)) return Presence::Elsewhere;
  if (!spans[0] && !spans[1]) return Presence::Never;
  return releases().empty() ? Presence::Elsewhere : Presence::Removed;
}

std::string_view meant_by(std::string_view key, std::string_view word) {
  // Short names are one letter apart by design, as `cpu` and `npu` are.
  constexpr size_t kShortestWithSlips = 5;
  const std::string typed = plainly(word);
  std::string_view likeliest;
  for (const auto line : std::views::split(lines_of(key), '\n')) {
    for (const auto part : std::views::split(line | std::views::drop(key.size() + 1), ' ')) {
      const std::string_view known(part.begin(), part.end());
      if (known.find(':') != std::string_view::npos) continue;
      if (plainly(known) == typed) return known;
      if (likeliest.empty() && typed.size() >= kShortestWithSlips && is_one_slip(plainly(known), typed))
        likeliest = known;
    }
  }
  return likeliest;
}

}  // namespace shapeproof::python::catalogue
