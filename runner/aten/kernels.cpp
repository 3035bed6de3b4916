// PyTorch's operators, with their inputs as the rules in ir/aten/ take them.
#include <ATen/core/dispatch/Dispatcher.h>

#include "../machine.h"

namespace shapeproof::runner {
namespace {

using C = const Call&;
using Sizes = std::vector<int64_t>;

class Table {
 public:
  explicit Table(Kernels& kernels) : kernels_(kernels) {}

  /// `run` gives a tensor, a tuple of them, or a list.
  template <class Run>
  void add(const std::string& name, const Run& run, Kernel::Mode mode = Kernel::Mode::Usual) {
    kernels_[name.find('.') == std::string::npos ? "aten." + name : name] = {
        [run](C call) { return values_of(run(call)); }, mode};
  }

 private:
  static Values values_of(const at::Tensor& tensor) { return {tensor}; }
  static Values values_of(const Tensors& tensors) { return {tensors.begin(), tensors.end()}; }
  template <class... Parts>
  static Values values_of(const std::tuple<Parts...>& parts) {
    return std::apply([](const auto&... part) { return Values{at::Tensor(part)...}; }, parts);
  }

  Kernels& kernels_;
};

bool flag(C call, size_t input) { return call.has(input) && call.integer(input) != 0; }

at::TensorOptions typed(C call) { return call.options(type_numbered(call.attribute<int64_t>("dtype", 1))); }

std::optional<int64_t> optional_integer(C call, size_t input) {
  return call.has(input) ? std::optional(call.integer(input)) : std::nullopt;
}

Sizes axes(C call, size_t input) { return call.has(input) ? call.integers(input) : Sizes{}; }

/// Sizes as Python passes them, where a float is refused before any kernel sees it.
Sizes sizes(C call, size_t input) {
  if (at::isFloatingType(call[input].scalar_type())) throw OwnCheck("a size must be an integer, not a float");
  return call.integers(input);
}

int64_t reduction(C call) {
  const auto name = call.attribute<std::string>("reduction");
  if (name == "none") return at::Reduction::None;
  return name == "sum" ? at::Reduction::Sum : at::Reduction::Mean;
}

/// Calls an operator by name, with its defaults for the arguments that are left.
Tensors dispatch(const std::string& name, const char* overload, torch::jit::Stack stack) {
  const c10::OperatorHandle op = c10::Dispatcher::singleton().findSchemaOrThrow(("aten::" + name).c_str(), overload);
  const std::vector<c10::Argument>& arguments = op.schema().arguments();
  while (stack.size() < arguments.size())
    stack.push_back(arguments[stack.size()].default_value().value_or(c10::IValue()));
  op.callBoxed(stack);
  Tensors results;
  for (const c10::IValue& result : stack) results.push_back(result.toTensor());
  return results;
}

const at::Tensor& held(C call, size_t input) {
  const auto* tensor = std::get_if<at::Tensor>(&call.value(input));
  if (!tensor) throw BadReplay(call.op() + " needs a tensor as input " + std::to_string(input));
  return *tensor;
}

/// A Python number. It stays on the CPU, which not every CUDA kernel allows of a tensor.
bool is_number(C call, size_t input) {
  return call.has(input) && held(call, input).unsafeGetTensorImpl()->is_wrapped_number();
}

/// The target of an operation in place and its operand. Views of one tensor without data get one memory.
std::pair<at::Tensor, at::Tensor> in_place(C call) {
  const at::Tensor& target = held(call, 0);
  const at::Tensor& operand = held(call, 1);
  if (call.is_meta() || !target.is_meta()) return {call[0], call[1]};
  if (!target.is_alias_of(operand)) return {at::empty_like(call[0]), call[1]};
  const auto count = static_cast<int64_t>(target.storage().nbytes()) / target.element_size();
  const at::Tensor memory = at::empty({count}, call.options(target.scalar_type()));
  return {memory.as_strided(target.sizes(), target.strides(), target.storage_offset()),
          memory.as_strided(operand.sizes(), operand.strides(), operand.storage_offset())};
}

Tensors clamp(C c) {
  const bool takes_numbers = is_number(c, 1) || is_number(c, 2);
  const bool is_in_place = c.op().ends_with('_');
  torch::jit::Stack stack{is_in_place && held(c, 0).is_meta() ? at::empty_like(c[0]) : c[0]};
  for (const size_t bound : {1, 2})
    stack.push_back(takes_numbers && c.has(bound) ? c10::IValue(c.scalar(bound)) : c10::IValue(c.optional(bound)));
  return dispatch(is_in_place ? "clamp_" : "clamp", takes_numbers ? "" : "Tensor", std::move(stack));
}

at::Tensor copy_into(C c) {
  const auto [target, value] = in_place(c);
  // The meta kernel does not look at the shapes.
  const at::Tensor expanded = value.expand_as(target);
  return target.copy_(c.has("expands") ? expanded : value);
}

/// Indices from `low` up to `high` that chance chose. A replay may state which end its counterexample draws.
at::Tensor as_drawn(C call, const at::Tensor& indices, int64_t low, int64_t high) {
  if (!call.has("draw")) return indices;
  return at::full(indices.sizes(), call.attribute<std::string>("draw") == "least" ? low : high - 1,
                  call.options(indices.scalar_type()));
}

void add_elementwise(Table& table) {
  for (const std::string name : {"abs",
                                 "acos",
                                 "acosh",
                                 "angle",
                                 "asin",
                                 "asinh",
                                 "atan",
                                 "atanh",
                                 "bernoulli",
                                 "bitwise_not",
                                 "ceil",
                                 "celu",
                                 "cos",
                                 "cosh",
                                 "elu",
                                 "erf",
                                 "erfc",
                                 "erfinv",
                                 "exp",
                                 "exp2",
                                 "expm1",
                                 "floor",
                                 "gelu",
                                 "hardsigmoid",
                                 "hardswish",
                                 "hardtanh",
                                 "isfinite",
                                 "isinf",
                                 "isnan",
                                 "leaky_relu",
                                 "log",
                                 "log10",
                                 "log1p",
                                 "log2",
                                 "log_sigmoid",
                                 "logical_not",
                                 "logit",
                                 "mish",
                                 "nan_to_num",
                                 "neg",
                                 "real",
                                 "reciprocal",
                                 "relu",
                                 "relu6",
                                 "round",
                                 "rsqrt",
                                 "selu",
                                 "sigmoid",
                                 "sign",
                                 "silu",
                                 "sin",
                                 "sinc",
                                 "sinh",
                                 "softplus",
                                 "sqrt",
                                 "tan",
                                 "tanh",
                                 "trunc",
                                 "view_as_complex",
                                 "view_as_real"})
    table.add(name, [name](C c) { return dispatch(name, "", {c[0]}); });
  for (const std::string name : {"atan2", "bmm", "complex", "logical_and", "logical_or", "logical_xor", "matmul",
                                 "maximum", "minimum", "mm", "polar", "floor_divide"})
    table.add(name, [name](C c) { return dispatch(name, "", {c[0], c[1]}); });
  for (const std::string name : {"add", "bitwise_and", "bitwise_or", "bitwise_xor", "div", "eq", "ge", "gt", "le", "lt",
                                 "mul", "ne", "remainder", "sub"})
    table.add(name, [name](C c) { return dispatch(name, "Tensor", {c[0], c[1]}); });
  for (const std::string name : {"add_", "bitwise_and_", "bitwise_or_", "bitwise_xor_", "div_", "floor_divide_", "mul_",
                                 "pow_", "remainder_", "sub_"})
    table.add(name, [name](C c) {
      const auto [target, operand] = in_place(c);
      return dispatch(name, "Tensor", {target, operand});
    });
  table.add("pow", [](C c) { return at::pow(c[0], c[1]); });
  table.add("clamp", clamp);
  table.add("clamp_", clamp);
  table.add("copy_", copy_into);
  table.add("where", [](C c) { return at::where(c[0], c[1], c[2]); });
  table.add("masked_fill", [](C c) { return at::masked_fill(c[0], c[1], c[2]); });
  table.add("masked_fill_", [](C c) {
    const auto [target, mask] = in_place(c);
    return target.masked_fill_(mask, c[2]);
  });
  table.add("tril", [](C c) { return at::tril(c[0], c.integer(1)); });
  table.add("triu", [](C c) { return at::triu(c[0], c.integer(1)); });
}

void add_creation(Table& table) {
  table.add("empty", [](C c) { return at::zeros(sizes(c, 0), typed(c)); });
  // Any draw will do. These are a valid probability and an invalid one.
  table.add("rand", [](C c) { return at::rand(sizes(c, 0), typed(c)).fill_(0.5); });
  table.add("randn", [](C c) { return at::randn(sizes(c, 0), typed(c)).fill_(-1); });
  table.add("full", [](C c) { return at::full(sizes(c, 0), c.scalar(1), typed(c)); });
  table.add("randint", [](C c) {
    return as_drawn(c, at::randint(c.integer(0), c.integer(1), sizes(c, 2), typed(c)), c.integer(0), c.integer(1));
  });
  table.add("randperm",
            [](C c) { return as_drawn(c, at::randperm(c.integer(0), c.options(at::kLong)), 0, c.integer(0)); });
  table.add("arange", [](C c) { return at::arange(c.scalar(0), c.scalar(1), c.scalar(2), typed(c)); });
  table.add("linspace", [](C c) { return at::linspace(c.scalar(0), c.scalar(1), c.integer(2), typed(c)); });
  table.add("tensor",
            [](C c) { return c.has(1) ? c[1].to(typed(c)).reshape(sizes(c, 0)) : at::ones(sizes(c, 0), typed(c)); });
  table.add("to", [](C c) { return c[0].to(typed(c)); });
  table.add("clone", [](C c) { return c[0].clone(); });
  table.add("contiguous", [](C c) { return c[0].contiguous(); });
  // Where a write landed is not recorded, so only the shape goes on.
  for (const char* name : {"alias", "write"})
    table.add(name, [](C c) { return std::get<at::Tensor>(c.value(0)); }, Kernel::Mode::Once);
}

at::Tensor gather_replicas(C c) {
  Tensors parts(static_cast<size_t>(std::max<int64_t>(c.integer(2) - 1, 0)), c[0]);
  parts.push_back(c[3]);
  return c[0].dim() == 0 && c[3].dim() == 0 ? at::stack(parts) : at::cat(parts, c.integer(1));
}

void add_reshaping(Table& table) {
  table.add("view", [](C c) { return c[0].view(sizes(c, 1)); });
  table.add("reshape", [](C c) { return c[0].reshape(sizes(c, 1)); });
  table.add("expand", [](C c) { return c[0].expand(sizes(c, 1)); });
  table.add("repeat", [](C c) { return c[0].repeat(sizes(c, 1)); });
  table.add("permute", [](C c) { return c[0].permute(c.integers(1)); });
  table.add("flip", [](C c) { return c[0].flip(c.integers(1)); });
  table.add("roll", [](C c) { return c[0].roll(1, c.integers(1)); });
  table.add("transpose", [](C c) { return c[0].transpose(c.integer(1), c.integer(2)); });
  table.add("flatten", [](C c) { return c[0].flatten(c.integer(1), c.integer(2)); });
  table.add("squeeze", [](C c) { return c.has(1) ? c[0].squeeze(c.integers(1)) : c[0].squeeze(); });
  table.add("unsqueeze", [](C c) { return c[0].unsqueeze(c.integer(1)); });
  table.add("unfold", [](C c) { return c[0].unfold(c.integer(1), c.integer(2), c.integer(3)); });
  table.add("repeat_interleave", [](C c) {
    return c[1].dim() == 0 ? c[0].repeat_interleave(c.integer(1), c.integer(2))
                           : c[0].repeat_interleave(c[1], c.integer(2));
  });
  table.add("cat", [](C c) { return at::cat(c.from(1), c.integer(0)); });
  table.add("stack", [](C c) { return at::stack(c.from(1), c.integer(0)); });
  table.add("DataParallel.scatter", [](C c) { return c[0].chunk(c.integer(2), c.integer(1)).at(c.integer(3)); });
  table.add("DataParallel.gather", gather_replicas);
}

at::Tensor index(C c) {
  c10::List<std::optional<at::Tensor>> indices;
  for (size_t input = 1; input < c.input_count(); ++input) indices.push_back(c.optional(input));
  return at::index(c[0], indices);
}

void add_indexing(Table& table) {
  constexpr auto kIndexing = Kernel::Mode::Indexing;
  table.add("select", [](C c) { return c[0].select(c.integer(1), c.integer(2)); });
  table.add("select_scatter", [](C c) { return c[0].select_scatter(c[1], c.integer(2), c.integer(3)); });
  table.add("slice",
            [](C c) { return c[0].slice(c.integer(1), optional_integer(c, 2), optional_integer(c, 3), c.integer(4)); });
  table.add("narrow", [](C c) {
    return is_number(c, 2) ? c[0].narrow(c.integer(1), c.integer(2), c.integer(3))
                           : c[0].narrow(c.integer(1), c[2], c.integer(3));
  });
  table.add("split_with_sizes", [](C c) { return c[0].split_with_sizes(sizes(c, 1), c.integer(2)); });
  table.add("nonzero", [](C c) { return c[0].nonzero(); });
  table.add("bucketize", [](C c) { return at::bucketize(c[0], c[1], false, flag(c, 2)); });
  table.add("embedding", [](C c) { return at::embedding(c[0], c[1]); }, kIndexing);
  table.add("gather", [](C c) { return c[0].gather(c.integer(1), c[2]); }, kIndexing);
  table.add("index", index, kIndexing);
  table.add("index_select", [](C c) { return c[0].index_select(c.integer(1), c[2]); }, kIndexing);
  table.add("one_hot", [](C c) { return at::one_hot(c[0], c.integer(1)); }, kIndexing);
  table.add(
      "scatter",
      [](C c) {
        return c[3].dim() == 0 ? c[0].scatter(c.integer(1), c[2], c.is_meta() ? 0 : c[3].item())
                               : c[0].scatter(c.integer(1), c[2], c[3]);
      },
      kIndexing);
}

void add_reductions(Table& table) {
  const auto some_axes = [](C c) { return c.has(1) ? c10::IValue(c.integers(1)) : c10::IValue(); };
  table.add("sum", [](C c) { return c[0].sum(axes(c, 1), flag(c, 2)); });
  table.add("mean", [](C c) { return c[0].mean(axes(c, 1), flag(c, 2)); });
  table.add("norm", [](C c) { return at::norm(c[0], 2, axes(c, 1), flag(c, 2)); });
  table.add("prod", [](C c) { return c.has(1) ? c[0].prod(c.integer(1), flag(c, 2)) : c[0].prod(); });
  for (const std::string name : {"amax", "amin", "logsumexp"})
    table.add(name, [name](C c) { return dispatch(name, "", {c[0], axes(c, 1), flag(c, 2)}); });
  for (const std::string name : {"all", "any"})
    table.add(name, [=](C c) { return dispatch(name, "dims", {c[0], some_axes(c), flag(c, 2)}); });
  for (const std::string name : {"std", "var"})
    table.add(name, [=](C c) { return dispatch(name, "dim", {c[0], some_axes(c), true, flag(c, 2)}); });
  table.add("cumsum", [](C c) { return c[0].cumsum(c.integer(1)); });
  table.add("softmax", [](C c) { return c[0].softmax(c.integer(1)); });
  table.add("log_softmax", [](C c) { return c[0].log_softmax(c.integer(1)); });
}

/// Operators whose last output is positions along an axis of their input. Those are needed even where the input has
/// no data, as any sort order holds every index.
void add_choices(Table& table) {
  constexpr int64_t kLargestSearched = int64_t{1} << 24;
  using Choose = std::function<Tensors(C, const at::Tensor&)>;
  const auto add = [&](const std::string& name, std::optional<size_t> axis_input, const Choose& choose) {
    const auto run = [=](C c) {
      const at::Tensor& given = held(c, 0);
      const bool gives_positions = c.output_count() > 1 || name.starts_with("arg") || !axis_input;
      const bool is_searched = given.numel() <= kLargestSearched || !axis_input;
      Tensors outputs = choose(c, is_searched ? c[0] : given);
      if (!gives_positions) return outputs;
      const bool has_axis = given.dim() > 0 && (!axis_input || c.has(*axis_input));
      const int64_t count = has_axis ? given.size(axis_input ? c.integer(*axis_input) : -1) : given.numel();
      outputs.back() = as_drawn(c, outputs.back(), 0, count);
      return outputs;
    };
    table.add(name, run, Kernel::Mode::Once);
  };
  for (const std::string name : {"argmax", "argmin"})
    add(name, 1,
        [name](C c, const at::Tensor& x) { return dispatch(name, "", {x, optional_integer(c, 1), flag(c, 2)}); });
  for (const std::string name : {"max", "median", "min"})
    add(name, 1, [name](C c, const at::Tensor& x) {
      // These have no meta kernel, and the result is the same for one element as for all.
      if (!c.has(1)) return dispatch(name, "", {x.is_meta() ? at::zeros({}, c.options(x.scalar_type())) : x});
      return dispatch(name, "dim", {name == "median" ? c[0] : x, c.integer(1), flag(c, 2)});
    });
  add("sort", 1, [](C c, const at::Tensor& x) { return dispatch("sort", "", {x, c.integer(1), flag(c, 2)}); });
  add("topk", 2, [](C c, const at::Tensor& x) { return dispatch("topk", "", {x, c.integer(1), c.integer(2)}); });
  add("multinomial", std::nullopt, [](C c, const at::Tensor& x) {
    // Weights without data are all zeros, which it would refuse.
    const at::Tensor weights = held(c, 0).is_meta() ? at::ones({}, x.options()).expand(x.sizes()) : x;
    return Tensors{at::multinomial(weights, c.integer(1), flag(c, 2))};
  });
}

/// One number stands for each axis.
Sizes each(C call, size_t input, size_t count) {
  Sizes values = sizes(call, input);
  if (values.size() == 1) values.resize(count, values[0]);
  return values;
}

void add_windowed(Table& table, size_t rank) {
  const std::string ending = std::to_string(rank) + "d";
  // `rest` gives the arguments after the input.
  const auto add = [&](const std::string& name, const std::function<torch::jit::Stack(C)>& rest) {
    const auto run = [name = name + ending, rest](C c, const at::Tensor& x) {
      torch::jit::Stack stack = rest(c);
      stack.insert(stack.begin(), x);
      const char* overload = name.starts_with("conv") && !c.has(4) ? "padding" : "";
      if (name.starts_with("conv_transpose") && !name.ends_with("1d")) overload = "input";
      return dispatch(name, overload, std::move(stack)).at(0);
    };
    table.add(name + ending, [run, rank](C c) {
      const at::Tensor x = c[0];
      const bool is_single = c.is_meta() && static_cast<size_t>(x.dim()) == rank + 1;
      return is_single ? c.by_sample(x.unsqueeze(0), run).squeeze(0) : c.by_sample(x, run);
    });
  };
  using Stack = torch::jit::Stack;
  add("conv", [rank](C c) {
    return Stack{c[1],
                 c.optional(2),
                 each(c, 3, rank),
                 c.has(4) ? c10::IValue(each(c, 4, rank)) : "same",
                 each(c, 5, rank),
                 c.integer(6)};
  });
  add("conv_transpose", [rank](C c) {
    return Stack{c[1],         c.optional(2),   each(c, 3, rank), each(c, 4, rank), each(c, 5, rank),
                 c.integer(6), each(c, 7, rank)};
  });
  add("max_pool", [rank](C c) {
    return Stack{each(c, 1, rank), each(c, 2, rank), each(c, 3, rank), each(c, 4, rank), flag(c, 5)};
  });
  add("avg_pool", [rank](C c) { return Stack{each(c, 1, rank), each(c, 2, rank), each(c, 3, rank), flag(c, 4)}; });
  add("adaptive_avg_pool", [](C c) { return Stack{sizes(c, 1)}; });
  add("adaptive_max_pool", [](C c) { return Stack{sizes(c, 1)}; });
}

at::Tensor upsample(C c) {
  const Sizes target = sizes(c, 1);
  return dispatch("upsample_nearest" + std::to_string(target.size()) + "d", "", {c[0], target}).at(0);
}

/// Python's side of a normalization checks this before it calls the kernel.
at::Tensor with_statistics(C c, const at::Tensor& x, int64_t count) {
  if (count == 1)
    throw OwnCheck(c10::str("Expected more than 1 value per channel when training, got input size ", c[0].sizes()));
  return x;
}

at::Tensor batch_norm(C c) {
  const at::Tensor x = c[0];
  const bool is_instance = c.op() == "aten.instance_norm";
  const int64_t count = x.numel() / std::max<int64_t>(x.size(1) * (is_instance ? x.size(0) : 1), 1);
  const auto normalize = is_instance ? at::instance_norm : at::batch_norm;
  return normalize(with_statistics(c, x, flag(c, 5) ? count : 0), c.optional(1), c.optional(2), c.optional(3),
                   c.optional(4), flag(c, 5), 0.1, 1e-5, false);
}

at::Tensor group_norm(C c) {
  const at::Tensor x = c[0];
  const int64_t groups = c.integer(1);
  const int64_t count = groups > 0 && x.size(0) * x.size(1) > 0
                            ? x.size(0) * x.size(1) / groups * (x.numel() / x.size(0) / x.size(1))
                            : 0;
  return at::group_norm(with_statistics(c, x, count), groups, c.optional(2), c.optional(3));
}

/// The replay holds the first layer's input weights, from which the others follow.
Tensors recurrent(C c) {
  const at::Tensor x = c[0];
  const Sizes layout = c.integers(2);
  const int64_t layers = layout.at(0);
  const int64_t directions = layout.at(1);
  const int64_t hidden = layout.at(2);
  const bool is_lstm = c.op() == "aten.lstm";
  const bool is_batch_first = flag(c, 3);
  if (x.dim() != 3) throw OwnCheck(c10::str("Expected input to be 2D or 3D, got ", x.dim(), "D instead"));
  if (x.size(2) != c[1].size(1))
    throw OwnCheck(
        c10::str("input.size(-1) must be equal to input_size. Expected ", c[1].size(1), ", got ", x.size(2)));
  const Sizes state{layers * directions, x.size(is_batch_first ? 0 : 1), hidden};
  Tensors states = c.input_count() > 4 ? c.from(4) : Tensors(is_lstm ? 2 : 1, at::zeros(state, c[1].options()));
  for (const at::Tensor& given : states) {
    if (given.sizes() != state)
      throw OwnCheck(c10::str("Expected hidden size ", at::IntArrayRef(state), ", got ", given.sizes()));
  }
  Tensors weights;
  for (int64_t cell = 0; cell < layers * directions; ++cell) {
    weights.push_back(cell < directions ? c[1] : at::zeros({c[1].size(0), hidden * directions}, c[1].options()));
    weights.push_back(at::zeros({c[1].size(0), hidden}, c[1].options()));
  }
  return dispatch(is_lstm ? "lstm" : "gru", "input",
                  {x, is_lstm ? c10::IValue(states) : states[0], weights, false, layers, 0.0, false, directions == 2,
                   is_batch_first});
}

void add_layers(Table& table) {
  table.add("linear", [](C c) { return at::linear(c[0], c[1], c.optional(2)); });
  table.add("einsum", [](C c) { return at::einsum(c.attribute<std::string>("equation"), c.from(0)); });
  table.add("scaled_dot_product_attention",
            [](C c) { return at::scaled_dot_product_attention(c[0], c[1], c[2], c.optional(3)); });
  table.add("pad", [](C c) { return at::pad(c[0], sizes(c, 1), c.attribute<std::string>("mode")); });
  table.add("pixel_shuffle", [](C c) { return at::pixel_shuffle(c[0], c.integer(1)); });
  table.add("upsample", upsample);
  table.add("batch_norm", batch_norm);
  table.add("instance_norm", batch_norm);
  table.add("group_norm", group_norm);
  table.add("layer_norm", [](C c) { return at::layer_norm(c[0], sizes(c, 1), c.optional(2), c.optional(3)); });
  table.add("glu", [](C c) { return at::glu(c[0], c.integer(1)); });
  table.add("lstm", recurrent);
  table.add("gru", recurrent);
  for (const std::string name : {"l1_loss", "mse_loss", "smooth_l1_loss"}) {
    table.add(name, [name](C c) {
      const Tensors pair = at::broadcast_tensors({c[0], c[1]});
      return dispatch(name, "", {pair[0], pair[1], reduction(c)});
    });
  }
  for (const char* name : {"binary_cross_entropy", "binary_cross_entropy_with_logits"}) {
    table.add(name, [](C c) {
      if (c[0].sizes() != c[1].sizes())
        throw OwnCheck(c10::str("Target size ", c[1].sizes(), " must be the same as input size ", c[0].sizes()));
      // The other has no meta kernel.
      if (c.is_meta() || c.op().ends_with("logits"))
        return at::binary_cross_entropy_with_logits(c[0], c[1], {}, {}, reduction(c));
      return at::binary_cross_entropy(c[0], c[1], {}, reduction(c));
    });
  }
  table.add(
      "cross_entropy_loss",
      [](C c) { return at::cross_entropy_loss(c[0], c[1], c.optional(2), reduction(c), c.integer(3)); },
      Kernel::Mode::Indexing);
  table.add(
      "nll_loss", [](C c) { return at::nll_loss_nd(c[0], c[1], c.optional(2), reduction(c), c.integer(3)); },
      Kernel::Mode::Indexing);
  table.add("stft", [](C c) {
    return at::stft(c[0], c.integer(1), c.integer(2), c.integer(3), c.optional(4), false, "reflect", false, flag(c, 5),
                    true);
  });
  table.add("istft", [](C c) {
    // A window without data is all zeros, which istft would refuse.
    const std::optional<at::Tensor> window = c.has(4) ? std::optional(at::ones_like(c[4])) : std::nullopt;
    return at::istft(c[0], c.integer(1), c.integer(2), c.integer(3), window, flag(c, 5), false, std::nullopt,
                     optional_integer(c, 6));
  });
}

void add_sketches(Kernels& kernels) {
  for (const char* name : {"abs", "batch_norm", "clamp", "flip", "group_norm", "hardswish", "hardtanh", "instance_norm",
                           "layer_norm", "nan_to_num", "relu", "relu6", "roll"})
    kernels.at(std::string("aten.") + name).sketch = [](C c) {
      return Values{at::empty_like(c[0], c10::toRealValueType(c[0].scalar_type()))};
    };
  kernels.at("aten.where").sketch = [](C c) { return Values{c[0] * (c[1] + c[2])}; };
  kernels.at("aten.scaled_dot_product_attention").sketch = [](C c) {
    return Values{c[0].matmul(c[1].mT()).matmul(c[2])};
  };
  kernels.at("aten.embedding").sketch = [](C c) { return Values{c[1].unsqueeze(-1) * c[0][0]}; };
}

}  // namespace

void add_aten_kernels(Kernels& kernels) {
  Table table(kernels);
  add_choices(table);
  add_creation(table);
  add_elementwise(table);
  add_indexing(table);
  add_layers(table);
  add_reductions(table);
  add_reshaping(table);
  for (const size_t rank : {1, 2, 3}) add_windowed(table, rank);
  add_sketches(kernels);
}

}  // namespace shapeproof::runner
