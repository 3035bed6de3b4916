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
  bool is_standard = false;  ///< One of CPython's own modules: embedded and installed, and as exact as the user's code.

  /// Whether it is Python or PyTorch to the user. No report shows its lines, and a call into it gives up as a whole.
  bool is_hidden() const { return is_modelled || is_standard; }
};

}  // namespace shapeproof::python
