// A config.pbtxt as a tree with places, and without protobuf.
#pragma once

#include "shapeproof/frontends/triton.h"

namespace shapeproof::triton {

/// One value of a field. A repeated field has one for each item.
struct Field {
  std::string name;
  Place place{};
  std::string text{};  ///< Of a scalar: the string, the decimal number, the enum's name, `true` or `false`.
  std::vector<Field> fields{};
};

struct Parsed {
  Field root;
  std::vector<Field> strangers{};  ///< The fields that Triton's schema does not have.
};

/// Throws ir::InputError, with the line.
Parsed parse_text_format(const std::string& path, const std::string& text);

}  // namespace shapeproof::triton
