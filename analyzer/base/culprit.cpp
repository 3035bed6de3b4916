#include "culprit.h"

#include <algorithm>
#include <span>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

// Each costs a check of the file.
constexpr size_t kMaxExperiments = 24;
constexpr size_t kNone = std::string_view::npos;

struct Line {
  fs::path place;
  size_t number;
  bool operator==(const Line&) const = default;
};

/// A line without its indent, and without the comma that a new neighbour brings.
std::string_view essence(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t,") + 1);
}

/// How far a hunk lies below a blamed line, as the items of a list do below its key. Those above come after them all,
/// and those in other files last.
std::pair<int, size_t> distance(const Hunk& hunk, const std::vector<Line>& blamed) {
  std::pair least(2, kNone);
  for (const Line& line : blamed) {
    const bool is_above = hunk.first_line + std::max<size_t>(hunk.count, 1) <= line.number;
    const size_t lines = hunk.first_line - std::min(hunk.first_line, line.number);
    if (line.place == hunk.place) least = std::min(least, {int{is_above}, lines});
  }
  return least;
}

std::vector<std::string> dims_of(const Diagnostic& diagnostic) {
  std::vector<std::string> dims;
  for (const auto& [name, size] : diagnostic.counterexample.value_or(Sizes{})) {
    if (!diagnostic.involved_dims || std::ranges::count(*diagnostic.involved_dims, name) > 0)
      dims.emplace_back(ir::without_sample(name));
  }
  return dims;
}

size_t likeliest_line(const Hunk& hunk, std::string_view text, const std::vector<Line>& blamed,
                      const std::vector<std::string>& dims) {
  const size_t last_line = std::ranges::count(text.substr(0, text.size() - 1), '\n') + 1;
  size_t best = std::min(hunk.first_line, last_line);
  // A line that really changed, then the most blamed, then one that names a dim.
  std::tuple<bool, ptrdiff_t, bool> best_score;
  std::string_view rest = text.substr(config::offset_of(text, hunk.first_line, 1));
  for (size_t number = hunk.first_line; number < hunk.first_line + hunk.count && number <= last_line; ++number) {
    const std::string_view line = essence(config::line_of(rest, 1));
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    const bool is_idle = line.empty() || line.starts_with('#') || line.starts_with("//") ||
                         std::ranges::count(hunk.removed, line, essence) > 0;
    const auto rank = std::ranges::find(blamed, Line{hunk.place, number});
    const bool names_dim = std::ranges::any_of(dims, [&](const std::string& dim) { return line.find(dim) != kNone; });
    const auto score = is_idle ? decltype(best_score)() : std::tuple(true, blamed.end() - rank, names_dim);
    if (score > best_score) std::tie(best, best_score) = std::tie(number, score);
  }
  return best;
}

Location location_at(const fs::path& place, std::string_view text, size_t line, bool is_absolute) {
  const std::string_view excerpt = config::line_of(text, line);
  const size_t column = std::min(excerpt.find_first_not_of(" \t"), excerpt.size()) + 1;
  return {.line = line,
          .column = column,
          .excerpt = std::string(excerpt),
          .path = is_absolute ? place : place.lexically_proximate(config::real_path(".")),
          .end_column = column + config::count_code_points(essence(excerpt))};
}

/// The first that mends the finding, or else the first that masks it. Null if each leaves it.
const Hunk* guilty_among(std::span<const Hunk> hunks, const Experiment& undo) {
  const Hunk* masking = nullptr;
  for (const Hunk& hunk : hunks.first(std::min(hunks.size(), kMaxExperiments))) {
    const Undoing effect = undo(hunk);
    if (effect == Undoing::Mends) return &hunk;
    if (effect == Undoing::Masks && !masking) masking = &hunk;
  }
  return masking;
}

}  // namespace

Files undone(const Files& files, const Hunk& hunk) {
  std::string text = files.text(hunk.place);
  if (!text.ends_with('\n')) text += '\n';
  config::TextEdit edit{config::offset_of(text, hunk.first_line, 1),
                        config::offset_of(text, hunk.first_line + hunk.count, 1), ""};
  for (const std::string& line : hunk.removed) edit.text += line + '\n';
  return files.with_text(hunk.place, edit.applied_to(text));
}

void point_at_change(Diagnostic& diagnostic, const std::string& checked, std::vector<Hunk> hunks, const Files& files,
                     const Experiment& undo) {
  if (hunks.empty()) return;
  const auto line_of = [&](const Location& at) {
    return Line{config::real_path(at.path.empty() ? checked : at.path), at.line};
  };
  std::vector<Related>& related = diagnostic.related;
  std::vector<Line> blamed{line_of(diagnostic.location)};
  for (const Related& one : related) blamed.push_back(line_of(one.location));
  std::ranges::transform(diagnostic.stack, std::back_inserter(blamed), line_of);

  std::ranges::stable_sort(hunks, {}, [&](const Hunk& hunk) { return distance(hunk, blamed); });
  // A changed graph has no hunk, so a hunk elsewhere must earn the blame.
  const bool must_try = hunks.size() > 1 || diagnostic.location.line == 0;
  const Hunk* guilty = must_try ? guilty_among(hunks, undo) : nullptr;
  if (!guilty && diagnostic.location.line == 0) return;
  const Hunk& hunk = guilty ? *guilty : hunks.front();

  const std::string text = files.text(hunk.place);
  const Line line{hunk.place, likeliest_line(hunk, text, blamed, dims_of(diagnostic))};
  if (line == blamed.front()) return;
  auto first = std::ranges::find(related, line, [&](const Related& one) { return line_of(one.location); });
  if (first == related.end()) {
    const Location at = location_at(hunk.place, text, line.number, fs::path(checked).is_absolute());
    first = related.insert(related.end(), {at, "", hunk.count > 0 ? "changed here" : "lines were removed here"});
  }
  std::rotate(related.begin(), first, first + 1);
  move_to(diagnostic.location, related.front().location);
}

}  // namespace shapeproof
