#include "revision.h"

#include <algorithm>
#include <charconv>
#include <ranges>

#include "../system/git.h"
#include "history.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

// Each is read from git, to look for a file that was moved without telling git.
constexpr size_t kMaxRenameCandidates = 32;

/// The lines of a text, or the like. The last need not be terminated.
std::vector<std::string> records(std::string_view text, char terminator) {
  std::vector<std::string> parts = split<std::string>(text, terminator);
  if (parts.back().empty()) parts.pop_back();
  return parts;
}

/// Reads the blob once, and only if it is asked for.
Files::Loader blob_loader(const fs::path& root, const std::string& id) {
  struct Cache {
    std::mutex mutex;
    std::optional<Bytes> bytes;
  };
  return [root, id, cache = std::make_shared<Cache>()] {
    const std::scoped_lock lock(cache->mutex);
    return cache->bytes ? *cache->bytes : cache->bytes.emplace(read_blob(root, id));
  };
}

/// The share of lines that two files have in common.
double likeness(const Bytes& a, const Bytes& b) {
  constexpr size_t kLargestText = size_t{8} << 20;
  if (a.view() == b.view()) return 1;
  if (std::max(a.view().size(), b.view().size()) > kLargestText) return 0;
  std::array lines{records(a.view(), '\n'), records(b.view(), '\n')};
  std::ranges::for_each(lines, std::ranges::sort);
  std::vector<std::string> shared;
  std::ranges::set_intersection(lines[0], lines[1], std::back_inserter(shared));
  return static_cast<double>(shared.size()) / static_cast<double>(std::max(lines[0].size(), lines[1].size()));
}

/// `-7,2` or `+7` in a hunk's header, as the first line and a count.
std::pair<size_t, size_t> read_lines(std::string_view range) {
  size_t first = 0;
  size_t count = 1;
  const char* end = std::from_chars(range.begin() + 1, range.end(), first).ptr;
  if (end != range.end()) std::from_chars(end + 1, range.end(), count);
  // An empty range is given by the line before it.
  return {count == 0 ? first + 1 : first, count};
}

}  // namespace

Revision::Revision(const std::string& ref, const std::vector<fs::path>& paths) {
  std::vector<fs::path> named;
  for (const fs::path& path : paths) {
    const fs::path place = Files().is_folder(path) ? config::real_path(path) : config::place_of(path);
    const std::optional<fs::path> root = config::git_root(place);
    if (!root) throw ir::InputError(path.string() + " is not in a git repository");
    if (root_.empty()) root_ = *root;
    if (!config::is_within(place, root_))
      throw ir::InputError(path.string() + " is not in the repository of " + paths[0].string());
    if (place != root_) named.push_back(place);
  }
  const std::string commit = merge_base(root_, ref);
  filters_off_ = options_against_filters(root_);
  Files::StandIns stand_ins;
  read_tracked(commit, stand_ins);
  for (std::string& path : records(run_git(root_, {"ls-files", "--others", "--exclude-standard", "-z"}), '\0')) {
    if (path.ends_with('/')) path.pop_back();
    stand_ins.try_emplace(root_ / path);
  }
  // What is named is new even if git ignores it, like a graph that CI has just exported.
  for (const fs::path& place : lacking_in(commit, named)) stand_ins.try_emplace(place);
  std::ranges::copy(std::views::keys(stand_ins), std::back_inserter(changes_));
  files_ = Files().with(std::move(stand_ins));
}

std::string Revision::compare(std::vector<std::string> arguments, const std::string& input) const {
  arguments.insert(arguments.begin(), filters_off_.begin(), filters_off_.end());
  return run_git(root_, std::move(arguments), input);
}

