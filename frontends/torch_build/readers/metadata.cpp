#include <algorithm>
#include <ranges>

#include "readers.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::torch_build {

Step Metadata::step_with(std::set<std::string> names) const {
  if (!names.empty()) names.insert(kAnyExtra);
  Step whole = step;
  for (std::vector<std::string> pending(names.begin(), names.end()); !pending.empty();) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (extras.contains(name)) std::ranges::copy(extras.at(name), std::back_inserter(whole.requirements));
    for (auto [at, end] = included_extras.equal_range(name); at != end; ++at) {
      if (names.insert(at->second).second) pending.push_back(at->second);
    }
  }
  return whole;
}

bool Metadata::asks_for(const std::function<bool(const Requirement&)>& test) const {
  const auto asks = [&](const std::vector<Requirement>& list) {
    return std::ranges::any_of(list, [&](const Requirement& r) { return !r.is_constraint && test(r); });
  };
  return asks(step.requirements) || std::ranges::any_of(std::views::values(extras), asks);
}

Metadata metadata_in(Reader& reader, const std::filesystem::path& folder, Installer installer) {
  Metadata metadata;
  const auto read_if_there = [&](const char* name, const Reader::Read& read) {
    if (metadata.has_dependencies || !reader.has_file(folder / name)) return;
    if (const std::optional<std::string> failure = reader.follow(folder / name, read)) throw ir::InputError(*failure);
  };
  read_if_there("pyproject.toml", [&](const Source& source) { read_pyproject(reader, source, installer, metadata); });
  read_if_there("setup.cfg", [&](const Source& source) { read_setup_cfg(reader, source, metadata); });
  read_if_there("setup.py", [&](const Source& source) { read_setup_py(reader, source, metadata); });
  return metadata;
}

}  // namespace shapeproof::torch_build
