// A repository's earlier revisions. These functions all throw ir::InputError.
#pragma once

#include <optional>

#include "shapeproof/frontends/files.h"

namespace shapeproof {

/// To put before a command that compares with the work tree, where `.gitattributes` could choose programs to run.
std::vector<std::string> options_against_filters(const std::filesystem::path& root);

/// The commit at which HEAD left a revision. The error says how to fetch what is missing.
std::string merge_base(const std::filesystem::path& root, const std::string& ref);

/// A blob or, if it is a Git LFS pointer, the object that it stands for.
Bytes read_blob(const std::filesystem::path& root, const std::string& id);

}  // namespace shapeproof
