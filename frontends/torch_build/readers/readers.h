// One reader for each kind of file. Each throws ir::InputError on a syntax error.
#pragma once

#include <map>
#include <set>

#include "reader.h"

namespace shapeproof::torch_build {

std::vector<Plan> plans_in_conda_environment(Reader& reader, const Source& source);
std::vector<Plan> plans_in_dockerfile(Reader& reader, const Source& source);
std::vector<Plan> plans_in_notebook(Reader& reader, const Source& source);

/// What a package or an application declares.
struct Metadata {
  /// Holds what any extra may have, where their names are computed.
  static constexpr const char* kAnyExtra = "*";

  Step step{};  ///< Without any extra.
  /// By normal_name(). A group of dependencies counts as one.
  std::map<std::string, std::vector<Requirement>> extras{};
  std::multimap<std::string, std::string> included_extras{};
  Python python{};
  bool has_dependencies = false;  ///< It says what they are, so that setuptools' files do not.

  Step step_with(std::set<std::string> names) const;
  /// Whether it or an extra installs something that passes the test.
  bool asks_for(const std::function<bool(const Requirement&)>& test) const;
};

/// pip reads only a project's standard tables. uv, Poetry and PDM add their sources and their lock files.
enum class Installer : uint8_t { Pip, Manager };

void read_pyproject(Reader& reader, const Source& source, Installer installer, Metadata& metadata);
void read_setup_cfg(Reader& reader, const Source& source, Metadata& metadata);
void read_setup_py(Reader& reader, const Source& source, Metadata& metadata);
/// Adds a lock file's entries for torch, and the Python that it states.
void read_lock(Reader& reader, const Source& source, Metadata& metadata);

/// From whichever of those files the folder has. Throws ir::InputError if one cannot be read.
Metadata metadata_in(Reader& reader, const std::filesystem::path& folder, Installer installer);

/// The Python that a file states, if any.
Pythons pythons_in_conda_environment(const Source& source);
Pythons pythons_in_pyproject(const Source& source);
/// For a package of conda, such as `python=3.8`. None for any other package.
Pythons pythons_in_conda_package(std::string_view package);
/// What stands for a package of conda that brings conda's own torch.
std::optional<Requirement> conda_torch(std::string_view package);

/// For `3.8`, `3.8.10-slim` or `>=3.8`. None for anything else.
Pythons pythons_named(std::string_view version);
/// What the nearest `.python-version` says, and an environment, a pyproject or a Dockerfile beside the file.
Python python_around(Reader& reader, const std::filesystem::path& file);
/// The versions in both. If there are none, then the first.
Python narrowed(const Python& python, const Python& other);

}  // namespace shapeproof::torch_build
