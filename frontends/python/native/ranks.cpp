// The primitives by which one run stands for all the processes of a job. See models/_ranks.py.
#include <algorithm>

#include "../context/decisions.h"
#include "../eval/containers.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "../flow/choices.h"
#include "../imports/modules.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

// A symbol is known by the name of the step that made it.
constexpr const char* kRank = "rank";
constexpr const char* kShared = "shared";

/// What may make a symbol differ between the ranks, as the bits of `differs_by`.
enum Variation : uint8_t { kNothing = 0, kByRank = 1, kByData = 2, kByChance = 4, kByIterations = 8 };

Variation variation_of(In in, Symbol symbol) {
  if (symbol.role() == Role::Index) return kNothing;
  if (symbol.role() == Role::Dim) return ir::without_sample(symbol.name()) == symbol.name() ? kNothing : kByData;
  const ir::Program& program = in.builder.program();
  const auto origin = program.opaque_origins.find(symbol);
  if (origin == program.opaque_origins.end()) return kByData;
  const std::string& step = program.call_of(origin->second.operation).name;
  if (step == kRank) return kByRank;
  if (step == kShared) return kNothing;
  return origin->second.drawn_from ? kByChance : kByData;
}

class Symbols {
 public:
  const std::vector<Symbol>& all() const { return all_; }

  void add(Expr expr) { std::ranges::copy(symbols_of(expr), std::back_inserter(all_)); }
  void add(Cond condition) { std::ranges::copy(symbols_of(condition), std::back_inserter(all_)); }
  void add(const Real& real) {
    for (const Expr leaf : real.leaves()) add(leaf);
  }
  void add(const ir::Scalar& scalar) {
    std::visit([this](const auto& number) { add(number); }, scalar);
  }
  void add(const ir::Contents& contents) {
    for (const ir::Scalar& element : contents.elements) add(element);
    if (contents.formula) add(*contents.formula);
    if (!contents.bounds) return;
    add(contents.bounds->lo);
    add(contents.bounds->hi);
  }

 private:
  std::vector<Symbol> all_;
};

std::vector<Symbol> symbols_in(In in, Value value) {
  Symbols symbols;
  if (value.integer()) symbols.add(*value.integer());
  if (value.boolean()) symbols.add(*value.boolean());
  if (value.real() && value.real()->formula) symbols.add(*value.real()->formula);
  if (const Textual* text = text_of(value)) {
    for (const Text::Hole& hole : text->text.holes) symbols.add(hole.value);
  }
  if (const Unknown* choice = as_choice(value)) {
    for (const Alternative& one : choice->alternatives) symbols.add(one.when);
  }
  if (value.as<Tensor>() && !value.unknown()) symbols.add(described_tensor(in, value).contents);
  return symbols.all();
}

int64_t variation_among(In in, const std::vector<Symbol>& symbols) {
  int64_t bits = kNothing;
  for (const Symbol symbol : symbols) bits |= variation_of(in, symbol);
  return bits;
}

/// A loop that has leapt over a stretch leaves no guard, but its count of iterations shows how long that was.
Value path_differs_by(In in, Args /*none*/) {
  Symbols counts;
  for (const Frame* frame = &in.frame(); frame; frame = frame->caller) {
    for (const LoopCount* loop = frame->loop; loop; loop = loop->outer) counts.add(loop->done);
  }
  const int64_t of_loops = variation_among(in, counts.all());
  const int64_t of_guard = variation_among(in, symbols_in(in, in.builder.guard()));
  return Expr(of_guard | of_loops | (of_loops & kByRank ? kByIterations : kNothing));
}

Value substituted(In in, Value value, const Substitution& replacements) {
  if (const Expr* integer = value.integer())
    return Value(substitute(*integer, replacements).with_tags(value.tags())).as_numpy(value.is_numpy());
  if (const Cond* truth = value.boolean()) return substitute(*truth, replacements);
  if (value.real() && value.real()->formula)
    return in.heap.make_float(value.real()->formula->substituted(replacements), value.tags());
  if (const auto* str = value.as<Str>(); str && !str->text.holes.empty()) {
    Text text = str->text;
    for (Text::Hole& hole : text.holes) hole.value = substitute(hole.value, replacements);
    const bool is_plain = std::ranges::all_of(text.holes, &Expr::is_constant, &Text::Hole::value);
    return in.heap.make_str(is_plain ? Text{spelled_out(in, text)} : text, value.tags());
  }
  return value;
}

/// `own` is the rank that was drawn, or a constant if there is only one.
Substitution in_place_of(In in, Value own, Value other) {
  const std::span<const Symbol> drawn = symbols_of(index_of(in, own));
  return drawn.empty() ? Substitution{} : Substitution{{drawn.front(), index_of(in, other)}};
}

