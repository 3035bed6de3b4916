#include "shapeproof/frontends/fed_graph.h"

#include "loading.h"
#include "lowering.h"

namespace shapeproof::onnx {
namespace {

Port::Size port_size(const StatedDim& dim) {
  if (dim.value) return *dim.value;
  return dim.name.empty() ? Port::Size() : dim.name;
}

std::vector<Port> ports_of(const std::vector<ValueInfo>& values) {
  std::vector<Port> ports;
  for (const ValueInfo& value : values) {
    const bool is_tensor = value.kind == ValueInfo::Kind::Tensor;
    Port& port = ports.emplace_back(value.name, is_tensor ? value.type : ir::DType::Unknown, std::nullopt);
    if (value.dims) std::ranges::transform(*value.dims, std::back_inserter(port.shape.emplace()), port_size);
  }
  return ports;
}

}  // namespace

FedGraph::FedGraph(const Files& files, const std::filesystem::path& path)
    : model_(std::make_shared<const Model>(load_model(files, path))) {}

std::vector<Port> FedGraph::inputs() const { return ports_of(model_->graph.inputs); }
std::vector<Port> FedGraph::optional_inputs() const { return ports_of(model_->optional_inputs); }
std::vector<Port> FedGraph::outputs() const { return ports_of(model_->graph.outputs); }
std::string FedGraph::refusal() const { return model_->refusal ? model_->refusal->cause : ""; }

std::vector<ir::ValueId> FedGraph::run(ir::Builder& builder, const std::vector<ir::ValueId>& feeds) const {
  return lower(*model_, Frame(*model_, builder), feeds);
}

}  // namespace shapeproof::onnx
