#include "merge.h"

#include <map>
#include <numeric>
#include <ranges>

#include "../autograd/graph.h"
#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "choices.h"
#include "invariant.h"
#include "likeness.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/stand_ins.h"
#include "shapeproof/ir/join.h"

namespace shapeproof::python {
namespace {

constexpr ptrdiff_t kMaxKnownFloats = 4;
// Beyond these, each merge would make the next one dearer.
constexpr ptrdiff_t kMaxUnknownsInInteger = 12;
constexpr ptrdiff_t kMaxUncertainItems = 24;

bool is_uncertain(Expr count) { return count.involves(Role::Opaque); }

/// Each of its functions takes the other path's value first.
class Merger {
 public:
  Merger(Context& in, Cond condition, const Moment& other, uint32_t forked_at)
      : in_(in), condition_(condition), forked_at_(forked_at), changes_(Journal::changes_since(other)) {
    for (const auto& [object, before] : changes_) others_.emplace(object, before);
  }

  Merged run(Value others_result, Value own_result) {
    // Nothing is written before all is read.
    std::vector<std::unique_ptr<Object>> states;
    states.reserve(changes_.size());
    for (const auto& [object, before] : changes_) states.push_back(state(*before, *object, object->kind));
    const Value result = slot(others_result, own_result).value_or(Value());
    for (size_t at = 0; at < states.size(); ++at) in_.heap.overwrite(*changes_[at].object, *states[at]);
    return {result, is_exact_};
  }

 private:
  const Object& on_other_path(const Object& object) const {
    const auto found = others_.find(&object);
    return found != others_.end() && found->second->kind == object.kind ? *found->second : object;
  }

  std::optional<Value> slot(const std::optional<Value>& a, const std::optional<Value>& b) {
    in_.budget.spend(1);
    if (are_identical(a, b)) return b;
    std::vector<Alternative> all = alternatives_of(a);
    for (Alternative& one : all) one.when = condition_ && one.when;
    std::vector<bool> is_paired(all.size());
    for (const Alternative& own : alternatives_of(b)) {
      const auto pairs_with = [&](size_t at, bool must_be_identical) {
        if (is_paired[at] || are_identical(all[at].value, own.value) != must_be_identical) return false;
        if (!must_be_identical) {
          const std::optional<Value> both =
              all[at].value && own.value ? blend(*all[at].value, *own.value) : std::nullopt;
          if (!both) return false;
          all[at].value = both;
        }
        all[at].when = all[at].when || (!condition_ && own.when);
        return static_cast<bool>(is_paired[at] = true);
      };
      const auto others = std::views::iota(size_t{0}, is_paired.size());
      if (std::ranges::none_of(others, [&](size_t at) { return pairs_with(at, true); }) &&
          std::ranges::none_of(others, [&](size_t at) { return pairs_with(at, false); }))
        all.emplace_back(!condition_ && own.when, own.value);
    }
    blur_many_floats(all);
    return choice_among(in_, std::move(all));
  }

  /// One that code may read without looking for alternatives.
  Value item(Value a, Value b) {
    const std::optional<Value> both = slot(a, b);
    is_exact_ = is_exact_ && both && !as_choice(*both);
    return both.value_or(b);
  }

  void blur_many_floats(std::vector<Alternative>& all) {
    const auto has_float = [](const Alternative& one) {
      return one.value && is_float(*one.value) && !is_numpys(*one.value);
    };
    if (std::ranges::count_if(all, has_float) <= kMaxKnownFloats) return;
    const auto floats = std::ranges::stable_partition(all, std::not_fn(has_float));
    Alternative& kept = floats.front();
    for (const Alternative& one : floats | std::views::drop(1))
      kept = {kept.when || one.when, blurred(kept.value.value_or(Value()), one.value.value_or(Value()))};
    all.erase(floats.begin() + 1, all.end());
  }

  Expr integer(Expr a, Expr b) {
    if (a.is(b)) return b;
    // Two cases are easier to prove than a choice between formulas, once that is divided by.
    is_exact_ = is_exact_ && a.is_constant() && b.is_constant();
    return manageable(in_.builder.choose(condition_, a, b));
  }

  /// Keeps only the bounds of an integer that too many branches have had a hand in.
  Expr manageable(Expr value) {
    if (std::ranges::count(symbols_of(value), Role::Opaque, &Symbol::role) <= kMaxUnknownsInInteger) return value;
    is_exact_ = false;
    const Interval range = value.bounds();
    mark(in_, "merge");
    return in_.builder.opaque(narrow(range.lo), narrow(range.hi), ir::Source::Sizes).also_from(value.tags());
  }

