#include "big_integers.h"

#include <gmpxx.h>

#include <cmath>

#include "../context/gaps.h"
#include "mistakes.h"

namespace shapeproof::python {
namespace {

constexpr int64_t kMaxBits = 65'536;
/// CPython's default for sys.set_int_max_str_digits.
constexpr size_t kMaxDecimalDigits = 4300;

mpz_class exactly(Value integer) {
  if (const auto* big = integer.as<BigInt>()) return mpz_class(big->hex, 16);
  return integer.whole().value_or(0).known().value_or(0);
}

int64_t bits_of(const mpz_class& number) { return static_cast<int64_t>(mpz_sizeinbase(number.get_mpz_t(), 2)); }

void limit_bits(Context& in, const mpz_class& bits) {
  if (bits > kMaxBits)
    in.gaps.give_up(in.heap.make_unknown("an integer grows beyond 65,536 bits", ir::Problem::AnalysisLimit));
}

void limit_decimal_digits(Context& in, std::string_view digits, int base) {
  if (base == 10 && digits.size() > kMaxDecimalDigits + (digits.starts_with('-') ? 1 : 0))
    reject(in, "ValueError", "Python converts an int to and from text only up to 4300 digits");
}

int64_t steps_for(const mpz_class& number) { return 1 + bits_of(number) / 32; }

Value as_int(Context& in, const mpz_class& number, Tags tags) {
  if (number.fits_slong_p()) return Expr(number.get_si()).with_tags(tags);
  limit_bits(in, bits_of(number));
  in.budget.spend(steps_for(number));
  return in.heap.make<BigInt>(in.types().integer, [&](BigInt& fresh) {
    fresh.hex = number.get_str(16);
    fresh.tags = tags;
  });
}

/// `number * 2**exponent`, rounded once. GMP's own conversion truncates.
double rounded_to_float(Context& in, const mpz_class& number, int64_t exponent) {
  const mpz_class magnitude = abs(number);
  const double rounded = std::strtod(("0x" + magnitude.get_str(16) + "p" + std::to_string(exponent)).c_str(), nullptr);
  if (std::isinf(rounded)) reject(in, "OverflowError", "the int is too large for a float");
  return number < 0 ? -rounded : rounded;
}

double exact_ratio(Context& in, const mpz_class& a, const mpz_class& b) {
  // More bits than a float has, of which the last says whether anything remained.
  const int64_t scale = std::max<int64_t>(bits_of(b) - bits_of(a) + 64, 0);
  const mpz_class scaled = abs(a) << scale;
  const mpz_class quotient = scaled / abs(b) * 2 + (scaled % b != 0 ? 1 : 0);
  const double ratio = rounded_to_float(in, quotient, -scale - 1);
  return (a < 0) != (b < 0) ? -ratio : ratio;
}

mpz_class exact_power(Context& in, const mpz_class& base, const mpz_class& exponent) {
  if (exponent == 0) return 1;
  if (abs(base) <= 1) return exponent % 2 == 0 ? mpz_class(abs(base)) : base;
  limit_bits(in, exponent * (bits_of(base) - 1));
  mpz_class result;
  mpz_pow_ui(result.get_mpz_t(), base.get_mpz_t(), exponent.get_ui());
  return result;
}

mpz_class applied(void (*function)(mpz_ptr, mpz_srcptr, mpz_srcptr), const mpz_class& a, const mpz_class& b) {
  mpz_class result;
  function(result.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  return result;
}

mpz_class exact_result(Context& in, Operator op, const mpz_class& a, const mpz_class& b) {
  switch (op) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::FloorDivide: return applied(mpz_fdiv_q, a, b);
    case Operator::Modulo: return applied(mpz_fdiv_r, a, b);
    case Operator::Power: return exact_power(in, a, b);
    case Operator::ShiftLeft: return a == 0 ? a : mpz_class(a * exact_power(in, 2, b));
    case Operator::ShiftRight: return a >> (b < kMaxBits ? b.get_ui() : kMaxBits);
    case Operator::BitAnd: return a & b;
    case Operator::BitOr: return a | b;
    default: return a ^ b;
  }
}

}  // namespace

bool is_constant_int(Value value) {
  const std::optional<Expr> whole = value.whole();
  return whole ? whole->known().has_value() : value.as<BigInt>() != nullptr;
}

Value int_from_digits(Context& in, const std::string& digits, int base, Tags tags) {
  limit_decimal_digits(in, digits, base);
  limit_bits(in, digits.size() - 1);
  return as_int(in, mpz_class(digits, base), tags);
}

Value int_from_float(Context& in, double whole, Tags tags) { return as_int(in, mpz_class(whole), tags); }

std::string digits_of(Context& in, Value integer, int base) {
  const std::string digits = exactly(integer).get_str(base);
  limit_decimal_digits(in, digits, base);
  return digits;
}

double nearest_float(Context& in, Value integer) { return rounded_to_float(in, exactly(integer), 0); }

Value exact_arithmetic(Context& in, Operator op, Value a, Value b) {
  const mpz_class left = exactly(a);
  const mpz_class right = exactly(b);
  in.budget.spend(steps_for(left) + steps_for(right));
  if (op == Operator::Divide) return Float{exact_ratio(in, left, right), nullptr, a.tags() | b.tags()};
  return as_int(in, exact_result(in, op, left, right), a.tags() | b.tags());
}

std::optional<Value> power_modulo(Context& in, Value base, Value exponent, Value modulus) {
  mpz_class factor = exactly(base);
  const mpz_class times = exactly(exponent);
  const mpz_class divisor = exactly(modulus);
  in.budget.spend(steps_for(times) * steps_for(divisor) * steps_for(divisor));
  if (times < 0 && mpz_invert(factor.get_mpz_t(), factor.get_mpz_t(), divisor.get_mpz_t()) == 0) return std::nullopt;
  mpz_powm(factor.get_mpz_t(), factor.get_mpz_t(), mpz_class(abs(times)).get_mpz_t(), divisor.get_mpz_t());
  return as_int(in, applied(mpz_fdiv_r, factor, divisor), base.tags() | exponent.tags() | modulus.tags());
}

int compare_exactly(Value a, Value b) {
  return b.real() ? cmp(exactly(a), b.real()->constant) : cmp(exactly(a), exactly(b));
}

}  // namespace shapeproof::python
