// Identifiers beyond ASCII, as PEP 3131 has them.
#pragma once

#include <string>
#include <string_view>

namespace shapeproof::python {

/// Why a run of letters, digits, underscores and non-ASCII bytes is no identifier. Empty if it is one.
std::string fault_in_identifier(std::string_view word);

/// In the form NFKC, in which Python compares them: the micro sign and the letter mu are one name.
std::string normalized(std::string_view identifier);

}  // namespace shapeproof::python
