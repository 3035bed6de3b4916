// The config against the inputs and outputs of its graph, as the ONNX Runtime backend compares them at load time.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "model.h"

namespace shapeproof::triton {
namespace {

using onnx::Reported;
using onnx::ReportedSize;
using Sizes = std::vector<ReportedSize>;

// The server's --backend-config=default-max-batch-size.
constexpr int64_t kDefaultMaxBatch = 4;

Dims likely(const Sizes& sizes) {
  Dims dims;
  for (const ReportedSize& size : sizes) dims.push_back(size.likely);
  return dims;
}

const Reported* find(const std::vector<Reported>& tensors, std::string_view name) {
  const auto found = std::ranges::find(tensors, name, &Reported::name);
  return found != tensors.end() ? &*found : nullptr;
}

std::string summary_of(const Reported& tensor) {
  return fmt::format("'{}' {} {}", tensor.name, type_name(tensor.type),
                     tensor.sizes ? dims_text(likely(*tensor.sizes)) : "[...]");
}

/// The config's way to write a shape of the graph.
Port port_for(const Config& config, const Reported& tensor, const Sizes& sizes) {
  Port port{{tensor.name}, {tensor.type}, {likely(sizes)}};
  Dims& dims = port.dims.value;
  if (config.batches() && !dims.empty()) dims.erase(dims.begin());
  if (dims.empty() && config.batches() && !sizes.empty()) port.reshape.emplace();
  if (dims.empty()) dims = {1};
  return port;
}

class Comparison {
 public:
  explicit Comparison(Model& model) : config_(model.config), graph_(*model.graph), remarks_(model.remarks) {}

  void run() {
    for (const auto* side : {&graph_.inputs(), &graph_.outputs()}) {
      for (const Reported& tensor : *side) {
        if (!tensor.is_tensor && tensor.type != ir::DType::Unknown)
          remarks_.refuse(fmt::format("the graph's '{}' is not a tensor", tensor.name), config_.backend.place);
        else if (!tensor.is_tensor)
          remarks_.doubt(fmt::format("the graph's '{}' may not be a tensor", tensor.name), config_.backend.place);
      }
    }
    if (!remarks_.faults.empty()) return;
    for (const Port& port : config_.inputs) check_input(port);
    for (const Port& port : config_.controls) check_control(port);
    for (const State& state : config_.states) {
      input_named(state.input.name);
      output_named(state.output);
    }
    for (const BatchTensor& tensor : config_.batch_inputs) {
      for (const Name& target : tensor.targets) input_named(target);
    }
    if (!has_stray_input_) check_all_fed();
    for (const Port& port : config_.outputs) check_output(port);
  }

 private:
  const Reported* named(std::string_view side, const std::vector<Reported>& tensors, const Name& name) {
    if (const Reported* found = find(tensors, name.value)) return found;
    std::vector<std::string> others;
    std::ranges::transform(tensors, std::back_inserter(others), summary_of);
    remarks_.refuse(fmt::format("the graph has no {} '{}'", side, name.value), name.place,
                    others.empty() ? "" : fmt::format("it has {}", fmt::join(others, ", ")));
    return nullptr;
  }

  const Reported* input_named(const Name& name) {
    fed_.insert(name.value);
    const Reported* found = find(graph_.optional_inputs(), name.value);
    if (!found) found = named("input", graph_.inputs(), name);
    has_stray_input_ = has_stray_input_ || !found;
    return found;
  }

  const Reported* output_named(const Name& name) { return named("output", graph_.outputs(), name); }

