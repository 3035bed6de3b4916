// IR objects in words.
#pragma once

#include <functional>

#include "../report/report.h"
#include "../report/rules.h"
#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof {

/// Turns a size into text: its formula, or its value at some point.
using SizePrinter = std::function<std::string(Expr)>;

/// Cut short if it is too long to read.
std::string formula_of(Expr size);

constexpr size_t kLongestCondition = 240;
/// Part of a condition would mislead, so one that is longer than that is left out.
inline std::string if_readable(const std::string& condition) {
  return condition.size() <= kLongestCondition ? condition : "";
}

/// Sizes that data decides stay formulas.
SizePrinter numbers_at(const Point& point);

/// Calls the sizes that data decides `n`, `m` and so on, in the order in which they are met.
class UnknownNames {
 public:
  /// The result refers to this object.
  SizePrinter around(SizePrinter print);
  const std::vector<std::pair<Symbol, std::string>>& given() const { return given_; }

 private:
  const std::string& name_of(Symbol symbol);

  std::vector<std::pair<Symbol, std::string>> given_;
};

std::string render(const ir::Message& message, const SizePrinter& print);
/// The shape or, for a few integers, the values.
std::string render(const ir::Value& value, const SizePrinter& print);
/// The elements of an integer scalar or vector that is short enough to show.
std::optional<ir::Shape> shown_values(const ir::Tensor& tensor);

/// Says where each of them arises.
std::vector<std::string> explain(const UnknownNames& names, const ir::Program& program);

std::string_view rule_name(ir::Problem problem);
Location location_of(const ir::Call& call);
std::vector<DimRange> ranges_of(const std::vector<ir::Dim>& dims);

}  // namespace shapeproof
