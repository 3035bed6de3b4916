#include "symbolic_loops.h"

#include <bit>

#include "../context/decisions.h"
#include "../context/evaluator.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "fingerprint.h"

namespace shapeproof::python {
namespace {

// A loop usually settles in its second iteration, once its variables exist. Later ones are asked ever more rarely.
constexpr int64_t kSettlingIterations = 4;
constexpr int64_t kMaxUnrolled = 64;

/// The state in which the next iteration would start.
std::string next_fingerprint(Context& in, const Node& loop, Value item) {
  const Scope& scope = *in.frame().scope;
  const Deferred restore([&, saved = scope.attributes] { in.heap.set(scope, &Object::attributes, saved); });
  in.evaluator.assign(loop[0], item);
  return fingerprint(in, loop[2]);
}

}  // namespace

Flow run_outlined(Context& in, const Node& loop, const Sequence& outline) {
  const Unknown* cause = nullptr;
  for (const Value& item : outline.items) {
    in.evaluator.assign(loop[0], item);
    const Flow flow = in.evaluator.execute(loop[2]);
    if (item.unknown()) cause = in.gaps.use(item.unknown()).unknown();
    if (flow != Flow::Next && flow != Flow::Continue && cause) in.gaps.give_up(cause);
    if (flow == Flow::Break) return Flow::Next;
    if (flow == Flow::Return) return flow;
    if (item.unknown()) for_each_bound_name(loop[2], [&](Name name) { set_variable(in, name, cause); });
  }
  return in.evaluator.execute(loop[3]);
}

/// Once an iteration leaves the state as it found it, so will all the others on the same item.
Flow run_repeats(Context& in, const Node& loop, Value item, Expr count, const std::function<Value()>& draw) {
  const Sequence* collected = in.frame().collected;
  for (int64_t done = 0; decide(in, count > done); ++done) {
    if (done == kMaxUnrolled && !count.known())
      in.gaps.give_up(in.heap.make_unknown(
          "each iteration of this loop differs, and the sizes decide how many there are", ir::Problem::AnalysisLimit));
    in.frame().at = &loop;
    in.evaluator.assign(loop[0], draw());
    const size_t opaque_before = in.builder.program().opaque_origins.size();
    const bool is_asked = done < kSettlingIterations || std::has_single_bit(static_cast<uint64_t>(done));
    const bool may_settle = is_asked && !(count <= done + 1).is_true();
    const std::string before = may_settle ? fingerprint(in, loop[2]) : "";
    const size_t size_before = collected ? collected->items.size() : 0;
    if (const Flow flow = in.evaluator.execute(loop[2]); flow == Flow::Break || flow == Flow::Return) return flow;
    if (!may_settle || next_fingerprint(in, loop, draw()) != before) continue;
    if (!collected || collected->items.size() == size_before) break;
    // The repeats would be one object, so it must be one that nobody changes.
    const Value& made = collected->items.back();
    if (collected->items.size() > size_before + 1 ||
        (made.object() && !made.as<Str>() && !made.as<Tensor>() && made.object() != item.object()))
      continue;
    // What chance or data decided may differ next time.
    if (in.builder.program().opaque_origins.size() != opaque_before) continue;
    if (const auto* tensor = made.as<Tensor>(); tensor && tensor != item.object())
      in.heap.set(*tensor, &Tensor::stands_for_many, true);
    in.heap.repeat_last(*collected, count - done);
    break;
  }
  return Flow::Next;
}

}  // namespace shapeproof::python
