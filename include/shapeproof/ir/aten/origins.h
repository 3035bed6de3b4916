// What made a tensor, for the parts of PyTorch that check values in Python, as its distributions do.
#pragma once

#include <limits>

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

struct FloatRange {
  double lo = -std::numeric_limits<double>::infinity();
  double hi = std::numeric_limits<double>::infinity();
  bool is_reached = false;  ///< The tensor holds both ends, or chance can make it.
};

/// Nothing for the user's data, which is taken to be valid.
std::optional<FloatRange> range_unless_given(Builder& builder, ValueId id);

/// Whether a function on the way to it may leave its domain, on constants and draws alone. The data and the weights are
/// taken to make no NaN.
bool may_make_nan(Builder& builder, ValueId id);

/// Bounds that hold whichever way the last bits are rounded.
FloatRange sure_range(Builder& builder, ValueId id);
/// Bounds say nothing of NaN, which arithmetic can make.
bool is_never_nan(Builder& builder, ValueId id);

struct Origin {
  std::string_view op;
  /// Those that the call states. Text is kAbsent.
  std::vector<std::pair<std::string_view, ValueId>> arguments{};
  /// If each element is one of theirs. Otherwise empty.
  std::vector<ValueId> sources{};
};

Origin origin_of(Builder& builder, ValueId id);

}  // namespace shapeproof::ir::aten
