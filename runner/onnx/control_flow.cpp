// Operators that run subgraphs, and those that hold values in sequences and optionals.
#include "kernels.h"

namespace shapeproof::runner::onnx {
namespace {

/// The value of a condition or a trip count.
int64_t number_in(C call, const Value& value) {
  const Tensor& tensor = held(value);
  require(tensor.numel() == 1, "a condition or count must be one number, but has shape ", tensor.sizes());
  abandon_if(tensor.is_meta(), call, "a condition or count that was too large to compute");
  return tensor.item<int64_t>();
}

Tensor scalar(C call, int64_t value, at::ScalarType type = at::kLong) {
  return at::full({}, value, call.options(type));
}

/// Each iteration's results, by output.
class Yields {
 public:
  explicit Yields(size_t outputs) : items_(outputs) {}

  /// Takes the last of a body's results.
  void take_from(Values& results) {
    if (results.size() < items_.size()) throw BadReplay("a body has too few outputs");
    const size_t kept = results.size() - items_.size();
    for (size_t i = 0; i < items_.size(); ++i) items_[i].push_back(held(results[kept + i]));
    results.resize(kept);
  }

  std::vector<Tensors>& items() { return items_; }

 private:
  std::vector<Tensors> items_;
};

Tensor stacked(Tensors items, int64_t axis) {
  if (std::ranges::any_of(items, [](const Tensor& item) { return item.is_meta(); })) {
    for (Tensor& item : items) item = at::empty(item.sizes(), item.options().device(at::kMeta));
  }
  return at::stack(items, axis);
}

Values branch(C call) { return call.run(number_in(call, call.value(0)) != 0 ? "then_branch" : "else_branch", {}); }

/// ONNX Runtime sets aside a buffer for an output of If or Scan whose stated shape is all numbers.
Values into_buffer(C call) {
  const auto shape = call.attribute<Sizes>("shape");
  // It drops a stated shape that it can see to be wrong at load time.
  abandon_if(held(call.value(0)).dim() != std::ssize(shape), call, "a subgraph that misstates the rank of an output");
  require_shape(call, 0, shape, "the output of the subgraph");
  return {};
}

Values require_type(C call) {
  const at::ScalarType type = held(call.value(0)).scalar_type();
  for (size_t input = 1; input < call.input_count(); ++input) {
    const at::ScalarType other = held(call.value(input)).scalar_type();
    require(other == type, "the operator's schema asks for one type, but LibTorch computes ", type, " and ", other);
  }
  const auto is_it = [&](int64_t number) { return type_numbered(number) == type; };
  require(!call.has("among") || std::ranges::any_of(call.attribute<Sizes>("among"), is_it),
          "LibTorch computes a tensor of ", type, ", which the graph does not allow there");
  return {};
}

Values loop(C call) {
  Values carried = inputs_between(call, 2, call.input_count());
  if (call.output_count() < carried.size()) throw BadReplay("a Loop has too few outputs");
  const auto ranks = call.attribute<Sizes>("counter_ranks", Sizes{0, 0});
  const int64_t limit = call.has(0) ? number_in(call, call.value(0)) : INT64_MAX;
  bool proceeds = !call.has(1) || number_in(call, call.value(1)) != 0;
  Yields yields(call.output_count() - carried.size());
  for (int64_t index = 0; index < limit && proceeds; ++index) {
    carried.insert(carried.begin(), {scalar(call, index).reshape(Sizes(ranks.at(0), 1)),
                                     scalar(call, 1, at::kBool).reshape(Sizes(ranks.at(1), 1))});
    carried = call.run("body", std::move(carried));
    yields.take_from(carried);
    proceeds = number_in(call, carried.at(0)) != 0;
    carried.erase(carried.begin());
  }
  for (Tensors& items : yields.items()) {
    abandon_if(items.empty(), call, "results of no iterations");
    // ONNX Runtime compares only the numbers of elements.
    for (Tensor& item : items) {
      if (item.numel() == items[0].numel()) item = item.reshape(items[0].sizes());
    }
    carried.emplace_back(stacked(items, 0));
  }
  return carried;
}

Values scan(C call) {
  abandon_if(call.opset() < 9, call, "the batch axis of opset 8");
  const auto scanned = static_cast<size_t>(count_of(call, "num_scan_inputs"));
  if (scanned > call.input_count() || call.input_count() - scanned > call.output_count())
    throw BadReplay("a Scan has a num_scan_inputs that does not fit");
  const auto setting = [&](const char* name, size_t i) {
    const auto settings = call.attribute<Sizes>(name, Sizes{});
    return i < settings.size() ? settings[i] : 0;
  };
  Values states = inputs_between(call, 0, call.input_count() - scanned);
  Tensors inputs;
  for (size_t i = 0; i < scanned; ++i) {
    const Tensor input = held(call.value(states.size() + i)).movedim(setting("scan_input_axes", i), 0);
    inputs.push_back(setting("scan_input_directions", i) != 0 ? flipped(input, 0) : input);
    require(input.size(0) == inputs[0].size(0), "the inputs have lengths ", inputs[0].size(0), " and ", input.size(0));
  }
  require(inputs[0].size(0) > 0, "cannot scan an axis of size 0");
  Yields yields(call.output_count() - states.size());
  for (int64_t index = 0; index < inputs[0].size(0); ++index) {
    for (const Tensor& input : inputs) states.emplace_back(input[index]);
    states = call.run("body", std::move(states));
    yields.take_from(states);
    for (size_t i = 0; i < states.size(); ++i)
      abandon_if(held(states[i]).sizes() != held(call.value(i)).sizes(), call, "a state that changes shape");
  }
  for (size_t i = 0; Tensors& items : yields.items()) {
    if (setting("scan_output_directions", i) != 0) std::ranges::reverse(items);
    states.emplace_back(stacked(items, setting("scan_output_axes", i++)));
  }
  return states;
}

const Tensors& items_of(C call) {
  const auto* items = std::get_if<Tensors>(&call.value(0));
  if (!items) throw BadReplay(call.op() + " needs a sequence");
  return *items;
}

/// From `-length` to `last`, which is also the default. The result is counted from the front.
int64_t position_of(C call, size_t input, int64_t length, int64_t last) {
  const int64_t position = call.has(input) ? call.integer(input) : last;
  require(position >= -length && position <= last && last >= 0, "position ", position,
          " is out of range for a sequence of length ", length);
  return position < 0 ? position + length : position;
}

Values map_sequence(C call) {
  Yields yields(call.output_count());
  for (size_t index = 0; index < items_of(call).size(); ++index) {
    Values values = inputs_between(call, 0, call.input_count());
    for (Value& value : values) {
      const auto* items = std::get_if<Tensors>(&value);
      if (!items) continue;
      require(index < items->size(), "position ", index, " is out of range for a sequence of length ", items->size());
      value = Tensor((*items)[index]);
    }
    values = call.run("body", std::move(values));
    yields.take_from(values);
  }
  return {yields.items().begin(), yields.items().end()};
}

Values construct(C call) {
  Tensors items;
  for (const Value& value : inputs_between(call, 0, call.input_count())) items.push_back(held(value));
  return {items};
}

Tensor item_at(C call) {
  const Tensors& items = items_of(call);
  return items[position_of(call, 1, std::ssize(items), std::ssize(items) - 1)];
}

Values insert(C call) {
  Tensors items = items_of(call);
  if (!items.empty()) require_same_type(items[0], held(call.value(1)));
  items.insert(items.begin() + position_of(call, 2, std::ssize(items), std::ssize(items)), held(call.value(1)));
  return {items};
}

Values erase(C call) {
  Tensors items = items_of(call);
  items.erase(items.begin() + position_of(call, 1, std::ssize(items), std::ssize(items) - 1));
  return {items};
}

Values split_to_sequence(C call) {
  const Tensor x = call[0];
  const int64_t axis = axis_in(int_of(call, "axis", 0), x.dim());
  if (call.has(1) && call[1].dim() > 0) return {x.split_with_sizes(vector_of(call, 1), axis)};
  const int64_t chunk = call.has(1) ? call.integer(1) : 1;
  require(chunk > 0, "cannot split into chunks of ", chunk);
  const bool keeps_axis = flag_of(call, "keepdims", true);
  abandon_if(!keeps_axis && chunk != 1, call, "keepdims=0 beside a split");
  // ATen splits an empty axis into one empty part.
  return {keeps_axis && x.size(axis) > 0 ? x.split(chunk, axis) : x.unbind(axis)};
}

Tensor concat_from_sequence(C call) {
  Tensors items = call.sequence(0);
  const int64_t axis = int_of(call, "axis");
  if (items.empty()) return at::cat(items);
  if (!flag_of(call, "new_axis")) return concatenated(call, std::move(items), axis);
  for (const Tensor& item : items) {
    if (item.sizes() != items[0].sizes()) abandon_if(item.numel() == 0 || items[0].numel() == 0, call, "empty items");
  }
  return at::stack(items, axis);
}

Values optional_element(C call) {
  require(call.has(0), "the optional is empty");
  return {call.value(0)};
}

}  // namespace

void add_control_flow(Table& table) {
  table.add("Identity", [](C call) { return Values{call.value(0)}; }, Mode::Once);
  table.add("If", branch, Mode::Once);
  table.add("IntoBuffer", into_buffer, Mode::Once);
  table.add("RequireType", require_type, Mode::Once);
  table.add("Loop", loop, Mode::Once);
  table.add("Scan", scan, Mode::Once);

  table.add("ConcatFromSequence", concat_from_sequence);
  table.add("SequenceAt", item_at, Mode::Once);
  table.add("SequenceConstruct", construct, Mode::Once);
  table.add("SequenceEmpty", [](C) { return Values{Tensors{}}; }, Mode::Once);
  table.add("SequenceErase", erase, Mode::Once);
  table.add("SequenceInsert", insert, Mode::Once);
  table.add("SequenceLength", [](C call) { return scalar(call, std::ssize(items_of(call))); }, Mode::Once);
  table.add("SequenceMap", map_sequence, Mode::Once);
  table.add("SplitToSequence", split_to_sequence);

  // An optional that holds something is that thing.
  table.add("Optional", [](C call) { return Values{call.has(0) ? call.value(0) : Value{}}; }, Mode::Once);
  table.add("OptionalGetElement", optional_element, Mode::Once);
  table.add("OptionalHasElement", [](C call) { return scalar(call, call.has(0), at::kBool); }, Mode::Once);
}

}  // namespace shapeproof::runner::onnx
