#include "storages.h"

#include "../autograd/saved.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/history.h"
#include "shapeproof/ir/aten/operators.h"
#include "shapeproof/ir/aten/stand_ins.h"
#include "shapeproof/ir/aten/types.h"

namespace shapeproof::python {
namespace {

using ir::aten::Strides;

/// Beyond this, the greatest value of a size that data decides is no more than the lack of a limit.
constexpr int64_t kLongestLikely = 1 << 16;

bool is_of_dims(Expr size) { return !size.involves(Role::Opaque) && !size.involves(Role::Index); }

Expr with_data_at(Expr size, bool is_greatest) {
  Substitution ends;
  for (const Symbol symbol : symbols_of(size)) {
    if (symbol.role() != Role::Dim) ends.emplace(symbol, is_greatest ? symbol.hi() : symbol.lo());
  }
  return substitute(size, ends);
}

Expr likely_greatest(Expr size) {
  const Expr greatest = with_data_at(size, true);
  return greatest.bounds().lo > kLongestLikely ? with_data_at(size, false) : max(greatest, with_data_at(size, false));
}

/// Whether each break in the source's strides falls between two axes of the target.
bool is_viewable(const ir::Shape& from, const ir::Shape& strides, const ir::Shape& to) {
  Expr inner = 1;
  std::optional<Expr> next_stride;
  for (size_t axis = from.size(); axis-- > 0;) {
    if (from[axis].known() == 1) continue;
    bool is_between = !next_stride || strides[axis].is(*next_stride);
    for (size_t first = 0; first < to.size(); ++first) is_between |= product(std::span(to).subspan(first)).is(inner);
    if (!is_between) return false;
    inner = inner * from[axis];
    next_stride = strides[axis] * from[axis];
  }
  return true;
}

}  // namespace

ir::memory::Bytes bytes_for(const ir::Shape& dims, int64_t bytes_per_element) try {
  ir::memory::Bytes bytes{bytes_per_element, bytes_per_element};
  for (const Expr size : dims) {
    const bool is_plain = is_of_dims(size);
    bytes.least = bytes.least * (is_plain ? size : narrow(std::max<Wide>(size.bounds().lo, 0)));
    bytes.most = bytes.most * (is_plain ? size : likely_greatest(size));
  }
  return bytes;
} catch (const Overflow&) {
  return {};
}

ir::memory::Bytes bytes_for(const ir::Tensor& tensor) {
  return bytes_for(tensor.dims, ir::aten::bytes_per_element(tensor.type));
}

Hold Storages::allocate(ir::memory::Bytes bytes, Expr device, bool is_sure, ir::memory::Kind kind) {
  const auto now = std::max<Time>(static_cast<Time>(trace_.moments.size()) - 1, 0);
  if (!is_sure || !in_.builder.guard().is_true()) bytes.least = 0;
  trace_.blocks.push_back({bytes, device, kind, now, now, now});
  return {trace_.blocks.size() - 1};
}

bool Storages::has_to_copy(ir::ValueId id) {
  const ir::Program& program = in_.builder.program();
  const ir::aten::Derivation& view = *program.values[id].derivation;
  const auto& source = std::get<ir::Tensor>(program.values[view.source].value);
  const auto op_of = [&](ir::ValueId value) -> std::string_view {
    const ir::aten::Schema* schema = program.call_of(program.values[value].producer).schema;
    return schema ? schema->owner->row()->name() : "";
  };
  if (!source.may_be_strided || !may_copy(op_of(id))) return false;
  // Fused attention lays its result out for the transposition that follows it.
  const ir::aten::Derivation* turn = program.values[view.source].derivation.get();
  if (turn && turn->strides == Strides::Permuted && op_of(turn->source) == "scaled_dot_product_attention") return false;
  const std::optional<ir::Placement> placement = ir::placement_of(in_.builder, view.source);
  if (!placement) return true;
  if (view.strides != Strides::Reshaped) return !ir::is_contiguous(source.dims, placement->strides).is_true();
  return !is_viewable(source.dims, placement->strides, std::get<ir::Tensor>(program.values[id].value).dims);
}

void Storages::add_result(const Tensor& result, bool is_sure) {
  if (by_value_.contains(result.id)) return;
  const ir::Definition& definition = in_.builder.program().values[result.id];
  const bool is_view = definition.derivation && definition.derivation->shares_memory;
  if (is_view && !has_to_copy(result.id)) return;
  // At some sizes the copy is a view after all.
  by_value_[result.id] =
      allocate(bytes_for(std::get<ir::Tensor>(definition.value)), result.device, is_sure && !is_view);
}

void Storages::share(ir::ValueId id, const Tensor& target) { by_value_[id] = of(target.id, target.device); }

void Storages::note_device(const Tensor& tensor) {
  const std::optional<Hold> own = of(tensor);
  if (!own) return;
  ir::memory::Block& block = trace_.blocks[own->block];
  if (block.device.is(tensor.device)) return;
  if (block.birth + 1 == std::ssize(trace_.moments)) return void(block.device = tensor.device);
  const ir::memory::Block original = block;
  copies_.emplace(of(tensor.id, tensor.device).value_or(*own).block,
                  allocate(original.bytes, tensor.device, true, original.kind));
}

std::optional<Hold> Storages::of(ir::ValueId id, Expr device) {
  const ir::Program& program = in_.builder.program();
  while (id != ir::kAbsent && !by_value_.contains(id)) {
    const ir::Definition& definition = program.values[id];
    if (definition.derivation && definition.derivation->shares_memory) {
      id = definition.derivation->source;
    } else if (program.call_of(definition.producer).name.ends_with(ir::aten::kStandIn)) {
      // It takes the place of one of several, or of what a loop has made.
      const Hold hold = allocate(bytes_for(std::get<ir::Tensor>(definition.value)), device, false);
      const auto later =
          std::ranges::upper_bound(trace_.moments, definition.producer, {}, &ir::memory::Moment::operation);
      trace_.blocks[hold.block].birth = static_cast<Time>(later - trace_.moments.begin());
      by_value_[id] = hold;
    } else {
      return std::nullopt;
    }
  }
  return id == ir::kAbsent ? std::nullopt : by_value_[id];
}

std::optional<Hold> Storages::of(const Tensor& tensor) {
  const std::optional<Hold> own = of(tensor.id, tensor.device);
  if (!own || trace_.blocks[own->block].device.is(tensor.device)) return own;
  for (auto [copy, end] = copies_.equal_range(own->block); copy != end; ++copy) {
    if (trace_.blocks[copy->second.block].device.is(tensor.device)) return copy->second;
  }
  return own;
}

}  // namespace shapeproof::python
