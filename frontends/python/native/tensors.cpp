// What the model of PyTorch asks about a tensor, and how it changes one.
#include <cmath>

#include "../eval/containers.h"
#include "../eval/unknown_floats.h"
#include "shapeproof/frontends/ledger.h"
#include "shapeproof/ir/aten/draws.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/origins.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

/// Makes a tensor stand for another's value. With a third argument, that is written into its memory.
Value replace_value(In in, Args args) {
  const auto& target = expect<Tensor>(in, args[0]);
  args.size() > 2 ? write_into(in, target, args[1]) : rebind(in, target, args[1]);
  return args[0];
}

const ir::Tensor& tensor_at(In in, Args args) { return described_tensor(in, args[0]); }

Value shape(In in, Args args) {
  const ir::Shape& dims = tensor_at(in, args).dims;
  return in.heap.make_sequence(&expect<Class>(in, args[1]), {dims.begin(), dims.end()});
}

/// The strides, the offset if it is known, and whether the tensor is contiguous.
Value placement(In in, Args args) {
  const ir::Shape dims = tensor_at(in, args).dims;
  const std::optional<ir::Placement> found = ir::placement_of(in.builder, current_id(in, args[0]));
  if (!found) return {};
  std::vector<Value> strides;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const Cond matters = dims[axis] > 1 && !ir::is_empty(dims);
    strides.emplace_back(in.builder.holds(matters)
                             ? found->strides[axis]
                             : select(matters, found->strides[axis], in.builder.opaque(0, ir::kLargestSize)));
  }
  return in.heap.make_sequence(in.types().tuple, {in.heap.make_sequence(in.types().tuple, std::move(strides)),
                                                  found->in_storage ? Value(found->in_storage->offset) : Value(),
                                                  ir::is_contiguous(dims, found->strides)});
}

Value only_float(In in, ir::ValueId id, const ir::Tensor& tensor) {
  if (const std::optional<ir::UniformDraw> draw = ir::aten::sole_draw(in.builder, id)) return drawn_float(in, *draw);
  const auto floats = ir::known_floats(in.builder, id);
  // A program may round it next, or compare it with 0.
  if (floats && !floats->at(0).may_straddle(std::nearbyint(2 * floats->at(0).value) / 2))
    return Float{floats->at(0).value, nullptr, ir::tags_of(tensor.dims)};
  const ir::aten::FloatRange range = ir::aten::sure_range(in.builder, id);
  return in.heap.make_unknown_float(
      {range.lo, range.hi, !ir::aten::is_never_nan(in.builder, id), tensor.source != ir::Source::Sizes});
}

/// The only element, as a Python number.
Value only_element(In in, Args args) {
  ir::Tensor tensor = tensor_at(in, args);
  if (!ir::integer_range(tensor.type)) return only_float(in, current_id(in, args[0]), tensor);
  std::ranges::fill(tensor.dims, 1);
  const Expr value = in.builder.integers(tensor).at(0);
  ir::aten::recognize_draws(in.builder, value);
  return tensor.type == ir::DType::Bool ? Value(value != 0) : value;
}

Value element_bounds(In in, Args args) {
  const std::optional<ir::aten::FloatRange> range = ir::aten::range_unless_given(in.builder, current_id(in, args[0]));
  if (!range) return {};
  const Tags causes = tensor_at(in, args).causes;
  return in.heap.make_sequence(in.types().tuple, {Float{range->lo, nullptr, causes}, Float{range->hi, nullptr, causes},
                                                  Cond(range->is_reached)});
}

Value tensor_origin(In in, Args args) {
  const ir::aten::Origin origin = ir::aten::origin_of(in.builder, current_id(in, args[0]));
  const auto* arguments = in.heap.make<Dict>(in.types().dict);
  for (const auto& [name, id] : origin.arguments)
    insert(in, *arguments, in.heap.make_str(std::string(name)), id == ir::kAbsent ? Value() : tensor_of(in, id));
  std::vector<Value> sources;
  sources.reserve(origin.sources.size());
  for (const ir::ValueId id : origin.sources) sources.push_back(tensor_of(in, id));
  return in.heap.make_sequence(in.types().tuple, {in.heap.make_str(std::string(origin.op)), arguments,
                                                  in.heap.make_sequence(in.types().list, std::move(sources))});
}

constexpr auto kTensorPrimitives = std::to_array<Primitive>({
    {"bounds", 1, element_bounds},
    {"element_type", 1, [](In in, Args args) -> Value { return Expr(static_cast<int64_t>(tensor_at(in, args).type)); }},
    {"holds_data", 1, [](In in, Args args) -> Value { return Cond(tensor_at(in, args).source != ir::Source::Sizes); }},
    {"may_be_strided", 1, [](In in, Args args) -> Value { return Cond(tensor_at(in, args).may_be_strided); }},
    {"may_make_nan", 1,
     [](In in, Args args) -> Value { return Cond(ir::aten::may_make_nan(in.builder, current_id(in, args[0]))); }},
    {"memory_of", 1, [](In in, Args args) -> Value { return Expr(int64_t{memory_of(in, args[0])}); }},
    {"only_element", 1, only_element},
    {"origin", 1, tensor_origin},
    {"placement", 1, placement},
    {"rank", 1,
     [](In in, Args args) -> Value { return Expr(tensor_at(in, args).rank()).with_tags(tensor_at(in, args).causes); }},
    {"rebind", 2, replace_value, Primitive::kTakesUnknown},
    {"shape", 2, shape},
    {"shares_memory", 2, [](In in, Args args) -> Value { return Cond(share_memory(in, args[0], args[1])); }},
});

}  // namespace

void run_checked(Context& in, const std::function<void()>& step) {
  if (in.ledger.allowance) in.budget.spend(in.ledger.take_solver_steps(in.builder.workspace().solver().work_left()));
  std::optional<ir::Finding> failure;
  {
    in.builder.set_catching(in.stack.is_catching());
    const Deferred restore([&] { in.builder.set_catching(false); });
    try {
      step();
    } catch (ir::Raised& raised) {
      failure = std::move(raised.finding);
    }
  }
  if (failure) in.exceptions.raise(*failure);
}

std::span<const Primitive> tensor_primitives() { return kTensorPrimitives; }

}  // namespace shapeproof::python
