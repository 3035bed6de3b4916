#include "text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "details.h"
#include "memory_text.h"
#include "phrases.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxColumnWidth = 56;

/// ANSI codes.
enum class Ink : uint8_t { Plain = 0, Bold = 1, Faint = 2, Red = 31, Green = 32, Yellow = 33, Cyan = 36 };

/// Collects output. All text goes through printable() on its way in.
class Page {
 public:
  explicit Page(TextStyle style) : style_(style) {}

  Page& add(std::string_view text, Ink ink = Ink::Plain) {
    const bool is_coloured = style_.has_colour && ink != Ink::Plain;
    text_ += is_coloured ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), printable(text)) : printable(text);
    return *this;
  }
  void line(std::string_view text = "", Ink ink = Ink::Plain) { add(text, ink).text_ += '\n'; }
  void field(std::string_view label, std::string_view text) {
    add(fmt::format("  {:<9}", label), Ink::Cyan).line(text);
  }
  std::string take() { return std::move(text_); }

 private:
  TextStyle style_;
  std::string text_;
};

Ink ink_of(Severity severity) { return std::array{Ink::Red, Ink::Yellow, Ink::Cyan}.at(static_cast<size_t>(severity)); }

Ink ink_of(Verdict verdict) {
  return std::array{Ink::Green, Ink::Red, Ink::Yellow, Ink::Faint, Ink::Red}.at(static_cast<size_t>(verdict));
}

void add_steps(Page& page, const std::vector<Step>& steps) {
  size_t width = 0;
  for (const Step& step : steps) width = std::max(width, std::min(node_text(step.location).size(), kMaxColumnWidth));
  for (const Step& step : steps) {
    const auto& [formula, number] = step.result;
    // "values [batch, 3] = [2, 3]" says the word once.
    const bool is_too_long = step.location.node.empty() && formula.size() > kMaxPipelineFormula;
    const std::string worked = number.starts_with("value") ? number.substr(number.find(' ') + 1) : number;
    page.field(&step == steps.data() ? "from" : "",
               fmt::format("{:<{}}  {}{}", node_text(step.location), width, is_too_long ? number : formula,
                           number == formula || is_too_long ? "" : " = " + worked));
  }
}

/// `shown` is the excerpt above this one, whose file need not be named again.
void add_excerpt(Page& page, const std::string& path, const Location& at, const std::string& label,
                 const Location* shown) {
  const bool is_too_long = at.excerpt.size() > kMaxExcerptLength || at.excerpt.empty();
  if (!shown || shown->path != at.path || is_too_long) {
    page.add(shown ? "  ::: " : "  --> ", Ink::Cyan)
        .add(fmt::format("{}:{}:{}", at.path.empty() ? path : at.path, at.line, at.column));
    page.line(is_too_long && !label.empty() ? " " + label : "");
  }
  if (is_too_long) return;
  std::string excerpt = at.excerpt;
  std::ranges::replace(excerpt, '\t', ' ');
  if (!shown || shown->path != at.path || shown->line != at.line)
    page.add(fmt::format("{:>8} | ", at.line), Ink::Cyan).line(excerpt);
  page.add(fmt::format("{:>8} | ", ""), Ink::Cyan)
      .add(fmt::format("{:>{}}", '^', at.column), Ink::Bold)
      .line(label.empty() ? "" : " " + label);
}

void add_related(Page& page, const Diagnostic& diagnostic, const std::string& path) {
  const Location* shown = nullptr;
  if (has_own_place(diagnostic))
    add_excerpt(page, path, diagnostic.location, "", std::exchange(shown, &diagnostic.location));
  std::vector<std::string_view> words;
  for (const Related& related : diagnostic.related) {
    if (related.location.line != 0) {
      add_excerpt(page, path, related.location, related.label, std::exchange(shown, &related.location));
    } else if (related.is_word) {
      words.emplace_back(related.label);
    } else {
      page.field("--set", related.label);
    }
  }
  if (!words.empty()) page.field("command", fmt::format("{}", fmt::join(words, " ")));
  if (const std::string operation = operation_text(diagnostic); !operation.empty()) page.field("at", operation);
  for (const auto& [label, text] : stack_details(diagnostic)) page.field(label, text);
}

void add_heading(Page& page, const Diagnostic& diagnostic, const std::string& path) {
  page.add(fmt::format("{}[{}]", name_of(diagnostic.severity), diagnostic.rule), ink_of(diagnostic.severity))
      .line(": " + diagnostic.message, Ink::Bold);
  const Location& at = diagnostic.location;
  if (at.line != 0) return add_related(page, diagnostic, path);
  page.add("  --> ", Ink::Cyan).line(at.op.empty() ? path : path + ", " + node_text(at));
  if (!at.module.empty()) page.field("module", at.module);
  if (!at.source.empty()) page.field("source", at.source);
}

