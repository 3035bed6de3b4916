// The shapes of matrix products and of Einstein sums.
#include <algorithm>
#include <cctype>

#include "tensors.h"

namespace shapeproof::ir {
namespace {

/// A graph with a bad equation is not valid, whereas a program runs up to the call.
[[noreturn]] void refuse_equation(Op& op, const char* cause) {
  if (op.is_torch()) op.fail(Problem::InvalidArgument, "the call {}", std::string(cause));
  op.malformed(cause);
}

/// The sizes that the letters and the ellipsis of an equation stand for.
class Subscripts {
 public:
  explicit Subscripts(Op& op) : op_(op) {}

  void bind(const std::string& term, const Shape& dims) {
    const size_t dots = term.find('.');
    const int64_t spare = std::ssize(dims) - std::ssize(term) + 1;
    if (dots == std::string::npos ? spare != 1 : spare < 0) {
      op_.fail(Problem::RankMismatch, "the subscripts '{}' do not fit the shape {}", spelled(term), dims);
    }
    std::map<char, Expr> own;
    auto size = dims.begin();
    for (const char letter : term) {
      if (letter == '.') {
        bind_ellipsis({size, size + spare});
        size += spare;
        continue;
      }
      if (const auto [earlier, is_new] = own.emplace(letter, *size); !is_new)
        op_.equal(earlier->second, *size, "a diagonal needs equal sizes, not {} and {}");
      const auto bound = sizes_.emplace(letter, *size).first;
      bound->second = op_.broadcast({bound->second}, {*size})[0];
      ++uses_[letter];
      ++size;
    }
  }

  std::string implicit_result() const {
    std::string term = ".";
    for (const auto& [letter, count] : uses_) {
      if (count == 1) term += letter;
    }
    return term;
  }

  Shape shape_of(const std::string& term) {
    if (!op_.is_torch() && !ellipsis_.empty() && term.find('.') == std::string::npos)
      op_.fail(Problem::RankMismatch, "the result '{}' leaves out the ellipsis", spelled(term));
    Shape dims;
    for (const char letter : term) {
      if (letter != '.' && !sizes_.contains(letter)) refuse_equation(op_, "has a result subscript that no input has");
      if (op_.is_torch() && term.find(letter) != term.rfind(letter))
        refuse_equation(op_, "repeats a subscript in its result");
      dims = joined(std::move(dims), letter == '.' ? ellipsis_ : Shape{sizes_.at(letter)});
    }
    return dims;
  }

 private:
  static std::string spelled(std::string term) {
    if (const size_t dots = term.find('.'); dots != std::string::npos) term.insert(dots, "..");
    return term;
  }

  void bind_ellipsis(const Shape& dims) {
    if (!op_.is_torch() && !dims.empty() && !ellipsis_.empty() && dims.size() != ellipsis_.size()) {
      op_.fail(Problem::RankMismatch, "the ellipsis stands for both {} and {}", ellipsis_, dims);
    }
    ellipsis_ = op_.broadcast(ellipsis_, dims);
  }

  Op& op_;
  std::map<char, Expr> sizes_;
  std::map<char, int> uses_;
  Shape ellipsis_;
};

/// The terms of an equation, with one dot for an ellipsis. The last is the result, if there is an arrow.
std::vector<std::string> terms_of(Op& op, std::string_view equation) {
  std::vector<std::string> terms(1);
  bool is_in_result = false;
  while (!equation.empty()) {
    size_t length = 1;
    if (equation.starts_with("...") && terms.back().find('.') == std::string::npos) {
      terms.back() += '.';
      length = 3;
    } else if (!is_in_result && (equation.starts_with("->") || equation[0] == ',')) {
      terms.emplace_back();
      is_in_result = equation[0] != ',';
      length = is_in_result ? 2 : 1;
    } else if (std::isalpha(static_cast<unsigned char>(equation[0]))) {
      terms.back() += equation[0];
    } else if (equation[0] != ' ') {
      refuse_equation(op, "has a malformed equation");
    }
    equation.remove_prefix(length);
  }
  return terms;
}

}  // namespace

Shape matmul_shape(Op& op, const Shape& a, const Shape& b) {
  if (a.empty() || b.empty()) op.fail(Problem::RankMismatch, "cannot multiply shapes {} and {}: one is a scalar", a, b);
  const Expr inner = b[b.size() - std::min<size_t>(b.size(), 2)];
  op.require(a.back() == inner, Problem::SizeMismatch, "inner sizes differ: {} and {}, in shapes {} and {}", a.back(),
             inner, a, b);
  const Shape left = part_of(a, 0, -2);
  const Shape right = part_of(b, 0, -2);
  if (!op.is_torch() && !right.empty() && !is_same(left, right)) op.abandon_if_empty({inner});
  Shape dims = op.broadcast(left, right);

  // ONNX Runtime cannot broadcast 1 to 0, except where it folds the whole batch into one product.
  if (const Cond empty = is_empty(dims); !op.is_torch() && !op.holds(!empty)) {
    const Cond is_folded = a.size() >= std::max<size_t>(b.size(), 2) && b.size() >= 2 && product(right) == 1;
    for (size_t back = 1; back <= dims.size(); ++back) {
      const auto size_in = [&](const Shape& batch) { return back <= batch.size() ? batch[batch.size() - back] : 1; };
      op.require(is_folded || dims[dims.size() - back] != 0 || size_in(left) == size_in(right),
                 Problem::BroadcastMismatch, "ONNX Runtime cannot broadcast batches of {} and {}, in shapes {} and {}",
                 size_in(left), size_in(right), a, b);
    }
  }
  if (a.size() > 1) dims.push_back(a[a.size() - 2]);
  if (b.size() > 1) dims.push_back(b.back());
  return dims;
}

Shape einsum_shape(Op& op, const std::string& equation, const std::vector<Shape>& operands) {
  const std::vector<std::string> terms = terms_of(op, equation);
  const bool has_result = equation.find("->") != std::string::npos;
  if (terms.size() != operands.size() + (has_result ? 1 : 0))
    refuse_equation(op, "has an equation that does not match its inputs");
  Subscripts subscripts(op);
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!op.is_torch()) op.abandon_if_empty(operands[i]);
    subscripts.bind(terms[i], operands[i]);
  }
  return subscripts.shape_of(has_result ? terms.back() : subscripts.implicit_result());
}

}  // namespace shapeproof::ir
