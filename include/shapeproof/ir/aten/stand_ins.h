// One PyTorch tensor in the place of several: those of a branch's arms, or of a loop's iterations.
#pragma once

#include "shapeproof/ir/builder.h"

namespace shapeproof::ir::aten {

constexpr std::string_view kStandIn = "one of several";

/// What is traced back through a stand-in to its originals.
struct Likeness {
  bool in_layout = true;
  bool in_elements = true;
  bool operator==(const Likeness&) const = default;
};

/// Each use of one that `is_many` may find other elements.
ValueId add_stand_in(Builder& builder, Site site, Tensor tensor, std::vector<ValueId> originals, Likeness likeness = {},
                     bool is_many = false);

/// In which respects all that is known of a stand-in holds for another tensor too.
Likeness likeness_of(Builder& builder, ValueId stand_in, ValueId other);

/// By how many powers of 2 the slices with a step have at most stretched the strides of a view.
int stride_doublings(Builder& builder, ValueId id);

}  // namespace shapeproof::ir::aten
