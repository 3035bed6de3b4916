#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "shapeproof/solver/expr.h"

namespace shapeproof::onnx {

using DimLookup = std::function<std::optional<Expr>(const std::string&)>;

/// Reads a `dim_param` such as `past + seq` or `floor(height/2 - 1/2) + 1`, as exporters print them through
/// SymPy. Empty if it is not one, or `lookup` does not know a name.
std::optional<Expr> parse_dim_expression(std::string_view text, const DimLookup& lookup);

}  // namespace shapeproof::onnx
