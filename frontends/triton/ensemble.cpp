// What the server checks of an ensemble at load time. It follows ensemble_utils.cc and model_config_utils.cc.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model.h"

namespace shapeproof::triton {
namespace {

using Names = std::set<std::string>;

Names names_of(const std::vector<Port>& ports) {
  Names names;
  for (const Port& port : ports) names.insert(port.name.value);
  return names;
}

/// It is repeated for each mistake, so it must not grow with the config.
std::string listed(const Names& names) {
  constexpr size_t kLongest = 2000;
  std::string text;
  for (const std::string& name : names) {
    if (text.size() + name.size() > kLongest) return text + " and more";
    text += (text.empty() ? "'" : ", '") + name + "'";
  }
  return text.empty() ? "none" : text;
}

/// The tensors that the steps write. It also checks that each step is complete.
Names check_writers(const std::vector<Step>& steps, Remarks& remarks) {
  Names written;
  for (const Step& step : steps) {
    if (step.model.value.empty() || step.inputs.empty() || step.outputs.empty())
      remarks.refuse("a step needs a model_name, an input_map and an output_map", step.model.place);
    for (const auto& [key, tensor] : step.outputs) {
      if (!written.insert(tensor.value).second)
        remarks.refuse(fmt::format("ensemble tensor '{}' is written twice", tensor.value), tensor.place);
    }
  }
  return written;
}

class Mapping {
 public:
  explicit Mapping(Model& ensemble) : ensemble_(ensemble), remarks_(ensemble.remarks) {
    for (const auto* side : {&ensemble.config.inputs, &ensemble.config.outputs}) {
      for (const Port& port : *side) first_uses_.try_emplace(port.name.value, &ensemble, &port, &port.inner());
    }
  }

  void check(const Step& step, const Model& model) {
    const Config& config = model.config;
    const Written<int64_t>& limit = ensemble_.config.max_batch;
    if (config.batches() && config.max_batch.value < limit.value)
      remarks_.faults.push_back({ir::Problem::FailedRequirement,
                                 fmt::format("the ensemble takes batches of {}, but its step '{}' only of {}",
                                             limit.value, model.name, config.max_batch.value),
                                 {limit.place, config.max_batch.place}});
    const size_t known = remarks_.faults.size();
    check_map("input", step.inputs, model, config.inputs);
    for (const Port& port : config.inputs) {
      const auto feeds_it = [&](const auto& entry) { return entry.first.value == port.name.value; };
      if (remarks_.faults.size() == known && !port.is_optional.value && std::ranges::none_of(step.inputs, feeds_it))
        remarks_.refuse(fmt::format("the step does not map input '{}' of '{}'", port.name.value, model.name),
                        step.model.place);
    }
    check_map("output", step.outputs, model, config.outputs);
  }

 private:
  struct Use {
    const Model* model;
    const Port* port;
    const Written<Dims>* dims;
  };

  void check_map(std::string_view side, const Step::Map& map, const Model& model, const std::vector<Port>& ports) {
    for (const auto& [key, tensor] : map) {
      if (const Port* port = find_port(ports, key.value)) {
        compare(tensor, {&model, port, &port->dims});
      } else if (model.is_settled) {
        remarks_.refuse(fmt::format("'{}' has no {} '{}'", model.name, side, key.value), key.place,
                        "a key is the step's name for a tensor, and it has " + listed(names_of(ports)));
      }
    }
  }

