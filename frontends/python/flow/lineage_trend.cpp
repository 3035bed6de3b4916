#include "lineage_trend.h"

#include <tuple>

namespace shapeproof::python {

LineageTrend::LineageTrend(Context& in, const Tensor& first) : first_(first.lineage), given_(first.lineage) {
  take_in(in, first);
}

void LineageTrend::take_in(Context& in, const Tensor& tensor) {
  counters_.push_back(tensor.lineage.counter);
  const Truth is_needed = needs_gradient(tensor);
  if (!is_needed.surely.is_true()) any_.is_needed = Truth::perhaps();
  if (!is_needed.is_possible()) return;
  is_ever_needed_ = true;
  // The flag of a leaf is an attribute, and has a trend of its own.
  if (!tensor.lineage.history) return void(any_.may_be_leaf = true);
  const GradNode* node = in.graph.node_of(tensor);
  // The events that have used it up may be a trial's, and be taken back.
  if (in.graph.may_be_spent(node)) return void(any_.may_be_spent = true);
  any_.inputs.push_back({node, Truth::perhaps()});
}

Lineage LineageTrend::at(Context& in) {
  if (!has_changed_) return first_;
  const bool has_history = !any_.inputs.empty() || any_.may_be_spent;
  given_ = {.history = has_history ? in.graph.add(any_) : nullptr,
            .counter = in.graph.new_counter(counters_),
            .leaf = keeps_leaf_ ? first_.leaf : in.graph.new_counter(),
            .is_inference = given_.is_inference};
  return given_;
}

bool LineageTrend::admit(Context& in, const Tensor& after) {
  if (after.lineage == given_) return true;
  const auto facts = [&] {
    return std::tuple(is_ever_needed_, is_ever_needed_ && any_.is_needed.is_doubtful, any_.may_be_spent,
                      given_.is_inference);
  };
  const auto before = facts();
  has_changed_ = true;
  keeps_leaf_ = keeps_leaf_ && after.lineage.leaf == first_.leaf;
  take_in(in, after);
  if (after.lineage.is_inference != given_.is_inference) given_.is_inference = Certainty::Perhaps;
  return facts() == before;
}

}  // namespace shapeproof::python
