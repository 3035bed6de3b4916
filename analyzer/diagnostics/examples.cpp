#include "examples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "datasets.h"
#include "job_causes.h"
#include "locations.h"
#include "memory.h"
#include "shapeproof/ir/provenance.h"
#include "wording.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxSteps = 10;

/// The draws and the loops of Python code have no names that its author would know.
bool is_in_users_terms(Expr size) { return !size.involves(Role::Opaque) && !size.involves(Role::Index); }

std::vector<Step> steps_to(Issue::Instance instance, const SizePrinter& numbers) {
  const std::vector<ir::ValueId> values = ir::trace_origins(*instance.program, *instance.finding);
  std::vector<Step> steps;
  for (const ir::ValueId id : values) {
    const ir::Definition& definition = instance.program->values[id];
    // One formula stands for all the items of a sequence, so it has no numbers.
    const bool is_tensor = std::holds_alternative<ir::Tensor>(definition.value);
    const ir::Call& call = instance.program->call_of(definition.producer);
    const SizePrinter formula = [&](Expr size) {
      return call.dialect == ir::Dialect::Torch && !is_in_users_terms(size) ? numbers(size) : formula_of(size);
    };
    Step step{location_of(call),
              {render(definition.value, formula), render(definition.value, is_tensor ? numbers : formula)}};
    // Python code may run twice to the same effect, as on two replicas.
    const auto says_the_same = [&](const Step& other) {
      const bool is_alike = &other == &steps.back() ||
                            (other.location.source == step.location.source && other.location.op == step.location.op);
      return is_alike && other.result.number == step.result.number;
    };
    if (!step.location.node.empty() || std::ranges::none_of(steps, says_the_same)) steps.push_back(std::move(step));
  }
  // The two ends of a long chain say the most.
  if (steps.size() > kMaxSteps) steps.erase(steps.begin() + 3, steps.end() - (kMaxSteps - 3));
  return steps;
}

std::vector<SizeKeys> keys_behind(const Input& input, const Analysis& analysis, const ir::Message& message,
                                  const SizePrinter& numbers) {
  std::vector<SizeKeys> all;
  const auto add = [&](Expr size) {
    SizeKeys entry{numbers(size), keys_of(input, analysis, size)};
    // A key stands for the sections that it is in.
    std::erase_if(entry.keys, [keys = entry.keys](const std::string& outer) {
      return outer.empty() || std::ranges::any_of(keys, [&](const auto& key) { return key.starts_with(outer + "."); });
    });
    const auto is_repeat = [&](const SizeKeys& other) { return other.size == entry.size && other.keys == entry.keys; };
    if (!entry.keys.empty() && std::ranges::none_of(all, is_repeat)) all.push_back(std::move(entry));
  };
  for (const ir::Message::Argument& argument : message.arguments) {
    if (const auto* size = std::get_if<Expr>(&argument)) add(*size);
    if (const auto* shape = std::get_if<ir::Shape>(&argument)) std::ranges::for_each(*shape, add);
  }
  return all;
}

/// The draws that lead to the failure, and the iterations of a graph's loops. Those of Python's are among the hints.
void add_choices(Diagnostic& diagnostic, Issue::Instance instance, const Point& point) {
  const ir::Program& program = *instance.program;
  for (const auto& [symbol, chosen] : instance.finding->choices) {
    const int64_t value = point.at(symbol);
    if (symbol.role() == Role::Index && instance.call().dialect == ir::Dialect::Onnx)
      diagnostic.sizes.push_back({symbol.name(), std::to_string(value)});
    const auto found = program.opaque_origins.find(symbol);
    if (found == program.opaque_origins.end() || !found->second.drawn_from) continue;
    const ir::Origin& draw = found->second;
    const double fraction = static_cast<double>(value) / static_cast<double>(draw.parts);
    const ir::Call& maker = program.call_of(draw.operation);
    diagnostic.sizes.push_back({maker.name == "rank" ? "rank" : "the random draw at " + maker.site.source,
                                draw.parts == 1 ? std::to_string(value) : fmt::format("{:.6g}", fraction)});
  }
}

