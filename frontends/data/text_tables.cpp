#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "shapeproof/frontends/csv.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::data {
namespace {

constexpr size_t kMostColumns = 65'536;
constexpr size_t kMostBytes = size_t{1} << 30;
constexpr int64_t kMostRowsListed = 5000;
constexpr int64_t kMostCellsListed = 100'000;
constexpr size_t kMostDistinct = 1024;
// A wider table holds features, with a label at one end.
constexpr size_t kMostColumnsCounted = 128;

/// Cuts a text into rows of cells. A cell keeps its quotes.
class CsvRows {
 public:
  CsvRows(std::string_view text, const CsvOptions& options) : text_(text), options_(options) {
    if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
  }

  size_t position() const { return at_; }
  bool ends_in_quote() const { return ends_in_quote_; }

  /// Passes over blank lines and comments. False at the end.
  bool has_more() {
    for (; at_ < text_.size(); skip_line()) {
      size_t first = at_;
      while (first < text_.size() && is_blank(text_[first]) && text_[first] != options_.separator) ++first;
      if (first < text_.size() && !is_line_end(text_[first]) && !is_comment(text_[at_])) return true;
    }
    return false;
  }

  void read(std::vector<std::string_view>& cells) {
    cells.clear();
    while (true) {
      if (options_.separator == 0) {
        while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
        if (is_at_row_end()) break;
      }
      if (cells.size() == kMostColumns) throw ir::InputError("it has over 65,536 columns");
      cells.push_back(next_cell());
      if (is_at_row_end()) break;
      ++at_;
    }
    skip_line();
  }

  bool is_at_end() const { return at_ >= text_.size(); }

 private:
  static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }
  static bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
  bool is_comment(char letter) const { return letter == options_.comment && letter != 0; }
  bool is_at_row_end() const { return is_at_end() || is_line_end(text_[at_]) || is_comment(text_[at_]); }
  bool is_separator(char letter) const {
    return options_.separator == 0 ? is_blank(letter) : letter == options_.separator;
  }

  void skip_line() {
    while (at_ < text_.size() && !is_line_end(text_[at_])) ++at_;
    at_ = std::min(at_ + (text_.substr(at_).starts_with("\r\n") ? 2 : 1), text_.size());
  }

