#include "fingerprint.h"

#include <fmt/format.h>

#include <deque>

#include "../context/primitive.h"
#include "effects.h"
#include "reach.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::python {
namespace {

std::string identity_of(Expr size) { return fmt::format("{}{:+},", fmt::ptr(size.node()), size.offset()); }

std::string identity_of(const ir::Tensor& tensor) {
  std::string text =
      fmt::format("{} {} {}:", static_cast<int>(tensor.type), static_cast<int>(tensor.source), tensor.may_be_strided);
  for (const Expr size : tensor.dims) text += identity_of(size);
  std::vector<ir::Scalar> values = tensor.contents.elements;
  if (tensor.contents.formula) values.push_back(*tensor.contents.formula);
  if (const auto& bounds = tensor.contents.bounds)
    values.insert(values.end(), {bounds->lo, bounds->hi, Expr(bounds->attained)});
  for (const ir::Scalar& value : values)
    text += std::holds_alternative<Expr>(value) ? "=" + identity_of(std::get<Expr>(value)) : "f";
  return text;
}

/// What an object holds apart from other values.
std::string own_state(Context& in, Value value) {
  if (is_modelled_namespace(*value.object())) return fmt::format("{}", fmt::ptr(value.object()));
  std::string text;
  for (const auto& [name, member] : value.object()->attributes.entries()) text += name.text() + ",";
  if (const auto* big = value.as<BigInt>()) text += big->hex;
  if (const Textual* str = text_of(value)) {
    text += str->text.bytes;
    for (const Text::Hole& hole : str->text.holes) text += identity_of(hole.value);
  }
  if (const auto* sequence = value.as<Sequence>()) {
    for (const Expr count : sequence->repeats) text += identity_of(count);
  }
  if (const auto* iterator = value.as<Iterator>()) text += fmt::format("{} {}", fmt::ptr(iterator), iterator->progress);
  if (const auto* function = value.as<Function>()) text += fmt::format("{}", fmt::ptr(function->code));
  if (const auto* native = value.as<Native>())
    text += fmt::format("{}{}", native->primitive->name, native->key.value_or(0));
  if (const auto* tensor = value.as<Tensor>(); tensor && tensor->id != ir::kAbsent)
    text += identity_of(std::get<ir::Tensor>(in.builder.value(tensor->id))) + ir::history_key(in.builder, tensor->id);
  return text;
}

}  // namespace

std::string fingerprint(Context& in, const Node& body) {
  std::deque<Value> pending{in.frame().self};
  const auto add = [&](Value value) { pending.push_back(value); };
  for_each_variable(in, in.frame().scope, body, add);
  std::unordered_map<const Object*, size_t> numbers;
  std::string text = fmt::format("{} events;", in.effects.event_count());
  for (; !pending.empty(); pending.pop_front()) {
    in.budget.spend(1);
    const Value value = pending.front();
    if (value.unknown()) {
      text += value.unknown()->is_float ? "~" : "?";
    } else if (const std::optional<Expr> whole = value.whole()) {
      text += identity_of(*whole);
    } else if (const Float* real = value.real()) {
      text += fmt::format("{}{}f", real->constant, fmt::ptr(real->formula));
    } else if (value.is_none()) {
      text += "N";
    } else if (const auto [entry, is_new] = numbers.emplace(value.object(), numbers.size()); !is_new) {
      text += fmt::format("#{},", entry->second);
    } else {
      const size_t count = pending.size();
      for_each_reference(in, *value.object(), add);
      text += fmt::format("<{} {} {}>", fmt::ptr(value.object()->type), pending.size() - count, own_state(in, value));
    }
  }
  return text;
}

}  // namespace shapeproof::python
