#pragma once

#include "index.h"
#include "marker.h"

namespace shapeproof::torch_build {

enum class Package : uint8_t {
  Torch,
  Vision,
  Audio,
  Text,
  Dependent,  ///< Another one that takes only some releases of torch. The tables do not say which.
  User,       ///< Another one that brings torch with it, and so makes a constraint on torch count.
  Unread,     ///< Requirements that we could not read.
};

/// A requirement that bears on which torch is installed.
struct Requirement {
  Package package = Package::Torch;
  Pin pin{};
  Specifier specifier{};
  Marker marker{};
  std::optional<Index> source{};     ///< The only place that it may come from.
  std::optional<Machine> machine{};  ///< Of the wheel that it links to.
  bool is_constraint = false;        ///< It installs nothing by itself.
  bool is_from_conda = false;        ///< Built by the wheel's recipe, but perhaps with PTX too.
  std::string doubt{};               ///< Why we cannot tell what it installs, if so.

  bool is_of_family() const { return package < Package::Dependent; }

  void specify(std::string_view text);
  /// For a wheel's address, or a path or a repository.
  void link_to(std::string_view url);
};

/// Those that are released with torch, and that the tables have.
constexpr std::array kCompanions{Package::Vision, Package::Audio, Package::Text};

/// As PEP 503 has it: `Foo_Bar` is `foo-bar`.
std::string normal_name(std::string_view name);

/// For a package's name, and a specifier or else a link. Nothing if it has no bearing on torch.
std::optional<Requirement> make_requirement(std::string_view name, std::string_view specifier,
                                            std::string_view link = "");

/// Reads a PEP 508 requirement, or a link as pip takes it. Nothing if it has no bearing on torch.
std::optional<Requirement> parse_requirement(std::string_view text);

/// What stands for requirements that we could not read.
Requirement unread(std::string text, std::string doubt);

}  // namespace shapeproof::torch_build
