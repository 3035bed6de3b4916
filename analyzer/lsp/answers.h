// The editor's queries, in the protocol's terms. These run in a worker.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "positions.h"
#include "shapeproof/frontends/files.h"

namespace shapeproof::lsp {

using Json = nlohmann::json;

/// What the client said that it can do.
struct Client {
  Encoding encoding = Encoding::Utf16;
  bool shows_markdown = false;
  bool shows_related = false;
  bool refreshes_hints = false;
  bool watches_files = false;
};

struct Question {
  Client client;
  Files files;
  std::filesystem::path path;
  std::map<std::filesystem::path, std::string> uris;  ///< The client's names for its open files, by real path.
};

Json diagnostics(const Question& question);

using Answer = Json (*)(const Question& question, const Json& params);
/// Null for a method that is not about one document.
Answer answer_to(std::string_view method);

}  // namespace shapeproof::lsp
