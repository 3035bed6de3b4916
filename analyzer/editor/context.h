// What the queries share: the configs in which an open file has a part, and places in it.
#pragma once

#include "../inputs/declarations.h"
#include "../verdict/analysis.h"
#include "queries.h"

namespace shapeproof::editor {

/// The files to check for the sake of this one, spelled from the current folder.
std::vector<std::filesystem::path> files_to_check(const Files& files, const std::filesystem::path& path);

/// Each edit is checked afresh, so a large dataset is left unread, and its dims stay free.
Declarations editor_flags();

/// Those of them that can be read and have a pipeline. Those that break come first.
std::vector<Input> inputs_for(const Files& files, const std::filesystem::path& path);
/// Those that can be read as configs, with or without one.
std::vector<config::Document> documents_for(const Files& files, const std::filesystem::path& path);

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
bool is_written_in(const config::Node& node, const std::filesystem::path& path);
bool is_under(const Cursor& cursor, const config::Node& node);

/// The last anchor before an alias that has its name. Nothing if the cursor is on no alias.
std::optional<Location> anchor_of_alias(const Files& files, const Cursor& cursor);

/// A line, without its indent.
Location whole_line(const Files& files, const std::filesystem::path& path, size_t line);

/// The tensors that have an axis computed from a config value, in the order of the run.
struct SizedTensor {
  const ir::Definition* definition;
  const ir::Call* producer;
  Expr size;  ///< Of the first such axis.
};
std::vector<SizedTensor> tensors_sized_by(const Analysis& analysis, const std::string& key);

}  // namespace shapeproof::editor
