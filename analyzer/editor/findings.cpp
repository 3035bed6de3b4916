#include <algorithm>
#include <charconv>
#include <ranges>

#include "../commands/commands.h"
#include "../diagnostics/suppression.h"
#include "../report/details.h"
#include "../report/phrases.h"
#include "../report/printable.h"
#include "../report/repeats.h"
#include "context.h"
#include "jobs.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::editor {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUnreadable = "unreadable";

/// An editor passes no flags.
std::string for_project_file(std::string help) {
  if (const size_t at = help.find("--python-path"); at != std::string::npos)
    help.replace(at, std::string_view("--python-path").size(), "python-path in shapeproof.yaml");
  const size_t first = help.find("with --dim ");
  if (first == std::string::npos) return help;
  std::string dims;
  for (const auto word : std::views::split(help.substr(first + std::string_view("with ").size()), ' ')) {
    const std::string flag(word.begin(), word.end());
    const size_t equals = flag.rfind('=');
    if (equals != std::string::npos)
      dims += (dims.empty() ? "" : ", ") + flag.substr(0, equals) + ": " + flag.substr(equals + 1);
  }
  return help.substr(0, first) + "in shapeproof.yaml, as dims: {" + dims + "}";
}

size_t number_at(std::string_view text, size_t offset) {
  size_t number = 0;
  std::from_chars(text.begin() + offset, text.end(), number);
  return number;
}

/// An error reads "line 3: cause", after the name of its file if that is not the one checked.
std::optional<Finding> for_error(const Files& files, const fs::path& path, const std::string& error, bool is_checked) {
  constexpr std::string_view kLine = "line ";
  const size_t named = error.find(path.filename().string() + ": " + std::string(kLine));
  const bool is_here = named != std::string::npos || (is_checked && error.starts_with(kLine));
  if (!is_here && !is_checked) return std::nullopt;
  if (!is_here) return Finding{{kUnreadable, Severity::Error, error}, whole_line(files, path, 1)};
  const size_t number = error.find(kLine, named == std::string::npos ? 0 : named) + kLine.size();
  return Finding{{kUnreadable, Severity::Error, error.substr(error.find(": ", number) + 2)},
                 whole_line(files, path, number_at(error, number))};
}

/// One that has no place in this file goes to `home_line`, or is left out if that is 0.
std::optional<Finding> for_diagnostic(const Files& files, const fs::path& path, Diagnostic diagnostic,
                                      const FileReport& report, size_t home_line) {
  diagnostic.message = for_project_file(diagnostic.message);
  std::ranges::transform(diagnostic.help, diagnostic.help.begin(), for_project_file);
  std::vector<std::string> details = detail_lines(diagnostic, report);
  if (diagnostic.location.path.empty()) diagnostic.location.path = report.path;
  std::erase_if(diagnostic.related, [](const Related& related) { return related.location.line == 0; });
  const bool is_at_code = diagnostic.code && diagnostic.code->path == diagnostic.location.path &&
                          diagnostic.code->line == diagnostic.location.line;
  if (diagnostic.code && (!is_at_code || (!report.command.empty() && !is_same_file(diagnostic.code->path, path))))
    diagnostic.related.push_back({*diagnostic.code, "", diagnostic.is_break ? "it fails here" : "it arises here"});
  for (const Location& call : diagnostic.is_break ? diagnostic.stack : std::vector<Location>{}) {
    if (call.path != diagnostic.location.path || call.line != diagnostic.location.line)
      diagnostic.related.push_back({call, "", "called from here"});
  }

  std::vector<Location> places{diagnostic.location};
  for (const Related& related : diagnostic.related) places.push_back(related.location);
  const auto here =
      std::ranges::find_if(places, [&](const Location& at) { return at.line != 0 && is_same_file(at.path, path); });
  if (here == places.end() && home_line == 0) return std::nullopt;
  if (!report.command.empty()) {
    details.push_back("job: " + printable(title_of(report)));
  } else if (!is_same_file(report.path, path)) {
    details.push_back("as part of " + report.path);
  }
  Location location = whole_line(files, path, here != places.end() ? here->line : home_line);
  if (here != places.end() && !here->excerpt.empty()) location.column = here->column;
  if (here != places.end() && here->end_column != 0) location.end_column = here->end_column;
  return Finding{std::move(diagnostic), std::move(location), std::move(details)};
}

