#include "positions.h"

#include "arguments.h"
#include "producers.h"
#include "ranges.h"
#include "shapeproof/ir/history.h"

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
    if (value.is_by(" rand randn ")) return true;
    const bool is_softmax = value.is_by(" log_softmax softmax ") && value.tensor.rank() > 0;
    // Over one element, it gives a constant.
    const bool compares =
        is_softmax &&
        builder.holds(value.tensor.dim(builder.fix(builder.integers(made(builder, value.input(1)).tensor).at(0))) > 1);
    const bool is_moved =
        (value.takes_all() || value.takes_some()) && !value.is_by(" expand repeat repeat_interleave unfold ");
    if (!compares && !is_moved && value.op != "sigmoid") break;
    id = value.input(0);
  }
  return false;
}

/// Whether chance can make any element of an operator's result any index within its bounds.
bool is_draw(Builder& builder, const Made& value) {
  if (value.is_by(" randint randperm ")) return true;
  if (value.op == "multinomial" && float_range(builder, value.input(0)).lo > 0) return true;
  return value.is_by(" argmax argmin max median min multinomial sort topk ") && is_shuffled(builder, value.input(0));
}

/// Two values that chance can put into a tensor. `is_whole` says that none of it is dropped on the way to its use.
std::optional<Extremes> drawn_extremes(Builder& builder, ValueId id, bool is_whole, int& budget) {
  const Made value = made(builder, id);
  if (--budget < 0 || (value.tensor.type != DType::Int64 && value.tensor.type != DType::Int32)) return std::nullopt;
  if (is_draw(builder, value)) return value.tensor.contents.bounds;
  if (value.takes_all() || value.takes_some() || value.op == "to")
    return drawn_extremes(builder, value.input(0), is_whole && !value.takes_some(), budget);
  if (value.is_by(" add add_ sub sub_ ")) {
    const Tensor& other = made(builder, value.input(1)).tensor;
    const std::optional<Scalar> shift =
        is_integral(other.type) ? uniform_value(builder.workspace(), other) : std::nullopt;
    const std::optional<Extremes> drawn =
        shift ? drawn_extremes(builder, value.input(0), is_whole, budget) : std::nullopt;
    if (!shift || !drawn) return std::nullopt;
    const Expr added = value.op.starts_with("add") ? std::get<Expr>(*shift) : -std::get<Expr>(*shift);
    return Extremes{drawn->lo + added, drawn->hi + added};
  }
  for (size_t part = 1; is_whole && value.is_by(" cat stack ") && value.has(part); ++part) {
    const std::optional<Extremes> drawn = drawn_extremes(builder, value.input(part), true, budget);
    if (drawn && builder.holds(!is_empty(made(builder, value.input(part)).tensor.dims))) return drawn;
  }
  return std::nullopt;
}

/// The labels as they were before `ignored` was written over some of them.
ValueId before_masking(Builder& builder, ValueId id, Expr ignored) {
  const auto is_ignored = [&](ValueId written) {
    const Tensor& x = made(builder, written).tensor;
    const std::optional<Scalar> all = is_integral(x.type) ? uniform_value(builder.workspace(), x) : std::nullopt;
    return all && std::get<Expr>(*all).is(ignored);
  };
  for (ValueId unmasked = id;;) {
    const Made value = made(builder, id);
    if (value.takes_all() || value.takes_some()) {
      id = value.input(0);
    } else if ((value.op == "write" && value.has(1) && is_ignored(value.input(1))) ||
               (value.is_by(" masked_fill masked_fill_ ") && is_ignored(value.input(2)))) {
      unmasked = id = value.input(0);
    } else if (value.op == "where" && is_ignored(value.input(1)) != is_ignored(value.input(2))) {
      unmasked = id = value.input(is_ignored(value.input(1)) ? 2 : 1);
    } else {
      return unmasked;
    }
  }
}

}  // namespace

void require_positions(Op& op, size_t input, Expr size, Expr lowest) {
  Tensor indices = op.input(input);
  if (is_given(op.builder(), op.input_id(input))) return require_indices(op, indices, size, lowest);
  const bool is_certain = indices.contents.bounds && indices.contents.bounds->attained;
  int budget = is_certain ? 0 : kMaxDrawsTraced;
  if (const std::optional<Extremes> drawn = drawn_extremes(op.builder(), op.input_id(input), true, budget)) {
    const Cond is_unused = is_empty(indices.dims).with_tags({});
    op.require(is_unused || drawn->hi < size, Problem::IndexOutOfRange, kDrawnIndex, drawn->hi, size);
    op.require(is_unused || drawn->lo >= lowest, Problem::IndexOutOfRange, kDrawnIndex, drawn->lo, size);
  }
  indices.source = Source::Sizes;
  require_indices(op, indices, size, lowest);
}

void require_labels(Op& op, size_t input, Expr classes, Expr ignored) {
  const Tensor& labels = op.input(input);
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), labels);
  const Cond may_hold_ignored =
      bounds && !is_given(op.builder(), op.input_id(input))
          ? (ignored < 0 || ignored >= classes) && bounds->lo <= ignored && ignored <= bounds->hi
          : false;
  if (op.holds(!may_hold_ignored)) return require_positions(op, input, classes, 0);

  const Tensor& unmasked = made(op.builder(), before_masking(op.builder(), op.input_id(input), ignored)).tensor;
  const std::optional<Extremes> kept = extremes_of(op.workspace(), unmasked);
  if (kept && op.holds((kept->lo >= 0 || (kept->lo == -1 && ignored == -1)) &&
                       (kept->hi < classes || (kept->hi == classes && ignored == classes))))
    return;
  for (const Scalar& element : labels.contents.elements) {
    const Expr label = std::get<Expr>(element);
    op.require(label == ignored || (label >= 0 && label < classes), Problem::IndexOutOfRange,
               "index {} is out of range for an axis of size {}", label, classes);
  }
  if (!labels.contents.elements.empty()) return;
  op.abandon_if(may_hold_ignored, "labels among which one is ignored are not followed");
  if (is_over_dims(may_hold_ignored)) require_positions(op, input, classes, 0);
}

Tensor chosen_positions(Shape dims, Expr count, bool has_all) {
  return {DType::Int64, std::move(dims), {.bounds = Extremes{0, count - 1, has_all}}, Source::Counts};
}

}  // namespace aten
}  // namespace shapeproof::ir
