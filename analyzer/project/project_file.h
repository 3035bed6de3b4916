#pragma once

#include "jobs.h"
#include "settings.h"
#include "shapeproof/frontends/effects.h"
#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/patterns.h"

namespace shapeproof {

/// The content of `shapeproof.yaml`, checked.
struct ProjectFile {
  /// The top level, or one entry of `overrides:`.
  struct Section {
    std::optional<Patterns> files{};  ///< Absent for the top level, which is for every file.
    Settings settings{};
    // A section can set these to nothing, which differs from leaving them out.
    bool sets_gpus = false;
    bool sets_pipeline = false;
    bool sets_python_paths = false;
    bool sets_data_paths = false;
  };

  std::vector<Section> sections{};
  std::vector<WrittenName> file_patterns{};  ///< Of all the sections, less those that start with `!`.
  Patterns excluded{};
  std::vector<ListedJob> jobs{};
  std::vector<std::filesystem::path> scripts{};
  std::vector<EffectRow> effects{};
};

/// Throws ir::InputError, with the line and the cause.
ProjectFile read_project_file(const Files& files, const std::filesystem::path& path);

}  // namespace shapeproof
