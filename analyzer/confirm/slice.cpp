#include "slice.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "pinned.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/stand_ins.h"
#include "shapeproof/ir/contents.h"

namespace shapeproof {
namespace {

using Json = nlohmann::ordered_json;

Json names_of(const std::vector<ir::ValueId>& values) {
  Json names = Json::array();
  for (const ir::ValueId id : values) names.push_back(id == ir::kAbsent ? "" : "v" + std::to_string(id));
  return names;
}

/// JSON has no literals for the floats that are not finite.
Json number_json(const Number& number) {
  const auto* real = std::get_if<double>(&number);
  if (!real) return std::get<int64_t>(number);
  if (std::isnan(*real)) return "nan";
  return std::isinf(*real) ? Json(*real > 0 ? "inf" : "-inf") : Json(*real);
}

Json constant_json(const ir::Tensor& constant) {
  Json values = Json::array();
  for (const Number& number : numbers_in(constant)) values.push_back(number_json(number));
  const bool is_number = constant.rank() == 0;
  const Json shape = is_number ? Json::array() : Json::array({values.size()});
  const std::string_view type = ir::integer_range(constant.type) ? ir::name_of(constant.type) : "float64";
  return {{"tensor", {{"type", type}, {"shape", shape}, {"values", values}, {"number", is_number}}}};
}

Json attributes_json(const ir::Call& call) {
  const ir::aten::Schema& schema = *call.schema;
  Json attributes = Json::object();
  for (const auto& [name, value] : call.attributes) {
    const auto* text = std::get_if<std::string>(&value);
    // An older LibTorch may lack the parameter.
    if (text && !text->empty() && *text == schema.parameters.at(schema.position_of(name).value_or(0)).fallback)
      continue;
    attributes[name] = text ? Json(*text) : Json(std::get<int64_t>(value));
  }
  // The dispatcher takes the name of an axis in this form, with `*` for None.
  for (const ir::aten::Parameter& parameter : schema.parameters) {
    const std::string name(parameter.name);
    if (names_axes(parameter) && (attributes.contains(name) || !parameter.takes_none))
      attributes[name] = "dimname::" + attributes.value(name, "*");
  }
  // A factory's `out=` has the type, and its overload takes no other.
  if (has_out(call) && schema.position_of("layout")) attributes.erase("dtype");
  return attributes;
}

/// What the runner must know to fail as the counterexample does, and what no argument says.
void add_circumstances(const ir::Program& program, ir::OperationId id, Json& attributes) {
  if (program.failures.empty()) return;
  const ir::Finding& failure = program.failures.front();
  // Only the operators that choose indices heed it.
  if (ir::is_by_chance(failure)) attributes["draw"] = failing_index(program) < 0 ? "least" : "greatest";
  if (failure.operation == id && failure.problem == ir::Problem::InvalidArgument) attributes["keeps_floats"] = 1;
}

Json operation_json(const ir::Program& program, ir::OperationId id) {
  const ir::Operation& operation = program.operations[id];
  const ir::Call& call = *operation.call;
  Json json{{"op", call.name}, {"id", std::to_string(id)}, {"outputs", names_of(operation.outputs)}};
  if (!call.schema) {
    json["attributes"]["value"] = constant_json(std::get<ir::Tensor>(program.values[operation.outputs[0]].value));
    return json;
  }
  Json parameters = Json::array();
  std::vector<int64_t> repeats;
  for (const ir::Operand& operand : call.operands) {
    parameters.push_back(call.schema->parameters[operand.parameter].name);
    repeats.push_back(number_of(operand.count));
  }
  json.update({{"overload", overload_of(call)}, {"inputs", names_of(operation.inputs)}, {"parameters", parameters}});
  if (std::ranges::any_of(repeats, [](int64_t count) { return count != 1; })) json["repeats"] = repeats;
  json["attributes"] = attributes_json(call);
  add_circumstances(program, id, json["attributes"]);
  return json;
}

/// What the iterations that were skipped would have made: zeros of its shape.
void add_stand_in(const ir::Program& program, ir::OperationId id, Json& operations) {
  const ir::Operation& operation = program.operations[id];
  const auto& tensor = std::get<ir::Tensor>(program.values[operation.outputs[0]].value);
  const std::string size = "size" + std::to_string(id);
  operations.push_back({{"op", "Constant"},
                        {"id", size},
                        {"outputs", {size}},
                        {"attributes", {{"value", constant_json(ir::integer_vector(tensor.dims))}}}});
  operations.push_back({{"op", "aten.zeros"},
                        {"id", std::to_string(id)},
                        {"outputs", names_of(operation.outputs)},
                        {"overload", ""},
                        {"inputs", {size}},
                        {"parameters", {"size"}},
                        {"attributes", {{"dtype", static_cast<int64_t>(tensor.type)}}}});
}

}  // namespace

std::vector<ir::OperationId> slice_to(const ir::Program& program, std::vector<ir::OperationId> last) {
  std::set<ir::OperationId> needed;
  while (!last.empty()) {
    const ir::OperationId id = last.back();
    last.pop_back();
    if (!needed.insert(id).second) continue;
    for (const ir::ValueId input : program.operations[id].inputs) {
      if (input != ir::kAbsent) last.push_back(program.values[input].producer);
    }
  }
  return {needed.begin(), needed.end()};
}

std::string replay_file(const ir::Program& program, const std::vector<ir::OperationId>& operations) {
  Json all = Json::array();
  for (const ir::OperationId id : operations) {
    const bool is_stand_in = program.call_of(id).name == ir::aten::kStandIn;
    is_stand_in ? add_stand_in(program, id, all) : all.push_back(operation_json(program, id));
  }
  return Json{{"version", 2}, {"operations", all}}.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace shapeproof
