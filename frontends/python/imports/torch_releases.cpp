// Which releases of PyTorch a project may run with.
#include <charconv>

#include "shapeproof/frontends/torch_build.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

namespace fs = std::filesystem;

/// From the text of `torch/version.py`.
std::optional<catalogue::Series> stated_series(std::string_view text) {
  const size_t assigned = text.find("\n__version__");
  const size_t start = text.find_first_of("0123456789", text.starts_with("__version__") ? 0 : assigned);
  if (start == std::string_view::npos) return std::nullopt;
  catalogue::Series series;
  const char* end = text.data() + text.size();
  const char* dot = std::from_chars(&text[start], end, series.first).ptr;
  return dot != end && std::from_chars(dot + 1, end, series.second).ec == std::errc() ? std::optional(series)
                                                                                      : std::nullopt;
}

/// Those that a file of requirements admits. Empty if it may admit one that we have no wheel of.
std::vector<catalogue::Series> pinned_series(const Files& files, const fs::path& path) {
  std::vector<catalogue::Series> admitted;
  try {
    if (!files.is_file(path)) return {};
    for (const torch_build::Installation& installation : torch_build::find_installations(files, path, false)) {
      const torch_build::Forecast& forecast = installation.usual;
      if (forecast.pin && (forecast.wheels.empty() || !forecast.is_exhaustive)) return {};
      for (const auto* wheels : {&forecast.wheels, &forecast.older}) {
        for (const torch_build::Wheel* wheel : *wheels) admitted.emplace_back(wheel->version[0], wheel->version[1]);
      }
    }
  } catch (const ir::InputError&) {
    return {};
  }
  // Without a lower bound, the range goes on past our tables.
  const torch_build::Version oldest = std::ranges::min(torch_build::wheels(), {}, &torch_build::Wheel::version).version;
  const auto others =
      std::ranges::count_if(admitted, [&](auto series) { return series != catalogue::Series(oldest[0], oldest[1]); });
  return others == 0 || others == std::ssize(admitted) ? admitted : std::vector<catalogue::Series>{};
}

}  // namespace

const std::vector<catalogue::Series>& Sources::torch_releases() {
  if (torch_releases_) return *torch_releases_;
  std::vector<catalogue::Series>& found = torch_releases_.emplace();
  for (const fs::path& folder : folders_) {
    if (const auto series = stated_series(text_or_nothing(folder / "torch/version.py"))) return found = {*series};
  }
  for (const char* name : {"uv.lock", "requirements.txt", "pyproject.toml", "environment.yml"}) {
    if (folders_.size() > 1 && found.empty()) found = pinned_series(disk_, folders_[1] / name);
  }
  return found;
}

}  // namespace shapeproof::python
