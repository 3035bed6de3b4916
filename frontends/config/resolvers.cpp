// OmegaConf's own resolvers, and the two that NeMo registers.
#include <algorithm>
#include <array>

#include "resolution.h"

namespace shapeproof::config {
namespace {

Unresolvable misuse(const Call& call, const std::string& what) {
  Unresolvable error(call.name + " takes " + what);
  return error;
}

const Node& known_argument(const Call& call, size_t position) {
  const NodePtr& argument = call.arguments[position];
  if (argument->kind == Kind::Unknown) throw NeedsUnknown{argument};
  return *argument;
}

const std::string& first_text(const Call& call) {
  if (known_argument(call, 0).kind != Kind::String) throw misuse(call, "a string first");
  return call.arguments[0]->text;
}

Place& result(const Call& call, const Node& node) {
  return call.resolution.result_of(call.name, call.arguments, node, call.at);
}

/// What the first argument names, which may have brackets in it as a reference may.
Place* look_up(const Call& call) { return call.resolution.look_up(without_brackets(first_text(call)), call.at); }

Place& look_up_existing(const Call& call) {
  Place* found = look_up(call);
  if (!found) throw Dangling("it refers to '" + first_text(call) + "', which the config does not have");
  return call.resolution.target(*found);
}

Place& env(const Call& call) {
  const std::string& name = first_text(call);
  if (call.arguments.size() == 1) throw Unresolvable("it comes from the environment variable " + name);
  const NodePtr& fallback = call.arguments[1];
  Node node = fallback->kind == Kind::Null ? Node{} : string_node(call.resolution.text_of(fallback));
  node.assumption = name + " is not set in the environment";
  return result(call, node);
}

Place& select_or_default(const Call& call) {
  Resolution& resolution = call.resolution;
  Place* found = look_up(call);
  if (found && !is_mandatory(*found->node))
    return resolution.resting_on(resolution.target(*found), {call.arguments[0]});
  if (call.arguments.size() == 1) return result(call, {});
  return resolution.resting_on(resolution.computed(call.arguments[1]), {call.arguments[0]});
}

Place& deprecated(const Call& call) { return call.resolution.resting_on(look_up_existing(call), {call.arguments[0]}); }

Place& decode(const Call& call) {
  if (known_argument(call, 0).kind == Kind::Null) return result(call, {});
  const Expression expression = parse_argument(first_text(call));
  Place& decoded = call.resolution.evaluate(expression, call.at);
  if (expression.form == Expression::Form::Reference) return call.resolution.resting_on(decoded, call.arguments);
  return result(call, *call.resolution.value(decoded));
}

Place& create(const Call& call) {
  if (!is_container(known_argument(call, 0))) throw Unresolvable("oc.create is modelled for a list or a map only");
  return call.resolution.computed(call.arguments[0]);
}

Place& dict_part(const Call& call) {
  Place& map = look_up_existing(call);
  if (map.node->kind == Kind::Unknown) throw NeedsUnknown{map.node};
  if (map.node->kind != Kind::Map) throw misuse(call, "the key of a map");
  if (map.node->rest) throw NeedsUnknown{map.node->rest};
  const bool wants_keys = call.name == "oc.dict.keys";
  const NodePtr source = wants_keys ? map.node : call.resolution.value(map);
  if (source->kind == Kind::Unknown) throw NeedsUnknown{source};
  Node list{.kind = Kind::List};
  for (const auto& [key, value] : source->entries) list.items.push_back(wants_keys ? key : value);
  Place& place = result(call, list);
  if (!wants_keys) call.resolution.mark_unprintable(place.node);
  return place;
}

Place& arithmetic(const Call& call) {
  const Node& a = known_argument(call, 0);
  const Node& b = known_argument(call, 1);
  const bool is_sum = call.name == "sum";
  if (a.kind == Kind::Integer && b.kind == Kind::Integer) {
    int64_t value = 0;
    if (is_sum ? __builtin_add_overflow(a.integer, b.integer, &value)
               : __builtin_mul_overflow(a.integer, b.integer, &value))
      throw Unresolvable("the integer does not fit in 64 bits");
    return result(call, {.kind = Kind::Integer, .integer = value});
  }
  const auto real = [&](const Node& node) {
    if (node.kind != Kind::Integer && node.kind != Kind::Float)
      throw Unresolvable(call.name + " is modelled for numbers only");
    return node.kind == Kind::Float ? node.real : static_cast<double>(node.integer);
  };
  return result(call, {.kind = Kind::Float, .real = is_sum ? real(a) + real(b) : real(a) * real(b)});
}

struct Resolver {
  std::string_view name;
  size_t fewest_arguments;
  size_t most_arguments;
  Place& (*run)(const Call&);
};

constexpr auto kResolvers = std::to_array<Resolver>({
    {"multiply", 2, 2, arithmetic},
    {"oc.create", 1, 1, create},
    {"oc.decode", 1, 1, decode},
    {"oc.deprecated", 1, 2, deprecated},
    {"oc.dict.keys", 1, 1, dict_part},
    {"oc.dict.values", 1, 1, dict_part},
    {"oc.env", 1, 2, env},
    {"oc.select", 1, 2, select_or_default},
    {"sum", 2, 2, arithmetic},
});

}  // namespace

Place& run_resolver(const Call& call) {
  const auto* resolver = std::ranges::find(kResolvers, call.name, &Resolver::name);
  if (resolver == kResolvers.end()) throw Unresolvable("the resolver '" + call.name + "' is not modelled");
  if (call.arguments.size() < resolver->fewest_arguments || call.arguments.size() > resolver->most_arguments)
    throw Unresolvable(call.name + " is not modelled for " + std::to_string(call.arguments.size()) + " arguments");
  return resolver->run(call);
}

}  // namespace shapeproof::config
