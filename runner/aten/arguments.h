// Binds an operation's inputs and attributes to the parameters of a schema, by their names.
#pragma once

#include <ATen/core/function_schema.h>

#include "placement.h"

namespace shapeproof::runner::aten {

// The two attributes that are no argument.
/// Which end of its range an operator gives that chooses indices.
constexpr const char* kDraw = "draw";
/// The operation may be meant to fail on the values of its floats.
constexpr const char* kKeepsFloats = "keeps_floats";

const Signature& signature_of(const Operation& operation);
inline const std::vector<Signature::Operand>& operands_of(const Call& call) {
  return signature_of(call.operation()).operands;
}
/// The first input that stands for a parameter, or one past the last.
size_t input_for(const Call& call, std::string_view parameter);

/// The values of an input that must be integers. Python's bindings refuse a float before any kernel sees it.
std::vector<int64_t> whole_numbers(const Call& call, size_t input);

bool takes_tensors(const c10::Argument& parameter);
inline bool is_written(const c10::Argument& parameter) {
  return parameter.alias_info() && parameter.alias_info()->isWrite();
}

/// What the operation states, or else the schema's default, None or an empty list.
c10::IValue argument_for(const c10::Argument& parameter, const Call& call, Placement& placement);

}  // namespace shapeproof::runner::aten
