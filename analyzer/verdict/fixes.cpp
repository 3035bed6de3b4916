#include "fixes.h"

#include <fmt/format.h>

#include <algorithm>

#include "shapeproof/frontends/rewrite.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/solver/solution_set.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxLevers = 24;
constexpr size_t kMaxRechecks = 24;
// A value that decides the program's structure splits a case for each value, and is not worth many.
constexpr size_t kMaxLeverCases = 32;
constexpr size_t kMaxConditionLength = 100;

double relative_change(const config::Node& node, int64_t value) {
  const auto old = static_cast<double>(pipeline::size_of(node).value_or(0));
  // A list's entries are the user's content, so any number is a smaller edit.
  // What --set has just changed is the likeliest mistake.
  return (node.kind == config::Node::Kind::List ? 1e9 : 0) + (node.span.file ? 1e6 : 0) +
         std::abs(static_cast<double>(value) - old) / std::max(old, 1.0);
}

std::optional<Lever> try_lever(const Input& input, const config::NodePtr& node, const Point& failing,
                               int64_t least_reach) {
  const std::optional<int64_t> value = pipeline::size_of(*node);
  if (!value || *value < 0 || *value > ir::kLargestSize / 8 || !node->operands.empty()) return std::nullopt;
  const ir::Range range = reach_around(*value, least_reach);
  ir::DeclaredDims dims = pinned_at(failing);
  dims[kLeverDim] = range;
  Analysis analysis(lowering_of(input, {{kLeverDim, node}}), std::move(dims), kMaxLeverCases);
  const Symbol symbol = analysis.dims().at(0).symbol;
  Point others = analysis.smallest_sizes();
  others.erase(symbol);
  const Cond works = substitute(analysis.passes(), others);
  Cond is_clean =
      works && !substitute(analysis.assumes_more_than(analysis.assumptions_at(analysis.smallest_sizes())), others);
  for (const std::vector<Issue>* issues : {&analysis.gaps(), &analysis.advice()}) {
    for (const Issue& issue : *issues) is_clean = is_clean && !substitute(issue.when, others);
  }

  Lever lever{node, nearest_values(is_clean, symbol, *value), {}};
  if (lever.values.empty()) return std::nullopt;

  const std::string shown = node->key.substr(node->key.rfind('.') + 1);
  const std::string text =
      analysis.gaps().empty() ? with_lever_named(describe(analysis.solver(), works).text, shown) : "";
  const bool says_more = !works.node() || !analysis.solver().is_valid(implies(works, symbol == lever.values[0]));
  if (says_more && !text.empty() && text.size() <= kMaxConditionLength &&
      !std::isdigit(static_cast<unsigned char>(shown[0])))
    lever.works_when = fmt::format("in {}..{}, it works when {}", range.lo, range.hi, text);
  return lever;
}

/// Whether an edited config is as good as promised, and has no new doubt or advice to show for it.
bool is_mended(Analysis& after, const Analysis& before, const Judgement& judgement) {
  if (after.gaps().size() > before.gaps().size() || !after.undecided().empty() ||
      after.advice().size() > before.advice().size())
    return false;
  if (!judgement.is_error) return after.breaks().empty();
  return evaluate(after.passes(), after.same_sizes(judgement.counterexample)) &&
         std::ranges::none_of(judge_breaks(after), &Judgement::is_error);
}

bool survives_edit(const Input& input, const Analysis& before, const Judgement& judgement, const Fix& fix) {
  try {
    Analysis after(edited(input, fix.key, fix.value));
    return is_mended(after, before, judgement);
  } catch (const ir::InputError&) {
    return false;
  }
}

/// A list cut short, or with its last entry repeated.
std::optional<std::string> resized(const config::Node& list, int64_t length) {
  config::Node changed = list;
  changed.items.resize(static_cast<size_t>(length), list.items.back());
  return config::to_json(changed);
}

std::optional<Fix> fix_for(const Lever& lever, int64_t value) {
  const config::Node& node = *lever.node;
  if (node.kind == config::Node::Kind::Integer)
    return Fix{node.key, std::to_string(value), fmt::format("set {} to {}", node.key, value), lever.works_when};
  const std::optional<std::string> json = resized(node, value);
  const char* how = value < std::ssize(node.items) ? "cut {} to a length of {}"
                                                   : "extend {} to a length of {}, repeating its last entry";
  return json ? std::optional(Fix{node.key, *json, fmt::format(fmt::runtime(how), node.key, value)}) : std::nullopt;
}

struct Move {
  double change;
  const Lever* lever;
  int64_t value;
};

std::vector<Move> by_change(const std::vector<Lever>& levers) {
  std::vector<Move> moves;
  for (const Lever& lever : levers) {
    for (const int64_t value : lever.values) moves.push_back({relative_change(*lever.node, value), &lever, value});
  }
  std::ranges::stable_sort(moves, {}, &Move::change);
  return moves;
}

/// The last part of a key that is no index.
std::string_view name_in(std::string_view key) {
  const std::string_view named = key.substr(0, key.find_last_not_of(".0123456789") + 1);
  const size_t start = named.rfind('.') + 1;
  return key.substr(start, key.find('.', start) - start);
}

