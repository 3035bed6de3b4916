// Going on after code that cannot be followed, by forgetting whatever it could have changed.
#pragma once

#include <set>

#include "../context/context.h"
#include "../context/primitive.h"

namespace shapeproof::python {

class UnseenStores;

class Effects {
 public:
  explicit Effects(Context& in) : in_(in) {}

  /// Forgets the state of every mutable object within reach.
  void lose(std::vector<Value> roots, const Unknown* cause, bool spares_tensors = false);
  /// What to call instead, if a row says all that this call does.
  std::optional<Value> stand_in(const Unknown& callee, const Arguments& arguments);
  Value call_unknown(const Unknown* callee, const Arguments& arguments);
  /// Forgets all that a call may have done, on which its model gave up.
  void abandon_call(const Function& model, const Arguments& arguments, const Unknown* cause);
  /// After a call whose callee or arguments are unknown.
  void forget_if_imports(const Node& call, const Unknown* cause);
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

 private:
  void lose(std::vector<Value> roots, const Unknown* cause, bool spares_tensors, UnseenStores& stores);

  Context& in_;
  std::set<std::string> events_;
  std::vector<ir::ValueId> lost_tensors_;
};

}  // namespace shapeproof::python
