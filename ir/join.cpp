#include "shapeproof/ir/join.h"

#include <algorithm>

#include "shapeproof/ir/contents.h"

namespace shapeproof::ir {
namespace {

[[noreturn]] void cannot_join(Cond condition) {
  throw Unmodelled{condition.involves(Role::Opaque) ? Problem::DataDependent : Problem::Unsupported,
                   "its result can have more than one rank"};
}

/// A choice of size, unless one formula serves both arms.
Expr joined_size(Builder& builder, Cond condition, Expr then, Expr otherwise) {
  if (then.is(otherwise) || builder.holds(condition || then == otherwise)) return then;
  return builder.holds(!condition || then == otherwise) ? otherwise : select(condition, then, otherwise);
}

Sequence joined_sequence(Builder& builder, Cond condition, const Sequence& then, const Sequence& otherwise) {
  Sequence result{then.type, joined_size(builder, condition, then.length, otherwise.length)};
  result.is_ragged = then.is_ragged || otherwise.is_ragged;
  if (!then.pattern && !otherwise.pattern && then.items.size() == otherwise.items.size()) {
    for (size_t i = 0; i < then.items.size(); ++i)
      result.items.push_back(joined_tensor(builder, condition, then.items[i], otherwise.items[i]));
    return result;
  }
  const Expr index = builder.workspace().item();
  const auto pattern_of = [&](const Sequence& sequence, const Sequence& fallback) {
    const Sequence& used = sequence.length.is(0) ? fallback : sequence;
    return used.pattern ? *used.pattern : item_at(builder, used, index);
  };
  result.pattern = joined_tensor(builder, condition, pattern_of(then, otherwise), pattern_of(otherwise, then));
  return result;
}

}  // namespace

Tensor joined_tensor(Builder& builder, Cond condition, const Tensor& then, const Tensor& otherwise) {
  if (then.rank() != otherwise.rank()) cannot_join(condition);
  Workspace& workspace = builder.workspace();
  Tensor result{
      then.type == otherwise.type ? then.type : DType::Unknown, then.dims, {}, std::max(then.source, otherwise.source)};
  for (size_t axis = 0; axis < then.dims.size(); ++axis)
    result.dims[axis] = joined_size(builder, condition, then.dims[axis], otherwise.dims[axis]);
  if (!integer_range(result.type)) return result;
  if (then.source != otherwise.source) result.source = std::max(result.source, Source::Offsets);

  if (has_values(then) && has_values(otherwise)) {
    result.contents = tabulate(workspace, result.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
      const std::optional<Scalar> a = element_at(workspace, then, at);
      const std::optional<Scalar> b = element_at(workspace, otherwise, at);
      if (!a || !b) return std::nullopt;
      return select(condition, std::get<Expr>(*a), std::get<Expr>(*b));
    });
  }
  const std::optional<Extremes> a = extremes_of(workspace, then);
  const std::optional<Extremes> b = extremes_of(workspace, otherwise);
  if (a && b && result.contents.elements.empty()) {
    result.contents.bounds = {select(condition, a->lo, b->lo), select(condition, a->hi, b->hi),
                              a->attained && b->attained};
  }
  return result;
}

Value joined_value(Builder& builder, Cond condition, const Value& then, const Value& otherwise) {
  if (std::holds_alternative<Unknown>(then) || std::holds_alternative<Unknown>(otherwise)) return Unknown{};
  if (then.index() != otherwise.index()) cannot_join(condition);
  if (const auto* tensor = std::get_if<Tensor>(&then))
    return joined_tensor(builder, condition, *tensor, std::get<Tensor>(otherwise));
  if (const auto* list = std::get_if<Sequence>(&then))
    return joined_sequence(builder, condition, *list, std::get<Sequence>(otherwise));
  return then;
}

Tensor item_at(Builder& builder, const Sequence& sequence, Expr position) {
  if (sequence.pattern) {
    Tensor item = substitute(*sequence.pattern, {{builder.workspace().item(), position}});
    if (!sequence.is_ragged) return item;
    item.contents = {};
    for (Expr& size : item.dims) {
      if (size.involves(Role::Opaque)) size = builder.opaque(0, kLargestSize);
    }
    return item;
  }
  if (sequence.items.empty()) throw Unmodelled{Problem::Unsupported, "the sequence has no items to go by"};
  if (const std::optional<int64_t> known = position.known()) return sequence.items.at(static_cast<size_t>(*known));
  Tensor item = sequence.items.back();
  for (int64_t i = std::ssize(sequence.items) - 1; i-- > 0;)
    item = joined_tensor(builder, position == i, sequence.items[i], item);
  return item;
}

bool run_guarded(Builder& builder, Cond condition, const std::function<void()>& step) {
  try {
    const Builder::Scope scope(builder, condition);
    step();
    return true;
  } catch (const PathEnds&) {
    if (condition.is_true() || builder.is_unreachable()) throw;
    return false;
  }
}

Symbol iteration_symbol(Builder& builder, Expr count) {
  return builder.workspace().iteration(narrow(std::clamp<Wide>(count.bounds().hi, 1, kLargestSize)));
}

void for_each_index(Builder& builder, Expr count, const std::function<void(Expr)>& body) {
  if (builder.holds(count <= 0)) return;
  try {
    const Symbol index = iteration_symbol(builder, count);
    const Builder::Scope scope(builder, index, count);
    body(index);
  } catch (const PathEnds&) {
    if (builder.is_unreachable()) throw;
  }
}

}  // namespace shapeproof::ir
