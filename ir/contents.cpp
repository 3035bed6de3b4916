#include "shapeproof/ir/contents.h"

#include <algorithm>

namespace shapeproof::ir {
namespace {

constexpr int64_t kMaxTabulated = 64;
// Formulas can double with each operator.
constexpr size_t kMaxFormulaNodes = 200;
constexpr size_t kMaxStoredElements = 4096;
// The longest chain of choices that stands for "one of these elements".
constexpr size_t kMaxChoices = 8;

Coordinates coordinates_of(int64_t index, const Shape& dims) {
  Coordinates at(dims.size());
  for (size_t axis = dims.size(); axis-- > 0;) {
    const int64_t extent = dims[axis].known().value_or(1);
    at[axis] = index % extent;
    index /= extent;
  }
  return at;
}

Coordinates position_symbols(Workspace& workspace, const Shape& dims) {
  Coordinates at;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    at.push_back(dims[axis].known() == 1 ? Expr(0) : workspace.position(dims.size() - 1 - axis));
  }
  return at;
}

Expr flat_index(const Shape& dims, const Coordinates& at) {
  Expr index = 0;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    const std::optional<int64_t> extent = dims[axis].known();
    index = index * (extent ? Expr(*extent) : dims[axis]) + at.at(axis);
  }
  return index;
}

bool is_same_scalar(const Scalar& a, const Scalar& b) {
  if (const auto* real = std::get_if<Real>(&a)) return real->known() && real->known() == std::get<Real>(b).known();
  return std::get<Expr>(a).is(std::get<Expr>(b));
}

/// The element at a symbolic index: a progression, a choice among a few, or like progressions one after another.
std::optional<Scalar> element_by_index(const std::vector<Scalar>& elements, Expr index) {
  if (std::ranges::all_of(elements, [&](const Scalar& element) { return is_same_scalar(element, elements[0]); }))
    return elements[0];
  if (!std::holds_alternative<Expr>(elements[0])) return std::nullopt;
  const auto at = [&](size_t i) { return std::get<Expr>(elements[i]); };

  size_t regular = 2;
  while (regular < elements.size() && (at(regular) - at(regular - 1)).is(at(1) - at(0))) ++regular;
  if (regular == elements.size()) return at(0) + (at(1) - at(0)) * index;
  if (elements.size() > kMaxChoices) {
    std::vector<Scalar> starts;
    for (size_t i = 0; i < elements.size(); ++i) {
      if (i % regular == 0) starts.push_back(elements[i]);
      if (i % regular != 0 && !(at(i) - at(i - 1)).is(at(1) - at(0))) return std::nullopt;
    }
    const auto length = static_cast<int64_t>(regular);
    const std::optional<Scalar> start = element_by_index(starts, floor_div(index, length));
    if (!start) return std::nullopt;
    return std::get<Expr>(*start) + (at(1) - at(0)) * floor_mod(index, length);
  }
  Expr chosen = at(elements.size() - 1);
  for (size_t i = elements.size() - 1; i-- > 0;) chosen = select(index == static_cast<int64_t>(i), at(i), chosen);
  return chosen;
}

/// For a few stacked tensors that each have a pattern of their own, as the coordinates of a grid do.
std::optional<Scalar> element_by_row(const Tensor& tensor, const Coordinates& at) {
  constexpr int64_t kMaxRows = 3;
  const std::vector<Scalar>& elements = tensor.contents.elements;
  const int64_t rows = tensor.rank() > 1 ? element_count({tensor.dim(0)}, kMaxRows).value_or(0) : 0;
  if (rows < 2 || !std::holds_alternative<Expr>(elements[0])) return std::nullopt;
  const Expr index = flat_index({tensor.dims.begin() + 1, tensor.dims.end()}, {at.begin() + 1, at.end()});
  const int64_t length = std::ssize(elements) / rows;
  std::optional<Expr> chosen;
  for (int64_t row = rows - 1; row >= 0; --row) {
    const auto first = elements.begin() + row * length;
    const std::optional<Scalar> element = element_by_index({first, first + length}, index);
    if (!element) return std::nullopt;
    chosen = select(at[0] == row, std::get<Expr>(*element), chosen.value_or(std::get<Expr>(*element)));
  }
  return chosen;
}

