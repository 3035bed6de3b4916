#include "repro.h"

#include <fmt/args.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "reenact.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/history.h"
#include "slice.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxLines = 10;
// In elements. Anything larger is not computed, but allocated and left untouched.
constexpr int64_t kLargestComputed = int64_t{1} << 22;

/// A Python expression for any bytes, so that no name can become code.
std::string python_text(std::string_view text) {
  std::string escaped;
  bool is_ascii = true;
  for (const unsigned char byte : text) {
    is_ascii = is_ascii && byte < 0x80;
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    escaped += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return is_ascii ? '"' + escaped + '"' : "b\"" + escaped + R"(".decode(errors="surrogateescape"))";
}

std::optional<std::string> graph_script(const Input& input, const Diagnostic& diagnostic) {
  const auto run = graph_run_of(input, diagnostic.location.node, sizes_of(diagnostic), fill_of(diagnostic));
  if (!run) return std::nullopt;
  std::string feeds;
  for (const onnx::Feed& feed : onnx::feeds(run->path, sizes_of(diagnostic), fill_of(diagnostic), run->shapes))
    feeds += fmt::format("    {}: np.full({}, {}, {}),\n", python_text(feed.name), feed.shape, feed.value,
                         python_text(feed.type));
  return fmt::format(R"(import numpy as np
import onnxruntime as ort

options = ort.SessionOptions()
options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
session = ort.InferenceSession({}, options, providers=["CPUExecutionProvider"])
feeds = {{
{}}}
session.run(None, feeds)
)",
                     python_text(run->path.string()), feeds);
}

/// How Python spells an operator, with `{N}` for an input and `{all}` or `{rest}` for several.
std::string_view spelling_of(std::string_view op) {
  static const std::map<std::string_view, std::string_view> special{
      {"DataParallel.gather", "torch.cat([{0}] * ({2} - 1) + [{3}], {1})"},
      {"DataParallel.scatter", "{0}.chunk({2}, {1})[{3}]"},
      {"alias", "{0}"},
      {"arange", "torch.arange({all}, dtype={dtype})"},
      {"binary_cross_entropy", "F.{op}({all}, reduction={text})"},
      {"binary_cross_entropy_with_logits", "F.{op}({all}, reduction={text})"},
      {"bucketize", "torch.bucketize({0}, {1}, right={2})"},
      {"cat", "torch.cat([{rest}], {0})"},
      {"cross_entropy_loss", "F.cross_entropy({0}, {1}, {2}, ignore_index={3}, reduction={text})"},
      {"einsum", "torch.einsum({text}, {all})"},
      {"embedding", "F.embedding({1}, {0})"},
      {"empty", "torch.zeros({0}, dtype={dtype})"},
      {"full", "torch.full({0}, {1}, dtype={dtype})"},
      {"group_norm", "F.{op}({all})"},
      {"index", "torch.ops.aten.index({0}, [{rest}])"},
      {"batch_norm", "F.batch_norm({0}, {3}, {4}, {1}, {2}, {5})"},
      {"instance_norm", "F.instance_norm({0}, {3}, {4}, {1}, {2}, {5})"},
      {"istft", "torch.istft({0}, {1}, {2}, {3}, {4}, {5}, length={6})"},
      {"l1_loss", "F.{op}({all}, reduction={text})"},
      {"gru",
       "torch.nn.GRU({1}.shape[1], {2}[2], {2}[0], batch_first={3}, bidirectional={2}[1] == 2)({0}, *[{states}])"},
      {"linspace", "torch.linspace({all}, dtype={dtype})"},
      {"lstm",
       "torch.nn.LSTM({1}.shape[1], {2}[2], {2}[0], batch_first={3}, bidirectional={2}[1] == 2)({0}, [{states}] or "
       "None)"},
      {"log_sigmoid", "F.logsigmoid({0})"},
      {"mse_loss", "F.{op}({all}, reduction={text})"},
      {"nll_loss", "F.nll_loss({0}, {1}, {2}, ignore_index={3}, reduction={text})"},
      {"norm", "{0}.norm(2, {1}, {2})"},
      {"pad", "F.pad({0}, {1}, {text})"},
      {"rand", "torch.rand({0}, dtype={dtype})"},
      {"randint", "torch.randint({all}, dtype={dtype})"},
      {"randn", "torch.randn({0}, dtype={dtype})"},
      {"roll", "{0}.roll(1, {1})"},
      {"slice", "torch.ops.aten.slice({all})"},
      {"smooth_l1_loss", "F.{op}({all}, reduction={text})"},
      {"stack", "torch.stack([{rest}], {0})"},
      {"stft", "torch.stft({0}, {1}, {2}, {3}, {4}, center=False, onesided={5}, return_complex=True)"},
      {"tensor", "torch.ones({0}, dtype={dtype})"},
      {"to", "{0}.to({dtype})"},
      {"upsample", "F.interpolate({0}, {1}, mode={text})"},
  };
  static const std::set<std::string_view> methods{"contiguous",       "expand", "repeat",
                                                  "split_with_sizes", "unfold", "view"};
  static const std::set<std::string_view> layers{
      "celu",       "elu",        "gelu",   "glu",  "hardsigmoid", "hardswish", "hardtanh",
      "layer_norm", "leaky_relu", "linear", "mish", "one_hot",     "relu6",     "scaled_dot_product_attention",
      "silu",       "softplus"};
  if (const auto found = special.find(op); found != special.end()) return found->second;
  if (methods.contains(op) || op.ends_with('_')) return "{0}.{op}({rest})";
  return layers.contains(op) || op.find("pool") != std::string_view::npos ? "F.{op}({all})" : "torch.{op}({all})";
}

