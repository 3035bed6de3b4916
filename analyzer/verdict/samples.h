// Which samples of a dataset meet a condition over the dims that were measured from it.
//
// The symbolic analysis covers each such dim from its least size to its greatest. The rows then pick the points in that
// box which really occur.
#pragma once

#include "shapeproof/frontends/samples.h"

namespace shapeproof {

class Samples {
 public:
  /// One sample that the pipeline takes from a dataset.
  struct Draw {
    const data::Table* table;
    std::vector<std::pair<size_t, Symbol>> columns;  ///< Without those that the user declared.
  };

  struct Search {
    std::optional<Point> found{};  ///< A row for each draw.
    bool is_complete = true;       ///< If nothing was found: there is nothing.
  };

  /// The samples of one dataset that meet a condition.
  struct Count {
    data::Roll roll{};
    data::Roll beside{};  ///< If they do so only together with others: those.
    Point example{};      ///< The rows of the first of each.
  };

  Samples(ir::Workspace& workspace, const std::vector<data::Measured>& measured);

  bool is_empty() const { return draws_.empty(); }
  /// Null for a dim that is not taken from data.
  const data::Table* table_of(std::string_view dim) const;

  /// Rows at which the condition can hold, for some choice of the other dims.
  Search find(Cond condition) const;
  /// `found` is a point at which it does. The other datasets are held there.
  Count count(Cond condition, const data::Table& table, const Point& found) const;

 private:
  class Searcher;

  bool can_hold(Cond condition, const Point& rows) const;

  Solver* solver_;
  std::vector<Draw> draws_;
};

}  // namespace shapeproof
