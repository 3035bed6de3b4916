#include "links.h"

#include <fmt/format.h>

#include <algorithm>

#include "../project/tracked.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

/// A link that git does not track is the user's own.
bool is_tracked(const fs::path& link) { return Tracked().has(link).value_or(true); }

void refuse_for_reading(const fs::path& path, const config::Bounds& bounds) {
  for (const fs::path& link : config::links_on(path)) {
    const config::Bounds home = config::Bounds{.allowed = bounds.allowed}.around(link, {});
    if (!home.contain(path) && is_tracked(link))
      throw UsageError(
          fmt::format("{}: a link that is in git leads outside the project{}", path.native(), config::kHowToAllow));
  }
}

void refuse_for_writing(const Options& options, const char* flag, const fs::path& output) {
  for (const fs::path& link : config::links_on(output)) {
    const auto holds_link = [&](const fs::path& path) {
      return config::is_within(link, config::bounds_around(Files().is_folder(path) ? path / "" : path));
    };
    if (std::ranges::any_of(options.paths, holds_link) || is_tracked(link))
      throw UsageError(
          fmt::format("{} {}: nothing is written through a link in the checked project; name where it leads", flag,
                      output.native()));
  }
}

}  // namespace

void refuse_planted_links(const Options& options) {
  for (const fs::path& path : options.paths) refuse_for_reading(path, options.declared.bounds);
  for (const auto& [format, file] : options.outputs) refuse_for_writing(options, "--output", file);
  refuse_for_writing(options, "--repro", options.repro_file);
  refuse_for_writing(options, "--save-replay", options.replay_file);
}

}  // namespace shapeproof
