#pragma once

#include "shapeproof/frontends/torch_build.h"

namespace shapeproof::torch_build {

/// A set of versions such as `>=1.11,<2`. Poetry's `^`, `~`, `||` and bare versions are understood too.
class Specifier {
 public:
  /// Nothing unless each version in it is a final release.
  static std::optional<Specifier> parse(std::string_view text);

  bool admits(const Version& version) const;
  bool is_empty() const { return alternatives_.front().empty(); }
  /// The version, if it admits only one.
  std::optional<Version> exact() const;
  /// The `cu118` of `==2.1.0+cu118`. Empty for `===2.1.0`, which takes no suffix.
  const std::optional<std::string>& variant() const { return variant_; }

 private:
  /// Only the first `parts` of the version are compared.
  struct Clause {
    Clause(std::string_view op, Version bound, size_t compared = 3);

    Version version;
    size_t parts;
    bool admits_less;
    bool admits_equal;
    bool admits_greater;
  };

  bool add(const std::string& op, std::string_view stated);

  std::vector<std::vector<Clause>> alternatives_{1};
  std::optional<std::string> variant_;
};

}  // namespace shapeproof::torch_build
