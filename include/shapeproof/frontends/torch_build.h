// Which build of torch a project's files install, and which GPUs that build has kernels for.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace shapeproof::torch_build {

using Version = std::array<int, 3>;
std::string to_string(const Version& version);

/// A requirement on torch, as some file states it.
struct Pin {
  /// One comparison of a PEP 440 specifier. Only the first `parts` of the version are compared.
  struct Clause {
    std::string op;
    Version version;
    size_t parts = 3;
  };

  std::string text;  ///< As written.
  size_t line = 1;
  size_t column = 1;
  std::string source_line{};

  std::vector<Clause> clauses{};
  std::string variant{};  ///< `cu118` or `cpu`, from the version or from an index. Empty for the default.
  std::string doubt{};    ///< Why we cannot tell what it installs, if so.

  bool admits(const Version& version) const;
};

/// Whether the file's name is that of a requirements file, a conda environment, a pyproject or a notebook.
bool may_hold_pins(const std::filesystem::path& path);
/// `text` is the file's content. Throws ir::InputError.
std::vector<Pin> find_pins(const std::filesystem::path& path, const std::string& text);

struct Gpu {
  std::string name;
  int capability;  ///< 10 * major + minor.

  /// A Jetson, for which the x86-64 wheels say nothing.
  bool is_integrated() const;
};

/// By name (`A100`, `NVIDIA GeForce RTX 4090`) or capability (`8.6`, `sm_86`).
std::optional<Gpu> find_gpu(const std::string& name);

struct Build {
  std::string variant;
  std::vector<int> cubins{};
  std::vector<int> ptx{};

  bool runs_on(const Gpu& gpu) const;
};

struct Release {
  Version version;
  std::string default_variant;  ///< Empty if not known.
  std::vector<Build> builds;

  /// What a pin with this variant may install. Empty if that is not in the tables.
  std::vector<Build> candidates(const std::string& variant) const;
};

/// Oldest first.
const std::vector<Release>& releases();

}  // namespace shapeproof::torch_build