  std::string_view next_cell() {
    const size_t start = at_;
    // A doubled quote reads as the end of one quoted part and the start of the next.
    while (options_.quote != 0 && !is_at_end() && text_[at_] == options_.quote) {
      const size_t end = text_.find(options_.quote, at_ + 1);
      ends_in_quote_ = end == std::string_view::npos;
      at_ = ends_in_quote_ ? text_.size() : end + 1;
    }
    while (!is_at_row_end() && !is_separator(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  std::string_view text_;
  const CsvOptions& options_;
  size_t at_ = 0;
  bool ends_in_quote_ = false;
};

std::string_view unquoted(std::string_view cell, char quote, std::string& scratch) {
  if (quote == 0 || !cell.starts_with(quote)) return cell;
  scratch.clear();
  while (cell.starts_with(quote)) {
    const size_t end = std::min(cell.find(quote, 1), cell.size());
    scratch += cell.substr(1, end - 1);
    cell.remove_prefix(std::min(end + 1, cell.size()));
    if (cell.starts_with(quote)) scratch += quote;
  }
  return scratch += cell;
}

std::string_view as_numeral(std::string_view cell) {
  const auto is_space = [](char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); };
  while (!cell.empty() && is_space(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && is_space(cell.back())) cell.remove_suffix(1);
  return cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell;
}

bool is_spelt(std::string_view cell, std::string_view word) {
  return std::ranges::equal(cell, word, [](unsigned char own, char wanted) { return std::tolower(own) == wanted; });
}

CellType type_of_cell(std::string_view cell, int64_t& integer) {
  const std::string_view numeral = as_numeral(cell);
  if (numeral.empty()) return CellType::Text;
  const char* end = std::to_address(numeral.end());
  if (const auto read = std::from_chars(std::to_address(numeral.begin()), end, integer); read.ptr == end)
    return read.ec == std::errc() ? CellType::Integer : CellType::Other;
  double real = 0;
  if (std::from_chars(std::to_address(numeral.begin()), end, real).ptr == end && !std::isnan(real))
    return CellType::Float;
  return is_spelt(cell, "true") || is_spelt(cell, "false") ? CellType::Bool : CellType::Text;
}

class ColumnSurvey {
 public:
  explicit ColumnSurvey(bool is_counted) {
    column_.cells.emplace();
    if (is_counted) column_.counts.emplace();
  }

  void add(std::string_view cell, bool is_missing) {
    if (column_.cells) column_.cells->emplace_back(cell);
    count(cell);
    column_.missing += is_missing ? 1 : 0;
    if (is_missing || column_.type == CellType::Text) return;
    int64_t integer = 0;
    const CellType type = type_of_cell(cell, integer);
    const bool clashes = column_.type != CellType::None && (type == CellType::Bool) != (column_.type == CellType::Bool);
    column_.type = clashes ? CellType::Text : std::max(column_.type, type);
    if (type != CellType::Integer) return;
    column_.least = std::min(column_.least, integer);
    column_.greatest = std::max(column_.greatest, integer);
  }

  void stop_listing() { column_.cells.reset(); }
  CsvColumn finish() { return std::move(column_); }

 private:
  void count(std::string_view cell) {
    if (!column_.counts) return;
    const auto [entry, is_new] = places_.try_emplace(std::string(cell), places_.size());
    if (is_new) column_.counts->emplace_back(cell, 0);
    ++(*column_.counts)[entry->second].second;
    if (places_.size() <= kMostDistinct) return;
    column_.counts.reset();
    places_ = {};
  }

  CsvColumn column_;
  std::unordered_map<std::string, size_t> places_;
};

void refuse_beyond_limit(size_t count) {
  if (count > kMostBytes) throw ir::InputError("it has over 2**30 bytes or cells");
}

CsvTable survey_csv(std::string_view text, const CsvOptions& options) {
  CsvRows rows(text, options);
  std::vector<std::string_view> cells;
  for (int64_t line = 0; line < options.skipped_lines && !rows.is_at_end(); ++line) rows.read(cells);
  for (int64_t row = 0; row < options.skipped_rows && rows.has_more(); ++row) rows.read(cells);

  CsvTable table;
  std::vector<ColumnSurvey> surveys;
  const auto start_columns = [&](size_t width) {
    for (size_t at = 0; at < std::min(width, kMostColumns); ++at)
      surveys.emplace_back(width <= kMostColumnsCounted || at < 2 || at == width - 1);
  };
  start_columns(options.width);
  // Most cells are numbers, and few tables have a number stand for no value.
  const auto starts_with_digit = [](std::string_view cell) {
    return !cell.empty() && cell[0] >= '2' && cell[0] <= '9';
  };
  const bool may_digits_miss = std::ranges::any_of(options.missing, starts_with_digit);
  std::string scratch;
  // Rows that are cut short cost as much as whole ones, so the cells are limited too.
  size_t cell_count = 0;
  const size_t sure_bytes = std::cmp_greater(options.most_rows, kMostBytes) ? text.size() : 0;
  while (table.rows < options.most_rows && rows.has_more()) {
    refuse_beyond_limit(std::max({sure_bytes, rows.position(), cell_count}));
    rows.read(cells);
    if (surveys.empty()) start_columns(cells.size());
    ++table.rows;
    cell_count += surveys.size();
    if (cells.size() > surveys.size() && table.overlong_row == 0) table.overlong_row = table.rows;
    if (cells.size() < surveys.size() && table.short_row == 0) table.short_row = table.rows;
    const bool is_large = table.rows > kMostRowsListed || std::cmp_greater(cell_count, kMostCellsListed);
    for (size_t at = 0; at < surveys.size(); ++at) {
      const std::string_view cell = at < cells.size() ? unquoted(cells[at], options.quote, scratch) : "";
      if (is_large && table.rows > 1) surveys[at].stop_listing();
      surveys[at].add(cell, (may_digits_miss || !starts_with_digit(cell)) &&
                                std::ranges::find(options.missing, cell) != options.missing.end());
    }
  }
  const std::string_view surveyed = text.substr(0, rows.position());
  table.is_ascii = std::ranges::all_of(surveyed, [](unsigned char byte) { return byte < 0x80; });
  table.is_utf8 = table.is_ascii || config::first_invalid_byte(surveyed) == std::string_view::npos;
  for (ColumnSurvey& survey : surveys) table.columns.push_back(survey.finish());
  table.ends_in_quote = rows.ends_in_quote();
  return table;
}

}  // namespace

std::shared_ptr<const CsvTable> read_csv(std::string_view text, const CsvOptions& options) {
  constexpr size_t kWorthRemembering = size_t{256} << 10;
  constexpr size_t kMostRemembered = 16;
  if (text.size() < kWorthRemembering || options.most_rows == 1)
    return std::make_shared<const CsvTable>(survey_csv(text, options));
  static std::mutex mutex;
  static std::map<std::tuple<size_t, size_t, CsvOptions>, std::shared_ptr<const CsvTable>> known;
  const std::tuple key{text.size(), std::hash<std::string_view>()(text), options};
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(key); found != known.end()) return found->second;
  if (known.size() == kMostRemembered) known.clear();
  return known[key] = std::make_shared<const CsvTable>(survey_csv(text, options));
}

int64_t integer_in(std::string_view cell) {
  int64_t integer = 0;
  type_of_cell(cell, integer);
  return integer;
}

double float_in(std::string_view cell) { return std::strtod(std::string(cell).c_str(), nullptr); }

}  // namespace shapeproof::data