void add_diagnostic(Page& page, const Diagnostic& diagnostic, const FileReport& report) {
  add_heading(page, diagnostic, report.path);
  if (!diagnostic.change.empty()) page.field("change", diagnostic.change);
  for (const auto& [label, text] : size_details(diagnostic)) page.field(label, text);
  add_steps(page, diagnostic.steps);
  for (const auto& [label, text] : outcome_details(diagnostic, report)) page.field(label, text);
  page.line();
}

void add_verdict(Page& page, const FileReport& report) {
  page.add(title_of(report) + ": ").add(name_of(report.verdict), ink_of(report.verdict));
  page.add(" (" + scope_text(report) + ")");
  if (!report.assumptions.empty()) page.add(fmt::format(", assuming that {}", fmt::join(report.assumptions, " and ")));
  const std::string left_out = left_out_text(report);
  page.line(left_out.empty() ? "" : "; " + left_out);
  if (report.coverage && !report.command.empty()) page.line("  " + coverage_text(*report.coverage));
}

/// A line for each, since a large change may have dozens.
void add_unreached(Page& page, const std::vector<FileReport>& reports) {
  std::optional<Severity> heading;
  for (const FileReport& report : reports | std::views::filter(lists_unreached)) {
    for (const Diagnostic& note : report.diagnostics) {
      if (std::exchange(heading, note.severity) != note.severity)
        page.add(fmt::format("{}[{}]", name_of(note.severity), note.rule), ink_of(note.severity))
            .line(": the verdicts do not cover these changes", Ink::Bold);
      page.add("  --> ", Ink::Cyan).line(fmt::format("{}:{}: {}", report.path, note.location.line, note.message));
    }
  }
  if (heading) page.line();
}

/// By file, with a heading for each function.
void add_names(Page& page, const std::vector<ShapeEntry>& entries) {
  constexpr size_t kMaxNameWidth = 24;
  size_t width = 0;
  for (const ShapeEntry& entry : entries) width = std::max(width, std::min(entry.name.size(), kMaxNameWidth));
  const ShapeEntry* last = nullptr;
  for (const ShapeEntry& entry : entries) {
    const Location& at = entry.location;
    const bool is_new_part = !last || last->location.path != at.path || last->location.module != at.module;
    if (is_new_part) {
      page.line();
      page.line(at.module.empty() ? at.path : at.path + ", " + at.module, Ink::Bold);
    }
    const bool is_new_line = is_new_part || last->location.line != at.line;
    const bool is_new_name = is_new_line || last->name != entry.name;
    page.add(fmt::format("{:>6}  ", is_new_line ? std::to_string(at.line) : ""), Ink::Cyan)
        .add(fmt::format("{:<{}}  ", is_new_name ? entry.name : "", width))
        .add(fmt::format("{:<8} ", entry.type), Ink::Faint)
        .line(entry.text);
    last = &entry;
  }
}

void add_memory(Page& page, const MemoryReport& memory) {
  if (memory.phase.empty()) return;
  page.line(fit_text(memory), Ink::Bold);
  page.field("memory", peak_text(memory));
  page.field("made of", shares_text(memory.parts));
  if (!memory.layers.empty()) page.field("saved by", layers_text(memory));
  if (const std::string savings = savings_text(memory); !savings.empty()) page.field("help", savings);
  page.line();
}

void add_map(Page& page, const SizeMap& map) {
  constexpr int64_t kTickSpacing = 8;
  const SizeMap::Axis rows = map.rows.value_or(SizeMap::Axis{"", 0, 1});
  const size_t margin = map.rows ? rows.dim.size() + std::to_string(rows.first + rows.count).size() + 1 : 0;
  std::string ruler;
  for (int64_t column = 0; column < map.columns.count; column += kTickSpacing) {
    const auto position = static_cast<size_t>(column);
    if (position == 0 || ruler.size() < position)
      ruler += std::string(position - ruler.size(), ' ') + std::to_string(map.columns.first + column);
  }
  const std::string indent(margin + (map.rows ? 4 : 2), ' ');
  page.line(indent + map.columns.dim + (map.held.empty() ? "" : " (at " + sizes_text(map.held) + ")"));
  page.line(indent + ruler, Ink::Faint);
  bool has_unknown = false;
  for (int64_t row = 0; row < rows.count; ++row) {
    const std::string label = row == 0 ? rows.dim : "";
    page.add(map.rows ? fmt::format("  {}{:>{}}  ", label, rows.first + row, margin - label.size()) : indent);
    for (const char cell : map.cells.at(static_cast<size_t>(row))) {
      page.add({&cell, 1}, cell == SizeMap::kWorks ? Ink::Green : Ink::Faint);
      has_unknown = has_unknown || cell == SizeMap::kUnknown;
    }
    page.line();
  }
  page.line(indent + "# works   . breaks" + (has_unknown ? "   ? unknown" : ""), Ink::Faint);
  page.line();
}

}  // namespace

