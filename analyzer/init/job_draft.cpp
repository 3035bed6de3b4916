#include "job_draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "../report/printable.h"
#include "shapeproof/frontends/split.h"

namespace shapeproof {
namespace {

using Result = Trial::Result;

constexpr size_t kMaxUntriedShown = 10;

std::string as_comment(std::string_view lines) {
  std::string text;
  for (const std::string_view line : split(lines, '\n')) {
    if (!line.empty()) text += "  # " + printable(std::string(line.substr(2))) + "\n";
  }
  return text;
}

std::string line_for(const FoundLaunch& launch) {
  return fmt::format("  {}  ({}{})", typed_form(launch), launch.source,
                     launch.folder.empty() ? "" : ", from " + launch.folder.string() + "/");
}

}  // namespace

std::string jobs_section(const std::vector<Trial>& trials) {
  std::vector<std::vector<FoundLaunch>> entries;
  std::string broken;
  for (const auto& [launch, result, reason] : trials) {
    if (result == Result::Breaks)
      broken += as_comment("  It breaks: " + printable(reason) + "\n" + job_entry({launch}));
    if (result != Result::Proved) continue;
    const auto same = std::ranges::find_if(entries, [&](const std::vector<FoundLaunch>& entry) {
      return entry[0].run == launch.run && entry[0].folder == launch.folder;
    });
    (same != entries.end() ? *same : entries.emplace_back()).push_back(launch);
  }
  std::ranges::stable_sort(entries, {}, [](const std::vector<FoundLaunch>& entry) { return entry[0].folder; });
  std::string text;
  for (const std::vector<FoundLaunch>& entry : entries) text += job_entry(entry);
  return text.empty() && broken.empty() ? "" : "jobs:\n" + text + broken;
}

std::vector<std::string> remarks_on(const std::vector<Trial>& trials) {
  constexpr auto kHeadings = std::to_array<std::pair<Result, const char*>>({
      {Result::Proved, "These commands are proved, and are now jobs:"},
      {Result::Breaks, "These break. They are written down as comments, for when they are mended:"},
      {Result::Undecided, "These are left out:"},
      {Result::NotTried, "These were not tried:"},
  });
  std::vector<std::string> lines;
  for (const auto& [result, heading] : kHeadings) {
    size_t count = 0;
    for (const Trial& trial : trials) {
      if (trial.result != result) continue;
      if (++count == 1) lines.emplace_back(heading);
      if (result == Result::NotTried && count > kMaxUntriedShown) continue;
      lines.push_back(line_for(trial.launch));
      if (!trial.reason.empty()) lines.push_back("      " + trial.reason);
    }
    if (result == Result::NotTried && count > kMaxUntriedShown)
      lines.push_back(fmt::format("  and {} more", count - kMaxUntriedShown));
  }
  if (std::ranges::any_of(trials,
                          [](const Trial& trial) { return trial.result == Result::NotTried && trial.reason.empty(); }))
    lines.emplace_back(
        "Only a few commands of each script are tried, and only for a minute. Add others under `jobs:`.");
  if (!lines.empty()) lines.emplace_back();
  return lines;
}

}  // namespace shapeproof
