#include "settings.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace shapeproof {

std::optional<int64_t> parse_memory(std::string_view text) {
  // Makers of GPUs write GB for GiB.
  static constexpr auto kUnits = std::to_array<std::pair<std::string_view, int>>(
      {{"mb", 20}, {"mib", 20}, {"gb", 30}, {"gib", 30}, {"tb", 40}, {"tib", 40}});
  double count = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count, std::chars_format::fixed).ptr;
  std::string unit(end, text.data() + text.size());
  std::erase(unit, ' ');
  std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const auto* found = std::ranges::find(kUnits, unit, [](const auto& one) { return one.first; });
  if (found == kUnits.end() || !(count > 0 && count < 1e6)) return std::nullopt;
  return static_cast<int64_t>(count * static_cast<double>(int64_t{1} << found->second));
}

}  // namespace shapeproof
