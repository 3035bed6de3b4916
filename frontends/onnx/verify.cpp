// Derives the type of every value as ONNX Runtime does at load time, and stops where the runtime would.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "attribute_values.h"
#include "kernels.h"
#include "loading.h"
#include "lowering.h"
#include "node_form.h"
#include "output_types.h"

namespace shapeproof::onnx {
namespace {

using ir::Problem;
/// An input that is left out has none.
using Types = std::vector<std::optional<Type>>;

// Functions that call others twice over grow exponentially.
constexpr size_t kMaxVerifiedNodes = 2'000'000;

struct TooManyNodes {};

/// The runtime lets an optional stand for what it holds, and the other way round.
bool clash(Type a, Type b) {
  return a.is_known() && b.is_known() && (a.element != b.element || a.is_sequence != b.is_sequence);
}

/// The type of a value that is either of two which do not clash.
Type either(Type a, Type b) {
  if (!a.is_known() || !b.is_known()) return a.is_known() ? a : b;
  return a == b ? a : Type{};
}

/// The names of one graph, subgraph or call of a function. A refusal is thrown.
class Verifier {
 public:
  struct Progress {
    Model& model;
    size_t nodes = 0;
    size_t position = 0;  ///< In the main graph.
  };

  explicit Verifier(Progress& progress) : progress_(progress) {}

  /// Returns the types of the outputs.
  Types run(const Graph& graph, const Types& inputs) {
    values_.resize(graph.slot_count);
    for (size_t i = 0; i < graph.inputs.size(); ++i) values_[i].type = inputs.at(i);
    for (const ValueInfo& info : graph.claims) stored_[info.name] = &info;
    for (const ValueInfo& info : graph.outputs) {
      if (info.kind != ValueInfo::Kind::Other) stored_[info.name] = &info;
    }
    is_main_ = &graph == &progress_.model.graph;
    for (const GraphNode& node : graph.nodes) {
      if (++progress_.nodes > kMaxVerifiedNodes) throw TooManyNodes{};
      call_ = resolve(node, caller_.get());
      define(node, types_of(node));
      if (is_main_) ++progress_.position;
    }
    Types outputs;
    for (size_t i = 0; i < graph.outputs.size(); ++i) {
      if (graph.output_slots[i].graphs_out > 0)
        outer_->refuse("its subgraph returns '{}' of the graph around it, which must go through an Identity",
                       graph.outputs[i].name);
      outputs.push_back(read(graph.output_slots[i]));
    }
    return outputs;
  }

 private:
  struct Entry {
    std::optional<Type> type;  ///< None until it is defined.
    const GraphNode* producer = nullptr;
  };

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    throw Refusal{Problem::LoadFailure, fmt::format(cause, std::forward<Args>(args)...), call_, progress_.position};
  }

  /// The operands must have one type, and that among `allowed` unless it is empty.
  [[noreturn]] void refuse_types(std::string cause, std::vector<Refusal::Operand> operands = {},
                                 std::vector<Type> allowed = {}) const {
    Refusal refusal{Problem::TypeMismatch, std::move(cause), call_, progress_.position};
    if (is_main_) {
      refusal.operands = std::move(operands);
      refusal.allowed = std::move(allowed);
    }
    throw std::move(refusal);
  }

  void refuse_for(const std::string& fault) const {
    if (!fault.empty()) refuse("{}", fault);
  }

  /// The first is enough to keep the model from being proved.
  void doubt(std::string reason) const {
    if (progress_.model.doubts.empty()) progress_.model.doubts.push_back(std::move(reason));
  }

  /// The runtime asks more of such nodes, since ONNX's own inference goes through them first.
  bool is_function_body() const { return caller_ && !outer_; }

  const Entry& at(Slot slot) const {
    return slot.graphs_out > 0 ? outer_->at({slot.index, slot.graphs_out - 1}) : values_[slot.index];
  }

