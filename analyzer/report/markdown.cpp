// GitHub-flavoured Markdown, for a job summary or a comment.
// Users' text appears only as code: a backslash stops Markdown, but not @mentions, #references or :emoji:.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "phrases.h"
#include "review.h"
#include "text.h"

namespace shapeproof {
namespace {

/// GitHub drops a summary of over 1 MiB. These leave room for the rest.
constexpr size_t kMaxFindingsBytes = 800'000;
constexpr size_t kMaxTableBytes = 200'000;
constexpr size_t kMaxBlockLength = 16'000;
constexpr size_t kMaxSpanLength = 1000;
/// A longer table is folded away.
constexpr size_t kMaxOpenRows = 20;

constexpr std::array kTitles{"Error", "Warning", "Note"};
constexpr std::array kWorstFirst{Verdict::Breaks, Verdict::Unreadable, Verdict::Unknown, Verdict::Proved,
                                 Verdict::Skipped};

/// The shortest run of backticks that `text` does not have. Renderers give up on long ones.
std::string delimiter_for(std::string_view text) {
  std::set<size_t> runs;
  for (size_t start = text.find('`'); start != std::string_view::npos;) {
    const size_t end = std::min(text.find_first_not_of('`', start), text.size());
    runs.insert(end - start);
    start = text.find('`', end);
  }
  std::string delimiter = "`";
  while (runs.contains(delimiter.size())) delimiter += '`';
  return delimiter;
}

std::string code(std::string_view text) {
  const std::string shown = shortened(printable(text), kMaxSpanLength);
  if (shown.empty()) return "";
  const bool needs_padding = shown.find('`') != std::string::npos;
  return fmt::format("{0}{1}{2}{1}{0}", delimiter_for(shown), needs_padding ? " " : "", shown);
}

/// A bar ends a table's cell, even inside code.
std::string cell(std::string_view markdown) {
  std::string escaped;
  for (const char c : markdown) escaped += c == '|' ? "\\|" : std::string(1, c);
  return escaped;
}

std::string section_for(const Annotation& annotation, const FileReport& report) {
  const Diagnostic& diagnostic = annotation.diagnostic;
  const Location& at = diagnostic.location;
  if (lists_unreached(report))
    return fmt::format("- {} in {}: {}\n\n", kTitles.at(static_cast<size_t>(diagnostic.severity)),
                       code(fmt::format("{}:{}", at.path, at.line)), code(diagnostic.message));
  const std::optional<Detail> subject = subject_of(diagnostic, report);
  std::string text = to_text(diagnostic, report, {});
  text = shortened(text.substr(0, text.find_last_not_of('\n') + 1), kMaxBlockLength);
  // Only a line of nothing but backticks could end the block, and each of these opens with a label or an indent.
  return fmt::format("### {} in {}\n\n{}```text\n{}\n```\n\n", kTitles.at(static_cast<size_t>(diagnostic.severity)),
                     code(at.line == 0 ? at.path : fmt::format("{}:{}", at.path, at.line)),
                     subject ? fmt::format("{}: {}\n\n", subject->label, code(subject->text)) : "", text);
}

std::string row_for(const FileReport& report) {
  std::vector<std::string> notes;
  if (report.verdict != Verdict::Unreadable) notes.push_back(code(scope_text(report)));
  for (const std::string& assumption : report.assumptions) notes.push_back("assuming that " + code(assumption));
  if (std::string left_out = left_out_text(report); !left_out.empty()) notes.push_back(std::move(left_out));
  for (const std::string& edit : report.applied) notes.push_back("fixed: " + code(edit));
  const bool is_bad = report.verdict == Verdict::Breaks || report.verdict == Verdict::Unreadable;
  return fmt::format("| {0} | {1}{2}{1} | {3} |\n", cell(code(title_of(report))), is_bad ? "**" : "",
                     name_of(report.verdict), cell(fmt::to_string(fmt::join(notes, "<br>"))));
}

/// As many items as fit in `room` bytes, then a count of the others.
template <class Item, class Show>
std::string as_many_as_fit(const std::vector<Item>& items, size_t room, std::string_view noun, const Show& show) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string next = show(items[i]);
    if (text.size() + next.size() > room)
      return fmt::format("{}\nThere is no room for {}.\n\n", text, counted(items.size() - i, noun));
    text += next;
  }
  return text;
}

std::string table_of(std::vector<FileReport> files) {
  std::erase_if(files, lists_unreached);
  if (files.empty()) return "";
  const bool has_jobs = std::ranges::any_of(files, [](const FileReport& file) { return !file.command.empty(); });
  std::ranges::stable_sort(files, {},
                           [](const FileReport& file) { return std::ranges::find(kWorstFirst, file.verdict); });
  std::string table = fmt::format("| {} | Verdict | Covers |\n|---|---|---|\n", has_jobs ? "Job or file" : "File") +
                      as_many_as_fit(files, kMaxTableBytes, "more file", row_for);
  if (files.size() <= kMaxOpenRows) return table;
  return fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n", counted(files.size(), "file"), table);
}

}  // namespace

std::string to_markdown(const Review& review) {
  std::vector<Annotation> findings = review.annotations;
  const auto unreached = std::ranges::stable_partition(
      findings, [&](const Annotation& annotation) { return !lists_unreached(review.files[annotation.file]); });
  const auto section = [&](const Annotation& annotation) {
    const bool opens_list = !unreached.empty() && &annotation == &unreached.front();
    return (opens_list ? "### Changes that no job reaches\n\n" : "") +
           section_for(annotation, review.files[annotation.file]);
  };
  return fmt::format("## shapeproof: {}\n\n{}\n\n{}{}", findings_text(review), fmt::join(remarks_on(review), "; "),
                     as_many_as_fit(findings, kMaxFindingsBytes, "more finding", section), table_of(review.files));
}

}  // namespace shapeproof
