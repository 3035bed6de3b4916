// The checks that need only the config. They follow model_config_utils.cc in Triton's core.
#include <fmt/format.h>

#include <algorithm>

#include "model.h"

namespace shapeproof::triton {
namespace {

constexpr Wide kUncountable = Wide{1} << 63;

/// The products of the stretches between the -1s, up to kUncountable. A reshape must keep them all.
std::vector<Wide> stretches(const Dims& dims) {
  std::vector<Wide> products{1};
  for (const int64_t size : dims) {
    if (size == kAny) {
      products.push_back(1);
    } else {
      products.back() = std::min(products.back() * size, kUncountable);
    }
  }
  return products;
}

bool check_sizes(const std::string& title, const Written<Dims>& dims, Remarks& remarks) {
  const auto bad = std::ranges::find_if(dims.value, [](int64_t size) { return size < 1 && size != kAny; });
  if (bad == dims.value.end()) return true;
  remarks.faults.push_back({ir::Problem::InvalidArgument,
                            fmt::format("{} has a size of {}, but each must be at least 1, or -1 for any", title, *bad),
                            {dims.place}});
  return false;
}

void check_reshape(const Config& config, const std::string& title, const Dims& dims, const Written<Dims>& reshape,
                   Remarks& remarks) {
  if (reshape.value.empty() && !config.batches()) {
    remarks.refuse(title + " is reshaped to a scalar, which needs a max_batch_size above 0", reshape.place,
                   "for a graph's scalar, write `dims: [1]` and no reshape");
  } else if (!check_sizes("the reshape of " + title, reshape, remarks)) {
    return;
  } else if (stretches(dims) != stretches(reshape.value)) {
    const bool has_open_size = std::ranges::count(dims, kAny) + std::ranges::count(reshape.value, kAny) > 0;
    remarks.faults.push_back(
        {ir::Problem::ReshapeMismatch,
         fmt::format("{} cannot be reshaped from {} to {}", title, dims_text(dims), dims_text(reshape.value)),
         {reshape.place},
         has_open_size ? "each -1 must stay, and the sizes between two of them must keep their product" : ""});
  } else if (std::ranges::count(stretches(dims), kUncountable) > 0) {
    remarks.doubt(title + " has 2^63 elements or more, so its reshape is not checked", reshape.place);
  }
}

void check_port(const Config& config, std::string_view side, const Port& port, Remarks& remarks) {
  if (port.name.value.empty()) return remarks.refuse(fmt::format("an {} has no name", side), port.name.place);
  const std::string title = fmt::format("{} '{}'", side, port.name.value);
  const Dims& dims = port.dims.value;
  if (port.type.value == ir::DType::Unknown) remarks.refuse(title + " has no data_type", port.type.place);
  if (dims.empty())
    return remarks.refuse(title + " has no dims", port.dims.place,
                          config.batches() ? "for one value a sample, write `dims: [1] reshape { shape: [] }`" : "");
  if (check_sizes(title, port.dims, remarks) && port.reshape)
    check_reshape(config, title, dims, *port.reshape, remarks);
  if (port.is_image.value && dims.size() != 3)
    remarks.faults.push_back({ir::Problem::RankMismatch,
                              fmt::format("{} has an image format, which needs 3 dims, not {}", title, dims_text(dims)),
                              {port.is_image.place, port.dims.place}});
  if (port.needs_tensorrt.value)
    remarks.refuse(title + " has a flag that only TensorRT takes", port.needs_tensorrt.place);
}

void check_source(const Config& config, const BatchTensor& tensor, Remarks& remarks) {
  if (tensor.sources.size() != 1)
    return remarks.refuse("a batch_input or batch_output needs exactly one source_input", tensor.place);
  const auto& [name, place] = tensor.sources[0];
  if (!find_port(config.inputs, name)) remarks.refuse(fmt::format("the config has no input '{}'", name), place);
}

}  // namespace

void check_scheduling(const Config& config, Remarks& remarks) {
  const auto& [limit, limit_place] = config.max_batch;
  if (limit < 0) {
    remarks.faults.push_back({ir::Problem::InvalidArgument, "max_batch_size is negative", {limit_place}});
    return;
  }
  for (const auto& [size, place] : config.preferred_batches) {
    if (size >= 1 && size <= limit) continue;
    remarks.faults.push_back(
        {ir::Problem::FailedRequirement,
         fmt::format("preferred_batch_size {} must be from 1 to max_batch_size, which is {}", size, limit),
         {place, limit_place}});
  }
  for (const Port& control : config.controls) {
    if (control.type.value == ir::DType::Unknown)
      remarks.refuse(fmt::format("control '{}' needs one pair of false and true values or, for a CORRID, a data_type",
                                 control.name.value),
                     control.type.place);
  }
}

void check_ports(const Config& config, Remarks& remarks) {
  for (const Port& port : config.inputs) check_port(config, "input", port, remarks);
  for (const Port& port : config.outputs) check_port(config, "output", port, remarks);
  for (const BatchTensor& tensor : config.batch_inputs) {
    check_source(config, tensor, remarks);
    if (tensor.type.value != ir::DType::Int32 && tensor.type.value != ir::DType::Float32)
      remarks.refuse("a batch_input must be TYPE_INT32 or TYPE_FP32", tensor.type.place);
  }
  for (const BatchTensor& tensor : config.batch_outputs) {
    check_source(config, tensor, remarks);
    for (const auto& [name, place] : tensor.targets) {
      if (std::ranges::count(tensor.targets, name, &Name::value) > 1)
        return remarks.refuse(fmt::format("a batch_output names '{}' twice", name), place);
      if (!find_port(config.outputs, name)) remarks.refuse(fmt::format("the config has no output '{}'", name), place);
    }
  }
}

}  // namespace shapeproof::triton
