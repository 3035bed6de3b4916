// Decides which files a pipeline's request stands for, and remembers what was read.
#include <algorithm>
#include <array>
#include <ranges>

#include "shapeproof/frontends/paths.h"
#include "survey.h"

namespace shapeproof::data {
namespace {

namespace fs = std::filesystem;

constexpr auto kKindNames =
    std::to_array<std::string_view>({"images", "class_folders", "audio", "manifest", "tensors"});

bool has_property(Kind kind, std::string_view name) {
  switch (kind) {
    case Kind::Images:
    case Kind::ClassFolders:
      return name == "height" || name == "width" || name == "upright_height" || name == "upright_width" ||
             name == "channels" || name == "plain" || name == "deep";
    case Kind::Audio: return name == "samples" || name == "channels" || name == "sample_rate";
    case Kind::Tensors: return is_tensor_property(name);
    case Kind::Manifest: break;
  }
  return has_property(Kind::Audio, name) || is_tensor_property(name) || name == "listed_samples" ||
         name == "duration_us" || name == "stray_lines" || name.starts_with("field:") || batching_of(name);
}

bool exists(const Files& files, const fs::path& path) { return files.is_file(path) || files.is_folder(path); }

/// Where a path of the config leads. Jobs start in many places, so each folder up to the project's root is tried.
std::optional<fs::path> locate(const Files& files, const Reach& reach, const std::string& written) {
  if (written.empty() || written.find('\0') != std::string::npos) return std::nullopt;
  const fs::path here = config::real_path(".");
  std::vector<fs::path> starts{reach.config.parent_path()};
  for (fs::path folder = config::place_of(reach.config).parent_path();
       folder != reach.project && config::is_within(folder, reach.project);) {
    folder = folder.parent_path();
    starts.push_back(folder.lexically_proximate(here));
  }
  starts.emplace_back();
  for (const fs::path& start : starts) {
    const fs::path path = start / written;
    if (!is_in_reach(reach, path) || !exists(files, path)) continue;
    const fs::path shorter = path.lexically_normal();
    return config::real_path(shorter) == config::real_path(path) ? shorter : path;
  }
  return std::nullopt;
}

/// The files of a kind that `--data` names, or that lie directly in a folder that it names.
std::vector<std::string> given_files(const Files& files, const Reach& reach, Kind kind,
                                     const std::function<bool(const fs::path&)>& is_likely) {
  std::vector<std::string> found;
  for (const fs::path& given : reach.given) {
    if (!files.is_folder(given)) {
      if (has_name_for(kind, given.native())) found.push_back(given);
      continue;
    }
    for (const fs::path& file : files.list(given)) {
      if (has_name_for(kind, file.native()) && !is_off_limits(reach, file, config::real_path(given)) && is_likely(file))
        found.push_back(file);
    }
  }
  return found;
}

/// A folder holds other JSON too, such as configs and tables of speakers.
bool looks_like_manifest(const Files& files, const fs::path& path) {
  if (path.extension() == ".jsonl" || path.filename().native().find("manifest") != std::string::npos) return true;
  try {
    return open_in_parts(files, path).up_to(0, Reader::kWindow).find("\"audio_file") != std::string_view::npos;
  } catch (const ir::InputError&) {
    return true;
  }
}

std::vector<std::string> given_sources(const Files& files, const Reach& reach, Kind kind) {
  if (kind == Kind::Manifest)
    return given_files(files, reach, kind, [&](const fs::path& path) { return looks_like_manifest(files, path); });
  std::vector<std::string> sources;
  for (const fs::path& given : reach.given) {
    if (files.is_folder(given) || has_name_for(kind, given.native())) sources.push_back(given);
  }
  return sources;
}

/// The file that holds a column's tensors, or nothing. The config's goes with the config's manifest.
std::string store_for(const Files& files, const Reach& reach, const Column& column, bool is_manifest_given) {
  const std::optional<fs::path> own = locate(files, reach, column.file);
  if (own && (!is_manifest_given || is_given(reach, *own))) return *own;
  const auto is_meant = [&](const fs::path& path) {
    return path.filename() == fs::path(column.file).filename() ||
           (!column.named.empty() && path.stem().native().find(column.named) != std::string::npos);
  };
  const bool is_sought = !column.file.empty() || !column.named.empty();
  std::vector<std::string> found =
      is_sought ? given_files(files, reach, Kind::Tensors, is_meant) : std::vector<std::string>{};
  std::erase_if(found, std::not_fn(is_meant));
  if (found.size() > 1)
    throw ir::InputError("--data holds both " + found[0] + " and " + found[1] + " for " + column.name +
                         "; name the files one by one");
  return found.empty() ? own.value_or("").string() : found[0];
}

/// Null unless something stands in for a file that the scan may read.
std::shared_ptr<const Files::StandIns> relevant_view(const Files& files, const Request& request) {
  const auto matters = [&](const fs::path& place) {
    return has_sample_name(place) || !place.has_extension() ||
           std::ranges::any_of(request.paths,
                               [&](const std::string& path) { return config::real_path(path) == place; });
  };
  return files.stand_ins() && std::ranges::any_of(std::views::keys(*files.stand_ins()), matters) ? files.stand_ins()
                                                                                                 : nullptr;
}

}  // namespace

Kind kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end())
    throw ir::InputError("the kinds of data are images, class_folders, audio, manifest and tensors, not '" +
                         std::string(name) + "'");
  return static_cast<Kind>(found - kKindNames.begin());
}

