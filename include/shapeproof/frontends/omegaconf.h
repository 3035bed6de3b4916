// OmegaConf's and Hydra's syntax, which the reader of configs shares with the models of those libraries.
#pragma once

#include <stdexcept>

#include "shapeproof/frontends/config.h"

namespace shapeproof::config {

/// Text with `${...}` in it, or a part of that.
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

/// The reason is that OmegaConf's grammar refuses it.
struct Malformed : Unresolvable {
  using Unresolvable::Unresolvable;
};

/// A config's string, such as `runs/${name}`. Throws Unresolvable.
Expression parse_interpolation(std::string_view text);

/// One argument of a resolver, such as `[1, ${a}]`. Throws Unresolvable.
Expression parse_argument(std::string_view text);

/// What OmegaConf's loader builds from a file's text. Throws InvalidYaml, or another ir::InputError.
NodePtr parse_as_omegaconf(const std::shared_ptr<const File>& file);

/// What `# @package` says at the top of a file.
std::optional<std::string> package_header(std::string_view text);

}  // namespace shapeproof::config
