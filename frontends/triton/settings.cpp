// The settings that bear on no shape, and that the server validates all the same. It follows model_config_utils.cc.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "fields.h"
#include "model.h"

namespace shapeproof::triton {
namespace {

void check_queue(const Field& policy, const Written<bool>& keeps_order, Remarks& remarks) {
  const Name action = text_at(policy, "timeout_action");
  if (keeps_order.value && action.value == "DELAY" && unsigned_at(policy, "default_timeout_microseconds").value != 0)
    remarks.refuse("a timeout_action of DELAY does not go with preserve_ordering", {action.place, keeps_order.place});
}

void check_priorities(const Field& batcher, Remarks& remarks) {
  const Written<uint64_t> levels = unsigned_at(batcher, "priority_levels");
  const Written<bool> keeps_order = flag_at(batcher, "preserve_ordering");
  const auto check_level = [&](std::string_view title, const Written<uint64_t>& level) {
    if (levels.value != 0 && (level.value == 0 || level.value > levels.value))
      remarks.refuse(
          fmt::format("{} must be from 1 to priority_levels, which is {}, and is {}", title, levels.value, level.value),
          {level.place, levels.place});
  };
  check_level("default_priority_level", unsigned_at(batcher, "default_priority_level"));
  if (keeps_order.value && levels.value > 1)
    remarks.refuse("preserve_ordering allows only one priority level", {keeps_order.place, levels.place});
  check_queue(message_at(batcher, "default_queue_policy"), keeps_order, remarks);
  for (const Field* entry : all(batcher, "priority_queue_policy")) {
    check_level("the key of a priority_queue_policy", unsigned_at(*entry, "key"));
    check_queue(message_at(*entry, "value"), keeps_order, remarks);
  }
}

void check_sequence_id(const Field& control, Remarks& remarks) {
  using enum ir::DType;
  const auto& [type, place] = type_at(control);
  if (type != Unknown && std::ranges::count(std::array{UInt64, Int64, UInt32, Int32, String}, type) == 0)
    remarks.refuse("a CORRID control is a string or an integer of 32 or 64 bits, not " + type_name(type), place);
  for (const Field& field : control.fields) {
    if (field.name.ends_with("_false_true"))
      return remarks.refuse("a CORRID control cannot have " + field.name, field.place);
  }
}

void check_sequences(const Field& batcher, Remarks& remarks) {
  std::set<std::string> names;
  std::set<std::string> kinds;
  for (const Field* input : all(batcher, "control_input")) {
    const auto& [name, place] = text_at(*input, "name");
    if (name.empty() || !names.insert(name).second) remarks.refuse("each control_input needs a name of its own", place);
    for (const Field* control : all(*input, "control")) {
      Name kind = text_at(*control, "kind");
      if (kind.value.empty()) kind.value = "CONTROL_SEQUENCE_START";
      if (!kinds.insert(kind.value).second) remarks.refuse("two controls are of kind " + kind.value, kind.place);
      if (kind.value == "CONTROL_SEQUENCE_CORRID") check_sequence_id(*control, remarks);
    }
  }
  const Name share = text_at(message_at(batcher, "direct"), "minimum_slot_utilization");
  if (const double value = std::strtod(share.value.c_str(), nullptr); value < 0 || value > 1)
    remarks.refuse("minimum_slot_utilization must be from 0 to 1, and is " + share.value, share.place);
}

void check_cache(const Field& root, Remarks& remarks) {
  const Written<bool> caches = flag_at(message_at(root, "response_cache"), "enable");
  if (!caches.value) return;
  if (find(root, "sequence_batching"))
    remarks.refuse("response_cache does not go with sequence_batching", caches.place);
  if (flag_at(message_at(root, "model_transaction_policy"), "decoupled").value)
    remarks.refuse("response_cache does not go with a decoupled model", caches.place);
}

void check_metrics(const Field& metrics, Remarks& remarks) {
  for (const Field* control : all(metrics, "metric_control")) {
    if (text_at(message_at(*control, "metric_identifier"), "family").value.empty() ||
        !find(message_at(*control, "histogram_options"), "buckets"))
      remarks.refuse("a metric_control needs a metric_identifier with a family, and histogram_options with buckets",
                     control->place);
  }
}

void check_instance_group(const Field& group, const std::string& backend, Remarks& remarks) {
  const Name kind = text_at(group, "kind");
  const Written<Dims> gpus = dims_at(group, "gpus");
  if (gpus.value.empty()) {
    if (kind.value == "KIND_GPU") remarks.assumptions.emplace_back("the server has a GPU");
  } else if (kind.value == "KIND_CPU" || kind.value == "KIND_MODEL") {
    remarks.refuse("an instance_group of " + kind.value + " cannot list gpus", {gpus.place, kind.place});
  } else if (const auto [least, greatest] = std::ranges::minmax(gpus.value); least < 0) {
    remarks.refuse(fmt::format("there is no GPU {}; they count from 0", least), gpus.place);
  } else {
    remarks.assumptions.push_back(fmt::format("the server has a GPU {}", greatest));
  }
  if (const Field* profile = find(group, "profile"); profile && !backend.empty() && backend != "tensorrt")
    remarks.refuse("only a TensorRT model's instance_group can have a profile", profile->place);
}

void require_accelerators(const Field& accelerators, std::string_view list, const std::set<std::string>& known,
                          Remarks& remarks) {
  for (const Field* accelerator : all(accelerators, list)) {
    if (const auto& [name, place] = text_at(*accelerator, "name"); !known.contains(name))
      remarks.refuse(fmt::format("the ONNX Runtime backend has no {} '{}'", list, name), place,
                     fmt::format("it has {}", fmt::join(known, " and ")));
  }
}

/// Those for a GPU are looked at only by an instance that runs on one.
void check_accelerators(const Field& root, Remarks& remarks) {
  const Field accelerators = message_at(message_at(root, "optimization"), "execution_accelerators");
  require_accelerators(accelerators, "cpu_execution_accelerator", {"openvino"}, remarks);
  const auto is_on_gpu = [](const Field* group) { return text_at(*group, "kind").value == "KIND_GPU"; };
  if (std::ranges::any_of(all(root, "instance_group"), is_on_gpu))
    require_accelerators(accelerators, "gpu_execution_accelerator", {"cuda", "tensorrt"}, remarks);
}

}  // namespace

void check_settings(const Config& config, Remarks& remarks) {
  const Field& root = *config.written;
  check_priorities(message_at(root, "dynamic_batching"), remarks);
  check_sequences(message_at(root, "sequence_batching"), remarks);
  check_cache(root, remarks);
  check_metrics(message_at(root, "model_metrics"), remarks);
}

void check_instances(const Config& config, const std::string& backend, Remarks& remarks) {
  for (const Field* group : all(*config.written, "instance_group")) check_instance_group(*group, backend, remarks);
  if (backend == "onnxruntime") check_accelerators(*config.written, remarks);
}

}  // namespace shapeproof::triton
