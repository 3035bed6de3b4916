// What the user says of a callable that is not followed.
#pragma once

#include <string>
#include <vector>

namespace shapeproof {

/// One entry of `effects:` in shapeproof.yaml.
struct EffectRow {
  /// A Python expression over the parameters.
  struct Formula {
    std::string text;
    size_t line = 0;
  };

  std::string name;          ///< Dotted. A last part of `*` stands for all that is below it.
  std::string parameters{};  ///< As in a `def`, with the brackets. Empty if it takes anything.
  size_t line = 0;
  std::vector<Formula> needs{};
  std::vector<Formula> calls{};
  std::vector<Formula> changes{};
  std::vector<Formula> returns{};  ///< Several make a tuple. With none, the result is unknown.
};

namespace python {

/// Throws ir::InputError, with the line and the cause.
void check_formulas(const EffectRow& row);

}  // namespace python
}  // namespace shapeproof
