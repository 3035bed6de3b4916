#include "missed_code.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "../report/rules.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof {
namespace {

using pipeline::Position;
using pipeline::Stretch;

constexpr size_t kMaxListed = 8;

/// Nothing for a line without code.
std::optional<size_t> indent_of(std::string_view line) {
  const size_t indent = line.find_first_not_of(" \t");
  return indent == std::string_view::npos || line[indent] == '#' ? std::nullopt : std::optional(indent);
}

std::string listed(const std::vector<std::string>& items) {
  return fmt::format("{}{}", fmt::join(items | std::views::take(kMaxListed), ", "),
                     items.size() > kMaxListed ? fmt::format(" and {} more", items.size() - kMaxListed) : "");
}

/// "line 3", or "lines 3-5, 9".
std::string lines_text(const std::vector<size_t>& lines) {
  std::vector<std::string> runs;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    runs.push_back(first == last ? std::to_string(lines[first]) : fmt::format("{}-{}", lines[first], lines[last]));
  }
  return (lines.size() == 1 ? "line " : "lines ") + listed(runs);
}

/// What was changed and not run in one function, or outside them all.
struct Missed {
  std::string function;
  bool is_called;
  std::vector<size_t> lines{};
};

class MissedCode {
 public:
  MissedCode(std::vector<Stretch> stretches, const std::set<Position>& run)
      : stretches_(std::move(stretches)), run_(run) {
    for (const Stretch& stretch : stretches_) {
      if (stretch.function.empty() || run.contains(stretch.statement)) called_.insert(stretch.definition);
    }
  }

  void note_changed(size_t line) {
    for (const Stretch& stretch : at(line)) {
      if (!stretch.is_idle && !run_.contains(stretch.statement)) return add(stretch, line);
    }
  }

  /// What is gone cannot run, but the function that has lost it should.
  void note_removed(size_t line_before, size_t indent) {
    for (const Stretch& stretch : at(line_before)) {
      if (indent > stretch.definition.second && !called_.contains(stretch.definition)) return add(stretch, line_before);
    }
  }

  const std::map<Position, Missed>& by_definition() const { return missed_; }

 private:
  /// Several statements may start on one line.
  std::span<const Stretch> at(size_t line) const {
    const auto end = std::ranges::upper_bound(stretches_, line, {}, &Stretch::first_line);
    if (end == stretches_.begin()) return {};
    return {std::ranges::lower_bound(stretches_, (end - 1)->first_line, {}, &Stretch::first_line), end};
  }

  void add(const Stretch& stretch, size_t line) {
    missed_.try_emplace(stretch.definition, stretch.function, called_.contains(stretch.definition))
        .first->second.lines.push_back(line);
  }

  std::vector<Stretch> stretches_;
  const std::set<Position>& run_;
  std::set<Position> called_;
  std::map<Position, Missed> missed_;
};

std::string message_for(const Missed& missed) {
  if (!missed.is_called) return fmt::format("no job calls {}, which has changed", missed.function);
  return fmt::format("no job runs the changed {}{}", lines_text(missed.lines),
                     missed.function.empty() ? "" : " of " + missed.function);
}

std::string message_for_whole_file(const std::map<Position, Missed>& all) {
  std::vector<std::string> names;
  for (const Missed& missed : std::views::values(all))
    names.push_back(missed.function.empty() ? "its top level" : missed.function);
  return "no job imports this file, which has changes in " + listed(names);
}

/// A file that does not compile has no functions to name.
std::optional<std::vector<Stretch>> stretches_if_compiles(const Files& files, const std::filesystem::path& path) {
  try {
    return pipeline::stretches_of(files, path);
  } catch (const ir::InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Diagnostic> notes_on_missed_code(const Files& files, const std::filesystem::path& path,
                                             const std::vector<Hunk>& hunks, const std::set<Position>& run) {
  const std::string text = files.text(path);
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto note_at = [&](size_t number, std::string message, std::string function) {
    const std::string_view line = lines[std::clamp<size_t>(number, 1, lines.size()) - 1];
    return Diagnostic{std::string(kUnreachedChange),
                      Severity::Note,
                      std::move(message),
                      {.module = std::move(function),
                       .line = number,
                       .column = indent_of(line).value_or(0) + 1,
                       .excerpt = std::string(line),
                       .path = path}};
  };
  std::optional<std::vector<Stretch>> stretches = stretches_if_compiles(files, path);
  if (hunks.empty()) return {};
  if (!stretches) return {note_at(hunks.front().first_line, "no job runs this file, which does not compile", "")};
  MissedCode code(std::move(*stretches), run);
  for (const Hunk& hunk : hunks) {
    for (size_t line = hunk.first_line; line < hunk.first_line + hunk.count && line <= lines.size(); ++line) {
      if (indent_of(lines[line - 1])) code.note_changed(line);
    }
    const auto removed =
        std::ranges::find_if(hunk.removed, [](const std::string& line) { return indent_of(line).has_value(); });
    if (hunk.count == 0 && removed != hunk.removed.end() && hunk.first_line <= lines.size() + 1)
      code.note_removed(hunk.first_line - 1, indent_of(*removed).value_or(0));
  }

  std::vector<Diagnostic> notes;
  for (const Missed& missed : std::views::values(code.by_definition())) {
    if (run.empty()) return {note_at(missed.lines.front(), message_for_whole_file(code.by_definition()), "")};
    notes.push_back(note_at(missed.lines.front(), message_for(missed), missed.function));
  }
  std::ranges::sort(notes, {}, [](const Diagnostic& note) { return note.location.line; });
  return notes;
}

}  // namespace shapeproof
