#include "torch_script.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/operators.h"
#include "shapeproof/ir/contents.h"
#include "spelling.h"

namespace shapeproof {
namespace {

constexpr size_t kMaxLines = 10;
// In elements. Anything larger is not computed, but allocated and left untouched.
constexpr int64_t kLargestComputed = int64_t{1} << 22;
constexpr int64_t kLargestSpelledOut = 256;

/// Whether an operator may fail on made-up floats, as on a singular matrix.
bool needs_valid_floats(const ir::aten::Operator* row) {
  return std::ranges::any_of(ir::aten::operator_families(), [&](const ir::aten::OperatorFamily& family) {
    return (family.name == "decompositions" || family.name == "solvers" || family.name == "losses") &&
           std::ranges::any_of(family.operators, [&](const ir::aten::Operator& member) { return &member == row; });
  });
}

class TorchScript {
 public:
  TorchScript(Reenactment& run, ir::OperationId failing) : program_(run.program()), workspace_(run.workspace()) {
    for (const ir::OperationId id : choose_lines(failing)) {
      const ir::Operation& operation = program_.operations[id];
      std::vector<std::string> inputs;
      inputs.reserve(operation.inputs.size());
      for (const ir::ValueId input : operation.inputs) inputs.push_back(operand(input));
      const std::string call = python_call(*operation.call, inputs);
      text_ += id == failing ? call + "\n" : name(operation.outputs[0]) + " = " + call + "\n";
    }
  }

  const std::string& text() const { return text_; }

 private:
  const ir::Tensor& tensor(ir::ValueId id) const { return std::get<ir::Tensor>(program_.values[id].value); }
  const ir::Operation& producer(ir::ValueId id) const { return program_.operations[program_.values[id].producer]; }
  bool is_literal(ir::ValueId id) const { return id == ir::kAbsent || producer(id).call->name == "Constant"; }
  bool is_small(ir::ValueId id) const { return number_of(tensor(id).size()) <= kLargestComputed; }
  bool is_few_floats(ir::ValueId id) const { return is_small(id) && !ir::integer_range(tensor(id).type); }

  /// Whether one line can give the value, and nothing else.
  bool is_expression(ir::ValueId id) const {
    const ir::Call& call = *producer(id).call;
    const ir::aten::Schema& schema = *call.schema;
    if (call.name == "aten.tensor")
      return call.operands.size() > 1 && number_of(tensor(id).size()) <= kLargestSpelledOut;
    if (call.name == "DataParallel.gather") return tensor(producer(id).inputs[0]).rank() > 0;
    return schema.results.size() == 1 && schema.results[0].kind == ir::aten::Kind::Tensor && !has_out(call) &&
           schema.owner->form() != ir::aten::Form::InPlace && call.name != "aten.write" &&
           call.name != "aten.any_layout" && call.name != "aten.samples";
  }

  /// Whether a value is better computed than made up.
  bool deserves_a_line(ir::ValueId id) const {
    const ir::aten::Derivation* derivation = program_.values[id].derivation.get();
    if (!producer(id).call->schema || !derivation || !is_expression(id) ||
        derivation->elements == ir::aten::Elements::Unset)
      return false;
    // A layer's weight.
    if (producer(id).call->name == "aten.empty") return false;
    // A view costs nothing, and the failure may be about the memory that it shares.
    if (derivation->shares_memory && !failing_index(program_)) return true;
    const auto is_cheap = [&](ir::ValueId input) { return is_literal(input) || is_few_floats(input); };
    return is_few_floats(id) && std::ranges::all_of(producer(id).inputs, is_cheap) &&
           !needs_valid_floats(producer(id).call->schema->owner->row());
  }

  std::set<ir::OperationId> choose_lines(ir::OperationId failing) const {
    std::set<ir::OperationId> shown{failing};
    if (fails_on_weights(program_)) return shown;
    for (std::deque pending{failing}; !pending.empty(); pending.pop_front()) {
      for (const ir::ValueId input : program_.operations[pending.front()].inputs) {
        if (input == ir::kAbsent || shown.size() >= kMaxLines || !deserves_a_line(input)) continue;
        if (shown.insert(program_.values[input].producer).second) pending.push_back(program_.values[input].producer);
      }
    }
    return shown;
  }

  std::string name(ir::ValueId id) { return names_.try_emplace(id, "t" + std::to_string(names_.size())).first->second; }

  static std::string literal(const ir::Tensor& constant) {
    std::vector<std::string> items;
    for (const Number& number : numbers_in(constant)) items.push_back(python_number(number, constant.type));
    return constant.rank() == 0 ? items.at(0) : fmt::format("[{}]", fmt::join(items, ", "));
  }

  /// The elements of an integer tensor, if they are few and known.
  std::optional<std::vector<int64_t>> known_integers(const ir::Tensor& x) const {
    const int64_t count = number_of(x.size());
    if (count > kLargestSpelledOut) return std::nullopt;
    std::vector<int64_t> elements;
    for (int64_t position = 0; position < count; ++position) {
      const std::optional<ir::Scalar> element = ir::flat_element(workspace_, x, position);
      const std::optional<int64_t> known = element ? std::get<Expr>(*element).known() : std::nullopt;
      if (!known) return std::nullopt;
      elements.push_back(*known);
    }
    return elements;
  }

  int64_t likely_integer(const ir::Tensor& x) const {
    const std::optional<Extremes> bounds = ir::extremes_of(workspace_, x);
    const std::optional<int64_t> index = x.type == ir::DType::Bool ? std::nullopt : failing_index(program_);
    return index.value_or(bounds ? bounds->lo.known().value_or(0) : 0);
  }

  std::string made_up(ir::ValueId id) const {
    const ir::Tensor& x = tensor(id);
    std::vector<int64_t> sizes;
    std::ranges::transform(x.dims, std::back_inserter(sizes), number_of);
    const std::string type = x.type == ir::DType::Float32 ? "" : ", dtype=" + python_type(x.type);
    if (!ir::integer_range(x.type)) {
      if (fails_on_weights(program_)) return fmt::format("torch.full({}, -1.0{})", sizes, type);
      return fmt::format("torch.{}({}{})", is_small(id) ? "ones" : "empty", sizes, type);
    }
    const std::vector<int64_t> elements = known_integers(x).value_or(std::vector{likely_integer(x)});
    if (std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end())
      return fmt::format("torch.full({}, {}{})", sizes, elements.empty() ? 0 : elements[0], type);
    return fmt::format("torch.tensor({}{}){}", elements, type, x.rank() == 1 ? "" : fmt::format(".view({})", sizes));
  }

  /// A tensor that no line computes gets one here.
  std::string operand(ir::ValueId id) {
    if (is_literal(id)) return id == ir::kAbsent ? "None" : literal(tensor(id));
    if (!names_.contains(id)) text_ += name(id) + " = " + made_up(id) + "\n";
    return name(id);
  }

  const ir::Program& program_;
  ir::Workspace& workspace_;
  std::map<ir::ValueId, std::string> names_;
  std::string text_ = "import torch\n\n";
};

}  // namespace

std::string torch_script(Reenactment& run, ir::OperationId failing) { return TorchScript(run, failing).text(); }

}  // namespace shapeproof
