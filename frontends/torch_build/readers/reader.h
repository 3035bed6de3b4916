#pragma once

#include <functional>

#include "../plan.h"

namespace shapeproof::torch_build {

struct Source {
  std::filesystem::path path;
  std::string text;
};

/// The files of one check, and the limits that hold for all of them together. What is past a limit throws
/// ir::InputError.
class Reader {
 public:
  Reader(Files files, const std::filesystem::path& first);

  using Read = std::function<void(const Source&)>;
  /// Throws ir::InputError if the file cannot be read, or lies outside the project.
  void read(const std::filesystem::path& path, const Read& read);
  /// For a file that another one names. Returns why it could not be read, if so.
  std::optional<std::string> follow(const std::filesystem::path& path, const Read& read);

  bool has_file(const std::filesystem::path& path) const { return files_.is_file(path); }
  /// A private lock file is one machine's, and says nothing of what the project installs.
  bool has_public_file(const std::filesystem::path& path) const {
    return has_file(path) && files_.access(path) == config::Access::Text;
  }
  /// The folder of a file, and those above it in the project.
  std::vector<std::filesystem::path> folders_around(const std::filesystem::path& file) const;

  /// Gives a requirement its place, and adds it to a list.
  Requirement& add(std::vector<Requirement>& list, Requirement requirement, const Source& source, size_t line);
  /// Counts text that was made, as by expanding a variable, like text that was included.
  void spend(size_t bytes);

  /// Whether any text that was read has the word.
  bool has_met_torch() const { return has_met_torch_; }

 private:
  Files files_;
  config::Bounds bounds_;
  std::vector<std::filesystem::path> open_;
  size_t reads_ = 0;
  size_t spent_ = 0;
  size_t requirements_ = 0;
  bool has_met_torch_ = false;
};

}  // namespace shapeproof::torch_build
