// The bridge from the model of PyTorch to the IR's operators.
#include <cmath>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../flow/effects.h"
#include "host.h"
#include "operands.h"
#include "shapeproof/ir/contents.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::python {
namespace {

ir::ValueId base_of(const Storage& storage, ir::ValueId id) {
  const auto found = storage.base_of.find(id);
  return found != storage.base_of.end() ? found->second : id;
}

const ir::Tensor& described(In in, ir::ValueId id) { return std::get<ir::Tensor>(in.builder.value(id)); }

ir::ValueId define_constant(In in, const ir::Tensor& tensor) {
  static const auto call = std::make_shared<const ir::Call>("Constant", ir::Site{}, ir::Dialect::Torch);
  return in.builder.define(call, {}, 1, [&] { return std::vector<ir::Value>{tensor}; })[0];
}

/// A tensor's value, less what was known of its elements if a view of it has been written to since.
ir::ValueId current_id(In in, Value value) {
  const auto& tensor = expect<Tensor>(in, value);
  if (tensor.id == ir::kAbsent) in.gaps.give_up("a tensor that was made this way is not modelled");
  Storage& storage = in.host.storage;
  for (const ir::ValueId lost : in.effects.take_lost_tensors())
    storage.last_written[base_of(storage, lost)] = define_constant(in, {});
  const ir::ValueId base = base_of(storage, tensor.id);
  const auto written = storage.last_written.find(base);
  if (written == storage.last_written.end() || tensor.id >= written->second) return tensor.id;
  ir::Tensor stale = described(in, tensor.id);
  const bool is_integral = ir::integer_range(stale.type).has_value();
  const bool overlaps = storage.overlapping.contains(tensor.id);
  stale.contents = {};
  stale.source = is_integral ? std::max(stale.source, described(in, written->second).source) : ir::Source::Data;
  const ir::ValueId fresh =
      in.builder.define(std::make_shared<ir::Call>("aten.write", in.stack.site(), ir::Dialect::Torch), {tensor.id}, 1,
                        [&] { return std::vector<ir::Value>{stale}; })[0];
  in.heap.set(tensor, &Tensor::id, fresh);
  storage.base_of[tensor.id] = base;
  if (overlaps) storage.overlapping.insert(tensor.id);
  return tensor.id;
}

ir::ValueId operand_of(In in, Value value) {
  if (value.is_none()) return ir::kAbsent;
  if (value.as<Tensor>()) return current_id(in, value);
  if (value.as<Unknown>()) return define_constant(in, {ir::DType::Float32, {}, {}, ir::Source::Data});
  in.builder.program().causes |= value.tags();
  if (const std::optional<Expr> whole = value.whole())
    return define_constant(in, ir::integer_scalar(*whole, value.boolean() ? ir::DType::Bool : ir::DType::Int64));
  if (value.real())
    return define_constant(
        in, {.type = ir::DType::Float32, .contents = {.elements = {real_of(in, value)}}, .causes = value.tags()});
  if (!value.as<Sequence>())
    in.gaps.give_up("a " + in.heap.class_of(value)->name + " is not modelled as an argument of a tensor operation");
  const std::vector<Value> items = collect(in, value);
  if (!items.empty() && std::ranges::all_of(items, [](const Value& item) { return item.real() != nullptr; })) {
    ir::Tensor floats{ir::DType::Float32, {std::ssize(items)}};
    for (const Value& item : items) {
      floats.contents.elements.emplace_back(real_of(in, item));
      floats.causes |= item.tags();
    }
    return define_constant(in, floats);
  }
  ir::Shape sizes;
  for (const Value& item : items) {
    // The rule refuses it, with the tags that say where it came from.
    if (item.real() || item.as<Str>())
      return define_constant(
          in, {.type = item.real() ? ir::DType::Float32 : ir::DType::String, .dims = {1}, .causes = item.tags()});
    sizes.push_back(index_of(in, item));
  }
  in.builder.program().causes |= ir::tags_of(sizes);
  return define_constant(in, ir::integer_vector(sizes));
}

Value wrapped(In in, ir::ValueId id) {
  if (!std::holds_alternative<ir::Tensor>(in.builder.value(id)))
    return in.gaps.use(in.heap.make_unknown("an operator's result is unknown", {.is_reported = true}));
  return in.heap.make<Tensor>(in.host.tensor_class, [&](Tensor& tensor) { tensor.id = id; });
}

/// `apply(name, *inputs, outputs=None, **attributes)`. With `outputs`, the result is a tuple of that many.
Value apply(In in, Args args) {
  in.budget.spend(20);
  auto call = std::make_shared<ir::Call>(bytes_of(in, args[0]), in.stack.site(), ir::Dialect::Torch);
  if (call->name.find('.') == std::string::npos) call->name.insert(0, "aten.");
  std::optional<size_t> count;
  for (const auto& [name, value] : args.keywords) {
    if (name == "outputs"_n) {
      count = static_cast<size_t>(fix(in, index_of(in, value)));
    } else {
      call->attributes.emplace_back(
          name.text(), value.as<Str>() ? ir::Attribute(bytes_of(in, value)) : fix(in, index_of(in, value)));
    }
  }
  std::vector<ir::ValueId> inputs;
  for (const Value& operand : std::span(args.positional).subspan(1)) {
    if (const Unknown* unknown = operand.unknown(); unknown && !unknown->is_float) return in.gaps.use(unknown);
    if (const char* wanted = wanted_instead(call->name, inputs.size(), operand))
      return python::call(in, get_attribute(in, in.host.tensor_class, "_refuse"_n),
                          {in.heap.make_str(call->name), in.heap.make_str(std::string(wanted)), operand});
    inputs.push_back(operand_of(in, operand));
  }
  const size_t gaps_before = in.builder.program().gaps.size();
  std::vector<ir::ValueId> outputs;
  run_checked(in, [&] { outputs = in.builder.apply(call, inputs, count.value_or(1)); });
  if (in.builder.program().gaps.size() > gaps_before)
    in.gaps.use(in.heap.make_unknown("an operator may fail", {.is_reported = true}));

  Storage& storage = in.host.storage;
  std::vector<Value> results;
  for (const ir::ValueId id : outputs) {
    results.push_back(wrapped(in, id));
    if (!(ir::is_view(call->name) || call->name.ends_with('_')) || results.back().unknown()) continue;
    storage.base_of[id] = base_of(storage, inputs.at(0));
    const bool repeats =
        call->name == "aten.expand" && !in.builder.holds(described(in, id).size() == described(in, inputs[0]).size());
    if (repeats || (storage.overlapping.contains(inputs[0]) && call->name != "aten.contiguous"))
      storage.overlapping.insert(id);
  }
  return count ? in.heap.make_sequence(in.types().tuple, std::move(results)) : results.at(0);
}

/// Makes a tensor stand for another's value. With a third argument, the other is what was written into it.
Value rebind(In in, Args args) {
  const auto& target = expect<Tensor>(in, args[0]);
  if (const Unknown* unknown = args[1].unknown()) {
    in.heap.set(target, &Object::lost, in.gaps.use(unknown).unknown());
    return args[0];
  }
  const ir::ValueId id = current_id(in, args[1]);
  Storage& storage = in.host.storage;
  if (target.stands_for_many && (args.size() == 2 || ir::integer_range(described(in, id).type)))
    in.gaps.give_up("changing one of a symbolic number of tensors in place is not followed");
  if (args.size() > 2) {
    if (storage.overlapping.contains(target.id))
      in.gaps.use(in.heap.make_unknown("writing into an expanded tensor fails where its elements share memory"));
    const ir::ValueId base = base_of(storage, target.id);
    storage.base_of[id] = base;
    storage.last_written[base] = id;
  }
  in.heap.set(target, &Tensor::id, id);
  return args[0];
}

const ir::Tensor& tensor_at(In in, Args args) { return described(in, current_id(in, args[0])); }

Value shape(In in, Args args) {
  const ir::Shape& dims = tensor_at(in, args).dims;
  return in.heap.make_sequence(&expect<Class>(in, args[1]), {dims.begin(), dims.end()});
}

/// The only element, as a Python number.
Value only_element(In in, Args args) {
  ir::Tensor tensor = tensor_at(in, args);
  if (!ir::integer_range(tensor.type)) {
    const auto floats = ir::known_floats(in.builder, current_id(in, args[0]));
    // A program may round it next, or compare it with 0.
    if (!floats || floats->at(0).may_straddle(std::nearbyint(2 * floats->at(0).value) / 2))
      return in.heap.make_unknown_float();
    return Float{floats->at(0).value, nullptr, ir::tags_of(tensor.dims)};
  }
  std::ranges::fill(tensor.dims, 1);
  const Expr value = in.builder.integers(tensor).at(0);
  return tensor.type == ir::DType::Bool ? Value(value != 0) : value;
}

Value shares_memory(In in, Args args) {
  const Storage& storage = in.host.storage;
  return Cond(base_of(storage, current_id(in, args[0])) == base_of(storage, current_id(in, args[1])));
}

Value register_class(In in, Args args) {
  in.host.tensor_class = &expect<Class>(in, args[0]);
  return args[0];
}

constexpr auto kTensorPrimitives = std::to_array<Primitive>({
    {"apply", 1, apply, Primitive::kTakesUnknown | Primitive::kTakesKeywords},
    {"element_type", 1, [](In in, Args args) -> Value { return Expr(static_cast<int64_t>(tensor_at(in, args).type)); }},
    {"holds_data", 1, [](In in, Args args) -> Value { return Cond(tensor_at(in, args).source != ir::Source::Sizes); }},
    {"may_be_strided", 1, [](In in, Args args) -> Value { return Cond(tensor_at(in, args).may_be_strided); }},
    {"only_element", 1, only_element},
    {"rank", 1,
     [](In in, Args args) -> Value { return Expr(tensor_at(in, args).rank()).with_tags(tensor_at(in, args).causes); }},
    {"rebind", 2, rebind, Primitive::kTakesUnknown},
    {"register_tensor", 1, register_class},
    {"shape", 2, shape},
    {"shares_memory", 2, shares_memory},
});

}  // namespace

void run_checked(Context& in, const std::function<void()>& step) {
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
