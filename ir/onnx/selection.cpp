// Operators whose output sizes depend on the data.
#include <algorithm>

#include "shared.h"

namespace shapeproof::ir {
namespace {

/// How many elements are not zero. Filled inputs turn this from an unknown into a formula.
Expr count_nonzero(Op& op, const Tensor& x) {
  const auto truth = [](const Scalar& value) -> std::optional<Expr> {
    const std::optional<Scalar> flag = convert(value, DType::Bool);
    return flag ? std::optional(std::get<Expr>(*flag)) : std::nullopt;
  };
  // An all-zero mask is no fair witness: callers do not pass one.
  if (x.source == Source::Sizes || op.builder().fill() == Fill::Ones) {
    if (const std::optional<Scalar> uniform = uniform_value(op.workspace(), x)) {
      if (const std::optional<Expr> flag = truth(*uniform); flag && (x.source == Source::Sizes || !flag->is(0)))
        return *flag * x.size();
    } else if (!x.contents.elements.empty()) {
      std::optional<Expr> count = 0;
      for (const Scalar& element : x.contents.elements) {
        const std::optional<Expr> flag = truth(element);
        count = count && flag ? std::optional(*count + *flag) : std::nullopt;
      }
      if (count) return *count;
    }
  }
  op.builder().program().counts_data = true;
  return op.data_dependent_size(0, x.size());
}

/// Steps back over the operators that cannot change how many elements of a mask are set.
ValueId mask_origin(const Program& program, ValueId id) {
  while (true) {
    const Operation& producer = program.operations[program.values[id].producer];
    const std::string& name = producer.call->name;
    if (name != "Identity" && name != "Cast" && name != "Expand" && name != "Reshape") return id;
    const auto* from = std::get_if<Tensor>(&program.values[producer.inputs[0]].value);
    const auto* to = std::get_if<Tensor>(&program.values[id].value);
    if (!from || !to || !from->size().is(to->size()) || (from->type != DType::Bool && from->type != to->type))
      return id;
    id = producer.inputs[0];
  }
}

/// Exporters repeat the NonZero for each use of a mask, and the counts must be known to agree.
std::optional<Expr> earlier_count(Op& op) {
  const Program& program = op.builder().program();
  const ValueId mask = mask_origin(program, op.input_id(0));
  for (const Operation& earlier : program.operations) {
    const bool has_run = earlier.guard.is_true() || earlier.guard.is(program.operations.back().guard);
    if (earlier.call->name != "NonZero" || !has_run || earlier.outputs.empty()) continue;
    const auto* positions = std::get_if<Tensor>(&program.values[earlier.outputs[0]].value);
    if (positions && mask_origin(program, earlier.inputs[0]) == mask) return positions->dim(1);
  }
  return std::nullopt;
}

void nonzero(Op& op) {
  const Tensor& x = op.input(0);
  const std::optional<Expr> known = earlier_count(op);
  const Expr count = known ? *known : count_nonzero(op, x);
  Tensor result{DType::Int64, {std::max<int64_t>(x.rank(), 1), count}};
  if (x.rank() == 1 && count.is(x.dim(0))) {
    // Old exporters spell arange(n) as the positions of n ones.
    result.contents = tabulate(op.workspace(), result.dims, [](const Coordinates& at) { return at[1]; });
  } else if (x.rank() == 1) {
    result.contents.bounds = {0, x.dim(0) - 1};
  }
  if (x.rank() == 1 && x.source != Source::Sizes) result.source = Source::Counts;
  op.output(std::move(result));
}

void compress(Op& op) {
  const Tensor& x = op.input(0);
  const Tensor& mask = op.input(1);
  const Shape dims = op.has_attribute("axis") ? x.dims : Shape{x.size()};
  const int64_t axis = op.axis(op.int_attribute("axis", 0), std::ssize(dims));
  const Tensor used = slice_along(op, reshaped(op, mask, {mask.size()}), 0, 0, op.least(mask.size(), dims[axis]));
  op.output(x.type, with_dim(dims, axis, count_nonzero(op, used)));
}

void unique(Op& op) {
  const Tensor& x = op.input(0);
  const Shape dims = op.has_attribute("axis") ? x.dims : Shape{x.size()};
  const int64_t axis = op.axis(op.int_attribute("axis", 0), std::ssize(dims));
  const Expr count = op.data_dependent_size(op.least(dims[axis], 1), dims[axis]);
  op.output(x.type, with_dim(dims, axis, count));
  for (const Expr length : {count, dims[axis], count}) op.output(DType::Int64, {length});
}

void non_max_suppression(Op& op) {
  const Tensor& scores = op.input(1, 3, "the scores");
  op.expect_shape(0, {scores.dim(0), scores.dim(2), 4}, "the boxes");
  const Expr limit = op.has_input(2) ? clamp(op.integer(2, "the limit on boxes"), 0, scores.dim(2)) : 0;
  op.output({DType::Int64, {op.data_dependent_size(0, scores.dim(0) * scores.dim(1) * limit), 3}, {}, Source::Data});
}

void string_normalizer(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  op.expect_shape(0, x.rank() == 1 ? x.dims : Shape{1, x.dim(-1)}, "the input");
  op.output(x.type, op.has_attribute("stopwords") ? with_dim(x.dims, -1, op.data_dependent_size(1, max(x.dim(-1), 1)))
                                                  : x.dims);
}

void string_split(Op& op) {
  op.output(DType::String, joined(op.input(0).dims, {op.data_dependent_size()}));
  op.output(DType::Int64, op.input(0).dims);
}

void tf_idf(Op& op) {
  const Tensor& x = op.input_of_least_rank(0, 1, "the input");
  if (x.rank() > 2) op.fail(Problem::RankMismatch, "the input must have rank 1 or 2, but has shape {}", x.dims);
  op.output(DType::Float32,
            with_dim(x.dims, -1, Expr(std::ranges::max(op.ints_attribute("ngram_indexes", {{0}}))) + 1));
}

void image_decoder(Op& op) {
  op.input(0, 1, "the encoded image");
  const int64_t channels = op.text_attribute("pixel_format", "RGB") == "Grayscale" ? 1 : 3;
  op.output(DType::UInt8, {op.data_dependent_size(), op.data_dependent_size(), channels});
}

constexpr auto kSelectionRules = std::to_array<ShapeRule>({
    {"Compress", compress},
    {"ImageDecoder", image_decoder},
    {"NonMaxSuppression", non_max_suppression},
    {"NonZero", nonzero},
    {"StringNormalizer", string_normalizer},
    {"StringSplit", string_split},
    {"TfIdfVectorizer", tf_idf},
    {"Unique", unique},
});

}  // namespace

std::span<const ShapeRule> selection_rules() { return kSelectionRules; }

}  // namespace shapeproof::ir
