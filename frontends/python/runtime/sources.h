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
  bool is_library = false;    ///< Part of our model of Python and PyTorch, and so possibly incomplete.
  bool is_embedded = false;   ///< Not a file that the user can open.
  bool is_installed = false;  ///< From a folder of libraries, and not part of the user's project.
  std::vector<std::filesystem::path> folders{};  ///< Of a package.
};

/// The files that are compiled into the program, by their paths under `frontends/`. A module that we run is packed.
const std::map<std::string_view, std::string_view>& embedded_files();

/// Otherwise each is unpacked when it is first imported.
void unpack_embedded_modules();

class Sources {
 public:
  /// A built-in pipeline imports its neighbours, and a user's what lies in `folders`. The first is the script's
  /// and the second the project's root. One outside that root, or one that pip has filled, has installed libraries.
  Sources(Files disk, std::vector<std::filesystem::path> folders, bool has_pipelines)
      : disk_(std::move(disk)), folders_(std::move(folders)), has_pipelines_(has_pipelines) {}

  /// These throw ir::InputError. Null if there is no such module.
  const Source* find(const std::string& module);
  const Source& read(const std::filesystem::path& path);

  // These parse nothing.
  bool exists(const std::string& module);
  bool is_installed(const std::string& module);
  bool is_installed_package(const std::string& module);
  /// Whether the text of an installed module has this word. False if it cannot be read.
  bool mentions(const std::string& module, std::string_view word);

 private:
  struct Place {
    std::filesystem::path file{};  ///< Empty for a package without `__init__.py`.
    std::vector<std::filesystem::path> folders{};
    bool is_installed = false;
    std::optional<std::string> text{};  ///< Once mentions() has read it.
  };

  /// Null if it is not on the disk, or if an embedded module comes first.
  Place* locate(const std::string& module);
  std::optional<Place> search(const std::string& module);
  bool is_in_project(const std::filesystem::path& folder) const;
  const Source* parse_module(const std::string& module);

  Files disk_;
  std::vector<std::filesystem::path> folders_;
  bool has_pipelines_;
  std::map<std::string, std::optional<Place>> places_;
  std::map<std::string, const Source*> modules_;
  std::map<std::filesystem::path, Source> files_;
};

}  // namespace shapeproof::python
