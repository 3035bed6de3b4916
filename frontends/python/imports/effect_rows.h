// What a callable that we do not follow may do, by its qualified name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shapeproof/frontends/effects.h"

namespace shapeproof::python {

enum class Effect : uint8_t {
  Anything,  ///< A call is a gap, and may change whatever it can reach. So it is without a row.
  Computes,  ///< A call is a gap, but leaves the tensors and containers that it is given as they are.
  Returns,   ///< A call does what the row says and no more, so it is no gap.
  Holds,     ///< The name is no callable, and the formula gives its value.
  Exits,     ///< It may end the run, with the status that it is given.
  Imports,   ///< It runs a module that its arguments choose.
};

struct Row {
  std::string_view name;  ///< A `*` stands for any text.
  Effect effect;
  std::string_view formula{};     ///< For the result, in the words of models/_effects.py. Empty if that is unknown.
  std::string_view parameters{};  ///< With the brackets. Empty if it takes anything.
  const EffectRow* written{};     ///< Set for one of the user's.
};

/// The first that matches a name counts.
std::span<const Row> builtin_rows();

}  // namespace shapeproof::python
