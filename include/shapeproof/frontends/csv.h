// What the columns of a CSV file hold, as pandas splits and reads them.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace shapeproof::data {

struct CsvOptions {
  char separator = ',';  ///< 0 for any run of spaces and tabs.
  char quote = '"';      ///< 0 for none, here and below.
  char comment = 0;
  int64_t skipped_lines = 0;
  int64_t skipped_rows = 0;  ///< After those lines. Blank ones do not count.
  int64_t most_rows = std::numeric_limits<int64_t>::max();
  int64_t width = 0;                   ///< 0 for that of the first row.
  std::vector<std::string> missing{};  ///< The cells that stand for no value.

  auto operator<=>(const CsvOptions&) const = default;
};

/// The narrowest that suits each cell which is not missing. `Other` is an integer that may not fit 64 bits.
enum class CellType : uint8_t { None, Bool, Integer, Float, Other, Text };

struct CsvColumn {
  CellType type = CellType::None;
  int64_t missing = 0;
  int64_t least = std::numeric_limits<int64_t>::max();  ///< These two are of the integers.
  int64_t greatest = std::numeric_limits<int64_t>::min();
  /// Each cell, in a small table.
  std::optional<std::vector<std::string>> cells{};
  /// Each distinct cell and how often it occurs, in the order of the file, where they are few.
  std::optional<std::vector<std::pair<std::string, int64_t>>> counts{};
};

struct CsvTable {
  int64_t rows = 0;
  std::vector<CsvColumn> columns{};
  int64_t overlong_row = 0;  ///< The first with more cells than there are columns, from 1.
  int64_t short_row = 0;     ///< The first with fewer.
  bool ends_in_quote = false;
  bool is_ascii = true;
  bool is_utf8 = true;
};

/// Large tables are remembered. Throws ir::InputError for one of over 65,536 columns.
std::shared_ptr<const CsvTable> read_csv(std::string_view text, const CsvOptions& options);

/// These take a cell of their type.
int64_t integer_in(std::string_view cell);
double float_in(std::string_view cell);

}  // namespace shapeproof::data
