// The commands, from paths to reports.
#pragma once

#include "../confirm/confirm.h"
#include "../inputs/declarations.h"
#include "../report/report.h"
#include "../verdict/edits.h"
#include "../verdict/variation.h"

namespace shapeproof {

/// What to do with each counterexample.
struct FollowUp {
  std::optional<ConfirmOptions> confirm{};
  bool wants_repro = false;
  bool wants_replay = false;

  bool is_wanted() const { return confirm || wants_repro || wants_replay; }
};

struct CheckOptions {
  Declarations flags{};
  FollowUp follow_up{};
  Edits edits = Edits::Best;
  /// If not, a file is treated as a folder walk would treat it. An editor has all kinds open.
  bool are_files_named = true;
  std::string base{};  ///< A git revision. If given, only what is new since then is reported.
  size_t jobs = 0;     ///< How many files to check at once; 0 for one a core. Watched files need 1.
  std::vector<std::filesystem::path> outputs{};  ///< Files that the caller is going to write.
  std::vector<launch::Command> commands{};       ///< If there are any, the paths are their scripts.
  launch::Words typed{};                         ///< What starts them. A base reads these words anew.
};

/// Named files come first, in their order, then what the folders hold. An unreadable file gets a report too.
/// Throws ir::InputError only if the base cannot be read, and std::runtime_error if it has read one of the outputs.
std::vector<FileReport> check(const Files& files, const std::vector<std::filesystem::path>& paths,
                              const CheckOptions& options);
/// Writes each fix that is the one clear choice, and reports what is left.
std::vector<FileReport> check_and_fix(const std::vector<std::filesystem::path>& paths, CheckOptions options);

/// These throw ir::InputError.
Explanation explain(const std::filesystem::path& path, const Declarations& flags,
                    const std::vector<VaryRequest>& requests);
ShapeListing list_shapes(const std::filesystem::path& path, const Declarations& flags);

std::vector<PipelineEntry> list_pipelines();

/// Writes a first shapeproof.yaml into a folder, with jobs or else a pipeline, and says what it did.
/// Throws ir::InputError.
std::string start_project(const std::filesystem::path& root, const Declarations& flags);
/// A few command lines that would check the launch commands found in a folder. None has been tried.
std::vector<std::string> suggest_checks(const std::filesystem::path& folder, const Declarations& flags);

}  // namespace shapeproof
