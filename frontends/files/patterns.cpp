#include "shapeproof/frontends/patterns.h"

#include <ranges>

#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

std::string_view without_trailing_spaces(std::string_view line) {
  size_t end = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ') continue;
    if (line[i] == '\\') ++i;
    end = i + 1;
  }
  return line.substr(0, end);
}

}  // namespace

void Patterns::add(std::string_view line) {
  size_ += line.size() + 1;
  if (size_ > kMaxSize) throw ir::InputError("it has over 1 MiB of patterns");
  if (line.starts_with('#')) return;
  line = without_trailing_spaces(line);
  const bool is_negated = line.starts_with('!');
  if (is_negated) line.remove_prefix(1);
  const bool is_for_folders = line.ends_with('/');
  if (is_for_folders) line.remove_suffix(1);
  const bool is_anchored = line.find('/') != std::string_view::npos;
  if (line.starts_with('/')) line.remove_prefix(1);
  if (!line.empty()) patterns_.push_back({Wildcard(line), is_negated, is_for_folders, is_anchored});
}

std::optional<bool> Patterns::decide(std::string_view path, bool is_folder) const {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  for (const Pattern& pattern : std::views::reverse(patterns_)) {
    if ((is_folder || !pattern.is_for_folders) && pattern.wildcard.matches(pattern.is_anchored ? path : name))
      return !pattern.is_negated;
  }
  return std::nullopt;
}

bool Patterns::covers(std::string_view path, bool is_folder) const {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    if (decide(path.substr(0, slash), true).value_or(false)) return true;
  }
  return decide(path, is_folder).value_or(false);
}

}  // namespace shapeproof
