#pragma once

#include <string>

namespace shapeproof::lsp {

/// Serves one client over standard input and output, and gives the exit status.
int serve(const std::string& version);

}  // namespace shapeproof::lsp
