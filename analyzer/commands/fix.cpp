// `check --fix`: writes the fixes that leave no doubt.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "../diagnostics/unchecked.h"
#include "../system/replace_file.h"
#include "commands.h"
#include "harm.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

// A fix leaves no error, but may bring the next offer to light.
constexpr int kMaxRounds = 4;

/// Gives the reason if the fix was not made.
std::string apply(const Diagnostic& diagnostic, const Fix& fix, const fs::path& checked, const Declarations& flags) {
  if (diagnostic.severity != Severity::Error) return "this is no error";
  if (!fix.is_clear && diagnostic.other_fixes.empty()) return "whether it is what you want is for you to say";
  if (!fix.is_clear)
    return fmt::format("there is a choice; you could also {}",
                       fmt::join(diagnostic.other_fixes | std::views::transform(&Fix::summary), ", or "));
  if (!fix.text) return "the value is not written in a form that can be edited";
  const Fix::Text& text = *fix.text;
  if (!text.aliases.empty())
    return fmt::format("that would change {} too, through a YAML anchor or a reference", fmt::join(text.aliases, ", "));
  if (!config::is_within(config::real_path(text.path), config::bounds_around(checked)))
    return text.path + " is a link to a file outside the project";
  try {
    const config::TextEdit edit{text.begin, text.end, text.replacement};
    if (const auto other = harmed_by({}, text, flags)) return "it would break " + *other;
    const Bytes saved = Bytes::from_disk(text.path);
    if (config::decode_text(saved.view()) != *text.original) return text.path + " has changed since it was checked";
    replace_file(text.path, config::edit_encoded(saved.view(), edit));
    return "";
  } catch (const std::runtime_error& error) {
    return fmt::format("{} cannot be written: {}", text.path, error.what());
  }
}

}  // namespace

std::vector<FileReport> check_and_fix(const std::vector<fs::path>& paths, CheckOptions options) {
  options.edits = Edits::All;
  const FollowUp follow_up = std::exchange(options.follow_up, {});
  std::map<std::string, std::vector<std::string>> applied;
  std::map<std::pair<std::string, std::string>, std::string> refusals;
  std::vector<FileReport> reports;
  bool has_written = true;
  for (int round = 0; round < kMaxRounds && has_written; ++round) {
    reports = check({}, paths, options);
    has_written = false;
    for (const FileReport& report : reports) {
      for (const Diagnostic& diagnostic : report.diagnostics) {
        if (!diagnostic.fix) continue;
        const Fix& fix = *diagnostic.fix;
        const std::string refusal = refusals[{report.path, fix.summary}] =
            apply(diagnostic, fix, report.path, options.flags);
        if (!refusal.empty()) continue;
        applied[report.path].push_back(summary_for(fix, report.path));
        has_written = true;
        // The file's other fixes were made for its old text.
        break;
      }
    }
  }
  options.follow_up = follow_up;
  if (has_written || follow_up.is_wanted()) reports = check({}, paths, options);
  for (const std::string& path : std::views::keys(applied)) {
    // A fix may make a file what it was on the base, which takes it out of the report.
    if (std::ranges::count(reports, path, &FileReport::path) == 0)
      reports.push_back(skipped(path, "it is now as on the base"));
  }
  for (FileReport& report : reports) {
    report.applied = applied[report.path];
    for (Diagnostic& diagnostic : report.diagnostics) {
      const std::string refusal = diagnostic.fix ? refusals[{report.path, diagnostic.fix->summary}] : "";
      if (!refusal.empty()) diagnostic.help.push_back("--fix left it, since " + refusal);
    }
  }
  return reports;
}

}  // namespace shapeproof
