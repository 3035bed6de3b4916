#include "chance.h"

#include "arguments.h"

namespace shapeproof::runner::aten {
namespace {

/// From `low` up to `high`.
struct Choices {
  int64_t low;
  int64_t high;
};

std::optional<Choices> choices_of(const Operator& op, const Call& call) {
  const auto integer = [&](std::string_view name) { return call.integer(input_for(call, name)); };
  if (op.is_among({"randint", "randint_like"}))
    return Choices{op.parameter("low") ? integer("low") : 0, integer("high")};
  if (op.name() == "randperm") return Choices{0, integer("n")};
  if (!chooses_positions(op)) return std::nullopt;
  const at::Tensor& x = call.held(0);
  const c10::IValue axis = op.parameter("dim") ? op.argument(call, "dim") : c10::IValue(-1);
  return Choices{0, axis.isInt() && x.dim() > 0 ? x.size(axis.toInt()) : x.numel()};
}

std::optional<double> fixed_fill(const Operator& op) {
  // Any draw will do. These are a valid probability and an invalid one.
  if (op.is_among({"rand", "rand_like"})) return kAnyProbability;
  if (op.is_among({"randn", "randn_like"})) return -1;
  return op.name().starts_with("empty") || op.name().starts_with("new_empty") ? std::optional(0.0) : std::nullopt;
}

}  // namespace

bool chooses_positions(const Operator& op) {
  const std::vector<c10::Argument>& results = op.schema().returns();
  return op.is_among({"argmax", "argmin", "argsort", "multinomial"}) ||
         (!results.empty() && results.back().name() == "indices" && op.parameter("dim"));
}

void settle_chance(const Operator& op, const Call& call, Values& outputs) {
  auto* last = outputs.empty() ? nullptr : std::get_if<at::Tensor>(&outputs.back());
  if (!last || call.is_meta()) return;
  if (const std::optional<double> fill = fixed_fill(op)) last->fill_(*fill);
  if (const std::optional<Choices> choices = call.has(kDraw) ? choices_of(op, call) : std::nullopt) {
    const int64_t drawn = call.attribute<std::string>(kDraw) == "least" ? choices->low : choices->high - 1;
    *last = at::full(last->sizes(), drawn, call.options(last->scalar_type()));
  }
}

}  // namespace shapeproof::runner::aten
