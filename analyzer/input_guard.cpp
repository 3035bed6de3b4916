#include "input_guard.h"

#include <algorithm>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/samples.h"

namespace shapeproof {

namespace fs = std::filesystem;

InputGuard::InputGuard(const std::vector<fs::path>& outputs) {
  std::ranges::copy_if(outputs, std::back_inserter(existing_),
                       [](const fs::path& output) { return Files().is_file(output); });
}

void InputGuard::require_untouched(const Files& watched) const {
  for (const fs::path& output : existing_) {
    const auto is_it = [&](const fs::path& input) {
      std::error_code ignored;
      return fs::equivalent(input, output, ignored);
    };
    // A dataset is noted as its folder, and ignore files are not noted at all.
    const fs::path real = config::real_path(output);
    if (std::ranges::any_of(watched.opened(), is_it) || (data::has_sample_name(real) && watched.depends_on(real)) ||
        real.filename() == ".gitignore")
      throw std::runtime_error(output.string() + ": the check reads this file, so no report is written over it");
  }
}

}  // namespace shapeproof
