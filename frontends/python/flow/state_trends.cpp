#include <ranges>

#include "likeness.h"
#include "trends.h"

namespace shapeproof::python {
namespace {

using Fit = IntegerTrend::Fit;

/// Nothing if there is no hope.
std::optional<bool> whether_holds(Fit fit) {
  return fit == Fit::Hopeless ? std::nullopt : std::optional(fit == Fit::Holds);
}

}  // namespace

State::State(Study& study, const Object& first, bool is_many) : first_(copy_of(first)), is_many_(is_many) {
  const Value self = first_.get();
  for (const auto& [name, value] : first.attributes.entries())
    attributes_.emplace_back(name, Slot(study, value, is_many));
  if (const auto* list = self.as<Sequence>()) {
    for (size_t at = 0; at < list->items.size(); ++at) {
      items_.emplace_back(study, list->items[at], is_many || !repeats_at(*list, at).is(1));
      is_lost_ = is_lost_ || !study.is_lasting(repeats_at(*list, at));
    }
  }
  if (const auto* dict = self.as<Dict>()) {
    for (const auto& [key, value] : dict->entries) items_.emplace_back(study, value, is_many);
  }
  if (const auto* tensor = self.as<Tensor>(); tensor && tensor->id != ir::kAbsent) {
    elements_.emplace(study, tensor->id, !is_many);
    lineage_.emplace(study.in, *tensor);
    device_.emplace(study, Value(tensor->device), false);
  }
}

std::unique_ptr<Object> State::at(Study& study, Expr index) {
  std::unique_ptr<Object> state = copy_of(*first_);
  if (is_lost_ || (is_many_ && elements_ && !elements_->has_exact_shape())) state->lost = study.forgotten();
  if (state->lost) return state;
  for (auto& [name, slot] : attributes_) {
    if (const std::optional<Value> value = slot.at(study, index)) state->attributes.set(name, *value);
  }
  if (state->kind == Kind::Sequence) {
    auto& list = static_cast<Sequence&>(*state);
    for (size_t at = 0; at < items_.size(); ++at) list.items[at] = items_[at].at(study, index).value_or(Value());
    if (!growth_) return state;
    list.repeats.resize(list.items.size(), 1);
    list.items.push_back(growth_->item.at(study, index).value_or(Value()));
    run_item_ = list.items.back().object();
    list.repeats.push_back(growth_->length.at(study, index) - length_of_runs(static_cast<const Sequence&>(*first_)));
  }
  if (state->kind == Kind::Dict) {
    auto& dict = static_cast<Dict&>(*state);
    std::vector<Value> values;
    values.reserve(items_.size());
    for (Slot& item : items_) values.push_back(item.at(study, index).value_or(Value()));
    dict.entries.set_values(values);
    if (has_other_keys_) dict.rest = study.forgotten();
  }
  if (elements_) static_cast<Tensor&>(*state).id = elements_->at(study, index, is_many_);
  if (lineage_) static_cast<Tensor&>(*state).lineage = lineage_->at(study.in);
  if (device_) {
    const std::optional<Value> device = device_->at(study, index);
    if (!device || !device->integer()) state->lost = study.forgotten();
    if (device && device->integer()) static_cast<Tensor&>(*state).device = *device->integer();
  }
  return state;
}

bool State::admit_attributes(Study& study, const Object& after) {
  for (const auto& [name, value] : after.attributes.entries()) {
    if (!first_->attributes.find(name) && std::ranges::count(std::views::keys(attributes_), name) == 0)
      attributes_.emplace_back(name, Slot(study, slot_of(study.in, *first_, name), is_many_));
  }
  bool holds = true;
  for (auto& [name, slot] : attributes_) holds = slot.admit(study, slot_of(study.in, after, name)) && holds;
  return holds;
}

std::optional<bool> State::admit_items(Study& study, const Sequence& after) {
  const auto& first = static_cast<const Sequence&>(*first_);
  if (after.items.size() < items_.size()) return std::nullopt;
  bool holds = true;
  for (size_t at = 0; at < items_.size(); ++at) {
    if (!repeats_at(first, at).is(repeats_at(after, at))) return std::nullopt;
    holds = items_[at].admit(study, after.items[at]) && holds;
  }
  if (!growth_ && after.items.size() == items_.size()) return holds;
  if (!growth_) {
    growth_.emplace(Slot(study, after.items.back(), true), IntegerTrend(study, length_of_runs(first), !is_many_));
    holds = false;
  }
  for (size_t at = items_.size(); at < after.items.size(); ++at) {
    // The run itself is among them, and adds nothing.
    if (after.items[at].object() && after.items[at].object() == run_item_) continue;
    holds = growth_->item.admit(study, after.items[at]) && holds;
  }
  const std::optional<bool> has_count = whether_holds(growth_->length.admit(study, length_of_runs(after)));
  if (!has_count || (is_many_ && !growth_->length.is_exact())) return std::nullopt;
  return holds && *has_count;
}

std::optional<bool> State::admit_entries(Study& study, const Dict& after) {
  const auto& first = static_cast<const Dict&>(*first_);
  if (!have_same_keys(first, after, items_.size())) return std::nullopt;
  bool holds = true;
  const std::vector<Value> values = after.entries.values();
  for (size_t at = 0; at < items_.size(); ++at) holds = items_[at].admit(study, values[at]) && holds;
  if (after.entries.size() == items_.size() && after.rest == first.rest) return holds;
  study.note(Loss::Objects);
  return std::exchange(has_other_keys_, true) && holds;
}

std::optional<bool> State::admit_elements(Study& study, const Tensor& after) {
  if (!elements_ || !lineage_ || !device_ || !have_same_form(study.in, *first_, after)) return std::nullopt;
  const std::optional<bool> holds = whether_holds(elements_->admit(study, after.id));
  if (is_many_ && !elements_->has_exact_shape()) study.note(Loss::Objects);
  const bool keeps_lineage = lineage_->admit(study.in, after);
  const bool keeps_device = device_->admit(study, Value(after.device));
  return holds ? std::optional(*holds && keeps_lineage && keeps_device) : std::nullopt;
}

bool State::admit(Study& study, const Object& after) {
  if (first_->lost) return true;
  const Value self = &after;
  std::optional<bool> holds = true;
  if (is_lost_ || after.lost || after.type != first_->type) {
    holds.reset();
  } else if (self.as<Sequence>()) {
    holds = admit_items(study, *self.as<Sequence>());
  } else if (self.as<Dict>()) {
    holds = admit_entries(study, *self.as<Dict>());
  } else if (elements_) {
    holds = admit_elements(study, *self.as<Tensor>());
  }
  if (holds) return admit_attributes(study, after) && *holds;
  // One that is only the original of a twin is seldom within reach.
  if (!after.lost || !after.has_twins) study.note(Loss::Objects);
  return std::exchange(is_lost_, true);
}

}  // namespace shapeproof::python
