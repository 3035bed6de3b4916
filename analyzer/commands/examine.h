// The part of `check` that each file goes through by itself, beside the others.
#pragma once

#include "../base/change.h"
#include "../inputs/selection.h"
#include "commands.h"
#include "input_guard.h"

namespace shapeproof {

/// What the files of one `check` share.
struct CheckRun {
  const Files& files;
  const CheckOptions& options;
  const Change* change;  ///< Null without a base.
  const Declarations& flags;
  const InputGuard& guard;
  Projects& projects;
};

struct Examined {
  SelectedFile file{};
  FileReport report{};
  Declarations declared{};
  std::vector<std::filesystem::path> parts{};  ///< The real paths of the other files that it composes.
  bool is_reached = true;                      ///< By the change, if there is a base.
  bool lacked_memory = false;                  ///< Which the files that were checked beside it may have had.
  bool is_input = false;                       ///< And not just a file that the walk had a look at.
  Files files{};                               ///< That it was read through.
  pipeline::Coverage coverage{};               ///< Only with a base.
};

/// One for each file, in their order. Whatever goes wrong with a file ends up in its report.
std::vector<Examined> examine_all(const CheckRun& run, const std::vector<SelectedFile>& files);

}  // namespace shapeproof
