// Elementwise operators, reductions, matrix products and Fourier transforms.
#include <ATen/ExpandUtils.h>

#include <set>

#include "layers.h"

namespace shapeproof::runner::onnx {
namespace {

using Unary = Tensor (*)(T);
using Binary = Tensor (*)(T, T);

/// Adds an operator whose inputs broadcast. Its result has the type of its first operand, unless `type` is given.
void add_pointwise(Table& table, const std::string& name, const std::function<Tensor(C)>& compute,
                   std::optional<at::ScalarType> type = {}) {
  table.add(name, [=](C call) {
    const Tensors inputs = call.from(0);
    const at::ScalarType result = type.value_or(call[call.op() == "Where" ? 1 : 0].scalar_type());
    if (!call.is_meta()) return compute(call).to(result);
    Sizes shape;
    for (const Tensor& input : inputs) shape = at::infer_size(shape, input.sizes());
    return at::empty(shape, call.options(result));
  });
}

/// Applies `combine` to all inputs, from the left.
std::function<Tensor(C)> folding(Binary combine) {
  return [combine](C call) {
    Tensor result = call[0];
    for (const Tensor& operand : call.from(1)) {
      require_same_type(call[0], operand);
      result = combine(result, operand);
    }
    return result;
  };
}

/// Only the CPU's kernels notice a zero.
void require_divisor(T a, T b) {
  if (!b.is_cpu() && !b.is_floating_point() && a.numel() > 0) require(b.all().item<bool>(), "integer division by 0");
}

Tensor divided(T a, T b) {
  require_divisor(a, b);
  return a.is_floating_point() ? a / b : at::div(a, b, "trunc");
}

Tensor modulo(C call) {
  require_same_type(call[0], call[1]);
  require_divisor(call[0], call[1]);
  return flag_of(call, "fmod") ? at::fmod(call[0], call[1]) : at::remainder(call[0], call[1]);
}

Tensor shifted(C call) {
  return text_of(call, "direction", "LEFT") == "LEFT" ? at::bitwise_left_shift(call[0], call[1])
                                                      : at::bitwise_right_shift(call[0], call[1]);
}

Tensor chosen(C call) {
  require_same_type(call[1], call[2]);
  return at::where(call[0], call[1], call[2]);
}

Tensor is_infinite(C call) {
  return (call[0].isposinf() & flag_of(call, "detect_positive", true)) |
         (call[0].isneginf() & flag_of(call, "detect_negative", true));
}

Tensor shrunk(C call) {
  const Tensor x = call[0].to(at::kDouble);
  return (x - x.sign() * real_of(call, "bias", 0)) * (x.abs() > real_of(call, "lambd", 0.5));
}

Tensor clip(C call) {
  Tensor x = call[0];
  if (call.has("min")) x = x.clamp_min(real_of(call, "min", 0));
  if (call.has("max")) x = x.clamp_max(real_of(call, "max", 0));
  for (const size_t input : {1U, 2U}) {
    if (!call.has(input)) continue;
    const Tensor limit = of_rank(call, input, 0, 1).reshape({});
    require_same_type(x, limit);
    x = input == 1 ? at::maximum(x, limit) : at::minimum(x, limit);
  }
  return x;
}

Tensor bit_cast(C call) {
  const Tensor x = call[0];
  const at::ScalarType type = type_numbered(int_of(call, "to"));
  // A type that ATen lacks is held in a wider one, whose bits differ. The result then has no values.
  if (c10::elementSize(type) != x.itemsize()) return at::empty(x.sizes(), at::TensorOptions(at::kMeta).dtype(type));
  return x.view(type);
}

Tensors dropout(C call) {
  return {call[0], at::ones(call[0].sizes(), call.options(call.opset() >= 10 ? at::kBool : call[0].scalar_type()))};
}

void add_functions(Table& table) {
  const std::map<std::string, Unary> functions{
      {"Abs", at::abs},     {"Acos", at::acos},   {"Acosh", at::acosh},         {"Asin", at::asin},
      {"Asinh", at::asinh}, {"Atan", at::atan},   {"Atanh", at::atanh},         {"BitwiseNot", at::bitwise_not},
      {"Ceil", at::ceil},   {"Cos", at::cos},     {"Cosh", at::cosh},           {"Erf", at::erf},
      {"Exp", at::exp},     {"Floor", at::floor}, {"HardSwish", at::hardswish}, {"Log", at::log},
      {"Mish", at::mish},   {"Neg", at::neg},     {"Not", at::logical_not},     {"Reciprocal", at::reciprocal},
      {"Relu", at::relu},   {"Round", at::round}, {"Sigmoid", at::sigmoid},     {"Sign", at::sign},
      {"Sin", at::sin},     {"Sinh", at::sinh},   {"Sqrt", at::sqrt},           {"Tan", at::tan},
      {"Tanh", at::tanh},
  };
  for (const auto& [name, function] : functions)
    add_pointwise(table, name, [apply = function](C call) { return apply(call[0]); });

  const std::map<std::string, Tensor (*)(C)> activations{
      {"Celu", [](C call) { return at::celu(call[0], real_of(call, "alpha", 1)); }},
      {"Elu", [](C call) { return at::elu(call[0], real_of(call, "alpha", 1)); }},
      {"Gelu", [](C call) { return at::gelu(call[0], text_of(call, "approximate", "none")); }},
      {"HardSigmoid",
       [](C call) { return (call[0] * real_of(call, "alpha", 0.2) + real_of(call, "beta", 0.5)).clamp(0, 1); }},
      {"LeakyRelu", [](C call) { return at::leaky_relu(call[0], real_of(call, "alpha", 0.01)); }},
      {"PRelu", [](C call) { return at::where(call[0] < 0, call[0] * call[1], call[0]); }},
      {"Selu",
       [](C call) { return at::elu(call[0], real_of(call, "alpha", 1.67326), real_of(call, "gamma", 1.0507)); }},
      {"Shrink", shrunk},
      {"Softplus", [](C call) { return at::softplus(call[0]); }},
      {"Softsign", [](C call) { return call[0] / (call[0].abs() + 1); }},
      {"Swish", [](C call) { return call[0] * at::sigmoid(call[0] * real_of(call, "alpha", 1)); }},
      {"ThresholdedRelu", [](C call) { return at::threshold(call[0], real_of(call, "alpha", 1), 0); }},
      {"com.microsoft.Gelu", [](C call) { return at::gelu(call[0]); }},
      {"com.microsoft.QuickGelu",
       [](C call) { return call[0] * at::sigmoid(call[0] * real_of(call, "alpha", 1.702)); }},
  };
  for (const auto& [name, activation] : activations) add_pointwise(table, name, activation);

  add_pointwise(table, "IsInf", is_infinite, at::kBool);
  add_pointwise(table, "IsNaN", [](C call) { return call[0].isnan(); }, at::kBool);
  table.add("BitCast", bit_cast);
  table.add("Cast", [](C call) { return call[0].to(type_numbered(int_of(call, "to"))); });
  table.add("CastLike", [](C call) { return held(call.value(0)).to(held(call.value(1)).scalar_type()); }, Mode::Once);
  table.add("Clip", clip);
  table.add("Dropout", dropout);
}

void add_operators(Table& table) {
  const Binary sum = [](T a, T b) { return a + b; };
  const std::map<std::string, Binary> operators{
      {"Add", sum},
      {"And", at::logical_and},
      {"BitwiseAnd", at::bitwise_and},
      {"BitwiseOr", at::bitwise_or},
      {"BitwiseXor", at::bitwise_xor},
      {"Div", divided},
      {"Max", at::maximum},
      {"Min", at::minimum},
      {"Mul", at::mul},
      {"Or", at::logical_or},
      {"Sub", [](T a, T b) { return a - b; }},
      {"Sum", sum},
      {"Xor", at::logical_xor},
  };
  for (const auto& [name, combine] : operators) add_pointwise(table, name, folding(combine));

  const std::map<std::string, Binary> comparisons{
      {"Equal", at::eq}, {"Greater", at::gt}, {"GreaterOrEqual", at::ge}, {"Less", at::lt}, {"LessOrEqual", at::le},
  };
  for (const auto& [name, compare] : comparisons) add_pointwise(table, name, folding(compare), at::kBool);

  add_pointwise(table, "BitShift", shifted);
  add_pointwise(table, "Mean", [sum](C call) { return folding(sum)(call) / static_cast<double>(call.input_count()); });
  add_pointwise(table, "Mod", modulo);
  add_pointwise(table, "Pow", [](C call) { return at::pow(call[0], call[1]); });
  add_pointwise(table, "Where", chosen);
}

/// Reduces the last axis.
using Reducer = std::function<Tensor(T)>;

/// No axes stand for all of them.
Tensor reduced(C call, const Sizes& stated, const Reducer& reduce, at::ScalarType type) {
  const Tensor x = call[0];
  abandon_if(x.dim() == 0 && !stated.empty(), call, "axes of a scalar");
  std::set<int64_t> axes;
  for (const int64_t axis : stated.empty() ? first_axes(x.dim()) : stated) {
    if (axis < -x.dim() || axis >= x.dim()) abandon_if_empty(call, x);
    // On an empty tensor, ONNX Runtime passes over an axis that is counted from the end.
    if (axis >= 0 || x.numel() > 0) axes.insert(axis_in(axis, x.dim()));
  }
  Sizes shape;
  Sizes order;
  for (const int64_t axis : first_axes(x.dim())) {
    if (!axes.contains(axis)) order.push_back(axis);
    if (!axes.contains(axis) || flag_of(call, "keepdims", true))
      shape.push_back(axes.contains(axis) ? 1 : x.size(axis));
  }
  if (call.is_meta() || c10::multiply_integers(shape) == 0) return at::empty(shape, call.options(type));
  const int64_t kept = std::ssize(order);
  order.insert(order.end(), axes.begin(), axes.end());
  return reduce(as_matrix(x.permute(order), kept)).to(type).reshape(shape);
}

void add_reduction(Table& table, const std::string& name, const Reducer& reduce) {
  table.add(name, [reduce](C call) {
    const Sizes axes = call.has(1) ? vector_of(call, 1) : call.attribute<Sizes>("axes", Sizes{});
    if (!axes.empty() || !flag_of(call, "noop_with_empty_axes"))
      return reduced(call, axes, reduce, call[0].scalar_type());
    abandon_if_empty(call, call[0]);
    return call[0];
  });
}

/// ATen refuses to look for an extreme among no elements, and ONNX Runtime gives an infinity.
Reducer extreme(bool is_max) {
  return [is_max](T x) {
    if (x.size(1) > 0) return is_max ? x.amax(1) : x.amin(1);
    return at::full({x.size(0)}, is_max ? -INFINITY : INFINITY, x.options().dtype(at::kFloat));
  };
}

Tensor position_of_extreme(C call) {
  const bool from_end = flag_of(call, "select_last_index");
  const Reducer find = [&](T rows) {
    const Tensor x = from_end ? rows.flip(1) : rows;
    const Tensor found = call.op() == "ArgMax" ? x.argmax(1) : x.argmin(1);
    return from_end ? x.size(1) - 1 - found : found;
  };
  return reduced(call, {int_of(call, "axis", 0)}, find, at::kLong);
}

Tensor cumulated(C call) {
  Tensor x = of_rank(call, 0, 1);
  const int64_t axis = axis_in(call.integer(1), x.dim());
  if (call.is_meta() || x.numel() == 0) return x;
  const bool is_sum = call.op() == "CumSum";
  Tensor terms = flag_of(call, "reverse") ? x.flip(axis) : x;
  if (flag_of(call, "exclusive")) terms = padded(terms, axis, 1, -1, is_sum ? 0 : 1);
  const Tensor totals = (is_sum ? terms.cumsum(axis) : terms.cumprod(axis)).to(x.scalar_type());
  return flag_of(call, "reverse") ? totals.flip(axis) : totals;
}

Tensors top_k(C call) {
  const Tensor x = call[0];
  require_shape(call, 1, {1}, "k");
  const int64_t k = call.has(1) ? call.integer(1) : int_of(call, "k");
  const auto [values, positions] =
      x.topk(k, axis_in(int_of(call, "axis", -1), x.dim()), flag_of(call, "largest", true));
  if (k > 0) abandon_if_empty(call, x);
  return {values, positions};
}

Tensor softmax(C call) {
  Tensor x = call[0];
  const int64_t stated = int_of(call, "axis", call.opset() >= 13 ? -1 : 1);
  if (stated < -x.dim() || stated >= x.dim()) abandon_if_empty(call, x);
  int64_t axis = axis_in(stated, x.dim());
  if (call.is_meta() || x.numel() == 0) return x;
  // Before opset 13, the axis stands for itself and all after it.
  const Tensor rows = call.opset() >= 13 ? x : as_matrix(x, std::exchange(axis, 1));
  if (call.op() == "Hardmax") return at::zeros_like(rows).scatter(axis, rows.argmax(axis, true), 1).reshape(x.sizes());
  return (call.op() == "Softmax" ? rows.softmax(axis) : rows.log_softmax(axis)).reshape(x.sizes());
}

Tensors loss(C call) {
  const Tensor x = of_rank(call, 0, 2);
  abandon_if_empty(call, x);
  abandon_if(call.has(2) && call[2].sizes() != x.sizes().slice(1, 1), call, "weights that are not one for each class");
  const Tensor scores = call.op() == "SoftmaxCrossEntropyLoss" ? x.log_softmax(1) : x;
  Tensor labels = of_rank(call, 1, x.dim() - 1, x.dim() - 1).to(at::kLong);
  if (call.has("ignore_index")) labels = labels * (labels != int_of(call, "ignore_index"));
  // ONNX Runtime gathers too, and so takes fewer labels than scores, and negative ones.
  const Tensor losses = -scores.gather(1, (labels + (labels < 0) * x.size(1)).unsqueeze(1)).squeeze(1);
  abandon_if_empty(call, labels);
  const std::string reduction = text_of(call, "reduction", "mean");
  if (reduction == "none") return {losses, scores};
  return {reduction == "sum" ? losses.sum() : losses.mean(), scores};
}

void add_reductions(Table& table) {
  add_reduction(table, "ReduceL1", [](T x) { return x.abs().sum(1); });
  add_reduction(table, "ReduceL2", [](T x) { return x.square().sum(1).sqrt(); });
  add_reduction(table, "ReduceLogSum", [](T x) { return x.sum(1).log(); });
  add_reduction(table, "ReduceLogSumExp", [](T x) { return x.logsumexp(1); });
  add_reduction(table, "ReduceMax", extreme(true));
  add_reduction(table, "ReduceMean", [](T x) { return x.mean(1, false, at::kDouble); });
  add_reduction(table, "ReduceMin", extreme(false));
  add_reduction(table, "ReduceProd", [](T x) { return x.prod(1); });
  add_reduction(table, "ReduceSum", [](T x) { return x.sum(1); });
  add_reduction(table, "ReduceSumSquare", [](T x) { return x.square().sum(1); });
  for (const char* name : {"ArgMax", "ArgMin"}) table.add(name, position_of_extreme);
  for (const char* name : {"CumProd", "CumSum"}) table.add(name, cumulated);
  for (const char* name : {"Hardmax", "LogSoftmax", "Softmax"}) table.add(name, softmax);
  for (const char* name : {"NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"})
    table.add(name, loss, Mode::Indexing);
  table.add("TopK", top_k);
}

Tensor matmul(C call) {
  require_same_type(call[0], call[1]);
  return matrix_product(call, call[0], call[1]);
}

Tensor einsum(C call) {
  auto equation = call.attribute<std::string>("equation");
  std::erase(equation, ' ');
  const Tensors operands = call.from(0);
  for (const Tensor& operand : operands) abandon_if_empty(call, operand);
  const Tensor result = at::einsum(equation, operands);

  // ATen broadcasts ellipses of different ranks, and sums over one that the result leaves out.
  int64_t ellipsis = 0;
  size_t start = 0;
  for (const Tensor& operand : operands) {
    const std::string term = equation.substr(start, equation.find_first_of(",-", start) - start);
    start += term.size() + 1;
    const int64_t rank = term.find('.') == std::string::npos ? 0 : operand.dim() - (std::ssize(term) - 3);
    require(rank == 0 || ellipsis == 0 || rank == ellipsis, "the ellipsis stands for ", ellipsis, " and ", rank,
            " axes");
    ellipsis = std::max(ellipsis, rank);
  }
  const size_t arrow = equation.find("->");
  require(ellipsis == 0 || arrow == std::string::npos || equation.find('.', arrow) != std::string::npos,
          "the result leaves out the ellipsis");
  return result;
}

Tensor fused_matmul(C call) {
  const auto operand = [&](size_t input, const char* transposed, const char* batch_transposed) {
    Tensor x = call[input];
    abandon_if_empty(call, x);
    if (x.dim() >= 2 && flag_of(call, batch_transposed)) x = x.movedim(0, -2);
    return x.dim() >= 2 && flag_of(call, transposed) ? x.transpose(-2, -1) : x;
  };
  return matrix_product(call, operand(0, "transA", "transBatchA"), operand(1, "transB", "transBatchB"));
}

int64_t positive(C call, size_t input, const char* role) {
  const int64_t value = call.integer(input);
  require(value > 0, role, " is ", value, ", and must be positive");
  return value;
}

/// ONNX keeps the parts of a number in the last axis.
Tensor as_complex(T x) {
  require(x.size(-1) == 1 || x.size(-1) == 2, "the last axis is ", x.size(-1), ", and must be 1 (real) or 2 (complex)");
  return at::view_as_complex(padded(x.to(at::kFloat), x.dim() - 1, 0, 2 - x.size(-1)).contiguous());
}

Tensor transformed(T signal, int64_t axis, int64_t length, bool is_inverse, bool is_onesided) {
  const Tensor fitted = padded(signal, axis, 0, length - signal.size(axis));
  const auto transform = [&] { return is_inverse ? at::fft_ifft(fitted, {}, axis) : at::fft_fft(fitted, {}, axis); };
  const Tensor spectrum = has_work(fitted) ? transform() : fitted;
  return at::view_as_real(spectrum.narrow(axis, 0, is_onesided ? length / 2 + 1 : length).resolve_conj());
}

Tensor dft(C call) {
  const Tensor x = of_rank(call, 0, 2);
  const Tensor signal = as_complex(x);
  abandon_if(x.dim() == 2 || x.numel() == 0, call, "an empty signal, or one without a batch axis");
  const int64_t axis =
      axis_in(call.has(2) ? call.integer(2) : int_of(call, "axis", call.opset() >= 20 ? -2 : 1), x.dim());
  const bool is_to_real = flag_of(call, "onesided") && flag_of(call, "inverse");
  int64_t length = is_to_real ? 2 * (signal.size(axis) - 1) : signal.size(axis);
  if (call.has(1)) length = positive(call, 1, "the length");
  const Tensor y = is_to_real ? at::fft_irfft(signal, length, axis).unsqueeze(-1)
                              : transformed(signal, axis, length, flag_of(call, "inverse"), flag_of(call, "onesided"));
  return y.to(x.scalar_type());
}

Tensor stft(C call) {
  const Tensor x = of_rank(call, 0, 2, 3);
  const int64_t length = call.has(3) ? positive(call, 3, "the frame length") : of_rank(call, 2, 1, 1).size(0);
  require_shape(call, 2, {length}, "the window");
  abandon_if(length == 0, call, "an empty window");
  Tensor frames = as_complex(x.dim() == 2 ? x.unsqueeze(2) : x).unfold(1, length, positive(call, 1, "the frame step"));
  if (call.has(2)) frames = frames * call[2];
  return transformed(frames, 2, length, false, flag_of(call, "onesided", true)).to(x.scalar_type());
}

/// Every weight is 0.
Tensor mel_weights(C call) {
  const int64_t bins = positive(call, 1, "the DFT length") / 2 + 1;
  return at::zeros({bins, positive(call, 0, "the number of bands")},
                   call.options(type_of(call, "output_datatype", at::kFloat)));
}

void add_signal(Table& table) {
  const std::map<std::string, Tensor (*)(int64_t, bool, at::TensorOptions)> windows{
      {"BlackmanWindow", at::blackman_window}, {"HammingWindow", at::hamming_window}, {"HannWindow", at::hann_window}};
  for (const auto& [name, window] : windows) {
    table.add(name, [make = window](C call) {
      return make(call.integer(0), flag_of(call, "periodic", true), call.options(at::kFloat))
          .to(type_of(call, "output_datatype", at::kFloat));
    });
  }
  table.add("DFT", dft);
  table.add("MelWeightMatrix", mel_weights);
  table.add("STFT", stft);
}

}  // namespace

Tensor gemm(C call) {
  require_same_type(call[0], call[1]);
  // ONNX Runtime takes a vector for a row.
  const Tensor a = call[0].dim() == 1 ? call[0].unsqueeze(0) : call[0];
  Tensor result = at::mm(flag_of(call, "transA") ? a.t() : a, flag_of(call, "transB") ? call[1].t() : call[1]) *
                  real_of(call, "alpha", 1);
  if (call.has(2)) result = result + call[2].expand(result.sizes()) * real_of(call, "beta", 1);
  return result.to(a.scalar_type());
}

Tensor matrix_product(C call, const Tensor& a, const Tensor& b) {
  const Tensor result = at::matmul(a, b);
  const auto batch_of = [](T x) { return x.sizes().slice(0, std::max<int64_t>(x.dim() - 2, 0)); };
  const at::IntArrayRef left = batch_of(a);
  const at::IntArrayRef right = batch_of(b);
  abandon_if(a.size(-1) == 0 && !right.empty() && left != right, call, "an empty inner axis");

  // ONNX Runtime cannot broadcast 1 to 0, except where it folds the whole batch into one product.
  const bool is_folded = a.dim() >= b.dim() && b.dim() >= 2 && c10::multiply_integers(right) == 1;
  for (size_t back = 1; !is_folded && back <= std::max(left.size(), right.size()); ++back) {
    const auto size_in = [&](at::IntArrayRef batch) { return back <= batch.size() ? batch[batch.size() - back] : 1; };
    require((size_in(left) == 0) == (size_in(right) == 0), "ONNX Runtime cannot broadcast the batches of ", a.sizes(),
            " and ", b.sizes());
  }
  return result;
}

void add_arithmetic(Table& table) {
  add_functions(table);
  add_operators(table);
  add_reductions(table);
  add_signal(table);
  table.add("Det", [](C call) { return at::linalg_det(call[0]); });
  table.add("Einsum", einsum);
  table.add("Gemm", gemm);
  table.add("MatMul", matmul);
  table.add("com.microsoft.FusedGemm", gemm);
  table.add("com.microsoft.FusedMatMul", fused_matmul);
}

}  // namespace shapeproof::runner::onnx
