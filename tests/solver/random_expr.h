// Random expressions, each paired with plain arithmetic that computes the same thing.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <random>

#include "shapeproof/solver/lookup.h"

namespace shapeproof::testing {

using Values = std::array<int64_t, 3>;

struct Number {
  Expr expr;
  std::function<int64_t(const Values&)> plain;
};

struct Truth {
  Cond cond;
  std::function<bool(const Values&)> plain;
};

inline int64_t plain_div(int64_t a, int64_t b) {
  return b == 0 ? 0 : static_cast<int64_t>(std::floor(static_cast<long double>(a) / static_cast<long double>(b)));
}

class RandomExprs {
 public:
  explicit RandomExprs(unsigned seed)
      : random_(seed),
        symbols_{context_.symbol("x", Role::Dim, 1, 6 + pick(12)), context_.symbol("y", Role::Dim, pick(2), 5),
                 context_.symbol("z", Role::Dim, -3 + pick(7), 3)} {}

  const std::array<Symbol, 3>& symbols() const { return symbols_; }
  int64_t pick(int64_t count) { return static_cast<int64_t>(random_() % static_cast<uint64_t>(count)); }

  void for_each_point(const std::function<void(const Values&, const Point&)>& visit) const {
    const auto& [x, y, z] = symbols_;
    for (int64_t i = x.lo(); i <= x.hi(); ++i) {
      for (int64_t j = y.lo(); j <= y.hi(); ++j) {
        for (int64_t k = z.lo(); k <= z.hi(); ++k) visit({i, j, k}, {{x, i}, {y, j}, {z, k}});
      }
    }
  }

  Number number(int depth) {
    if (depth <= 0 && pick(3) == 0) return constant(pick(13) - 4);
    if (depth <= 0) {
      const auto which = static_cast<size_t>(pick(5) % 3);
      return {symbols_.at(which), [which](const Values& v) { return v.at(which); }};
    }
    const Number a = number(depth - 1);
    const Number b = pick(2) ? constant(pick(8) + 1) : number(depth - 1 - static_cast<int>(pick(2)));
    const auto with = [&](Expr expr, int64_t (*op)(int64_t, int64_t)) {
      return Number{expr, [f = a.plain, g = b.plain, op](const Values& v) { return op(f(v), g(v)); }};
    };
    switch (pick(12)) {
      case 0: return with(a.expr + b.expr, [](int64_t p, int64_t q) { return p + q; });
      case 1: return with(a.expr - b.expr, [](int64_t p, int64_t q) { return p - q; });
      case 2: return with(a.expr * b.expr, [](int64_t p, int64_t q) { return p * q; });
      case 3: return with(floor_div(a.expr, b.expr), plain_div);
      case 4: return with(floor_mod(a.expr, b.expr), [](int64_t p, int64_t q) { return p - q * plain_div(p, q); });
      case 5: return with(ceil_div(a.expr, b.expr), [](int64_t p, int64_t q) { return -plain_div(-p, q); });
      case 6: return with(trunc_div(a.expr, b.expr), [](int64_t p, int64_t q) { return q == 0 ? 0 : p / q; });
      case 7: return with(min(a.expr, b.expr), [](int64_t p, int64_t q) { return std::min(p, q); });
      case 8: return with(max(a.expr, b.expr), [](int64_t p, int64_t q) { return std::max(p, q); });
      case 9: return with(abs(b.expr - a.expr), [](int64_t p, int64_t q) { return std::abs(q - p); });
      case 10: return entry_at(a);
      default: break;
    }
    const Truth c = truth(depth - 1);
    return {select(c.cond, a.expr, b.expr),
            [t = c.plain, f = a.plain, g = b.plain](const Values& v) { return t(v) ? f(v) : g(v); }};
  }

  Truth truth(int depth) {
    if (depth > 0 && pick(3) == 0) {
      const Truth a = truth(depth - 1);
      const Truth b = truth(depth - 1);
      if (pick(2)) return {a.cond && b.cond, [f = a.plain, g = b.plain](const Values& v) { return f(v) && g(v); }};
      return {!a.cond || b.cond, [f = a.plain, g = b.plain](const Values& v) { return !f(v) || g(v); }};
    }
    const Number a = number(depth);
    const Number b = number(depth - 1);
    const auto with = [&](Cond cond, auto op) {
      return Truth{cond, [f = a.plain, g = b.plain, op](const Values& v) { return op(f(v), g(v)); }};
    };
    switch (pick(4)) {
      case 0: return with(a.expr == b.expr, std::equal_to<>());
      case 1: return with(a.expr != b.expr, std::not_equal_to<>());
      case 2: return with(a.expr < b.expr, std::less<>());
      default: return with(a.expr >= b.expr, std::greater_equal<>());
    }
  }

 private:
  Number entry_at(const Number& index) {
    std::vector<int64_t> entries(static_cast<size_t>(1 + pick(9)));
    std::ranges::generate(entries, [&] { return pick(7) - 2; });
    return {lookup(entries, index.expr), [entries, f = index.plain](const Values& v) {
              return entries[static_cast<size_t>(std::clamp<int64_t>(f(v), 0, std::ssize(entries) - 1))];
            }};
  }

  static Number constant(int64_t value) {
    return {value, [value](const Values&) { return value; }};
  }

  std::mt19937_64 random_;
  Context context_;
  std::array<Symbol, 3> symbols_;
};

}  // namespace shapeproof::testing
