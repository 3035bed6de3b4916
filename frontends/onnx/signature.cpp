#include "signature.h"

#include <algorithm>
#include <set>

#include "dim_expression.h"

namespace shapeproof::onnx {
namespace {

class InputDims {
 public:
  InputDims(ir::Workspace& workspace, const Graph& graph) : workspace_(workspace) {
    for (const ValueInfo& input : graph.inputs) {
      for (const StatedDim& dim : input.dims.value_or(std::vector<StatedDim>{})) stated_names_.insert(dim.name);
    }
  }

  Expr size_of(const ValueInfo& input, const StatedDim& dim, size_t axis) {
    if (dim.value) return *dim.value;
    if (dim.name.empty()) return workspace_.dim(input.name + "_dim" + std::to_string(axis)).symbol;
    const DimLookup create = [&](const std::string& name) { return workspace_.dim(name).symbol; };
    const std::optional<Expr> formula = is_expression(dim.name) ? parse_dim_expression(dim.name, create) : std::nullopt;
    return formula ? *formula : workspace_.dim(dim.name).symbol;
  }

 private:
  /// `past + seq` and `2*half` are formulas. `batch-size` is a name, unless both its words are dims.
  bool is_expression(const std::string& text) const {
    if (workspace_.is_declared(text)) return false;
    bool has_new_name = false;
    const DimLookup inspect = [&](const std::string& name) {
      has_new_name = has_new_name || !stated_names_.contains(name);
      return Expr(1);
    };
    return parse_dim_expression(text, inspect) && (!has_new_name || text.find_first_of(" +*(") != std::string::npos);
  }

  ir::Workspace& workspace_;
  std::set<std::string> stated_names_;
};

ir::Value input_value(ir::Builder& builder, InputDims& sizes, const ValueInfo& input) {
  if (input.kind == ValueInfo::Kind::Other)
    throw ir::Unmodelled{ir::Problem::Unsupported, "only tensors and sequences of them are modelled"};
  if (!input.dims) throw ir::Unmodelled{ir::Problem::Unsupported, "the graph does not state its rank"};
  const bool is_sequence = input.kind == ValueInfo::Kind::Sequence;
  ir::Shape dims;
  for (const StatedDim& dim : *input.dims) {
    // The items of a sequence may differ in any size that is not a number.
    dims.push_back(is_sequence && !dim.value ? builder.opaque(0, ir::kLargestSize)
                                             : sizes.size_of(input, dim, dims.size()));
    if (builder.holds(dims.back() < 0))
      throw ir::InputError("the size '" + dim.name + "' of input '" + input.name +
                           "' is negative throughout the ranges");
    builder.assume(dims.back() >= 0);
  }
  ir::Tensor tensor = builder.input_tensor(input.type, std::move(dims));
  if (!is_sequence) return tensor;
  return ir::Sequence{input.type, builder.opaque(0, ir::kLargestSize), {}, tensor, true};
}

}  // namespace

std::vector<ir::ValueId> define_inputs(ir::Builder& builder, const Graph& graph) {
  InputDims sizes(builder.workspace(), graph);
  std::vector<ir::ValueId> ids;
  ids.reserve(graph.inputs.size());
  for (const ValueInfo& input : graph.inputs) {
    const auto call = std::make_shared<ir::Call>("Input", ir::Site{input.name});
    ids.push_back(builder.define(call, {}, 1, [&] { return std::vector{input_value(builder, sizes, input)}; })[0]);
  }
  const auto* first = ids.empty() ? nullptr : std::get_if<ir::Tensor>(&builder.value(ids[0]));
  if (first && first->rank() > 0 && symbols_of(first->dim(0)).size() == 1 &&
      first->dim(0).is(symbols_of(first->dim(0))[0])) {
    builder.workspace().dim(symbols_of(first->dim(0))[0].name()).is_batch = true;
  }
  return ids;
}

Expr input_size(ir::Workspace& workspace, const Graph& graph, const ValueInfo& input, const StatedDim& dim,
                size_t axis) {
  return InputDims(workspace, graph).size_of(input, dim, axis);
}

Claims::Claims(ir::Builder& builder, const Graph& graph) : builder_(builder) {
  for (const auto* infos : {&graph.claims, &graph.outputs}) {
    for (const ValueInfo& info : *infos) {
      if (info.kind == ValueInfo::Kind::Tensor && info.dims) claims_[info.name] = &info;
    }
  }
}

std::optional<Expr> Claims::size_of(const StatedDim& dim) {
  if (dim.value) return *dim.value;
  const auto [entry, is_new] = parsed_.try_emplace(dim.name);
  const DimLookup existing = [&](const std::string& name) -> std::optional<Expr> {
    const std::vector<ir::Dim>& dims = builder_.workspace().dims();
    const auto found = std::ranges::find(dims, name, [](const ir::Dim& known) { return known.symbol.name(); });
    return found != dims.end() ? std::optional<Expr>(found->symbol) : std::nullopt;
  };
  if (is_new) entry->second = existing(dim.name) ? existing(dim.name) : parse_dim_expression(dim.name, existing);
  return entry->second;
}

void Claims::check(const std::string& name, const ir::Value& value) {
  const auto found = claims_.find(name);
  const auto* tensor = std::get_if<ir::Tensor>(&value);
  const ValueInfo* claim = found != claims_.end() ? found->second : nullptr;
  if (!tensor || !claim || !claim->dims) return;
  const std::vector<StatedDim>& dims = *claim->dims;
  const size_t warnings = builder_.program().advice.size();
  if (dims.size() != tensor->dims.size()) {
    builder_.advise_if(
        true, ir::Problem::StoredShape,
        {"the graph says that '{}' has rank {}, but its shape is {}", {name, std::ssize(dims), tensor->dims}});
  }
  for (int64_t axis = 0; axis < tensor->rank() && dims.size() == tensor->dims.size(); ++axis) {
    const std::optional<Expr> stated = size_of(dims[axis]);
    if (!stated || stated->is(tensor->dim(axis))) continue;
    builder_.advise_if(
        *stated != tensor->dim(axis), ir::Problem::StoredShape,
        {"the graph says that axis {} of '{}' is {}, but it is {}", {axis, name, *stated, tensor->dim(axis)}});
  }
  if (builder_.program().advice.size() > warnings) claims_.clear();
}

}  // namespace shapeproof::onnx
