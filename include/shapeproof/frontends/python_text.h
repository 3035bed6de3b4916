// The numbers that are written in Python source, and an edit to a call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shapeproof/frontends/text.h"

namespace shapeproof::pipeline {

/// An integer, or arithmetic on nothing but integers such as `16 * 5 * 5`, that the code gives a name or hands to a
/// call.
struct WrittenNumber {
  enum class Role : uint8_t {
    Default,   ///< Of the option `name`, such as `--batch-size`.
    Variable,  ///< Also an attribute, or the entry of a dict.
    Argument,  ///< `name` is that of the callee, or of the function whose parameter has it for a default.
  };

  Role role;
  std::string name;
  int64_t value;
  size_t begin;
  size_t end;
  bool is_single;  ///< It is one literal.
};

/// In no particular order. Throws ir::InputError.
std::vector<WrittenNumber> numbers_in(const std::string& source);

/// Makes the call that starts at `offset` pass `keyword=True`. Nothing if there is no call of a plain or dotted name
/// there, or if it passes anything but False for the keyword. Throws ir::InputError.
std::optional<config::TextEdit> passing_true(const std::string& source, size_t offset, const std::string& keyword);

}  // namespace shapeproof::pipeline
