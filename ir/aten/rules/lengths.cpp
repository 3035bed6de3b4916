#include "lengths.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "../../trust.h"
#include "../history/producers.h"

namespace shapeproof::ir::aten {
namespace {

/// Whether the user's data has a hand in it, and chance has none. Lengths are often counted from a mask.
bool comes_from_data(Builder& builder, ValueId id) {
  bool has_data = false;
  std::set<ValueId> seen{kAbsent};
  for (std::vector pending{id}; !pending.empty();) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const Made value = made(builder, next);
    if (value.tensor.source == Source::Sizes) continue;
    if (value.derivation.elements == Elements::Drawn) return false;
    if (value.derivation.elements == Elements::Unset) {
      has_data = true;
    } else if (value.takes_all() || value.derivation.elements == Elements::Picked) {
      pending.push_back(value.derivation.source);
    } else {
      std::ranges::copy(value.operation.inputs, std::back_inserter(pending));
    }
  }
  return has_data;
}

}  // namespace

Lengths::Lengths(Op& op, ValueId id) : op_(op), given_(op.tensor_at(id)), unsorted_(&given_) {
  Builder& builder = op.builder();
  if (const Made sort = made(builder, id); sort.op == "sort" && sort.operation.outputs[0] == id) {
    is_sorted_ =
        sort.has("descending") && op.holds(builder.integers(op.tensor_at(sort.argument("descending")))[0] != 0);
    id = sort.argument("self");
    unsorted_ = &op.tensor_at(id);
  }
  is_trusted_ = comes_from_data(builder, id);
  // A fill is no guess at a length.
  if (builder.fill() == Fill::Any || !is_trusted_) bounds_ = extremes_of(op.workspace(), *unsorted_);
}

std::optional<Shape> Lengths::listed(const Tensor& lengths) {
  constexpr int64_t kMaxListed = 4096;
  if (is_trusted_ || !has_values(lengths) || !element_count(lengths.dims, kMaxListed)) return std::nullopt;
  return op_.builder().integers(lengths);
}

std::optional<Expr> Lengths::total() {
  if (bounds_ && bounds_->lo.is(bounds_->hi)) return bounds_->lo * given_.size();
  const std::optional<Shape> each = listed(*unsorted_);
  return each ? std::optional(std::accumulate(each->begin(), each->end(), Expr(0))) : std::nullopt;
}

/// For a requirement that is assumed, or cannot be checked.
void Lengths::leave_unchecked() {
  if (is_trusted_) return state_assumption(op_.builder(), "the lengths of sequences that come from data are valid");
  op_.unsure_if(!is_empty(given_.dims), "the lengths of its sequences could not be followed");
}

void Lengths::require_of_bound(Cond condition, bool is_attained, Message message) {
  condition = is_empty(given_.dims).with_tags({}) || condition;
  if (!is_attained) return op_.builder().require_if_provable(condition, std::move(message));
  op_.builder().require(condition, Problem::InvalidArgument, std::move(message));
}

void Lengths::require_at_least(Expr least, const char* format) {
  if (is_trusted_ || !bounds_) return leave_unchecked();
  require_of_bound(bounds_->lo >= least, bounds_->attained, {format, {bounds_->lo, least}});
}

void Lengths::require_at_most(Expr most, const char* format) {
  if (is_trusted_ || !bounds_) return leave_unchecked();
  require_of_bound(bounds_->hi <= most, bounds_->attained, {format, {bounds_->hi, most}});
}

void Lengths::require_total(Expr total, const char* format) {
  const std::optional<Expr> sum = this->total();
  if (is_trusted_ || !sum) return leave_unchecked();
  op_.equal(*sum, total, format);
}

void Lengths::require_decreasing() {
  if (is_sorted_ || op_.holds(given_.size() <= 1 || (bounds_ ? bounds_->lo == bounds_->hi : false))) return;
  const std::optional<Shape> each = listed(given_);
  if (!each && !is_trusted_) {
    const Expr at = op_.workspace().position(0);
    const std::optional<Scalar> first = element_at(op_.workspace(), given_, {at});
    const std::optional<Scalar> next = element_at(op_.workspace(), given_, {at + 1});
    if (first && next && op_.holds(std::get<Expr>(*first) >= std::get<Expr>(*next))) return;
  }
  if (!each) return leave_unchecked();
  Cond decreases = true;
  for (size_t next = 1; next < each->size(); ++next) decreases = decreases && (*each)[next - 1] >= (*each)[next];
  op_.require(decreases, Problem::InvalidArgument, "the lengths {} must decrease, unless enforce_sorted is False",
              *each);
}

}  // namespace shapeproof::ir::aten
