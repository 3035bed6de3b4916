// Recurrent layers and their cells, and the packing and padding of sequences.
#include "../history/producers.h"
#include "elementwise.h"
#include "lengths.h"

namespace shapeproof::ir::aten {
namespace {

// Packing. The rows of step 0 of all sequences come first, then those of step 1 of all that have one, and so on.

/// How many sequences reach each step.
Tensor batch_sizes_for(Op& op, const Lengths& lengths, Expr batch, Expr steps) {
  const Tensor& given = op.tensor("lengths");
  Tensor sizes{DType::Int64, {steps}, {}, lengths.is_trusted() ? Source::Counts : given.source};
  if (lengths.bounds() && lengths.bounds()->lo.is(steps)) {
    sizes.contents.formula = batch;
  } else if (given.source == Source::Sizes && !given.contents.elements.empty()) {
    sizes.contents = tabulate(op.workspace(), sizes.dims, [&](const Coordinates& at) -> std::optional<Scalar> {
      Expr count = 0;
      for (const Scalar& length : given.contents.elements) count = count + select(std::get<Expr>(length) > at[0], 1, 0);
      return count;
    });
  }
  if (!has_values(sizes)) sizes.contents.bounds = {1, batch};
  return sizes;
}

void pack_padded(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 2);
  const Tensor& given = op.tensor("lengths", 1);
  if (given.type != DType::Int64)
    op.fail(Problem::TypeMismatch, "the lengths must be int64, but are {}", std::string(name_of(given.type)));
  op.require(!is_empty(x.dims), Problem::InputTooSmall, "cannot pack the empty tensor {}", x.dims);
  const bool is_batch_first = op.flag("batch_first");
  const Expr padded = x.dim(is_batch_first ? 1 : 0);
  const Expr batch = op.equal(given.dim(0), x.dim(is_batch_first ? 0 : 1), "there are {} lengths for {} sequences");

  Lengths lengths(op, op.id("lengths"));
  lengths.require_at_least(1, "a sequence to pack has length {}, and needs {} or more");
  lengths.require_decreasing();
  const std::optional<Extremes>& bounds = lengths.bounds();
  if (bounds && !lengths.is_trusted())
    op.abandon_if(bounds->hi > padded, "PyTorch does not check a length beyond the padded sequence");
  const Expr steps =
      bounds && bounds->attained ? op.least(op.greatest(bounds->hi, 1), padded) : op.data_dependent_size(1, padded);
  const std::optional<Expr> total = lengths.total();
  const Expr rows = total ? *total : op.data_dependent_size(batch, padded * batch);

