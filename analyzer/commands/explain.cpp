#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "../diagnostics/diagnose.h"
#include "../diagnostics/memory.h"
#include "../diagnostics/size_map.h"
#include "../inputs/open.h"
#include "commands.h"

namespace shapeproof {
namespace {

/// Whether the dims' names, once made into identifiers, are legal and distinct.
bool has_python_names(Cond condition) {
  static constexpr auto kReserved = std::to_array<std::string_view>(
      {"False",  "None",     "True",   "abs",    "and",  "as",     "assert", "async",   "await",    "break",
       "class",  "continue", "def",    "del",    "elif", "else",   "except", "finally", "for",      "from",
       "global", "if",       "import", "in",     "is",   "lambda", "max",    "min",     "nonlocal", "not",
       "or",     "pass",     "raise",  "return", "try",  "while",  "with",   "yield"});
  std::set<std::string> names;
  return std::ranges::all_of(symbols_of(condition), [&](Symbol symbol) {
    const std::string name = to_string(Expr(symbol), Names::Identifiers);
    return !std::isdigit(static_cast<unsigned char>(name[0])) && !std::ranges::binary_search(kReserved, name) &&
           names.insert(name).second;
  });
}

}  // namespace

Explanation explain(const std::filesystem::path& path, const Declarations& flags,
                    const std::vector<VaryRequest>& requests) {
  Input input = open_named(path, flags);
  auto* program = std::get_if<LoadedPipeline>(&input.program);
  if (program) program->measures_memory = true;
  const Variation variation = choose_variation(input, requests);
  Analysis analysis(lowering_of(input, variation.varied), variation.dims);
  const Description passes = describe(analysis.solver(), analysis.passes());
  const bool is_exact = analysis.gaps().empty() && has_python_names(passes.condition);
  const std::optional<int64_t> capacity =
      program && program->capacity ? std::optional(program->capacity->bytes) : std::nullopt;
  if (program) program->measures_memory = false;
  const Findings findings =
      investigate(input, analysis, analysis.breaks(), variation.varied.empty() ? Edits::Best : Edits::Skipped);
  return {diagnose(input, analysis, findings), passes.text, is_exact ? passes.python : std::nullopt,
          size_map_of(analysis, passes.condition), memory_report(analysis, capacity)};
}

}  // namespace shapeproof