  std::optional<Type> read(Slot slot) const {
    if (slot.index == Slot::kLeftOut) return std::nullopt;
    const auto& [type, producer] = at(slot);
    // The runtime drops a stored tensor that nothing reads before it looks at the data.
    if (producer && !producer->fault.empty())
      throw Refusal{Problem::LoadFailure, producer->fault, producer->call, progress_.position};
    return type;
  }

  /// The runtime makes an initializer of a Constant. Only in a subgraph does it ask the schema first.
  Type type_of_constant(const GraphNode& node) const {
    if (call_->attributes.empty() || node.outputs.size() != 1) refuse("a Constant has one value and one output");
    if (outer_ && node.references.empty()) {
      if (const Schema* schema = find_schema("Constant", call_->version))
        refuse_for(fault_of_form(node, *node.call, schema));
    }
    if (is_function_body()) refuse_for(fault_of_kinds(*node.call, schemas_of("Constant").back()));
    return open_output_type(*call_, {});
  }

  Types types_of(const GraphNode& node) {
    const ir::Call& call = *call_;
    if (call.name == "Constant") return {type_of_constant(node)};
    refuse_for(node.fault);
    Types inputs;
    inputs.reserve(node.inputs.size());
    for (const Slot slot : node.input_slots) inputs.push_back(read(slot));

    const Schema* schema = find_schema(call.name, call.version);
    refuse_for(fault_of_form(node, call, schema));
    if (schema) {
      refuse_for(fault_of_values(call));
      return derived(node, schema->typing(), inputs);
    }
    if (caller_ && (call.name == "LayerNormalization" || call.name == "SimplifiedLayerNormalization"))
      doubt(fmt::format("ONNX Runtime 1.24 crashes on its own {} inside a function", call.name));
    if (const std::optional<Typing> typing = contrib_typing(call.name)) return derived(node, *typing, inputs);
    const auto& functions = progress_.model.functions;
    const auto function = functions.find({call.name, node.overload});
    return function != functions.end() ? called(function->second, std::move(inputs)) : Types{};
  }

  Types derived(const GraphNode& node, Typing typing, const Types& inputs) {
    // For each of the type variables, the first input that has it.
    std::array<std::optional<size_t>, 16> bound;
    const auto operand = [&](size_t i) {
      return Refusal::Operand{inputs[i].value_or(Type{}), node.inputs[i], node.input_slots[i]};
    };
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Type type = inputs[i].value_or(Type{});
      if (!type.is_known()) continue;
      const Parameter& parameter = typing.input(i);
      if (!parameter.types.has(type)) refuse_input(operand(i), parameter);
      if (!parameter.is_homogeneous) continue;
      std::optional<size_t>& first = bound.at(parameter.variable);
      if (!first) first = i;
      if (const Type other = inputs[*first].value_or(type); other != type) {
        refuse_types(fmt::format("one input is {} and another is {}", other.name(), type.name()),
                     {operand(*first), operand(i)});
      }
    }
    note_kernel(inputs);
    if (outer_ && call_->name == "CenterCropPad")
      doubt("ONNX Runtime checks what it expands a CenterCropPad to at load time, even in a subgraph that never runs");
    if (!node.subgraphs.empty() && is_control_flow(call_->name)) return through_subgraphs(node, inputs);

    Types outputs(node.outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Parameter& parameter = typing.output(i);
      const std::optional<size_t> like = bound.at(parameter.variable);
      outputs[i] =
          output_type(parameter, like ? inputs[*like].value_or(Type{}) : parameter.types.only_member(), inputs, i);
    }
    return outputs;
  }