class TorchScript {
 public:
  TorchScript(const ir::Program& program, ir::OperationId failing) : program_(program) {
    const std::set<ir::OperationId> shown = choose_lines(failing);
    for (const ir::OperationId id : shown) {
      const std::string call = spelled(program.operations[id]);
      text_ += id == failing ? call + "\n" : name(program.operations[id].outputs[0]) + " = " + call + "\n";
    }
  }

  const std::string& text() const { return text_; }

 private:
  const ir::Tensor& tensor(ir::ValueId id) const { return std::get<ir::Tensor>(program_.values[id].value); }
  const ir::Operation& producer(ir::ValueId id) const { return program_.operations[program_.values[id].producer]; }
  bool is_small(ir::ValueId id) const { return id == ir::kAbsent || number_of(tensor(id).size()) <= kLargestComputed; }

  /// The failing operation and the few that lead up to it, as far as they are cheap and their values are not needed.
  std::set<ir::OperationId> choose_lines(ir::OperationId failing) const {
    std::set<ir::OperationId> shown{failing};
    if (is_about_weights_) return shown;
    for (std::deque pending{failing}; !pending.empty(); pending.pop_front()) {
      for (const ir::ValueId input : program_.operations[pending.front()].inputs) {
        if (input == ir::kAbsent || shown.size() >= kMaxLines) continue;
        const ir::Operation& maker = producer(input);
        // A view costs nothing, and the failure may be about the memory that it shares.
        const bool is_free = program_.values[input].derivation && program_.values[input].derivation->shares_memory;
        const bool is_cheap = is_small(input) && !ir::integer_range(tensor(input).type) &&
                              std::ranges::all_of(maker.inputs, [&](ir::ValueId id) { return is_small(id); });
        const bool is_plain = maker.call->name != "Constant" && maker.call->name != "aten.write" &&
                              !maker.call->name.ends_with('_') && maker.outputs.size() == 1 &&
                              maker.call->name != "aten.split_with_sizes";
        if (is_plain && (is_free || is_cheap) && shown.insert(program_.values[input].producer).second)
          pending.push_back(program_.values[input].producer);
      }
    }
    return shown;
  }

  std::string name(ir::ValueId id) { return names_.try_emplace(id, "t" + std::to_string(names_.size())).first->second; }

