// What the model of NumPy needs: obligations that split no case, quick passes over lists of numbers, and the memory
// that an array has in common with tensors.
#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/contents.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

ir::Problem problem_named(const std::string& name) {
  using enum ir::Problem;
  static const std::map<std::string, ir::Problem> problems{
      {"argument", InvalidArgument}, {"broadcast", BroadcastMismatch},
      {"index", IndexOutOfRange},    {"rank", RankMismatch},
      {"reshape", ReshapeMismatch},  {"size", SizeMismatch},
      {"small", InputTooSmall},      {"type", TypeMismatch}};
  return problems.at(name);
}

ir::Shape shape_in(In in, Value sizes) {
  ir::Shape shape;
  for (const Value& size : collect(in, sizes)) shape.push_back(index_of(in, size));
  return shape;
}

ir::Message::Argument message_argument(In in, Value value) {
  if (value.as<Str>()) return bytes_of(in, value);
  if (value.as<Sequence>()) return shape_in(in, value);
  return index_of(in, value);
}

/// `insist(condition, problem, format, arguments)`.
Value insist(In in, Args args) {
  const Cond condition = truth_of(in, args[0]);
  in.builder.program().causes |= condition.tags();
  if (condition.is_true() || in.stack.is_catching()) return condition;
  ir::Message message{bytes_of(in, args[2])};
  for (const Value& argument : collect(in, args[3])) message.arguments.push_back(message_argument(in, argument));
  mark(in, "numpy");
  in.builder.require(condition, problem_named(bytes_of(in, args[1])), std::move(message));
  return Cond(true);
}

Value choose_size(In in, Args args) {
  const Cond condition = truth_of(in, args[0]);
  return in.builder.choose(condition, index_of(in, args[1]), index_of(in, args[2]));
}

/// `positions(offset, shape, strides)`.
Value strided_positions(In in, Args args) {
  const std::optional<int64_t> offset = index_of(in, args[0]).known();
  const ir::Shape shape = shape_in(in, args[1]);
  const ir::Shape strides = shape_in(in, args[2]);
  if (!offset || strides.size() != shape.size()) return {};
  std::vector<int64_t> positions{*offset};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const std::optional<int64_t> size = shape[axis].known();
    const std::optional<int64_t> stride = strides.at(axis).known();
    if (!size || !stride) return {};
    in.budget.pay_for_items(Wide{*size} * std::ssize(positions));
    for (const int64_t start : std::exchange(positions, {})) {
      for (int64_t step = 0; step < *size; ++step) positions.push_back(start + step * *stride);
    }
  }
  std::vector<Value> items;
  items.reserve(positions.size());
  for (const int64_t position : positions) items.emplace_back(Expr(position));
  return in.heap.make_sequence(in.types().list, std::move(items));
}

/// Null unless it is a list or a tuple of a fixed length, and each item passes.
const Sequence* sequence_of(In in, Value value, bool (*passes)(const Value&)) {
  const auto* sequence = value.as<Sequence>();
  if (!sequence || !sequence->repeats.empty()) return nullptr;
  in.budget.spend(std::ssize(sequence->items) / 16);
  return std::ranges::all_of(sequence->items, passes) ? sequence : nullptr;
}

Value kind_of_numbers(In in, Args args) {
  const Sequence* numbers = sequence_of(in, args[0], [](const Value& item) { return item.is_number(); });
  if (!numbers) return {};
  if (numbers->items.empty() || std::ranges::any_of(numbers->items, &Value::real)) return in.types().real;
  return std::ranges::any_of(numbers->items, &Value::integer) ? in.types().integer : in.types().boolean;
}

bool is_fixed_number(const Value& value) {
  if (const Float* real = value.real()) return !real->formula;
  const std::optional<Expr> whole = value.whole();
  return whole && whole->is_constant();
}

Value to_single(In in, Args args) {
  const Real single = real_of(in, args[0]).converted(Precision::Single);
  return in.heap.make_float(single.converted(Precision::Double), args[0].tags());
}

/// `listed_elements(tensor, limit)`.
Value listed_elements(In in, Args args) {
  const ir::Tensor tensor = described_tensor(in, args[0]);
  const std::optional<int64_t> count = ir::element_count(tensor.dims, fix(in, index_of(in, args[1])));
  if (!count || tensor.source != ir::Source::Sizes) return {};
  std::vector<Value> items;
  if (ir::integer_range(tensor.type)) {
    in.budget.pay_for_items(*count);
    for (int64_t index = 0; index < *count; ++index) {
      const std::optional<ir::Scalar> element = ir::flat_element(in.builder.workspace(), tensor, index);
      if (!element) return {};
      const Expr integer = std::get<Expr>(*element);
      items.push_back(tensor.type == ir::DType::Bool ? Value(integer != 0) : integer);
    }
  } else {
    const auto floats = ir::known_floats(in.builder, current_id(in, args[0]));
    if (!floats || !std::ranges::all_of(*floats, &ir::KnownFloat::is_exact)) return {};
    for (const ir::KnownFloat element : *floats) items.emplace_back(Float{element.value});
  }
  return in.heap.make_sequence(in.types().list, std::move(items));
}

Value integer_extremes(In in, Args args) {
  const std::optional<Extremes> ends = ir::extremes_of(in.builder.workspace(), described_tensor(in, args[0]));
  return ends ? in.heap.make_sequence(in.types().tuple, {ends->lo, ends->hi, Cond(ends->attained)}) : Value();
}

Value was_written(In in, Args args) {
  const ir::ValueId before = expect<Tensor>(in, args[0]).id;
  return Cond(current_id(in, args[0]) != before);
}

/// The first tensor must be new, and no view.
Value share_storage(In in, Args args) {
  std::map<ir::ValueId, ir::ValueId>& base_of = in.host.storage.base_of;
  const ir::ValueId other = current_id(in, args[1]);
  base_of[current_id(in, args[0])] = base_of.contains(other) ? base_of.at(other) : other;
  return {};
}

constexpr auto kArrayPrimitives = std::to_array<Primitive>({
    {"are_fixed", 1,
     [](In in, Args args) -> Value { return Cond(sequence_of(in, args[0], is_fixed_number) != nullptr); }},
    {"choose", 3, choose_size},
    {"extremes", 1, integer_extremes},
    {"insist", 4, insist},
    {"kind_of_numbers", 1, kind_of_numbers},
    {"listed_elements", 2, listed_elements},
    {"positions", 3, strided_positions},
    {"share_storage", 2, share_storage},
    {"to_single", 1, to_single},
    {"was_written", 1, was_written},
});

}  // namespace

std::span<const Primitive> array_primitives() { return kArrayPrimitives; }

}  // namespace shapeproof::python