std::vector<Finding> findings_in_project_file(const Files& files, const fs::path& path) {
  try {
    open_project(files, path);
  } catch (const ir::InputError& error) {
    if (std::optional<Finding> finding = for_error(files, path, error.what(), true)) return {*finding};
  }
  return {};
}

/// In shapeproof.yaml, all that a job finds stands at its entry.
std::vector<std::optional<Finding>> findings_of_jobs(const Files& files, const fs::path& path, Edits edits) {
  const bool is_listing = path.filename() == Project::kFileName;
  std::vector<std::optional<Finding>> findings;
  std::vector<FileReport> reports;
  std::vector<size_t> home_lines;
  for_each_job_reading(files, path, [&](JobRun& run) {
    const bool is_own = is_same_file(run.job.path, path);
    const size_t entry = is_listing && run.job.listed ? run.job.listed->line : 0;
    if (run.check) {
      suppress(reports.emplace_back(run.check->report(edits)), run.check->declared(), files);
      home_lines.push_back(is_own ? 1 : entry);
    } else if (is_own || !is_listing) {
      findings.push_back(for_error(files, path, run.error, is_own));
    } else {
      findings.emplace_back(Finding{{kUnreadable, Severity::Error, run.job.path.string() + ": " + run.error},
                                    whole_line(files, path, entry)});
    }
    return true;
  });
  if (!is_listing) reports = with_repeats_marked(std::move(reports));
  for (size_t job = 0; job < reports.size(); ++job) {
    for (const Diagnostic& diagnostic : reports[job].diagnostics) {
      // Jobs of two scripts may share a finding, and only one of them pass through this file.
      const auto is_original = [&](const std::optional<Finding>& shown) {
        return shown && shown->diagnostic.rule == diagnostic.rule &&
               shown->diagnostic.location.path == diagnostic.location.path &&
               shown->diagnostic.location.line == diagnostic.location.line;
      };
      const bool is_shown = diagnostic.is_repeat && std::ranges::any_of(findings, is_original);
      if (!is_shown) findings.push_back(for_diagnostic(files, path, diagnostic, reports[job], home_lines[job]));
    }
  }
  return findings;
}

}  // namespace

std::vector<Finding> findings_in(const Files& files, const fs::path& path, Edits edits) {
  const bool is_listing = path.filename() == Project::kFileName;
  std::vector<Finding> findings = is_listing ? findings_in_project_file(files, path) : std::vector<Finding>{};
  const auto add = [&](std::optional<Finding> finding) {
    const auto is_repeat = [&](const Finding& other) {
      return other.location.line == finding->location.line && other.diagnostic.message == finding->diagnostic.message;
    };
    if (finding && std::ranges::none_of(findings, is_repeat)) findings.push_back(std::move(*finding));
  };
  std::ranges::for_each(findings_of_jobs(files, path, edits), add);
  if (is_listing) return findings;
  for (const FileReport& report :
       check(files, files_to_check(files, path),
             {.flags = editor_flags(), .edits = edits, .are_files_named = false, .jobs = 1})) {
    const bool is_checked = is_same_file(report.path, path);
    if (report.verdict == Verdict::Unreadable) add(for_error(files, path, report.error, is_checked));
    for (const Diagnostic& diagnostic : report.diagnostics)
      add(for_diagnostic(files, path, diagnostic, report, is_checked ? 1 : 0));
  }
  return findings;
}

std::optional<Fix::Text> ignoring(const Files& files, const fs::path& path, const Finding& finding) {
  const Location& at = finding.location;
  // The frameworks read no comments in JSON.
  if (config::has_json_name(path) || finding.diagnostic.rule == kUnreadable) return std::nullopt;
  const auto text = std::make_shared<const std::string>(files.text(path));
  const size_t start = config::offset_of(*text, at.line, 1);
  if (std::string_view(*text).substr(0, start).ends_with("\\\n")) return std::nullopt;
  const std::string indent = at.excerpt.substr(0, at.excerpt.find_first_not_of(" \t"));
  const config::TextEdit edit{start, start, indent + "# " + ignore_comment(finding.diagnostic.rule) + "\n"};
  const auto spoils_it = [&](const Finding& other) {
    return other.diagnostic.rule == kUnreadable || other.diagnostic.message == finding.diagnostic.message;
  };
  if (std::ranges::any_of(findings_in(files.with_text(path, edit.applied_to(*text)), path, Edits::Skipped), spoils_it))
    return std::nullopt;
  return Fix::Text{path, text, start, start, edit.text};
}

}  // namespace shapeproof::editor
