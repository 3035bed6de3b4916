// Which storage each tensor has, and how large that is.
#pragma once

#include <map>

#include "lifetimes.h"

namespace shapeproof::python {

/// Of a number of elements. The product of a shape is that of all its sizes' extremes.
ir::memory::Bytes bytes_for(const ir::Shape& dims, int64_t bytes_per_element);
ir::memory::Bytes bytes_for(const ir::Tensor& tensor);

class Storages {
 public:
  Storages(Context& in, ir::memory::Trace& trace) : in_(in), trace_(trace) {}

  /// It is alive at the present moment. One that is not sure counts only in the estimate.
  Hold allocate(ir::memory::Bytes bytes, Expr device, bool is_sure, ir::memory::Kind kind = ir::memory::Kind::Other);
  /// For an operator's result, which may be a view.
  void add_result(const Tensor& result, bool is_sure);
  /// For what is written in place.
  void share(ir::ValueId id, const Tensor& target);
  /// After a tensor's device has been set.
  void note_device(const Tensor& tensor);

  std::optional<Hold> of(const Tensor& tensor);

 private:
  std::optional<Hold> of(ir::ValueId id, Expr device);
  /// Whether an operator that gives a view where it can has to copy.
  bool has_to_copy(ir::ValueId id);

  Context& in_;
  ir::memory::Trace& trace_;
  std::unordered_map<ir::ValueId, std::optional<Hold>> by_value_;
  std::multimap<BlockId, Hold> copies_;  // on other devices
};

}  // namespace shapeproof::python
