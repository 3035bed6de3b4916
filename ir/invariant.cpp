// Finds how a loop's carried shapes depend on the iteration. Each size goes through up to three guesses:
//   1. it grows by the same amount each time (most often by nothing);
//   2. it is whatever the previous iteration's formula gives;
//   3. it could be anything.
// A guess stands only once a trial run has shown that the body carries it from one iteration to the next.
#include "invariant.h"

#include <algorithm>

#include "shapeproof/ir/join.h"

namespace shapeproof::ir {
namespace {

constexpr int kMaxRounds = 12;
constexpr int kRoundsBeforeWidening = 2;

/// A run of the body that leaves no trace.
class Trial {
 public:
  explicit Trial(Builder& builder) : builder_(builder), mark_(builder.mark()), was_trial_(builder.is_trial()) {
    builder.set_trial(true);
  }
  ~Trial() {
    builder_.roll_back(mark_);
    builder_.set_trial(was_trial_);
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

 private:
  Builder& builder_;
  Builder::Mark mark_;
  bool was_trial_;
};

/// The integers that describe a tensor: its sizes, then its elements if it has a few.
std::vector<Expr*> slots_of(Tensor& tensor) {
  std::vector<Expr*> slots;
  slots.reserve(tensor.dims.size());
  for (Expr& size : tensor.dims) slots.push_back(&size);
  for (Scalar& element : tensor.contents.elements) slots.push_back(&std::get<Expr>(element));
  return slots;
}

/// Reduces two tensors to what both have slots for. False if their ranks differ.
bool align(Tensor& guess, Tensor& other) {
  const bool keeps_elements = integer_range(guess.type) && guess.type == other.type &&
                              is_same(guess.dims, other.dims) &&
                              guess.contents.elements.size() == other.contents.elements.size();
  for (Tensor* tensor : {&guess, &other}) {
    tensor->contents = {.elements = keeps_elements ? std::move(tensor->contents.elements) : std::vector<Scalar>{}};
  }
  guess.source = std::max(guess.source, other.source);
  return guess.rank() == other.rank();
}

class Search {
 public:
  Search(Builder& builder, const Loop& loop)
      : builder_(builder), loop_(loop), invariant_{builder.workspace().iteration(kLargestSize), loop.limit} {}

  std::optional<Invariant> run() {
    guess_from_first_iteration();
    for (round_ = 0; round_ < kMaxRounds; ++round_) {
      if (is_preserved()) return invariant_;
    }
    return std::nullopt;
  }

 private:
  Expr index() const { return invariant_.index; }
  Expr stepped(Expr expr, Expr iteration) const {
    return substitute(expr, Substitution{{invariant_.index, iteration}});
  }

  bool is_wild(Expr slot) const {
    return std::ranges::any_of(invariant_.wild, [&](Symbol symbol) { return slot.is(symbol); });
  }

  Expr new_wild(bool is_size) {
    return invariant_.wild.emplace_back(builder_.workspace().opaque(is_size ? 0 : -kLargestSize, kLargestSize));
  }

  void guess_from_first_iteration() {
    const Trial trial(builder_);
    const Builder::Scope scope(builder_, loop_.limit > 0);
    const Iteration first = loop_.body(0, loop_.initial);
    for (size_t i = 0; i < loop_.initial.size(); ++i) {
      invariant_.carried.push_back(extrapolated(builder_.value(loop_.initial[i]), builder_.value(first.carried.at(i))));
    }
  }

  Value extrapolated(Value before, Value after) {
    if (std::holds_alternative<Unknown>(before) || std::holds_alternative<Unknown>(after)) return Unknown{};
    if (before.index() != after.index()) throw Unmodelled{Problem::Unsupported, "a carried value changes kind"};
    if (auto* sequence = std::get_if<Sequence>(&before)) {
      const auto& grown = std::get<Sequence>(after);
      if (sequence->length.is(0) && grown.length.is(0)) return before;
      Tensor pattern = item_at(builder_, sequence->length.is(0) ? grown : *sequence, builder_.workspace().item());
      pattern.contents = {};
      return Sequence{
          grown.type, sequence->length + (grown.length - sequence->length) * index(), {}, pattern, sequence->is_ragged};
    }
    if (auto* tensor = std::get_if<Tensor>(&before)) {
      auto& grown = std::get<Tensor>(after);
      if (!align(*tensor, grown)) throw Unmodelled{Problem::Unsupported, "a carried tensor changes rank"};
      const std::vector<Expr*> next = slots_of(grown);
      auto later = next.begin();
      for (Expr* slot : slots_of(*tensor)) *slot = *slot + (**later++ - *slot) * index();
    }
    return before;
  }

  bool is_preserved() {
    const Trial trial(builder_);
    const Builder::Scope scope(builder_, invariant_.index, invariant_.count);
    const Iteration next = loop_.body(index(), define_all(builder_, loop_, {}, invariant_.carried));
    bool holds = count_holds(next.proceeds);
    for (size_t i = 0; i < next.carried.size(); ++i)
      holds = value_holds(invariant_.carried[i], builder_.value(next.carried[i])) && holds;
    return holds;
  }

