// Which of a project's Python code a run has reached.
#pragma once

#include <cstdint>

#include "shapeproof/frontends/files.h"

namespace shapeproof::pipeline {

/// The line and the column at which a statement stands.
using Position = std::pair<uint32_t, uint32_t>;

/// The statements that were executed in some case, by the paths of their files.
using Coverage = std::map<std::string, std::set<Position>>;

/// A stretch of a file's lines, up to the next one's first, and the statement that must run for them to have been
/// tried.
struct Stretch {
  size_t first_line;
  Position statement;
  std::string function{};  ///< As in `Model.forward`. Empty outside any function.
  Position definition{};   ///< Of that function.
  bool is_idle = false;    ///< A docstring, a `raise` or the like, which a healthy run need not reach.
};

/// In the order of the file. Throws ir::InputError.
std::vector<Stretch> stretches_of(const Files& files, const std::filesystem::path& path);

}  // namespace shapeproof::pipeline
