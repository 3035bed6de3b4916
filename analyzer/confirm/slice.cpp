#include "slice.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "shapeproof/ir/aten/history.h"

namespace shapeproof {
namespace {

using Json = nlohmann::ordered_json;

Json names_of(const std::vector<ir::ValueId>& values) {
  Json names = Json::array();
  for (const ir::ValueId id : values) names.push_back(id == ir::kAbsent ? "" : "v" + std::to_string(id));
  return names;
}

/// A Python number or a list of them. A float's value matters to no shape, if it is not known or not finite.
Json constant_json(const ir::Tensor& tensor) {
  Json values = Json::array();
  for (const ir::Scalar& element : tensor.contents.elements) {
    const auto* real = std::get_if<Real>(&element);
    const double value = real ? real->known().value_or(1) : 0;
    values.push_back(real ? Json(std::isfinite(value) ? value : 1.0) : Json(number_of(std::get<Expr>(element))));
  }
  const bool is_number = tensor.rank() == 0;
  if (is_number && values.empty()) values.push_back(1.0);
  const Json shape = is_number ? Json::array() : Json::array({number_of(tensor.dim(0))});
  const std::string_view type = ir::name_of(tensor.type == ir::DType::String ? ir::DType::Float32 : tensor.type);
  return {{"tensor", {{"type", type}, {"shape", shape}, {"values", values}, {"number", is_number}}}};
}

Json operation_json(const ir::Program& program, ir::OperationId id) {
  const ir::Operation& operation = program.operations[id];
  Json attributes = Json::object();
  for (const auto& [name, value] : operation.call->attributes) {
    const auto* text = std::get_if<std::string>(&value);
    attributes[name] = text ? Json(*text) : Json(std::get<int64_t>(value));
  }
  // Only the operators that choose indices heed it.
  if (!program.failures.empty() && ir::is_by_chance(program.failures.front()) && operation.call->name != "Constant")
    attributes["draw"] = failing_index(program) < 0 ? "least" : "greatest";
  if (operation.call->name == "Constant")
    attributes["value"] = constant_json(std::get<ir::Tensor>(program.values[operation.outputs[0]].value));
  return {{"op", operation.call->name},
          {"id", std::to_string(id)},
          {"inputs", names_of(operation.inputs)},
          {"outputs", names_of(operation.outputs)},
          {"attributes", attributes}};
}

}  // namespace

std::optional<int64_t> failing_index(const ir::Program& program) {
  const ir::Message& message = program.failures.front().message;
  const auto* index = message.format.starts_with("index {}") ? std::get_if<Expr>(message.arguments.data()) : nullptr;
  return index ? std::optional(number_of(*index)) : std::nullopt;
}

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
  for (const ir::OperationId id : operations) all.push_back(operation_json(program, id));
  return Json{{"version", 1}, {"operations", all}}.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace shapeproof
