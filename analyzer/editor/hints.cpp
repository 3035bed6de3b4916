#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "../diagnostics/locations.h"
#include "../diagnostics/wording.h"
#include "context.h"
#include "jobs.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::editor {
namespace {

namespace fs = std::filesystem;
using Kind = config::Node::Kind;

constexpr size_t kMaxLabelLength = 60;
constexpr size_t kMaxAlternatives = 12;
// Fewer are counted at a glance.
constexpr size_t kLeastCountedItems = 5;

/// One place may stand for several values: a function runs many times, and a group serves many configs.
class Hints {
 public:
  void add(const Location& location, const std::string& opening, const std::string& text) {
    Place& place = places_.try_emplace({location.line, location.column}, location, opening).first->second;
    if (place.texts.size() < kMaxAlternatives && std::ranges::count(place.texts, text) == 0)
      place.texts.push_back(text);
  }

  std::vector<Hint> take() const {
    std::vector<Hint> hints;
    for (const auto& [location, opening, texts] : std::views::values(places_)) {
      const std::string all = fmt::format("{}", fmt::join(texts, " | "));
      const size_t cut = config::offset_of(all, 1, kMaxLabelLength);
      hints.push_back(cut == all.size() ? Hint{location, opening + all}
                                        : Hint{location, opening + all.substr(0, cut) + "…", all});
    }
    return hints;
  }

 private:
  struct Place {
    Location location;
    std::string opening;
    std::vector<std::string> texts{};
  };

  std::map<std::pair<size_t, size_t>, Place> places_;
};

Location after(const config::Node& node) {
  Location location = location_of(node);
  location.column = location.end_column;
  return location;
}

Location at_line_end(Location location) {
  location.column = config::count_code_points(location.excerpt) + 1;
  return location;
}

bool is_size(const config::NodePtr& node) {
  return node->kind == Kind::Integer || (!node->items.empty() && std::ranges::all_of(node->items, is_size));
}

void add_references(Hints& hints, const config::Document& document, const fs::path& path) {
  for (const auto& [written, value] : document.references) {
    if (is_size(value) && is_written_in(*written, path)) hints.add(after(*written), "= ", config::to_text(*value));
  }
}

/// The first tensor with a telling name whose size comes from this number together with another.
const ir::Definition* derived_from(const Analysis& analysis, const config::Node& number) {
  constexpr size_t kShortestName = 3;
  for (const auto& [definition, producer, size] : tensors_sized_by(analysis, number.key)) {
    const bool is_derived = size.is_constant() && !size.is(number.integer) && analysis.causes(size.tags()).size() == 2;
    if (is_derived && definition->name.size() >= kShortestName) return definition;
  }
  return nullptr;
}

/// The length of each long list that matters, and what follows from each number that has a line to itself.
void add_derived(Hints& hints, const Input& input, const Analysis& analysis, const fs::path& path) {
  for (const ir::Cause& cause : analysis.causes(analysis.used_tags())) {
    const config::NodePtr node = input.config.setting(cause);
    if (!node || !node->operands.empty() || !is_written_in(*node, path)) continue;
    const Location location = location_of(*node);
    if (node->items.size() >= kLeastCountedItems && node->items.back()->span.line != location.line)
      hints.add(at_line_end(location), "", fmt::format("{} entries", node->items.size()));
    const bool is_alone = node->kind == Kind::Integer && location.excerpt.find_first_of("[{") == std::string::npos;
    if (const ir::Definition* tensor = is_alone ? derived_from(analysis, *node) : nullptr)
      hints.add(at_line_end(location), "→ ", tensor->name + " " + render(tensor->value, formula_of));
  }
}

/// For each number that a job reads from a line of its own, the first tensor with a name that it sizes.
void add_sized(Hints& hints, const Analysis& analysis, const fs::path& path) {
  for (const auto& [cause, node] : analysis.opened_settings()) {
    if (node->kind != Kind::Integer || !is_written_in(*node, path)) continue;
    const Location location = location_of(*node);
    if (location.excerpt.find_first_of("[{") != std::string::npos) continue;
    const std::vector<SizedTensor> sized = tensors_sized_by(analysis, cause);
    const auto named =
        std::ranges::find_if(sized, [](const SizedTensor& one) { return !one.definition->name.empty(); });
    if (named != sized.end())
      hints.add(at_line_end(location), "→ ",
                named->definition->name + " " + render(named->definition->value, formula_of));
  }
}

void add_shapes(Hints& hints, const Analysis& analysis, const fs::path& path, std::string_view text) {
  std::map<std::string_view, bool> is_this_file;
  std::map<size_t, Location> lines;
  for (const ir::Program& program : analysis.cases()) {
    for (const ir::Binding& binding : program.bindings) {
      if (!is_this_file.contains(binding.path)) is_this_file[binding.path] = is_same_file(binding.path, path);
      if (!is_this_file[binding.path] || binding.is_read) continue;
      if (!lines.contains(binding.line))
        lines[binding.line] = {.line = binding.line, .excerpt = std::string(config::line_of(text, binding.line))};
      Location location = at_line_end(lines[binding.line]);
      if (binding.end != 0) location.column = config::count_code_points(location.excerpt.substr(0, binding.end)) + 1;
      hints.add(location, binding.end != 0 ? ": " : "→ ", render({"{}", {binding.dims}}, formula_of));
    }
  }
}

}  // namespace

std::vector<Hint> hints_in(const Files& files, const fs::path& path) {
  Hints hints;
  for (const config::Document& document : documents_for(files, path)) add_references(hints, document, path);
  for_each_analysis(files, path, [&](const Input& input, const Analysis& analysis) {
    if (path.extension() == ".py") {
      add_shapes(hints, analysis, path, files.text(path));
      return true;
    }
    input.command() ? add_sized(hints, analysis, path) : add_derived(hints, input, analysis, path);
    return false;
  });
  return hints.take();
}

}  // namespace shapeproof::editor
