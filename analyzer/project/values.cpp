#include "values.h"

#include <charconv>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/spelling.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::project_values {
namespace {

namespace fs = std::filesystem;

ir::Range read_range(const std::string& name, const Node& node) {
  const auto refuse = [&](const char* cause) { fail(node, "the dim '" + name + "': " + cause); };
  const auto number = [&](std::string_view digits) {
    digits.remove_prefix(std::min(digits.find_first_not_of(' '), digits.size()));
    digits = digits.substr(0, digits.find_last_not_of(' ') + 1);
    int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error == std::errc::invalid_argument || end != digits.end())
      refuse("expected a size such as 4, or a range such as 1..8");
    if (error != std::errc() || value < 0 || value > ir::kLargestSize) refuse("a size must be between 0 and 2^48");
    return value;
  };
  const std::string text = to_text(node);
  const size_t dots = text.find("..");
  const ir::Range range{number(text.substr(0, dots)), number(text.substr(dots == std::string::npos ? 0 : dots + 2))};
  if (range.lo > range.hi) refuse("the range is empty");
  return range;
}

}  // namespace

void fail(const Node& node, const std::string& cause) {
  // An unquoted `!pattern` is a YAML tag, which is the likeliest way to get here with an unknown value.
  const std::string note =
      node.kind == Kind::Unknown ? " (" + node.text + "; text that starts with ! needs quotes)" : "";
  throw ir::InputError("line " + std::to_string(node.span.line) + ": " + cause + note);
}

const std::vector<Node::Entry>& entries_of(const Node& node, const char* expectation) {
  if (node.kind != Kind::Map && node.kind != Kind::Null) fail(node, expectation);
  return node.entries;
}

std::vector<NodePtr> one_or_more(const NodePtr& node) {
  return node->kind == Kind::List || node->kind == Kind::Null ? node->items : std::vector{node};
}

std::string text_of(const Node& node, const std::string& expectation) {
  if (node.kind != Kind::String || node.text.empty()) fail(node, expectation);
  return node.text;
}

void check_keys(const Node& map, std::span<const std::string_view> known) {
  for (const auto& [key, value] : map.entries) {
    const std::string name = to_text(*key);
    if (std::ranges::find(known, name) != known.end()) continue;
    if (name == "files") fail(*key, "'files' belongs in an entry of 'overrides'");
    if (std::ranges::find(kTopKeys, name) != kTopKeys.end()) fail(*key, "'" + name + "' belongs at the top level");
    const auto nearest = std::ranges::min(known, {}, [&](auto other) { return spelling_difference(name, other); });
    fail(*key, "unknown key '" + name + "'; did you mean '" + std::string(nearest) + "'?");
  }
}

fs::path read_path(const Node& node, const char* expectation, const Root& root, fs::file_type type) {
  const std::string text = text_of(node, expectation);
  const fs::path path = root.path / text;
  if (fs::path(text).is_absolute()) fail(node, "'" + text + "' must be relative to the project's root");
  if (!config::is_within(config::real_path(path), config::real_path(root.path)))
    fail(node, "'" + text + "' is outside the project, which only --pipeline, --python-path and --data can name");
  const bool is_there = (type != fs::file_type::regular && root.files.is_folder(path)) ||
                        (type != fs::file_type::directory && root.files.is_file(path));
  if (!is_there && type == fs::file_type::none) fail(node, "there is no file or folder '" + text + "'");
  if (!is_there)
    fail(node, std::string("there is no ") + (type == fs::file_type::directory ? "folder '" : "file '") + text + "'");
  return path.lexically_normal();
}

void read_dims(const Node& map, Settings& settings) {
  for (const auto& [key, value] : entries_of(map, "'dims' takes a map, such as {batch: 1..8}")) {
    const std::string name = text_of(*key, "the name of this dim needs quotes");
    settings.dims[name] = read_range(name, *value);
    settings.dim_lines[name] = key->span.line;
  }
}

}  // namespace shapeproof::project_values
