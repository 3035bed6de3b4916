#include "z3_backend.h"

#include <z3++.h>

#include <utility>

#include "node.h"

namespace shapeproof {
namespace {

// Only a backstop: the rlimit is what normally ends a query.
constexpr unsigned kTimeoutMs = 5000;
constexpr size_t kMaxTranslatedRuns = 128;

class Translator {
 public:
  Translator(z3::context& context, z3::solver& solver) : context_(context), solver_(solver) {}

  void translate_all(Cond root) {
    for (const Node* node : nodes_under(as_expr(root))) {
      const bool is_fixed = !is_condition(*node) && node->range.is_point();
      terms_.emplace(node, is_fixed ? number(node->range.lo) : translate(*node));
    }
  }

  const z3::expr& of(const Node* node) const { return terms_.at(node); }

  /// Confines each long table to a few of its entries, which Z3 can then know. False if there is none.
  bool confine_to_landmarks() {
    for (const Node* node : long_lookups_) {
      z3::expr_vector choices(context_);
      for (const int64_t index : node->entries->landmarks())
        choices.push_back(of(node->args[0]) == number(index) && of(node) == number(node->entries->at(index)));
      solver_.add(z3::mk_or(choices));
    }
    return !std::exchange(long_lookups_, {}).empty();
  }

 private:
  z3::expr number(Wide value) { return context_.int_val(to_string(value).c_str()); }

  z3::expr of(Expr expr) {
    if (expr.is_constant()) return context_.int_val(expr.offset());
    return expr.offset() == 0 ? of(expr.node()) : of(expr.node()) + context_.int_val(expr.offset());
  }

  z3::expr variable(const Node& node) {
    z3::expr value = context_.constant(context_.int_symbol(static_cast<int>(node.id)), context_.int_sort());
    solver_.add(value >= number(node.range.lo) && value <= number(node.range.hi));
    return value;
  }

  // Z3's division is Euclidean, and unconstrained at zero.
  z3::expr quotient(Expr a, Expr b) {
    if (b.bounds().lo > 0) return of(a) / of(b);
    return z3::ite(of(b) > 0, of(a) / of(b), z3::ite(of(b) < 0, (-of(a)) / (-of(b)), number(0)));
  }

  z3::expr entry(const LookupTable& table, const z3::expr& index, std::span<const int64_t> run_starts) {
    if (run_starts.size() == 1) return number(table.at(run_starts[0]));
    const size_t half = run_starts.size() / 2;
    return z3::ite(index < number(run_starts[half]), entry(table, index, run_starts.first(half)),
                   entry(table, index, run_starts.subspan(half)));
  }

  z3::expr translate(const Node& node) {
    z3::expr_vector args(context_);
    for (const Expr arg : node.args) args.push_back(of(arg));
    for (const Term& term : node.terms) args.push_back(context_.int_val(term.coefficient) * of(term.monomial));
    switch (node.kind) {
      case Kind::Sum: return z3::sum(args);
      case Kind::Product: {
        z3::expr result = args[0];
        for (int i = 1; std::cmp_less(i, args.size()); ++i) result = result * args[i];
        return result;
      }
      case Kind::FloorDiv: return quotient(node.args[0], node.args[1]);
      case Kind::Mod:
        if (node.args[1].bounds().lo > 0) return z3::mod(args[0], args[1]);
        return args[0] - args[1] * quotient(node.args[0], node.args[1]);
      case Kind::Min: return z3::min(args[0], args[1]);
      case Kind::Max: return z3::max(args[0], args[1]);
      case Kind::Select: return z3::ite(args[0], args[1], args[2]);
      case Kind::Zero: return args[0] == 0;
      case Kind::NonZero: return args[0] != 0;
      case Kind::NonNegative: return args[0] >= 0;
      case Kind::All: return z3::mk_and(args);
      case Kind::Any: return z3::mk_or(args);
      case Kind::Lookup:
        if (node.entries->run_starts().size() <= kMaxTranslatedRuns)
          return entry(*node.entries, args[0], node.entries->run_starts());
        long_lookups_.push_back(&node);
        break;
      // Z3 sees only the range of a long table or a float recipe. That is sound for proofs, and models are checked.
      case Kind::Rounded:
      case Kind::Symbol: break;
    }
    return variable(node);
  }

  z3::context& context_;
  z3::solver& solver_;
  std::unordered_map<const Node*, z3::expr> terms_;
  std::vector<const Node*> long_lookups_;
};

}  // namespace

struct Z3Backend::State {
  z3::context context;
};

Z3Backend::Z3Backend() : state_(std::make_unique<State>()) {}

Z3Backend::~Z3Backend() = default;

Answer Z3Backend::satisfy(Cond condition, unsigned work) {
  try {
    // A solver for each query: one that has given up is not safe to reuse.
    z3::solver solver(state_->context, z3::solver::simple());
    z3::params params(state_->context);
    params.set("rlimit", work);
    params.set("timeout", kTimeoutMs);
    params.set("ctrl_c", false);
    // These two do much work that the rlimit does not count, and rarely decide a query about shapes.
    params.set("arith.enable_hnf", false);
    params.set("arith.nl.grobner", false);
    solver.set(params);

    Translator translator(state_->context, solver);
    translator.translate_all(condition);
    solver.add(translator.of(condition.node()));
    const z3::check_result result = solver.check();
    if (result != z3::sat) return {result == z3::unsat ? Answer::Status::Unsatisfiable : Answer::Status::Unknown};

    do {
      const z3::model model = solver.get_model();
      Answer answer{Answer::Status::Satisfiable};
      for (const Symbol symbol : symbols_of(condition)) {
        answer.model.emplace(symbol, model.eval(translator.of(symbol.node()), true).get_numeral_int64());
      }
      if (evaluate(condition, answer.model)) return answer;
    } while (translator.confine_to_landmarks() && solver.check() == z3::sat);
    return {};
  } catch (const z3::exception&) {
    return {};
  } catch (const Overflow&) {
    return {};
  }
}

}  // namespace shapeproof
