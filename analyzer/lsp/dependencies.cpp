#include "dependencies.h"

#include <algorithm>

#include "shapeproof/frontends/paths.h"

namespace shapeproof::lsp {
namespace {

namespace fs = std::filesystem;

/// The earliest time there is, for what does not exist.
Dependencies::Time time_of(const fs::path& place) {
  std::error_code ignored;
  return fs::last_write_time(place, ignored);
}

}  // namespace

Dependencies::Dependencies(const std::vector<fs::path>& places, Time started) {
  for (const fs::path& place : places) {
    const Time written = time_of(place);
    written_at_[place] = written > started && written <= Time::clock::now() ? started : written;
  }
}

bool Dependencies::include(const fs::path& place) const {
  return std::ranges::any_of(written_at_, [&](const auto& entry) { return config::is_within(place, entry.first); });
}

bool Dependencies::have_changed_on_disk() const {
  return std::ranges::any_of(written_at_, [](const auto& entry) { return time_of(entry.first) != entry.second; });
}

}  // namespace shapeproof::lsp
