#pragma once

#include "shapeproof/frontends/torch_build.h"

namespace shapeproof::torch_build {

/// Which wheels of torch a package index or a page of links has, as far as its address tells.
struct Index {
  enum class Holds : uint8_t { Default, Variant, Nothing, Unknown };
  enum class Role : uint8_t { Main, Extra, Links };

  Holds holds = Holds::Default;
  std::string variant{};
  bool is_certain = true;  ///< Otherwise it may hold nothing.

  static Index at(std::string_view url, Role role);
  static Index of_variant(const std::string& variant);

  bool offers(const Wheel& wheel) const;
  bool operator==(const Index&) const = default;
};

/// Where an installer looks for torch.
struct Search {
  Index main{};
  std::vector<Index> extras{};
  std::vector<Index> links{};
  /// uv keeps to the first index that has a package, and tries the main one last. pip compares them all.
  bool stops_at_first = false;
  bool has_no_index = false;  ///< Only links count.

  void add(const Index& index, Index::Role role);
  /// Those that a wheel may come from, if the uncertain ones hold torch, or if they do not.
  std::vector<Index> consulted(bool uncertain_ones_hold) const;
};

}  // namespace shapeproof::torch_build
