#include "choices.h"

#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "likeness.h"

namespace shapeproof::python {
namespace {

constexpr size_t kMaxAlternatives = 32;

}  // namespace

std::vector<Alternative> alternatives_of(const std::optional<Value>& value) {
  const Unknown* choice = value ? as_choice(*value) : nullptr;
  return choice ? choice->alternatives : std::vector<Alternative>{{true, value}};
}

std::optional<Value> choice_among(Context& in, std::vector<Alternative> alternatives) {
  if (alternatives.size() == 1) return alternatives[0].value;
  in.budget.spend(std::ssize(alternatives));
  const auto is_missing = [](const Alternative& one) { return !one.value; };
  const auto is_end = [&](const Alternative& one) {
    return one.value && one.value->object() == in.heap.end_of_items();
  };
  const bool may_be_missing = std::ranges::any_of(alternatives, is_missing);
  const bool are_few = alternatives.size() <= kMaxAlternatives;
  const auto* choice = in.heap.make<Unknown>(in.types().object, [&](Unknown& fresh) {
    fresh.reason = std::string(may_be_missing ? "whether this has a value" : "which value this has") +
                   " depends on the way that was taken at " + in.stack.site().source;
    fresh.problem = ir::Problem::DataDependent;
    fresh.may_not_exist = may_be_missing || (!are_few && std::ranges::any_of(alternatives, is_end));
    fresh.is_text = !are_few && std::ranges::all_of(alternatives, [](const Alternative& one) {
      return one.value && is_str(*one.value);
    });
    if (are_few) fresh.alternatives = alternatives;
  });
  // A change through it would go unnoticed.
  for (const Alternative& one : are_few ? std::span<Alternative>() : alternatives) {
    if (one.value && one.value->object()) in.heap.link_twins(*choice, *one.value->object());
  }
  return choice;
}

Cond where_it_is(Value value, const Object* object) {
  if (!as_choice(value)) return object && value.object() == object;
  for (const auto& [when, held] : as_choice(value)->alternatives) {
    if (object ? held && held->object() == object : !held) return when;
  }
  return false;
}

Value narrow_unknown(Context& in, const Unknown& unknown) {
  if (const std::optional<Interval>& range = unknown.integers) {
    mark(in, "item");
    return in.builder.opaque(narrow(range->lo), narrow(range->hi));
  }
  std::vector<Alternative> possible;
  for (const Alternative& one : unknown.alternatives) {
    // Where the sizes decide, a case of its own keeps it exact.
    if (is_over_dims(one.when) ? !decide(in, one.when) : in.builder.holds(!one.when)) continue;
    if (is_over_dims(one.when) && one.value) return *one.value;
    possible.push_back(one);
  }
  if (possible.empty() || possible.size() == unknown.alternatives.size()) return &unknown;
  return choice_among(in, std::move(possible)).value_or(&unknown);
}

Value use_alternatives(Context& in, std::span<const Alternative> alternatives, const std::function<Value(Value)>& use) {
  const auto first = [&] { return use(alternatives[0].value.value_or(Value())); };
  if (alternatives.size() == 1) return first();
  return either(in, alternatives[0].when, first, [&] { return use_alternatives(in, alternatives.subspan(1), use); });
}

}  // namespace shapeproof::python
