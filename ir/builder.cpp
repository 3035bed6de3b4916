// Adding operators and their values. What becomes of their obligations is in obligations.cpp.
#include "shapeproof/ir/builder.h"

#include <algorithm>

#include "budget.h"
#include "op.h"
#include "shapeproof/ir/contents.h"
#include "shapeproof/ir/rules.h"

#include "draws.h"

namespace shapeproof::ir {
namespace {

// Over all cases, so that a large graph splits into fewer.
constexpr size_t kMaxOperations = 500'000;
constexpr int64_t kMaxNamedElements = 16;
constexpr int64_t kMaxArgumentLength = 4096;
constexpr int64_t kMaxRank = 64;

Expr wrapped(Expr value, Interval range) {
  return floor_mod(value - narrow(range.lo), narrow(range.hi - range.lo + 1)) + narrow(range.lo);
}

Cond fits(Expr lo, Expr hi, Interval range) { return lo >= narrow(range.lo) && hi <= narrow(range.hi); }

/// No framework can make such a tensor, but each fails in its own way.
bool has_too_many_elements(const Shape& dims) {
  Wide elements = 1;
  for (const Expr size : dims) {
    if (size.is_constant() && size.offset() >= 0) elements = std::min(elements * size.offset(), Wide{INT64_MAX} + 1);
  }
  return elements > INT64_MAX;
}

void truncate(auto& items, size_t size) {
  while (items.size() > size) items.pop_back();
}

}  // namespace

Builder::Builder(Workspace& workspace, Fill fill, Cond path, size_t earlier_cases)
    : workspace_(workspace), fill_(fill), earlier_cases_(earlier_cases) {
  program_.path = path;
}

std::vector<ValueId> Builder::define(std::shared_ptr<const Call> call, std::vector<ValueId> inputs,
                                     std::optional<size_t> output_count,
                                     const std::function<std::vector<Value>()>& compute) {
  if (++operations_run_ > kMaxOperations) throw OutOfBudget{"stopped after 500,000 operators"};
  const auto id = static_cast<OperationId>(program_.operations.size());
  program_.operations.push_back({std::move(call), std::move(inputs), {}, guard_});
  std::vector<Value> values;
  try {
    values = compute();
    for (Value& value : values) {
      if (auto* tensor = std::get_if<Tensor>(&value)) settle(*tensor);
    }
  } catch (const Undecided& gap) {
    // The interpreter applies the operator again, on each way.
    if (is_in_python()) throw;
    unsure_if(true, gap.problem, {"{}", {gap.reason}});
    values = {Unknown{}};
  } catch (const Unmodelled& gap) {
    unsure_if(true, gap.problem, {"{}", {gap.reason}});
    values = {Unknown{}};
  } catch (const Overflow& overflow) {
    unsure_if(true, Problem::AnalysisLimit, {overflow.what()});
    values = {Unknown{}};
  }
  values.resize(output_count.value_or(values.size()));
  std::vector<ValueId>& outputs = program_.operations[id].outputs;
  for (Value& value : values) {
    outputs.push_back(static_cast<ValueId>(program_.values.size()));
    program_.values.push_back({std::move(value), id});
  }
  return outputs;
}

std::vector<ValueId> Builder::apply(std::shared_ptr<const Call> call, std::vector<ValueId> inputs,
                                    size_t output_count) {
  const ShapeRule* rule = find_rule(call->name);
  const bool has_unknown_input = std::ranges::any_of(
      inputs, [&](ValueId id) { return id != kAbsent && std::holds_alternative<Unknown>(value(id)); });
  return define(std::move(call), std::move(inputs), output_count, [&]() -> std::vector<Value> {
    if (!rule) throw Unmodelled{Problem::Unsupported, "there is no shape rule for this operator"};
    if (has_unknown_input) return {};
    Op op(*this, program_.operations.back(), output_count);
    rule->infer(op);
    std::vector<Value> outputs = std::move(op).take_outputs();
    for (Value& output : outputs) {
      if (auto* tensor = std::get_if<Tensor>(&output)) tensor->causes |= operand_causes(false);
    }
    return outputs;
  });
}

Tags Builder::operand_causes(bool with_constants) const {
  Tags causes;
  for (const ValueId id : program_.operations.back().inputs) {
    const auto* tensor = id == kAbsent ? nullptr : std::get_if<Tensor>(&value(id));
    if (tensor && (with_constants || program_.call_of(program_.values[id].producer).name != "Constant"))
      causes |= tensor->causes;
  }
  return causes;
}

Tensor Builder::input_tensor(DType type, Shape dims) const {
  Tensor tensor{type, std::move(dims), {}, Source::Data};
  if (fill_ != Fill::Any) tensor.contents.formula = convert(Expr(fill_ == Fill::Ones ? 1 : 0), type);
  return tensor;
}

/// Gives narrow integers their wrap-around, and names the unknown elements of a small tensor, so that two uses
/// of one value agree.
void Builder::settle(Tensor& tensor) {
  if (tensor.rank() > kMaxRank) throw Unmodelled{Problem::AnalysisLimit, "a tensor has more than 64 axes"};
  if (has_too_many_elements(tensor.dims))
    throw Unmodelled{Problem::AnalysisLimit, "a tensor has more elements than 64 bits can count"};
  const std::optional<Interval> range = integer_range(tensor.type);
  if (!range) return;
  Contents& contents = tensor.contents;
  if (tensor.type != DType::Int64 && tensor.type != DType::Bool) {
    for (Scalar& element : contents.elements) {
      const Expr value = std::get<Expr>(element);
      if (!holds(fits(value, value, *range))) element = wrapped(value, *range);
    }
    if (contents.elements.empty()) {
      const std::optional<Extremes> bounds = extremes_of(workspace_, tensor);
      if (!bounds || !holds(fits(bounds->lo, bounds->hi, *range))) contents = {};
    }
  }

  // A size added to a slice's "to the end" wraps in int64 too.
  const auto wraps = [&](const Scalar& element) {
    const Expr value = std::get<Expr>(element);
    return !value.bounds().within(*range) && (value.offset() > INT64_MAX / 2 || value.offset() < INT64_MIN / 2);
  };
  if (tensor.type == DType::Int64 && std::ranges::any_of(contents.elements, wraps)) contents = {};

  const bool may_be_argument = tensor.type == DType::Int64 || tensor.type == DType::Int32 || tensor.type == DType::Bool;
  if (!may_be_argument || !contents.elements.empty() || contents.formula) return;
  const int64_t count = element_count(tensor.dims, kMaxNamedElements).value_or(0);
  // Short of the ends of int64, so that arithmetic on the symbol has room.
  const Interval usable = intersect(*range, {-kLargestSize, kLargestSize});
  const Extremes bounds = contents.bounds.value_or(Extremes{narrow(usable.lo), narrow(usable.hi)});
  for (int64_t i = 0; i < count; ++i) contents.elements.emplace_back(opaque(bounds.lo, bounds.hi, tensor.source));
}

Expr Builder::opaque(Expr lo, Expr hi, Source source) {
  if (lo.is(hi)) return lo;
  // Each later query about it would have to rule out an empty range again.
  const Cond is_empty = is_over_dims(lo > hi) && holds(lo <= hi) ? Cond(false) : lo > hi;
  const Interval ordered{lo.bounds().lo, std::max(lo.bounds().lo, hi.bounds().hi)};
  const Interval range =
      intersect(is_empty.is_false() ? ordered : hull(lo.bounds(), hi.bounds()), {INT64_MIN + 1, INT64_MAX});
  const Symbol symbol = workspace_.opaque(narrow(range.lo), narrow(range.hi));
  program_.opaque_origins.emplace(
      symbol, Origin{static_cast<OperationId>(program_.operations.size() - 1), source != Source::Sizes});
  assume(is_empty || (symbol >= lo && symbol <= hi));
  return symbol;
}

Expr Builder::draw(Expr lo, Expr hi, int64_t parts) {
  const Expr drawn = opaque(lo, hi);
  if (lo.is(hi)) return drawn;
  Origin& origin = program_.opaque_origins.rbegin()->second;
  origin.drawn_from = {lo, hi};
  origin.parts = parts;
  return drawn;
}

void Builder::note_seed(const std::string& source) {
  const auto is_draw = [&](const auto& entry) { return is_seeded_draw(program_, entry.second); };
  may_repeat_draws_ =
      may_repeat_draws_ || !seeded_.insert(source).second || std::ranges::any_of(program_.opaque_origins, is_draw);
}

std::vector<Expr> Builder::integers(const Tensor& tensor) {
  const std::optional<int64_t> count = element_count(tensor.dims, kMaxArgumentLength);
  if (!count) throw Unmodelled{Problem::Unsupported, "the length of an argument is not fixed"};
  // A fill is a fair guess at a mask, and no guess at all at a shape or a flag.
  const bool is_trusted = fill_ == Fill::Any || tensor.source == Source::Sizes;
  std::vector<Expr> values;
  for (int64_t i = 0; i < *count; ++i) {
    const std::optional<Scalar> element = is_trusted ? flat_element(workspace_, tensor, i) : std::nullopt;
    if (!element) {
      values.push_back(opaque(-kLargestSize, kLargestSize, tensor.source));
    } else {
      values.push_back(std::holds_alternative<Real>(*element) ? std::get<Real>(*element).to_integer()
                                                              : std::get<Expr>(*element));
    }
  }
  return values;
}

Builder::Scope::Scope(Builder& builder, Cond condition)
    : builder_(builder), outer_guard_(builder.guard_), outer_loops_(builder.loops_.size()) {
  builder.guard_ = builder.guard_ && condition;
}

Builder::Scope::Scope(Builder& builder, Symbol index, Expr count) : Scope(builder, index < count) {
  builder.loops_.push_back({index, count});
}

Builder::Scope::~Scope() {
  builder_.guard_ = outer_guard_;
  while (builder_.loops_.size() > outer_loops_) builder_.loops_.pop_back();
}

Builder::Mark Builder::mark() const {
  return {program_.operations.size(), program_.values.size(),      program_.failures.size(), program_.advice.size(),
          program_.gaps.size(),       program_.unwitnessed.size(), program_.bindings.size(), facts_};
}

void Builder::drop_findings(const Mark& mark) {
  truncate(program_.failures, mark.failures);
  truncate(program_.advice, mark.advice);
  truncate(program_.gaps, mark.gaps);
  truncate(program_.unwitnessed, mark.unwitnessed);
  truncate(program_.bindings, mark.bindings);
  facts_ = mark.facts;
}

void Builder::retract(const Mark& mark) {
  drop_findings(mark);
  for (Operation& operation : std::span(program_.operations).subspan(mark.operations)) operation.guard = false;
}

void Builder::roll_back(const Mark& mark) {
  drop_findings(mark);
  truncate(program_.operations, mark.operations);
  truncate(program_.values, mark.values);
  std::erase_if(program_.opaque_origins,
                [&](const auto& origin) { return origin.second.operation >= mark.operations; });
}

std::vector<Program> explore(Workspace& workspace, Fill fill, const std::function<void(Builder&)>& lower,
                             size_t max_cases) {
  std::vector<Program> cases;
  std::deque<Cond> pending{true};
  size_t operations = 0;
  while (!pending.empty()) {
    if (cases.size() >= max_cases || operations >= kMaxOperations) {
      const Message message{"ranks and branches depend on the sizes in too many ways; only {} cases were checked",
                            {std::ssize(cases)}};
      cases[0].gaps.push_back(
          {Problem::AnalysisLimit, 0, message, any_of(std::vector(pending.begin(), pending.end()))});
      break;
    }
    Builder builder(workspace, fill, pending.front(), cases.size() + pending.size() - 1);
    pending.pop_front();
    try {
      lower(builder);
    } catch (const PathEnds&) {
      builder.program().always_fails = true;
    } catch (const OutOfBudget& stop) {
      builder.unsure_if(true, Problem::AnalysisLimit, {stop.reason});
      operations = kMaxOperations;
    } catch (const Overflow& overflow) {
      builder.unsure_if(true, Problem::AnalysisLimit, {overflow.what()});
    }
    std::ranges::copy(builder.other_cases(), std::back_inserter(pending));
    operations += builder.program().operations.size();
    cases.push_back(std::move(builder.program()));
  }
  return cases;
}

}  // namespace shapeproof::ir
