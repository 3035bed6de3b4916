#include "harm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "../diagnostics/diagnose.h"
#include "../inputs/entry_points.h"
#include "commands.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

bool is_worse(const FileReport& after, const FileReport& before) {
  const auto is_new = [&](const Diagnostic& diagnostic) {
    return diagnostic.is_break && std::ranges::none_of(before.diagnostics, [&](const Diagnostic& old) {
             // An error stops the run, and so hides the warnings after it.
             const bool was_hidden = diagnostic.severity > old.severity;
             return old.is_break &&
                    (was_hidden || (old.severity == diagnostic.severity && is_same_finding(old, diagnostic)));
           });
  };
  return std::ranges::any_of(after.diagnostics, is_new) ||
         (after.verdict == Verdict::Unreadable && before.verdict != Verdict::Unreadable);
}

}  // namespace

std::optional<std::string> harmed_by(const Files& files, const Fix::Text& edit, const Declarations& flags) {
  const Files changed =
      files.with_text(edit.path, config::TextEdit{edit.begin, edit.end, edit.replacement}.applied_to(*edit.original));
  // Without the overrides, since they are for one run and the edit is for good.
  CheckOptions options{.flags = flags, .edits = Edits::Skipped};
  options.flags.overrides.clear();
  for (const fs::path& includer : all_includers_of(files, edit.path)) {
    if (is_worse(check(changed, {includer}, options).at(0), check(files, {includer}, options).at(0)))
      return config::place_of(includer).lexically_proximate(config::real_path("."));
  }
  return std::nullopt;
}

std::string summary_for(const Fix& fix, const fs::path& in_view) {
  const bool is_elsewhere = fix.text && config::real_path(fix.text->path) != config::real_path(in_view);
  std::string summary = is_elsewhere ? fix.summary + ", in " + fix.text->path : fix.summary;
  if (!fix.text || fix.text->aliases.empty()) return summary;
  return fmt::format("{}, and with it {}", summary, fmt::join(fix.text->aliases, ", "));
}

}  // namespace shapeproof
