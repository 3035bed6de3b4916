#include "counterpart.h"

#include <algorithm>

namespace shapeproof {
namespace {

auto start_of(const launch::Command& command) {
  return std::tuple(command.texts(), command.folder, command.script, command.environment);
}

bool have_same_ranges(const ir::DeclaredDims& a, const ir::DeclaredDims& b) {
  const auto spelled = [](const auto& dim) { return std::tie(dim.first, dim.second.lo, dim.second.hi); };
  return std::ranges::equal(a, b, {}, spelled, spelled);
}

/// One command may be listed twice, for other sizes.
bool is_same_job(const SelectedFile& a, const SelectedFile& b) {
  return a.command && b.command && start_of(*a.command) == start_of(*b.command) &&
         (!a.listed || !b.listed || have_same_ranges(a.listed->dims, b.listed->dims));
}

/// How many words only one of the two has.
size_t difference(const launch::Command& a, const launch::Command& b) {
  std::array words{a.texts(), b.texts()};
  std::ranges::for_each(words, std::ranges::sort);
  std::vector<std::string> own;
  std::ranges::set_symmetric_difference(words[0], words[1], std::back_inserter(own));
  return own.size();
}

std::vector<std::string> texts_of(const EffectRow& row) {
  std::vector<std::string> texts{row.name, row.parameters};
  for (const auto* formulas : {&row.needs, &row.calls, &row.changes, &row.returns}) {
    std::ranges::transform(*formulas, std::back_inserter(texts), &EffectRow::Formula::text);
    texts.emplace_back();
  }
  return texts;
}

}  // namespace

const SelectedFile* counterpart_of(const SelectedFile& job, const std::filesystem::path& script,
                                   const std::vector<SelectedFile>& today, const std::vector<SelectedFile>& others) {
  const SelectedFile* nearest = nullptr;
  for (const SelectedFile& other : others) {
    if (is_same_job(other, job)) return &other;
    const auto is_it = [&](const SelectedFile& present) { return is_same_job(other, present); };
    if (!other.command || other.path != script || std::ranges::any_of(today, is_it)) continue;
    const auto distance = [&](const SelectedFile& one) {
      return one.command && job.command ? difference(*one.command, *job.command) : 0;
    };
    if (!nearest || distance(other) < distance(*nearest)) nearest = &other;
  }
  return nearest;
}

bool are_alike(const Declarations& a, const Declarations& b) {
  const auto level = [](const auto& rule) { return std::tie(rule.first, rule.second.level); };
  const auto run_of = [](const launch::Command& command) {
    return std::tuple(start_of(command), command.earlier, command.obstacle.empty());
  };
  return a.command && b.command && run_of(*a.command) == run_of(*b.command) && have_same_ranges(a.dims, b.dims) &&
         a.python_paths == b.python_paths && a.data_paths == b.data_paths &&
         std::ranges::equal(a.rules, b.rules, {}, level, level) &&
         std::ranges::equal(a.effects, b.effects, {}, texts_of, texts_of);
}

}  // namespace shapeproof
