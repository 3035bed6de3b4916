// An entry is a checksum, the text, and its packed tree. Holding the text makes a clash of hashes harmless, even one
// that a stranger has arranged. Any entry that does not check out, or cannot be written, costs a parse.
#include "tree_cache.h"

#include <fmt/format.h>

#include <fstream>
#include <random>

#include "../syntax/packed.h"
#include "shapeproof/frontends/files.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::python {
namespace {

namespace fs = std::filesystem;

// Of the parser's sources, so that no build reads the trees of another.
constexpr const char* kParserDigest =
#include "parser_digest.inc"
    ;

// Parsing a shorter text is quicker than opening a file.
constexpr size_t kShortestCached = 2048;

std::string digest_of(std::string_view bytes) { return fmt::format("{:016x}", std::hash<std::string_view>()(bytes)); }

/// Empty if there is to be no cache.
fs::path cache_folder() {
  const fs::path chosen = config::path_in_variable("SHAPEPROOF_CACHE");
  if (chosen == "none" || (chosen.empty() && config::users_cache().empty())) return {};
  return (chosen.empty() ? config::users_cache() / "shapeproof" : chosen) / "trees" / kParserDigest;
}

std::optional<Node> read_entry(const fs::path& file, std::string_view text) try {
  const shapeproof::Bytes bytes = shapeproof::Bytes::from_disk(file);
  const std::string_view entry = bytes.view();
  const std::string_view content = entry.substr(std::min(entry.find('\n') + 1, entry.size()));
  const std::string head = fmt::format("{} {}\n", digest_of(content), text.size());
  if (!entry.starts_with(head) || !content.starts_with(text)) return std::nullopt;
  return unpack(content.substr(text.size()));
} catch (const ir::InputError&) {
  return std::nullopt;
}

/// A rename shows other runs the whole entry or none.
void write_entry(const fs::path& file, std::string_view text, const Node& tree) {
  const std::string content = std::string(text) + pack(tree);
  const fs::path draft = fmt::format("{}.{}", file.native(), std::random_device()());
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (std::ofstream(draft, std::ios::binary) << digest_of(content) << ' ' << text.size() << '\n'
                                             << content << std::flush)
    fs::rename(draft, file, error);
  fs::remove(draft, error);
}

}  // namespace

Node parse_library(std::string_view text) {
  static const fs::path folder = cache_folder();
  if (folder.empty() || text.size() < kShortestCached) return parse(text, Annotations::Skipped);
  const fs::path file = folder / digest_of(text);
  if (std::optional<Node> tree = Files().is_file(file) ? read_entry(file, text) : std::nullopt) return std::move(*tree);
  Node tree = parse(text, Annotations::Skipped);
  write_entry(file, text, tree);
  return tree;
}

}  // namespace shapeproof::python
