#include "project_file.h"

#include <array>
#include <ranges>
#include <set>

#include "values.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;
using config::Node;
using namespace project_values;
using Level = RuleLevel::Level;

constexpr int64_t kVersion = 1;
// Each checked file is matched against every pattern.
constexpr size_t kMaxValues = 50'000;
constexpr auto kEffectKeys = std::to_array<std::string_view>({"returns", "requires", "changes", "calls"});
constexpr auto kOverrideKeys =
    std::to_array<std::string_view>({"dims", "gpus", "memory", "pipeline", "python-path", "data", "rules", "files"});

size_t text_size_of(const Node& node) {
  size_t size = node.text.size();
  for (const NodePtr& item : node.items) size += text_size_of(*item);
  for (const auto& [key, value] : node.entries) size += key->text.size() + text_size_of(*value);
  return size;
}

void check_version(const Node& version) {
  if (version.kind != Kind::Integer || version.integer < 1) fail(version, "'version' takes a whole number, such as 1");
  if (version.integer > kVersion)
    fail(version, "the file is of version " + to_text(version) + ", but this shapeproof reads version 1; upgrade it");
}

Level read_level(const std::string& rule, const Node& node) {
  // YAML reads a bare `off` as false.
  if (node.text == "off" || (node.kind == Kind::Bool && !node.integer)) return Level::Off;
  if (node.text == "warning") return Level::Warning;
  if (node.text != "error") fail(node, "the rule '" + rule + "': expected error, warning or off");
  return Level::Error;
}

WrittenName read_gpu(const Node& node) {
  constexpr int64_t kMostInOneMachine = 16;
  if (node.kind == Kind::Integer && node.integer <= kMostInOneMachine)
    fail(node, "'gpus' takes names such as A100 or 8.6; for their number, write dims: {gpus: " + to_text(node) + "}");
  const bool is_number = node.kind == Kind::Float || node.kind == Kind::Integer;
  return {is_number ? to_text(node) : text_of(node, "'gpus' takes names such as A100 or 8.6"), node.span.line};
}

std::string read_pattern(const std::string& key, const Node& node) {
  std::string line = text_of(node, "'" + key + "' takes patterns as in .gitignore");
  // Git would take `./data` to match nothing, which nobody means.
  if (const size_t start = line.starts_with('!') ? 1 : 0; line.compare(start, 2, "./") == 0) line.erase(start, 1);
  return line;
}

Patterns read_patterns(const std::string& key, const NodePtr& node) {
  Patterns patterns;
  for (const NodePtr& item : one_or_more(node)) patterns.add(read_pattern(key, *item));
  return patterns;
}

std::optional<PipelineChoice> read_pipeline(const Node& node, const Root& root) {
  if (node.kind == Kind::Null) return std::nullopt;
  const char* expectation = "'pipeline' takes the name of a built-in pipeline, or a .py file";
  PipelineChoice choice{{text_of(node, expectation), node.span.line}};
  if (node.text.ends_with(".py") || node.text.find('/') != std::string::npos)
    choice.file = read_path(node, expectation, root, fs::file_type::regular);
  return choice;
}

ProjectFile::Section read_section(const NodePtr& map, const Root& root) {
  ProjectFile::Section section;
  Settings& settings = section.settings;
  if (const NodePtr dims = find(map, "dims")) read_dims(*dims, settings);
  if (const NodePtr rules = find(map, "rules")) {
    for (const auto& [key, value] : entries_of(*rules, "'rules' takes a map from rules to error, warning or off"))
      settings.rules[to_text(*key)] = {read_level(to_text(*key), *value), key->span.line};
  }
  if (const NodePtr gpus = find(map, "gpus")) {
    section.sets_gpus = true;
    for (const NodePtr& gpu : one_or_more(gpus)) settings.gpus.push_back(read_gpu(*gpu));
  }
  if (const NodePtr memory = find(map, "memory")) {
    constexpr const char* kExpectation = "'memory' takes a size with its unit, such as 24GiB";
    settings.memory = parse_memory(text_of(*memory, kExpectation));
    if (!settings.memory) fail(*memory, kExpectation);
  }
  if (const NodePtr pipeline = find(map, "pipeline")) {
    section.sets_pipeline = true;
    settings.pipeline = read_pipeline(*pipeline, root);
  }
  if (const NodePtr folders = find(map, "python-path")) {
    section.sets_python_paths = true;
    for (const NodePtr& folder : one_or_more(folders))
      settings.python_paths.push_back(
          read_path(*folder, "'python-path' takes folders", root, fs::file_type::directory));
  }
  if (const NodePtr paths = find(map, "data")) {
    section.sets_data_paths = true;
    for (const NodePtr& path : one_or_more(paths))
      settings.data_paths.push_back(read_path(*path, "'data' takes files and folders", root, fs::file_type::none));
  }
  return section;
}

