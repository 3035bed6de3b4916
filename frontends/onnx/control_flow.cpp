// If, Loop, Scan and SequenceMap, in terms of the IR's scopes and loops.
#include <algorithm>
#include <array>

#include "lowering.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/ir/contents.h"
#include "shapeproof/ir/join.h"
#include "shapeproof/ir/loop.h"

namespace shapeproof::onnx {
namespace {

using ir::Problem;
using ir::Tensor;
using ir::Value;

[[noreturn]] void malformed(const ControlNode& c, const std::string& cause) {
  throw ir::InputError(c.call->name + " node '" + c.call->site.node + "' " + cause);
}

const Graph& subgraph(const ControlNode& c, const char* attribute, size_t input_count, size_t output_count) {
  const auto found = std::ranges::find(c.node.subgraphs, attribute, &Subgraph::attribute);
  if (found == c.node.subgraphs.end()) malformed(c, std::string("lacks its ") + attribute);
  if (found->graph.inputs.size() != input_count || found->graph.outputs.size() != output_count) {
    malformed(c, std::string("does not have as many inputs and outputs as its ") + attribute);
  }
  return found->graph;
}

template <class T>
T attribute_or(const ControlNode& c, std::string_view name, const T& fallback) {
  const auto found = std::ranges::find(c.call->attributes, name, &Attributes::value_type::first);
  const T* value = found != c.call->attributes.end() ? std::get_if<T>(&found->second) : nullptr;
  return value ? *value : fallback;
}

/// Adds an ordinary operator that does part of the node's work.
ir::ValueId apply(const ControlNode& c, std::string name, ValueIds inputs, Attributes attributes = {}) {
  auto call = std::make_shared<ir::Call>(std::move(name), c.call->site, ir::Dialect::Onnx, 13, std::move(attributes));
  return c.frame.builder().apply(std::move(call), std::move(inputs), 1)[0];
}

ir::ValueId define(const ControlNode& c, ValueIds inputs, const std::function<Value()>& compute) {
  return c.frame.builder().define(c.call, std::move(inputs), 1, [&] { return std::vector{compute()}; })[0];
}

ir::ValueId scalar(const ControlNode& c, Expr value) {
  return define(c, {}, [&] { return ir::integer_scalar(value); });
}

bool has_unknown_input(const ControlNode& c) {
  return std::ranges::any_of(c.inputs, [&](ir::ValueId id) {
    return id != ir::kAbsent && std::holds_alternative<ir::Unknown>(c.frame.builder().value(id));
  });
}

ValueIds unknown_outputs(const ControlNode& c) {
  return c.frame.builder().define(c.call, c.inputs, c.node.outputs.size(), [] { return std::vector<Value>{}; });
}

const Tensor& tensor_at(const ControlNode& c, ir::ValueId id) {
  const auto* tensor = id == ir::kAbsent ? nullptr : std::get_if<Tensor>(&c.frame.builder().value(id));
  if (!tensor) malformed(c, "needs a tensor where it has none");
  return *tensor;
}

/// The shape that a subgraph states for an output, if it is all numbers.
std::optional<ir::Shape> fixed_shape(const ValueInfo& info) {
  if (info.kind != ValueInfo::Kind::Tensor || !info.dims) return std::nullopt;
  ir::Shape dims;
  for (const StatedDim& dim : *info.dims) {
    if (!dim.value) return std::nullopt;
    dims.emplace_back(*dim.value);
  }
  return dims;
}

/// Runs the subgraph of an If or a Scan, for whose outputs ONNX Runtime sets aside buffers of the stated shapes.
ValueIds run_into_buffers(const ControlNode& c, const Graph& graph, const ValueIds& inputs) {
  ir::Builder& builder = c.frame.builder();
  ValueIds outputs = c.frame.run_nested(graph, inputs);
  for (size_t i = 0; i < outputs.size(); ++i) {
    const std::optional<ir::Shape> stated = fixed_shape(graph.outputs[i]);
    const auto* tensor = std::get_if<Tensor>(&builder.value(outputs[i]));
    if (!stated || !tensor || ir::is_same(*stated, tensor->dims)) continue;
    define(c, {outputs[i]}, [&] {
      const ir::Message message{"a subgraph states the output shape {}, but gives {}", {*stated, tensor->dims}};
      // A plain contradiction is one that the runtime may see, and drop, at load time.
      Cond fits = stated->size() == tensor->dims.size();
      bool is_plain = fits.is_false();
      for (size_t axis = 0; axis < stated->size() && !is_plain; ++axis) {
        fits = fits && (*stated)[axis] == tensor->dims[axis];
        is_plain = tensor->dims[axis].is_constant() && !tensor->dims[axis].is((*stated)[axis]);
      }
      is_plain ? builder.require_if_provable(false, message) : builder.require(fits, Problem::SizeMismatch, message);
      return Value{};
    });
  }
  return outputs;
}

/// The value of a condition or a trip count.
Expr single_value(const ControlNode& c, ir::ValueId id) {
  ir::Builder& builder = c.frame.builder();
  std::optional<Expr> value;
  define(c, {id}, [&] {
    if (std::holds_alternative<ir::Unknown>(builder.value(id))) return Value{};
    Tensor tensor = tensor_at(c, id);
    builder.require(tensor.size() == 1, Problem::InvalidArgument,
                    {"a condition or count must be one number, but has shape {}", {tensor.dims}});
    std::ranges::fill(tensor.dims, 1);
    value = builder.integers(tensor)[0];
    return Value{};
  });
  return value ? *value : builder.opaque(0, ir::kLargestSize);
}

ValueIds lower_if(const ControlNode& c) {
  if (c.inputs.size() != 1 || c.inputs[0] == ir::kAbsent) malformed(c, "needs one condition");
  ir::Builder& builder = c.frame.builder();
  const auto arm = [&](bool which) {
    return run_into_buffers(c, subgraph(c, which ? "then_branch" : "else_branch", 0, c.node.outputs.size()), {});
  };
  const Cond condition = single_value(c, c.inputs[0]) != 0;
  if (builder.holds(condition)) return arm(true);
  if (builder.holds(!condition)) return arm(false);

  const ir::Builder::Mark mark = builder.mark();
  ValueIds then;
  ValueIds otherwise;
  const bool then_survives = ir::run_guarded(builder, condition, [&] { then = arm(true); });
  const bool otherwise_survives = ir::run_guarded(builder, !condition, [&] { otherwise = arm(false); });
  if (!then_survives && !otherwise_survives) throw ir::PathEnds{};
  if (!then_survives || !otherwise_survives) return then_survives ? then : otherwise;

  // Joining the arms keeps the number of cases down. A split is needed only where ranks differ, or where
  // the arms give a few floats, such as scales, which a join would lose.
  const size_t gaps = builder.mark().gaps;
  ValueIds outputs;
  for (size_t i = 0; i < then.size(); ++i) {
    outputs.push_back(define(c, {then[i], otherwise[i]}, [&] {
      return ir::joined_value(builder, condition, builder.value(then[i]), builder.value(otherwise[i]));
    }));
  }
  const bool has_scales = std::ranges::any_of(then, [&](ir::ValueId id) {
    const auto* tensor = std::get_if<Tensor>(&builder.value(id));
    return tensor && ir::precision_of(tensor->type) && tensor->rank() <= 1 && !tensor->contents.elements.empty();
  });
  if ((builder.mark().gaps == gaps && !has_scales) || !is_over_dims(condition)) return outputs;
  builder.roll_back(mark);
  return arm(builder.branch(condition));
}

/// Stacks what a loop yielded. Of a Loop's iterations, ONNX Runtime compares only the numbers of elements.
ir::ValueId stacked(const ControlNode& c, ir::ValueId yielded, const ValueInfo& stated, int64_t axis) {
  ir::Builder& builder = c.frame.builder();
  return define(c, {yielded}, [&]() -> Value {
    const auto* items = std::get_if<ir::Sequence>(&builder.value(yielded));
    if (!items) return ir::Unknown{};
    const bool is_as_stated =
        items->pattern && ir::is_same(items->pattern->dims, fixed_shape(stated).value_or(ir::Shape{-1}));
    if (!is_as_stated && builder.branch(items->length == 0))
      throw ir::Unmodelled{Problem::Unsupported, "the shape that it yields after no iterations is not modelled"};
    const Tensor first = ir::item_at(builder, *items, 0);
    ir::for_each_index(builder, items->length, [&](Expr index) {
      const Tensor item = ir::item_at(builder, *items, index);
      Cond is_same = true;
      for (int64_t i = 0; i < item.rank(); ++i) is_same = is_same && item.dim(i) == first.dim(i);
      const ir::Message message{"one iteration yields {} and another {}", {first.dims, item.dims}};
      builder.require(is_same || (c.call->name == "Loop" && item.size() == first.size()), Problem::SizeMismatch,
                      message);
      builder.advise_if(!is_same, Problem::Nonstandard, message);
    });
    if (axis < -first.rank() - 1 || axis > first.rank())
      malformed(c, "stacks along an axis that its output does not have");
    Tensor result{first.type, first.dims, {}, first.source};
    result.dims.insert(result.dims.begin() + (axis < 0 ? axis + first.rank() + 1 : axis), items->length);
    return result;
  });
}

/// The runtime gives a body its iteration number and condition as vectors if it asks for them so.
ir::ValueId counter(const ControlNode& c, const ValueInfo& stated, Expr value, ir::DType type) {
  Tensor tensor = ir::integer_scalar(value, type);
  if (stated.dims && !stated.dims->empty()) tensor.dims = {1};
  return define(c, {}, [&] { return tensor; });
}

ValueIds lower_loop(const ControlNode& c) {
  if (c.inputs.size() < 2 || c.node.outputs.size() < c.inputs.size() - 2) malformed(c, "has too few inputs or outputs");
  const ValueIds initial(c.inputs.begin() + 2, c.inputs.end());
  if (std::ranges::count(initial, ir::kAbsent) > 0) malformed(c, "lacks an initial value");
  const Graph& body = subgraph(c, "body", c.inputs.size(), c.node.outputs.size() + 1);
  const Expr limit =
      c.inputs[0] != ir::kAbsent ? clamp(single_value(c, c.inputs[0]), 0, ir::kLargestSize) : ir::kLargestSize;
  const Cond enters = c.inputs[1] != ir::kAbsent ? single_value(c, c.inputs[1]) != 0 : true;

  const auto iterate = [&](Expr index, const ValueIds& carried) {
    ValueIds inputs{counter(c, body.inputs[0], index, ir::DType::Int64),
                    counter(c, body.inputs[1], 1, ir::DType::Bool)};
    std::ranges::copy(carried, std::back_inserter(inputs));
    const ValueIds outputs = c.frame.run_nested(body, inputs);
    const auto yielded = outputs.begin() + 1 + std::ssize(carried);
    return ir::Iteration{{outputs.begin() + 1, yielded}, {yielded, outputs.end()}, single_value(c, outputs[0]) != 0};
  };
  ir::Builder& builder = c.frame.builder();
  ValueIds outputs = ir::run_loop(
      builder, {c.call, builder.choose(enters, limit, 0), initial, c.node.outputs.size() - initial.size(), iterate});
  for (size_t i = initial.size(); i < outputs.size(); ++i) outputs[i] = stacked(c, outputs[i], body.outputs[i + 1], 0);
  return outputs;
}

void require_same_length(const ControlNode& c, const std::vector<Expr>& lengths) {
  define(c, c.inputs, [&] {
    for (const Expr length : lengths) {
      c.frame.builder().require(length == lengths[0], Problem::SizeMismatch,
                                {"the inputs have lengths {} and {}", {lengths[0], length}});
    }
    return Value{};
  });
}

ValueIds scan(const ControlNode& c, const ValueIds& inputs) {
  const auto scanned = static_cast<size_t>(attribute_or<int64_t>(c, "num_scan_inputs", 0));
  if (scanned < 1 || scanned > inputs.size() || inputs.size() - scanned > c.node.outputs.size())
    malformed(c, "has a num_scan_inputs that does not fit");
  const size_t states = inputs.size() - scanned;
  const Graph& body = subgraph(c, "body", inputs.size(), c.node.outputs.size());
  const auto axis_of = [&](const char* attribute, size_t i) {
    const auto axes = attribute_or<std::vector<int64_t>>(c, attribute, {});
    return i < axes.size() ? axes[i] : 0;
  };
  ir::Builder& builder = c.frame.builder();
  std::vector<Expr> lengths;
  for (size_t i = 0; i < scanned; ++i) {
    const Tensor& tensor = tensor_at(c, inputs[states + i]);
    const int64_t axis = axis_of("scan_input_axes", i);
    if (axis < -tensor.rank() || axis >= tensor.rank()) malformed(c, "scans an axis that its input does not have");
    lengths.push_back(tensor.dim(axis));
  }
  require_same_length(c, lengths);
  define(c, inputs, [&] {
    builder.require(lengths[0] > 0, Problem::InputTooSmall, {"cannot scan an axis of size {}", {lengths[0]}});
    return Value{};
  });

  const auto iterate = [&](Expr index, const ValueIds& carried) {
    ValueIds arguments = carried;
    for (size_t i = 0; i < scanned; ++i) {
      const ir::ValueId position = scalar(c, axis_of("scan_input_directions", i) != 0 ? lengths[0] - 1 - index : index);
      arguments.push_back(
          apply(c, "Gather", {inputs[states + i], position}, {{"axis", axis_of("scan_input_axes", i)}}));
    }
    const ValueIds outputs = run_into_buffers(c, body, arguments);
    const auto yielded = outputs.begin() + std::ssize(carried);
    return ir::Iteration{{outputs.begin(), yielded}, {yielded, outputs.end()}};
  };
  const ValueIds initial(inputs.begin(), inputs.begin() + static_cast<ptrdiff_t>(states));
  ValueIds outputs = ir::run_loop(builder, {c.call, lengths[0], initial, c.node.outputs.size() - states, iterate});
  for (size_t i = 0; i < states; ++i) {
    const auto* last = std::get_if<Tensor>(&builder.value(outputs[i]));
    builder.unsure_if(last && !ir::is_same(last->dims, tensor_at(c, initial[i]).dims), Problem::Unsupported,
                      {"a state may change shape, which Scan does not allow"});
  }
  for (size_t i = states; i < outputs.size(); ++i)
    outputs[i] = stacked(c, outputs[i], body.outputs[i], axis_of("scan_output_axes", i - states));
  return outputs;
}

ValueIds lower_scan(const ControlNode& c) {
  if (has_unknown_input(c)) return unknown_outputs(c);
  if (c.call->version >= 9) return scan(c, c.inputs);

  // Opset 8 has optional lengths first, and a batch axis on everything else.
  if (c.inputs.size() < 2) malformed(c, "has too few inputs");
  ValueIds samples;
  std::vector<Expr> batches;
  for (const ir::ValueId id : std::span(c.inputs).subspan(1)) {
    samples.push_back(apply(c, "Gather", {id, scalar(c, 0)}));
    batches.push_back(tensor_at(c, id).dim(0));
  }
  require_same_length(c, batches);
  ValueIds outputs = scan(c, samples);
  for (ir::ValueId& id : outputs) {
    if (!std::holds_alternative<Tensor>(c.frame.builder().value(id))) continue;
    Tensor batched{tensor_at(c, id).type, tensor_at(c, id).dims, {}, ir::Source::Data};
    batched.dims.insert(batched.dims.begin(), batches[0]);
    id = define(c, {id}, [&] { return batched; });
  }
  return outputs;
}

ValueIds lower_sequence_map(const ControlNode& c) {
  if (has_unknown_input(c)) return unknown_outputs(c);
  ir::Builder& builder = c.frame.builder();
  const auto sequence_at = [&](ir::ValueId id) {
    return id == ir::kAbsent ? nullptr : std::get_if<ir::Sequence>(&builder.value(id));
  };
  if (c.inputs.empty() || !sequence_at(c.inputs[0])) malformed(c, "needs a sequence as input 0");
  const Graph& body = subgraph(c, "body", c.inputs.size(), c.node.outputs.size());
  const auto iterate = [&](Expr index, const ValueIds&) {
    ValueIds arguments = c.inputs;
    for (ir::ValueId& id : arguments) {
      if (sequence_at(id)) id = apply(c, "SequenceAt", {id, scalar(c, index)});
    }
    return ir::Iteration{{}, c.frame.run_nested(body, arguments)};
  };
  return ir::run_loop(builder, {c.call, sequence_at(c.inputs[0])->length, {}, c.node.outputs.size(), iterate});
}

constexpr auto kRules = std::to_array<std::pair<std::string_view, ControlRule>>({
    {"If", lower_if},
    {"Loop", lower_loop},
    {"Scan", lower_scan},
    {"SequenceMap", lower_sequence_map},
});

}  // namespace

ControlRule find_control_rule(std::string_view name) {
  const auto* found = std::ranges::find(kRules, name, &decltype(kRules)::value_type::first);
  return found != kRules.end() ? found->second : nullptr;
}

bool is_control_flow(std::string_view op) { return find_control_rule(op) != nullptr; }

}  // namespace shapeproof::onnx
