#include "shapeproof/ir/provenance.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace shapeproof::ir {
namespace {

constexpr size_t kMaxOperandsShown = 3;

/// The sizes that a value holds, in its shape or as its elements.
std::vector<Expr> sizes_in(const Value& value) {
  if (const auto* sequence = std::get_if<Sequence>(&value)) {
    std::vector<Expr> sizes = sequence->pattern ? sequence->pattern->dims : Shape{};
    sizes.push_back(sequence->length);
    return sizes;
  }
  const auto* tensor = std::get_if<Tensor>(&value);
  if (!tensor) return {};
  std::vector<Expr> sizes = tensor->dims;
  for (const Scalar& element : tensor->contents.elements) {
    const auto* real = std::get_if<Real>(&element);
    std::ranges::copy(real ? real->leaves() : Shape{std::get<Expr>(element)}, std::back_inserter(sizes));
  }
  return sizes;
}

class Tracer {
 public:
  explicit Tracer(const Program& program) : program_(program) {}

  std::vector<ValueId> operands(OperationId id) const {
    std::vector<ValueId> inputs = program_.operations[id].inputs;
    std::erase(inputs, kAbsent);
    return inputs;
  }

  void keep(ValueId id) { steps_.insert(id); }

  /// Follows a size back from the operands of an operator.
  void follow_size(OperationId start, Expr wanted) {
    if (!hand_on(start, wanted)) take_apart(start, wanted);
    while (!pending_.empty()) {
      const auto [id, size] = pending_.back();
      pending_.pop_back();
      if (!seen_.emplace(id, size.node(), size.offset()).second) continue;
      const OperationId producer = program_.values[id].producer;
      if (hand_on(producer, size)) continue;
      keep(id);
      take_apart(producer, size);
    }
  }

  /// Follows a tensor back to the operator that gave it its rank.
  void follow_rank(ValueId id) {
    const auto rank_of = [&](ValueId value) {
      const auto* tensor = std::get_if<Tensor>(&program_.values[value].value);
      return tensor ? tensor->rank() : -1;
    };
    std::vector<ValueId> earlier = operands(program_.values[id].producer);
    while (!earlier.empty() && rank_of(earlier[0]) == rank_of(id)) {
      id = earlier[0];
      earlier = operands(program_.values[id].producer);
    }
    keep(id);
    if (!earlier.empty()) keep(earlier[0]);
  }

  std::vector<ValueId> steps() const { return {steps_.begin(), steps_.end()}; }

 private:
  bool hand_on(OperationId operation, Expr size) {
    std::vector<ValueId> inputs = operands(operation);
    // A number is more likely to come from an argument or a weight than to be the data's by chance.
    if (size.is_constant()) std::ranges::reverse(inputs);
    const auto carrier = std::ranges::find_if(inputs, [&](ValueId id) {
      return std::ranges::any_of(sizes_in(program_.values[id].value), [&](Expr held) { return held.is(size); });
    });
    if (carrier != inputs.end()) pending_.emplace_back(*carrier, size);
    return carrier != inputs.end();
  }

  /// For each symbol of a size, follows the most elaborate size among the operands that has it.
  void take_apart(OperationId operation, Expr size) {
    for (const Symbol symbol : symbols_of(size)) {
      std::optional<std::pair<ValueId, Expr>> best;
      for (const ValueId id : operands(operation)) {
        for (const Expr held : sizes_in(program_.values[id].value)) {
          if (mentions(held, symbol) && (!best || held.depth() > best->second.depth())) best = {id, held};
        }
      }
      if (best) pending_.push_back(*best);
    }
  }