bool is_progression(const std::vector<int64_t>& values) {
  const Wide step = Wide{values[1]} - values[0];
  const auto breaks_step = [&](int64_t a, int64_t b) { return Wide{b} - a != step; };
  return step >= INT32_MIN && step <= INT32_MAX && std::ranges::adjacent_find(values, breaks_step) == values.end();
}

}  // namespace

std::optional<int64_t> element_count(const Shape& dims, int64_t limit) {
  Wide count = 1;
  for (const Expr dim : dims) {
    const std::optional<int64_t> extent = dim.known();
    if (!extent || *extent < 0) return std::nullopt;
    count = std::min<Wide>(count * *extent, Wide{limit} + 1);
  }
  return count <= limit ? std::optional(static_cast<int64_t>(count)) : std::nullopt;
}

std::optional<Scalar> element_at(Workspace& workspace, const Tensor& tensor, const Coordinates& at) {
  const Contents& contents = tensor.contents;
  if (contents.formula) {
    Substitution positions;
    for (size_t axis = 0; axis < at.size(); ++axis)
      positions.emplace(workspace.position(at.size() - 1 - axis), at[axis]);
    const auto* integer = std::get_if<Expr>(&*contents.formula);
    return integer ? substitute(*integer, positions).also_from(integer->tags())
                   : substitute(*contents.formula, positions);
  }
  if (contents.elements.empty()) return std::nullopt;
  const Expr index = flat_index(tensor.dims, at);
  const std::optional<int64_t> known = index.known();
  if (!known) {
    const std::optional<Scalar> element = element_by_index(contents.elements, index);
    return element ? element : element_by_row(tensor, at);
  }
  if (*known < 0 || *known >= std::ssize(contents.elements)) return std::nullopt;
  return contents.elements[static_cast<size_t>(*known)];
}

std::optional<Scalar> broadcast_element(Workspace& workspace, const Tensor& tensor, const Shape& outer,
                                        const Coordinates& at) {
  Coordinates inner(at.end() - tensor.rank(), at.end());
  for (size_t axis = 0; axis < inner.size(); ++axis) {
    const Expr extent = tensor.dims[axis];
    if (!extent.is(outer[outer.size() - inner.size() + axis])) inner[axis] = min(inner[axis], extent - 1);
  }
  return element_at(workspace, tensor, inner);
}

std::optional<Scalar> flat_element(Workspace& workspace, const Tensor& tensor, int64_t index) {
  if (!tensor.contents.elements.empty()) return tensor.contents.elements.at(static_cast<size_t>(index));
  return element_at(workspace, tensor, coordinates_of(index, tensor.dims));
}

std::optional<Scalar> uniform_value(Workspace& workspace, const Tensor& tensor) {
  std::optional<Scalar> element = element_at(workspace, tensor, position_symbols(workspace, tensor.dims));
  if (!element) return std::nullopt;
  const auto* real = std::get_if<Real>(&*element);
  for (const Expr part : real ? real->leaves() : std::vector{std::get<Expr>(*element)}) {
    for (size_t axis = 0; axis < tensor.dims.size(); ++axis) {
      if (mentions(part, workspace.position(axis))) return std::nullopt;
    }
  }
  return element;
}

Contents tabulate(Workspace& workspace, const Shape& dims, const Generator& generator) {
  Contents contents;
  try {
    const std::optional<int64_t> count = element_count(dims, kMaxTabulated);
    if (!count) contents.formula = generator(position_symbols(workspace, dims));
    const Expr* formula = contents.formula ? std::get_if<Expr>(&*contents.formula) : nullptr;
    if (formula && formula->exceeds(kMaxFormulaNodes)) return {};
    for (int64_t index = 0; index < count.value_or(0); ++index) {
      std::optional<Scalar> element = generator(coordinates_of(index, dims));
      if (!element) return {};
      contents.elements.push_back(std::move(*element));
    }
  } catch (const Overflow&) {
    return {};
  }
  return contents;
}

