#include "../words.h"
#include "readers.h"

namespace shapeproof::torch_build {
namespace {

/// pyenv and uv take the first line that is no comment: `3.11.4`, `cpython-3.11` or `cpython@3.11`.
Pythons pythons_in_version_file(const Source& source) {
  for (const std::string_view line : parts_of(source.text, '\n')) {
    std::string_view version = trimmed(line);
    if (version.empty() || version.starts_with('#')) continue;
    if (version.starts_with("cpython") || version.starts_with("python")) take(version, "cpython-@");
    return pythons_named(version);
  }
  return {};
}

/// The Python of a Dockerfile, if that installs this file. The reader is a copy, since it counts requirements.
Python python_of_image(Reader reader, const std::filesystem::path& dockerfile, const std::filesystem::path& file) {
  Python python;
  reader.follow(dockerfile, [&](const Source& source) {
    for (const Plan& plan : plans_in_dockerfile(reader, source)) {
      for (const Requirement& requirement :
           plan.steps | std::views::transform(&Step::requirements) | std::views::join) {
        if (requirement.pin.path == file.lexically_normal()) python = plan.python;
      }
    }
  });
  return python;
}

}  // namespace

Pythons pythons_named(std::string_view version) {
  if (version.starts_with("3.") && !contains(version, "|") && !contains(version, ",")) {
    version.remove_prefix(2);
    const int minor = number_in(take(version, "0123456789")).value_or(kPythons);
    return minor < kPythons ? Pythons().set(minor) : Pythons();
  }
  const std::optional<Specifier> specifier = Specifier::parse(version);
  return specifier && !specifier->is_empty() && version != "3" ? pythons_in(*specifier) : Pythons();
}

Python python_around(Reader& reader, const std::filesystem::path& file) {
  Python python;
  // One that is malformed has a report of its own.
  const auto consult = [&](const std::filesystem::path& path, Pythons (*read)(const Source&)) {
    if (!reader.has_file(path)) return false;
    reader.follow(path, [&](const Source& source) { python = narrowed(python, {read(source), source.path.string()}); });
    return true;
  };
  const std::vector<std::filesystem::path> folders = reader.folders_around(file);
  for (const std::filesystem::path& folder : folders) {
    if (consult(folder / ".python-version", pythons_in_version_file)) break;
  }
  // Further up, these may be about another project.
  const std::filesystem::path& home =
      folders.size() > 1 && folders[0].filename() == "requirements" ? folders[1] : folders[0];
  for (const char* name : {"environment.yml", "environment.yaml"}) consult(home / name, pythons_in_conda_environment);
  consult(home / "pyproject.toml", pythons_in_pyproject);
  if (python.versions.count() == 1 || !reader.has_file(home / "Dockerfile")) return python;
  return narrowed(python, python_of_image(reader, home / "Dockerfile", file));
}

Python narrowed(const Python& python, const Python& other) {
  if (python.versions.none()) return other.versions.any() ? other : python;
  const Pythons both = python.versions & other.versions;
  return both.none() || both == python.versions ? python : Python{both, other.origin, python.is_choice};
}

}  // namespace shapeproof::torch_build