  /// `by_schema` is not known where the schema leaves the type to an attribute, or the inputs' types are not known.
  Type output_type(const Parameter& parameter, Type by_schema, const Types& inputs, size_t index) const {
    const std::string_view op = call_->name;
    // Only the statistics of a LayerNormalization have its stash_type.
    if (op == "LayerNormalization" && index == 0) return by_schema;
    if (op == "QuantizeLinear" && clash(by_schema, open_output_type(*call_, inputs)))
      refuse_types(fmt::format("its output_dtype is not the {} of its zero point", by_schema.name()));
    const Type type = by_schema.is_known() ? by_schema : open_output_type(*call_, inputs);
    // The runtime itself casts to any type that it knows, whatever the opset.
    const bool is_allowed = type.is_known() ? parameter.types.has(type) || (op == "Cast" && !is_function_body())
                                            : op != "Cast" && op != "LayerNormalization";
    if (!is_allowed)
      refuse_types(fmt::format("{} cannot give {} at opset {}", op, type.is_known() ? type.name() : "that type",
                               call_->version));
    return type;
  }

  void note_kernel(const Types& inputs) const {
    if (has_ill_typed_expansion(*call_, inputs))
      doubt(
          fmt::format("ONNX Runtime 1.24's CPU has no {} for these types, and refuses the operators that it expands to",
                      call_->name));
    const std::string kernel = missing_kernel(*call_, inputs);
    if (kernel.empty()) return;
    std::vector<std::string>& assumptions = progress_.model.assumptions;
    std::string text = fmt::format("the provider has {}, as ONNX Runtime 1.24's CPU does not", kernel);
    if (std::ranges::count(assumptions, text) == 0) assumptions.push_back(std::move(text));
  }

  [[noreturn]] void refuse_input(const Refusal::Operand& input, const Parameter& parameter) const {
    std::vector<Type> allowed = parameter.types.members();
    std::vector<std::string> names;
    for (const Type other : allowed) {
      if (other.is_sequence == allowed[0].is_sequence && other.is_optional == allowed[0].is_optional)
        names.push_back(other.name());
    }
    refuse_types(fmt::format("'{}' is {}, but at opset {} the input {} of {} takes {}", input.name, input.type.name(),
                             call_->version, parameter.name.view(), call_->name, fmt::join(names, ", ")),
                 {input}, std::move(allowed));
  }

