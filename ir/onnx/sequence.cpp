// Sequences and optionals.
#include <algorithm>

#include "shapeproof/ir/join.h"
#include "shared.h"

namespace shapeproof::ir {
namespace {

constexpr int64_t kMaxSpelledOut = 256;

Sequence sequence_of(DType type, std::vector<Tensor> items) { return {type, std::ssize(items), std::move(items)}; }

void construct(Op& op) {
  std::vector<Tensor> items{op.input(0)};
  for (size_t i = 1; i < op.input_count(); ++i) items.push_back(op.input(i));
  op.output_as_is(sequence_of(op.input(0).type, std::move(items)));
}

void empty(Op& op) { op.output_as_is(Sequence{op.type_attribute("dtype", DType::Float32)}); }

void length(Op& op) { op.output_as_is(integer_scalar(op.sequence(0).length)); }

/// Requires a position from `-length` to `last`, and returns it counted from the front.
Expr position_in(Op& op, size_t index, Expr length, Expr last) {
  const Expr position = op.has_input(index) ? op.integer(index, "the position") : last;
  op.require(position >= -length && position <= last && last >= 0, Problem::IndexOutOfRange,
             "position {} is out of range for a sequence of length {}", position, length);
  return op.choose(position < 0, position + length, position);
}

void at(Op& op) {
  const Sequence& sequence = op.sequence(0);
  const Source position = std::min(op.input(1).source, Source::Data);
  Tensor item = item_at(op.builder(), sequence, position_in(op, 1, sequence.length, sequence.length - 1));
  item.source = std::max(item.source, position);
  op.output_as_is(std::move(item));
}

void insert(Op& op) {
  Sequence sequence = op.sequence(0);
  const Tensor& item = op.input(1);
  op.common_type(sequence.type, item.type);
  const Expr position = position_in(op, 2, sequence.length, sequence.length);
  if (const std::optional<int64_t> known = position.known(); known && !sequence.pattern) {
    sequence.items.insert(sequence.items.begin() + *known, item);
    return op.output_as_is(sequence_of(item.type, std::move(sequence.items)));
  }
  Builder& builder = op.builder();
  const Expr index = op.workspace().item();
  const Tensor old = item_at(builder, sequence,
                             position.is(sequence.length) ? index : select(index < position, index, max(index - 1, 0)));
  const bool is_ragged = sequence.is_ragged;
  op.output_as_is(
      Sequence{item.type, sequence.length + 1, {}, joined_tensor(builder, index == position, item, old), is_ragged});
}

void erase(Op& op) {
  Sequence sequence = op.sequence(0);
  const Expr position = position_in(op, 1, sequence.length, sequence.length - 1);
  if (const std::optional<int64_t> known = position.known(); known && !sequence.pattern) {
    sequence.items.erase(sequence.items.begin() + *known);
    return op.output_as_is(sequence_of(sequence.type, std::move(sequence.items)));
  }
  const Expr index = op.workspace().item();
  const Tensor pattern = item_at(op.builder(), sequence, select(index < position, index, index + 1));
  op.output_as_is(Sequence{sequence.type, sequence.length - 1, {}, pattern, sequence.is_ragged});
}

void split_to_sequence(Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.axis(op.int_attribute("axis", 0), x.rank());
  if (op.has_input(1) && op.input(1).rank() > 0) {
    return op.output_as_is(sequence_of(x.type, split_along(op, x, axis, op.integer_list(1, "the split"))));
  }
  const Expr chunk = op.has_input(1) ? op.integer(1, "the split") : 1;
  op.require(chunk > 0, Problem::InvalidArgument, "cannot split into chunks of {}", chunk);
  const bool drops_axis = !op.flag("keepdims", true);
  op.unsure_if(drops_axis && chunk != 1, "keepdims=0 beside a split is not modelled");
  const auto item = [&](Expr index) {
    const Tensor part =
        slice_along(op, x, axis, index * chunk, chunk.is(1) ? chunk : min(chunk, x.dim(axis) - index * chunk));
    return drops_axis ? reshaped(op, part, joined(part_of(x.dims, 0, axis), part_of(x.dims, axis + 1))) : part;
  };

  Sequence sequence{x.type, ceil_div(x.dim(axis), chunk)};
  if (const std::optional<int64_t> count = element_count({sequence.length}, kMaxSpelledOut)) {
    for (int64_t index = 0; index < *count; ++index) sequence.items.push_back(item(index));
  } else {
    sequence.pattern = item(op.workspace().item());
  }
  op.output_as_is(std::move(sequence));
}

/// The sum of a size over all items, where all but the first and the last agree.
Expr total_size(Op& op, const Sequence& sequence, Expr size) {
  const Symbol index = op.workspace().item();
  const Expr count = sequence.length;
  const auto size_at = [&](Expr position) { return substitute(size, Substitution{{index, max(position, 0)}}); };
  if (!mentions(size, index)) return size * count;
  if (op.holds(implies(index < count - 1, size == size_at(0)))) return size_at(0) * (count - 1) + size_at(count - 1);
  if (op.holds(implies(index > 0 && index < count - 1, size == size_at(1)))) {
    return select(count == 1, size_at(0), size_at(0) + size_at(1) * (count - 2) + size_at(count - 1));
  }
  return op.data_dependent_size();
}

Tensor concatenated_pattern(Op& op, const Sequence& sequence, const Tensor& pattern, int64_t axis, bool stacks) {
  const Symbol index = op.workspace().item();
  Shape dims = substitute(pattern.dims, {{index, 0}});
  axis = op.axis(axis, pattern.rank() + (stacks ? 1 : 0));
  for (int64_t other = 0; other < pattern.rank(); ++other) {
    const Expr size = pattern.dim(other);
    const bool is_ragged = sequence.is_ragged && size.involves(Role::Opaque);
    if (other == axis && !stacks) {
      dims[other] = is_ragged ? op.data_dependent_size() : total_size(op, sequence, size);
      continue;
    }
    if (is_ragged) op.builder().unsure_if(true, Problem::DataDependent, {"the items' sizes may differ"});
    if (!mentions(size, index)) continue;
    if (!op.holds(index >= sequence.length || !is_empty(pattern.dims)))
      throw Unmodelled{Problem::Unsupported, "empty items of differing shapes are not modelled"};
    for_each_index(op.builder(), sequence.length, [&](Expr position) {
      op.equal(dims[other], substitute(size, Substitution{{index, position}}), "the items' sizes differ: {} and {}");
    });
  }
  if (stacks) dims.insert(dims.begin() + axis, sequence.length);
  return {sequence.type, dims};
}

void concat_from_sequence(Op& op) {
  const Sequence& sequence = op.sequence(0);
  const int64_t axis = op.int_attribute("axis");
  const bool stacks = op.flag("new_axis");
  op.require(sequence.length > 0, Problem::InputTooSmall, "cannot join a sequence of length {}", sequence.length);
  if (sequence.pattern) return op.output(concatenated_pattern(op, sequence, *sequence.pattern, axis, stacks));

  std::vector<Tensor> items = sequence.items;
  std::vector<const Tensor*> parts;
  for (Tensor& item : items) {
    if (stacks) {
      Shape dims = item.dims;
      dims.insert(dims.begin() + op.axis(axis, item.rank() + 1), 1);
      item = reshaped(op, item, dims);
      op.unsure_if(is_empty(dims) && !is_same(dims, items[0].dims),
                   "stacking empty items of differing shapes is not modelled");
    }
    parts.push_back(&item);
  }
  op.output(concatenated(op, parts, axis));
}

// An optional that holds something is that thing.
void optional(Op& op) { op.output_as_is(op.has_input(0) ? op.value(0) : Nothing{}); }

void optional_get(Op& op) {
  if (std::holds_alternative<Nothing>(op.value(0))) op.fail(Problem::InvalidArgument, "the optional is empty");
  op.output_as_is(op.value(0));
}

void optional_has(Op& op) {
  if (!op.has_input(0) || std::holds_alternative<Nothing>(op.value(0)))
    return op.output_as_is(integer_scalar(0, DType::Bool));
  // Anything else may trace back to a graph input, which the caller can leave out.
  const Program& program = op.builder().program();
  const bool is_present = program.call_of(program.values[op.input_id(0)].producer).name == "Optional";
  op.output_as_is(is_present ? integer_scalar(1, DType::Bool) : Tensor{DType::Bool, {}, {}, Source::Data});
}

constexpr auto kSequenceRules = std::to_array<ShapeRule>({
    {"ConcatFromSequence", concat_from_sequence},
    {"Optional", optional},
    {"OptionalGetElement", optional_get},
    {"OptionalHasElement", optional_has},
    {"SequenceAt", at},
    {"SequenceConstruct", construct},
    {"SequenceEmpty", empty},
    {"SequenceErase", erase},
    {"SequenceInsert", insert},
    {"SequenceLength", length},
    {"SplitToSequence", split_to_sequence},
});

}  // namespace

std::span<const ShapeRule> sequence_rules() { return kSequenceRules; }

}  // namespace shapeproof::ir
