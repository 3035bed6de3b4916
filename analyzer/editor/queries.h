// What an editor asks about a file, apart from any protocol. Lines and columns count from 1, in code points.
#pragma once

#include "../report/report.h"
#include "../verdict/edits.h"
#include "shapeproof/frontends/files.h"

namespace shapeproof::editor {

struct Cursor {
  std::filesystem::path path;
  size_t line;
  size_t column;
};

/// A diagnostic, at the place where it concerns the file that was asked about.
struct Finding {
  Diagnostic diagnostic;
  Location location;
  std::vector<std::string> details{};
};

struct Hover {
  Location location;
  std::string title;
  std::vector<std::string> lines{};
  std::vector<std::string> tensors{};
};

/// Shown before its location's column.
struct Hint {
  Location location;
  std::string label;
  std::string tooltip{};
};

/// A file that no pipeline has a use for gets none.
std::vector<Finding> findings_in(const Files& files, const std::filesystem::path& path, Edits edits);
/// The edit that puts a suppressing comment above a finding. Nothing if the finding would outlast it.
std::optional<Fix::Text> ignoring(const Files& files, const std::filesystem::path& path, const Finding& finding);
/// The values that work in place of the config value there, and the tensors that it sizes. In Python, a shape.
std::optional<Hover> hover_at(const Files& files, const Cursor& cursor);
/// In a config, what `${...}` comes to and what follows from a value. In Python, the shapes of tensors.
std::vector<Hint> hints_in(const Files& files, const std::filesystem::path& path);
/// Where a `${...}`, an alias or an entry of `defaults:` leads.
std::vector<Location> definitions_at(const Files& files, const Cursor& cursor);

}  // namespace shapeproof::editor
