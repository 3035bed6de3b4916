#include "tensor_trend.h"

#include "../context/evaluator.h"
#include "likeness.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/contents.h"

namespace shapeproof::python {
namespace {

constexpr int kMaxWidenings = 2;

Extremes fixed(const Extremes& bounds) { return {narrow(bounds.lo.bounds().lo), narrow(bounds.hi.bounds().hi)}; }

std::optional<Extremes> lasting_bounds(const Study& study, const ir::Tensor& tensor) {
  if (!ir::integer_range(tensor.type)) return std::nullopt;
  const std::optional<Extremes> bounds = ir::extremes_of(study.in.builder.workspace(), tensor);
  if (!bounds) return std::nullopt;
  return study.is_lasting(bounds->lo) && study.is_lasting(bounds->hi) ? Extremes{bounds->lo, bounds->hi}
                                                                      : fixed(*bounds);
}

}  // namespace

TensorTrend::TensorTrend(const Study& study, ir::ValueId first, bool may_move)
    : first_(study.in.evaluator.up_to_date(first)), seen_{first_}, common_(described(study.in, first_)) {
  for (const Expr size : common_.dims) dims_.emplace_back(study, size, may_move);
  common_.contents = {.bounds = lasting_bounds(study, common_)};
}

ir::ValueId TensorTrend::at(Study& study, Expr index, bool is_many) {
  ir::Tensor tensor = common_;
  for (size_t axis = 0; axis < dims_.size(); ++axis) tensor.dims[axis] = dims_[axis].at(study, index);
  before_ = ir::aten::add_stand_in(study.in.builder, study.in.stack.site(), tensor, {first_}, likeness_, is_many);
  study.in.evaluator.note_stand_in(before_, seen_);
  return before_;
}

bool TensorTrend::admit_elements(Study& study, const ir::Tensor& after) {
  std::optional<Extremes>& bounds = common_.contents.bounds;
  if (!bounds) return true;
  const std::optional<Extremes> found = ir::extremes_of(study.in.builder.workspace(), after);
  if (found && study.in.builder.holds(ir::is_empty(after.dims) || (found->lo >= bounds->lo && found->hi <= bounds->hi)))
    return true;
  const std::optional<Extremes> more = ++widenings_ <= kMaxWidenings ? lasting_bounds(study, after) : std::nullopt;
  bounds = more ? std::optional(union_extremes(*bounds, *more)) : std::nullopt;
  return false;
}

TensorTrend::Fit TensorTrend::admit(Study& study, ir::ValueId after) {
  ir::Builder& builder = study.in.builder;
  after = study.in.evaluator.up_to_date(after);
  seen_.push_back(after);
  const ir::Tensor found = described(study.in, after);
  // Strides that grow in each iteration overflow in the end.
  if (ir::aten::stride_doublings(builder, after) > ir::aten::stride_doublings(builder, first_)) return Fit::Hopeless;
  Fit fit = Fit::Holds;
  for (size_t axis = 0; axis < dims_.size(); ++axis) fit = std::max(fit, dims_[axis].admit(study, found.dims[axis]));
  if (!has_exact_shape() && std::ranges::all_of(common_.dims, [](Expr size) { return !size.involves(Role::Opaque); }))
    study.note(Loss::Sizes);

  const ir::aten::Likeness kept = ir::aten::likeness_of(builder, before_ != ir::kAbsent ? before_ : first_, after);
  const bool holds = admit_elements(study, found) && kept == ir::aten::Likeness{} && found.source <= common_.source &&
                     found.may_be_strided <= common_.may_be_strided;
  likeness_ = {likeness_.in_layout && kept.in_layout, likeness_.in_elements && kept.in_elements};
  common_.source = std::max(common_.source, found.source);
  common_.may_be_strided |= found.may_be_strided;
  common_.causes |= found.causes;

  const bool had_values = ir::integer_range(found.type) ? ir::has_values(described(study.in, first_))
                                                        : ir::known_floats(builder, first_).has_value();
  if (had_values && found.source == ir::Source::Sizes) study.note(Loss::Numbers);
  return holds ? fit : std::max(fit, Fit::Widened);
}

}  // namespace shapeproof::python
