#include "coverage.h"

#include <algorithm>

#include "wording.h"

namespace shapeproof {
namespace {

/// Empty if the message says so already.
std::string remedy_for(const Diagnostic& note) {
  const auto says = [&](std::string_view words) { return note.message.find(words) != std::string::npos; };
  if (says("was not found; name its folder"))
    return "if the job's shapes do not need it, list its calls under `effects` in shapeproof.yaml";
  if (says("--") || says("shapeproof.yaml")) return "";
  if (says("as it is not here")) return "put a small sample of that file in its place, and check again";
  if (note.rule == rule_name(ir::Problem::DataDependent))
    return "the values of your data decide this, so only a run on that data can tell";
  if (note.rule == rule_name(ir::Problem::AnalysisLimit))
    return "check a smaller job, such as one with fewer layers, or narrow a range with --dim";
  return "say under `effects` in shapeproof.yaml what this call returns, or the function around it";
}

}  // namespace

Coverage coverage_of(const Analysis& analysis) {
  std::set<std::tuple<std::string_view, std::string_view, std::string_view>> operations;
  std::set<std::string_view> lines;
  for (const ir::Program& program : analysis.cases()) {
    const auto is_unknown = [&](ir::ValueId id) {
      return !std::holds_alternative<ir::Tensor>(program.values[id].value);
    };
    for (const ir::Operation& operation : program.operations) {
      const ir::Call& call = *operation.call;
      if (!call.schema || std::ranges::any_of(operation.outputs, is_unknown)) continue;
      operations.emplace(call.site.node, call.site.layer, call.name);
      lines.insert(call.site.source);
    }
  }
  Coverage coverage{operations.size(), lines.size()};
  for (const auto& [path, first, last] : analysis.ledger().skipped) {
    const Coverage::Lines* outer = coverage.skipped.empty() ? nullptr : &coverage.skipped.back();
    if (!outer || outer->path != path || outer->last < last) coverage.skipped.push_back({path, first, last});
  }
  std::erase_if(coverage.skipped, [](const Coverage::Lines& block) { return block.first == block.last; });
  std::ranges::stable_sort(coverage.skipped, std::greater(),
                           [](const auto& block) { return block.last - block.first; });
  return coverage;
}

void add_remedies(std::vector<Diagnostic>& diagnostics) {
  std::set<std::string> said{""};
  for (Diagnostic& note : diagnostics) {
    const std::string remedy = note.severity == Severity::Note ? remedy_for(note) : "";
    if (said.insert(remedy).second) note.help.push_back(remedy);
  }
}

}  // namespace shapeproof
