#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <utility>

#include "commands.h"
#include "diagnose.h"
#include "gpu_check.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/frontends/text.h"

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

FileReport skipped(const fs::path& path, std::string reason) {
  return {.path = path, .verdict = Verdict::Skipped, .scope = std::move(reason)};
}

FileReport check_pins(const fs::path& path, const Declarations& declared, bool is_named) {
  const std::string text = config::read_text(path);
  if (declared.gpus.empty()) return skipped(path, "name a GPU with --gpu to check its torch pin");
  // A malformed file that a folder happens to hold is our business only if it may be about torch.
  const bool is_ours = is_named || text.find("orch") != std::string::npos;
  const auto pins = is_ours ? torch_build::find_pins(path, text) : std::vector<torch_build::Pin>{};
  return pins.empty() ? skipped(path, "it does not install torch") : check_torch_pins(path, pins, declared.gpus);
}

FileReport check_graph(const fs::path& path, const Declarations& declared) {
  Lowering lower;
  try {
    lower = onnx::load(path);
  } catch (const ir::InputError&) {
    // A file of another name is checked if it turns out to be a graph, and is otherwise none of our business.
    std::error_code ignored;
    if (has_onnx_name(path) || !fs::is_regular_file(path, ignored)) throw;
    return skipped(path, "nothing recognises it");
  }
  Analysis analysis(lower, declared.dims);
  return diagnose(analysis, path);
}

FileReport check_file(const fs::path& path, const Declarations& declared, bool is_named) {
  try {
    return torch_build::may_hold_pins(path) ? check_pins(path, declared, is_named) : check_graph(path, declared);
  } catch (const ir::InputError& error) {
    return unreadable(path, error.what());
  } catch (const std::exception& error) {
    return unreadable(path, std::string("shapeproof failed on it, which is a bug: ") + error.what());
  }
}

/// The files under a folder, in a fixed order. Hidden folders and links to folders are passed over.
void find_files(const fs::path& folder, std::vector<fs::path>& files, std::vector<FileReport>& failures) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator(); entry.increment(error))
    entries.push_back(*entry);
  if (error) failures.push_back(unreadable(folder, "cannot list it: " + error.message()));
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    if (!entry.is_directory(error)) {
      files.push_back(entry.path().lexically_normal());
    } else if (!entry.is_symlink(error) && !entry.path().filename().string().starts_with('.')) {
      find_files(entry.path(), files, failures);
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

std::vector<FileReport> check(const std::vector<fs::path>& paths, const Declarations& declared) {
  std::vector<FileReport> reports;
  std::vector<FileReport> failures;
  std::vector<fs::path> found;
  std::set<fs::path> seen;
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      find_files(path, found, failures);
    } else {
      seen.insert(path.lexically_normal());
      reports.push_back(check_file(path, declared, true));
    }
  }
  for (const fs::path& file : found) {
    const bool is_candidate = has_onnx_name(file) || (!declared.gpus.empty() && torch_build::may_hold_pins(file));
    if (!is_candidate || !seen.insert(file).second) continue;
    if (reports.emplace_back(check_file(file, declared, false)).verdict == Verdict::Skipped) reports.pop_back();
  }
  std::ranges::move(failures, std::back_inserter(reports));

  std::vector<DimRange> all_dims;
  for (const FileReport& report : reports) std::ranges::copy(report.ranges, std::back_inserter(all_dims));
  const auto first_checked =
      std::ranges::find_if(reports, [](const FileReport& report) { return !report.pipeline.empty(); });
  if (first_checked != reports.end()) {
    std::ranges::move(warn_of_unknown_dims(declared.dims, all_dims), std::back_inserter(first_checked->diagnostics));
  }
  return reports;
}

}  // namespace shapeproof
