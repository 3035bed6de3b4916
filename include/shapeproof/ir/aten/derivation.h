// How a result of PyTorch comes from one earlier tensor. Its rule says so, and what is traced back later (layouts,
// overlaps, the bounds of floats) then needs no list of operators.
#pragma once

#include "shapeproof/ir/uniform_draw.h"

namespace shapeproof::ir::aten {

/// Where the result's elements come from.
enum class Elements : uint8_t {
  Computed,
  Unset,         ///< As in a weight, or the user's data. They are taken to be valid wherever they go.
  Drawn,         ///< By chance.
  Filled,        ///< With the operator's one number.
  Converted,     ///< The source's, in another type.
  InOrder,       ///< The source's, in row-major order.
  Moved,         ///< Each of the source's, once.
  Repeated,      ///< Each of the source's, once or more.
  Part,          ///< Some of the source's, at positions that no tensor decides.
  RepeatedPart,  ///< The same, perhaps more than once.
  Picked,        ///< Some of the source's, at positions that a tensor decides.
  Within,        ///< Between the least and the greatest of the source's, as a mean is.
  WithinOrZero,
  // These two have no source.
  Joined,   ///< All those of a list of tensors.
  Blended,  ///< Each is one of some operand's.
};

/// How the result lies in memory. When in doubt it is `Unknown`, which costs only a later `view`.
enum class Strides : uint8_t {
  Unknown,
  Contiguous,
  Plain,        ///< Contiguous if every operand is, and otherwise unknown.
  Elementwise,  ///< Without gaps, in the order of the first operand that has its shape.
  Dense,        ///< Without gaps, in the order of the source.
  ChannelsLast,
  Format,         ///< Contiguous or channels-last, as the kernel sees the source. Without one it may be either.
  FormatOrDense,  ///< One of those two.
  Either,         ///< As one of the inputs.
  // The source's own strides, or what a view makes of them.
  Kept,
  Reshaped,  ///< Or else a contiguous copy.
  Unsqueezed,
  Permuted,
  Sliced,
  Selected,
  Expanded,
};

struct Derivation {
  ValueId source = kAbsent;
  Elements elements = Elements::Computed;
  Strides strides = Strides::Unknown;
  int64_t axis = 0;  ///< That is added, sliced or selected from.
  Expr start = 0;    ///< Along it. Negative from the end.
  Expr step = 1;
  std::vector<int64_t> order{};       ///< For each axis of a permutation, that of the source.
  std::optional<UniformDraw> draw{};  ///< Its only element, if that is Drawn.

  // These two follow from the row and the form, except for an operator that only seldom gives a view.
  bool shares_memory = false;
  bool is_source = false;  ///< Python gets the very object that it passed.
};

}  // namespace shapeproof::ir::aten
