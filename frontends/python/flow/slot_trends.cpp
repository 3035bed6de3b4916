#include "choices.h"
#include "likeness.h"
#include "trends.h"

namespace shapeproof::python {

using Fit = IntegerTrend::Fit;

/// The values of one kind that a Slot takes.
class Trend {
 public:
  virtual ~Trend() = default;

  virtual bool is_of_kind(Study& study, const std::optional<Value>& value) const = 0;
  virtual bool is_fixed_text() const { return false; }
  virtual std::optional<Value> at(Study& study, Expr index) = 0;
  /// For a value of its kind.
  virtual Fit admit(Study& /*study*/, Value /*after*/) { return Fit::Holds; }
};

namespace {

constexpr size_t kMaxTrends = 4;
constexpr ptrdiff_t kMaxFixedTexts = 2;

/// Whether it means the same in each iteration.
bool is_lasting(const Study& study, const std::optional<Value>& value) {
  const auto lasts = [&](auto formula) { return study.is_lasting(formula); };
  if (!value || value->is_none()) return true;
  if (const std::optional<Expr> whole = value->whole()) return lasts(*whole);
  if (const Float* real = value->real()) return !real->formula || std::ranges::all_of(real->formula->leaves(), lasts);
  if (const Textual* str = text_of(*value)) return std::ranges::all_of(str->text.holes, lasts, &Text::Hole::value);
  if (const Value* description = description_of(*value)) return is_lasting(study, *description);
  if (const auto* method = value->as<Method>())
    return is_lasting(study, method->function) && is_lasting(study, method->self);
  return !study.start.precedes(*value->object());
}

class Fixed final : public Trend {
 public:
  explicit Fixed(std::optional<Value> value) : value_(value) {}

  bool is_of_kind(Study& /*study*/, const std::optional<Value>& value) const override {
    return are_identical(value_, value);
  }
  bool is_fixed_text() const override { return value_ && is_str(*value_); }
  std::optional<Value> at(Study& /*study*/, Expr /*index*/) override { return value_; }

 private:
  std::optional<Value> value_;
};

/// An int, or a bool as 0 or 1.
class Whole final : public Trend {
 public:
  Whole(const Study& study, Value first, bool is_many)
      : first_(first), trend_(study, first.whole().value_or(0), !is_many && first.integer()), is_many_(is_many) {}

  bool is_of_kind(Study& /*study*/, const std::optional<Value>& value) const override {
    return value && value->is_numpy() == first_.is_numpy() &&
           (first_.integer() ? !!value->integer() : !!value->boolean());
  }

  std::optional<Value> at(Study& study, Expr index) override {
    if (is_many_ && !trend_.is_exact()) {
      const Unknown* each = study.forgotten();
      if (first_.integer() && !first_.is_numpy()) study.in.heap.set(*each, &Unknown::integers, trend_.range());
      return each;
    }
    const Expr value = trend_.at(study, index);
    return (first_.integer() ? Value(value) : Value(value != 0)).as_numpy(first_.is_numpy());
  }

  Fit admit(Study& study, Value after) override {
    const Expr whole = after.whole().value_or(0);
    const Fit fit = trend_.admit(study, whole);
    if (is_many_ && !trend_.is_exact()) study.note(whole.involves(Role::Opaque) ? Loss::Numbers : Loss::Objects);
    return fit;
  }

 private:
  Value first_;
  IntegerTrend trend_;
  bool is_many_;
};

class Floats final : public Trend {
 public:
  Floats(Value first, bool is_many) : first_(first), bounds_(bounds_of(first)), is_many_(is_many) {}

  bool is_of_kind(Study& /*study*/, const std::optional<Value>& value) const override {
    return value && is_float(*value) && is_numpys(*value) == is_numpys(first_);
  }

  std::optional<Value> at(Study& study, Expr /*index*/) override {
    return study.in.heap.make_unknown_float(bounds_, is_numpys(first_));
  }

  Fit admit(Study& study, Value after) override {
    // A known one is exact again after the last iteration, unless it lies in a run.
    if (after.real() ? is_many_ : first_.real() != nullptr) study.note(after.real() ? Loss::Objects : Loss::Numbers);
    const FloatBounds both = hull(bounds_, bounds_of(after));
    if (bounds_.covers(both)) return Fit::Holds;
    // A bound that moves again goes on to 0, and then to infinity.
    const bool has_moved = std::exchange(has_moved_, true);
    FloatBounds wider = both;
    if (has_moved && both.lo < bounds_.lo) wider.lo = both.lo >= 0 ? 0 : -HUGE_VAL;
    if (has_moved && both.hi > bounds_.hi) wider.hi = both.hi <= 0 ? 0 : HUGE_VAL;
    bounds_ = wider;
    return Fit::Widened;
  }

 private:
  Value first_;
  FloatBounds bounds_;
  bool is_many_;
  bool has_moved_ = false;
};

class Texts final : public Trend {
 public:
  explicit Texts(bool is_many) : is_many_(is_many) {}

  bool is_of_kind(Study& /*study*/, const std::optional<Value>& value) const override {
    return value && is_str(*value);
  }

  std::optional<Value> at(Study& study, Expr /*index*/) override {
    const Unknown* text = study.forgotten();
    study.in.heap.set(*text, &Unknown::is_text, true);
    return text;
  }

  Fit admit(Study& study, Value after) override {
    if (after.as<Unknown>() ? !is_many_ : is_many_) study.note(is_many_ ? Loss::Objects : Loss::Numbers);
    return Fit::Holds;
  }

