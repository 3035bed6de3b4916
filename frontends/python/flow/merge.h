// Makes one state of two, which a condition tells apart.
//
// Equal values stay. Integers and a tensor's sizes become a choice on the condition. Two objects of one form, of which
// one is new, get a twin that stands for both. Whatever else differs becomes one of a few alternatives.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

struct Merged {
  Value result;
  bool is_exact;  ///< Two cases would know no more.
};

/// Merges the state at a moment, which is that where `condition` holds, into the present one.
Merged merge_paths(Context& in, Cond condition, const Moment& other, uint32_t forked_at, Value others_result,
                   Value own_result);

}  // namespace shapeproof::python