Value chosen_on_rank(In in, const Unknown& choice, const Substitution& rank, bool keeps_choices) {
  std::vector<Alternative> left;
  for (const auto& [when, held] : choice.alternatives) {
    if (const Cond there = substitute(when, rank); !there.is_false()) left.push_back({there, held});
  }
  const bool is_followed = left.size() == 1 || (keeps_choices && !left.empty());
  const std::optional<Value> chosen = is_followed ? choice_among(in, std::move(left)) : std::nullopt;
  return chosen ? *chosen : in.heap.make_unknown("which value another rank has here is not followed");
}

/// `holder_on_rank(holder, own, other, keeps_choices)`. A choice cannot be an argument, which would be split.
Value holder_on_rank(In in, Args args) {
  const Object* holder = args[0].object();
  if (!args[0].as<Object>() && !args[0].as<Sequence>() && !args[0].as<Dict>()) return args[0];
  const Substitution rank = in_place_of(in, args[1], args[2]);
  const bool keeps_choices = is_true(in, args[3]);
  const Object* copy = nullptr;
  const auto revise = [&](Value held, const auto& put) {
    in.budget.spend(1);
    if (!as_choice(held) || (keeps_choices && !(variation_among(in, symbols_in(in, held)) & kByRank))) return;
    if (!copy) copy = in.heap.duplicate(*holder);
    put(chosen_on_rank(in, *as_choice(held), rank, keeps_choices));
  };
  for (const Namespace::Entry& entry : holder->attributes.entries())
    revise(entry.second, [&](Value chosen) { in.heap.store(*copy, entry.first, chosen); });
  if (const auto* sequence = args[0].as<Sequence>()) {
    for (size_t at = 0; at < sequence->items.size(); ++at)
      revise(sequence->items[at], [&](Value chosen) { in.heap.replace(*Value(copy).as<Sequence>(), at, chosen); });
  }
  if (const auto* dict = args[0].as<Dict>()) {
    for (const auto& entry : dict->entries)
      revise(entry.second, [&](Value chosen) { insert(in, *Value(copy).as<Dict>(), entry.first, chosen); });
  }
  return copy ? copy : holder;
}

Value without_data(In in, Args args) {
  Substitution least;
  for (const Symbol symbol : symbols_in(in, args[0])) {
    if (variation_of(in, symbol) > kByRank) least.emplace(symbol, std::clamp<int64_t>(0, symbol.lo(), symbol.hi()));
  }
  return substituted(in, args[0], least);
}

Value range_of(In in, Args args) {
  const Interval range = index_of(in, args[0]).bounds();
  if (!range.within({-ir::kLargestSize, ir::kLargestSize})) return {};
  return in.heap.make_sequence(in.types().tuple, {Expr(narrow(range.lo)), Expr(narrow(range.hi))});
}

Value draw_rank(In in, Args args) {
  mark(in, kRank);
  return in.builder.draw(0, index_of(in, args[0]) - 1);
}

Value shared_int(In in, Args args) {
  mark(in, kShared);
  return in.builder.opaque(index_of(in, args[0]), index_of(in, args[1]));
}

Value forget_tensors_elements(In in, Args args) {
  forget_values(in, expect<Tensor>(in, args[0]));
  return {};
}

Value unload_project(In in, Args /*none*/) {
  const auto* unloaded = in.heap.make<Dict>(in.types().dict);
  for (const auto& [name, module] : in.modules.unload_project()) insert(in, *unloaded, in.heap.make_str(name), module);
  return unloaded;
}

/// None if nothing says which releases the job may have.
Value has_torch_2(In in, Args /*none*/) {
  const std::vector<catalogue::Series>& releases = in.sources.torch_releases();
  const auto count = std::ranges::count_if(releases, [](auto series) { return series < catalogue::Series(2, 0); });
  return releases.empty() || (count > 0 && count < std::ssize(releases)) ? Value() : Cond(count == 0);
}

constexpr auto kRankPrimitives = std::to_array<Primitive>({
    {"differs_by", 1, [](In in, Args args) -> Value { return Expr(variation_among(in, symbols_in(in, args[0]))); },
     kAny},
    {"draw_rank", 1, draw_rank},
    {"forget_elements", 1, forget_tensors_elements},
    {"has_torch_2", 0, has_torch_2},
    {"holder_on_rank", 4, holder_on_rank},
    {"on_rank", 3, [](In in, Args args) { return substituted(in, args[0], in_place_of(in, args[1], args[2])); }, kAny},
    {"path_differs_by", 0, path_differs_by},
    {"range_of", 1, range_of},
    {"shared_int", 2, shared_int},
    {"unload_project", 0, unload_project},
    {"without_data", 1, without_data},
});

}  // namespace

std::span<const Primitive> rank_primitives() { return kRankPrimitives; }

}  // namespace shapeproof::python
