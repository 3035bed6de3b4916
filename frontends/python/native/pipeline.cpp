// The primitives behind the `shapeproof` module.
#include <nlohmann/json.hpp>

#include "../context/decisions.h"
#include "../context/gaps.h"
#include "../eval/formatting.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "disk.h"
#include "host.h"

namespace shapeproof::python {
namespace {

constexpr size_t kMaxDims = 1000;

Expr size_for(ir::Workspace& workspace, Symbol symbol) {
  return (symbol.lo() == symbol.hi() ? Expr(symbol.lo()) : symbol)
      .with_tags(workspace.tag({ir::Cause::Kind::Dim, symbol.name()}));
}

/// `dim(name, lo, hi, typical, optional)`.
Value dim(In in, Args args) {
  ir::Workspace& workspace = in.builder.workspace();
  const std::string name = in.host.disk.secrets().name_for_dim(bytes_of(in, args[0]), workspace);
  const bool has_range = !args[2].is_none();
  ir::Range usual{fix(in, index_of(in, args[1]))};
  if (has_range) usual.hi = fix(in, index_of(in, args[2]));
  if (usual.lo < 0 || usual.lo > usual.hi || usual.hi > ir::kLargestSize)
    throw ir::InputError(in.stack.site().source + ": the range of dim '" + name +
                         "' must lie in 0..2^48, and not be empty");
  if (is_true(in, args[4]) && !workspace.is_declared(name)) return {};
  const std::optional<int64_t> typical =
      args[3].is_none() ? std::nullopt : std::optional(fix(in, index_of(in, args[3])));
  if (typical && (*typical < usual.lo || *typical > usual.hi))
    throw ir::InputError(in.stack.site().source + ": the typical value of dim '" + name + "' lies outside its range");
  if (workspace.dims().size() > kMaxDims) throw ir::InputError(in.stack.site().source + ": it has over 1,000 dims");
  ir::Dim& found = workspace.dim(name, usual);
  if (typical) found.typical = typical;
  // A built-in pipeline, which has no path, only guesses at the user's sizes.
  if (has_range && !typical && !in.stack.site().path.empty()) found.is_declared = true;
  return size_for(workspace, found.symbol);
}

Value size_of_data(In in, Args args) {
  ir::Workspace& workspace = in.builder.workspace();
  if (workspace.dims().size() > kMaxDims) in.gaps.give_up("the data has over 1,000 dims");
  const std::string name = in.host.disk.secrets().name_for_dim(bytes_of(in, args[0]), workspace);
  const ir::Range usual{fix(in, index_of(in, args[1])), fix(in, index_of(in, args[2]))};
  if (!workspace.is_declared(name)) in.host.disk.open_sizes().insert(name);
  return size_for(workspace, workspace.dim(name, usual).symbol);
}

/// Assumes a condition that plenty of absent data meets at all other sizes, if the data may still be that large.
Value expect_enough_data(In in, Args args) {
  const Cond condition = truth_of(in, args[0]);
  if (!condition.node() || !is_over_dims(condition)) return {};
  Point plenty;
  Cond is_large = true;
  for (const Symbol symbol : symbols_of(condition)) {
    if (!in.host.disk.open_sizes().contains(symbol.name())) continue;
    plenty.emplace(symbol, symbol.hi() / 2);
    is_large = is_large && symbol >= symbol.hi() / 2;
  }
  ir::Builder& builder = in.builder;
  if (plenty.empty() || builder.holds(condition) || builder.holds(!(is_large && condition)) ||
      !builder.holds(substitute(condition, plenty)))
    return {};
  builder.assume(condition);
  builder.program().assumptions.push_back(bytes_of(in, args[1]));
  return {};
}

/// Only for values that stand for any of the data's, of which a model picks one that meets the condition.
Value assume_of_sample(In in, Args args) {
  const Cond condition = truth_of(in, args[0]);
  if (in.builder.holds(condition)) return {};
  if (in.builder.holds(!condition)) in.gaps.give_up("it cannot be that " + bytes_of(in, args[1]));
  in.builder.assume(condition);
  in.builder.program().assumptions.push_back(bytes_of(in, args[1]));
  return {};
}

Value release(In in, Args /*none*/) {
  const std::string& chosen = in.host.job.footing.release;
  return chosen.empty() ? Value() : in.heap.make_str(chosen);
}

ir::Message message_of(In in, Value text) {
  const Value words = to_text(in, text, false);
  return words.as<Str>() ? words.as<Str>()->text.message() : ir::Message{"a requirement of the pipeline is not met"};
}

/// A message names the sizes that matter, even where the condition is a plain False.
Cond with_causes(In in, Args args) {
  const Cond condition = truth_of(in, args[0]);
  const Tags causes = condition.tags().is_empty() ? args[1].tags() | in.stack.control() : condition.tags();
  in.builder.program().causes |= causes;
  return condition.with_tags(causes);
}

Value require(In in, Args args) {
  const Cond condition = with_causes(in, args);
  if (condition.is_true()) return {};
  const ir::Message message = message_of(in, args[1]);
  mark(in, "require");
  run_checked(in, [&] { in.builder.require(condition, ir::Problem::FailedRequirement, message); });
  return {};
}

Value warn(In in, Args args) {
  const Cond condition = with_causes(in, args);
  if (condition.is_false()) return {};
  const ir::Message message = message_of(in, args[1]);
  mark(in, "warn");
  in.builder.advise_if(condition, ir::Problem::PipelineAdvice, message);
  return {};
}

Value halt(In in, Args args) {
  const ir::Message message = message_of(in, args[0]);
  mark(in, "unknown");
  std::vector<ir::Finding>& gaps = in.builder.program().gaps;
  const size_t count = gaps.size();
  in.builder.unsure_if(true, ir::Problem::Unsupported, message);
  if (gaps.size() > count) gaps.back().causes = args[0].tags().is_empty() ? in.stack.control() : args[0].tags();
  throw Halt{};
}

using Json = nlohmann::ordered_json;

/// False for a value that JSON cannot hold, or that depends on the sizes.
bool to_json(In in, Value value, Json& json) {
  in.budget.check_stack();
  in.budget.spend(1);
  if (value.unknown()) return false;
  if (const auto* sequence = value.as<Sequence>()) {
    json = Json::array();
    return sequence->repeats.empty() &&
           std::ranges::all_of(sequence->items, [&](Value item) { return to_json(in, item, json[json.size()]); });
  }
  if (const auto* dict = value.as<Dict>()) {
    json = Json::object();
    return std::ranges::all_of(dict->entries, [&](const std::pair<Value, Value>& entry) {
      return entry.first.as<Str>() && to_json(in, entry.second, json[bytes_of(in, entry.first)]);
    });
  }
  if (value.boolean() && !value.boolean()->node()) json = value.boolean()->is_true();
  if (value.integer() && value.integer()->is_constant()) json = value.integer()->offset();
  if (value.real() && !value.real()->formula) json = value.real()->constant;
  if (const auto* str = value.as<Str>(); str && str->text.holes.empty()) json = str->text.bytes;
  return value.is_none() || !json.is_null();
}

Value offer(In in, Args args) {
  Json json;
  const auto* summary = args[2].as<Str>();
  if (to_json(in, args[1], json) && summary && summary->text.holes.empty()) {
    const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    in.builder.program().offers.push_back({bytes_of(in, args[0]), text, summary->text.bytes});
  }
  return {};
}

Value push_hint(In in, Args args) {
  const Value text = to_text(in, args[0], false);
  Tags causes = args[1].tags();
  for (const Value& part : in.heap.class_of(args[1]) == in.types().tuple ? collect(in, args[1]) : std::vector<Value>{})
    causes |= part.tags();
  if (text.as<Str>()) in.stack.add_hint({text.as<Str>()->text.message(), causes});
  return {};
}

Value assuming(In in, Args args) {
  const std::string& text = bytes_of(in, args[0]);
  in.budget.pay_for_text(text.size(), Pass::Copy);
  in.builder.program().assumptions.push_back(text);
  return {};
}

Value is_declared(In in, Args args) { return Cond(in.builder.workspace().is_declared(bytes_of(in, args[0]))); }

Value keep(In in, Args args) {
  in.builder.program().kept |= args[0].tags();
  return args[0];
}

constexpr auto kPipelinePrimitives = std::to_array<Primitive>({
    {"assuming", 1, assuming},
    {"dim", 5, dim},
    {"assume_of_sample", 2, assume_of_sample},
    {"expect_enough_data", 2, expect_enough_data},
    {"halt", 1, halt, kAny},
    {"is_declared", 1, is_declared},
    {"keep", 1, keep, kAny},
    {"offer", 3, offer, kAny},
    {"push_hint", 2, push_hint, kAny},
    {"release", 0, release},
    {"require", 2, require, kAny},
    {"size_of_data", 3, size_of_data},
    {"warn", 2, warn, kAny},
});

}  // namespace

std::span<const Primitive> pipeline_primitives() { return kPipelinePrimitives; }

}  // namespace shapeproof::python
