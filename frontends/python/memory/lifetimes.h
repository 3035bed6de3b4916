// Until when each storage is alive. CPython frees one as soon as nothing refers to it.
//
// Nothing is counted as the program runs. An object is stamped with the time whenever a reference to it goes, and at
// the end each takes the latest stamp of all that still refer to it (Hertz et al., "Error-free garbage collection
// traces").
#pragma once

#include <unordered_map>

#include "../autograd/graph.h"
#include "shapeproof/ir/memory.h"

namespace shapeproof::python {

using ir::memory::Time;
/// A position in Trace::blocks.
using BlockId = size_t;

struct Hold {
  BlockId block;
  bool is_sure = true;
};

class Lifetimes {
 public:
  /// Gives the storage of a tensor, if it has one that counts.
  using StorageOf = std::function<std::optional<Hold>(const Tensor&)>;

  Lifetimes(Context& in, ir::memory::Trace& trace, StorageOf storage_of)
      : in_(in), trace_(trace), storage_of_(std::move(storage_of)) {}

  Time now() const { return static_cast<Time>(trace_.moments.size()) - 1; }
  /// Whether every run is here now, as far as we know.
  bool is_sure() const { return in_.builder.guard().is_true() && in_.builder.program().gaps.empty(); }

  // These say that something is alive now.
  void stamp(Hold hold);
  void stamp(Value value);
  void stamp_parts(const Object& holder);

  /// What is kept by something that is not in the heap's sight: by a step of the graph, and for a leaf or an object.
  std::unordered_map<const GradNode*, std::vector<Hold>> saved;
  std::unordered_map<Leaf, Hold> gradients;
  std::unordered_map<const Object*, std::vector<Hold>> owned;

  /// Sets the ends of all blocks. What is alive at the end must have been stamped.
  void settle();

 private:
  struct Stamp {
    Time sure = ir::memory::kNever;
    Time perhaps = ir::memory::kNever;
  };
  class Spread;

  void renew(Stamp& stamp) const;

  Context& in_;
  ir::memory::Trace& trace_;
  StorageOf storage_of_;
  std::unordered_map<const Object*, Stamp> objects_;
  std::unordered_map<const GradNode*, Stamp> nodes_;
};

}  // namespace shapeproof::python