ProjectFile::Section read_override(const NodePtr& entry, const Root& root) {
  const char* expectation = "an entry of 'overrides' needs 'files', with at least one pattern";
  entries_of(*entry, expectation);
  check_keys(*entry, kOverrideKeys);
  const NodePtr files = find(entry, "files");
  if (!files || one_or_more(files).empty()) fail(*entry, expectation);
  ProjectFile::Section section = read_section(entry, root);
  section.files = read_patterns("files", files);
  return section;
}

std::vector<EffectRow::Formula> read_formulas(const NodePtr& row, const std::string& key) {
  std::vector<EffectRow::Formula> formulas;
  const NodePtr stated = find(row, key);
  if (!stated) return formulas;
  for (const NodePtr& item : stated->kind == Kind::List ? stated->items : std::vector{stated}) {
    if (item->kind == Kind::Map || item->kind == Kind::List || item->kind == Kind::Unknown)
      fail(*item,
           "'" + key + "' takes a Python expression or a list of them; put quotes around one with braces or ': '");
    // YAML and Python spell these differently.
    const char* truth = item->integer != 0 ? "True" : "False";
    const std::string text = item->kind == Kind::Bool ? truth : to_text(*item);
    if (item->kind != Kind::Null || key == "returns")
      formulas.push_back({item->kind == Kind::Null ? "None" : text, item->span.line});
  }
  return formulas;
}

bool is_dotted_name(std::string_view name) {
  if (name.ends_with(".*")) name.remove_suffix(2);
  const auto is_identifier = [](auto part) {
    const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) || letter == '_' || letter > 127; };
    return !part.empty() && std::ranges::all_of(part, is_letter);
  };
  return std::ranges::all_of(std::views::split(name, '.'), is_identifier);
}

EffectRow read_effect(const Node& key, const NodePtr& row) {
  const char* naming = "a row is named with its module, as in my_ops.pool(x, size=2) or my_logger.*";
  const std::string signature = text_of(key, naming);
  const size_t bracket = std::min(signature.find('('), signature.size());
  const std::string name = signature.substr(0, signature.substr(0, bracket).find_last_not_of(' ') + 1);
  if (name.find('.') == std::string::npos || !is_dotted_name(name)) fail(key, naming);
  const char* expectation = "a row takes any of 'returns', 'requires', 'changes' and 'calls'";
  for (const auto& [inner, value] : entries_of(*row, expectation)) {
    if (value->kind == Kind::Null && to_text(*inner).ends_with(')'))
      fail(*inner, "between braces, a formula with a comma needs quotes");
  }
  check_keys(*row, kEffectKeys);
  return {name,
          signature.substr(bracket),
          key.span.line,
          read_formulas(row, "requires"),
          read_formulas(row, "calls"),
          read_formulas(row, "changes"),
          read_formulas(row, "returns")};
}

std::vector<EffectRow> read_effects(const Node& map) {
  std::vector<EffectRow> rows;
  std::set<std::string> names;
  for (const auto& [key, row] : entries_of(map, "'effects' takes a map from the names of functions to their rows")) {
    rows.push_back(read_effect(*key, row));
    if (!names.insert(rows.back().name).second) fail(*key, "'" + rows.back().name + "' has a row already");
  }
  return rows;
}

}  // namespace

ProjectFile read_project_file(const Files& files, const fs::path& path) {
  const Root root{files, path.parent_path()};
  const NodePtr top = config::load_verbatim(files, path).root;
  entries_of(*top, "expected a map with keys such as 'dims' and 'exclude'");
  // First, since a later version may have keys that this one lacks.
  if (const NodePtr version = find(top, "version")) check_version(*version);
  check_keys(*top, kTopKeys);
  if (top->extent.values > kMaxValues || text_size_of(*top) > Patterns::kMaxSize)
    fail(*top, "it has over 50,000 values or 1 MiB of text, with its aliases expanded");

  ProjectFile file{{read_section(top, root)}};
  if (const NodePtr exclude = find(top, "exclude")) file.excluded = read_patterns("exclude", exclude);
  if (const NodePtr effects = find(top, "effects")) file.effects = read_effects(*effects);
  if (const NodePtr jobs = find(top, "jobs")) file.jobs = read_jobs(jobs, root);
  if (const NodePtr scripts = find(top, "scripts")) {
    const char* expectation = "'scripts' takes .py files";
    for (const NodePtr& script : one_or_more(scripts)) {
      if (!script->text.ends_with(".py")) fail(*script, expectation);
      file.scripts.push_back(read_path(*script, expectation, root, fs::file_type::regular));
    }
  }
  if (const NodePtr overrides = find(top, "overrides")) {
    if (overrides->kind != Kind::List && overrides->kind != Kind::Null)
      fail(*overrides, "'overrides' takes a list, each entry starting with `- files:`");
    for (const NodePtr& entry : overrides->items) {
      file.sections.push_back(read_override(entry, root));
      for (const NodePtr& item : one_or_more(find(entry, "files"))) {
        if (!item->text.starts_with('!')) file.file_patterns.push_back({read_pattern("files", *item), item->span.line});
      }
    }
  }
  return file;
}

}  // namespace shapeproof