Tensor tensor_from(Workspace& workspace, const Literal& literal) {
  Tensor tensor{literal.type, Shape(literal.dims.begin(), literal.dims.end())};
  Contents& contents = tensor.contents;
  const std::vector<int64_t>& integers = literal.integers;
  if (const std::optional<Precision> precision = precision_of(literal.type)) {
    for (const double value : literal.reals) contents.elements.emplace_back(Real(value, *precision));
  } else if (std::ssize(integers) > kMaxTabulated && is_progression(integers)) {
    const Expr index = flat_index(tensor.dims, position_symbols(workspace, tensor.dims));
    contents.formula = index * (integers[1] - integers[0]) + integers[0];
  } else if (!integers.empty()) {
    if (integers.size() <= kMaxStoredElements) contents.elements.assign(integers.begin(), integers.end());
    contents.bounds = {std::ranges::min(integers), std::ranges::max(integers), true};
  }
  // A few numbers of a type that we do not follow are still no weights.
  const bool is_followed = precision_of(literal.type) || integer_range(literal.type);
  const bool is_read =
      has_values(tensor) || contents.bounds || element_count(tensor.dims, is_followed ? 0 : kMaxTabulated);
  if (!is_read) tensor.source = Source::Data;
  return tensor;
}

Tensor integer_vector(const std::vector<Expr>& values) {
  return {DType::Int64, {std::ssize(values)}, {.elements = {values.begin(), values.end()}}};
}

Tensor integer_scalar(Expr value, DType type) { return {type, {}, {.elements = {value}}}; }

std::optional<Extremes> extremes_of(Workspace& workspace, const Tensor& tensor) {
  const Contents& contents = tensor.contents;
  if (!integer_range(tensor.type)) return std::nullopt;
  if (contents.bounds && (contents.bounds->attained || !has_values(tensor))) return contents.bounds;
  if (contents.formula) {
    Substitution last;
    for (size_t axis = 0; axis < tensor.dims.size(); ++axis) {
      last.emplace(workspace.position(tensor.dims.size() - 1 - axis), tensor.dims[axis] - 1);
    }
    const Expr formula = std::get<Expr>(*contents.formula);
    const std::optional<Extremes> found = extremes(formula, last);
    if (!found) return contents.bounds;
    return Extremes{found->lo.also_from(formula.tags()), found->hi.also_from(formula.tags()), found->attained};
  }
  if (contents.elements.empty()) return std::nullopt;
  try {
    Extremes all{std::get<Expr>(contents.elements[0]), std::get<Expr>(contents.elements[0]), true};
    for (const Scalar& element : contents.elements) {
      all.lo = min(all.lo, std::get<Expr>(element));
      all.hi = max(all.hi, std::get<Expr>(element));
    }
    return all;
  } catch (const Overflow&) {
    return contents.bounds;
  }
}

std::optional<Scalar> convert(const Scalar& value, DType to) {
  const auto* real = std::get_if<Real>(&value);
  if (const std::optional<Precision> precision = precision_of(to)) {
    return real ? real->converted(*precision) : Real::from_integer(std::get<Expr>(value), *precision);
  }
  const std::optional<Interval> range = integer_range(to);
  if (!range) return std::nullopt;
  if (!real) return to == DType::Bool ? select(std::get<Expr>(value) != 0, 1, 0) : value;
  if (to == DType::Bool) {
    const Real zero(0, real->precision());
    return real->may_be_nan() ? std::nullopt
                              : std::optional<Scalar>(select(less(*real, zero) || less(zero, *real), 1, 0));
  }
  // Casting a float that does not fit is undefined, and does not wrap as an integer does.
  const Expr integer = real->to_integer();
  if (to != DType::Int64 && !integer.bounds().within(*range)) return std::nullopt;
  return integer;
}

}  // namespace shapeproof::ir
