// Losses: one for each element, for each row of scores, or for each sequence, and then perhaps their mean or sum.
#include "../history/positions.h"
#include "../history/producers.h"
#include "../history/ranges.h"
#include "elementwise.h"
#include "lengths.h"

namespace shapeproof::ir::aten {
namespace {

void output_loss(Op& op, DType type, Shape dims, Strides strides = Strides::Plain) {
  enum Reduction : uint8_t { kEach, kMean, kSum };
  const int64_t reduction = op.builder().fix(op.integer("reduction"));
  op.abandon_if(reduction < kEach || reduction > kSum, "only some kernels refuse a reduction that does not exist");
  if (reduction == kEach) return op.output(type, std::move(dims), strides);
  if (reduction == kMean) op.refuse(type, kIntegral);
  op.output(is_integral(type) ? DType::Int64 : type, {}, Strides::Contiguous);
}

void refuse_as(Op& op, Name name, TypeSet refused) {
  if (op.has(name)) op.refuse(op.tensor(name).type, refused);
}

/// For losses that are made of many operators, each of which promotes in its own way.
DType composed_loss_type(Op& op, std::initializer_list<Name> names, DType promoted) {
  for (const Name name : names) {
    const DType type = op.tensor(name).type;
    const bool is_plain = is_floating(type) || (kIntegers.has(type) && as_float(promoted) == DType::Float32);
    op.abandon_if(!is_plain, "the type of this loss is not modelled for these types");
  }
  return as_float(promoted);
}

// One loss for each element.

void pointwise_loss(Op& op) { output_loss(op, op.type(), op.broadcast_operands()); }

void absolute_loss(Op& op) {
  for (const Name name : {"self", "target"}) refuse_as(op, name, kBool);
  pointwise_loss(op);
}

void squared_loss(Op& op) {
  refuse_as(op, "target", kComplex);
  require_within(op, "beta", 0);
  require_within(op, "delta", 0);
  if (op.has("delta") && op.number("delta") == 0)
    op.fail(Problem::InvalidArgument, "the delta is 0, and must be positive");
  pointwise_loss(op);
  op.abandon_if(op.is("huber_loss") && op.self().type != op.tensor("target").type,
                "only some kernels take an input and a target of different types");
}

void divergence(Op& op) {
  for (const Name name : {"self", "target"}) refuse_as(op, name, kNotFloats);
  pointwise_loss(op);
}

void poisson_loss(Op& op) {
  op.abandon_if((kBool | kComplex).has(op.tensor("target").type), "few kernels take these types");
  output_loss(op, composed_loss_type(op, {"input"}, op.type()), op.broadcast_operands());
}

void soft_margin(Op& op) {
  refuse_as(op, "target", is_complex(op.type()) ? kNone : kComplex);
  op.require_broadcasts_to(op.tensor("target").dims, op.self().dims, "the target");
  output_loss(op, op.type(), op.self().dims);
}

void require_one_rank(Op& op, Name first, Name second, Name third) {
  const std::array shapes{op.tensor(first).dims, op.tensor(second).dims, op.tensor(third).dims};
  if (shapes[0].size() != shapes[1].size() || shapes[0].size() != shapes[2].size())
    op.fail(Problem::RankMismatch, "the shapes {}, {} and {} must have one rank", shapes[0], shapes[1], shapes[2]);
}

void margin_ranking(Op& op) {
  for (const Name name : {"input1", "input2", "target"}) refuse_as(op, name, kBool);
  output_loss(op, composed_loss_type(op, {"input1", "input2"}, op.type()), op.broadcast_operands());
}

// These two are checks that PyTorch makes in Python.
void check_binary_target(Op& op) { op.expect_shape("target", op.self().dims); }
void check_variances(Op& op) { require_weights(op, "var", HUGE_VAL, "a variance"); }

void binary_loss(Op& op) {
  const Tensor& x = op.self();
  const Tensor& target = op.tensor("target");
  if (is_integral(target.type))
    op.fail(Problem::TypeMismatch, "the target must be float, but is {}", std::string(name_of(target.type)));
  op.abandon_if(is_complex(target.type), "few kernels take these types");
  // Python has checked that, and the two operators differ in what else they take.
  op.abandon_if(x.rank() != target.rank(), "a target of another shape than the input is not modelled");
  for (int64_t axis = 0; axis < x.rank(); ++axis)
    op.abandon_if(x.dim(axis) != target.dim(axis), "a target of another shape than the input is not modelled");
  for (const Name name : {"weight", "pos_weight"}) {
    refuse_as(op, name, name == "weight" ? kComplex : kComplex | kBool);
    if (op.has(name)) op.require_broadcasts_to(op.tensor(name).dims, x.dims, role_of(name).c_str());
  }
  if (op.is("binary_cross_entropy")) {
    op.same_type(x.type, target.type);
    require_weights(op, "self", 1, "a probability");
    require_weights(op, "target", 1, "a target");
  }
  output_loss(op, target.type, x.dims);
}

// One loss for each row of features.

void cosine_embedding(Op& op) {
  const Tensor& target = op.tensor("target");
  if (target.rank() > 1)
    op.fail(Problem::RankMismatch, "the target has shape {}, with more than one axis", target.dims);
  const Shape pairs =
      op.broadcast(op.tensor("input1", target.rank() + 1).dims, op.tensor("input2", target.rank() + 1).dims);
  const Shape dims = op.broadcast(part_of(pairs, 0, -1), target.dims);
  output_loss(op, composed_loss_type(op, {"input1", "input2"}, op.promoted_type({"input1", "input2"})), dims);
}

void triplet_margin(Op& op) {
  require_one_rank(op, "anchor", "positive", "negative");
  const std::optional<double> p = op.number("p");
  const auto distances = [&](Name from, Name to) {
    const Shape pairs = op.broadcast(op.tensor(from).dims, op.tensor(to).dims);
    op.unsure_if((!p || *p < 0 || std::isinf(*p)) && is_empty(part_of(pairs, -1)), "only some norms take no elements");
    return part_of(pairs, 0, -1);
  };
  const Shape near = distances("anchor", "positive");
  Shape far = distances("anchor", "negative");
  if (op.flag("swap")) far = op.broadcast(far, distances("positive", "negative"));
  const Shape dims = op.broadcast(near, far);
  output_loss(op, composed_loss_type(op, {"anchor", "positive", "negative"}, op.type()), dims);
}

// One loss for each row of scores.

void require_label_type(Op& op, bool takes_bytes = false) {
  const Tensor& target = op.tensor("target");
  if (target.type == DType::Int64 || (takes_bytes && target.type == DType::UInt8)) return;
  op.abandon_if_empty(target.dims);
  op.fail(Problem::TypeMismatch, "the target must hold classes as int64, but is {}", std::string(name_of(target.type)));
}

/// With `is_flattened`, the kernel only counts them.
void require_class_weights(Op& op, Expr classes, bool is_flattened) {
  if (!op.has("weight")) return;
  op.abandon_if(is_flattened && op.tensor("weight").rank() != 1, "a weight that is not a vector is not modelled");
  op.expect_shape("weight", {classes});
}

void probability_loss(Op& op, Expr classes, Shape rows) {
  op.expect_shape("target", op.self().dims);
  require_class_weights(op, classes, false);
  op.require(op.integer("ignore_index") < 0, Problem::InvalidArgument,
             "no class can be ignored if the target holds probabilities");
  const DType type = op.promoted_type({"self", "target", "weight"});
  op.abandon_if(is_complex(type), "few kernels take these types");
  output_loss(op, type, std::move(rows));
}

void class_loss(Op& op) {
  const Tensor& scores = op.is("nll_loss2d") ? op.tensor("self", 4) : op.tensor_of_least_rank("self", 1);
  const Tensor& target = op.tensor("target");
  if (op.is("nll_loss") && scores.rank() > 2)
    op.fail(Problem::RankMismatch, "the input has shape {}, with more than two axes", scores.dims);
  const int64_t axis = scores.rank() == 1 ? 0 : 1;
  const Expr classes = scores.dim(axis);
  Shape rows = joined(part_of(scores.dims, 0, axis), part_of(scores.dims, axis + 1));
  const bool takes_probabilities = op.is("cross_entropy_loss");
  const bool may_smooth = takes_probabilities && op.number("label_smoothing") != 0;
  require_within(op, "label_smoothing", -HUGE_VAL, 1);
  if (takes_probabilities && is_floating(target.type) && target.rank() == scores.rank())
    return probability_loss(op, classes, std::move(rows));

  const bool is_single_in_list = scores.rank() == 1 && target.rank() == 1;
  op.expect_shape("target", is_single_in_list ? Shape{1} : rows);
  require_label_type(op, scores.rank() <= 2);
  if (is_single_in_list && takes_probabilities) {
    op.require(classes != 1, Problem::TypeMismatch, "a target in the shape of the input must be float");
    op.abandon_if(may_smooth, "smoothing a single label in a list is not modelled");
  }
  require_class_weights(op, classes, scores.rank() > 2);
  if (op.has("weight")) op.same_type(scores.type, op.tensor("weight").type);
  op.unsure_if(may_smooth && target.type == DType::UInt8 && op.has("weight"), "only some kernels index with bytes");
  require_labels(op, op.id("target"), classes, op.integer("ignore_index"));
  output_loss(op, scores.type, std::move(rows), may_smooth ? Strides::Plain : Strides::Contiguous);
}

/// The number of classes in a scalar, a row or a batch of rows.
Expr margin_classes(Op& op) {
  const Tensor& scores = op.self();
  if (scores.rank() > 2) op.fail(Problem::RankMismatch, "the input has shape {}, with more than two axes", scores.dims);
  const Expr classes = product(part_of(scores.dims, -1));
  op.require(classes > 0, Problem::InputTooSmall, "the input {} has no classes", scores.dims);
  return classes;
}

/// A scalar passes for a list of one.
void expect_target_list(Op& op, Expr count) {
  if (op.tensor("target").rank() > 0) return op.expect_shape("target", {count});
  op.require(count == 1, Problem::SizeMismatch, "the target is a scalar, and must have shape [{}]", count);
}

void multi_margin(Op& op) {
  const Expr classes = margin_classes(op);
  const std::optional<Real> stated = op.real("p");
  const Expr p = stated ? stated->to_integer() : 1;
  op.require(p == 1 || p == 2, Problem::InvalidArgument, "p is {}, and must be 1 or 2", p);
  expect_target_list(op, product(part_of(op.self().dims, 0, -1)));
  require_class_weights(op, classes, true);
  require_label_type(op);
  if (op.has("weight")) op.same_type(op.type(), op.tensor("weight").type);
  require_positions(op, op.id("target"), classes, 0);
  output_loss(op, op.type(), op.tensor("target").dims, Strides::Contiguous);
}

void multilabel_margin(Op& op) {
  const Expr classes = margin_classes(op);
  op.self().rank() == 2 ? op.expect_shape("target", op.self().dims) : expect_target_list(op, classes);
  require_label_type(op);
  // A row's labels end at -1.
  require_positions(op, op.id("target"), classes, -1);
  output_loss(op, op.type(), part_of(op.self().dims, 0, -1), Strides::Contiguous);
}

// One loss for each sequence.

Lengths ctc_lengths(Op& op, Name name, Expr batch) {
  const Tensor& lengths = op.tensor(name);
  if (!kIntegers.has(lengths.type))
    op.fail(Problem::TypeMismatch, "{} must be integers, but are {}", role_of(name),
            std::string(name_of(lengths.type)));
  op.require(lengths.size() == batch, Problem::SizeMismatch, "{} have shape {}, for a batch of {}", role_of(name),
             lengths.dims, batch);
  op.unsure_if(lengths.rank() > 1, "only some kernels take lengths with several axes");
  Lengths found(op, op.id(name));
  found.require_at_least(0, "a length is {}, and must be {} or more");
  return found;
}

void connectionist_loss(Op& op) {
  const Tensor& scores = op.tensor_of_least_rank("log_probs", 2);
  const Tensor& targets = op.tensor_of_least_rank("targets", 1);
  if (scores.rank() > 3 || targets.rank() > 2)
    op.fail(Problem::RankMismatch, "the scores {} may have three axes at most, and the targets {} two", scores.dims,
            targets.dims);
  op.require(!is_empty(scores.dims), Problem::InputTooSmall, "the scores {} are empty", scores.dims);
  Shape rows = part_of(scores.dims, 1, -1);
  const Expr batch = product(rows);
  const Expr classes = scores.dim(-1);
  const Expr blank = op.integer("blank");
  op.require(blank >= 0 && blank < classes, Problem::IndexOutOfRange, "the blank is {}, and there are {} classes",
             blank, classes);

  ctc_lengths(op, "input_lengths", batch)
      .require_at_most(scores.dim(0), "an input length is {}, and there are only {} frames");
  Lengths target_lengths = ctc_lengths(op, "target_lengths", batch);
  if (targets.rank() == 1) {
    target_lengths.require_total(targets.dim(0), "the target lengths add up to {}, and there are {} labels");
  } else {
    op.equal(targets.dim(0), batch, "there are {} targets for a batch of {}");
    target_lengths.require_at_most(targets.dim(1), "a target length is {}, and a target has only {} labels");
  }
  const std::optional<Extremes> labels =
      is_integral(targets.type) ? extremes_of(op.workspace(), targets) : std::nullopt;
  if (labels && targets.source != Source::Counts && !is_given(op.builder(), op.id("targets")))
    op.unsure_if(labels->hi >= classes, "PyTorch does not check a label beyond the classes, and reads out of bounds");
  output_loss(op, op.type(), std::move(rows), Strides::Contiguous);
}

constexpr auto kLosses = std::to_array<Operator>({
    {"F.binary_cross_entropy", check_binary_target},
    {"F.gaussian_nll_loss", check_variances},
    {"binary_cross_entropy", binary_loss, {First, kNotFloats}},
    {"binary_cross_entropy_with_logits", binary_loss, {First, kNotFloats}},
    {"cosine_embedding_loss", cosine_embedding},
    {"cross_entropy_loss", class_loss, {First, kNotFloats}},
    {"ctc_loss", connectionist_loss, {First, kNotFloats, kHalves}},
    {"hinge_embedding_loss", pointwise_loss, {First, kBool | kComplex}},
    {"huber_loss", squared_loss, {First, kNotFloats}},
    {"kl_div", divergence, {Common}},
    {"l1_loss", absolute_loss, {ToReal}},
    {"margin_ranking_loss", margin_ranking, {Common, kComplex}},
    {"mse_loss", squared_loss, {Common, kNotFloats}},
    {"multi_margin_loss", multi_margin, {First, kNotFloats, kHalves}},
    {"multilabel_margin_loss", multilabel_margin, {First, kNotFloats, kHalves}},
    {"nll_loss", class_loss, {First, kNotFloats}},
    {"nll_loss2d", class_loss, {First, kNotFloats}},
    {"nll_loss_nd", class_loss, {First, kNotFloats}},
    {"poisson_nll_loss", poisson_loss, {Common}},
    {"smooth_l1_loss", squared_loss, {Common, kNotFloats}},
    {"soft_margin_loss", soft_margin, {First, kIntegral}},
    {"triplet_margin_loss", triplet_margin, {Common}},
});

}  // namespace

std::span<const Operator> losses_operators() { return kLosses; }

}  // namespace shapeproof::ir::aten
