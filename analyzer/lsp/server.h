#pragma once

#include <string>

namespace shapeproof::lsp {

/// Serves one client over standard input and output, and gives the exit status. It also ends when the client's
/// process does, which is 0 until the client says.
int serve(const std::string& version, int client_process);

}  // namespace shapeproof::lsp
