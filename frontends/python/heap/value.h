// Python's values. Numbers may be symbolic; everything else is an object of the Heap's.
#pragma once

#include <cmath>
#include <optional>
#include <variant>

#include "shapeproof/ir/program.h"

namespace shapeproof::python {

struct Object;
struct Unknown;

struct Float {
  double constant = 0;
  const Real* formula = nullptr;  ///< Set if it depends on the dims.
  Tags tags{};
};

/// None, a bool, an int, a float or an object.
class Value {
 public:
  Value() = default;
  Value(Cond truth) : held_(truth) {}
  Value(Expr integer) : held_(integer) {}
  Value(Float real) : held_(real) {}
  Value(const Object* object) : held_(object) {}

  bool is_none() const { return held_.index() == 0; }
  const Cond* boolean() const { return std::get_if<Cond>(&held_); }
  const Expr* integer() const { return std::get_if<Expr>(&held_); }
  const Float* real() const { return std::get_if<Float>(&held_); }
  bool is_number() const { return boolean() || integer() || real(); }
  const Object* object() const {
    return std::holds_alternative<const Object*>(held_) ? std::get<const Object*>(held_) : nullptr;
  }
  template <class T>
  const T* as() const;

  /// An int, or a bool as one.
  std::optional<Expr> whole() const;
  /// Set for an unknown value, and for an object that unfollowed code may have changed.
  const Unknown* unknown() const;
  Tags tags() const;

  /// A number may be one of NumPy's scalars, which differ from Python's in a few corners.
  bool is_numpy() const { return is_numpy_; }
  Value as_numpy(bool is_numpy = true) const {
    Value marked = *this;
    marked.is_numpy_ = is_numpy && is_number();
    return marked;
  }
  bool is_nan() const { return real() && std::isnan(real()->constant); }

 private:
  [[no_unique_address]] std::variant<std::monostate, Cond, Expr, Float, const Object*> held_;
  bool is_numpy_ = false;
};

}  // namespace shapeproof::python
