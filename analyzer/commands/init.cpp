#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "../init/draft.h"
#include "../init/job_draft.h"
#include "../report/printable.h"
#include "commands.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void write_new(const fs::path& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text << std::flush)) throw ir::InputError(path.string() + ": cannot write it");
}

void require_absent(const fs::path& path) {
  if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored)))
    throw ir::InputError(path.string() + ": it exists already, so nothing was written");
}

/// A pipeline drifts from the real script, so there is one only where no real command will do.
Draft draft_with_jobs(const fs::path& root, const Declarations& flags) {
  const std::vector<Trial> trials = try_launches(root, find_launches(root, flags), flags);
  const bool has_jobs = std::ranges::count(trials, Trial::Result::Proved, &Trial::result) > 0;
  Draft draft = has_jobs ? Draft{"version: 1\n"} : draft_project(root, find_models(root, flags), flags);
  draft.settings += jobs_section(trials);
  const std::vector<std::string> remarks = remarks_on(trials);
  draft.remarks.insert(draft.remarks.begin(), remarks.begin(), remarks.end());
  return draft;
}

}  // namespace

std::string start_project(const fs::path& root, const Declarations& flags) {
  const fs::path settings = (root / Project::kFileName).lexically_normal();
  const fs::path script = (root / Draft::kPipelineName).lexically_normal();
  require_absent(settings);
  Draft draft = draft_with_jobs(root, flags);
  if (!draft.pipeline.empty()) {
    require_absent(script);
    write_new(script, draft.pipeline);
  }
  write_new(settings, draft.settings);
  draft.remarks.push_back(fmt::format("Wrote {}{}. Next: shapeproof check", settings.string(),
                                      draft.pipeline.empty() ? "" : " and " + script.string()));
  std::string summary;
  for (const std::string& remark : draft.remarks) summary += printable(remark) + "\n";
  return summary;
}

std::vector<std::string> suggest_checks(const fs::path& folder, const Declarations& flags) {
  constexpr size_t kMaxSuggestions = 3;
  std::vector<std::string> lines;
  for (const FoundLaunch& found : find_launches(folder, flags)) {
    if (!found.obstacle.empty() || lines.size() == kMaxSuggestions) break;
    const std::string check = "shapeproof check -- " + typed_form(found);
    const std::string start = config::real_path(folder / found.folder).lexically_proximate(config::real_path("."));
    lines.push_back(start == "." ? check : fmt::format("(cd {} && {})", launch::spelled({start}), check));
  }
  return lines;
}

}  // namespace shapeproof
