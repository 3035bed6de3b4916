// Replay files of version 1 name no overloads or parameters: each operator took its inputs in an order of its own.
// An operation is migrated when its turn comes, since its overload may depend on an input's rank. The table is closed.
#include <iterator>
#include <sstream>

#include "arguments.h"
#include "own_steps.h"

namespace shapeproof::runner {
namespace aten {
namespace {

std::vector<std::string> words_of(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

/// The operation that is being built.
struct Rewrite {
  const Call& old;
  Signature signature{};
  Values inputs{};

  void add(const std::string& parameter, Value value) {
    signature.operands.push_back({parameter});
    inputs.push_back(std::move(value));
  }
  void add_number(const std::string& parameter, const at::Scalar& number) {
    add(parameter, at::scalar_tensor(number, number.type()));
  }
  bool flag(size_t input) const { return old.has(input) && old.integer(input) != 0; }
};

template <size_t kInput>
bool is_stated(const Call& old) {
  return old.has(kInput);
}
template <size_t kInput>
bool has_no_axes(const Call& old) {
  return old.held(kInput).dim() == 0;
}
template <size_t... kInputs>
bool has_number(const Call& old) {
  return ((old.has(kInputs) && is_number(old.held(kInputs))) || ...);
}

void expand_source(Rewrite& step) {
  const at::Tensor expanded = step.old.held(1).expand(step.old.held(0).sizes());
  if (step.old.has("expands")) step.inputs.at(1) = expanded;
}

void name_by_rank(Rewrite& step) { step.signature.name += std::to_string(step.old.held(1).numel()) + "d"; }

void number_reduction(Rewrite& step) {
  const auto name = step.old.attribute<std::string>("reduction");
  const auto some = name == "sum" ? at::Reduction::Sum : at::Reduction::Mean;
  step.add_number("reduction", static_cast<int64_t>(name == "none" ? at::Reduction::None : some));
}

void check_binary_loss(Rewrite& step) {
  check_target_size(step.old.held(0), step.old.held(1));
  number_reduction(step);
}

void check_statistics(Rewrite& step) {
  if (step.flag(5)) check_values_per_channel(step.old.held(0), step.signature.name == "instance_norm");
}

void check_groups(Rewrite& step) {
  // The kernel was left to refuse the rest.
  if (step.old.held(0).size(1) > 0 && step.old.integer(1) > 0)
    check_values_per_group(step.old.held(0), step.old.integer(1));
}

/// A window without data is all zeros, which istft would refuse.
void fill_window(Rewrite& step) {
  if (step.old.has(4)) step.add("window", at::ones_like(step.old[4]));
}

/// The file holds the first layer's input weights, from which the others follow.
void complete_recurrent(Rewrite& step) {
  const Call& old = step.old;
  const at::Tensor& x = old.held(0);
  const at::Tensor& first = old.held(1);
  const std::vector<int64_t> layout = old.integers(2);
  const int64_t layers = layout.at(0);
  const int64_t directions = layout.at(1);
  const int64_t hidden = layout.at(2);
  if (x.dim() != 3) throw OwnCheck(c10::str("Expected input to be 2D or 3D, got ", x.dim(), "D instead"));
  check_recurrent_input(x, 3, first.size(1));
  const std::vector<int64_t> state{layers * directions, x.size(step.flag(3) ? 0 : 1), hidden};
  for (size_t input = 4; input < (step.signature.name == "lstm" ? 6U : 5U); ++input) {
    if (old.has(input)) check_hidden_size(old.held(input), state);
    step.add("hx", old.has(input) ? old.held(input) : at::zeros(state, first.options()));
  }
  for (int64_t cell = 0; cell < layers * directions; ++cell) {
    step.add("params", cell < directions ? first : at::zeros({first.size(0), hidden * directions}, first.options()));
    step.add("params", at::zeros({first.size(0), hidden}, first.options()));
  }
  step.add_number("num_layers", layers);
  step.add_number("bidirectional", directions == 2);
}

/// The first row that lists an operator, and applies, is taken.
struct Row {
  std::string_view names;
  /// The name in version 2, unless it is the same, then a colon and any overload.
  std::string_view callee;
  /// A word for each input: `-` drops it, and `NAME...` takes all the rest. `NAME=NUMBER` adds an argument, and
  /// `@NAME=DEFAULT` an attribute, which keeps its value if the file has one.
  std::string_view parameters;
  bool (*applies)(const Call&) = nullptr;
  void (*finish)(Rewrite&) = nullptr;
};

constexpr auto kVersion1 = std::to_array<Row>({
    {"abs acos acosh alias angle asin asinh atan atanh bernoulli bitwise_not ceil celu clone contiguous cos cosh elu "
     "erf "
     "erfc erfinv exp exp2 expm1 floor gelu hardsigmoid hardswish hardtanh isfinite isinf isnan leaky_relu log log10 "
     "log1p log2 log_sigmoid logical_not logit mish nan_to_num neg nonzero real reciprocal relu relu6 round rsqrt selu "
     "sigmoid sign silu sin sinc sinh softplus sqrt tan tanh trunc view_as_complex view_as_real",
     "", "self"},
    {"atan2 floor_divide logical_and logical_or logical_xor matmul maximum minimum", "", "self other"},
    {"add add_ bitwise_and bitwise_and_ bitwise_or bitwise_or_ bitwise_xor bitwise_xor_ div div_ eq floor_divide_ ge "
     "gt "
     "le lt mul mul_ ne remainder remainder_ sub sub_",
     ":Tensor", "self other"},
    {"pow", ":Tensor_Tensor", "self exponent"},
    {"pow_", ":Tensor", "self exponent"},
    {"bmm mm", "", "self mat2"},
    {"complex", "", "real imag"},
    {"polar", "", "abs angle"},
    {"clamp clamp_", "", "self min max", has_number<1, 2>},
    {"clamp clamp_", ":Tensor", "self min max"},
    {"copy_", "", "self src", nullptr, expand_source},
    {"where", ":self", "condition self other"},
    {"masked_fill masked_fill_", ":Tensor", "self mask value"},
    {"tril triu", "", "self diagonal"},

    {"empty", "zeros", "size @dtype=1"},
    {"rand randn", "", "size @dtype=1"},
    {"full", "", "size fill_value @dtype=1"},
    {"randint", ":low", "low high size @dtype=1"},
    {"randperm", "", "n"},
    {"arange", ":start_step", "start end step @dtype=1"},
    {"linspace", "", "start end steps @dtype=1"},
    {"tensor", "", "size values @dtype=1"},
    {"to", ":dtype", "self @dtype=1"},
    {"write", "alias", "self"},

    {"expand view", "", "self size"},
    {"reshape", "", "self shape"},
    {"repeat", "", "self repeats"},
    {"flip permute", "", "self dims"},
    {"roll", "", "self dims shifts=1"},
    {"transpose", ":int", "self dim0 dim1"},
    {"flatten", ":using_ints", "self start_dim end_dim"},
    {"squeeze", ":dims", "self dim", is_stated<1>},
    {"cumsum glu unsqueeze", "", "self dim"},
    {"unfold", "", "self dimension size step"},
    {"repeat_interleave", ":self_int", "self repeats dim", has_no_axes<1>},
    {"repeat_interleave", ":self_Tensor", "self repeats dim"},
    {"cat stack", "", "dim tensors..."},
    {"DataParallel.scatter", "", "self dim gpus replica"},
    {"DataParallel.gather", "", "first dim replicas last"},

    {"select", ":int", "self dim index"},
    {"select_scatter", "", "self src dim index"},
    {"slice", ":Tensor", "self dim start end step"},
    {"narrow", "", "self dim start length", has_number<2>},
    {"narrow", ":Tensor", "self dim start length"},
    {"split_with_sizes", "", "self split_sizes dim"},
    {"bucketize", ":Tensor", "self boundaries right"},
    {"embedding", "", "weight indices"},
    {"gather index_select", "", "self dim index"},
    {"index", ":Tensor", "self indices..."},
    {"one_hot", "", "self num_classes"},
    {"scatter", ":value", "self dim index value", has_no_axes<3>},
    {"scatter", ":src", "self dim index src"},

    {"sum", ":dim_IntList", "self dim keepdim"},
    {"mean std var", ":dim", "self dim keepdim"},
    {"norm", ":ScalarOpt_dim", "self dim keepdim p=2"},
    {"prod", ":dim_int", "self dim keepdim", is_stated<1>},
    {"max median min", ":dim", "self dim keepdim", is_stated<1>},
    {"max median min prod squeeze", "", "self"},
    {"amax amin argmax argmin logsumexp", "", "self dim keepdim"},
    {"all any", ":dims", "self dim keepdim"},
    {"log_softmax softmax", ":int", "self dim"},
    {"sort", "", "self dim descending"},
    {"topk", "", "self k dim"},
    {"multinomial", "", "self num_samples replacement"},

    {"conv1d conv2d conv3d", "", "input weight bias stride padding dilation groups", is_stated<4>},
    {"conv1d conv2d conv3d", ":padding", "input weight bias stride - dilation groups @padding=same"},
    {"conv_transpose1d", "", "input weight bias stride padding output_padding groups dilation"},
    {"conv_transpose2d conv_transpose3d", ":input", "input weight bias stride padding output_padding groups dilation"},
    {"max_pool1d max_pool2d max_pool3d", "", "self kernel_size stride padding dilation ceil_mode"},
    {"avg_pool1d avg_pool2d avg_pool3d", "", "self kernel_size stride padding ceil_mode"},
    {"adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d adaptive_max_pool2d "
     "adaptive_max_pool3d",
     "", "self output_size"},
    {"upsample", "upsample_nearest", "self output_size", nullptr, name_by_rank},
    {"pad", "", "self pad @mode=constant"},
    {"pixel_shuffle", "", "self upscale_factor"},

    {"linear", "", "input weight bias"},
    {"einsum", "", "tensors... @equation="},
    {"scaled_dot_product_attention", "", "query key value attn_mask"},
    {"batch_norm", "", "input weight bias running_mean running_var training momentum=0.1 eps=0.00001 cudnn_enabled=0",
     nullptr, check_statistics},
    {"instance_norm", "",
     "input weight bias running_mean running_var use_input_stats momentum=0.1 eps=0.00001 cudnn_enabled=0", nullptr,
     check_statistics},
    {"group_norm", "", "input num_groups weight bias", nullptr, check_groups},
    {"layer_norm", "", "input normalized_shape weight bias"},
    {"gru lstm", ":input", "input - - batch_first has_biases=0 dropout=0 train=0", nullptr, complete_recurrent},
    {"l1_loss mse_loss smooth_l1_loss", "", "self target", nullptr, number_reduction},
    {"binary_cross_entropy binary_cross_entropy_with_logits", "", "self target", nullptr, check_binary_loss},
    {"cross_entropy_loss", "", "self target weight ignore_index", nullptr, number_reduction},
    {"nll_loss", "nll_loss_nd", "self target weight ignore_index", nullptr, number_reduction},
    {"stft", ":center", "self n_fft hop_length win_length window onesided center=0 return_complex=1"},
    {"istft", "", "self n_fft hop_length win_length - center length", nullptr, fill_window},
});

const Row& row_for(const Call& old) {
  static const auto rows = [] {
    std::multimap<std::string, const Row*> by_op;
    for (const Row& row : kVersion1) {
      for (const std::string& name : words_of(row.names))
        by_op.emplace(name.find('.') == std::string::npos ? "aten." + name : name, &row);
    }
    return by_op;
  }();
  for (auto [next, end] = rows.equal_range(old.op()); next != end; ++next) {
    if (const Row& row = *next->second; !row.applies || row.applies(old)) return row;
  }
  throw Unavailable("the runner has no kernel for " + old.op());
}

void add_attribute(const Operation& old, const std::string& name, const std::string& fallback, Operation& fresh) {
  const auto stated = old.attributes.find(name);
  const Attribute unstated = name == "dtype" ? Attribute(int64_t{std::stoi(fallback)}) : Attribute(fallback);
  fresh.attributes[name] = stated != old.attributes.end() ? stated->second : unstated;
}

void add_arguments(const Row& row, Rewrite& step, Operation& fresh) {
  const Call& old = step.old;
  size_t next = 0;
  for (const std::string& word : words_of(row.parameters)) {
    const size_t equals = word.find('=');
    const std::string value = word.substr(equals + 1);
    if (word.starts_with('@')) {
      add_attribute(old.operation(), word.substr(1, equals - 1), value, fresh);
    } else if (equals != std::string::npos) {
      const bool is_whole = value.find('.') == std::string::npos;
      step.add_number(word.substr(0, equals), is_whole ? at::Scalar(std::stoi(value)) : at::Scalar(std::stod(value)));
    } else if (word.ends_with("...")) {
      while (next < old.input_count()) step.add(word.substr(0, word.find('.')), old.value(next++));
    } else if (const size_t input = next++; word != "-" && old.has(input)) {
      step.add(word, old.value(input));
    }
  }
}

}  // namespace
}  // namespace aten

Migrated from_version1(const Call& call) {
  using namespace aten;
  const Row& row = row_for(call);
  const size_t colon = std::min(row.callee.find(':'), row.callee.size());
  Rewrite step{call,
               {colon > 0 ? std::string(row.callee.substr(0, colon)) : without_namespace(call.op()),
                std::string(row.callee.substr(std::min(colon + 1, row.callee.size())))}};
  // A failure is reported under the name in the file, and on the floats that the file gives.
  Operation fresh{.op = call.op(), .id = call.operation().id, .outputs = call.operation().outputs};
  fresh.attributes[kKeepsFloats] = int64_t{1};
  if (call.has(kDraw)) fresh.attributes[kDraw] = call.attribute<std::string>(kDraw);
  add_arguments(row, step, fresh);
  if (row.finish) row.finish(step);
  fresh.signature = std::move(step.signature);
  return {std::move(fresh), std::move(step.inputs)};
}

}  // namespace shapeproof::runner
