// Fourier transforms, over whole axes and over short frames.
#include "axes.h"

namespace shapeproof::ir::aten {
namespace {

/// The spectrum of a real signal is symmetric, so half of its last axis says all.
enum class Transform : uint8_t { Whole, ToHalf, FromHalf };

constexpr TypeSet kBFloat16 = DType::BFloat16;

void abandon_if_half(Op& op) {
  op.abandon_if(op.operand_type() == DType::Float16, "a Fourier transform of halves depends on the kernel");
}

/// By default, the last ones that `s` has sizes for, or else all.
std::vector<int64_t> transformed_axes(Op& op, const Tensor& x) {
  if (op.has("dim")) return axes_among(op, x.dims, op.integers("dim"));
  Shape last;
  for (int64_t back = op.has("s") ? std::ssize(op.integers("s")) : x.rank(); back > 0; --back) last.emplace_back(-back);
  return axes_among(op, x.dims, last);
}

/// The signal's shape, after it is cut or padded to `n` or `s`.
Shape signal_shape(Op& op, const std::vector<int64_t>& axes, Transform transform) {
  Shape dims = op.self().dims;
  const Name sizes = op.has("n") ? "n" : "s";
  const Shape stated = op.has(sizes) ? op.integers(sizes) : Shape(axes.size(), -1);
  if (stated.size() != axes.size())
    op.fail(Problem::InvalidArgument, "the sizes {} do not fit {} axes", stated, std::ssize(axes));
  for (size_t next = 0; next < axes.size(); ++next) {
    Expr& points = dims[axes[next]];
    if (transform == Transform::FromHalf && next + 1 == axes.size()) points = 2 * (points - 1);
    points = op.has("n") ? stated[next] : op.choose(stated[next] == -1, points, stated[next]);
    op.require(points > 0, Problem::InvalidArgument, "a Fourier transform needs 1 point or more, and got {}", points);
  }
  return dims;
}

template <Transform kTransform>
void fourier(Op& op) {
  const Tensor& x = op.self();
  if (const std::string norm = op.text("norm");
      op.has("norm") && norm != "forward" && norm != "backward" && norm != "ortho")
    op.fail(Problem::InvalidArgument, "a Fourier transform has no normalization '{}'", norm);
  const std::vector<int64_t> axes = transformed_axes(op, x);
  if (axes.empty() && kTransform != Transform::Whole)
    op.fail(Problem::InvalidArgument, "it needs an axis to transform");
  Shape dims = signal_shape(op, axes, kTransform);
  op.abandon_if_empty(dims);
  abandon_if_half(op);
  if (kTransform == Transform::ToHalf) dims[axes.back()] = floor_div(dims[axes.back()], 2) + 1;
  const DType type = as_complex(op.type());
  // Kernels move the transformed axes to the end, in an order of their own.
  const bool is_along_last = axes.size() == 1 && axes[0] == x.rank() - 1;
  op.output(kTransform == Transform::FromHalf ? as_real(type) : type, std::move(dims),
            is_along_last ? Strides::Plain : Strides::Unknown);
}

void shift_spectrum(Op& op) {
  const Tensor& x = op.self();
  if (x.rank() == 0 || (op.has("dim") && op.integers("dim").empty()))
    op.fail(Problem::InvalidArgument, "it needs an axis to shift");
  for (const Expr axis : op.has("dim") ? op.integers("dim") : Shape{}) op.axis(axis, x.rank());
  op.output(Tensor{x.type, x.dims, {.bounds = extremes_of(op.workspace(), x)}},
            {op.self_id(), Elements::Moved, Strides::Plain});
}

void frequencies(Op& op) {
  const Expr points = op.integer("n");
  op.abandon_if(op.is("fft_rfftfreq") && points < 0, "the frequencies of a negative number of points are not modelled");
  op.require(points >= 0, Problem::InvalidArgument, "the number of points is {}, and must not be negative", points);
  op.output(op.type(), {op.is("fft_rfftfreq") ? floor_div(points, 2) + 1 : points}, Strides::Contiguous);
}

struct Frames {
  Expr n_fft;
  Expr hop;
  Expr window;
};

Frames frames_of(Op& op) {
  const Expr n_fft = op.integer("n_fft");
  const Frames frames{n_fft, op.has("hop_length") ? op.integer("hop_length") : floor_div(n_fft, 4),
                      op.has("win_length") ? op.integer("win_length") : n_fft};
  op.require(frames.hop > 0, Problem::InvalidArgument, "the hop is {}, and must be positive", frames.hop);
  op.require(frames.window > 0 && frames.window <= n_fft, Problem::InvalidArgument,
             "the window length, {}, must be between 1 and n_fft, {}", frames.window, n_fft);
  op.expect_shape("window", {frames.window});
  return frames;
}

Expr frame_count(Op& op, const Frames& frames, Expr length) {
  const auto [n_fft, hop, window] = frames;
  op.require(n_fft <= length, Problem::InputTooSmall, "a frame of {} does not fit a signal of {}", n_fft, length);
  if (!op.flag("align_to_window")) return floor_div(length - n_fft, hop) + 1;
  // The signal is padded by what a frame has beyond its window, which falls one short if that is odd.
  const Expr hops = floor_div(length - window, hop);
  op.require(hops * hop + n_fft <= length + 2 * floor_div(n_fft - window, 2), Problem::InputTooSmall,
             "a window of {} cannot be aligned in the last frame of {}", window, n_fft);
  return hops + 1;
}

void short_time_fourier(Op& op) {
  const Tensor& x = op.self();
  op.abandon_if(op.flag("center"), "this form of stft() is not modelled with center=True");
  if (x.rank() != 1 && x.rank() != 2)
    op.fail(Problem::RankMismatch, "the signal must have rank 1 or 2, but has shape {}", x.dims);
  op.refuse(x.type, kIntegral);
  const bool has_complex = is_complex(op.type());
  if (!has_complex && !op.has("return_complex"))
    op.fail(Problem::InvalidArgument, "stft of a real signal needs return_complex");
  const Frames frames = frames_of(op);
  const Expr count = frame_count(op, frames, x.dim(-1));
  const bool is_one_sided = op.has("onesided") ? op.flag("onesided") : !has_complex;
  if (is_one_sided && has_complex)
    op.fail(Problem::InvalidArgument, "the spectrum of complex numbers cannot be one-sided");
  op.abandon_if_empty(part_of(x.dims, 0, -1));
  abandon_if_half(op);
  const Shape dims =
      joined(part_of(x.dims, 0, -1), {is_one_sided ? floor_div(frames.n_fft, 2) + 1 : frames.n_fft, count});
  if (op.has("return_complex") && !op.flag("return_complex"))
    return op.output(as_real(op.type()), joined(dims, {2}), Strides::Unknown);
  op.output(as_complex(op.type()), dims, Strides::Unknown);
}

void check_bins(Op& op, Expr bins, Expr n_fft) {
  const Cond is_one_sided = op.has("onesided") ? Cond(op.flag("onesided")) : bins != n_fft;
  op.require((is_one_sided && bins == floor_div(n_fft, 2) + 1) || (!is_one_sided && bins == n_fft),
             Problem::SizeMismatch, "{} frequency bins do not fit an n_fft of {}", bins, n_fft);
  if (op.flag("return_complex")) {
    op.require(!is_one_sided, Problem::InvalidArgument, "the spectrum of complex numbers cannot be one-sided");
  } else if (op.has("window") && is_complex(op.tensor("window").type)) {
    op.fail(Problem::TypeMismatch, "a complex window needs return_complex");
  }
}

/// The signal is divided by the sum of the windows, from `start` to `end`. The last frame begins at `last`.
void require_covered(Op& op, const Frames& frames, Expr last, Expr start, Expr end) {
  const auto [n_fft, hop, window] = frames;
  const Expr margin = floor_div(n_fft - window, 2);
  op.require(margin <= start && min(end, last + n_fft) <= last + margin + window, Problem::InvalidArgument,
             "windows of {} in frames of {} leave an end of the signal uncovered", window, n_fft);
  if (!op.has("window")) return;
  // A window that fades to 0 must overlap the next, and its very ends must be cut off.
  const Cond is_cut = op.flag("center") && end <= last + start + max(floor_div(window, 4), 1);
  op.unsure_if(!is_cut || hop == window,
               "it fails if the windows add up to 0 somewhere, which depends on their values");
}

void inverse_short_time_fourier(Op& op) {
  const Tensor& x = op.self();
  if (x.rank() != 2 && x.rank() != 3)
    op.fail(Problem::RankMismatch, "the spectrum must have rank 2 or 3, but has shape {}", x.dims);
  if (!is_complex(x.type))
    op.fail(Problem::TypeMismatch, "the spectrum must be complex, but is {}", std::string(name_of(x.type)));
  op.require(!is_empty(x.dims), Problem::InputTooSmall, "the spectrum {} is empty", x.dims);
  const Frames frames = frames_of(op);
  op.require(frames.hop <= frames.window, Problem::InvalidArgument, "a hop of {} leaves gaps between windows of {}",
             frames.hop, frames.window);
  check_bins(op, x.dim(-2), frames.n_fft);
  const Expr last = frames.hop * (x.dim(-1) - 1);
  const Expr start = op.flag("center") ? floor_div(frames.n_fft, 2) : 0;
  const Expr length = op.has("length") ? op.integer("length") : last + frames.n_fft - 2 * start;
  op.require(length != 0, Problem::InputTooSmall, "the spectrum {} gives a signal of length 0", x.dims);
  op.abandon_if(length < 0 || (op.flag("center") && start == 0), "a signal that is cut from its end is not modelled");
  require_covered(op, frames, last, start, start + length);
  op.output(op.flag("return_complex") ? op.type() : as_real(op.type()), joined(part_of(x.dims, 0, -2), {length}),
            Strides::Contiguous);
}

constexpr auto kFourier = std::to_array<Operator>({
    {"fft_fft", fourier<Transform::Whole>, {First, kBFloat16}},
    {"fft_fft2", fourier<Transform::Whole>, {First, kBFloat16}},
    {"fft_fftfreq", frequencies, {First, kNotFloats}},
    {"fft_fftn", fourier<Transform::Whole>, {First, kBFloat16}},
    {"fft_fftshift", shift_spectrum},
    {"fft_hfft", fourier<Transform::FromHalf>, {First, kBFloat16}},
    {"fft_hfft2", fourier<Transform::FromHalf>, {First, kBFloat16}},
    {"fft_hfftn", fourier<Transform::FromHalf>, {First, kBFloat16}},
    {"fft_ifft", fourier<Transform::Whole>, {First, kBFloat16}},
    {"fft_ifft2", fourier<Transform::Whole>, {First, kBFloat16}},
    {"fft_ifftn", fourier<Transform::Whole>, {First, kBFloat16}},
    {"fft_ifftshift", shift_spectrum},
    {"fft_ihfft", fourier<Transform::ToHalf>, {First, kBFloat16 | kComplex}},
    {"fft_ihfft2", fourier<Transform::ToHalf>, {First, kBFloat16 | kComplex}},
    {"fft_ihfftn", fourier<Transform::ToHalf>, {First, kBFloat16 | kComplex}},
    {"fft_irfft", fourier<Transform::FromHalf>, {First, kBFloat16}},
    {"fft_irfft2", fourier<Transform::FromHalf>, {First, kBFloat16}},
    {"fft_irfftn", fourier<Transform::FromHalf>, {First, kBFloat16}},
    {"fft_rfft", fourier<Transform::ToHalf>, {First, kBFloat16 | kComplex}},
    {"fft_rfft2", fourier<Transform::ToHalf>, {First, kBFloat16 | kComplex}},
    {"fft_rfftfreq", frequencies, {First, kNotFloats}},
    {"fft_rfftn", fourier<Transform::ToHalf>, {First, kBFloat16 | kComplex}},
    {"istft", inverse_short_time_fourier, {Common}},
    {"stft", short_time_fourier, {Common, kBFloat16}},
});

}  // namespace

std::span<const Operator> fourier_operators() { return kFourier; }

}  // namespace shapeproof::ir::aten
