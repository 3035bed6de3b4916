// Operators that zero elements, or whole channels, at random.
#include "elementwise.h"

namespace shapeproof::ir::aten {
namespace {

/// `p` is 0 and not just small. False if data decides it.
bool drops_nothing(Op& op) {
  const std::optional<Real> p = op.real("p");
  if (!p || p->known()) return p && p->known() == 0;
  return op.builder().branch(!less(Real(0, Precision::Double), *p));
}

void output_dropped(Op& op) {
  // A `p` that is not followed may be 0, which keeps the gaps of the input.
  const Strides strides = op.real("p") ? Strides::Dense : Strides::Plain;
  op.output({op.type(), op.self().dims, {}, Source::Data}, {op.self_id(), Elements::Computed, strides});
}

void drop_at_random(Op& op) {
  require_within(op, "p", 0, 1);
  const Tensor& x = op.self();
  if (!op.flag("train") || drops_nothing(op) || is_empty(x.dims).is_true()) return op.output_unchanged(op.self_id());
  // Dropping all is a product with zero, which takes any tensor.
  if (op.number("p") != 1) {
    op.abandon_if(!is_floating(x.type) && !op.number("p"), "it takes this type only if the probability is 0 or 1");
    op.refuse(x.type, kNotFloats);
    if (op.schema().owner->name().starts_with("feature") && x.rank() < 2) {
      op.abandon_if_empty(x.dims);
      op.fail(Problem::RankMismatch, "the input must have rank 2 or more, but has shape {}", x.dims);
    }
  }
  output_dropped(op);
}

void drop_with_mask(Op& op) {
  op.abandon_if_empty(op.self().dims);
  if (!op.has("train") || op.flag("train")) {
    require_within(op, "p", 0, 1);
    op.doubt(op.type(), kNotFloats);
  }
  output_dropped(op);
  op.output({DType::Bool, op.self().dims, {}, Source::Data}, {.elements = Elements::Drawn, .strides = Strides::Plain});
}

constexpr auto kDropout = std::to_array<Operator>({
    {"alpha_dropout", drop_at_random},
    {"dropout", drop_at_random},
    {"feature_alpha_dropout", drop_at_random},
    {"feature_dropout", drop_at_random},
    {"native_dropout", drop_with_mask},
});

}  // namespace

std::span<const Operator> dropout_operators() { return kDropout; }

}  // namespace shapeproof::ir::aten
