#include "regularity.h"

#include <algorithm>
#include <cmath>

#include "../../trust.h"
#include "producers.h"
#include "ranges.h"
#include "shapeproof/ir/aten/history.h"

namespace shapeproof::ir::aten {
namespace {

constexpr int kMaxMatricesTraced = 32;
// Of a pivot to the greatest element. Below it, rounding may decide.
constexpr double kLeastPivot = 1e-5;

/// What is known of every matrix in a batch.
struct Regularity {
  bool is_invertible = false;
  bool is_semidefinite = false;
  bool is_free = false;  ///< Data or chance decides each element by itself, so that a sum with it is invertible too.
  bool is_assumed = false;

  bool is_definite() const { return is_invertible && is_semidefinite; }
};

/// By Gaussian elimination. A symmetric matrix is positive definite if that needs no exchange and no negative pivot.
bool has_pivots(std::span<const KnownFloat> elements, size_t side, bool must_be_positive) {
  std::vector<std::vector<double>> rows(side);
  double scale = 0;
  for (size_t at = 0; at < elements.size(); ++at) {
    if (must_be_positive && elements[at].value != elements[at % side * side + at / side].value) return false;
    rows[at / side].push_back(elements[at].value);
    scale = std::max(scale, std::abs(elements[at].value));
  }
  for (size_t step = 0; step < side; ++step) {
    const auto size_of = [&](const std::vector<double>& row) { return std::abs(row[step]); };
    if (!must_be_positive) std::swap(rows[step], *std::ranges::max_element(std::span(rows).subspan(step), {}, size_of));
    if ((must_be_positive ? rows[step][step] : size_of(rows[step])) <= kLeastPivot * scale) return false;
    for (std::vector<double>& row : std::span(rows).subspan(step + 1)) {
      const double factor = row[step] / rows[step][step];
      for (size_t column = step; column < side; ++column) row[column] -= factor * rows[step][column];
    }
  }
  return true;
}

class RegularityTracer {
 public:
  explicit RegularityTracer(Builder& builder) : builder_(builder) {}

  Regularity of(ValueId id) {
    if (++traced_ > kMaxMatricesTraced) return {};
    if (const std::optional<bool> is_data = origin_of_free(id)) return {true, *is_data, true, true};
    const Made value = made(builder_, id);
    if (!is_square(value.tensor)) return {};
    if (value.op == "eye") return {true, true};
    if (const std::optional<Regularity> constant = of_constant(id, value.tensor)) return *constant;
    if (keeps_matrices(value)) return of(value.derivation.source);
    if (value.is_by({"diag", "diag_embed"}) && value.has_only({"self"})) return of_diagonal(value);
    if (value.is_by({"add", "sub"}) && value.has_only({"self", "other"})) return of_sum(value);
    if (value.is_by({"div", "mul"}) && value.has_only({"self", "other"})) return of_multiple(value);
    if (value.is_by({"bmm", "matmul", "mm"})) return of_product(value.operation.inputs[0], value.operation.inputs[1]);
    if (value.op == "linalg_qr") {
      if (value.operation.outputs[0] == id) return {.is_invertible = true};
      return {.is_invertible = origin_of_free(value.argument("A")).has_value(), .is_assumed = true};
    }
    return {.is_invertible = value.is_by({"cholesky", "linalg_cholesky", "linalg_inv", "linalg_matrix_exp"})};
  }

 private:
  bool is_square(const Tensor& x) { return x.rank() >= 2 && builder_.holds(x.dim(-1) == x.dim(-2)); }

  /// Whether it is the user's data, if its elements are distinct ones of a tensor that is given or drawn.
  std::optional<bool> origin_of_free(ValueId id) {
    while (true) {
      const Made value = made(builder_, id);
      const Elements elements = value.derivation.elements;
      if (elements == Elements::Unset) return true;
      if (value.is_by({"rand", "rand_like", "randn", "randn_like"})) return false;
      if (value.is_by({"normal_", "uniform_"}) && value.has_only({"self"})) return false;
      const bool is_distinct = elements == Elements::InOrder || elements == Elements::Moved ||
                               elements == Elements::Part || elements == Elements::Converted;
      if (!is_distinct || is_integral(value.tensor.type)) return std::nullopt;
      id = value.derivation.source;
    }
  }

  std::optional<Regularity> of_constant(ValueId id, const Tensor& x) {
    const std::optional<std::vector<KnownFloat>> floats = known_floats(builder_, id);
    if (!floats) return std::nullopt;
    const auto side = static_cast<size_t>(x.dim(-1).known().value_or(1));
    Regularity all{true, true};
    for (size_t start = 0; start < floats->size(); start += side * side) {
      const std::span<const KnownFloat> matrix = std::span(*floats).subspan(start, side * side);
      all.is_invertible &= has_pivots(matrix, side, false);
      all.is_semidefinite &= has_pivots(matrix, side, true);
    }
    return all;
  }