  void check_all_fed() {
    const Place& list = config_.inputs.empty() ? config_.backend.place : config_.inputs[0].name.place;
    const size_t known = remarks_.faults.size();
    for (const Reported& input : graph_.inputs()) {
      if (!fed_.contains(input.name))
        remarks_.refuse(fmt::format("the config leaves out the graph's input {}", summary_of(input)), list,
                        "list every input or none: a partial list is not filled in");
    }
    const size_t count =
        std::ranges::count_if(config_.inputs, [](const Port& port) { return !port.is_optional.value; }) +
        config_.batch_inputs.size() + config_.controls.size() + config_.states.size();
    if (count == graph_.inputs().size() || remarks_.faults.size() > known) return;
    for (const Port& port : config_.inputs) {
      const bool is_stored = find(graph_.optional_inputs(), port.name.value) != nullptr;
      if (is_stored == port.is_optional.value) continue;
      return remarks_.refuse(fmt::format("input '{}' {} be optional, since the graph has {} initializer for it",
                                         port.name.value, is_stored ? "must" : "cannot", is_stored ? "an" : "no"),
                             port.is_optional.place);
    }
    remarks_.refuse(fmt::format("the config has {} inputs, but the graph has {}", count, graph_.inputs().size()), list);
  }

  void check_type(const std::string& title, const Port& port, const Reported& tensor) {
    if (tensor.type == ir::DType::Unknown) {
      remarks_.doubt(fmt::format("the graph does not state the type of {}", title), port.type.place);
    } else if (tensor.type != port.type.value) {
      remarks_.faults.push_back({ir::Problem::TypeMismatch,
                                 fmt::format("{} is {} in the config, but {} in the graph", title,
                                             type_name(port.type.value), type_name(tensor.type)),
                                 {port.type.place}});
    }
  }

  void check_input(const Port& port) {
    const Reported* tensor = input_named(port.name);
    if (!tensor) return;
    const std::string title = fmt::format("input '{}'", port.name.value);
    if (port.is_optional.value && (config_.batches() || port.is_ragged.value))
      remarks_.refuse(title + " is optional, which needs max_batch_size 0 and no ragged batch", port.is_optional.place);
    check_type(title, port, *tensor);
    const Sizes sizes = tensor->sizes.value_or(Sizes{});
    if (!port.is_ragged.value) return check_shape(title, port, *tensor, false);
    if (likely(sizes) != Dims{kAny})
      remarks_.faults.push_back(
          {ir::Problem::RankMismatch,
           fmt::format("{} is ragged, so the graph must take [-1], not {}", title, dims_text(likely(sizes))),
           {port.is_ragged.place}});
  }

  void check_control(const Port& port) {
    const Reported* tensor = input_named(port.name);
    if (!tensor) return;
    const std::string title = fmt::format("control '{}'", port.name.value);
    check_type(title, port, *tensor);
    const Dims dims = likely(tensor->sizes.value_or(Sizes{}));
    if (dims.size() != config_.full({1}).size() || dims.back() != 1)
      remarks_.faults.push_back(
          {ir::Problem::SizeMismatch,
           fmt::format("{} is {}, but {} in the graph", title, dims_text(config_.full({1})), dims_text(dims)),
           {port.name.place}});
  }

  void check_output(const Port& port) {
    const Reported* tensor = output_named(port.name);
    if (!tensor) return;
    const std::string title = fmt::format("output '{}'", port.name.value);
    check_type(title, port, *tensor);
    const bool is_scattered = std::ranges::any_of(config_.batch_outputs, [&](const BatchTensor& batch) {
      return std::ranges::count(batch.targets, port.name.value, &Name::value) > 0;
    });
    if (!is_scattered) check_shape(title, port, *tensor, true);
  }

