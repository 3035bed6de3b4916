// The syntax of OmegaConf's `${...}`.
#pragma once

#include <stdexcept>

#include "tree.h"

namespace shapeproof::config {

struct Expression {
  enum class Form : uint8_t {
    Literal,    ///< `literal`.
    Text,       ///< The parts, joined as text.
    Reference,  ///< The value at the path that the parts spell.
    Call,       ///< The resolver that the first part spells, given the others.
    List,       ///< The parts.
    Map,        ///< Keys and values in turn.
  };

  Form form = Form::Literal;
  NodePtr literal{};
  std::vector<Expression> parts{};
};

/// Why a value has to stay unknown.
struct Unresolvable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The reason is that a reference leads nowhere.
struct Dangling : Unresolvable {
  using Unresolvable::Unresolvable;
};

/// A config's string, such as `runs/${name}`. Throws Unresolvable.
Expression parse_interpolation(std::string_view text);

/// One argument of a resolver, such as `[1, ${a}]`. Throws Unresolvable.
Expression parse_argument(std::string_view text);

}  // namespace shapeproof::config
