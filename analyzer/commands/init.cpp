#include <fmt/format.h>

#include <fstream>

#include "../init/draft.h"
#include "../report/printable.h"
#include "commands.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

void write_new(const fs::path& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text << std::flush)) throw ir::InputError(path.string() + ": cannot write it");
}

}  // namespace

std::string start_project(const fs::path& root, const Declarations& flags) {
  const fs::path settings = (root / Project::kFileName).lexically_normal();
  const fs::path script = (root / Draft::kPipelineName).lexically_normal();
  for (const fs::path& path : {settings, script}) {
    if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored)))
      throw ir::InputError(path.string() + ": it exists already, so nothing was written");
  }
  Draft draft = draft_project(root, find_models(root, flags), flags);
  if (!draft.pipeline.empty()) write_new(script, draft.pipeline);
  write_new(settings, draft.settings);
  draft.remarks.push_back(fmt::format("Wrote {}{}. Next: shapeproof check", settings.string(),
                                      draft.pipeline.empty() ? "" : " and " + script.string()));
  std::string summary;
  for (const std::string& remark : draft.remarks) summary += printable(remark) + "\n";
  return summary;
}

}  // namespace shapeproof
