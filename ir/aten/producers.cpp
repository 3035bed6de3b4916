#include "producers.h"

#include <algorithm>
#include <set>

#include "arguments.h"
#include "shapeproof/ir/history.h"

namespace shapeproof::ir {

bool is_view(std::string_view op) {
  static constexpr auto kViews = std::to_array<std::string_view>(
      {"aten.alias", "aten.contiguous", "aten.expand", "aten.flatten", "aten.narrow", "aten.permute", "aten.reshape",
       "aten.select", "aten.slice", "aten.split_with_sizes", "aten.squeeze", "aten.transpose", "aten.unfold",
       "aten.unsqueeze", "aten.view"});
  return std::ranges::binary_search(kViews, op);
}

namespace aten {

bool Made::is_by(std::string_view names) const {
  return names.find(" " + std::string(op) + " ") != std::string_view::npos;
}

bool Made::takes_all() const {
  return is_by(
      " alias clone contiguous expand flatten flip permute repeat reshape roll squeeze transpose unsqueeze view ");
}

bool Made::takes_some() const {
  return is_by(" DataParallel.scatter narrow repeat_interleave select slice split_with_sizes unfold ");
}

Made made(Builder& builder, ValueId id) {
  const Operation& operation = builder.program().operations[builder.program().values[id].producer];
  const std::string_view name = operation.call->name;
  return {std::get<Tensor>(builder.value(id)), name.starts_with("aten.") ? name.substr(5) : name, operation};
}

bool is_given(Builder& builder, ValueId id) {
  std::set<ValueId> seen{kAbsent};
  for (std::vector pending{id}; !pending.empty();) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    const Made value = made(builder, next);
    const Source source = value.tensor.source;
    if (source == Source::Sizes || source == Source::Counts || value.tensor.type == DType::Bool) continue;
    if (value.op == "empty") return true;
    if (is_integral(value.tensor.type) || value.is_by(" cat stack ")) {
      std::ranges::copy(value.operation.inputs, std::back_inserter(pending));
    } else if (value.takes_all() || value.takes_some() || value.is_by(" index to ")) {
      pending.push_back(value.input(0));
    }
  }
  return false;
}

}  // namespace aten
}  // namespace shapeproof::ir
