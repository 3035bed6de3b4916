#include "samples.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <unordered_set>

namespace shapeproof {
namespace {

void place_row(Point& point, const Samples::Draw& draw, const data::Table::Row& row) {
  for (const auto& [column, symbol] : draw.columns) point[symbol] = row[column];
}

/// What is left of a condition at some rows. Evaluating is far quicker than substituting.
Cond residue(Cond condition, const Point& rows) {
  const bool is_decided =
      std::ranges::all_of(symbols_of(condition), [&](Symbol symbol) { return rows.contains(symbol); });
  return is_decided ? Cond(evaluate(condition, rows)) : substitute(condition, rows);
}

}  // namespace

/// Tries the rows of one draw after another. Expressions are interned, so rows that leave the same condition on the
/// later draws are tried only once, and a pair of images costs far less than the square of their number.
class Samples::Searcher {
 public:
  explicit Searcher(const Samples& samples) : samples_(samples) {
    for (const Draw& draw : samples.draws_) budget_ += 4 * draw.table->rows.size();
  }

  Search run(Cond condition) {
    Point point;
    for (const Draw& draw : samples_.draws_) place_row(point, draw, draw.table->rows.begin()->first);
    return descend(condition, 0, point) ? Search{point} : Search{std::nullopt, is_complete_};
  }

 private:
  bool descend(Cond condition, size_t level, Point& point) {
    if (!condition.node()) return condition.is_true();
    if (level == samples_.draws_.size()) {
      const Answer answer = samples_.solver_->satisfy(condition);
      is_complete_ = is_complete_ && answer.status != Answer::Status::Unknown;
      return answer.is_satisfiable();
    }
    const Draw& draw = samples_.draws_[level];
    if (std::ranges::none_of(draw.columns, [&](const auto& column) { return mentions(condition, column.second); }))
      return descend(condition, level + 1, point);
    Point here;
    for (const data::Table::Row& row : std::views::keys(draw.table->rows)) {
      if (budget_ == 0) return is_complete_ = false;
      --budget_;
      place_row(here, draw, row);
      const Cond rest = residue(condition, here);
      if ((rest.node() && !tried_.insert(rest.node()).second) || !descend(rest, level + 1, point)) continue;
      place_row(point, draw, row);
      return true;
    }
    return false;
  }

  const Samples& samples_;
  size_t budget_ = 1'000'000;
  bool is_complete_ = true;
  std::unordered_set<const Node*> tried_;
};

Samples::Samples(ir::Workspace& workspace, const std::vector<data::Measured>& measured) : solver_(&workspace.solver()) {
  const std::vector<ir::Dim>& dims = workspace.dims();
  for (const data::Measured& dataset : measured) {
    for (const data::Measured::Draw& names : dataset.draws) {
      Draw draw{dataset.table.get(), {}};
      for (size_t column = 0; column < names.size(); ++column) {
        const auto dim = std::ranges::find(dims, names[column], [](const ir::Dim& one) { return one.symbol.name(); });
        if (dim != dims.end() && !workspace.is_declared(names[column])) draw.columns.emplace_back(column, dim->symbol);
      }
      if (!draw.columns.empty()) draws_.push_back(std::move(draw));
    }
  }
}

const data::Table* Samples::table_of(std::string_view dim) const {
  for (const Draw& draw : draws_) {
    if (std::ranges::any_of(draw.columns, [&](const auto& column) { return column.second.name() == dim; }))
      return draw.table;
  }
  return nullptr;
}

Samples::Search Samples::find(Cond condition) const { return Searcher(*this).run(condition); }

bool Samples::can_hold(Cond condition, const Point& rows) const {
  const Cond rest = residue(condition, rows);
  return rest.node() ? solver_->satisfy(rest).is_satisfiable() : rest.is_true();
}

Samples::Count Samples::count(Cond condition, const data::Table& table, const Point& found) const {
  std::vector<const Draw*> own;
  for (const Draw& draw : draws_) {
    if (draw.table == &table) own.push_back(&draw);
  }
  // Puts each row in turn in the place of these draws.
  const auto count_in = [&](auto&& places, Point point) {
    Count result{.example = found};
    for (const auto& [row, roll] : table.rows) {
      for (const Draw* draw : places) place_row(point, *draw, row);
      if (!can_hold(condition, point)) continue;
      if (result.roll.count == 0 || roll.names[0] < result.roll.names[0]) result.example = point;
      result.roll.add(roll);
    }
    return result;
  };
  if (Count alone = count_in(own, found); alone.roll.count > 0 || own.size() < 2) return alone;

  // Samples that leave the same condition on the last draw are of one kind. The commonest kind is taken to be right.
  struct Kind {
    data::Roll roll{};
    Point example{};
  };
  std::map<std::pair<const Node*, bool>, Kind> kinds;
  Point point = found;
  for (const Symbol symbol : std::views::values(own.back()->columns)) point.erase(symbol);
  for (const auto& [row, roll] : table.rows) {
    for (const Draw* draw : own | std::views::take(own.size() - 1)) place_row(point, *draw, row);
    const Cond rest = residue(condition, point);
    Kind& kind = kinds[{rest.node(), rest.is_true()}];
    if (kind.roll.count == 0 || roll.names[0] < kind.roll.names[0]) kind.example = point;
    kind.roll.add(roll);
  }
  const Kind& commonest =
      std::ranges::min_element(kinds, [](const auto& a, const auto& b) {
        return std::tie(b.second.roll.count, a.second.roll.names) < std::tie(a.second.roll.count, b.second.roll.names);
      })->second;
  Count others = count_in(std::array{own.back()}, commonest.example);
  if (others.roll.count > 0) {
    others.beside = commonest.roll;
    return others;
  }

  // The commonest kind goes with everything, so the pair that was found has to do.
  others = count_in(std::array{own.back()}, found);
  for (const auto& [row, roll] : table.rows) {
    point = found;
    place_row(point, *own.front(), row);
    if (std::ranges::equal(std::views::values(point), std::views::values(found))) others.beside.add(roll);
  }
  return others;
}

}  // namespace shapeproof
