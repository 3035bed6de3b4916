#pragma once

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace shapeproof {

inline size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

/// Orders the names that a slip may stand for. `seq` for `sequence_length` is likelier than its distance says.
inline std::pair<bool, size_t> spelling_difference(std::string_view a, std::string_view b) {
  return {a.find(b) == std::string_view::npos && b.find(a) == std::string_view::npos, edit_distance(a, b)};
}

}  // namespace shapeproof
