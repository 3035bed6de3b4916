#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "commands.h"
#include "diagnose.h"
#include "shapeproof/frontends/onnx.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool has_onnx_name(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension == ".onnx";
}

FileReport unreadable(const fs::path& path, std::string cause) {
  return {path, Verdict::Unreadable, "", std::move(cause)};
}

FileReport check_file(const fs::path& path, const ir::DeclaredDims& declared) {
  Lowering lower;
  try {
    lower = onnx::load(path);
    Analysis analysis(lower, declared);
    return diagnose(analysis, path);
  } catch (const ir::InputError& error) {
    // A file of another name is checked if it turns out to be a graph, and is otherwise none of our business.
    std::error_code ignored;
    if (!lower && !has_onnx_name(path) && fs::is_regular_file(path, ignored)) return {path, Verdict::Skipped};
    return unreadable(path, error.what());
  } catch (const std::exception& error) {
    return unreadable(path, std::string("shapeproof failed on it, which is a bug: ") + error.what());
  }
}

/// The graphs under a folder, in a fixed order. Hidden folders and links to folders are passed over.
void find_graphs(const fs::path& folder, std::vector<fs::path>& graphs, std::vector<FileReport>& failures) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator(); entry.increment(error))
    entries.push_back(*entry);
  if (error) failures.push_back(unreadable(folder, "cannot list it: " + error.message()));
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    if (!entry.is_directory(error)) {
      if (has_onnx_name(entry.path())) graphs.push_back(entry.path().lexically_normal());
    } else if (!entry.is_symlink(error) && !entry.path().filename().string().starts_with('.')) {
      find_graphs(entry.path(), graphs, failures);
    }
  }
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

/// `seq` for `sequence_length` is a likelier slip than its distance says.
std::pair<bool, size_t> difference(std::string_view a, std::string_view b) {
  return {a.find(b) == std::string_view::npos && b.find(a) == std::string_view::npos, edit_distance(a, b)};
}

}  // namespace

std::vector<Diagnostic> warn_of_unknown_dims(const ir::DeclaredDims& declared, const std::vector<DimRange>& ranges) {
  std::vector<Diagnostic> warnings;
  for (const std::string& name : std::views::keys(declared)) {
    if (std::ranges::find(ranges, name, &DimRange::name) != ranges.end()) continue;
    const auto nearest =
        std::ranges::min_element(ranges, {}, [&](const DimRange& dim) { return difference(name, dim.name); });
    const std::string hint = nearest != ranges.end() ? "did you mean '" + nearest->name + "'?" : "every size is fixed";
    warnings.push_back(
        {"unknown-dim", Severity::Warning, std::string("no dim is named '").append(name).append("'; ").append(hint)});
  }
  return warnings;
}

std::vector<FileReport> check(const std::vector<fs::path>& paths, const ir::DeclaredDims& declared) {
  std::vector<fs::path> files;
  std::vector<fs::path> found;
  std::vector<FileReport> failures;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    fs::is_directory(path, ignored) ? find_graphs(path, found, failures) : files.push_back(path);
  }
  std::set<fs::path> seen;
  for (const fs::path& file : files) seen.insert(file.lexically_normal());
  std::ranges::copy_if(found, std::back_inserter(files),
                       [&](const fs::path& file) { return seen.insert(file).second; });

  std::vector<FileReport> reports;
  std::vector<DimRange> all_dims;
  for (const fs::path& file : files)
    std::ranges::copy(reports.emplace_back(check_file(file, declared)).ranges, std::back_inserter(all_dims));
  std::ranges::move(failures, std::back_inserter(reports));

  const auto first_checked =
      std::ranges::find_if(reports, [](const FileReport& report) { return !report.pipeline.empty(); });
  if (first_checked != reports.end())
    std::ranges::move(warn_of_unknown_dims(declared, all_dims), std::back_inserter(first_checked->diagnostics));
  return reports;
}

}  // namespace shapeproof