  Value blurred(Value a, Value b) {
    is_exact_ = false;
    return in_.heap.make_unknown_float(hull(bounds_of(a), bounds_of(b)), is_numpys(a));
  }

  /// One value for both, if there is one.
  std::optional<Value> blend(Value a, Value b) {
    if (is_numpys(a) != is_numpys(b)) return std::nullopt;
    if (a.integer() && b.integer()) return Value(integer(*a.integer(), *b.integer())).as_numpy(a.is_numpy());
    if (a.boolean() && b.boolean())
      return Value((condition_ && *a.boolean()) || (!condition_ && *b.boolean())).as_numpy(a.is_numpy());
    if (is_float(a) && is_float(b)) return a.real() && b.real() ? std::nullopt : std::optional(blurred(a, b));
    if (description_of(a) || description_of(b)) return std::nullopt;
    if (is_str(a) && is_str(b) && (a.unknown() || b.unknown())) return a.unknown() ? a : b;
    if (!a.object() || !b.object() || !have_same_form(in_, on_other_path(*a.object()), *b.object()))
      return std::nullopt;
    const auto is_new = [&](Value value) { return value.object()->born >= forked_at_; };
    const auto is_value = [&](const Class* type) {
      return type == in_.types().tuple || (type && type->attributes.find("_is_value"_n));
    };
    // Plain tensors are told by their operators, and seldom by who they are.
    const bool is_plain_tensor = a.as<Tensor>() && a.object()->type->attributes.find("_is_tensor"_n);
    if (!is_new(a) && !is_new(b) && !is_value(a.object()->type) && !is_plain_tensor) return std::nullopt;
    return twin_of(*a.object(), *b.object());
  }

  const Object* twin_of(const Object& a, const Object& b) {
    in_.budget.check_stack();
    const auto [entry, is_new] = twins_.try_emplace({&a, &b});
    if (!is_new) return entry->second;
    const Object* twin = entry->second = in_.heap.duplicate(b);
    in_.heap.overwrite(*twin, *state(on_other_path(a), b, b.kind));
    in_.heap.link_twins(*twin, a);
    in_.heap.link_twins(*twin, b);
    is_exact_ = is_exact_ && (b.kind == Kind::Tensor || b.type == in_.types().tuple ||
                              (a.born >= forked_at_ && b.born >= forked_at_));
    return twin;
  }

  std::unique_ptr<Object> state(const Object& a, const Object& b, Kind kind) {
    std::unique_ptr<Object> both = copy_of(b);
    if (kind == Kind::Unknown) {
      static_cast<Unknown&>(*both).is_reported |= static_cast<const Unknown&>(a).is_reported;
      return both;
    }
    if (a.lost || b.lost) {
      is_exact_ = is_exact_ && a.lost && b.lost;
      both->lost = b.lost ? b.lost : a.lost;
      return both;
    }
    attributes(a, b, *both, kind == Kind::Scope || kind == Kind::Module);
    if (kind == Kind::Sequence) items(static_cast<const Sequence&>(a), static_cast<Sequence&>(*both));
    if (kind == Kind::Dict) entries(static_cast<const Dict&>(a), static_cast<Dict&>(*both));
    if (kind == Kind::Tensor)
      elements(static_cast<const Tensor&>(a), static_cast<const Tensor&>(b), static_cast<Tensor&>(*both));
    if (a.type != b.type) both->lost = difference("the class of an object");
    return both;
  }

  const Unknown* difference(const std::string& what) {
    is_exact_ = false;
    return in_.heap.make_unknown(what + " depends on the way that was taken at " + in_.stack.site().source,
                                 ir::Problem::DataDependent);
  }

  void attributes(const Object& a, const Object& b, Object& both, bool are_variables) {
    const auto merge = [&](Name name) {
      const Value value = slot(slot_of(in_, a, name), slot_of(in_, b, name)).value_or(Value());
      is_exact_ = is_exact_ && (are_variables || !as_choice(value));
      both.attributes.set(name, value);
    };
    for (const auto& [name, value] : b.attributes.entries()) merge(name);
    for (const auto& [name, value] : a.attributes.entries()) {
      if (!b.attributes.find(name)) merge(name);
    }
  }

