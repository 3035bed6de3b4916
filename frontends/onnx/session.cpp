#include "session.h"

#include <algorithm>

#include "inference.h"
#include "loading.h"
#include "lowering.h"
#include "signature.h"
#include "wire.h"

namespace shapeproof::onnx {
namespace {

constexpr int64_t kOpen = -1;
// Enough to show that a size varies.
constexpr size_t kCasesSampled = 8;

using StatedShape = std::optional<std::vector<StatedDim>>;

Reported as_stated(const ValueInfo& info) {
  std::vector<ReportedSize> sizes;
  for (const StatedDim& dim : info.dims.value_or(std::vector<StatedDim>{}))
    sizes.push_back({dim.value.value_or(kOpen)});
  return {info.name, info.kind == ValueInfo::Kind::Tensor, info.type, std::move(sizes)};
}

/// What an axis really comes to: one number, or kOpen if it varies. Nothing if we do not follow it.
std::optional<int64_t> true_size(const std::vector<ir::Tensor>& cases, size_t rank, size_t axis) {
  std::optional<int64_t> found;
  for (const ir::Tensor& tensor : cases) {
    if (tensor.dims.size() != rank) continue;
    if (tensor.dims[axis].involves(Role::Opaque)) return std::nullopt;
    const int64_t size = tensor.dims[axis].known().value_or(kOpen);
    found = found.value_or(size) == size ? size : kOpen;
  }
  return found;
}

/// The runtime keeps a number that only one side has, and drops two that disagree.
int64_t merged(int64_t stated, int64_t inferred) {
  if (stated == kOpen || inferred == kOpen) return std::max(stated, inferred);
  return stated == inferred ? stated : kOpen;
}

/// The runtime infers at least what ONNX does, and at most the truth.
Reported as_reported(const ValueInfo& stated, const ValueInfo& inferred, const std::vector<ir::Tensor>& cases) {
  const ValueInfo& typed = stated.type != ir::DType::Unknown ? stated : inferred;
  Reported reported{stated.name, typed.kind == ValueInfo::Kind::Tensor || !cases.empty(), typed.type, std::nullopt};
  const StatedShape& ranked = stated.dims ? stated.dims : inferred.dims;
  if (!ranked || (inferred.dims && inferred.dims->size() != ranked->size())) return reported;
  const auto size_at = [](const StatedShape& dims, size_t axis) {
    return dims ? (*dims)[axis].value.value_or(kOpen) : kOpen;
  };
  std::vector<ReportedSize>& sizes = reported.sizes.emplace();
  bool has_clash = false;
  for (size_t axis = 0; axis < ranked->size(); ++axis) {
    const int64_t claim = size_at(stated.dims, axis);
    const int64_t least = size_at(inferred.dims, axis);
    const std::optional<int64_t> most = least != kOpen ? least : true_size(cases, ranked->size(), axis);
    ReportedSize& size = sizes.emplace_back(merged(claim, least), std::nullopt, !most);
    if (most && merged(claim, *most) != size.likely) size.otherwise = merged(claim, *most);
    has_clash = has_clash || (claim != kOpen && size.likely == kOpen);
  }
  // After a clash it keeps only what both sides have, of the axes that it had not yet merged.
  for (size_t axis = 0; has_clash && axis < sizes.size(); ++axis) {
    if (sizes[axis].likely != kOpen && size_at(stated.dims, axis) != size_at(inferred.dims, axis))
      sizes[axis] = {kOpen, sizes[axis].likely};
  }
  return reported;
}

}  // namespace

Session::Session(const Files& files, std::filesystem::path path)
    : path_(std::move(path)), model_(load_model(files, path_)) {
  const Graph& graph = model_.graph;
  std::ranges::transform(graph.inputs, std::back_inserter(inputs_), as_stated);
  std::ranges::transform(model_.optional_inputs, std::back_inserter(optional_inputs_), as_stated);

  std::vector<std::vector<ir::Tensor>> cases(graph.outputs.size());
  ir::Workspace workspace;
  const auto note_outputs = [&](ir::Builder& builder) {
    const ValueIds outputs = lower(model_, Frame(model_, builder), define_inputs(builder, graph));
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (const auto* tensor = std::get_if<ir::Tensor>(&builder.value(outputs[i]))) cases[i].push_back(*tensor);
    }
  };
  ir::explore(workspace, ir::Fill::Any, note_outputs, kCasesSampled);
  const std::vector<ValueInfo> inferred = infer_outputs(without_weights(files, path_), cases.size());
  for (size_t i = 0; i < cases.size(); ++i) outputs_.push_back(as_reported(graph.outputs[i], inferred.at(i), cases[i]));
}

std::optional<Expr> Session::stated_size(ir::Workspace& workspace, std::string_view input,
                                         size_t axis_from_last) const {
  const auto info = std::ranges::find(model_.graph.inputs, input, &ValueInfo::name);
  if (info == model_.graph.inputs.end()) return std::nullopt;
  const std::vector<StatedDim> dims = info->dims.value_or(std::vector<StatedDim>{});
  if (axis_from_last >= dims.size()) return std::nullopt;
  const size_t axis = dims.size() - 1 - axis_from_last;
  if (dims[axis].value) return std::nullopt;
  return input_size(workspace, model_.graph, *info, dims[axis], axis);
}

std::map<std::string, ir::ValueId> Session::run(ir::Builder& builder, const std::map<std::string, ir::ValueId>& feeds,
                                                const std::string& scope) const {
  Frame frame(model_, builder, scope);
  for (const ValueInfo& input : model_.optional_inputs) {
    if (const auto fed = feeds.find(input.name); fed != feeds.end()) frame.replace_stored(input.name, fed->second);
  }
  ValueIds inputs;
  for (const ValueInfo& input : model_.graph.inputs) inputs.push_back(feeds.at(input.name));
  const ValueIds values = lower(model_, frame, inputs);
  std::map<std::string, ir::ValueId> outputs;
  for (size_t i = 0; i < values.size(); ++i) outputs[model_.graph.outputs[i].name] = values[i];
  return outputs;
}

}  // namespace shapeproof::onnx