Diagnostic shown_at(const Input& input, const Analysis& analysis, const Example& example, Severity severity) {
  const Point& sizes = example.sizes;
  const Issue::Instance instance = example.instance();
  const ir::Finding& finding = *instance.finding;
  Point point = sizes;
  for (const auto& [symbol, chosen] : finding.choices) point.emplace(symbol, narrow(evaluate(chosen, sizes)));
  UnknownNames names;
  const SizePrinter numbers = input.is_graph() ? numbers_at(point) : names.around(numbers_at(point));

  Diagnostic diagnostic{std::string(rule_name(finding.problem)), severity, render(finding.message, numbers),
                        location_of(instance.call())};
  Sizes& counterexample = diagnostic.counterexample.emplace();
  for (const auto& [symbol, value] : sizes) counterexample.emplace_back(symbol.name(), value);
  for (const ir::Message::Argument& argument : finding.message.arguments) {
    const auto* size = std::get_if<Expr>(&argument);
    if (size && !size->is_constant() && instance.call().name != "memory" &&
        (instance.call().dialect == ir::Dialect::Onnx || is_in_users_terms(*size)))
      diagnostic.sizes.push_back({formula_of(*size), numbers(*size)});
  }
  add_choices(diagnostic, instance, point);
  if (finding.problem == ir::Problem::OutOfMemory || finding.problem == ir::Problem::TightMemory)
    diagnostic.help = memory_help(*instance.program, sizes);
  if (finding.problem != ir::Problem::StoredShape) diagnostic.steps = steps_to(instance, numbers);
  diagnostic.when = if_readable(example.when);
  diagnostic.offenders = offenders_of(*example.issue);
  if (!instance.call().site.path.empty()) diagnostic.size_keys = keys_behind(input, analysis, finding.message, numbers);
  for (const ir::Hint& hint : instance.call().site.hints) diagnostic.help.push_back(render(hint.message, numbers));
  std::ranges::move(explain(names, *instance.program), std::back_inserter(diagnostic.help));
  return diagnostic;
}

std::string baked_advice(const BakedSize& baked) {
  const char* article = baked.op.find_first_of("AEIOU") == 0 || baked.op == "LSTM" || baked.op == "RNN" ? "an" : "a";
  return fmt::format("works only at {0} {1}: {2} {3} has the export's {0} baked in", baked.dim, baked.value, article,
                     baked.op);
}

/// States the limit, and the flags that would settle whether it matters.
std::string limit_advice(const Analysis& analysis, const Description& limit, size_t room) {
  std::vector<std::string> flags;
  for (const ir::Dim& dim : analysis.dims()) {
    if (dim.is_declared || !mentions(limit.condition, dim.symbol)) continue;
    const auto runs =
        symbols_of(limit.condition).size() == 1 ? satisfying_runs(limit.condition, dim.symbol) : std::nullopt;
    const std::string range =
        runs && runs->size() == 1 ? to_string(runs->front().lo) + ".." + to_string(runs->front().hi) : "LO..HI";
    const std::string flag = fmt::format("--dim {}={}", ir::without_sample(dim.symbol.name()), range);
    if (std::ranges::find(flags, flag) == flags.end()) flags.push_back(flag);
  }
  const std::string opening = limit.text.size() <= room ? "the limit is " + limit.text : "it fails only at some sizes";
  return flags.empty() ? opening
                       : fmt::format("{}; declare the sizes that you use with {}", opening, fmt::join(flags, " "));
}

}  // namespace

Diagnostic for_break(const Input& input, const Analysis& analysis, const Break& found) {
  Diagnostic diagnostic = shown_at(input, analysis, found.example, found.limit ? Severity::Warning : Severity::Error);
  diagnostic.is_break = true;
  if (const ir::Fill fill = found.example.issue->witness; fill != ir::Fill::Any)
    diagnostic.witness = fill == ir::Fill::Ones ? "ones" : "zeros";
  diagnostic.nearest = found.nearest;
  if (!found.fixes.empty()) {
    diagnostic.fix = found.fixes.front();
    diagnostic.other_fixes.assign(found.fixes.begin() + 1, found.fixes.end());
  }
  if (found.last_batch) diagnostic.because = last_batch_text(input, analysis, *found.last_batch);
  if (found.baked) diagnostic.help.push_back(baked_advice(*found.baked));
  point_at_causes(diagnostic, input, analysis, found.example.instance());
  if (found.limit)
    diagnostic.help.push_back(
        limit_advice(analysis, *found.limit, input.is_graph() ? kLongestCondition : kLongestCondition / 3));
  return diagnostic;
}

Diagnostic for_advice(const Input& input, const Analysis& analysis, const Example& example) {
  Diagnostic diagnostic = shown_at(input, analysis, example, Severity::Warning);
  point_at_causes(diagnostic, input, analysis, example.instance());
  return diagnostic;
}

}  // namespace shapeproof
