#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "../diagnostics/locations.h"
#include "../diagnostics/memory.h"
#include "../diagnostics/wording.h"
#include "../report/memory_text.h"
#include "../verdict/fixes.h"
#include "../verdict/variation.h"
#include "context.h"
#include "jobs.h"
#include "shapeproof/frontends/rewrite.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/solver/solution_set.h"

namespace shapeproof::editor {
namespace {

constexpr size_t kMaxTensors = 8;
constexpr size_t kMaxConditionLength = 200;
// A value that decides the program's structure splits a case for each value.
constexpr size_t kMaxCases = 96;

/// The text under the cursor, and the value that it stands for.
struct Target {
  config::NodePtr written;
  config::NodePtr value;
};

std::optional<Target> target_within(const config::NodePtr& node, const Cursor& cursor) {
  for (const config::NodePtr& item : node->items) {
    if (std::optional<Target> found = target_within(item, cursor)) return found;
  }
  for (const auto& [key, value] : node->entries) {
    if (is_under(cursor, *key)) return Target{key, value};
    if (std::optional<Target> found = target_within(value, cursor)) return found;
  }
  return node->entries.empty() && is_under(cursor, *node) ? std::optional(Target{node, node}) : std::nullopt;
}

std::optional<Target> target_in(const config::Document& document, const Cursor& cursor) {
  for (const auto& [written, value] : document.references) {
    if (is_under(cursor, *written)) return Target{written, value};
  }
  return target_within(document.root, cursor);
}

/// The other dims in a condition, with the sizes for which it was worked out.
std::string scope_of(const Analysis& analysis, Cond condition, Cond with_typical) {
  std::vector<std::string> parts;
  for (const ir::Dim& dim : analysis.dims()) {
    const Symbol symbol = dim.symbol;
    if (symbol.name() == kLeverDim) continue;
    if (mentions(condition, symbol)) {
      parts.push_back(fmt::format("{} {}..{}", symbol.name(), symbol.lo(), symbol.hi()));
    } else if (dim.is_declared && symbol.lo() == symbol.hi()) {
      parts.push_back(fmt::format("{} {}", symbol.name(), symbol.lo()));
    } else if (dim.typical && !dim.is_declared && mentions(with_typical, symbol)) {
      parts.push_back(fmt::format("{} {}", symbol.name(), *dim.typical));
    }
  }
  return parts.empty() ? "" : fmt::format(" (with {})", fmt::join(parts, ", "));
}

struct WorkingValues {
  std::string sentence;
  bool do_matter;  ///< Whether some fare otherwise than others.
};

WorkingValues values_that_work(const Input& input, const config::NodePtr& node) {
  const std::string kind = node->kind == config::Node::Kind::List ? "length" : "value";
  std::string name = node->key.substr(node->key.rfind('.') + 1);
  if (kind == "length" || name.empty() || std::isdigit(static_cast<unsigned char>(name[0]))) name = kind;
  ir::DeclaredDims dims = input.dims;
  const ir::Range range = dims[kLeverDim] = default_range(*node);
  Analysis analysis(lowering_of(input, {{kLeverDim, node}}), std::move(dims), kMaxCases);
  Description works = describe(analysis.solver(), substitute(analysis.passes(), analysis.typical_sizes()));
  const bool do_matter = works.text.find(kLeverDim) != std::string::npos;
  works.text = with_lever_named(works.text, name);

  const std::string span = fmt::format("{}..{}", range.lo, range.hi);
  const std::string scope = scope_of(analysis, works.condition, analysis.passes());
  if (works.condition.is_false())
    return {fmt::format("No {} in {} is enough to make the config run{}.", kind, span, scope), false};
  if (works.text.size() > kMaxConditionLength)
    return {fmt::format("For the {}s that work, run: shapeproof explain --vary {}", kind, node->key), do_matter};
  if (!analysis.gaps().empty()) {
    const std::string known = works.condition.is_true() ? "no failure is known" : "it breaks unless " + works.text;
    return {fmt::format("In {}, {}{}; not everything could be checked.", span, known, scope), do_matter};
  }
  const std::string condition = works.condition.is_true() ? "" : " when " + works.text;
  const auto* program = std::get_if<LoadedPipeline>(&input.program);
  std::optional<MemoryReport> memory =
      program && program->capacity ? memory_report(analysis, program->capacity->bytes) : std::nullopt;
  if (memory && memory->dim == kLeverDim) {
    const std::string figures = with_lever_named(fit_text(*memory) + "; " + peak_text(*memory), name);
    return {fmt::format("In {}, it works{}{}. As to memory, {}.", span, condition, scope, figures), true};
  }
  return {do_matter ? fmt::format("In {}, it works{}{}.", span, condition, scope)
                    : fmt::format("Every {} in {} works{}{}.", kind, span, condition, scope),
          do_matter};
}

std::vector<std::string> describe_tensors(const std::vector<SizedTensor>& sized) {
  std::vector<std::pair<std::string, std::string>> rows;
  size_t width = 0;
  for (const auto& [definition, producer, size] : sized) {
    const std::string shape = render(definition->value, formula_of);
    if (std::ranges::count(rows, shape, &decltype(rows)::value_type::first) > 0) continue;
    const Location at = location_of(*producer);
    const std::string& place = at.module.empty() ? at.source : at.module;
    rows.emplace_back(shape, fmt::format("{} in {}", definition->name.empty() ? at.op : definition->name, place));
    if (rows.size() <= kMaxTensors) width = std::max(width, rows.back().second.size());
  }
  std::vector<std::string> lines;
  for (size_t i = 0; i < std::min(rows.size(), kMaxTensors); ++i)
    lines.push_back(fmt::format("{:<{}}  {}", rows[i].second, width, rows[i].first));
  if (rows.size() > kMaxTensors) lines.push_back(fmt::format("and {} more", rows.size() - kMaxTensors));
  return lines;
}

std::optional<Hover> hover_in(const Input& input, const Analysis& analysis, const Cursor& cursor) {
  const std::optional<Location> anchor = anchor_of_alias(input.files, cursor);
  const std::optional<Target> target =
      target_in(input.config.document(), anchor ? Cursor{cursor.path, anchor->line, anchor->end_column + 1} : cursor);
  if (!target) return std::nullopt;
  const config::NodePtr& value = target->value;
  Hover hover{anchor ? whole_line(input.files, cursor.path, cursor.line) : location_of(*target->written),
              label_of(*value),
              {},
              describe_tensors(tensors_sized_by(analysis, value->key))};
  bool matters = !hover.tensors.empty();
  if (pipeline::size_of(*value).value_or(0) > 0 && value->operands.empty()) {
    const auto [sentence, do_matter] = values_that_work(input, value);
    hover.lines.push_back(sentence);
    matters =
        matters || do_matter ||
        std::ranges::count(analysis.causes(analysis.used_tags()), ir::Cause{ir::Cause::Kind::Setting, value->key}) > 0;
  }
  if (!is_same_file(input.path, cursor.path)) hover.lines.push_back("As part of " + input.path.string() + ".");
  return matters ? std::optional(hover) : std::nullopt;
}

std::string run_by(const launch::Command& command) { return "As run by: " + launch::spelled(command.texts()); }

/// A value of a config that a job opens, with the cursor on it or on its key.
std::optional<Hover> hover_in_opened(const launch::Command& command, const Analysis& analysis, const Cursor& cursor) {
  const pipeline::OpenedSettings::value_type* next = nullptr;
  for (const auto& setting : analysis.opened_settings()) {
    const config::Node& node = *setting.second;
    if (node.span.line != cursor.line || !node.items.empty() || !is_written_in(node, cursor.path) ||
        cursor.column > config::end_column(node))
      continue;
    if (!next || node.span.column < next->second->span.column) next = &setting;
  }
  if (!next) return std::nullopt;
  const auto& [cause, node] = *next;
  Hover hover{
      location_of(*node), label_of(*node), {run_by(command)}, describe_tensors(tensors_sized_by(analysis, cause))};
  return hover.tensors.empty() ? std::nullopt : std::optional(hover);
}

/// Every shape that the name under the cursor has there, and the config keys that size it.
std::optional<Hover> hover_in_python(const Input& input, const Analysis& analysis, const Cursor& cursor) {
  Hover hover{whole_line(input.files, cursor.path, cursor.line), ""};
  const std::string& line = hover.location.excerpt;
  const auto column_at = [&](size_t byte) { return config::count_code_points(line.substr(0, byte)) + 1; };
  const auto add = [](std::vector<std::string>& texts, const std::string& text) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  };
  std::vector<std::string> shapes;
  std::vector<std::string> keys;
  for (const ir::Program& program : analysis.cases()) {
    for (const ir::Binding& binding : program.bindings) {
      if (binding.line != cursor.line || binding.end == 0 || cursor.column < column_at(binding.start) ||
          cursor.column > column_at(binding.end) || !is_same_file(binding.path, cursor.path))
        continue;
      hover.title = line.substr(binding.start, binding.end - binding.start);
      hover.location.column = column_at(binding.start);
      hover.location.end_column = column_at(binding.end);
      add(shapes, fmt::format("{} {}", name_of(binding.type), render({"{}", {binding.dims}}, formula_of)));
      for (const ir::Cause& cause : analysis.causes(ir::tags_of(binding.dims))) {
        const auto opened = analysis.opened_settings().find(cause.name);
        const config::NodePtr node =
            opened != analysis.opened_settings().end() ? opened->second : input.config.setting(cause);
        if (node && node->kind != config::Node::Kind::Map) add(keys, label_of(*node));
      }
    }
  }
  if (shapes.empty()) return std::nullopt;
  hover.title += ": " + shapes[0];
  for (size_t i = 1; i < std::min(shapes.size(), kMaxTensors); ++i) hover.lines.push_back("or " + shapes[i]);
  if (shapes.size() > kMaxTensors) hover.lines.push_back(fmt::format("or {} more", shapes.size() - kMaxTensors));
  if (!keys.empty()) hover.lines.push_back(fmt::format("From {}.", fmt::join(keys, ", ")));
  if (input.command()) {
    hover.lines.push_back(run_by(*input.command()));
  } else if (!is_same_file(input.path, cursor.path)) {
    hover.lines.push_back("As run for " + input.path.string() + ".");
  }
  return hover;
}

}  // namespace

std::optional<Hover> hover_at(const Files& files, const Cursor& cursor) {
  const bool is_python = cursor.path.extension() == ".py";
  if (!is_python && !config::has_config_name(cursor.path)) return std::nullopt;
  std::optional<Hover> hover;
  for_each_analysis(files, cursor.path, [&](const Input& input, const Analysis& analysis) {
    if (is_python) {
      hover = hover_in_python(input, analysis, cursor);
    } else {
      hover = input.command() ? hover_in_opened(*input.command(), analysis, cursor) : hover_in(input, analysis, cursor);
    }
    return !hover;
  });
  return hover;
}

}  // namespace shapeproof::editor
