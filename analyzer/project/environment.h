// Finds the Python environment that a script would run in, from the names of folders. Nothing is executed.
#pragma once

#include <filesystem>
#include <vector>

#include "tracked.h"

namespace shapeproof {

/// Tells what the user has put on the disk from what a checkout may have, which must not lead out of the project.
class Checkout {
 public:
  /// A real path: the git repository, or else the project's root.
  explicit Checkout(std::filesystem::path top) : top_(std::move(top)) {}

  const std::filesystem::path& top() const { return top_; }
  bool may_have_brought(const std::filesystem::path& path) const;
  /// Whether a file or link may have us read from a folder.
  bool lets_lead(const std::filesystem::path& from, const std::filesystem::path& folder) const;

 private:
  std::filesystem::path top_;
  Tracked tracked_;
};

/// The program that a command starts, such as `.venv/bin/python`.
struct NamedProgram {
  std::filesystem::path path{};  ///< Empty if the command leaves it to PATH.
  bool is_from_file = false;     ///< Which a stranger may have written.
};

/// The real paths of the folders that pip fills, in Python's order. Empty if no environment is found.
/// Throws ir::InputError if SHAPEPROOF_ENVIRONMENT names none.
std::vector<std::filesystem::path> find_site_folders(const std::filesystem::path& script, const NamedProgram& program,
                                                     const Checkout& checkout);

}  // namespace shapeproof
