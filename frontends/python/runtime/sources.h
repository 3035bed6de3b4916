// Finds and parses modules. This is the interpreter's only access to files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "../syntax/tree.h"
#include "shapeproof/frontends/files.h"

namespace shapeproof::python {

struct Source {
  std::string path;
  Node body{};
  bool is_library = false;   ///< Part of our model of Python and PyTorch, and so possibly incomplete.
  bool is_embedded = false;  ///< Not a file that the user can open.
  std::vector<std::filesystem::path> folders{};  ///< Of a package.
};

/// A file that is compiled into the program, by its path under `frontends/`.
std::optional<std::string_view> embedded_file(std::string_view path);

class Sources {
 public:
  /// A built-in pipeline imports its neighbours, and a user's what lies in `folders`.
  Sources(Files disk, std::vector<std::filesystem::path> folders, bool has_pipelines)
      : disk_(std::move(disk)), folders_(std::move(folders)), has_pipelines_(has_pipelines) {}

  /// These throw ir::InputError. Null if there is no such module.
  const Source* find(const std::string& module);
  const Source& read(const std::filesystem::path& path);

 private:
  const Source* search(const std::string& module);

  Files disk_;
  std::vector<std::filesystem::path> folders_;
  bool has_pipelines_;
  std::map<std::string, const Source*> modules_;
  std::map<std::filesystem::path, Source> files_;
};

}  // namespace shapeproof::python