/// The keys that would follow an edit through `${...}`, though the fix works without them. One with the edited key's
/// name is taken for the same setting.
std::vector<std::string> needless_followers(const Input& input, const Input& after, const Files& rewritten,
                                            const Fix& fix, const std::function<bool(const Input&)>& is_mended_in) {
  const config::NodePtr& root = input.config.document().root;
  const config::NodePtr written = input.config.value_at(fix.key);
  const std::string_view name = name_in(written ? written->key : fix.key);
  size_t rechecks = 0;
  const auto is_needed = [&](const std::string& key) {
    if (std::ranges::count(split(key, '.'), name) > 0) return true;
    const config::NodePtr old = config::find(root, key);
    const std::optional<std::string> json = old ? config::to_json(*old) : std::nullopt;
    if (!json || ++rechecks > kMaxRechecks) return false;
    std::vector<std::string> overrides = input.config.overrides();
    overrides.push_back(key + "=" + *json);
    Input held_back = after;
    held_back.config = {config::load(rewritten, input.path, overrides), overrides, nullptr, true};
    return !is_mended_in(held_back);
  };
  std::vector<std::string> keys = config::differing_keys(*root, *after.config.document().root);
  std::erase_if(keys, is_needed);
  return keys;
}

/// Nothing unless the edited text loads as the very config that was checked.
std::optional<Fix::Text> as_text(const Input& input, const Fix& fix,
                                 const std::function<bool(const Input&)>& is_mended_in) {
  try {
    const config::NodePtr& root = input.config.document().root;
    const std::optional<config::FileEdit> planned =
        config::plan_edit(root, fix.key, input.config.value_at(fix.key), fix.value);
    if (!planned) return std::nullopt;
    const auto& [file, edit] = *planned;
    const Files rewritten = input.files.with_text(file->path, edit.applied_to(file->text));
    const config::Document written = config::load(rewritten, input.path, input.config.overrides());
    const Input after = edited(input, fix.key, fix.value);
    if (!config::same_value(*written.root, *after.config.document().root)) return std::nullopt;
    std::vector<std::string> aliases = config::differing_keys(*config::load_verbatim(input.files, file->path).root,
                                                              *config::load_verbatim(rewritten, file->path).root);
    // An anchor comes before its aliases.
    if (!aliases.empty()) aliases.erase(aliases.begin());
    if (aliases.empty()) aliases = needless_followers(input, after, rewritten, fix, is_mended_in);
    return Fix::Text{file->path, {file, &file->text}, edit.begin, edit.end, edit.text, std::move(aliases)};
  } catch (const ir::InputError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Lever> find_levers(const Input& input, const Blame& blame, const Point& failing, Edits edits) {
  int64_t least_reach = kLeastReach;
  // To call one edit the only choice, each value must be let grow to match the others.
  for (const config::NodePtr& node : edits == Edits::All ? blame.settings : std::vector<config::NodePtr>{})
    least_reach = std::max(least_reach, 2 * std::min(pipeline::size_of(*node).value_or(0), kMaxReach));
  std::vector<Lever> levers;
  for (size_t i = 0; i < std::min(blame.editable.size(), kMaxLevers); ++i) {
    if (std::optional<Lever> lever = try_lever(input, blame.editable[i], failing, least_reach))
      levers.push_back(std::move(*lever));
  }
  std::ranges::stable_sort(levers, {},
                           [](const Lever& lever) { return relative_change(*lever.node, lever.values[0]); });
  return levers;
}

std::vector<Fix> find_fixes(const Input& input, Analysis& analysis, const Issue& issue, const Judgement& judgement,
                            const Blame& blame, Edits edits) {
  std::vector<Fix> fixes;
  size_t rechecks = 0;
  const auto wants_more = [&] { return edits == Edits::All || (edits == Edits::Best && fixes.empty()); };
  const auto accept = [&](const std::optional<Fix>& fix) {
    const bool works =
        fix && wants_more() && ++rechecks <= kMaxRechecks && survives_edit(input, analysis, judgement, *fix);
    if (works) fixes.push_back(*fix);
    return works;
  };
  std::set<std::pair<std::string, std::string>> offered;
  for (const ir::Offer& offer : issue.at(judgement.counterexample).program->offers) {
    // An alias puts one written value at several keys.
    const config::NodePtr written = input.config.value_at(offer.key);
    if (offered.emplace(written ? written->key : offer.key, offer.json).second)
      accept(Fix{offer.key, offer.json, offer.summary});
  }
  size_t rivals = fixes.size();
  bool is_exhaustive = true;

  if (fixes.empty() && wants_more() && judgement.is_error) {
    const std::vector<Lever> levers = find_levers(input, blame, judgement.counterexample, edits);
    is_exhaustive = blame.editable.size() <= kMaxLevers;
    std::map<const Lever*, double> least_that_works;
    for (const auto& [change, lever, value] : by_change(levers)) {
      // A value as far below as another is above is as good a choice.
      const bool is_outdone = least_that_works.contains(lever) && least_that_works[lever] < change;
      if (is_outdone || !accept(fix_for(*lever, value))) continue;
      least_that_works[lever] = change;
      rivals += int{lever->node->kind == config::Node::Kind::Integer};
    }
  }
  if (edits != Edits::All || fixes.empty()) return fixes;
  fixes.front().is_clear = rivals == 1 && is_exhaustive && rechecks <= kMaxRechecks;
  const auto is_mended_in = [&](const Input& changed) {
    Analysis after(changed);
    return is_mended(after, analysis, judgement);
  };
  for (Fix& fix : fixes) fix.text = as_text(input, fix, is_mended_in);
  return fixes;
}

}  // namespace shapeproof
