// Derives the type of every value as ONNX Runtime does at load time, and stops where the runtime would.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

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
    values_.reserve(graph.inputs.size() + graph.nodes.size());
    for (size_t i = 0; i < graph.inputs.size(); ++i) {
      if (const std::optional<Type> type = inputs.at(i)) values_[graph.inputs[i].name] = {*type};
    }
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
    for (const ValueInfo& output : graph.outputs) {
      if (outer_ && !values_.contains(output.name))
        outer_->refuse("its subgraph returns '{}' of the graph around it, which must go through an Identity",
                       output.name);
      outputs.push_back(read(output.name));
    }
    return outputs;
  }

 private:
  struct Entry {
    Type type;
    const GraphNode* producer = nullptr;
  };

  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) const {
    throw Refusal{Problem::LoadFailure, fmt::format(cause, std::forward<Args>(args)...), call_, progress_.position};
  }

  /// The operands must have one type, and that among `allowed` unless it is empty.
  [[noreturn]] void refuse_types(std::string cause, std::vector<std::string> operands = {},
                                 std::vector<Type> allowed = {}) const {
    Refusal refusal{Problem::TypeMismatch, std::move(cause), call_, progress_.position};
    if (is_main_) {
      for (std::string& name : operands) refusal.operands.push_back({values_.at(name).type, std::move(name)});
      refusal.allowed = std::move(allowed);
    }
    throw std::move(refusal);
  }

  const Entry* find(const std::string& name) const {
    const auto found = values_.find(name);
    if (found != values_.end()) return &found->second;
    return outer_ ? outer_->find(name) : nullptr;
  }

  std::optional<Type> read(const std::string& name) const {
    const Entry* entry = find(name);
    if (!entry) return std::nullopt;
    // The runtime drops a stored tensor that nothing reads before it looks at the data.
    if (const GraphNode* stored = entry->producer; stored && !stored->fault.empty())
      throw Refusal{Problem::LoadFailure, stored->fault, stored->call, progress_.position};
    return entry->type;
  }

  /// The runtime makes an initializer of a Constant. Only in a subgraph does it ask the schema first.
  Type type_of_constant(const GraphNode& node) const {
    if (call_->attributes.empty() || node.outputs.size() != 1) refuse("a Constant has one value and one output");
    if (const Schema* schema = outer_ && node.references.empty() ? find_schema("Constant", call_->version) : nullptr) {
      if (const std::string fault = fault_of_form(node, *node.call, schema); !fault.empty()) refuse("{}", fault);
    }
    return open_output_type(*call_, {});
  }

  Types types_of(const GraphNode& node) {
    const ir::Call& call = *call_;
    if (call.name == "Constant") return {type_of_constant(node)};
    if (!node.fault.empty()) refuse("{}", node.fault);
    Types inputs;
    inputs.reserve(node.inputs.size());
    for (const std::string& name : node.inputs) inputs.push_back(read(name));

    const Schema* schema = find_schema(call.name, call.version);
    if (const std::string fault = fault_of_form(node, call, schema); !fault.empty()) refuse("{}", fault);
    if (schema) return derived(node, schema->typing(), inputs);
    if (const std::optional<Typing> typing = contrib_typing(call.name)) return derived(node, *typing, inputs);
    const auto& functions = progress_.model.functions;
    const auto function = functions.find({call.name, node.overload});
    return function != functions.end() ? called(function->second, std::move(inputs)) : Types{};
  }

  Types derived(const GraphNode& node, Typing typing, const Types& inputs) {
    // For each of the type variables, the first input that has it.
    std::array<std::optional<size_t>, 16> bound;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Type type = inputs[i].value_or(Type{});
      if (!type.is_known()) continue;
      const Parameter& parameter = typing.input(i);
      if (!parameter.types.has(type)) refuse_input(node.inputs[i], type, parameter);
      if (!parameter.is_homogeneous) continue;
      std::optional<size_t>& first = bound.at(parameter.variable);
      if (!first) first = i;
      if (const Type other = inputs[*first].value_or(type); other != type) {
        refuse_types(fmt::format("one input is {} and another is {}", other.name(), type.name()),
                     {node.inputs[*first], node.inputs[i]});
      }
    }
    // A Where's kernel goes by its values, not its condition.
    if (!inputs.empty()) note_kernel(inputs[call_->name == "Where" ? 1 : 0].value_or(Type{}));
    if (!node.subgraphs.empty() && is_control_flow(call_->name)) return through_subgraphs(node, inputs);

    Types outputs(node.outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Parameter& parameter = typing.output(i);
      const std::optional<size_t> like = bound.at(parameter.variable);
      Type type = like ? inputs[*like].value_or(Type{}) : parameter.types.only_member();
      // Only the statistics of a LayerNormalization have its stash_type.
      if (!type.is_known() && (i > 0 || call_->name != "LayerNormalization")) type = open_output_type(*call_, inputs);
      // The runtime casts to any type that it knows, whatever the opset.
      if (call_->name == "Cast" ? !type.is_known() : type.is_known() && !parameter.types.has(type))
        refuse_types(fmt::format("{} cannot give {} at opset {}", call_->name,
                                 type.is_known() ? type.name() : "that type", call_->version));
      outputs[i] = type;
    }
    return outputs;
  }

  void note_kernel(Type type) const {
    const std::string kernel = missing_kernel(*call_, type.element);
    if (kernel.empty()) return;
    std::vector<std::string>& assumptions = progress_.model.assumptions;
    std::string text = fmt::format("the provider has {}, as ONNX Runtime 1.24's CPU does not", kernel);
    if (std::ranges::count(assumptions, text) == 0) assumptions.push_back(std::move(text));
  }

  [[noreturn]] void refuse_input(const std::string& name, Type type, const Parameter& parameter) const {
    std::vector<Type> allowed = parameter.types.members();
    std::vector<std::string> names;
    for (const Type other : allowed) {
      if (other.is_sequence == allowed[0].is_sequence && other.is_optional == allowed[0].is_optional)
        names.push_back(other.name());
    }
    refuse_types(fmt::format("'{}' is {}, but at opset {} the input {} of {} takes {}", name, type.name(),
                             call_->version, parameter.name.view(), call_->name, fmt::join(names, ", ")),
                 {name}, std::move(allowed));
  }

  void define(const GraphNode& node, const Types& types) {
    const bool is_stored = call_->name == "Constant";
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      const std::string& name = node.outputs[i];
      if (name.empty()) continue;
      if (!is_stored) check_shadowing(name);
      const Type type = i < types.size() ? types[i].value_or(Type{}) : Type{};
      Entry& entry = values_[name] = {type, &node};
      const auto stored = is_stored ? stored_.end() : stored_.find(name);
      if (stored == stored_.end()) continue;
      const ValueInfo& info = *stored->second;
      if (info.lacks_element_type) refuse("the graph says that '{}' is a tensor, but not of which type", name);
      if (clash(info.full_type(), type)) {
        if (is_main_) ++progress_.position;
        refuse_types(
            fmt::format("the graph says that '{}' is {}, but it is {}", name, info.full_type().name(), type.name()),
            {name}, {info.full_type()});
      }
      entry.type = either(type, info.full_type());
    }
  }

  void check_shadowing(const std::string& name) const {
    const Entry* hidden = outer_ ? outer_->find(name) : nullptr;
    if (!hidden) return;
    if (!hidden->producer || hidden->producer->call->name == "Constant")
      refuse("its output '{}' has the name of a value in the graph around it", name);
    if (progress_.model.doubts.empty())
      progress_.model.doubts.push_back(fmt::format(
          "a subgraph defines '{}' again, which ONNX Runtime refuses if it comes to the other one first", name));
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
  std::unordered_map<std::string_view, Entry> values_;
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
