// Going on after code that cannot be followed, by forgetting whatever it could have changed.
#pragma once

#include <set>

#include "../context/context.h"
#include "../context/primitive.h"

namespace shapeproof::python {

/// Whether a call by this name runs a module that its arguments choose.
bool is_loader_name(Name name);

class Effects {
 public:
  explicit Effects(Context& in) : in_(in) {}

  /// Forgets the state of every mutable object within reach.
  void lose(std::vector<Value> roots, const Unknown* cause, bool spares_tensors = false);
  Value call_unknown(const Unknown* callee, const Arguments& arguments);
  /// Forgets all that a statement of the running code may have done.
  void abandon(const Node& statement, const Unknown* cause);
  void forget_globals_if_exposed(const Node& statement);

  /// The tensors that were lost since the last call. Their views may have changed too.
  std::vector<ir::ValueId> take_lost_tensors() { return std::exchange(lost_tensors_, {}); }

  /// An event is something that the models ask about the whole run so far, such as whether a tensor has left the CPU.
  void note_event(std::string event) { events_.insert(std::move(event)); }
  /// Code that was not followed may have caused any.
  bool may_have_happened(const std::string& event) const {
    return events_.contains(event) || !in_.builder.program().gaps.empty();
  }
  size_t event_count() const { return events_.size(); }

 private:
  Context& in_;
  std::set<std::string> events_;
  std::vector<ir::ValueId> lost_tensors_;
};

}  // namespace shapeproof::python