 private:
  bool is_many_;
};

/// Objects of one form, which the iterations make anew.
class Twins final : public Trend {
 public:
  Twins(Study& study, const Object& first, bool is_many)
      : state_(study, first, is_many), seen_{&first}, is_many_(is_many) {}

  bool is_of_kind(Study& study, const std::optional<Value>& value) const override {
    const Object* object = value ? value->object() : nullptr;
    return object && (study.start.precedes(*object) || object == seen_[0] || object->kind == Kind::Tensor) &&
           have_same_form(study.in, state_.first(), *object);
  }

  std::optional<Value> at(Study& study, Expr index) override {
    Heap& heap = study.in.heap;
    const Object* twin = heap.duplicate(*state_.at(study, index));
    for (const Object* original : seen_) heap.link_twins(*twin, *original);
    if (!is_many_) return twin;
    const auto* tensor = Value(twin).as<Tensor>();
    tensor ? heap.set(*tensor, &Tensor::stands_for_many, true) : heap.link_twins(*twin, *twin);
    return twin;
  }

  Fit admit(Study& study, Value after) override {
    seen_.push_back(after.object());
    if (is_many_ && after.as<Object>()) study.note(Loss::Objects);
    return state_.admit(study, *after.object()) ? Fit::Holds : Fit::Widened;
  }

 private:
  State state_;
  std::vector<const Object*> seen_;
  bool is_many_;
};

}  // namespace

Slot::Slot(Study& study, std::optional<Value> first, bool is_many) : first_(first), is_many_(is_many) {
  study.in.budget.spend(1);
  if (is_lasting(study, first)) return;
  for (const Alternative& one : alternatives_of(first)) add_trend(study, one.value, false);
}

Slot::Slot(Slot&&) noexcept = default;
Slot& Slot::operator=(Slot&&) noexcept = default;
Slot::~Slot() = default;

/// `is_replaced` if the iterations put new objects of its form in its place.
void Slot::add_trend(Study& study, const std::optional<Value>& value, bool is_replaced) {
  const Object* object = value ? value->object() : nullptr;
  const bool lasts = is_lasting(study, value);
  if (value && value->whole()) {
    trends_.push_back(std::make_unique<Whole>(study, *value, is_many_));
  } else if (value && is_float(*value)) {
    trends_.push_back(std::make_unique<Floats>(*value, is_many_));
  } else if (value && is_str(*value) && (is_replaced || !lasts || (value->unknown() && !description_of(*value)))) {
    std::erase_if(trends_, [](const auto& trend) { return trend->is_fixed_text(); });
    trends_.push_back(std::make_unique<Texts>(is_many_));
  } else if (lasts && !is_replaced) {
    trends_.push_back(std::make_unique<Fixed>(value));
  } else if (have_same_form(study.in, *object, *object) && study.objects_left-- > 0) {
    study.in.budget.check_stack();
    trends_.push_back(std::make_unique<Twins>(study, *object, is_many_));
  } else {
    is_forgotten_ = true;
  }
  is_forgotten_ = is_forgotten_ || trends_.size() > (is_many_ ? 1 : kMaxTrends);
}

std::optional<Value> Slot::at(Study& study, Expr index) {
  if (is_forgotten_) {
    const Unknown* unknown = study.forgotten();
    study.in.heap.set(*unknown, &Unknown::may_not_exist, !first_);
    if (first_ && first_->object()) study.in.heap.link_twins(*unknown, *first_->object());
    return unknown;
  }
  if (trends_.empty()) return first_;
  const Expr which = study.in.builder.opaque(0, std::ssize(trends_) - 1, ir::Source::Sizes);
  std::vector<Alternative> all;
  all.reserve(trends_.size());
  for (const std::unique_ptr<Trend>& trend : trends_)
    all.emplace_back(which == std::ssize(all), trend->at(study, index));
  return choice_among(study.in, std::move(all));
}

bool Slot::admit_alternative(Study& study, const std::optional<Value>& after) {
  const auto trend = std::ranges::find_if(trends_, [&](const auto& one) { return one->is_of_kind(study, after); });
  if (trend == trends_.end()) {
    const auto texts = std::ranges::count_if(trends_, &Trend::is_fixed_text);
    add_trend(study, after, after && is_str(*after) && texts >= (is_many_ ? 1 : kMaxFixedTexts));
    return false;
  }
  const Fit fit = (*trend)->admit(study, after.value_or(Value()));
  is_forgotten_ = is_forgotten_ || fit == Fit::Hopeless;
  return fit == Fit::Holds;
}

bool Slot::admit(Study& study, const std::optional<Value>& after) {
  bool holds = true;
  const std::vector<Alternative> found = alternatives_of(after);
  if (trends_.empty() && !is_forgotten_) {
    if (are_identical(first_, after)) return true;
    holds = false;
    for (const Alternative& one : alternatives_of(first_)) {
      const Object* object = one.value ? one.value->object() : nullptr;
      const auto replaces = [&](const Alternative& other) {
        return object && other.value && other.value->object() && study.start.precedes(*other.value->object()) &&
               have_same_form(study.in, *object, *other.value->object());
      };
      add_trend(study, one.value, std::ranges::any_of(found, replaces));
    }
  }
  for (const Alternative& one : found) {
    const ir::Builder::Scope scope(study.in.builder, one.when);
    holds = (is_forgotten_ || admit_alternative(study, one.value)) && holds;
  }
  // What each iteration sets afresh is known again after the last.
  if (is_forgotten_ && (is_many_ || (after && after->as<Unknown>()))) study.note(Loss::Objects);
  if (trends_.size() > 1) study.note(Loss::Numbers);
  return holds;
}

}  // namespace shapeproof::python