  void define(const GraphNode& node, const Types& types) {
    const bool is_stored = call_->name == "Constant";
    if (!is_stored) check_shadowing(node);
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      const std::string& name = node.outputs[i];
      if (name.empty()) continue;
      const Type type = i < types.size() ? types[i].value_or(Type{}) : Type{};
      const Slot slot{node.first_output_slot + static_cast<uint32_t>(i)};
      Entry& entry = values_[slot.index] = {type, &node};
      const auto stored = is_stored ? stored_.end() : stored_.find(name);
      if (stored == stored_.end()) continue;
      const ValueInfo& info = *stored->second;
      if (info.lacks_element_type) refuse("the graph says that '{}' is a tensor, but not of which type", name);
      if (clash(info.full_type(), type)) {
        if (is_main_) ++progress_.position;
        refuse_types(
            fmt::format("the graph says that '{}' is {}, but it is {}", name, info.full_type().name(), type.name()),
            {{type, name, slot}}, {info.full_type()});
      }
      entry.type = either(type, info.full_type());
    }
  }

  void check_shadowing(const GraphNode& node) const {
    for (const auto& [name, slot] : node.shadowed) {
      const Entry& hidden = at(slot);
      if (!hidden.type) continue;
      if (!hidden.producer || hidden.producer->call->name == "Constant")
        refuse("its output '{}' has the name of a value in the graph around it", name);
      doubt(fmt::format("a subgraph defines '{}' again, which ONNX Runtime refuses if it comes to the other one first",
                        name));
    }
  }

  Types called(const Function& function, Types inputs) const {
    if (call_->version == 0) refuse("the model does not import the domain of this function");
    Verifier body(progress_);
    body.caller_ = enter(function, *call_, inputs.size(), call_depth_);
    body.call_depth_ = call_depth_ + 1;
    inputs.resize(function.body.inputs.size());
    return body.run(function.body, inputs);
  }

  Types run_subgraph(const Subgraph& subgraph, Types inputs, size_t output_count) const {
    const Graph& graph = subgraph.graph;
    if (graph.inputs.size() != inputs.size() || graph.outputs.size() != output_count)
      refuse("it does not have as many inputs and outputs as its {}", subgraph.attribute);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Type stated = graph.inputs[i].full_type();
      const Type given = inputs[i].value_or(Type{});
      if (clash(stated, given)) {
        refuse_types(fmt::format("its {} takes '{}' as {}, but gets {}", subgraph.attribute, graph.inputs[i].name,
                                 stated.name(), given.name()));
      }
      inputs[i] = either(stated, given);
    }
    Verifier inner(progress_);
    inner.outer_ = this;
    inner.caller_ = caller_;
    inner.call_depth_ = call_depth_;
    return inner.run(graph, inputs);
  }

  /// Makes each of `results` the type that it shares with its counterpart.
  void merge(Types& results, std::span<const std::optional<Type>> others, const char* what) const {
    for (size_t i = 0; i < std::min(results.size(), others.size()); ++i) {
      const Type a = others[i].value_or(Type{});
      const Type b = results[i].value_or(Type{});
      if (clash(a, b)) refuse_types(fmt::format("output {} is {} and {} in {}", i, a.name(), b.name(), what));
      results[i] = either(a, b);
    }
  }

  Types through_subgraphs(const GraphNode& node, Types inputs) const {
    const std::string& op = call_->name;
    const Subgraph& body = node.subgraphs[0];
    const size_t count = node.outputs.size();
    Types outputs;
    if (op == "If") {
      const Types first = run_subgraph(body, {}, count);
      outputs = run_subgraph(node.subgraphs.back(), {}, count);
      merge(outputs, first, "the two branches");
    } else if (op == "Loop") {
      inputs.resize(std::max<size_t>(inputs.size(), 2));
      inputs[0] = Type{ir::DType::Int64};
      inputs[1] = Type{ir::DType::Bool};
      outputs = run_subgraph(body, inputs, count + 1);
      outputs.erase(outputs.begin());
      merge(outputs, std::span(inputs).subspan(2), "successive iterations");
    } else if (op == "Scan") {
      if (call_->version < 9) inputs.erase(inputs.begin());
      outputs = run_subgraph(body, inputs, count);
    } else if (op == "SequenceMap") {
      for (std::optional<Type>& input : inputs) input = Type{input.value_or(Type{}).element};
      outputs = run_subgraph(body, inputs, count);
      for (std::optional<Type>& output : outputs) output = Type{output.value_or(Type{}).element, true};
    }
    return outputs;
  }

  Progress& progress_;
  const Verifier* outer_ = nullptr;
  bool is_main_ = false;
  std::vector<Entry> values_;  // by slot
  std::unordered_map<std::string_view, const ValueInfo*> stored_;
  std::shared_ptr<const ir::Call> call_;  // of the node at hand
  std::shared_ptr<const ir::Call> caller_;
  int call_depth_ = 0;
};

}  // namespace

void verify(Model& model) {
  Types inputs;
  for (const ValueInfo& input : model.graph.inputs) {
    inputs.emplace_back(input.full_type());
    if (!input.lacks_element_type) continue;
    model.refusal = {Problem::LoadFailure, "it is a tensor, but the graph does not say of which type",
                     std::make_shared<ir::Call>("Input", ir::Site{input.name})};
    return;
  }
  try {
    Verifier::Progress progress{model};
    Verifier(progress).run(model.graph, inputs);
  } catch (const Refusal& refusal) {
    model.refusal = refusal;
  } catch (const TooManyNodes&) {
    model.doubts.emplace_back("with its functions inlined, it has too many nodes to check their types");
  }
}

}  // namespace shapeproof::onnx
