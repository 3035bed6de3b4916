#include "text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

namespace shapeproof {
namespace {

constexpr size_t kMaxColumnWidth = 56;
constexpr size_t kMaxExcerptLength = 240;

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

std::string node_text(const Location& location) {
  if (location.source.empty() || !location.node.empty()) return fmt::format("{} '{}'", location.op, location.node);
  const std::string& place = location.module.empty() ? location.source : location.module;
  return location.op.empty() ? place : location.op + " in " + place;
}

std::string sizes_text(const Sizes& sizes) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : sizes) parts.push_back(fmt::format("{} = {}", name, value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string ranges_text(const std::vector<DimRange>& ranges) {
  std::vector<std::string> parts;
  parts.reserve(ranges.size());
  for (const DimRange& dim : ranges) {
    parts.push_back(dim.lo == dim.hi ? fmt::format("{} {}", dim.name, dim.lo)
                                     : fmt::format("{} {}..{}", dim.name, dim.lo, dim.hi));
  }
  return parts.empty() ? "all sizes are fixed" : fmt::format("{}", fmt::join(parts, ", "));
}

void add_steps(Page& page, const std::vector<Step>& steps) {
  size_t width = 0;
  for (const Step& step : steps) width = std::max(width, std::min(node_text(step.location).size(), kMaxColumnWidth));
  for (const Step& step : steps) {
    const auto& [formula, number] = step.result;
    // "values [batch, 3] = [2, 3]" says the word once.
    const bool is_too_long = step.location.node.empty() && formula.size() > kMaxColumnWidth;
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
  if (diagnostic.related.empty() || diagnostic.related[0].location.line == 0)
    add_excerpt(page, path, diagnostic.location, "", nullptr);
  for (const Related& related : diagnostic.related) {
    if (related.location.line == 0) {
      page.field("--set", related.label);
    } else {
      add_excerpt(page, path, related.location, related.label, std::exchange(shown, &related.location));
    }
  }
  const Location& at = diagnostic.location;
  const bool is_shown = at.op.empty() && at.source == fmt::format("{}:{}", at.path, at.line);
  if (!at.source.empty() && !is_shown)
    page.field("at", at.module.empty() ? node_text(at) : node_text(at) + ", " + at.source);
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

void add_confirmation(Page& page, const Confirmation& confirmation) {
  switch (confirmation.status) {
    case Confirmation::Status::Confirmed: {
      const char* replayed = std::array{"your graph", "our summary of the framework", "your pipeline"}.at(
          static_cast<size_t>(confirmation.replayed));
      page.field("replay",
                 fmt::format("confirmed by {} on {}, in {}{}",
                             confirmation.is_own_check ? "the runner's own check" : "LibTorch", confirmation.device,
                             replayed, confirmation.has_control ? "; what is suggested runs" : ""));
      return page.field("", confirmation.message);
    }
    case Confirmation::Status::NotReproduced:
      return page.field("replay", "not reproduced, which is a bug in shapeproof: " + confirmation.message);
    case Confirmation::Status::NothingToReplay:
      return page.field("replay", "nothing to replay: " + confirmation.message);
    case Confirmation::Status::Unavailable:
      return page.field("replay", "unavailable, so the finding stands unconfirmed: " + confirmation.message);
  }
}

void add_diagnostic(Page& page, const Diagnostic& diagnostic, const std::string& path, bool is_certain) {
  add_heading(page, diagnostic, path);
  std::string_view label = "sizes";
  for (const Worked& size : diagnostic.sizes) {
    if (!diagnostic.involved_dims || size.formula.size() <= kMaxColumnWidth)
      page.field(std::exchange(label, ""), size.formula + " = " + size.number);
  }
  add_steps(page, diagnostic.steps);
  const auto& involved = diagnostic.involved_dims;
  const bool is_always = diagnostic.when == "True";
  if (!diagnostic.when.empty() && !(is_always && involved)) page.field("when", is_always ? "always" : diagnostic.when);
  Sizes sizes = diagnostic.counterexample.value_or(Sizes{});
  std::erase_if(sizes, [&](const auto& size) { return involved && std::ranges::count(*involved, size.first) == 0; });
  if (!sizes.empty()) page.field(involved ? "with" : "smallest", sizes_text(sizes));
  if (!diagnostic.witness.empty()) page.field("data", "every input filled with " + diagnostic.witness);
  if (!diagnostic.nearest.empty()) {
    std::vector<std::string> options;
    std::ranges::transform(diagnostic.nearest, std::back_inserter(options), sizes_text);
    page.field("nearest",
               fmt::format("{} {}", fmt::join(options, " or "), is_certain ? "works" : "passes what could be checked"));
  }
  for (const std::string& help : diagnostic.help) page.field("help", help);
  if (const auto& fix = diagnostic.fix) {
    page.field("fix", fix->summary + " (checked)");
    if (!fix->works_when.empty()) page.field("", fix->works_when);
  }
  if (diagnostic.confirmation) add_confirmation(page, *diagnostic.confirmation);
  page.line();
}

void add_verdict(Page& page, const FileReport& report) {
  page.add(report.path + ": ").add(name_of(report.verdict), ink_of(report.verdict));
  if (report.verdict == Verdict::Skipped) return page.line(" (" + report.scope + ")");
  const std::string pipeline =
      report.pipeline == "onnx" || report.pipeline == report.path ? "" : report.pipeline + ": ";
  page.add(" (" + (report.scope.empty() ? pipeline + ranges_text(report.ranges) : report.scope) + ")");
  page.line(report.assumptions.empty() ? ""
                                       : fmt::format(", assuming that {}", fmt::join(report.assumptions, " and ")));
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

std::string contract_text(const Explanation& explanation) {
  const std::string& condition = explanation.passes_when;
  if (condition == "False") return "works at no size in range";
  if (!explanation.file.has_gaps)
    return condition == "True" ? "works at every size in range" : "works when " + condition;
  return condition == "True" ? "no failure found, but not everything could be checked"
                             : "breaks unless " + condition + "; not everything else could be checked";
}

}  // namespace

std::string to_text(const std::vector<FileReport>& reports, TextStyle style) {
  Page page(style);
  std::array<int, 5> counts{};
  for (const FileReport& report : reports) {
    ++counts.at(static_cast<size_t>(report.verdict));
    for (const Diagnostic& diagnostic : report.diagnostics)
      add_diagnostic(page, diagnostic, report.path, !report.has_gaps);
    if (report.verdict != Verdict::Unreadable) add_verdict(page, report);
    if (!report.diagnostics.empty() && reports.size() > 1) page.line();
  }
  std::vector<std::string> totals;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (counts.at(i) > 0) totals.push_back(fmt::format("{} {}", counts.at(i), name_of(static_cast<Verdict>(i))));
  }
  if (reports.empty()) page.line("found nothing to check");
  if (reports.size() > 1) page.line(fmt::format("{} files: {}", reports.size(), fmt::join(totals, ", ")), Ink::Bold);
  return page.take();
}

std::string to_text(const Diagnostic& diagnostic, const std::string& path, TextStyle style) {
  Page page(style);
  add_heading(page, diagnostic, path);
  return page.take();
}

std::string to_text(const Explanation& explanation, TextStyle style) {
  Page page(style);
  const FileReport& file = explanation.file;
  page.add(file.path + " ").line(contract_text(explanation), Ink::Bold);
  page.field("ranges", ranges_text(file.ranges));
  for (const std::string& assumption : file.assumptions) page.field("assuming", assumption);
  page.line();
  if (explanation.map) add_map(page, *explanation.map);
  for (const Diagnostic& diagnostic : file.diagnostics) add_diagnostic(page, diagnostic, file.path, !file.has_gaps);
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
  page.line(listing.path + " (" + ranges_text(listing.ranges) + ")", Ink::Bold);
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
