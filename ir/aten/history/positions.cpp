#include "positions.h"

#include <set>

#include "producers.h"
#include "ranges.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/stand_ins.h"

namespace shapeproof::ir {
namespace {

constexpr const char* kDrawnIndex = "index {} is out of range for an axis of size {}, and a random draw can give it";

}  // namespace

bool is_by_chance(const Finding& failure) { return failure.message.format == kDrawnIndex; }

namespace aten {
namespace {

constexpr int kMaxDrawsTraced = 64;

/// Whether chance can put the floats in any order.
bool is_shuffled(Builder& builder, ValueId id) {
  for (int step = 0; step < kMaxDrawsTraced; ++step) {
    const Made value = made(builder, id);
    if (value.is_by({"rand", "rand_like", "randn", "randn_like"})) return true;
    const bool is_softmax = value.is_by({"log_softmax", "softmax"}) && value.tensor.rank() > 0;
    // Over one element, it gives a constant.
    const bool compares =
        is_softmax && builder.holds(value.tensor.dim(builder.fix(
                                        builder.integers(made(builder, value.argument("dim")).tensor).at(0))) > 1);
    const Elements elements = value.derivation.elements;
    const bool is_moved = elements == Elements::InOrder || elements == Elements::Moved || elements == Elements::Part;
    if (!compares && !is_moved && value.op != "sigmoid") break;
    id = is_moved ? value.derivation.source : value.argument("self");
  }
  return false;
}

/// Whether chance can make any element of an operator's result any index within its bounds.
bool is_draw(Builder& builder, const Made& value) {
  if (value.is_by({"randint", "randint_like", "randperm"})) return true;
  const ValueId x = value.argument("self");
  if (value.op == "multinomial" && float_range(builder, x).lo > 0) return true;
  return value.is_by({"argmax", "argmin", "argsort", "max", "median", "min", "multinomial", "sort", "topk"}) &&
         is_shuffled(builder, x);
}

/// Whether it picks from a vector by indices that chance can make any of its positions.
bool picks_any_element(Builder& builder, const Made& value) {
  if (value.op != "index" || value.operation.inputs.size() != 2) return false;
  const Tensor& table = made(builder, value.argument("self")).tensor;
  ValueId id = value.operation.inputs[1];
  while (made(builder, id).takes_all() || made(builder, id).takes_some()) id = made(builder, id).derivation.source;
  const Made indices = made(builder, id);
  const std::optional<Extremes>& reach = indices.tensor.contents.bounds;
  return table.rank() == 1 && reach && is_draw(builder, indices) &&
         builder.holds(reach->lo <= 0 && reach->hi >= table.dim(0) - 1);
}

/// Two values that chance can put into a tensor. `is_whole` says that none of it is dropped on the way to its use.
std::optional<Extremes> drawn_extremes(Builder& builder, ValueId id, bool is_whole, int& budget) {
  const Made value = made(builder, id);
  if (--budget < 0 || (value.tensor.type != DType::Int64 && value.tensor.type != DType::Int32)) return std::nullopt;
  if (is_draw(builder, value)) return value.tensor.contents.bounds;
  if (value.takes_all() || value.takes_some() || value.derivation.elements == Elements::Converted)
    return drawn_extremes(builder, value.derivation.source, is_whole && !value.takes_some(), budget);
  if (value.is_by({"add", "sub"}) && value.has_only({"self", "other"})) {
    const Tensor& other = made(builder, value.argument("other")).tensor;
    const std::optional<Scalar> shift =
        is_integral(other.type) ? uniform_value(builder.workspace(), other) : std::nullopt;
    const std::optional<Extremes> drawn =
        shift ? drawn_extremes(builder, value.argument("self"), is_whole, budget) : std::nullopt;
    if (!shift || !drawn) return std::nullopt;
    const Expr added = value.op == "add" ? std::get<Expr>(*shift) : -std::get<Expr>(*shift);
    return Extremes{drawn->lo + added, drawn->hi + added};
  }
  const bool picks = picks_any_element(builder, value);
  if ((picks || value.op == "samples") && !builder.is_catching()) {
    const ValueId sample = value.argument(picks ? "self" : "sample");
    is_whole = is_whole || picks;
    const std::optional<Extremes> own = extremes_of(builder.workspace(), made(builder, sample).tensor);
    const bool is_set = is_whole && own && own->attained && made(builder, sample).tensor.source == Source::Sizes;
    return is_set ? own : drawn_extremes(builder, sample, is_whole, budget);
  }
  if (!is_whole || value.derivation.elements != Elements::Joined) return std::nullopt;
  for (const ValueId part : value.operands()) {
    const std::optional<Extremes> drawn = drawn_extremes(builder, part, true, budget);
    if (drawn && builder.holds(!is_empty(made(builder, part).tensor.dims))) return drawn;
  }
  return std::nullopt;
}

/// The sample that stands for each of a batch, if a tensor has just the batch's elements. Otherwise that tensor.
ValueId any_sample(Builder& builder, ValueId id) {
  // A handler would take it for chance whether a batch with a bad sample raises.
  if (builder.is_catching()) return id;
  for (ValueId batch = id;;) {
    const Made value = made(builder, batch);
    if (value.op == "samples" && is_integral(value.tensor.type))
      return builder.holds(!is_empty(made(builder, id).tensor.dims)) ? value.argument("sample") : id;
    const bool is_widened = value.derivation.elements == Elements::Converted && value.tensor.type == DType::Int64;
    if (!value.takes_all() && !is_widened) return id;
    batch = value.derivation.source;
  }
}

/// Whether each element is `ignored` or lies within bounds of which `fits` holds, in the tensor or in those of which
/// it was put together.
bool are_labels(Op& op, ValueId id, Expr ignored, const std::function<Cond(const Extremes&)>& fits) {
  std::set<ValueId> seen;
  for (std::vector pending{id}; !pending.empty();) {
    const Made value = made(op.builder(), pending.back());
    const bool is_new = seen.insert(pending.back()).second;
    pending.pop_back();
    if (!is_new) continue;
    const std::optional<Extremes> bounds = extremes_of(op.workspace(), value.tensor);
    if (bounds && op.holds(fits(*bounds) || (bounds->lo == ignored && bounds->hi == ignored))) continue;
    const Elements elements = value.derivation.elements;
    if (!is_integral(value.tensor.type) || value.op == kStandIn) return false;
    if (value.takes_all() || value.takes_some() || elements == Elements::Picked) {
      pending.push_back(value.derivation.source);
    } else if (elements == Elements::Joined || elements == Elements::Blended) {
      std::ranges::copy(value.operands(), std::back_inserter(pending));
    } else {
      return false;
    }
  }
  return true;
}

/// Whether it is cut from a tensor whose elements plainly all fit, which spares the solver the formula of the cut.
bool is_part_of_valid(Op& op, ValueId id, Expr size, Expr lowest) {
  const ValueId cut = id;
  while (made(op.builder(), id).takes_all() || made(op.builder(), id).takes_some())
    id = made(op.builder(), id).derivation.source;
  const std::optional<Extremes> all = id == cut ? std::nullopt : extremes_of(op.workspace(), op.tensor_at(id));
  return all && (all->lo >= lowest && all->hi < size).is_true();
}

/// The user's data is trusted, and what the program wrote into it or joined to it is not.
void require_given_positions(Op& op, ValueId id, Expr size, Expr lowest, std::optional<Expr> ignored) {
  require_indices(op, op.tensor_at(id), size, lowest);
  std::set<ValueId> seen;
  for (std::vector pending{id}; !pending.empty();) {
    const Made value = made(op.builder(), pending.back());
    const bool is_new = seen.insert(pending.back()).second;
    pending.pop_back();
    if (!is_new || !is_integral(value.tensor.type)) continue;
    const Elements elements = value.derivation.elements;
    if (value.tensor.source == Source::Sizes) {
      const std::optional<Extremes> set = extremes_of(op.workspace(), value.tensor);
      const Cond is_ignored = set && ignored ? set->lo == *ignored && set->hi == *ignored : false;
      op.unsure_if(set ? !is_ignored && !is_empty(value.tensor.dims) && (set->lo < lowest || set->hi >= size) : false,
                   "it fails if it gets an index out of range that the program put among the data");
    } else if (elements == Elements::Joined || elements == Elements::Blended) {
      std::ranges::copy(value.operands(), std::back_inserter(pending));
    } else if (value.takes_all() || value.takes_some() || elements == Elements::Converted) {
      pending.push_back(value.derivation.source);
    }
  }
}

}  // namespace

void require_positions(Op& op, ValueId id, Expr size, Expr lowest) {
  id = any_sample(op.builder(), id);
  if (is_given(op.builder(), id)) return require_given_positions(op, id, size, lowest, std::nullopt);
  if (is_part_of_valid(op, id, size, lowest)) return;
  Tensor indices = op.tensor_at(id);
  const bool is_certain = indices.contents.bounds && indices.contents.bounds->attained;
  int budget = is_certain ? 0 : kMaxDrawsTraced;
  if (const std::optional<Extremes> drawn = drawn_extremes(op.builder(), id, true, budget)) {
    const Cond is_unused = is_empty(indices.dims).with_tags({});
    op.require(is_unused || drawn->hi < size, Problem::IndexOutOfRange, kDrawnIndex, drawn->hi, size);
    op.require(is_unused || drawn->lo >= lowest, Problem::IndexOutOfRange, kDrawnIndex, drawn->lo, size);
  }
  indices.source = Source::Sizes;
  require_indices(op, indices, size, lowest);
}

void require_labels(Op& op, ValueId id, Expr classes, Expr ignored) {
  id = any_sample(op.builder(), id);
  if (is_given(op.builder(), id)) return require_given_positions(op, id, classes, 0, ignored);
  const Tensor& labels = op.tensor_at(id);
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), labels);
  const Cond may_hold_ignored =
      bounds ? (ignored < 0 || ignored >= classes) && bounds->lo <= ignored && ignored <= bounds->hi : false;
  if (op.holds(!may_hold_ignored)) return require_positions(op, id, classes, 0);

  const auto are_not_below = [&](const Extremes& all) { return all.lo >= 0 || (all.lo == -1 && ignored == -1); };
  const auto are_not_above = [&](const Extremes& all) {
    return all.hi < classes || (all.hi == classes && ignored == classes);
  };
  if (are_labels(op, id, ignored, are_not_below) && are_labels(op, id, ignored, are_not_above)) return;
  for (const Scalar& element : labels.contents.elements) {
    const Expr label = std::get<Expr>(element);
    op.require(label == ignored || (label >= 0 && label < classes), Problem::IndexOutOfRange,
               "index {} is out of range for an axis of size {}", label, classes);
  }
  if (!labels.contents.elements.empty()) return;
  op.abandon_if(may_hold_ignored, "labels among which one is ignored are not followed");
  if (is_over_dims(may_hold_ignored)) require_positions(op, id, classes, 0);
}

Tensor chosen_positions(Shape dims, Expr count, bool has_all) {
  return {DType::Int64, std::move(dims), {.bounds = Extremes{0, count - 1, has_all}}, Source::Counts};
}

}  // namespace aten
}  // namespace shapeproof::ir