  void check_shape(const std::string& title, const Port& port, const Reported& tensor, bool is_output) {
    const auto& [dims, place] = port.inner();
    if (!tensor.sizes)
      return remarks_.doubt("the rank that ONNX Runtime reports for " + title + " is not known", place);
    const Sizes& sizes = *tensor.sizes;
    const Dims full = config_.full(dims);
    const Port fitting = port_for(config_, tensor, sizes);
    const auto refuse = [&](ir::Problem problem, std::string_view reason) {
      const Place limit = labelled(config_.batches() ? config_.max_batch.place : Place{}, "adds a first axis of -1");
      remarks_.faults.push_back({problem,
                                 fmt::format("{} is {} in the config, but {} in the graph{}", title, dims_text(full),
                                             dims_text(likely(sizes)), reason),
                                 {place, limit},
                                 fmt::format("`dims: {}{}` fits the graph", dims_text(fitting.dims.value),
                                             fitting.reshape ? " reshape { shape: [] }" : "")});
    };
    if (sizes.empty()) {
      if (std::ranges::count(dims, 1) != std::ssize(dims)) refuse(ir::Problem::RankMismatch, ", or of no stated rank");
      return;
    }
    if (config_.batches() && sizes[0].likely != kAny && sizes[0].otherwise != kAny) {
      remarks_.faults.push_back(
          {ir::Problem::SizeMismatch,
           fmt::format("batching needs a first axis of -1, but {} is {} in the graph", title, dims_text(likely(sizes))),
           {config_.max_batch.place, place},
           "export the graph with a dynamic batch axis, or set `max_batch_size: 0` and write that axis in every "
           "`dims`"});
      return;
    }
    if (full.size() != sizes.size()) return refuse(ir::Problem::RankMismatch, "");
    for (size_t axis = 0; axis < full.size(); ++axis) {
      if ((!is_output && sizes[axis].likely == kAny) || may_agree(title, place, axis, full[axis], sizes[axis]))
        continue;
      return refuse(ir::Problem::SizeMismatch,
                    sizes[axis].likely == kAny ? "; only an input may fix an open size" : "");
    }
  }

  /// Notes it if the answer rests on what the runtime's optimiser finds out.
  bool may_agree(const std::string& title, const Place& place, size_t axis, int64_t written, const ReportedSize& size) {
    const bool is_likely = written == size.likely;
    // What the server filled in agrees either way.
    if (is_likely && (!size.otherwise || place.line == 0)) return true;
    if (is_likely && written != kAny) {
      remarks_.assumptions.push_back(
          fmt::format("ONNX Runtime reports axis {} of {} as {}, not {}", axis, title, written, *size.otherwise));
      return true;
    }
    if (!is_likely && written != size.otherwise && !(size.may_be_any && size.likely == kAny)) return false;
    remarks_.doubt(fmt::format("the model loads only if ONNX Runtime reports axis {} of {} as {}, and it may report {}",
                               axis, title, written, is_likely ? *size.otherwise : size.likely),
                   place, "state the true size in the graph's output");
    return true;
  }

  const Config& config_;
  const onnx::Session& graph_;
  Remarks& remarks_;
  std::set<std::string> fed_;
  bool has_stray_input_ = false;
};

}  // namespace

void complete_from_graph(Model& model) {
  Config& config = model.config;
  const Reported* unbatched = nullptr;
  for (const auto* side : {&model.graph->inputs(), &model.graph->outputs()}) {
    for (const Reported& tensor : *side) {
      if (!tensor.sizes || tensor.type == ir::DType::Unknown ||
          (!tensor.sizes->empty() && tensor.sizes->front().otherwise))
        return model.remarks.doubt(
            fmt::format("the server completes the config from '{}', and what it finds there is not known", tensor.name),
            config.backend.place, "list the inputs and the outputs");
      if (!unbatched && (tensor.sizes->empty() || tensor.sizes->front().likely != kAny)) unbatched = &tensor;
    }
  }
  if (unbatched && config.batches()) {
    model.remarks.faults.push_back(
        {ir::Problem::SizeMismatch,
         fmt::format("batching needs a first axis of -1, but the graph has {}", summary_of(*unbatched)),
         {config.max_batch.place}});
    return;
  }
  if (!unbatched && !config.batches()) {
    config.max_batch.value = kDefaultMaxBatch;
    model.remarks.assumptions.push_back(
        fmt::format("the server completes the config of '{}', with its default max_batch_size of {}", model.name,
                    kDefaultMaxBatch));
  }
  const auto fill = [&](std::vector<Port>& ports, const std::vector<Reported>& tensors) {
    for (const Reported& tensor : tensors) ports.push_back(port_for(config, tensor, tensor.sizes.value_or(Sizes{})));
  };
  if (config.inputs.empty() && config.batch_inputs.empty()) fill(config.inputs, model.graph->inputs());
  if (config.outputs.empty()) fill(config.outputs, model.graph->outputs());
  model.is_settled = true;
}

void check_against_graph(Model& model) { Comparison(model).run(); }

}  // namespace shapeproof::triton
