// Operators that give the same memory or elements in another type or layout, and those that ask about types.
#include <algorithm>
#include <cmath>

#include "../history/producers.h"
#include "../history/ranges.h"
#include "axes.h"
#include "creation.h"
#include "shapeproof/ir/aten/history.h"
#include "views.h"

namespace shapeproof::ir::aten {
namespace {

/// The value of a scalar that holds a float computed from sizes, perhaps rounded.
std::optional<Real> rounded_number(Builder& builder, ValueId id) {
  const Made value = made(builder, id);
  const std::optional<Precision> precision = precision_of(value.tensor.type);
  if (!precision || value.tensor.rank() > 0) return std::nullopt;
  if (value.is_by({"ceil", "floor"})) {
    const std::optional<Real> x = rounded_number(builder, value.argument("self"));
    return x ? std::optional(x->apply(value.op == "ceil" ? Real::Op::Ceil : Real::Op::Floor)) : std::nullopt;
  }
  if (value.op != "full") return std::nullopt;
  const std::vector<Scalar>& number = made(builder, value.argument("fill_value")).tensor.contents.elements;
  const Real* real = number.size() == 1 ? std::get_if<Real>(number.data()) : nullptr;
  return real && !real->known() ? std::optional(real->converted(*precision)) : std::nullopt;
}

/// What a cast to integers makes of some floats.
Contents truncated_floats(Builder& builder, ValueId id) {
  constexpr size_t kMaxListed = 256;
  if (const std::optional<Real> number = rounded_number(builder, id)) {
    const Expr integer = number->to_integer();
    if (integer.bounds().within({INT32_MIN, INT32_MAX})) return {.elements = {integer}};
  }
  const std::optional<std::vector<KnownFloat>> floats = known_floats(builder, id);
  if (!floats || floats->empty()) {
    const FloatRange range = traced_range(builder, id);
    const bool is_exact = range.lo >= -kExactInFloat && range.hi <= kExactInFloat;
    if (!is_exact) return {};
    return {.bounds = Extremes{static_cast<int64_t>(range.lo), static_cast<int64_t>(range.hi)}};
  }
  std::vector<int64_t> integers;
  for (const KnownFloat element : *floats) {
    const double nearest = std::nearbyint(element.value);
    if (std::abs(nearest) > kExactInFloat || (nearest != 0 && element.may_straddle(nearest))) return {};
    integers.push_back(static_cast<int64_t>(element.value));
  }
  Contents contents{.bounds = Extremes{std::ranges::min(integers), std::ranges::max(integers), true}};
  if (integers.size() <= kMaxListed) contents.elements.assign(integers.begin(), integers.end());
  return contents;
}

void clone(Op& op) {
  op.output_as_is(op.self(), {op.self_id(), Elements::InOrder, stated_format(op, op.self().rank(), Strides::Dense)});
}

void convert_to(Op& op) {
  const Tensor& x = op.self();
  const DType type = op.has("other") ? op.tensor("other").type : op.type();
  const Strides strides = stated_format(op, x.rank(), Strides::Dense);
  if (type == x.type && !op.flag("copy")) {
    if (strides == Strides::Dense || (strides == Strides::Contiguous && !x.may_be_strided))
      return op.output_unchanged(op.self_id());
    // It copies nothing if the strides so much as suggest the format.
    return op.output_as_is(x, {.source = op.self_id(), .elements = Elements::InOrder, .shares_memory = true});
  }
  if (type == x.type) return clone(op);
  Tensor result = cast_to(op, x, type);
  if (!is_integral(type)) result.contents = {};
  if (is_floating(x.type) && (type == DType::Int64 || type == DType::Int32))
    result.contents = truncated_floats(op.builder(), op.self_id());
  // A mask is often made of floats.
  if (const auto each =
          is_floating(x.type) && type == DType::Bool ? sole_integer(op.builder(), op.self_id()) : std::nullopt)
    result.contents = {.formula = Expr(*each != 0 ? 1 : 0)};
  op.output_as_is(std::move(result), {op.self_id(), Elements::Converted, strides});
}

void contiguous(Op& op) {
  const Tensor& x = op.self();
  const Strides strides = stated_format(op, x.rank(), Strides::Contiguous);
  if (strides == Strides::Contiguous && !x.may_be_strided) return op.output_unchanged(op.self_id());
  op.output_as_is(x, {op.self_id(), Elements::InOrder, strides});
  // With one channel it may copy nothing, and keep strides that a convolution takes for channels-last.
  op.last_output().may_be_strided |= x.rank() >= 4 && x.dim(1).is(1);
}

void alias(Op& op) { op.output_as_is(op.self(), {op.self_id(), Elements::InOrder, Strides::Kept}); }

void resize_storage(Op& op) {
  const Tensor& x = op.self();
  op.abandon_if(op.text("memory_format") == "preserve_format", "resizing with preserve_format is not modelled");
  Tensor result{x.type,
                op.has("size") ? new_tensor(op).dims : op.tensor("the_template").dims,
                {},
                is_integral(x.type) ? Source::Counts : Source::Data};
  // It keeps its strides if the shape stays.
  const Strides strides = stated_format(op, result.rank(), Strides::Plain);
  op.output_as_is(std::move(result), {.strides = strides == Strides::Contiguous ? Strides::Plain : strides});
}

/// Whether a view only marks its elements as conjugated. Nothing if that depends on whether something made a copy.
std::optional<bool> is_conjugated(Builder& builder, ValueId id) {
  bool is_marked = false;
  bool may_have_copied = false;
  while (is_complex(made(builder, id).tensor.type) && made(builder, id).derivation.shares_memory) {
    const Made view = made(builder, id);
    if (view.op == "resolve_conj") break;
    id = view.derivation.source;
    may_have_copied |= view.is_by({"contiguous", "flatten", "ravel", "reshape", "reshape_as"}) &&
                       made(builder, id).tensor.may_be_strided;
    if (!view.is_by({"adjoint", "conj", "matrix_H"})) continue;
    if (may_have_copied) return std::nullopt;
    is_marked = !is_marked;
  }
  return is_marked;
}

void require_unconjugated(Op& op) {
  const std::optional<bool> is_marked = is_conjugated(op.builder(), op.self_id());
  op.unsure_if(!is_marked, "it fails if the tensor is a conjugated view");
  if (is_marked.value_or(false))
    op.fail(Problem::InvalidArgument, "the tensor is a conjugated view; call resolve_conj() first");
}

void conjugate(Op& op) {
  if (!is_complex(op.type())) return op.output_unchanged(op.self_id());
  op.output({op.type(), op.self().dims}, {op.self_id(), Elements::Computed, Strides::Kept});
}

void resolve_marks(Op& op) {
  // Only the imaginary part of a conjugated view is marked as negated, and that has gaps.
  const bool is_plain =
      op.is("resolve_neg") ? !op.self().may_be_strided : is_conjugated(op.builder(), op.self_id()) == false;
  if (is_plain) return op.output_unchanged(op.self_id());
  op.output_as_is(op.self(), {op.self_id(), Elements::InOrder, Strides::Plain});
}

void complex_part(Op& op) {
  if (!is_complex(op.self().type)) return op.output_unchanged(op.self_id());
  // The order of the axes stays, and every stride doubles.
  op.output({.type = op.type(), .dims = op.self().dims, .may_be_strided = op.self().rank() > 0},
            {op.self_id(), Elements::Computed, Strides::Kept});
}

/// Requires the last axis to have no gaps, and the tensor to begin and step at multiples of `group` elements.
void require_packed(Op& op, int64_t group) {
  constexpr const char* kMayBeLoose = "it fails unless the last axis is contiguous";
  const Tensor& x = op.self();
  const std::optional<Placement> placement = placement_of(op.builder(), op.self_id());
  if (!placement) return op.unsure_if(true, kMayBeLoose);
  Cond is_loose = placement->in_storage ? floor_mod(placement->in_storage->offset, group) != 0 : Cond(false);
  Cond may_be_loose = is_loose || x.dim(-1) == 0;
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    const Expr stride = placement->strides[axis];
    const Cond is_off = axis + 1 == x.rank() ? stride != 1 : floor_mod(stride, group) != 0;
    is_loose = is_loose || (is_off && x.dim(axis) > 1);
    may_be_loose = may_be_loose || is_off;
  }
  op.require(!is_loose || is_empty(x.dims), Problem::InvalidArgument,
             "the strides {} do not keep the last axis of {} together; call contiguous() first", placement->strides,
             x.dims);
  op.unsure_if(may_be_loose, kMayBeLoose);
}

void view_as_pairs(Op& op) {
  require_unconjugated(op);
  op.output(op.type(), joined(op.self().dims, {2}), Strides::Plain);
}

void view_pairs_as_complex(Op& op) {
  const Tensor& x = op.tensor_of_least_rank("self", 1);
  op.abandon_if(x.type == DType::Float16, "complex halves are not modelled");
  op.equal(x.dim(-1), 2, "the last axis has size {}, and must have {}");
  require_packed(op, 2);
  op.output(as_complex(x.type), part_of(x.dims, 0, -1), Strides::Plain);
}

/// An answer that has nothing to do with the elements.
void output_answer(Op& op, Cond answer) {
  op.output_as_is(integer_scalar(select(answer, 1, 0), DType::Bool), {.strides = Strides::Contiguous});
}

template <const TypeSet& kTypes>
void has_type_among(Op& op) {
  output_answer(op, kTypes.has(op.type()));
}

constexpr TypeSet kSigned = kFloats | kComplex | DType::Int8 | DType::Int16 | DType::Int32 | DType::Int64;

void ask_conjugated(Op& op) {
  const std::optional<bool> is_marked = is_conjugated(op.builder(), op.self_id());
  op.abandon_if(!is_marked, "whether the tensor is a conjugated view depends on its strides");
  output_answer(op, is_marked.value_or(false));
}

void ask_same_size(Op& op) { output_answer(op, are_same_shapes(op.self().dims, op.tensor("other").dims)); }

void ask_nonzero(Op& op) {
  op.require(op.self().size() == 1, Problem::InvalidArgument, "a tensor of shape {} is not one number", op.self().dims);
  op.output(reshaped(op, cast_to(op, op.self(), DType::Bool), {}), Strides::Contiguous);
}

DType stated_type(Op& op, Name name) { return op.type_attribute(name, DType::Unknown); }

void ask_castable(Op& op) { output_answer(op, can_cast(stated_type(op, "from_"), stated_type(op, "to"))); }

void promote_stated(Op& op) {
  op.output(promoted(stated_type(op, "type1"), stated_type(op, "type2")), {}, Strides::Contiguous);
}

void promote_operands(Op& op) {
  op.output(op.promoted_type({"tensor", "other", "scalar", "scalar1", "scalar2"}), {}, Strides::Contiguous);
}

constexpr auto kConversion = std::to_array<Operator>({
    {"alias", alias, {}, View},
    {"can_cast", ask_castable},
    {"clone", clone},
    {"conj", conjugate, {}, View},
    {"contiguous", contiguous, {}, View},
    {"detach", alias, {}, View},
    {"imag", complex_part, {ToReal, kIntegral | kFloats}, View},
    {"is_complex", has_type_among<kComplex>},
    {"is_conj", ask_conjugated},
    {"is_floating_point", has_type_among<kFloats>},
    {"is_nonzero", ask_nonzero},
    {"is_same_size", ask_same_size},
    {"is_signed", has_type_among<kSigned>},
    {"promote_types", promote_stated},
    {"real", complex_part, {ToReal}, View},
    {"resize_", resize_storage, {}, View},
    {"resize_as_", resize_storage, {}, View},
    {"resolve_conj", resolve_marks, {}, View},
    {"resolve_neg", resolve_marks, {}, View},
    {"result_type", promote_operands},
    {"to", convert_to},
    {"type_as", convert_to},
    {"view_as_complex", view_pairs_as_complex, {First, kNotFloats | DType::BFloat16}, View},
    {"view_as_real", view_as_pairs, {ToReal, kIntegral | kFloats}, View},
});

}  // namespace

void view_as_type(Op& op) {
  const Tensor& x = op.self();
  const int64_t before = bytes_per_element(x.type);
  const int64_t after = bytes_per_element(op.type());
  if (op.type() == x.type) return alias(op);
  op.abandon_if(x.type == DType::Int64 || op.type() == DType::Int64,
                "int64 values made of other bits are not modelled");
  require_unconjugated(op);
  Tensor result{op.type(), x.dims, {}, is_integral(op.type()) ? Source::Counts : Source::Data};
  if (before == after) return op.output_as_is(std::move(result), {op.self_id(), Elements::Computed, Strides::Kept});
  const Expr bytes = op.tensor_of_least_rank("self", 1).dim(-1) * before;
  op.require(floor_mod(bytes, after) == 0, Problem::SizeMismatch,
             "the last axis of {} has {} bytes, which are not a multiple of {}", x.dims, bytes, after);
  require_packed(op, std::max<int64_t>(after / before, 1));
  result.dims.back() = floor_div(bytes, after);
  op.output_as_is(std::move(result), {.strides = Strides::Plain});
}

std::span<const Operator> conversion_operators() { return kConversion; }

}  // namespace shapeproof::ir::aten