  /// What only one list has occurs on the other path 0 times.
  void items(const Sequence& a, Sequence& both) {
    const Sequence b = both;
    size_t shared = 0;
    for (; shared < std::min(a.items.size(), b.items.size()); ++shared) {
      const bool are_single = repeats_at(a, shared).is(1) && repeats_at(b, shared).is(1);
      if (!are_single && !are_identical(a.items[shared], b.items[shared])) break;
      both.items[shared] = item(a.items[shared], b.items[shared]);
    }
    if (a.repeats.empty() && b.repeats.empty() && a.items.size() == b.items.size()) return;
    both.items.resize(shared);
    both.repeats.clear();
    both.length.reset();
    for (size_t at = 0; at < shared; ++at) both.repeats.push_back(integer(repeats_at(a, at), repeats_at(b, at)));
    for (const auto& [list, condition] : {std::pair(&a, condition_), std::pair(&b, !condition_)}) {
      for (size_t at = shared; at < list->items.size(); ++at)
        add_run(both, list->items[at], select(condition, repeats_at(*list, at), 0));
    }
    if (std::ranges::count_if(both.repeats, is_uncertain) > kMaxUncertainItems) blur_runs(both);
  }

  void add_run(Sequence& list, Value item, Expr count) {
    is_exact_ = false;
    if (!list.items.empty() && are_identical(list.items.back(), item)) {
      list.repeats.back() = manageable(list.repeats.back() + count);
      return;
    }
    list.items.push_back(item);
    list.repeats.push_back(count);
  }

  /// Makes one run of all from the first whose length is not certain.
  void blur_runs(Sequence& list) {
    const auto first = std::ranges::find_if(list.repeats, is_uncertain);
    const ptrdiff_t kept = first - list.repeats.begin();
    const Expr count = manageable(std::accumulate(first, list.repeats.end(), Expr(0)));
    const Value any =
        any_item_of(in_, *in_.heap.make_sequence(list.type, {list.items.begin() + kept, list.items.end()}));
    list.items.resize(kept);
    list.repeats.resize(kept);
    add_run(list, any, count);
  }

  void entries(const Dict& a, Dict& both) {
    const Dict b = both;
    if (a.rest && !b.rest) both.rest = difference("which keys a dict has");
    if (have_same_keys(a, b, std::max(a.entries.size(), b.entries.size()))) {
      std::vector<Value> values = a.entries.values();
      std::ranges::transform(values, b.entries.values(), values.begin(), [&](Value x, Value y) { return item(x, y); });
      return both.entries.set_values(values);
    }
    both.rest = difference("which keys a dict has");
    both.entries = {};
    for (const Table::Place place : b.entries.places()) {
      const auto& [key, value] = b.entries.at(place);
      const int64_t hash = b.entries.hash_at(place);
      const std::optional<Table::Place> other = a.entries.find(hash);
      if (other && is_same_key(a.entries.at(*other).first, key))
        both.entries.add(hash, key, item(a.entries.at(*other).second, value));
    }
  }

  void elements(const Tensor& a, const Tensor& b, Tensor& both) {
    if (a.lineage != b.lineage) both.lineage = in_.graph.either({condition_}, a, b);
    if (!a.device.is(b.device)) {
      both.device = integer(a.device, b.device);
      is_exact_ = false;
    }
    if (a.id == both.id) return;
    if (!have_same_form(in_, a, both)) {
      both.lost = difference("the rank or the type of a tensor");
      return;
    }
    const std::vector originals{in_.evaluator.up_to_date(a.id), in_.evaluator.up_to_date(both.id)};
    const ir::Tensor first = described(in_, originals[0]);
    const ir::Tensor second = described(in_, originals[1]);
    ir::Tensor joined = ir::joined_tensor(in_.builder, condition_, first, second);
    for (size_t axis = 0; axis < joined.dims.size(); ++axis) {
      const Expr size = joined.dims[axis];
      if (first.dims[axis].is(second.dims[axis])) continue;
      joined.dims[axis] = manageable(size);
      if (!size.is(joined.dims[axis])) joined.contents = {.bounds = joined.contents.bounds};
    }
    joined.may_be_strided = first.may_be_strided || second.may_be_strided;
    joined.causes = first.causes | second.causes;
    both.id = ir::aten::add_stand_in(in_.builder, in_.stack.site(), std::move(joined), originals);
    in_.evaluator.note_stand_in(both.id, originals);
    const auto has_known_floats = [&](ir::ValueId id) {
      return !ir::integer_range(first.type) && ir::known_floats(in_.builder, id);
    };
    is_exact_ = is_exact_ && is_over_dims(condition_) && std::ranges::none_of(originals, has_known_floats) &&
                (first.source == second.source || !ir::integer_range(first.type));
  }

  Context& in_;
  Cond condition_;
  uint32_t forked_at_;
  std::vector<Change> changes_;
  std::unordered_map<const Object*, const Object*> others_;
  std::map<std::pair<const Object*, const Object*>, const Object*> twins_;
  bool is_exact_ = true;
};

}  // namespace

Merged merge_paths(Context& in, Cond condition, const Moment& other, uint32_t forked_at, Value others_result,
                   Value own_result) {
  return Merger(in, condition, other, forked_at).run(others_result, own_result);
}

}  // namespace shapeproof::python
