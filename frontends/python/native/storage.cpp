#include "storage.h"

#include <algorithm>
#include <cmath>

#include "../autograd/graph.h"
#include "../context/decisions.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../flow/effects.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/operators.h"
#include "shapeproof/ir/aten/origins.h"

namespace shapeproof::python {
namespace {

constexpr ptrdiff_t kMaxWritesFollowed = 8;

ir::ValueId base_of(const Storage& storage, ir::ValueId id) {
  const auto found = storage.base_of.find(id);
  return found != storage.base_of.end() ? found->second : id;
}

const ir::Tensor& tensor_numbered(In in, ir::ValueId id) { return std::get<ir::Tensor>(in.builder.value(id)); }

/// `stale` after some of its elements were replaced by those of `written`, or by unknown ones.
ir::ValueId after_write(In in, ir::ValueId stale, ir::ValueId written) {
  static const ir::aten::Overloads& write = *ir::aten::find_overloads("write");
  auto call = std::make_shared<ir::Call>(write.qualified_name(), in.stack.site(), ir::Dialect::Torch);
  call->schema = write.schemas().data();
  call->operands = {{0}};
  std::vector inputs{stale};
  if (written != ir::kAbsent && tensor_numbered(in, written).type == tensor_numbered(in, stale).type) {
    call->operands.push_back({1});
    inputs.push_back(written);
  }
  const ir::ValueId fresh = ir::aten::apply(in.builder, std::move(call), std::move(inputs)).at(0);
  note_result(in, fresh);
  return fresh;
}

void add_reachable(const std::map<ir::ValueId, std::vector<ir::ValueId>>& links, std::set<ir::ValueId>& found) {
  for (std::vector pending(found.begin(), found.end()); !pending.empty();) {
    const auto next = links.find(pending.back());
    pending.pop_back();
    if (next == links.end()) continue;
    std::ranges::copy_if(next->second, std::back_inserter(pending),
                         [&](ir::ValueId id) { return found.insert(id).second; });
  }
}

/// Through stand-ins, it may reach other bases too.
void note_write(In in, ir::ValueId base, ir::ValueId time, ir::ValueId value) {
  Storage& storage = in.host.storage;
  const auto operation = static_cast<ir::OperationId>(in.builder.program().operations.size() - 1);
  std::set reached{base};
  add_reachable(storage.originals, reached);
  add_reachable(storage.stand_ins, reached);
  in.budget.spend(std::ssize(reached));
  for (const ir::ValueId each : reached) storage.writes[each].push_back({operation, time, value});
}

void note_unknown_write(In in, ir::ValueId id) {
  mark(in, "write");
  note_write(in, base_of(in.host.storage, id), static_cast<ir::ValueId>(in.builder.program().values.size()),
             ir::kAbsent);
}

}  // namespace

ir::ValueId up_to_date(In in, ir::ValueId id) {
  Storage& storage = in.host.storage;
  for (const ir::ValueId lost : in.effects.take_lost_tensors()) note_unknown_write(in, lost);
  const auto found = storage.writes.find(base_of(storage, id));
  if (found == storage.writes.end() || id >= found->second.back().time) return id;
  const std::vector<Storage::Write>& writes = found->second;
  std::vector<ir::ValueId> written;
  for (const Storage::Write& write :
       std::span(std::ranges::upper_bound(writes, id, {}, &Storage::Write::time), writes.end())) {
    // It may be another path's, or a trial's that was taken back.
    if (in.builder.holds(!in.builder.program().operations[write.operation].guard)) continue;
    written.push_back(write.value);
    if (std::ssize(written) > kMaxWritesFollowed) return after_write(in, id, ir::kAbsent);
  }
  for (const ir::ValueId value : written) id = after_write(in, id, value);
  return id;
}

ir::ValueId current_id(In in, Value value) {
  const auto& tensor = expect<Tensor>(in, value);
  if (tensor.id == ir::kAbsent) in.gaps.give_up("a tensor that was made this way is not modelled");
  if (const Storage& storage = in.host.storage;
      !storage.recast.empty() && storage.recast.contains(base_of(storage, tensor.id)))
    in.gaps.give_up("a tensor of int64 that is also viewed as another type is not followed");
  if (const ir::ValueId id = up_to_date(in, tensor.id); id != tensor.id) in.heap.set(tensor, &Tensor::id, id);
  return tensor.id;
}

void note_stand_in(In in, ir::ValueId id, std::span<const ir::ValueId> originals) {
  Storage& storage = in.host.storage;
  std::set<ir::ValueId> bases;
  for (const ir::ValueId original : originals) {
    bases.insert(base_of(storage, original));
    if (storage.overlapping.contains(original)) storage.overlapping.insert(id);
  }
  if (bases.size() == 1) return void(storage.base_of[id] = *bases.begin());
  for (const ir::ValueId base : bases) {
    storage.originals[id].push_back(base);
    storage.stand_ins[base].push_back(id);
  }
}

const ir::Tensor& described_tensor(In in, Value tensor) { return tensor_numbered(in, current_id(in, tensor)); }

ir::ValueId memory_of(In in, Value tensor) { return base_of(in.host.storage, current_id(in, tensor)); }

bool share_memory(In in, Value a, Value b) { return memory_of(in, a) == memory_of(in, b); }

Value tensor_of(In in, ir::ValueId id) {
  if (!std::holds_alternative<ir::Tensor>(in.builder.value(id)))
    return in.gaps.use(in.heap.make_unknown("an operator's result is unknown", {.is_reported = true}));
  return in.heap.make<Tensor>(in.host.tensor_class, [&](Tensor& tensor) {
    tensor.id = id;
    tensor.lineage.leaf = tensor.lineage.counter = in.graph.new_counter();
  });
}

void note_result(In in, ir::ValueId id) {
  using ir::aten::Strides;
  const ir::aten::Derivation* view = in.builder.program().values[id].derivation.get();
  if (!view || !view->shares_memory) return;
  Storage& storage = in.host.storage;
  storage.base_of[id] = base_of(storage, view->source);
  const bool repeats = view->elements == ir::aten::Elements::RepeatedPart ||
                       (view->elements == ir::aten::Elements::Repeated &&
                        !in.builder.holds(tensor_numbered(in, id).size() == tensor_numbered(in, view->source).size()));
  if (repeats || (storage.overlapping.contains(view->source) && view->strides != Strides::Contiguous))
    storage.overlapping.insert(id);
}

bool is_anything_known(In in, ir::ValueId id) {
  if (tensor_numbered(in, id).source == ir::Source::Sizes) return true;
  const ir::aten::FloatRange range = ir::aten::range_unless_given(in.builder, id).value_or(ir::aten::FloatRange{});
  return std::isfinite(range.lo) || std::isfinite(range.hi);
}

void forget_values(In in, const Tensor& tensor) {
  if (tensor.id != ir::kAbsent && is_anything_known(in, tensor.id)) note_unknown_write(in, tensor.id);
}

void note_recast(In in, Value tensor) {
  const ir::ValueId id = current_id(in, tensor);
  if (tensor_numbered(in, id).type == ir::DType::Int64) in.host.storage.recast.insert(base_of(in.host.storage, id));
}

void rebind(In in, const Tensor& target, Value value) {
  if (const Unknown* unknown = value.unknown()) return in.effects.lose({&target}, in.gaps.use(unknown).unknown());
  if (target.stands_for_many) in.gaps.give_up("changing one of a symbolic number of tensors in place is not followed");
  if (target.has_twins) in.heap.lose_twins(target);
  if (target.id == ir::kAbsent) {
    const Lineage& given = expect<Tensor>(in, value).lineage;
    in.heap.set(target, &Tensor::lineage,
                Lineage{.counter = given.counter, .leaf = in.graph.new_counter(), .is_inference = given.is_inference});
  }
  in.heap.set(target, &Tensor::id, current_id(in, value));
  in.heap.set(target, &Tensor::device, value.as<Tensor>()->device);
}

void write_into(In in, const Tensor& target, Value value) {
  if (value.unknown()) return rebind(in, target, value);
  // A part of an integer tensor may know how to keep the values of the whole.
  if (const Value* place = target.attributes.find("_place"_n); place && !place->is_none() && !target.has_twins) {
    if (call(in, get_attribute(in, *place, "absorb"_n), {&target, value}).object()) return;
  }
  const ir::ValueId id = current_id(in, value);
  if (target.stands_for_many && ir::integer_range(tensor_numbered(in, id).type))
    in.gaps.give_up("changing one of a symbolic number of tensors in place is not followed");
  Storage& storage = in.host.storage;
  if (storage.overlapping.contains(target.id))
    in.gaps.use(
        in.heap.make_unknown("writing into a view from expand() or unfold() may fail where its elements share memory"));
  const ir::ValueId base = base_of(storage, target.id);
  storage.base_of[id] = base;
  note_write(in, base, id, id);
  in.heap.set(target, &Tensor::id, id);
}

void forget_elements(In in, const Tensor& target) {
  write_into(in, target, tensor_of(in, after_write(in, current_id(in, &target), ir::kAbsent)));
}

}  // namespace shapeproof::python
