#pragma once

#include <filesystem>

#include "../syntax/tree.h"

namespace shapeproof::python {

/// A parsed module, and where it is from.
struct Source {
  std::string path;
  Node body{};
  bool is_modelled = false;   ///< From models/, which stands for Python and PyTorch and may be incomplete.
  bool is_embedded = false;   ///< Not a file that the user can open.
  bool is_installed = false;  ///< From a folder of libraries, and not part of the user's project.
  std::vector<std::filesystem::path> folders{};  ///< Of a package.
  bool is_bare_folder = false;                   ///< A package without `__init__.py`.
};

}  // namespace shapeproof::python