  const Program& program_;
  std::vector<std::pair<ValueId, Expr>> pending_;
  std::set<std::tuple<ValueId, const Node*, int64_t>> seen_;
  std::set<ValueId> steps_;
};

/// In PyTorch's operators most sizes are plain numbers, and their tags say which ones matter.
std::vector<ValueId> trace_causes(const Program& program, const Finding& finding) {
  const auto tensors_into = [&](OperationId id) {
    std::vector<ValueId> inputs = program.operations[id].inputs;
    std::erase_if(inputs, [&](ValueId input) {
      return input == kAbsent || program.call_of(program.values[input].producer).name == "Constant";
    });
    return inputs;
  };
  const auto dims_of = [&](ValueId id) -> const Shape& { return std::get<Tensor>(program.values[id].value).dims; };
  const auto matters = [&](Expr size) { return !size.tags().is_empty() && finding.causes.includes(size.tags()); };

  std::vector<ValueId> pending = tensors_into(finding.operation);
  std::set<ValueId> steps(pending.begin(), pending.begin() + std::min<ptrdiff_t>(std::ssize(pending), 2));
  std::set<ValueId> seen;
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    if (!seen.insert(id).second) continue;
    const OperationId producer = program.values[id].producer;
    const std::vector<ValueId> inputs = tensors_into(producer);
    const bool drops_axes =
        program.call_of(producer).name == "aten.squeeze" && dims_of(id).size() < dims_of(inputs[0]).size();
    for (const Expr size : dims_of(id)) {
      if (!matters(size)) continue;
      const auto carrier = std::ranges::find_if(inputs, [&](ValueId input) {
        return std::ranges::any_of(dims_of(input),
                                   [&](Expr held) { return held.is(size) && held.tags() == size.tags(); });
      });
      const bool is_handed_on = carrier != inputs.end() && !drops_axes;
      if (!is_handed_on) steps.insert(id);
      for (const ValueId input : is_handed_on ? std::vector{*carrier} : inputs) pending.push_back(input);
    }
  }
  return {steps.begin(), steps.end()};
}

}  // namespace

bool is_weight(const Program& program, ValueId id) {
  const auto is_array_of_numbers = [&](ValueId value) {
    const auto* tensor = value == kAbsent ? nullptr : std::get_if<Tensor>(&program.values[value].value);
    return tensor && tensor->type != DType::Int64 && tensor->type != DType::Bool && tensor->rank() > 0;
  };
  static const std::set<std::string_view> kKeepingWeights{"Cast",    "DequantizeLinear", "Expand",    "Identity",
                                                          "Reshape", "Squeeze",          "Transpose", "Unsqueeze"};
  while (is_array_of_numbers(id)) {
    const Operation& producer = program.operations[program.values[id].producer];
    if (producer.call->name == "Constant") return true;
    if (!kKeepingWeights.contains(producer.call->name)) break;
    id = producer.inputs[0];
  }
  return false;
}

std::vector<ValueId> trace_origins(const Program& program, const Finding& finding) {
  if (program.call_of(finding.operation).dialect == Dialect::Torch) return trace_causes(program, finding);
  Tracer tracer(program);
  const std::vector<ValueId> operands = tracer.operands(finding.operation);
  // Of many operands, the first and those whose shape the message names.
  const auto is_named = [&](ValueId id) {
    const auto* tensor = std::get_if<Tensor>(&program.values[id].value);
    return tensor && std::ranges::any_of(finding.message.arguments, [&](const Message::Argument& argument) {
             const auto* dims = std::get_if<Shape>(&argument);
             return dims && is_same(*dims, tensor->dims);
           });
  };
  for (const ValueId id : operands) {
    if (operands.size() > kMaxOperandsShown && id != operands[0] && !is_named(id)) continue;
    tracer.keep(id);
    if (finding.problem == Problem::RankMismatch) tracer.follow_rank(id);
  }
  for (const Message::Argument& argument : finding.message.arguments) {
    const auto* size = std::get_if<Expr>(&argument);
    // Small numbers are everywhere, and mostly name axes.
    if (size && (!size->is_constant() || size->offset() > 4)) tracer.follow_size(finding.operation, *size);
  }
  return tracer.steps();
}

}  // namespace shapeproof::ir
