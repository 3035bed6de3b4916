#include "pinned.h"

#include <algorithm>

namespace shapeproof {

std::vector<Number> numbers_in(const ir::Tensor& constant) {
  constexpr double kUnknown = 0.5;
  std::vector<Number> numbers;
  for (const ir::Scalar& element : constant.contents.elements) {
    const auto* real = std::get_if<Real>(&element);
    numbers.push_back(real ? Number(real->known().value_or(kUnknown)) : Number(number_of(std::get<Expr>(element))));
  }
  numbers.resize(number_of(constant.size()), kUnknown);
  return numbers;
}

bool has_out(const ir::Call& call) {
  return std::ranges::any_of(call.operands, [&](const ir::Operand& operand) {
    return call.schema->parameters[operand.parameter].kind == ir::aten::Kind::Out;
  });
}

std::string_view overload_of(const ir::Call& call) {
  return has_out(call) ? call.schema->out_overload : call.schema->overload;
}

std::optional<int64_t> failing_index(const ir::Program& program) {
  const ir::Message& message = program.failures.front().message;
  const auto* index = message.format.starts_with("index {}") ? std::get_if<Expr>(message.arguments.data()) : nullptr;
  return index ? std::optional(number_of(*index)) : std::nullopt;
}

bool fails_on_weights(const ir::Program& program) { return program.failures.front().message.format == "it gets {}"; }

}  // namespace shapeproof
