#include "replay.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

namespace shapeproof::runner {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kMaxNesting = 100;

Graph parse_graph(const Json& json, int depth);

/// JSON has no literals for these.
double parse_real(const Json& json) {
  if (!json.is_string()) return json.get<double>();
  if (json == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (json != "inf" && json != "-inf") throw BadReplay(json.dump() + " is not a number");
  const double infinity = std::numeric_limits<double>::infinity();
  return json == "inf" ? infinity : -infinity;
}

std::vector<double> parse_reals(const Json& json) {
  std::vector<double> values;
  for (const Json& value : json) values.push_back(parse_real(value));
  return values;
}

TensorSpec parse_tensor(const Json& json) {
  TensorSpec spec{json.at("type"), json.at("shape")};
  spec.is_filled = json.contains("fill");
  spec.is_number = json.value("number", false);
  const Json values = spec.is_filled ? Json::array({json["fill"]}) : json.value("values", Json::array());
  if (std::ranges::all_of(values, &Json::is_number_integer)) {
    values.get_to(spec.integers);
  } else {
    spec.reals = parse_reals(values);
  }
  double count = 1;
  for (const int64_t size : spec.shape) count *= static_cast<double>(size);
  if (std::ranges::any_of(spec.shape, [](int64_t size) { return size < 0; }))
    throw BadReplay("a tensor has a negative size");
  if (!spec.is_filled && !values.empty() && static_cast<double>(values.size()) != count)
    throw BadReplay("a tensor's values do not fit its shape");
  return spec;
}

Attribute parse_attribute(const Json& json, int depth) {
  if (json.is_number_integer()) return json.get<int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) return json.get<std::vector<int64_t>>();
  if (json.contains("real")) return parse_real(json["real"]);
  if (json.contains("reals")) return parse_reals(json["reals"]);
  if (json.contains("graph")) return std::make_shared<const Graph>(parse_graph(json["graph"], depth + 1));
  return parse_tensor(json.at("tensor"));
}

Signature parse_signature(const Json& entry, const Operation& operation) {
  Signature signature{without_namespace(operation.op), entry.value("overload", "")};
  const std::vector<std::string> parameters = entry.at("parameters");
  const auto counts = entry.value("repeats", std::vector<int64_t>(parameters.size(), 1));
  if (parameters.size() != operation.inputs.size() || counts.size() != parameters.size())
    throw BadReplay(operation.id + " does not have one parameter and one repeat count for each input");
  for (size_t input = 0; input < parameters.size(); ++input) {
    if (counts[input] < 1) throw BadReplay(operation.id + " has a repeat count below 1");
    signature.operands.push_back({parameters[input], counts[input]});
  }
  return signature;
}

Graph parse_graph(const Json& json, int depth) {
  if (depth > kMaxNesting) throw BadReplay("its graphs nest too deeply");
  using Names = std::vector<std::string>;
  Graph graph{json.value("inputs", Names{}), {}, json.value("outputs", Names{})};
  for (const Json& entry : json.at("operations")) {
    Operation operation{entry.at("op"), entry.at("id"), entry.value("opset", int64_t{0}),
                        entry.value("inputs", Names{}), entry.value("outputs", Names{})};
    const Json attributes = entry.value("attributes", Json::object());
    for (const auto& [name, value] : attributes.items())
      operation.attributes.emplace(name, parse_attribute(value, depth));
    if (entry.contains("parameters")) operation.signature = parse_signature(entry, operation);
    graph.operations.push_back(std::move(operation));
  }
  return graph;
}

}  // namespace

Graph parse_replay(std::istream& text) {
  try {
    const Json json = Json::parse(text);
    const Json& version = json.at("version");
    if (version != 1 && version != 2)
      throw BadReplay("it has version " + version.dump() + ", and this runner reads versions 1 and 2");
    Graph graph = parse_graph(json, 0);
    for (const Operation& operation : graph.operations) {
      if (version == 2 && operation.op.starts_with("aten.") && !operation.signature)
        throw BadReplay(operation.id + " lacks its 'parameters'");
    }
    return graph;
  } catch (const Json::exception& error) {
    throw BadReplay(error.what());
  }
}

}  // namespace shapeproof::runner