struct Scanner::Scan {
  Request request;
  fs::path project;
  std::vector<fs::path> given;
  std::shared_ptr<const Files::StandIns> view;
  std::optional<Survey::Result> result{};  ///< Nothing if it was too large.
};

Scanner::Found Scanner::find(const Files& files, const Reach& reach, const Request& request, bool only_given) {
  const Files for_sizes = files.for_sizes();
  for (const Column& column : request.columns) {
    if (!has_property(request.kind, column.property))
      throw ir::InputError("'" + column.property + "' is no property of " +
                           std::string(kKindNames.at(static_cast<size_t>(request.kind))));
  }
  const auto read = [&](std::vector<std::string> sources, bool are_given) -> Found {
    if (sources.empty()) return {};
    Request resolved{request.kind,
                     std::move(sources),
                     request.columns,
                     request.rate,
                     are_given && request.kind == Kind::ClassFolders,
                     request.filter};
    for (Column& column : resolved.columns) column.file = store_for(for_sizes, reach, column, are_given);
    return {table_for(for_sizes, reach, resolved, are_given), are_given};
  };

  std::vector<std::string> own;
  for (const std::string& written : request.paths) {
    if (const std::optional<fs::path> path = locate(for_sizes, reach, written)) own.push_back(*path);
  }
  // Part of a dataset proves nothing about the rest.
  if (own.size() < request.paths.size()) own.clear();
  if (!own.empty() && std::ranges::all_of(own, [&](const std::string& path) { return is_given(reach, path); }))
    return read(own, false);
  const Found given = read(given_sources(for_sizes, reach, request.kind), true);
  return given.table || only_given ? given : read(own, false);
}

std::shared_ptr<const Table> Scanner::table_for(const Files& files, const Reach& reach, const Request& resolved,
                                                bool is_given) {
  Scan wanted{resolved, reach.project, reach.given, relevant_view(files, resolved)};
  const std::scoped_lock lock(mutex_);
  auto known = std::ranges::find_if(scans_, [&](const std::shared_ptr<const Scan>& scan) {
    return std::tie(scan->request, scan->project, scan->given, scan->view) ==
           std::tie(wanted.request, wanted.project, wanted.given, wanted.view);
  });
  if (known == scans_.end()) {
    try {
      Survey survey(files, reach, resolved, options_);
      if (resolved.kind == Kind::Manifest) {
        survey_manifests(survey);
      } else {
        for (const std::string& source : resolved.paths) survey_files(survey, source);
      }
      wanted.result = std::move(survey).finish();
    } catch (const TooLarge&) {
      wanted.result.reset();
    }
    if (options_.progress) options_.progress(resolved.paths[0], 0);
    known = scans_.insert(scans_.end(), std::make_shared<const Scan>(std::move(wanted)));
  }
  const std::optional<Survey::Result>& result = (*known)->result;
  if (!result) return nullptr;
  // Asking is what makes a watched view depend on them.
  if (!result->beyond.empty()) files.is_folder(result->beyond);
  // A repository often holds a manifest without its audio, but whoever names one wants to hear of that.
  if (result->is_absent && (!is_given || result->table.unread.count == 0)) return nullptr;
  return {*known, &result->table};
}

}  // namespace shapeproof::data
