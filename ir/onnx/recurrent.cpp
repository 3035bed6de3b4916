#include "shared.h"

namespace shapeproof::ir {
namespace {

void recurrent(Op& op, int64_t gates, const Shape& weights, const Shape& recurrence) {
  const Tensor& x = op.input(0, 3, "the input");
  const bool is_batch_first = op.flag("layout");
  const Expr length = x.dim(is_batch_first ? 1 : 0);
  const Expr batch = x.dim(is_batch_first ? 0 : 1);
  const Expr directions = op.text_attribute("direction", "forward") == "bidirectional" ? 2 : 1;
  if (weights.size() != 3 || recurrence.size() != 3)
    op.fail(Problem::RankMismatch, "the weights {} and {} must have rank 3", weights, recurrence);
  const Expr hidden = op.has_attribute("hidden_size") ? op.count_attribute("hidden_size") : recurrence[2];

  const char* wrong_features = "the input has {} features, but the weights expect {}";
  if (op.name().ends_with("LSTM")) {
    op.unchecked(x.dim(2) != weights[2], wrong_features, x.dim(2), weights[2]);
  } else {
    op.equal(x.dim(2), weights[2], wrong_features);
  }
  for (const Shape& matrix : {weights, recurrence}) {
    op.equal(matrix[0], directions, "the weights are for {} directions, not {}");
    op.equal(matrix[1], hidden * gates, "the weights have {} rows, but the gates need {}");
  }
  op.equal(recurrence[2], hidden, "the recurrence has {} columns, but the hidden size is {}");
  const Shape state = is_batch_first ? Shape{batch, directions, hidden} : Shape{directions, batch, hidden};
  op.expect_shape(3, {directions, hidden * (2 * gates)}, "the bias");
  op.expect_shape(4, {batch}, "the sequence lengths");
  if (op.has_input(4)) require_indices(op, op.input(4), length + 1, 0);
  op.expect_shape(5, state, "the initial state");
  op.expect_shape(6, state, "the initial cell");
  op.expect_shape(7, {directions, hidden * 3}, "the peepholes");
  op.abandon_if_empty({batch, x.dim(2)});

  op.output(x.type,
            is_batch_first ? Shape{batch, length, directions, hidden} : Shape{length, directions, batch, hidden});
  op.output(x.type, state);
  op.output(x.type, state);
}

template <int64_t kGates>
void with_gates(Op& op) {
  recurrent(op, kGates, op.input(1).dims, op.input(2).dims);
}

void dynamic_quantize_lstm(Op& op) {
  const auto transposed = [&](size_t index) {
    const Tensor& weights = op.input(index, 3, "the weights");
    return Shape{weights.dim(0), weights.dim(2), weights.dim(1)};
  };
  recurrent(op, 4, transposed(1), transposed(2));
}

constexpr auto kRecurrentRules = std::to_array<ShapeRule>({
    {"GRU", with_gates<3>},
    {"LSTM", with_gates<4>},
    {"RNN", with_gates<1>},
    {"com.microsoft.DynamicQuantizeLSTM", dynamic_quantize_lstm},
});

}  // namespace

std::span<const ShapeRule> recurrent_rules() { return kRecurrentRules; }

}  // namespace shapeproof::ir
