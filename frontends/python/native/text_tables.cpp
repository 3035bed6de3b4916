#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../eval/text.h"
#include "disk.h"
#include "host.h"
#include "shapeproof/frontends/csv.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::python {
namespace {

using data::CellType;

data::CsvOptions csv_options(In in, Value layout, Value missing) {
  const std::vector<Value> parts = collect(in, layout);
  const auto letter = [&](size_t at) { return bytes_of(in, parts.at(at))[0]; };
  const auto number = [&](size_t at) { return fix(in, index_of(in, parts.at(at))); };
  data::CsvOptions options{letter(0), letter(1), letter(2), number(3), number(4), number(5), number(6)};
  for (const Value& cell : collect(in, missing)) options.missing.push_back(bytes_of(in, cell));
  return options;
}

/// Makes Python's values of one column.
class CellValues {
 public:
  CellValues(Context& in, const data::CsvOptions& options, CellType type) : in_(in), options_(options), type_(type) {}

  Value of(const data::CsvColumn& column) const {
    constexpr std::array kNames{"none", "bool", "int", "float", "other", "text"};
    return tuple_of({in_.heap.make_str(kNames.at(static_cast<size_t>(type_))), Expr(column.missing),
                     Expr(type_ == CellType::Integer ? column.least : 0),
                     Expr(type_ == CellType::Integer ? column.greatest : 0), cells_of(column), counts_of(column)});
  }

 private:
  Value tuple_of(std::vector<Value> items) const { return in_.heap.make_sequence(in_.types().tuple, std::move(items)); }
  static bool is_readable(const std::string& cell) { return config::first_invalid_byte(cell) == std::string::npos; }

  Value value_of(const std::string& cell) const {
    in_.budget.spend(1);
    if (std::ranges::find(options_.missing, cell) != options_.missing.end()) return {};
    switch (type_) {
      case CellType::Bool: return Cond(cell[0] == 't' || cell[0] == 'T');
      case CellType::Integer: return Expr(data::integer_in(cell));
      case CellType::Float: return Float{data::float_in(cell)};
      default: in_.budget.pay_for_text(cell.size(), Pass::Copy); return in_.heap.make_str(cell);
    }
  }

  Value cells_of(const data::CsvColumn& column) const {
    if (!column.cells || !std::ranges::all_of(*column.cells, is_readable)) return {};
    std::vector<Value> items;
    for (const std::string& cell : *column.cells) items.push_back(value_of(cell));
    return in_.heap.make_sequence(in_.types().list, std::move(items));
  }

  Value counts_of(const data::CsvColumn& column) const {
    if (!column.counts) return {};
    std::vector<Value> pairs;
    for (const auto& [cell, count] : *column.counts) {
      if (!is_readable(cell)) return {};
      pairs.push_back(tuple_of({value_of(cell), Expr(count)}));
    }
    return in_.heap.make_sequence(in_.types().list, std::move(pairs));
  }

  Context& in_;
  const data::CsvOptions& options_;
  CellType type_;
};

std::shared_ptr<const data::CsvTable> table_in(In in, Value source, const data::CsvOptions& options) {
  try {
    if (!source.as<Str>()) return data::read_csv(spelled_out(in, expect<Bytes>(in, source).text), options);
    const std::string place = bytes_of(in, source);
    if (in.gaps.is_importing_installed() && in.host.disk.is_private(place)) throw ir::InputError("it is private");
    const shapeproof::Bytes bytes = in.host.disk.content(place, in.builder);
    in.budget.pay_for_text(std::min(bytes.view().size(), size_t{8} << 20), Pass::Read);
    return data::read_csv(bytes.view(), options);
  } catch (const ir::InputError& error) {
    in.gaps.give_up((source.as<Str>() ? shown_path(bytes_of(in, source)) : "a table") +
                    " is not read: " + error.what());
  }
}

/// `scan_csv(source, layout, missing, text_columns)`.
Value scan_csv(In in, Args args) {
  const data::CsvOptions options = csv_options(in, args[1], args[2]);
  std::set<int64_t> text_columns;
  for (const Value& column : collect(in, args[3])) text_columns.insert(fix(in, index_of(in, column)));
  const std::shared_ptr<const data::CsvTable> table = table_in(in, args[0], options);
  std::vector<Value> columns;
  for (const data::CsvColumn& column : table->columns) {
    const bool is_text = text_columns.contains(std::ssize(columns)) || text_columns.contains(-1);
    columns.push_back(CellValues(in, options, is_text ? CellType::Text : column.type).of(column));
  }
  return in.heap.make_sequence(
      in.types().tuple,
      {Expr(table->rows), in.heap.make_sequence(in.types().list, std::move(columns)), Expr(table->overlong_row),
       Expr(table->short_row), Cond(table->ends_in_quote), Cond(table->is_ascii), Cond(table->is_utf8)});
}

constexpr auto kTextTablePrimitives = std::to_array<Primitive>({{"scan_csv", 4, scan_csv}});

}  // namespace

std::span<const Primitive> text_table_primitives() { return kTextTablePrimitives; }

}  // namespace shapeproof::python
