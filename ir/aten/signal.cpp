// Short-time Fourier transforms, and complex numbers as pairs.
#include "arguments.h"

namespace shapeproof::ir::aten {
namespace {

struct Frames {
  Expr n_fft;
  Expr hop;
  Expr window;
};

Frames frames_of(Op& op) {
  const Frames frames{op.integer(1, "n_fft"), op.integer(2, "the hop"), op.integer(3, "the window length")};
  op.require(frames.hop > 0, Problem::InvalidArgument, "the hop is {}, and must be positive", frames.hop);
  op.require(frames.window > 0 && frames.window <= frames.n_fft, Problem::InvalidArgument,
             "the window length, {}, must be between 1 and n_fft, {}", frames.window, frames.n_fft);
  op.expect_shape(4, {frames.window}, "the window");
  return frames;
}

DType complex_type(DType type) {
  return type == DType::Float64 || type == DType::Complex128 ? DType::Complex128 : DType::Complex64;
}

void stft(Op& op) {
  const Tensor& x = op.input(0);
  if (x.rank() != 1 && x.rank() != 2)
    op.fail(Problem::RankMismatch, "the signal must have rank 1 or 2, but has shape {}", x.dims);
  require_floating(op, x);
  abandon_if_empty(op, part_of(x.dims, 0, -1));
  const auto [n_fft, hop, window] = frames_of(op);
  op.require(n_fft <= x.dim(-1), Problem::InputTooSmall, "a frame of {} does not fit a signal of {}", n_fft, x.dim(-1));
  if (flag_at(op, 5) && (is_complex(x.type) || (op.has_input(4) && is_complex(op.input(4).type))))
    op.fail(Problem::InvalidArgument, "the spectrum of complex numbers cannot be one-sided");
  const Expr bins = flag_at(op, 5) ? floor_div(n_fft, 2) + 1 : n_fft;
  op.output({complex_type(x.type),
             joined(part_of(x.dims, 0, -1), {bins, floor_div(x.dim(-1) - n_fft, hop) + 1}),
             {},
             x.source,
             true});
}

void inverse_stft(Op& op) {
  const Tensor& x = op.input(0);
  if (x.rank() != 2 && x.rank() != 3)
    op.fail(Problem::RankMismatch, "the spectrum must have rank 2 or 3, but has shape {}", x.dims);
  if (!is_complex(x.type))
    op.fail(Problem::TypeMismatch, "the spectrum must be complex, but is {}", std::string(name_of(x.type)));
  op.require(!is_empty(x.dims), Problem::InputTooSmall, "the spectrum {} is empty", x.dims);
  const auto [n_fft, hop, window] = frames_of(op);
  op.require(hop <= window, Problem::InvalidArgument, "a hop of {} leaves gaps between windows of {}", hop, window);
  op.require(x.dim(-2) == floor_div(n_fft, 2) + 1 || x.dim(-2) == n_fft, Problem::SizeMismatch,
             "{} frequency bins do not fit an n_fft of {}", x.dim(-2), n_fft);
  const bool is_centred = flag_at(op, 5);
  const Expr length = op.has_input(6) ? op.integer(6, "the length")
                                      : n_fft + hop * (x.dim(-1) - 1) - (is_centred ? 2 * floor_div(n_fft, 2) : 0);
  abandon_if_empty(op, {length});
  // A window that is 0 at its ends must overlap the next, and its very ends must be cut off.
  const Cond overlaps = op.has_input(4) ? is_centred && !op.has_input(6) && hop < window : window == n_fft;
  op.unsure_if(!overlaps, "it fails if the windows add up to 0 somewhere, which depends on their values");
  output_contiguous(op, {as_real(x.type), joined(part_of(x.dims, 0, -2), {length})});
}

void view_as_real(Op& op) {
  const Tensor& x = op.input(0);
  if (!is_complex(x.type))
    op.fail(Problem::TypeMismatch, "the input must be complex, but is {}", std::string(name_of(x.type)));
  op.output(as_real(x.type), joined(x.dims, {2}));
}

void view_as_complex(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  require_floating(op, x);
  op.equal(x.dim(-1), 2, "the last axis has size {}, and must have {}");
  op.unsure_if(x.may_be_strided, "it fails unless the pairs are contiguous");
  op.output(complex_type(x.type), part_of(x.dims, 0, -1));
}

constexpr auto kSignalRules = std::to_array<ShapeRule>({
    {"aten.istft", inverse_stft},
    {"aten.stft", stft},
    {"aten.view_as_complex", view_as_complex},
    {"aten.view_as_real", view_as_real},
});

}  // namespace

std::span<const ShapeRule> signal_rules() { return kSignalRules; }

}  // namespace shapeproof::ir::aten
