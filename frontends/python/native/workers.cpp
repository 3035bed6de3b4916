// Runs code as another process would, which has its own copy of all that was there when it began.
#include <unordered_set>

#include "../context/gaps.h"
#include "../eval/calls.h"
#include "../flow/likeness.h"
#include "../flow/reach.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

std::unordered_set<const Object*> reached_from(In in, const std::vector<Value>& roots) {
  std::unordered_set<const Object*> reached;
  for (std::vector pending = roots; !pending.empty();) {
    in.budget.spend(1);
    const Object* next = pending.back().object();
    pending.pop_back();
    if (next && reached.insert(next).second)
      for_each_reference(in, *next, [&](Value part) { pending.push_back(part); });
  }
  return reached;
}

bool holds_only_names(const Object& object) {
  return object.kind == Kind::Scope || object.kind == Kind::Module || object.kind == Kind::Class;
}

/// One heap serves both processes, so what they no longer agree on becomes unknown to both.
void part_ways(In in, const Change& change, const Unknown* cause) {
  const Object& object = *change.object;
  if (const auto* tensor = Value(&object).as<Tensor>()) return forget_values(in, *tensor);
  if (!holds_only_names(object)) return in.heap.set(object, &Object::lost, cause);
  for (const auto& [name, value] : std::vector(object.attributes.entries())) {
    const Value* old = change.before->attributes.find(name);
    if (!old || !are_identical(*old, value)) in.heap.store(object, name, cause);
  }
}

/// The second argument is the first object that the process made, or None in the call that makes it.
Value call_apart(In in, Args args) {
  const Moment before = in.heap.now();
  const uint32_t began = args[1].object() ? args[1].object()->born : before.time();
  const Value result = call(in, args[0], {});
  std::vector<Change> changes = Journal::changes_since(before);
  std::erase_if(changes, [&](const Change& change) {
    const Object& object = *change.object;
    return object.born >= began || object.kind == Kind::Unknown || is_modelled_namespace(object) ||
           has_same_state(*change.before, object);
  });
  if (changes.empty()) return result;
  // The rest is the state of the models, such as the files, which the processes share.
  const std::unordered_set<const Object*> reached = reached_from(in, {args[0], args[1]});
  const Unknown* cause = in.heap.make_unknown("a loader's worker changes its own copy of this, which is not followed");
  for (const Change& change : changes) {
    if (holds_only_names(*change.object) || reached.contains(change.object)) part_ways(in, change, cause);
  }
  return result;
}

constexpr auto kWorkerPrimitives = std::to_array<Primitive>({{"call_apart", 2, call_apart}});

}  // namespace

std::span<const Primitive> worker_primitives() { return kWorkerPrimitives; }

}  // namespace shapeproof::python
