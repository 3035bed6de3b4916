// One overload of a PyTorch operator, as LibTorch's dispatcher has it. Nothing that the checker believes gets here.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <algorithm>

#include "../machine.h"
#include "placement.h"

namespace shapeproof::runner::aten {

class Operator {
 public:
  /// Throws Unavailable if this release lacks the overload, or a parameter that the operation names.
  explicit Operator(const Operation& operation);

  const std::string& name() const { return name_; }
  bool is_among(std::initializer_list<std::string_view> names) const { return std::ranges::count(names, name_) > 0; }
  bool has_tag(at::Tag tag) const { return handle_.hasTag(tag); }
  const c10::FunctionSchema& schema() const { return handle_.schema(); }
  /// Null if it has none of this name.
  const c10::Argument* parameter(std::string_view name) const;
  bool is_in_place() const;
  /// Whether the call gives it a tensor that could hold indices.
  bool gets_integers(const Call& call) const;

  /// The value that a parameter gets, or None if there is no such parameter.
  c10::IValue argument(const Call& call, std::string_view name) const;
  /// The items of a list are results of their own, and a number becomes a tensor without axes.
  Values run(const Call& call, Floats floats = Floats::AsHeld) const;

 private:
  std::string name_;
  c10::OperatorHandle handle_;
};

}  // namespace shapeproof::runner::aten
