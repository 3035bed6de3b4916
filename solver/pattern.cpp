// Recognises the pattern in the values of one symbol that work.
#include "pattern.h"

#include <algorithm>

#include "node.h"

namespace shapeproof {
namespace {

using Runs = std::vector<Interval>;

constexpr size_t kMaxListed = 400;
constexpr size_t kMaxRunsInPeriod = 32;
// Stands for the symbol until its name is chosen.
constexpr char kPlaceholder = '$';

struct Phrase {
  Cond condition;
  std::string text;
  bool is_disjunction = false;
};

Phrase either(const Phrase& a, const Phrase& b) {
  if (a.text == "False" || b.text == "False") return a.text == "False" ? b : a;
  return {a.condition || b.condition, a.text + " or " + b.text, true};
}

Phrase both(const Phrase& a, const Phrase& b) {
  if (a.text == "True" || b.text == "True") return a.text == "True" ? b : a;
  const auto wrapped = [](const Phrase& p) { return p.is_disjunction ? "(" + p.text + ")" : p.text; };
  return {a.condition && b.condition, wrapped(a) + " and " + wrapped(b)};
}

void keep_shorter(std::optional<Phrase>& best, std::optional<Phrase> candidate) {
  // A second clause is harder to read than its length suggests.
  const auto effort = [](const Phrase& phrase) { return phrase.text.size() + (phrase.is_disjunction ? 8 : 0); };
  if (candidate && (!best || effort(*candidate) < effort(*best))) best = std::move(candidate);
}

void append(Runs& runs, Interval run) {
  if (run.is_empty()) return;
  if (!runs.empty() && runs.back().hi + 1 >= run.lo) {
    runs.back().hi = std::max(runs.back().hi, run.hi);
  } else {
    runs.push_back(run);
  }
}

Runs complement(const Runs& runs, Interval range) {
  Runs gaps;
  Wide next = range.lo;
  for (const Interval run : runs) {
    append(gaps, {next, std::min(run.lo - 1, range.hi)});
    next = std::max(next, run.hi + 1);
  }
  append(gaps, {next, range.hi});
  return gaps;
}

Runs intersection(const Runs& a, const Runs& b) {
  Runs result;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size(); ++(a[i].hi < b[j].hi ? i : j)) {
    append(result, intersect(a[i], b[j]));
  }
  return result;
}

/// Names sets of values of `subject`, which takes those in `range`.
struct Wording {
  Expr subject;
  std::string name;
  Interval range;

  Phrase between(Interval run) const {
    const Cond condition = subject >= narrow(run.lo) && subject <= narrow(run.hi);
    if (range.within(run)) return {true, "True"};
    if (run.is_point()) return {subject == narrow(run.lo), name + " == " + to_string(run.lo)};
    if (run.lo <= range.lo) return {condition, name + " <= " + to_string(run.hi)};
    if (run.hi >= range.hi) return {condition, name + " >= " + to_string(run.lo)};
    return {condition, to_string(run.lo) + " <= " + name + " <= " + to_string(run.hi)};
  }

  Phrase among(const std::vector<Wide>& values, bool negated) const {
    if (values.empty()) return {negated, negated ? "True" : "False"};
    std::vector<Cond> options;
    std::string list;
    for (const Wide value : values) {
      options.push_back(subject == narrow(value));
      list += (list.empty() ? "" : ", ") + to_string(value);
    }
    const Cond condition = negated ? !any_of(options) : any_of(options);
    if (values.size() == 1) return {condition, name + (negated ? " != " : " == ") + list};
    return {condition, name + (negated ? " not in (" : " in (") + list + ")"};
  }

  static std::optional<std::vector<Wide>> members(const Runs& runs) {
    std::vector<Wide> values;
    for (const Interval run : runs) {
      if (values.size() + (run.hi - run.lo) >= kMaxListed) return std::nullopt;
      for (Wide value = run.lo; value <= run.hi; ++value) values.push_back(value);
    }
    return values;
  }

