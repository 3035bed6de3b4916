// Reading and building what is known of a tensor's elements.
//
// A rule says once how to compute the element at given coordinates. Called with numbers, that fills in a small
// tensor; called with symbols, it gives the formula for a large one.
#pragma once

#include <functional>

#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::ir {

using Coordinates = std::vector<Expr>;
using Generator = std::function<std::optional<Scalar>(const Coordinates&)>;

/// The number of elements, if it is fixed and at most `limit`.
std::optional<int64_t> element_count(const Shape& dims, int64_t limit);

inline bool has_values(const Tensor& tensor) { return !tensor.contents.elements.empty() || tensor.contents.formula; }

std::optional<Scalar> element_at(Workspace& workspace, const Tensor& tensor, const Coordinates& at);
/// As element_at(), for coordinates in a shape `outer` to which the tensor broadcasts.
std::optional<Scalar> broadcast_element(Workspace& workspace, const Tensor& tensor, const Shape& outer,
                                        const Coordinates& at);
std::optional<Scalar> flat_element(Workspace& workspace, const Tensor& tensor, int64_t index);
/// The value of every element, if they are all the same.
std::optional<Scalar> uniform_value(Workspace& workspace, const Tensor& tensor);

Contents tabulate(Workspace& workspace, const Shape& dims, const Generator& generator);
Tensor tensor_from(Workspace& workspace, const Literal& literal);
Tensor integer_vector(const std::vector<Expr>& values);
Tensor integer_scalar(Expr value, DType type = DType::Int64);

/// The least and greatest element of an integer tensor.
std::optional<Extremes> extremes_of(Workspace& workspace, const Tensor& tensor);

/// A cast. Empty for the types whose values we do not follow.
std::optional<Scalar> convert(const Scalar& value, DType to);

}  // namespace shapeproof::ir
