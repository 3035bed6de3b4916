#pragma once

#include "../heap/objects.h"

namespace shapeproof::python {

struct Context;

struct Arguments {
  std::vector<Value> positional{};
  std::vector<std::pair<Name, Value>> keywords{};

  const Value& operator[](size_t index) const { return positional[index]; }
  size_t size() const { return positional.size(); }
};

/// A function of the `_native` module, on which the models are built.
struct Primitive {
  enum Flags : uint8_t { kPlain = 0, kTakesUnknown = 1, kTakesKeywords = 2 };

  std::string_view name;
  size_t least_arguments;
  Value (*run)(Context&, const Arguments&);
  uint8_t flags = kPlain;
};

}  // namespace shapeproof::python
