// Fourier transforms and their windows.
#include "shared.h"

namespace shapeproof::ir {
namespace {

void require_real_or_complex(Op& op, Expr parts) {
  op.require(parts == 1 || parts == 2, Problem::SizeMismatch,
             "the last axis is {}, and must be 1 (real) or 2 (complex)", parts);
}

Expr positive(Op& op, size_t index, const char* role) {
  const Expr value = op.integer(index, role);
  op.require(value > 0, Problem::InvalidArgument, "{} is {}, and must be positive", role, value);
  return value;
}

void dft(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 2, "the input");
  require_real_or_complex(op, x.dim(-1));
  op.abandon_if(x.rank() == 2, "a signal without a batch axis is not modelled");
  op.abandon_if_empty(x.dims);
  const int64_t fallback = op.version() >= 20 ? -2 : 1;
  const int64_t axis = op.axis(
      op.has_input(2) ? op.fixed(op.integer(2, "the axis"), "the axis") : op.int_attribute("axis", fallback), x.rank());
  op.abandon_if(axis == x.rank() - 1, "ONNX Runtime refuses the last axis if it knows the rank at load time");
  const bool is_onesided = op.flag("onesided");
  const bool is_to_real = is_onesided && op.flag("inverse");
  Expr length = is_to_real ? (x.dim(axis) - 1) * 2 : x.dim(axis);
  if (op.has_input(1)) length = positive(op, 1, "the length");
  const Shape dims = with_dim(x.dims, axis, is_onesided && !is_to_real ? floor_div(length, 2) + 1 : length);
  op.output(x.type, with_dim(dims, -1, is_to_real ? 1 : 2));
}

void stft(Op& op) {
  const Tensor& signal = op.input_of_least_rank(0, 2, "the signal");
  if (signal.rank() > 2) require_real_or_complex(op, op.input(0, 3, "the signal").dim(2));
  const Expr hop = positive(op, 1, "the frame step");
  const Expr frame = op.has_input(3) ? positive(op, 3, "the frame length") : op.input(2, 1, "the window").dim(0);
  op.expect_shape(2, {frame}, "the window");
  op.abandon_if_empty({frame});
  op.require(frame <= signal.dim(1), Problem::InputTooSmall, "a frame of {} does not fit a signal of {}", frame,
             signal.dim(1));
  const Expr bins = op.flag("onesided", true) ? floor_div(frame, 2) + 1 : frame;
  op.output(signal.type, {signal.dim(0), floor_div(signal.dim(1) - frame, hop) + 1, bins, 2});
}

void window(Op& op) {
  const Expr size = op.integer(0, "the size");
  op.require(size >= 0, Problem::InvalidArgument, "the size is {}", size);
  op.output(op.type_attribute("output_datatype", DType::Float32), {size});
}

void mel_weight_matrix(Op& op) {
  const Expr bins = floor_div(positive(op, 1, "the DFT length"), 2) + 1;
  op.output(op.type_attribute("output_datatype", DType::Float32), {bins, positive(op, 0, "the number of bands")});
}

constexpr auto kSignalRules = std::to_array<ShapeRule>({
    {"BlackmanWindow", window},
    {"DFT", dft},
    {"HammingWindow", window},
    {"HannWindow", window},
    {"MelWeightMatrix", mel_weight_matrix},
    {"STFT", stft},
});

}  // namespace

std::span<const ShapeRule> signal_rules() { return kSignalRules; }

}  // namespace shapeproof::ir