std::string to_text(const std::vector<FileReport>& reports, TextStyle style) {
  Page page(style);
  for (const FileReport& report : reports) {
    if (lists_unreached(report)) continue;
    for (const std::string& edit : report.applied)
      page.add(report.path + ": ").add("fixed", Ink::Green).line(": " + edit);
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (!diagnostic.is_repeat) add_diagnostic(page, diagnostic, report);
    }
    if (report.verdict != Verdict::Unreadable) add_verdict(page, report);
    if (!report.diagnostics.empty() && reports.size() > 1) page.line();
  }
  add_unreached(page, reports);
  if (reports.size() != 1) page.line(totals_text(reports), reports.empty() ? Ink::Plain : Ink::Bold);
  return page.take();
}

std::string to_text(const Diagnostic& diagnostic, const std::string& path, TextStyle style) {
  Page page(style);
  add_heading(page, diagnostic, path);
  return page.take();
}

std::string to_text(const Diagnostic& diagnostic, const FileReport& report, TextStyle style) {
  Page page(style);
  add_diagnostic(page, diagnostic, report);
  return page.take();
}

std::string to_text(const Explanation& explanation, TextStyle style) {
  Page page(style);
  const FileReport& file = explanation.file;
  page.add(title_of(file) + (file.command.empty() ? " " : ": ")).line(contract_text(explanation), Ink::Bold);
  page.field("ranges", ranges_text(file.ranges));
  for (const std::string& assumption : file.assumptions) page.field("assuming", assumption);
  page.line();
  if (explanation.map) add_map(page, *explanation.map);
  if (explanation.memory && explanation.memory->capacity) add_memory(page, *explanation.memory);
  for (const Diagnostic& diagnostic : file.diagnostics) add_diagnostic(page, diagnostic, file);
  std::string text = page.take();
  text.pop_back();
  return text;
}

std::string to_text(const std::vector<PipelineEntry>& pipelines, TextStyle style) {
  Page page(style);
  for (const PipelineEntry& entry : pipelines) {
    if (&entry != pipelines.data()) page.line();
    page.line(entry.name, Ink::Bold);
    page.line("  " + entry.summary);
    page.line("  " + entry.upstream, Ink::Faint);
    if (!entry.releases.empty())
      page.line(fmt::format("  Releases, for --pipeline {}@RELEASE: {}; the first is the default.", entry.name,
                            fmt::join(entry.releases, ", ")));
    for (const PipelineEntry::Dim& dim : entry.dims) {
      std::string range = dim.lo == dim.hi ? std::to_string(dim.lo) : fmt::format("{}..{}", dim.lo, dim.hi);
      if (dim.typical) range += fmt::format(", typically {}", *dim.typical);
      page.add(fmt::format("    {:<17}", dim.name), Ink::Cyan)
          .line(fmt::format("{:<31} {}", dim.is_optional ? "optional" : range, dim.about));
    }
  }
  return page.take();
}

std::string to_text(const ShapeListing& listing, TextStyle style) {
  Page page(style);
  page.line(title_of(listing.path, listing.command) + " (" + ranges_text(listing.ranges) + ")", Ink::Bold);
  if (!listing.command.empty()) {
    const ShapeListing::Case& all = listing.cases.front();
    add_names(page, all.entries);
    if (!all.stopped_at.empty()) page.line("no size gets past " + all.stopped_at, Ink::Red);
    return page.take();
  }
  for (const ShapeListing::Case& shown : listing.cases) {
    if (listing.cases.size() > 1) page.line("when " + shown.when + ":", Ink::Bold);
    size_t name_width = 0;
    size_t op_width = 0;
    for (const ShapeEntry& entry : shown.entries) {
      name_width = std::max(name_width, std::min(entry.name.size(), kMaxColumnWidth));
      op_width = std::max(op_width, std::min(entry.location.op.size(), kMaxColumnWidth));
    }
    for (const ShapeEntry& entry : shown.entries) {
      page.add(fmt::format("  {:<{}}  ", entry.name, name_width));
      page.add(fmt::format("{:<{}}  {:<8} ", entry.location.op, op_width, entry.type), Ink::Faint).line(entry.text);
    }
    if (!shown.stopped_at.empty()) page.line("  no size gets past node '" + shown.stopped_at + "'", Ink::Red);
  }
  return page.take();
}

}  // namespace shapeproof
