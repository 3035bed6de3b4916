// Operators that sum up or rescale the rows of an embedding table which some indices pick.
#include "../history/positions.h"
#include "../history/producers.h"
#include "families.h"

namespace shapeproof::ir::aten {
namespace {

void require_row_numbers(Op& op, DType type) {
  if (type != DType::Int64 && type != DType::Int32)
    op.fail(Problem::TypeMismatch, "indices must be int64 or int32, but are {}", std::string(name_of(type)));
}

/// Each offset is where a bag starts among `count` indices.
void require_bag_offsets(Op& op, Expr count) {
  const ValueId id = op.id("offsets");
  if (is_given(op.builder(), id)) return;
  const Tensor& offsets = op.tensor_at(id);
  const std::optional<Scalar> first = flat_element(op.workspace(), offsets, 0);
  const std::optional<Extremes> bounds = extremes_of(op.workspace(), offsets);
  if (!first || !bounds) return op.unsure_if(true, "the values of its offsets could not be followed");
  op.require(std::get<Expr>(*first) == 0, Problem::InvalidArgument, "the first offset is {}, and must be 0",
             std::get<Expr>(*first));
  const std::vector<Scalar>& listed = offsets.contents.elements;
  Cond is_sorted = bounds->lo >= 0 && (!listed.empty() || made(op.builder(), id).op == "arange");
  for (size_t next = 1; next < listed.size(); ++next)
    is_sorted = is_sorted && std::get<Expr>(listed[next - 1]) <= std::get<Expr>(listed[next]);
  op.unsure_if(!is_sorted, "it may fail unless the offsets ascend");
  if (!bounds->attained) return op.unsure_if(bounds->hi > count, "it fails if an offset lies past the indices");
  op.require(!is_sorted || bounds->hi <= count, Problem::IndexOutOfRange, "the offset {} lies past the {} indices",
             bounds->hi, count);
}

void reduce_bags(Op& op) {
  constexpr int64_t kSum = 0;
  constexpr int64_t kMax = 2;
  const Tensor& table = op.tensor("weight", 2);
  op.abandon_if(op.tensor("indices").rank() == 2, "only some kernels take a matrix of indices");
  const Tensor& indices = op.tensor("indices", 1);
  const Tensor& offsets = op.tensor("offsets", 1);
  const DType index_type = promoted(indices.type, offsets.type);
  const Shape dims{offsets.dim(0) - (op.flag("include_last_offset") ? 1 : 0), table.dim(1)};
  op.abandon_if_empty(joined(dims, offsets.dims));
  op.abandon_if(indices.type != index_type && indices.type != DType::Int32, "only some kernels take these indices");
  require_row_numbers(op, index_type);
  const int64_t mode = op.builder().fix(op.integer("mode"));
  op.abandon_if(mode < kSum || mode > kMax, "PyTorch does not check the number of a mode");
  if (op.has("per_sample_weights")) {
    op.require(mode == kSum, Problem::InvalidArgument, "only the mode 'sum' takes a weight for each index");
    op.expect_shape("per_sample_weights", indices.dims);
    op.same_type(table.type, op.tensor("per_sample_weights").type);
  }
  if (op.has("padding_idx")) {
    const Expr row = op.integer("padding_idx");
    op.require(row >= -table.dim(0) && row < table.dim(0), Problem::IndexOutOfRange,
               "padding_idx {} lies outside a table of {} rows", row, table.dim(0));
  }
  require_bag_offsets(op, indices.dim(0));
  require_positions(op, op.id("indices"), table.dim(0), 0);

  op.output(table.type, dims, Strides::Contiguous);
  // The rest is for the backward pass, and each device keeps what it needs.
  const auto some = [&] { return Shape{op.data_dependent_size()}; };
  for (const Shape& kept : {some(), some(), mode == kMax ? dims : some()})
    op.output({index_type, kept, {}, Source::Counts}, Strides::Contiguous);
}

void rescale_rows(Op& op) {
  const Tensor& table = op.tensor("self", 2);
  require_row_numbers(op, op.tensor("indices").type);
  require_positions(op, op.id("indices"), table.dim(0), -table.dim(0));
  op.output({table.type, table.dims, {}, Source::Data}, Strides::Plain);
}

constexpr auto kEmbeddings = std::to_array<Operator>({
    {"embedding_bag", reduce_bags, {First, kNotFloats}},
    {"embedding_renorm_", rescale_rows, {First, kIntegral, kComplex}},
});

}  // namespace

std::span<const Operator> embeddings_operators() { return kEmbeddings; }

}  // namespace shapeproof::ir::aten
