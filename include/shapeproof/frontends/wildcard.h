#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

namespace shapeproof {

/// A wildcard pattern as git reads it, for a whole path with `/` between its parts. A malformed one matches nothing.
class Wildcard {
 public:
  explicit Wildcard(std::string_view pattern);

  /// Takes time in proportion to the two lengths multiplied, whatever the pattern.
  bool matches(std::string_view path) const;

 private:
  using Bytes = std::bitset<256>;

  struct Step {
    enum class Kind : uint8_t {
      One,      ///< One of the bytes.
      Run,      ///< Any number of them.
      Folders,  ///< Nothing, or anything that ends in a slash.
    };
    Kind kind;
    Bytes bytes;
  };

  std::vector<Step> steps_;
};

}  // namespace shapeproof