  static std::string literal(const ir::Tensor& constant) {
    if (constant.contents.elements.empty() && !ir::integer_range(constant.type))
      return constant.rank() == 0 ? "0.5" : "[0.5]";
    std::vector<std::string> items;
    for (const ir::Scalar& element : constant.contents.elements) {
      if (const auto* real = std::get_if<Real>(&element)) {
        const double known = real->known().value_or(0.5);
        items.push_back(fmt::format("{:#}", std::isfinite(known) ? known : 0.5));
        continue;
      }
      const int64_t value = number_of(std::get<Expr>(element));
      items.push_back(constant.type == ir::DType::Bool ? std::array{"False", "True"}.at(value) : std::to_string(value));
    }
    return constant.rank() == 0 ? items.at(0) : fmt::format("[{}]", fmt::join(items, ", "));
  }

  /// A tensor that no line computes is made up on the spot.
  std::string operand(ir::ValueId id) {
    if (id == ir::kAbsent) return "None";
    if (producer(id).call->name == "Constant") return literal(tensor(id));
    if (names_.contains(id)) return name(id);
    std::vector<int64_t> sizes;
    std::ranges::transform(tensor(id).dims, std::back_inserter(sizes), number_of);
    const std::string type =
        tensor(id).type == ir::DType::Float32 ? "" : fmt::format(", dtype=torch.{}", ir::name_of(tensor(id).type));
    if (ir::integer_range(tensor(id).type)) {
      text_ += fmt::format("{} = torch.full({}, {}{})\n", name(id), sizes, failing_index(program_).value_or(0), type);
    } else if (is_about_weights_) {
      text_ += fmt::format("{} = torch.full({}, -1.0{})\n", name(id), sizes, type);
    } else {
      text_ += fmt::format("{} = torch.{}({}{})\n", name(id), is_small(id) ? "ones" : "empty", sizes, type);
    }
    return name(id);
  }

  std::string spelled(const ir::Operation& operation) {
    std::string_view op = operation.call->name;
    if (op.starts_with("aten.")) op.remove_prefix(5);
    std::vector<std::string> operands;
    std::ranges::transform(operation.inputs, std::back_inserter(operands), [&](ir::ValueId id) { return operand(id); });
    if (op.starts_with("conv") && operands.at(4) == "None") operands[4] = "\"same\"";
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    for (const std::string& text : operands) arguments.push_back(text);
    // A reduction or a squeeze over all axes takes no axis at all.
    if (operands.size() > 1 && operands[1] == "None" && !op.starts_with("clamp") && op != "index") operands.resize(1);
    const auto from = [&](size_t first) {
      return fmt::format("{}", fmt::join(operands | std::views::drop(first), ", "));
    };
    std::string type = "torch.float32";
    std::string text;
    for (const auto& [key, value] : operation.call->attributes) {
      if (key == "dtype") type = fmt::format("torch.{}", ir::name_of(ir::dtype_from_number(std::get<int64_t>(value))));
      if (const auto* words = std::get_if<std::string>(&value)) text = python_text(*words);
    }
    const std::map<const char*, std::string> named{{"op", std::string(op)}, {"all", from(0)}, {"rest", from(1)},
                                                   {"states", from(4)},     {"dtype", type},  {"text", text}};
    for (const auto& [key, value] : named) arguments.push_back(fmt::arg(key, value));
    return fmt::vformat(spelling_of(op), arguments);
  }

  /// Whether the failure is about floats that are no probabilities.
  bool fails_on_weights() const {
    const ir::Finding& failure = program_.failures.front();
    const std::string& op = program_.call_of(failure.operation).name;
    return failure.problem == ir::Problem::InvalidArgument &&
           (op == "aten.bernoulli" || op == "aten.binary_cross_entropy" || op == "aten.multinomial");
  }

  const ir::Program& program_;
  bool is_about_weights_ = fails_on_weights();
  std::map<ir::ValueId, std::string> names_;
  std::string text_ = "import torch\nimport torch.nn.functional as F\n\n";
};

}  // namespace

std::optional<std::string> repro_script(const Input& input, const Diagnostic& diagnostic) {
  if (input.is_graph()) return graph_script(input, diagnostic);
  const Reenactment run(input, sizes_of(diagnostic));
  const std::optional<ir::OperationId> failing = run.failing_operation();
  return failing ? std::optional(TorchScript(run.program(), *failing).text()) : std::nullopt;
}

}  // namespace shapeproof