  /// The server compares each use of a tensor with the first one only.
  void compare(const Name& tensor, const Use& use) {
    const Use& first = first_uses_.try_emplace(tensor.value, use).first->second;
    const auto refuse = [&](ir::Problem problem, const std::string& one, const std::string& other, const Place& here,
                            const Place& there) {
      remarks_.faults.push_back({problem,
                                 fmt::format("ensemble tensor '{}' is {} in '{}', but {} in '{}'", tensor.value, one,
                                             first.model->name, other, use.model->name),
                                 {tensor.place, labelled(here, one), labelled(there, other)}});
    };
    const Written<ir::DType>& first_type = first.port->type;
    const Written<ir::DType>& type = use.port->type;
    if (first_type.value != type.value && first_type.value != ir::DType::Unknown && type.value != ir::DType::Unknown)
      refuse(ir::Problem::TypeMismatch, type_name(first_type.value), type_name(type.value), first_type.place,
             type.place);

    const auto is_final = [](const Use& one) {
      return one.model->is_settled || (one.model->config.batches() && !one.dims->value.empty());
    };
    const Dims first_full = first.model->config.full(first.dims->value);
    const Dims full = use.model->config.full(use.dims->value);
    if (is_final(first) && is_final(use) && !may_match(first.dims->value, use.dims->value) &&
        !may_match(first_full, full))
      refuse(first_full.size() == full.size() ? ir::Problem::SizeMismatch : ir::Problem::RankMismatch,
             dims_text(first_full), dims_text(full), first.dims->place, use.dims->place);
  }

  const Model& ensemble_;
  Remarks& remarks_;
  std::map<std::string, Use> first_uses_;
};

}  // namespace

std::vector<size_t> order_of_steps(const Config& config, const std::vector<Step>& steps) {
  Names ready = names_of(config.inputs);
  const auto is_ready = [&](const auto& entry) { return ready.contains(entry.second.value); };
  std::vector<size_t> order;
  std::vector<bool> has_run(steps.size());
  for (size_t before = SIZE_MAX; before != order.size();) {
    before = order.size();
    for (size_t i = 0; i < steps.size(); ++i) {
      if (has_run[i] || !std::ranges::all_of(steps[i].inputs, is_ready)) continue;
      for (const auto& [key, tensor] : steps[i].outputs) ready.insert(tensor.value);
      has_run[i] = true;
      order.push_back(i);
    }
  }
  return order;
}

void check_flow(const Config& config, const std::vector<Step>& steps, Remarks& remarks) {
  const size_t known = remarks.faults.size();
  const auto is_sound = [&] { return remarks.faults.size() == known; };
  const Names written = check_writers(steps, remarks);
  if (!is_sound()) return;

  // A misspelt name is both never written and never read, so the first of these to show is enough.
  Names read = names_of(config.outputs);
  const auto require_written = [&](const Name& tensor) {
    if (!written.contains(tensor.value) && !find_port(config.inputs, tensor.value))
      remarks.refuse(fmt::format("nothing writes ensemble tensor '{}'", tensor.value), tensor.place,
                     "the steps write " + listed(written));
  };
  Names mapped = written;
  for (const Step& step : steps) {
    for (const auto& [key, tensor] : step.inputs) {
      require_written(tensor);
      read.insert(tensor.value);
      mapped.insert(tensor.value);
    }
  }
  for (const Port& port : config.outputs) require_written(port.name);
  if (!is_sound()) return;

  for (const Port& port : config.inputs) {
    if (!mapped.contains(port.name.value))
      remarks.refuse(fmt::format("no step reads the ensemble's input '{}'", port.name.value), port.name.place);
  }
  const std::vector<size_t> order = order_of_steps(config, steps);
  for (size_t i = 0; i < steps.size(); ++i) {
    if (std::ranges::count(order, i) == 0)
      return remarks.refuse(fmt::format("step '{}' never runs: the steps wait for each other", steps[i].model.value),
                            steps[i].model.place);
    for (const auto& [key, tensor] : steps[i].outputs) {
      if (!read.contains(tensor.value))
        remarks.refuse(fmt::format("nothing reads ensemble tensor '{}'", tensor.value), tensor.place,
                       "leave it out of the output_map, or make it an output of the ensemble");
    }
  }
}

void check_steps(Model& ensemble, const std::vector<Step>& steps) {
  Mapping mapping(ensemble);
  for (size_t i = 0; i < steps.size(); ++i) {
    if (ensemble.steps[i]) mapping.check(steps[i], *ensemble.steps[i]);
  }
}

}  // namespace shapeproof::triton