  bool count_holds(Cond proceeds) {
    Expr& count = invariant_.count;
    const Cond continues = index() + 1 < count;
    if (is_wild(count) ||
        builder_.holds(index() + 1 >= loop_.limit || (proceeds && continues) || (!proceeds && !continues)))
      return true;
    // `while (i < n)`: the iteration after the last that says "go on" still runs.
    const std::optional<Expr> last =
        round_ < kRoundsBeforeWidening ? largest_satisfying(proceeds, invariant_.index) : std::nullopt;
    if (last) {
      count = min(loop_.limit, max(*last + 2, 1));
    } else if (round_ >= kRoundsBeforeWidening) {
      count = new_wild(true);
    }
    return false;
  }

  /// Whether the body turns `guess` into its own value for the next iteration; if not, moves on to the next guess.
  bool slot_holds(Expr& guess, Expr next, bool is_size) {
    if (is_wild(guess) || builder_.holds(next == stepped(guess, index() + 1))) return true;
    guess =
        round_ == 0 ? select(index() == 0, stepped(guess, 0), stepped(next, max(index() - 1, 0))) : new_wild(is_size);
    return false;
  }

  bool tensor_holds(Tensor& guess, Tensor next) {
    const auto summary = [&] { return std::pair(guess.source, guess.contents.elements.size()); };
    const auto before = summary();
    if (!align(guess, next)) throw Unmodelled{Problem::Unsupported, "a carried tensor changes rank"};
    bool holds = before == summary();
    const std::vector<Expr*> slots = slots_of(guess);
    const std::vector<Expr*> results = slots_of(next);
    for (size_t i = 0; i < slots.size(); ++i)
      holds = slot_holds(*slots[i], *results[i], i < guess.dims.size()) && holds;
    return holds;
  }

  bool sequence_holds(Sequence& guess, const Sequence& next) {
    const Expr first_new = stepped(guess.length, 0);
    bool holds = slot_holds(guess.length, next.length, true);
    if (!guess.pattern) {
      if (!next.length.is(0)) throw Unmodelled{Problem::Unsupported, "a carried sequence starts to grow late"};
      return holds;
    }
    const Expr item = builder_.workspace().item();
    const Tensor any = item_at(builder_, next, item);
    const Tensor newest = item_at(builder_, next, max(next.length - 1, 0));
    if (any.rank() != guess.pattern->rank()) throw Unmodelled{Problem::Unsupported, "a carried sequence mixes ranks"};
    holds = holds && guess.pattern->source >= any.source;
    guess.pattern->source = std::max(guess.pattern->source, any.source);
    for (int64_t axis = 0; axis < any.rank(); ++axis) {
      Expr& size = guess.pattern->dims[axis];
      if (is_wild(size) || builder_.holds(item >= next.length || any.dim(axis) == size)) continue;
      holds = false;
      // The second guess is that each iteration appends one item.
      size = round_ == 0
                 ? select(item < first_new, size, stepped(newest.dim(axis), clamp(item - first_new, 0, kLargestSize)))
                 : new_wild(true);
      guess.is_ragged = guess.is_ragged || round_ > 0;
    }
    return holds;
  }

  bool value_holds(Value& guess, const Value& next) {
    if (std::holds_alternative<Unknown>(guess)) return true;
    if (std::holds_alternative<Unknown>(next))
      throw Unmodelled{Problem::Unsupported, "a carried value is lost after the first iteration"};
    if (guess.index() != next.index()) throw Unmodelled{Problem::Unsupported, "a carried value changes kind"};
    if (auto* tensor = std::get_if<Tensor>(&guess)) return tensor_holds(*tensor, std::get<Tensor>(next));
    if (auto* sequence = std::get_if<Sequence>(&guess)) return sequence_holds(*sequence, std::get<Sequence>(next));
    return true;
  }

  Builder& builder_;
  const Loop& loop_;
  Invariant invariant_;
  int round_ = 0;
};

}  // namespace

std::vector<Value> Invariant::at(Builder& builder, Expr iteration) const {
  Substitution replacements{{index, iteration}};
  for (const Symbol symbol : wild) replacements.emplace(symbol, builder.opaque(symbol.lo(), symbol.hi()));
  std::vector<Value> values;
  values.reserve(carried.size());
  for (const Value& value : carried) values.push_back(substitute(value, replacements));
  return values;
}

std::optional<Invariant> find_invariant(Builder& builder, const Loop& loop) {
  try {
    return Search(builder, loop).run();
  } catch (const PathEnds&) {
    return std::nullopt;
  } catch (const Unmodelled&) {
    return std::nullopt;
  } catch (const Overflow&) {
    return std::nullopt;
  }
}

std::vector<ValueId> define_all(Builder& builder, const Loop& loop, std::vector<ValueId> inputs,
                                std::vector<Value> values) {
  const size_t count = values.size();
  return builder.define(loop.call, std::move(inputs), count, [&] { return std::move(values); });
}

}  // namespace shapeproof::ir
