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

bool InputGuard::may_be_earlier_report(const fs::path& path) const {
  return existing_.empty() || (path.extension() == ".json" && !tracked_.has(config::place_of(path)).value_or(false));
}

void InputGuard::require_untouched(const Files& watched) const {
  for (const fs::path& output : existing_) {
    const auto is_it = [&](const fs::path& input) {
      std::error_code ignored;
      return fs::equivalent(input, output, ignored);
    };
    // Samples and ignore files are not noted one by one, and with a base, weights and modules may not be opened.
    const fs::path real = config::real_path(output);
    const bool has_inputs_name = data::has_sample_name(real) || real.filename() == ".gitignore" ||
                                 real.extension() == ".bin" || real.extension() == ".py";
    if (has_inputs_name || std::ranges::any_of(watched.opened(), is_it))
      throw std::runtime_error(output.string() +
                               ": the check reads this file or its kind, so no report is written over it");
  }
}

}  // namespace shapeproof
