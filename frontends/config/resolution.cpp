#include "resolution.h"

#include "builder.h"

namespace shapeproof::config {
namespace {

using Form = Expression::Form;

Descent descend(size_t& depth) {
  constexpr size_t kMaxSteps = 500;
  if (depth == kMaxSteps) throw ir::InputError("resolving one of its values goes over 500 steps deep");
  return Descent(depth);
}

constexpr const char* kCircle = "its references go round in a circle";

NodePtr dangling(const Place& place, std::string reason) {
  return seal_at(*place.node, {.kind = Kind::Unknown, .is_dangling = true, .text = std::move(reason)});
}

void add_assumption(std::string& assumptions, const std::string& more) {
  if (assumptions.find(more) == std::string::npos) assumptions.append(assumptions.empty() ? "" : "; ").append(more);
}

NodePtr assuming(Node node, const std::string& assumption, Budget& budget) {
  add_assumption(node.assumption, assumption);
  budget.spend({1, node.text.size() + node.assumption.size()});
  for (NodePtr& item : node.items) item = assuming(*item, assumption, budget);
  for (Node::Entry& entry : node.entries) entry.value = assuming(*entry.value, assumption, budget);
  return seal(std::move(node));
}

}  // namespace

std::vector<Document::Reference> Resolution::references() const {
  std::vector<Document::Reference> followed;
  for (const Place& place : places_) {
    if (place.target && place.target->value && is_interpolation(*place.node))
      followed.push_back({place.node, place.target->value});
  }
  return followed;
}

Place& Resolution::computed(NodePtr node) { return places_.emplace_back(std::move(node), nullptr, true); }

const std::vector<Place*>& Resolution::children(Place& place) {
  if (!place.children.empty()) return place.children;
  if (place.is_computed) budget_.spend({.values = place.node->items.size() + place.node->entries.size()});
  const auto add = [&](const NodePtr& node, bool is_init_args) {
    place.children.push_back(
        &places_.emplace_back(node, &place, place.is_computed, place.is_under_init_args || is_init_args));
  };
  for (const NodePtr& item : place.node->items) add(item, false);
  for (const auto& [key, node] : place.node->entries) add(node, key->text == "init_args");
  return place.children;
}

Place* Resolution::child(Place& place, const std::string& name) {
  const Node& node = *place.node;
  if (node.kind == Kind::Unknown) throw NeedsUnknown{place.node};
  if (node.kind == Kind::Map) {
    const std::vector<Place*>& values = children(place);
    if (!place.index) place.index = std::make_unique<KeyIndex>(node.entries);
    if (const auto position = place.index->find(string_node(name))) return values[*position];
    if (node.rest) throw NeedsUnknown{node.rest};
    return nullptr;
  }
  if (node.kind != Kind::List) return nullptr;
  const std::optional<int64_t> index = to_index(name);
  if (!index) throw Dangling("'" + node.key + "' is a list, and '" + name + "' is not an index");
  return *index >= 0 && *index < std::ssize(node.items) ? children(place)[*index] : nullptr;
}

Place* Resolution::look_up(std::string_view path, Place& from) {
  Place* place = path.starts_with('.') ? &from : root_;
  for (; path.starts_with('.'); path.remove_prefix(1)) {
    place = place->parent;
    if (!place) throw Dangling("a relative reference goes above the root");
  }
  if (path.empty()) return place;
  for (const std::string& name : split<std::string>(path, '.')) {
    place = child(target(*place), name);
    if (!place) break;
  }
  return place;
}

Place& Resolution::target(Place& place) {
  if (place.is_computed || !(is_interpolation(*place.node) || is_mandatory(*place.node))) return place;
  if (place.target) return *place.target;
  if (place.is_following) return computed(dangling(place, kCircle));
  place.is_following = true;
  try {
    place.target = &follow(place);
  } catch (const Dangling& reason) {
    place.target = &computed(dangling(place, reason.what()));
  } catch (const Unresolvable& reason) {
    place.target = &computed(seal_at(*place.node, unknown_node(reason.what())));
  } catch (const NeedsUnknown& need) {
    place.target = &computed(need.cause);
  }
  return *place.target;
}

Place& Resolution::follow(Place& place) {
  Place& result = is_mandatory(*place.node) ? place : evaluate(parse_interpolation(place.node->text), place);
  if (is_mandatory(*result.node)) throw Unresolvable("it is ???, a value that has to be given");
  return place.is_under_init_args ? as_lightning_reads(result) : result;
}

/// Lightning's CLI parses a string from the environment as YAML, to fit the parameter that takes it.
Place& Resolution::as_lightning_reads(Place& result) {
  const Node& text = *result.node;
  if (text.resolver != "oc.env" || text.kind != Kind::String || trim(text.text).empty()) return result;
  NodePtr parsed;
  try {
    Reading reading;
    parsed = parse_yaml({text.text}, reading);
  } catch (const ir::InputError&) {
    return result;
  }
  if (parsed->kind == Kind::String) return result;
  budget_.spend(parsed->extent);
  Node node = *relocate(*parsed, text);
  node.resolver = text.resolver;
  node.operands = text.operands;
  return resting_on(computed(seal(std::move(node))), {result.node});
}

NodePtr Resolution::value(Place& place) {
  if (place.value) return place.value;
  const Descent descent = descend(depth_);
  Place& source = target(place);
  // OmegaConf can read a reference to a map that holds it, one level at a time.
  if (source.is_filling) return seal_at(*place.node, unknown_node(kCircle));
  if (!source.value) source.value = fill(source);
  return source.value;
}

NodePtr Resolution::fill(Place& place) {
  if (place.is_computed || !is_container(*place.node)) return place.node;
  place.is_filling = true;
  Node filled = *place.node;
  bool has_changed = false;
  for (size_t i = 0; i < children(place).size(); ++i) {
    NodePtr& slot = filled.kind == Kind::List ? filled.items[i] : filled.entries[i].value;
    const NodePtr resolved = value(*place.children[i]);
    has_changed |= resolved != slot;
    slot = resolved;
  }
  place.is_filling = false;
  if (!has_changed) return place.node;
  NodePtr node = seal(std::move(filled));
  mark_unprintable(node);
  return node;
}

Place& Resolution::evaluate(const Expression& expression, Place& at) {
  const Descent descent = descend(depth_);
  budget_.spend({1, at.node->key.size()});
  switch (expression.form) {
    case Form::Literal: return computed(seal_at(*at.node, *expression.literal));
    case Form::Reference: return evaluate_reference(expression, at);
    case Form::Call: return evaluate_call(expression, at);
    case Form::List:
    case Form::Map: return evaluate_container(expression, at);
    case Form::Text: break;
  }
  std::vector<NodePtr> operands;
  const Node text = string_node(join(expression, at, operands));
  return result_of("", operands, text, at);
}

std::string Resolution::join(const Expression& expression, Place& at, std::vector<NodePtr>& operands) {
  std::string text;
  for (const Expression& part : expression.parts) {
    if (part.form != Form::Literal) operands.push_back(value(evaluate(part, at)));
    const NodePtr& piece = part.form == Form::Literal ? part.literal : operands.back();
    budget_.spend({is_container(*piece) ? piece->extent.values : 0, piece->extent.bytes});
    text += text_of(piece);
  }
  return text;
}

Place& Resolution::evaluate_reference(const Expression& expression, Place& at) {
  std::vector<NodePtr> operands;
  const std::string path = join(expression, at, operands);
  for (const NodePtr& operand : operands) {
    if (operand->kind != Kind::String) throw Unresolvable("a key in `${...}` is not a string");
  }
  Place* found = look_up(path, at);
  if (!found && path.starts_with("hydra.")) throw Unresolvable("it refers to Hydra's own settings");
  if (!found) throw Dangling("it refers to '" + path + "', which the config does not have");
  return resting_on(target(*found), operands);
}

Place& Resolution::evaluate_call(const Expression& expression, Place& at) {
  std::vector<NodePtr> name_parts;
  Call call{*this, at, join(expression.parts[0], at, name_parts), {}};
  for (size_t i = 1; i < expression.parts.size(); ++i) {
    call.arguments.push_back(value(evaluate(expression.parts[i], at)));
    if (call.arguments.back()->is_dangling) throw NeedsUnknown{call.arguments.back()};
  }
  return resting_on(run_resolver(call), name_parts);
}

Place& Resolution::evaluate_container(const Expression& expression, Place& at) {
  Node node{.kind = expression.form == Form::List ? Kind::List : Kind::Map};
  KeyIndex index;
  NodePtr key;
  for (const Expression& part : expression.parts) {
    if (node.kind == Kind::Map && !key) {
      key = seal_at(*at.node, *part.literal);
      if (key->kind == Kind::Unknown) throw NeedsUnknown{key};
      continue;
    }
    // The parts are evaluated beside `at`, but under their own keys.
    const std::string name = key ? to_text(*key) : std::to_string(node.items.size());
    Place& slot = places_.emplace_back(seal({.key = join_keys(at.node->key, name), .span = at.node->span}), at.parent);
    budget_.spend(slot.node->extent);
    NodePtr item = value(evaluate(part, slot));
    if (key) {
      index.assign(node.entries, {std::move(key), std::move(item)});
      key = nullptr;
    } else {
      node.items.push_back(std::move(item));
    }
  }
  return computed(seal_at(*at.node, std::move(node)));
}

Place& Resolution::resting_on(Place& place, const std::vector<NodePtr>& operands) {
  std::string assumption;
  for (const NodePtr& operand : operands) add_assumption(assumption, operand->assumption);
  return assumption.empty() ? place : computed(assuming(*value(place), assumption, budget_));
}

Place& Resolution::result_of(std::string resolver, const std::vector<NodePtr>& operands, const Node& result,
                             const Place& at) {
  Node node = result;
  node.resolver = std::move(resolver);
  node.operands = operands;
  budget_.spend({node.items.size() + node.entries.size(), node.text.size() + at.node->key.size()});
  return resting_on(computed(seal_at(*at.node, std::move(node))), operands);
}

std::string Resolution::text_of(const NodePtr& operand) const {
  const auto check = [&](const auto& self, const NodePtr& node) -> void {
    if (node->kind == Kind::Unknown) throw NeedsUnknown{node};
    if (node->rest) throw NeedsUnknown{node->rest};
    if (unprintable_.contains(node)) throw Unresolvable("it turns a list or a map with references into text");
    for (const NodePtr& item : node->items) self(self, item);
    for (const Node::Entry& entry : node->entries) self(self, entry.value);
  };
  check(check, operand);
  return to_text(*operand);
}

}  // namespace shapeproof::config