  Tensor data{x.type, joined({rows}, part_of(x.dims, 2)), {.bounds = extremes_of(op.workspace(), x)}, x.source};
  if (data.contents.bounds) data.contents.bounds->attained = false;
  op.output_as_is(std::move(data),
                  {op.id("input"), Elements::Picked, x.rank() < 5 ? Strides::Contiguous : Strides::Plain});
  op.output_as_is(batch_sizes_for(op, lengths, batch, steps), {.strides = Strides::Contiguous});
}

/// The lengths from which the argument `batch_sizes` was made. They say more than its elements do.
ValueId packed_lengths(Op& op) {
  const Made sizes = made(op.builder(), op.id("batch_sizes"));
  op.abandon_if(sizes.op != "_pack_padded_sequence" || sizes.operation.outputs.back() != op.id("batch_sizes"),
                "batch sizes that do not come from packing are not followed");
  op.abandon_if(op.tensor_of_least_rank("data", 1).dim(0) != op.tensor_at(sizes.operation.outputs[0]).dim(0),
                "PyTorch does not always check that the data has the rows that were packed");
  return sizes.argument("lengths");
}

void require_padding_fits(Op& op) {
  require_fits(op, "padding_value", op.type());
  // As a float, it does not wrap around.
  if (op.type() == DType::UInt8 && op.kind("padding_value") == Kind::Float) require_within(op, "padding_value", 0, 255);
}

/// The padding as an element of an integer tensor.
std::optional<Expr> integer_padding(Op& op) {
  if (!kIntegers.has(op.type())) return std::nullopt;
  if (is_integral(op.tensor("padding_value").type)) return op.integer("padding_value");
  const std::optional<double> value = op.number("padding_value");
  return value && std::abs(*value) <= kExactInFloat ? std::optional<Expr>(static_cast<int64_t>(*value)) : std::nullopt;
}

void pad_packed(Op& op) {
  const ValueId lengths_id = packed_lengths(op);
  const Tensor& data = op.tensor("data");
  const Expr longest = op.tensor("batch_sizes").dim(0);
  const Expr stated = op.integer("total_length");
  op.require(stated <= 0 || stated >= longest, Problem::InvalidArgument,
             "total_length is {}, but the longest sequence has {}", stated, longest);
  require_padding_fits(op);
  Tensor lengths = op.tensor_at(lengths_id);
  const Expr steps = op.choose(stated > 0, stated, longest);
  const bool is_batch_first = op.flag("batch_first");
  const Shape front = is_batch_first ? Shape{lengths.dim(0), steps} : Shape{steps, lengths.dim(0)};
  op.output(data.type, joined(front, part_of(data.dims, 1)), is_batch_first ? Strides::Unknown : Strides::Contiguous);

  const Lengths known(op, lengths_id);
  if (known.bounds() && known.bounds()->lo.is(longest)) lengths.contents = {.formula = longest};
  if (!has_values(lengths))
    lengths.contents.bounds = known.bounds() && !known.is_trusted() ? *known.bounds() : Extremes{1, longest};
  op.output_as_is(std::move(lengths), {lengths_id, Elements::InOrder, Strides::Contiguous});
}

Contents padded_contents(Op& op, const std::vector<Op::Run>& runs, const Shape& dims, size_t batch_axis) {
  const std::optional<Expr> padding = integer_padding(op);
  if (!padding) return {};
  const Expr longest = dims[1 - batch_axis];
  std::optional<Extremes> all;
  Cond is_padded = false;
  bool is_attained = true;
  bool is_listed = true;
  for (const Op::Run& run : runs) {
    const Tensor& part = op.tensor_at(run.id);
    const std::optional<Extremes> own = part.type == op.type() ? extremes_of(op.workspace(), part) : std::nullopt;
    if (!own) return {};
    is_attained = is_attained && own->attained && op.holds(part.dim(0) > 0);
    all = all ? union_extremes(*all, *own) : *own;
    is_padded = is_padded || part.dim(0) != longest;
    is_listed &= run.count.is(1) && is_same(part_of(part.dims, 1), part_of(dims, 2));
  }
  const bool is_left = op.text("padding_side") == "left";
  const auto element = [&](const Coordinates& at) -> std::optional<Scalar> {
    if (!is_listed || !at[batch_axis].known()) return std::nullopt;
    const Tensor& part = op.tensor_at(runs[*at[batch_axis].known()].id);
    const Expr step = at[1 - batch_axis] - (is_left ? longest - part.dim(0) : 0);
    const Cond is_inside = step >= 0 && step < part.dim(0);
    if (!is_inside.is_true()) return is_inside.is_false() ? std::optional<Scalar>(*padding) : std::nullopt;
    return element_at(op.workspace(), part, joined({step}, part_of(at, 2)));
  };
  Contents contents = tabulate(op.workspace(), dims, element);
  if (all && contents.elements.empty()) {
    contents.bounds = {op.choose(is_padded, min(all->lo, *padding), all->lo),
                       op.choose(is_padded, max(all->hi, *padding), all->hi), is_attained};
  }
  return contents;
}

void pad_sequences(Op& op) {
  const std::vector<Op::Run> runs = op.runs("sequences");
  if (runs.empty()) op.fail(Problem::InvalidArgument, "there is nothing to pad");
  if (const std::string side = op.text("padding_side"); side != "left" && side != "right")
    op.fail(Problem::InvalidArgument, "padding_side is '{}', and must be 'left' or 'right'", side);
  require_padding_fits(op);
  const Shape tail = part_of(op.tensor_at(runs[0].id).dims, 1);
  Expr batch = 0;
  Expr longest = 0;
  bool has_one_type = true;
  for (const Op::Run& run : runs) {
    const Tensor& part = op.tensor_at(run.id);
    if (part.rank() == 0) op.fail(Problem::RankMismatch, "a scalar is no sequence to pad");
    op.require_broadcasts_to(part.dims, joined({part.dim(0)}, tail), "a sequence");
    batch = batch + run.count;
    longest = op.greatest(part.dim(0), longest);
    has_one_type &= part.type == op.type();
  }
  const bool is_batch_first = op.flag("batch_first");
  const Shape dims = joined(is_batch_first ? Shape{batch, longest} : Shape{longest, batch}, tail);
  // The padding counts among the operands that are joined, if the call states it.
  const bool is_joined =
      has_one_type && op.is_given("padding_value") && (is_floating(op.type()) || integer_padding(op));
  op.output({op.type(), dims, padded_contents(op, runs, dims, is_batch_first ? 0 : 1)},
            {.elements = is_joined ? Elements::Joined : Elements::Computed, .strides = Strides::Contiguous});
}

// Layers. Python checks their arguments, so the kernels do so only in part.

void require_features(Op& op, const Tensor& x, Expr given, Expr taken) {
  op.require(given == taken, Problem::SizeMismatch, "the input {} gives {} features to a layer that takes {}", x.dims,
             given, taken);
}

void check_layer_input(Op& op) {
  const Tensor& x = op.tensor("input", op.builder().fix(op.integer("rank")));
  require_features(op, x, x.dim(-1), op.integer("input_size"));
}

void check_layer_state(Op& op) { op.expect_shape("initial_state", op.integers("size")); }

int64_t gate_count(Op& op) {
  if (op.is("lstm") || op.is("lstm_cell")) return 4;
  return op.is("gru") || op.is("gru_cell") ? 3 : 1;
}

std::vector<const Tensor*> initial_states(Op& op) {
  if (op.kind("hx") == Kind::Tensor) return {&op.tensor("hx")};
  std::vector<const Tensor*> states = op.tensors("hx");
  if (states.size() != 2)
    op.fail(Problem::InvalidArgument, "an LSTM takes two states, and gets {}", std::ssize(states));
  op.abandon_if(states[0]->type != states[1]->type, "only some kernels take two states of different types");
  return states;
}

void abandon_unless_shaped(Op& op, const Tensor& x, const Shape& dims) {
  Cond differs = x.dims.size() != dims.size();
  for (size_t axis = 0; axis < std::min(x.dims.size(), dims.size()); ++axis)
    differs = differs || x.dims[axis] != dims[axis];
  op.abandon_if(differs, "only some kernels refuse a weight or a state that does not fit the layer");
}

/// Each layer and direction has weights for its input and its state, perhaps two biases, and perhaps a projection.
void check_layer_weights(Op& op, Expr features, Expr emitted, Expr hidden, int64_t directions) {
  const std::vector<const Tensor*> weights = op.tensors("params");
  const Expr rows = gate_count(op) * hidden;
  std::vector<Shape> shapes{{rows, features}, {rows, emitted}};
  if (op.flag("has_biases")) shapes.insert(shapes.end(), 2, Shape{rows});
  if (op.builder().branch(emitted != hidden)) shapes.push_back({emitted, hidden});
  const int64_t each = std::ssize(shapes);
  op.abandon_if(op.integer("num_layers") * directions * each != std::ssize(weights) || weights.empty(),
                "only some kernels refuse a list of weights that does not fit the layer");
  for (int64_t at = 0; at < std::ssize(weights); ++at) {
    if (at == each * directions) shapes[0][1] = emitted * directions;
    abandon_unless_shaped(op, *weights[at], shapes[at % each]);
    op.same_type(op.type(), weights[at]->type);
  }
}

void recurrent_layer(Op& op) {
  const bool is_packed = op.has("batch_sizes");
  const bool is_batch_first = op.flag("batch_first");
  op.abandon_if(op.self().rank() != (is_packed ? 2 : 3), "only some kernels refuse an input of this rank");
  const Tensor& x = op.self();
  const Expr batch = is_packed ? op.tensor_at(packed_lengths(op)).dim(0) : x.dim(is_batch_first ? 0 : 1);
  op.require(x.dim(is_batch_first ? 1 : 0) > 0, Problem::InputTooSmall, "the sequence in {} is empty", x.dims);
  op.unsure_if(op.number("dropout").value_or(0) < 0 || op.number("dropout").value_or(0) > 1,
               "only some kernels refuse a dropout probability outside 0 to 1");

  const int64_t directions = op.flag("bidirectional") ? 2 : 1;
  const std::vector<const Tensor*> states = initial_states(op);
  for (const Tensor* state : states) {
    abandon_unless_shaped(op, *state,
                          {op.integer("num_layers") * directions, batch, product(part_of(state->dims, -1))});
  }
  op.same_type(x.type, states[0]->type);
  const Expr emitted = states[0]->dim(2);
  check_layer_weights(op, x.dim(-1), emitted, states.back()->dim(2), directions);
  op.output(x.type, with_dim(x.dims, -1, emitted * directions),
            is_batch_first ? Strides::Unknown : Strides::Contiguous);
  for (const Tensor* state : states) op.output(x.type, state->dims, Strides::Contiguous);
}

void recurrent_cell(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("input", 2);
  const Expr features = op.tensor_of_least_rank("w_ih", 2).dim(1);
  const Expr hidden = op.tensor_of_least_rank("w_hh", 2).dim(1);
  require_features(op, x, x.dim(1), features);
  const Shape dims{x.dim(0), hidden};
  const std::vector<const Tensor*> states = initial_states(op);
  for (const Tensor* state : states) {
    op.require(state->rank() >= 2 ? state->dim(0) == dims[0] && state->dim(1) == hidden : false, Problem::SizeMismatch,
               "the state has shape {}, and must have {}", state->dims, dims);
    abandon_unless_shaped(op, *state, dims);
  }
  op.same_type(x.type, states[0]->type);
  abandon_unless_shaped(op, x, {x.dim(0), features});
  const Expr rows = gate_count(op) * hidden;
  const std::initializer_list<std::pair<Name, Shape>> weights{
      {"w_ih", {rows, features}}, {"w_hh", {rows, hidden}}, {"b_ih", {rows}}, {"b_hh", {rows}}};
  for (const auto& [name, shape] : weights) {
    if (!op.has(name)) continue;
    abandon_unless_shaped(op, op.tensor(name), shape);
    op.same_type(x.type, op.tensor(name).type);
  }
  for (size_t state = 0; state < states.size(); ++state) op.output(x.type, dims, Strides::Plain);
}

constexpr auto kRecurrent = std::to_array<Operator>({
    {"RNNBase.check_hidden_size", check_layer_state},
    {"RNNBase.check_input", check_layer_input},
    {"_pack_padded_sequence", pack_padded},
    {"_pad_packed_sequence", pad_packed},
    {"gru", recurrent_layer, {First, kIntegral, kComplex}},
    {"gru_cell", recurrent_cell, {First, kIntegral, kComplex}},
    {"lstm", recurrent_layer, {First, kIntegral, kComplex}},
    {"lstm_cell", recurrent_cell, {First, kIntegral, kComplex}},
    {"pad_sequence", pad_sequences},
    {"rnn_relu", recurrent_layer, {First, kBool, kIntegers | kComplex}},
    {"rnn_relu_cell", recurrent_cell, {First, kBool, kIntegers | kComplex}},
    {"rnn_tanh", recurrent_layer, {First, kBool, kIntegers | kComplex}},
    {"rnn_tanh_cell", recurrent_cell, {First, kBool, kIntegers | kComplex}},
});

}  // namespace

std::span<const Operator> recurrent_operators() { return kRecurrent; }

}  // namespace shapeproof::ir::aten
