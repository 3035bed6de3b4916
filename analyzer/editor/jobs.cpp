#include "jobs.h"

#include <algorithm>
#include <ctime>

#include "../inputs/listed_jobs.h"
#include "context.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::editor {
namespace {

namespace fs = std::filesystem;

// In seconds of CPU time, after which no further job is started. Each edit starts them all anew.
constexpr std::clock_t kPatience = 3;
constexpr std::clock_t kPatienceForFirst = 20;

bool has_words_in(const launch::Command& command, const fs::path& path) {
  return std::ranges::any_of(command.words, [&](const launch::Word& word) {
    return !word.place.path.empty() && is_same_file(word.place.path, path);
  });
}

/// As `--model resnet` names `models/resnet.py`, and `experiment=small` names `experiment/small.yaml`.
bool is_named_by(const launch::Command& command, const fs::path& path) {
  const std::string stem = path.stem();
  return std::ranges::any_of(command.words,
                             [&](const launch::Word& word) { return word.text.find(stem) != std::string::npos; });
}

/// Which files a job reads shows only when it runs. Jobs of one script mostly read the same, so scripts take turns.
std::vector<SelectedFile> likeliest_first(std::vector<SelectedFile> jobs, const fs::path& path) {
  std::map<std::pair<bool, fs::path>, size_t> turns;
  std::multimap<std::pair<bool, size_t>, SelectedFile> ranked;
  for (SelectedFile& job : jobs) {
    const bool is_unlikely = job.command && !is_same_file(job.path, path) && !is_named_by(*job.command, path) &&
                             !has_words_in(*job.command, path);
    const size_t turn = turns[{is_unlikely, job.path}]++;
    ranked.emplace(std::pair(is_unlikely, turn), std::move(job));
  }
  jobs.clear();
  for (auto& [rank, job] : ranked) jobs.push_back(std::move(job));
  return jobs;
}

std::vector<SelectedFile> jobs_around(const Files& files, const fs::path& path, const Declarations& flags) {
  if (path.extension() != ".py" && path.extension() != ".sh" && !config::has_config_name(path)) return {};
  try {
    return likeliest_first(jobs_of(files, open_project(files, path), flags.bounds), path);
  } catch (const ir::InputError&) {
    return {};
  }
}

JobRun run_job(const Files& files, SelectedFile job, const Declarations& flags) {
  if (job.trouble) return {job, nullptr, job.trouble.value_or("")};
  try {
    const Declarations declared = declarations_for(job, open_project(files, job.path), flags);
    auto check = std::make_unique<FileCheck>(files, job.path, declared, true);
    check->analysis();
    return {std::move(job), std::move(check)};
  } catch (const ir::InputError& error) {
    return {std::move(job), nullptr, error.what()};
  }
}

bool has_read(const SelectedFile& job, const Files& watched, const fs::path& path) {
  const auto is_it = [&](const fs::path& opened) {
    return opened.filename() == path.filename() && is_same_file(opened, path);
  };
  return path.filename() == Project::kFileName || std::ranges::any_of(watched.opened(), is_it) ||
         (job.command && has_words_in(*job.command, path));
}

}  // namespace

void for_each_job_reading(const Files& files, const fs::path& path, const std::function<bool(JobRun&)>& visit) {
  const Declarations flags = editor_flags();
  const std::clock_t start = std::clock();
  std::clock_t patience = kPatienceForFirst;
  for (SelectedFile& job : jobs_around(files, path, flags)) {
    if (!job.trouble && std::clock() - start > patience * CLOCKS_PER_SEC) continue;
    const Files watched = files.watched();
    JobRun run = run_job(watched, std::move(job), flags);
    if (!has_read(run.job, watched, path)) continue;
    if (run.check) patience = kPatience;
    if (!visit(run)) return;
  }
}

void for_each_analysis(const Files& files, const fs::path& path,
                       const std::function<bool(const Input&, const Analysis&)>& visit) {
  bool goes_on = true;
  if (path.filename() != Project::kFileName) {
    for_each_job_reading(files, path, [&](JobRun& run) {
      return goes_on = !run.check || visit(*run.check->input(), run.check->analysis());
    });
  }
  for (const Input& input : goes_on ? inputs_for(files, path) : std::vector<Input>{}) {
    try {
      if (!visit(input, Analysis(input))) return;
    } catch (const ir::InputError&) {
      continue;
    }
  }
}

}  // namespace shapeproof::editor