  std::optional<Phrase> listing(const Runs& runs) const {
    if (runs.empty()) return Phrase{false, "False"};
    if (runs.size() == 1) return between(runs[0]);
    std::optional<Phrase> best;
    if (runs.size() <= kMaxListed) {
      Phrase ranges{false, "False"};
      std::vector<Wide> singles;
      for (const Interval run : runs) {
        if (run.hi - run.lo >= 3) ranges = either(ranges, between(run));
        for (Wide value = run.lo; run.hi - run.lo < 3 && value <= run.hi; ++value) singles.push_back(value);
      }
      best = either(ranges, among(singles, false));
    }
    for (const Interval span : {range, Interval{runs.front().lo, runs.back().hi}}) {
      if (const auto holes = members(complement(runs, span)))
        keep_shorter(best, both(between(span), among(*holes, true)));
    }
    return best;
  }
};

/// Takes the runs from `first` on, `count` at a time, to repeat, and describes the whole set by that.
std::optional<Phrase> periodic(const Wording& wording, const Runs& runs, size_t first, size_t count) {
  const Wide period = runs[first + count].lo - runs[first].lo;
  if ((wording.range.hi - wording.range.lo) / period > Wide{16} * runs.size()) return std::nullopt;

  std::vector<Interval> pieces;
  for (size_t i = first; i < first + count; ++i) {
    const Wide start = floor_remainder(runs[i].lo, period);
    const Wide end = start + runs[i].hi - runs[i].lo;
    pieces.push_back({start, std::min(end, period - 1)});
    pieces.push_back({0, end - period});
  }
  std::ranges::sort(pieces, {}, &Interval::lo);
  Runs residues;
  for (const Interval piece : pieces) append(residues, piece);

  Runs predicted;
  for (Wide base = floor_quotient(wording.range.lo, period) * period; base <= wording.range.hi; base += period) {
    for (const Interval residue : residues)
      append(predicted, intersect(residue + Interval::point(base), wording.range));
  }
  const Runs extra = intersection(runs, complement(predicted, wording.range));
  const Runs missing = intersection(predicted, complement(runs, wording.range));
  const Runs met = intersection(runs, predicted);
  const Interval span{!missing.empty() && missing.front().lo < met.front().lo ? met.front().lo : wording.range.lo,
                      !missing.empty() && missing.back().hi > met.back().hi ? met.back().hi : wording.range.hi};
  const auto holes = Wording::members(intersection(missing, {span}));
  if (!holes || extra.size() > kMaxRunsInPeriod) return std::nullopt;

  const Wording remainder{
      floor_mod(wording.subject, narrow(period)), wording.name + " % " + to_string(period), {0, period - 1}};
  std::optional<Phrase> pattern = remainder.listing(residues);
  if (const Runs others = complement(residues, remainder.range);
      period > 2 && others.size() == 1 && others[0].is_point()) {
    pattern = remainder.among({others[0].lo}, true);
  }
  const std::optional<Phrase> exceptions = wording.listing(extra);
  if (!pattern || !exceptions) return std::nullopt;
  return either(both(both(*pattern, wording.between(span)), wording.among(*holes, true)), *exceptions);
}

std::string with_name(const std::string& text, Symbol symbol, Names names) {
  std::string result;
  for (const char c : text) result += c == kPlaceholder ? to_string(Expr(symbol), names) : std::string(1, c);
  return result;
}

}  // namespace

std::optional<Description> describe_runs(Symbol symbol, const std::vector<Interval>& runs) {
  const Wording wording{symbol, std::string(1, kPlaceholder), {symbol.lo(), symbol.hi()}};
  std::optional<Phrase> best = wording.listing(runs);
  // The middle of the range is the least likely to be disturbed by what happens at its ends.
  const size_t middle = runs.size() / 2;
  for (size_t count = 1; count <= kMaxRunsInPeriod && middle + count < runs.size(); ++count) {
    keep_shorter(best, periodic(wording, runs, middle, count));
    if (best && best->text.size() <= kShortEnough) break;
  }
  if (!best) return std::nullopt;
  return Description{best->condition, with_name(best->text, symbol, Names::AsWritten),
                     with_name(best->text, symbol, Names::Identifiers)};
}

}  // namespace shapeproof