void Revision::read_tracked(const std::string& commit, Files::StandIns& stand_ins) {
  // Unlike `git diff`, this never refreshes the index.
  const std::vector<std::string> fields =
      records(compare({"diff-index", "--raw", "-z", "--find-renames", "--no-abbrev", commit, "--"}), '\0');
  for (size_t i = 0; i + 1 < fields.size(); ++i) {
    // ":old-mode new-mode old-id new-id status", then the path, and for a rename the new path.
    const std::vector<std::string> words = split<std::string>(fields[i], ' ');
    const fs::path place = root_ / fields.at(++i);
    const bool was_file = words.at(0).starts_with(":100");
    stand_ins[place] = was_file ? blob_loader(root_, words.at(2)) : Files::Loader();
    if (words.at(4) == "D" && was_file) deleted_.push_back(place);
    if (!words.at(4).starts_with('R')) continue;
    const fs::path moved = root_ / fields.at(++i);
    stand_ins.try_emplace(moved);
    renamed_from_[moved] = place;
  }
}

std::vector<fs::path> Revision::lacking_in(const std::string& commit, std::vector<fs::path> places) const {
  if (places.empty()) return places;
  std::vector<std::string> arguments{"ls-tree", "-t", "--name-only", "-z", commit, "--"};
  for (const fs::path& place : places) arguments.push_back(place.lexically_relative(root_));
  std::set<fs::path> present;
  for (const std::string& path : records(run_git(root_, std::move(arguments)), '\0')) present.insert(root_ / path);
  std::erase_if(places, [&](const fs::path& place) { return present.contains(place); });
  return places;
}

bool Revision::differs(const fs::path& place) const {
  try {
    const Bytes old = files_.bytes(place);
    const Bytes current = Bytes::from_disk(place);
    return old.view() != current.view() && config::decode_text(old.view()) != config::decode_text(current.view());
  } catch (const ir::InputError&) {
    return true;
  }
}

std::optional<fs::path> Revision::former_path(const fs::path& path) const {
  if (files_.is_file(path)) return path;
  const std::scoped_lock lock(*renames_mutex_);
  if (const auto found = renamed_from_.find(config::place_of(path)); found != renamed_from_.end()) return found->second;
  std::optional<fs::path> likeliest;
  double best = 0.5;
  const auto is_same_kind = [&](const fs::path& other) { return other.extension() == path.extension(); };
  for (const fs::path& other : deleted_ | std::views::filter(is_same_kind) | std::views::take(kMaxRenameCandidates)) {
    try {
      const double share = likeness(files_.bytes(other), Bytes::from_disk(path));
      if (share > best) std::tie(best, likeliest) = std::tie(share, other);
    } catch (const ir::InputError&) {
      continue;
    }
  }
  if (likeliest) {
    renamed_from_[config::place_of(path)] = *likeliest;
    std::erase(deleted_, *likeliest);
  }
  return likeliest;
}

std::vector<Hunk> Revision::hunks(const fs::path& place) const {
  std::vector<Hunk> hunks;
  try {
    const size_t line_count = records(Files().text(place), '\n').size();
    const std::optional<fs::path> former = former_path(place);
    if (!former) return {{place, 1, line_count, {}}};
    const std::vector<std::string> old_lines = records(files_.text(*former), '\n');
    const std::string patch =
        compare({"diff", "--no-index", "--unified=0", "--inter-hunk-context=0", "--text", "--ignore-cr-at-eol",
                 "--no-color", "--no-ext-diff", "--no-textconv", "--", "-", place},
                std::string(files_.bytes(*former).view()));
    for (const std::string& line : records(patch, '\n')) {
      if (!line.starts_with("@@ -")) continue;
      const std::vector<std::string> words = split<std::string>(line, ' ');
      const auto [old_first, old_count] = read_lines(words.at(1));
      const auto [first, count] = read_lines(words.at(2));
      const auto removed = old_lines | std::views::drop(old_first - 1) | std::views::take(old_count);
      hunks.push_back({place, first, count, {removed.begin(), removed.end()}});
    }
  } catch (const ir::InputError&) {
    return {};
  }
  return hunks;
}

}  // namespace shapeproof
