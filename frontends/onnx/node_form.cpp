#include "node_form.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <set>

#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

/// What the runtime adds to the standard domain, or has there before the standard does.
constexpr std::string_view kRuntimesOwn =
    "Affine Crop DisentangledAttention_TRT DynamicSlice EfficientNMS_TRT GRUUnit GivenTensorFill ImageScaler "
    "LayerNormalization MeanVarianceNormalization MemcpyFromHost MemcpyToHost MultilevelCropAndResize_TRT "
    "ParametricSoftplus PyramidROIAlign_TRT Scale ScaledTanh SimplifiedLayerNormalization ThresholdedRelu";

std::string without_schema(const ir::Call& call) {
  const bool is_standard = call.name.find('.') == std::string::npos;
  if (!is_standard || std::ranges::count(split(kRuntimesOwn, ' '), call.name) > 0) return "";
  const std::span<const Schema> versions = schemas_of(call.name);
  if (versions.empty()) return fmt::format("ONNX has no operator '{}'", call.name);
  return fmt::format("{} needs opset {}, but the graph has opset {}", call.name, versions.front().since, call.version);
}

std::string wrong_count(const ir::Call& call, size_t count, Schema::Count allowed, const char* noun) {
  const bool is_in_range = std::cmp_greater_equal(count, allowed.least) && std::cmp_less_equal(count, allowed.most);
  if (is_in_range && (count >= 32 || (allowed.forbidden >> count & 1) == 0)) return "";
  std::string wanted = std::to_string(allowed.least);
  if (allowed.most == INT32_MAX) {
    wanted += " or more";
  } else if (allowed.most > allowed.least) {
    wanted += (allowed.forbidden != 0 ? " or " : " to ") + std::to_string(allowed.most);
  }
  return fmt::format("it has {} {}{}, but {} has {} at opset {}", count, noun, count == 1 ? "" : "s", call.name, wanted,
                     call.version);
}

bool needs_input(const ir::Call& call, const Schema& schema, size_t index) {
  if (call.name == "Loop") return index >= 2;
  if (call.name == "Scan") return index > 0 || call.version >= 9;
  // The first of any number of inputs gives the type.
  return schema.typing().input(index).is_required || (index == 0 && schema.input_count.most == INT32_MAX);
}

std::string wrong_ends(const GraphNode& node, const ir::Call& call, const Schema& schema) {
  std::string fault = wrong_count(call, node.inputs.size(), schema.input_count, "input");
  if (fault.empty()) fault = wrong_count(call, node.outputs.size(), schema.output_count, "output");
  for (size_t i = 0; fault.empty() && i < node.inputs.size(); ++i) {
    if (node.inputs[i].empty() && needs_input(call, schema, i))
      fault = fmt::format("it lacks its input '{}'", schema.typing().input(i).name.view());
  }
  for (size_t i = 0; fault.empty() && i < node.outputs.size(); ++i) {
    if (node.outputs[i].empty() && schema.typing().output(i).is_required)
      fault = fmt::format("it lacks its output '{}'", schema.typing().output(i).name.view());
  }
  return fault;
}

std::string_view words_for(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::Real: return "a float";
    case AttributeKind::Integer: return "an integer";
    case AttributeKind::Text: return "a string";
    case AttributeKind::Graph: return "a graph";
    case AttributeKind::Reals: return "a list of floats";
    case AttributeKind::Integers: return "a list of integers";
    default: return "a tensor, a type or a list of strings";
  }
}

AttributeKind kind_of(const ir::Attribute& value) {
  using enum AttributeKind;
  return std::array{Integer, Real, Text, Integers, Reals, Tensor}.at(value.index());
}

const AttributeSchema* find_attribute(const Schema& schema, std::string_view name) {
  const std::span<const AttributeSchema> known = schema.attributes();
  const auto found = std::ranges::find(known, name, [](const AttributeSchema& one) { return one.name.view(); });
  return found != known.end() ? &*found : nullptr;
}

std::string wrong_kind(const AttributeSchema& wanted, AttributeKind kind) {
  // The reader makes a Literal of each of the rarer kinds, and so they have one description.
  if (words_for(kind) == words_for(wanted.kind)) return "";
  return fmt::format("its attribute '{}' is {}, and must be {}", wanted.name.view(), words_for(kind),
                     words_for(wanted.kind));
}

const std::string* repeated_attribute(const GraphNode& node, const ir::Call& call) {
  if (call.attributes.size() + node.subgraphs.size() < 2) return nullptr;
  std::set<std::string_view> seen;
  for (const auto& [name, value] : call.attributes) {
    if (!seen.insert(name).second) return &name;
  }
  for (const Subgraph& subgraph : node.subgraphs) {
    if (!seen.insert(subgraph.attribute).second) return &subgraph.attribute;
  }
  return nullptr;
}

std::string wrong_attributes(const GraphNode& node, const ir::Call& call, const Schema& schema) {
  const std::span<const AttributeSchema> known = schema.attributes();
  std::bitset<64> given;
  const auto take = [&](const std::string& name, AttributeKind kind) -> std::string {
    const AttributeSchema* found = find_attribute(schema, name);
    if (!found && (schema.takes_any_attribute || name.starts_with("__"))) return "";
    if (!found) return fmt::format("{} has no attribute '{}' at opset {}", call.name, name, call.version);
    given.set(found - known.data());
    return wrong_kind(*found, kind);
  };
  for (const auto& [name, value] : call.attributes) {
    if (std::string fault = take(name, kind_of(value)); !fault.empty()) return fault;
  }
  for (const Subgraph& subgraph : node.subgraphs) {
    if (std::string fault = take(subgraph.attribute, AttributeKind::Graph); !fault.empty()) return fault;
  }
  for (size_t i = 0; i < known.size(); ++i) {
    const bool is_passed_in = known[i].kind == AttributeKind::Graph && !node.references.empty();
    // The schemas leave these two optional, and the kernels do not.
    const bool is_required =
        known[i].is_required || known[i].name.view() == "hidden_size" || known[i].name.view() == "pattern";
    if (is_required && !given.test(i) && !is_passed_in)
      return fmt::format("it lacks its attribute '{}'", known[i].name.view());
  }
  return "";
}

}  // namespace

std::string fault_of_form(const GraphNode& node, const ir::Call& call, const Schema* schema) {
  if (const std::string* name = repeated_attribute(node, call))
    return fmt::format("it has the attribute '{}' twice", *name);
  if (!schema) return without_schema(call);
  // The runtime's own build of ONNX keeps the first GroupNormalization.
  if (schema->is_deprecated && call.name != "GroupNormalization")
    return fmt::format("{} was removed in opset {}, and the graph has opset {}", call.name, schema->since,
                       call.version);
  const std::string fault = wrong_ends(node, call, *schema);
  return fault.empty() ? wrong_attributes(node, call, *schema) : fault;
}

std::string fault_of_kinds(const ir::Call& call, const Schema& schema) {
  for (const auto& [name, value] : call.attributes) {
    const AttributeSchema* wanted = find_attribute(schema, name);
    if (std::string fault = wanted ? wrong_kind(*wanted, kind_of(value)) : ""; !fault.empty()) return fault;
  }
  return "";
}

}  // namespace shapeproof::onnx
