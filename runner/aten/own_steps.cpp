// Where a check stands for one in PyTorch's Python, it quotes that error, so that a user can recognise it.
#include "own_steps.h"

#include "arguments.h"

namespace shapeproof::runner::aten {
namespace {

/// A step's arguments, by their names in its schema.
class Step {
 public:
  explicit Step(const Call& call) : call_(call) {}

  const Call& call() const { return call_; }
  bool has(std::string_view name) const { return call_.has(input_for(call_, name)); }
  const at::Tensor& held(std::string_view name) const { return call_.held(input_for(call_, name)); }
  at::Tensor operator[](std::string_view name) const { return call_[input_for(call_, name)]; }
  std::vector<int64_t> integers(std::string_view name) const { return whole_numbers(call_, input_for(call_, name)); }
  int64_t integer(std::string_view name) const { return integers(name).at(0); }

 private:
  const Call& call_;
};

at::Tensor scatter_to_replica(Step step) {
  return step["self"].chunk(step.integer("gpus"), step.integer("dim")).at(step.integer("replica"));
}

at::Tensor gather_replicas(Step step) {
  Tensors parts(static_cast<size_t>(std::max<int64_t>(step.integer("replicas") - 1, 0)), step["first"]);
  parts.push_back(step["last"]);
  return step.held("first").dim() == 0 && parts.back().dim() == 0 ? at::stack(parts)
                                                                  : at::cat(parts, step.integer("dim"));
}

at::Tensor literal(Step step) {
  const at::TensorOptions options = step.call().options(type_numbered(step.call().attribute<int64_t>("dtype")));
  if (!step.has("values")) return at::ones(step.integers("size"), options);
  return step["values"].to(options, false, true).reshape(step.integers("size"));
}

/// If the write went into this very memory, it is there already. Otherwise the values are lost.
at::Tensor after_write(Step step) {
  const at::Tensor& self = step.held("self");
  return step.has("value") && step.held("value").is_alias_of(self)
             ? self
             : step.call().on(at::kMeta)[input_for(step.call(), "self")];
}

void check_variances(Step step) {
  const at::Tensor& variances = step.held("var");
  if (step.call().has(kKeepsFloats) && !variances.is_meta() && (variances < 0).any().item<bool>())
    throw OwnCheck("var has negative entry/entries");
}

Kernel computing(at::Tensor (*compute)(Step), Kernel::Mode mode = Kernel::Mode::Usual) {
  return {[compute](const Call& call) { return Values{compute(Step(call))}; }, mode};
}

Kernel checking(void (*check)(Step)) {
  const auto run = [check](const Call& call) {
    check(Step(call));
    return Values{};
  };
  return {run, Kernel::Mode::Once};
}

void require_several(const at::Tensor& input, int64_t count) {
  if (count == 1)
    throw OwnCheck(c10::str("Expected more than 1 value per channel when training, got input size ", input.sizes()));
}

int64_t values_per_plane(const at::Tensor& input) {
  return c10::multiply_integers(input.sizes().slice(std::min<int64_t>(input.dim(), 2)));
}

}  // namespace

const Kernel* find_own_step(const std::string& name) {
  static const Kernels steps{
      {"DataParallel.gather", computing(gather_replicas)},
      {"DataParallel.scatter", computing(scatter_to_replica)},
      {"F.batch_norm", checking([](Step step) { check_values_per_channel(step.held("input"), false); })},
      {"F.binary_cross_entropy",
       checking([](Step step) { check_target_size(step.held("input"), step.held("target")); })},
      {"F.gaussian_nll_loss", checking(check_variances)},
      {"F.group_norm",
       checking([](Step step) { check_values_per_group(step.held("input"), step.integer("num_groups")); })},
      {"F.instance_norm", checking([](Step step) { check_values_per_channel(step.held("input"), true); })},
      {"RNNBase.check_hidden_size",
       checking([](Step step) { check_hidden_size(step.held("initial_state"), step.integers("size")); })},
      {"RNNBase.check_input", checking([](Step step) {
         check_recurrent_input(step.held("input"), step.integer("rank"), step.integer("input_size"));
       })},
      {"any_layout", computing([](Step step) { return step.held("self"); }, Kernel::Mode::Once)},
      {"samples", computing([](Step step) { return step.held("self"); }, Kernel::Mode::Once)},
      {"tensor", computing(literal)},
      {"write", computing(after_write, Kernel::Mode::Once)},
  };
  const auto found = steps.find(name);
  return found != steps.end() ? &found->second : nullptr;
}

void check_values_per_channel(const at::Tensor& input, bool is_per_sample) {
  require_several(input, values_per_plane(input) * (is_per_sample ? 1 : input.size(0)));
}

void check_values_per_group(const at::Tensor& input, int64_t groups) {
  if (input.dim() < 2)
    throw OwnCheck(c10::str("Expected at least 2 dimensions for input tensor but received ", input.dim()));
  if (groups <= 0) throw OwnCheck(c10::str("Expected a positive number of groups, got ", groups));
  require_several(input, input.size(0) * input.size(1) / groups * values_per_plane(input));
}

void check_target_size(const at::Tensor& input, const at::Tensor& target) {
  if (input.sizes() != target.sizes())
    throw OwnCheck(c10::str("Target size ", target.sizes(), " must be the same as input size ", input.sizes()));
}

void check_recurrent_input(const at::Tensor& input, int64_t rank, int64_t input_size) {
  if (input.dim() != rank) throw OwnCheck(c10::str("input must have ", rank, " dimensions, got ", input.dim()));
  if (input.size(-1) != input_size)
    throw OwnCheck(
        c10::str("input.size(-1) must be equal to input_size. Expected ", input_size, ", got ", input.size(-1)));
}

void check_hidden_size(const at::Tensor& state, at::IntArrayRef size) {
  if (state.sizes() != size) throw OwnCheck(c10::str("Expected hidden size ", size, ", got ", state.sizes()));
}

}  // namespace shapeproof::runner::aten