  static bool is_transposed(const Made& value) {
    const std::vector<int64_t>& order = value.derivation.order;
    const auto rank = std::ssize(order);
    return rank >= 2 && order[rank - 1] == rank - 2 && order[rank - 2] == rank - 1 &&
           std::ranges::is_sorted(std::span(order).first(rank - 2));
  }

  /// Whether it only copies, converts or transposes its source's matrices, or makes a batch of them.
  bool keeps_matrices(const Made& value) {
    if (!value.takes_all() && value.derivation.elements != Elements::Converted) return false;
    const Tensor& source = made(builder_, value.derivation.source).tensor;
    const bool is_in_order = value.derivation.elements == Elements::InOrder ||
                             value.derivation.elements == Elements::Converted || value.is_by({"expand", "repeat"});
    return (is_in_order || is_transposed(value)) && is_square(source) &&
           builder_.holds(source.dim(-1) == value.tensor.dim(-1));
  }

  Regularity of_diagonal(const Made& value) {
    const FloatRange range = float_range(builder_, value.argument("self"));
    return {range.lo > 0 || range.hi < 0, range.lo >= 0};
  }

  /// Nothing is known of an operand that is broadcast within the matrix.
  Regularity of_operand(const Made& value, std::string_view name) {
    const Tensor& x = made(builder_, value.argument(name)).tensor;
    return is_square(x) && builder_.holds(x.dim(-1) == value.tensor.dim(-1)) ? of(value.argument(name)) : Regularity{};
  }

  Regularity of_sum(const Made& value) {
    const Regularity a = of_operand(value, "self");
    const Regularity b = of_operand(value, "other");
    const bool is_semidefinite = value.op == "add" && a.is_semidefinite && b.is_semidefinite;
    const auto is_constant = [&](const char* name) {
      return made(builder_, value.argument(name)).tensor.source == Source::Sizes;
    };
    const bool is_free = (a.is_free && is_constant("other")) || (b.is_free && is_constant("self"));
    return {is_free || (is_semidefinite && (a.is_invertible || b.is_invertible)), is_semidefinite, is_free,
            a.is_assumed || b.is_assumed};
  }

  Regularity of_multiple(const Made& value) {
    const auto is_positive_number = [&](const char* name) {
      const ValueId id = value.argument(name);
      return made(builder_, id).tensor.rank() == 0 && float_range(builder_, id).lo > 0;
    };
    if (is_positive_number("other")) return of(value.argument("self"));
    return value.op == "mul" && is_positive_number("self") ? of(value.argument("other")) : Regularity{};
  }

  Regularity of_product(ValueId left, ValueId right) {
    const auto mirrors = [&](ValueId image, ValueId original) {
      const Made value = made(builder_, image);
      return is_transposed(value) && value.derivation.source == original;
    };
    const Tensor& x = made(builder_, left).tensor;
    if (mirrors(right, left) || mirrors(left, right)) {
      // Free rows are independent, if there is room for that.
      const bool has_full_rank = origin_of_free(left).has_value() && builder_.holds(x.dim(-2) <= x.dim(-1));
      return {.is_invertible = has_full_rank, .is_semidefinite = true, .is_assumed = has_full_rank};
    }
    if (!is_square(x)) return {};
    const Regularity a = of(left);
    const Regularity b = of(right);
    return {.is_invertible = a.is_invertible && b.is_invertible, .is_assumed = a.is_assumed || b.is_assumed};
  }

  Builder& builder_;
  int traced_ = 0;
};

void require_regular(Op& op, ValueId matrices, bool must_be_definite) {
  if (op.schema().position_of("check_errors") && !op.flag("check_errors")) return;
  const Regularity found = RegularityTracer(op.builder()).of(matrices);
  const std::string quality = must_be_definite ? "positive definite" : "invertible";
  if (must_be_definite ? !found.is_definite() : !found.is_invertible) {
    op.builder().unsure_if(!is_empty(op.tensor_at(matrices).dims), Problem::DataDependent,
                           {"it fails unless the matrix is {}", {quality}});
  } else if (found.is_assumed) {
    state_assumption(op.builder(), "the data and the draws give matrices that are " + quality);
  }
}

}  // namespace

void require_invertible(Op& op, ValueId matrices) { require_regular(op, matrices, false); }

void require_positive_definite(Op& op, ValueId matrices) { require_regular(op, matrices, true); }

}  // namespace shapeproof::ir::aten
