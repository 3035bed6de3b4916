// Recurrent layers.
#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

/// The outputs of all steps, in one direction. The order of the gates, which differs in ATen, decides no size.
Tensor recurred(C call, T x, T weights, T recurrence) {
  const Tensor state = at::zeros({1, x.size(1), recurrence.size(1)}, x.options());
  const Tensors parameters{weights.contiguous(), recurrence.contiguous()};
  if (call.op().ends_with("LSTM"))
    return std::get<0>(at::lstm(x, {state, state}, parameters, false, 1, 0, false, false, false));
  if (call.op() == "GRU") return std::get<0>(at::gru(x, state, parameters, false, 1, 0, false, false, false));
  return std::get<0>(at::rnn_tanh(x, state, parameters, false, 1, 0, false, false, false));
}

Tensors recurrent(C call, int64_t gates) {
  const bool is_batch_first = flag_of(call, "layout");
  const Tensor x = of_rank(call, 0, 3, 3).transpose(0, is_batch_first ? 1 : 0);
  const Tensor weights = of_rank(call, 1, 3, 3);
  const int64_t hidden = count_of(call, "hidden_size", of_rank(call, 2, 3, 3).size(2));
  const int64_t directions = text_of(call, "direction", "forward") == "bidirectional" ? 2 : 1;
  const int64_t batch = x.size(1);
  abandon_if(call.op().ends_with("LSTM") && x.size(2) != weights.size(2), call, "an input of the wrong width");
  require_shape(call, 1, {directions, gates * hidden, weights.size(2)}, "the weights");
  // ATen's recurrent operators leave this check to Python.
  at::linear(x.slice(0, 0, 1), weights[0]);
  require_shape(call, 2, {directions, gates * hidden, hidden}, "the recurrence");
  require_shape(call, 3, {directions, 2 * gates * hidden}, "the bias");
  require_shape(call, 4, {batch}, "the sequence lengths");
  if (call.has(4)) require_indices(held(call.value(4)), 0, x.size(0) + 1);
  const Sizes state = is_batch_first ? Sizes{batch, directions, hidden} : Sizes{directions, batch, hidden};
  require_shape(call, 5, state, "the initial state");
  require_shape(call, 6, state, "the initial cell");
  require_shape(call, 7, {directions, 3 * hidden}, "the peepholes");
  abandon_if_empty(call, x);

  const Tensor steps = at::empty({x.size(0), directions, batch, hidden}, x.options());
  for (int64_t direction = 0; direction < directions && has_work(x); ++direction)
    steps.select(1, direction).copy_(recurred(call, x, weights[direction], call[2][direction]));
  const Tensor last = at::zeros(state, x.options());
  return {is_batch_first ? steps.permute({2, 0, 1, 3}) : steps, last, last};
}

/// Its weights are transposed, and their scales follow the LSTM's own inputs.
Tensors quantized_lstm(C call) {
  Values inputs = inputs_between(call, 0, std::min<size_t>(call.input_count(), 8));
  for (const size_t input : {1U, 2U}) inputs.at(input) = of_rank(call, input, 3, 3).transpose(1, 2).to(at::kFloat);
  return recurrent(call.with(std::move(inputs)), 4);
}

}  // namespace

void add_recurrent(Table& table) {
  table.add("GRU", [](C call) { return recurrent(call, 3); });
  table.add("LSTM", [](C call) { return recurrent(call, 4); });
  table.add("RNN", [](C call) { return recurrent(call, 1); });
  table.add("com.microsoft.DynamicQuantizeLSTM", quantized_lstm);
}

}  // namespace shapeproof::runner::onnx
