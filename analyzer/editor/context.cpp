#include "context.h"

#include <algorithm>
#include <ranges>

#include "../inputs/entry_points.h"
#include "../inputs/open.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/rewrite.h"

namespace shapeproof::editor {
namespace {

namespace fs = std::filesystem;

// A group that a hundred experiments share is checked again at every keystroke.
constexpr size_t kMaxEntryPoints = 8;

/// One that asks for a config would only complain of missing keys.
bool is_pipeline_by_itself(const Files& files, const fs::path& script) {
  std::string text;
  try {
    text = files.text(script);
  } catch (const ir::InputError&) {
    return false;
  }
  const size_t from = text.find("from shapeproof import");
  if (from == std::string::npos)
    return text.find("import shapeproof") != std::string::npos && text.find("shapeproof.config") == std::string::npos;
  const bool is_bracketed = text.find('(', from) < text.find('\n', from);
  return text.substr(from, text.find(is_bracketed ? ')' : '\n', from) - from).find("config") == std::string::npos;
}

/// While shapeproof.yaml has a mistake, only the files that are surely ours, or that it names, are told of it.
bool is_of_interest(const Files& files, const fs::path& path) {
  try {
    return !open_project(files, path).excludes(path);
  } catch (const ir::InputError& error) {
    const std::string_view message = error.what();
    const fs::path project = message.substr(0, message.find(Project::kFileName) + Project::kFileName.size());
    const auto names_it = [&] {
      return files.bytes(project).view().find(path.filename().string()) != std::string::npos;
    };
    return pipeline::may_be_recognised(files.bytes(path).view()) || (files.is_file(project) && names_it());
  }
}

}  // namespace

Declarations editor_flags() {
  constexpr size_t kMaxSamples = 2000;
  return {.bounds = {.privacy = privacy_in_editor()},
          .scanner = std::make_shared<data::Scanner>(data::Scanner::Options{.limit = kMaxSamples})};
}

std::vector<fs::path> files_to_check(const Files& files, const fs::path& path) {
  std::vector<fs::path> entry_points = entry_points_of(files, path);
  if (path.extension() == ".py") {
    std::erase(entry_points, path);
    if (is_pipeline_by_itself(files, path)) entry_points.insert(entry_points.begin(), path);
  }
  std::erase_if(entry_points, [&](const fs::path& entry_point) { return !is_of_interest(files, entry_point); });
  entry_points.resize(std::min(entry_points.size(), kMaxEntryPoints));
  for (fs::path& entry_point : entry_points)
    entry_point = config::place_of(entry_point).lexically_proximate(config::real_path("."));
  return entry_points;
}

std::vector<Input> inputs_for(const Files& files, const fs::path& path) {
  std::vector<Input> inputs;
  for (const fs::path& entry_point : files_to_check(files, path)) {
    try {
      std::optional<Input> input = open_input(
          files, entry_point, declarations_for(entry_point, open_project(files, entry_point), editor_flags()));
      if (input && !input->is_graph()) inputs.push_back(std::move(*input));
    } catch (const ir::InputError&) {
      continue;
    }
  }
  // The config that breaks is the one whose diagnostic the user is looking into.
  const auto breaks = [](const Input& input) {
    try {
      return !Analysis(input).breaks().empty();
    } catch (const ir::InputError&) {
      return false;
    }
  };
  if (inputs.size() > 1) std::ranges::stable_partition(inputs, breaks);
  return inputs;
}

std::vector<config::Document> documents_for(const Files& files, const fs::path& path) {
  std::vector<config::Document> documents;
  if (!config::has_config_name(path)) return documents;
  for (const fs::path& entry_point : files_to_check(files, path)) {
    try {
      documents.push_back(config::load(files, entry_point));
    } catch (const ir::InputError&) {
      continue;
    }
  }
  return documents;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  return a == b || config::real_path(a) == config::real_path(b);
}

bool is_written_in(const config::Node& node, const fs::path& path) {
  return node.span.file && is_same_file(node.span.file->path, path);
}

bool is_under(const Cursor& cursor, const config::Node& node) {
  return node.span.line == cursor.line && node.span.column <= cursor.column && is_written_in(node, cursor.path) &&
         cursor.column <= config::end_column(node);
}

Location whole_line(const Files& files, const fs::path& path, size_t line) {
  Location location{.line = line, .path = path};
  try {
    const std::string text = files.text(path);
    location.line = std::clamp<size_t>(line, 1, std::ranges::count(text, '\n') + 1);
    location.excerpt = config::line_of(text, line);
  } catch (const ir::InputError&) {
    location.line = 1;
  }
  location.column = std::min(location.excerpt.find_first_not_of(" \t"), location.excerpt.size()) + 1;
  location.end_column = config::count_code_points(location.excerpt) + 1;
  return location;
}

std::vector<SizedTensor> tensors_sized_by(const Analysis& analysis, const std::string& key) {
  const ir::Cause cause{ir::Cause::Kind::Setting, key};
  const auto is_from_key = [&](Expr size) { return std::ranges::count(analysis.causes(size.tags()), cause) > 0; };
  // The case that gets furthest has the most to show.
  const ir::Program& program =
      *std::ranges::max_element(analysis.cases(), {}, [](const ir::Program& one) { return one.values.size(); });
  std::vector<SizedTensor> sized;
  for (const ir::Definition& definition : program.values) {
    const auto* tensor = std::get_if<ir::Tensor>(&definition.value);
    if (!tensor) continue;
    if (const auto axis = std::ranges::find_if(tensor->dims, is_from_key); axis != tensor->dims.end())
      sized.push_back({&definition, &program.call_of(definition.producer), *axis});
  }
  return sized;
}

}  // namespace shapeproof::editor
