#include "trials.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <algorithm>
#include <chrono>
#include <ranges>

#include "../diagnostics/coverage.h"
#include "../diagnostics/file_check.h"
#include "../diagnostics/unchecked.h"
#include "../inputs/listed_jobs.h"
#include "../system/parallel.h"
#include "../system/worker.h"
#include "yaml_text.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;
using Result = Trial::Result;

constexpr size_t kMaxTrials = 48;
constexpr size_t kMaxTrialsOfScript = 6;
constexpr size_t kMaxTrialsAtOnce = 8;
constexpr unsigned kCpuSecondsOfTrial = 15;
constexpr std::chrono::seconds kTimeToStartTrials{60};

using TrialAnswer = std::pair<Result, std::string>;

std::string first_complaint(const FileReport& report) {
  const auto found = std::ranges::min_element(report.diagnostics, {}, &Diagnostic::severity);
  if (found == report.diagnostics.end()) return report.scope;
  const Location& place = found->code.value_or(found->location);
  const std::string& path = place.path.empty() ? report.path : place.path;
  return place.line == 0 ? found->message : fmt::format("{}:{}: {}", path, place.line, found->message);
}

/// Just as `check` will, once it is written down.
TrialAnswer examine_launch(const fs::path& root, const FoundLaunch& launch, const Declarations& flags) {
  const Files files = Files().with_text(root / Project::kFileName, "jobs:\n" + job_entry({launch}));
  const Project project = open_project(files, root, flags.bounds);
  bool has_tensors = false;
  for (const SelectedFile& job : jobs_of(files, project, flags.bounds)) {
    if (job.trouble) return {Result::Undecided, *job.trouble};
    const Declarations declared = declarations_for(job, open_project(files, job.path, flags.bounds), flags);
    FileCheck check(files, job.path, declared, true);
    const FileReport report = check.report(Edits::Skipped);
    if (std::ranges::count(report.diagnostics, Severity::Error, &Diagnostic::severity) > 0)
      return {Result::Breaks, first_complaint(report)};
    if (report.verdict == Verdict::Skipped) continue;
    if (report.verdict == Verdict::Breaks) return {Result::Breaks, first_complaint(report)};
    if (report.verdict != Verdict::Proved) return {Result::Undecided, first_complaint(report)};
    has_tensors |= coverage_of(check.analysis()).operations > 0;
  }
  return has_tensors ? TrialAnswer{Result::Proved, ""}
                     : TrialAnswer{Result::Undecided, "it makes no tensor, so there is little to check"};
}

std::unique_ptr<Worker> start_trial(const fs::path& root, const FoundLaunch& launch, const Declarations& flags) {
  const auto work = [&] {
    auto [result, reason] = examine_launch(root, launch, flags);
    std::erase(reason, '\0');
    return static_cast<char>('0' + static_cast<int>(result)) + reason;
  };
  return std::make_unique<Worker>(work, cause_of, kCpuSecondsOfTrial);
}

/// Waits until one of them has something to say, and drops those that are done.
void collect_trials(std::map<Trial*, std::unique_ptr<Worker>>& running) {
  std::vector<pollfd> waits;
  for (const auto& worker : std::views::values(running)) waits.push_back({worker->descriptor(), POLLIN, 0});
  poll(waits.data(), waits.size(), -1);
  auto entry = running.begin();
  for (const pollfd& wait : waits) {
    const std::optional<Worker::Outcome> outcome = wait.revents != 0 ? entry->second->collect() : std::nullopt;
    if (!outcome) {
      ++entry;
      continue;
    }
    const bool has_result = !outcome->result.empty();
    entry->first->result = has_result ? static_cast<Result>(outcome->result[0] - '0') : Result::Undecided;
    entry->first->reason = has_result ? outcome->result.substr(1) : outcome->trouble;
    entry = running.erase(entry);
  }
}

}  // namespace

std::vector<Trial> try_launches(const fs::path& root, const std::vector<FoundLaunch>& launches,
                                const Declarations& flags) {
  std::vector<Trial> trials;
  trials.reserve(launches.size());
  for (const FoundLaunch& launch : launches) trials.push_back({launch, Result::NotTried, launch.obstacle});

  const auto deadline = std::chrono::steady_clock::now() + kTimeToStartTrials;
  std::map<Trial*, std::unique_ptr<Worker>> running;
  std::map<fs::path, size_t> of_script;
  size_t started = 0;
  for (Trial& trial : trials) {
    const FoundLaunch& launch = trial.launch;
    if (!launch.obstacle.empty() || (launch.experiment.empty() && ++of_script[launch.script] > kMaxTrialsOfScript))
      continue;
    while (running.size() >= std::min(usable_cores(), kMaxTrialsAtOnce)) collect_trials(running);
    if (++started > kMaxTrials || std::chrono::steady_clock::now() > deadline) break;
    running.emplace(&trial, start_trial(root, launch, flags));
  }
  while (!running.empty()) collect_trials(running);
  return trials;
}

std::string job_entry(const std::vector<FoundLaunch>& launches) {
  const FoundLaunch& first = launches.front();
  std::string text = "  - run: " + yaml_text(first.run) + "\n";
  if (!first.folder.empty()) text += "    folder: " + yaml_text(first.folder) + "\n";
  if (first.experiment.empty()) return text;
  text += "    matrix:\n      experiment:\n";
  for (const FoundLaunch& launch : launches) text += "        - " + yaml_text(launch.experiment) + "\n";
  return text;
}

}  // namespace shapeproof
