// Lets a reader of configs go through text with symbolic integers in it, such as `width={width}`.
#pragma once

#include "../context/context.h"
#include "shapeproof/frontends/config.h"

namespace shapeproof::python {

/// Each integer is written as a number that the text has nowhere else, and is found again in what the reader makes.
/// One that may be part of a longer number is spelled out, with a case for each value.
class Placeholders {
 public:
  /// Refuses what is no str and no bytes.
  Placeholders(Context& in, Value text);

  const std::string& text() const { return text_; }
  Tags tags() const { return tags_; }
  /// For a node that is no list and no map.
  Value value_of(const config::Node& scalar, Tags tags) const;

 private:
  Text restored(std::string_view bytes) const;

  Context& in_;
  Tags tags_;
  std::string text_;
  std::vector<Expr> numbers_;
};

}  // namespace shapeproof::python
