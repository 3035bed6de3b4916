// It follows infer_request.cc, infer_response.cc and ensemble_scheduler.cc in Triton's core.
#include "request.h"

#include <algorithm>

namespace shapeproof::triton {
namespace {

using ir::Problem;

/// By name. What we do not follow is absent, and a gap has said why.
using Tensors = std::map<std::string, ir::ValueId>;

/// A tensor between two steps, with the batch of the request that made it, if that model batches.
struct Flow {
  ir::ValueId value;
  std::optional<Expr> batch;
};

struct Response {
  Tensors tensors{};
  std::optional<Expr> batch{};
};

std::string within(const std::string& scope, const std::string& name) {
  return scope.empty() ? name : scope + " > " + name;
}

/// The size that the first graph to read an input gives one of its open axes.
std::optional<Expr> stated_size(ir::Workspace& workspace, const Model& model, const Port& port, size_t from_last) {
  const Dims& dims = port.dims.value;
  if (from_last >= dims.size() || dims[dims.size() - 1 - from_last] != kAny) return std::nullopt;
  // A reshape keeps the open axes in order.
  const Dims& inner = port.inner().value;
  auto open = std::ranges::find(inner.rbegin(), inner.rend(), kAny);
  for (auto later = std::count(dims.rbegin(), dims.rbegin() + static_cast<int64_t>(from_last), kAny); later > 0;
       --later)
    open = std::ranges::find(open + 1, inner.rend(), kAny);
  from_last = open - inner.rbegin();

  if (model.graph) return model.graph->stated_size(workspace, port.name.value, from_last);
  for (size_t i = 0; model.config.ensemble && i < model.steps.size(); ++i) {
    const Model* step = model.steps[i].get();
    for (const auto& [key, tensor] : model.config.ensemble->value[i].inputs) {
      if (!step || !step->is_settled || tensor.value != port.name.value) continue;
      if (const Port* next = find_port(step->config.inputs, key.value))
        return stated_size(workspace, *step, *next, from_last);
    }
  }
  return std::nullopt;
}

Cond matches(const ir::Shape& shape, const Dims& dims) {
  if (shape.size() != dims.size()) return false;
  Cond all = true;
  for (size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] != kAny) all = all && shape[axis] == dims[axis];
  }
  return all;
}

class Server {
 public:
  explicit Server(const Request& request) : request_(request), builder_(request.builder) {}

  void send(const Model& model, const std::string& scope) {
    const Config& config = model.config;
    ir::Shape batch;
    if (config.batches()) batch.emplace_back(workspace().dim(request_.batch_name, {1, config.max_batch.value}).symbol);
    Tensors inputs;
    for (const Port& port : config.inputs) {
      ir::Shape shape = batch;
      for (size_t axis = 0; axis < port.dims.value.size(); ++axis) shape.push_back(size_of(model, port, axis));
      inputs[port.name.value] = input(within(scope, port.name.value), port.type.value, shape);
      if (port.is_optional.value) builder_.program().assumptions.emplace_back("the optional inputs are sent");
    }
    for (const Warmup& sample : config.warmups) warm_up(model, sample, scope);
    serve(model, inputs, batch.empty() ? std::nullopt : std::optional(batch[0]), scope);
  }

 private:
  ir::Workspace& workspace() { return builder_.workspace(); }
  Tags tag_of(const Place& place) { return tag(workspace(), request_.ledger, place); }

  /// Where the config leaves a size open, a warm-up picks one, at which the graph has to run.
  void warm_up(const Model& model, const Warmup& sample, const std::string& outer) {
    const Config& config = model.config;
    const auto is_open = [](const Port& port) { return std::ranges::count(port.dims.value, kAny) > 0; };
    if (std::ranges::none_of(config.inputs, is_open)) return;
    const std::string scope = within(outer, "warm-up '" + sample.name.value + "'");
    std::optional<Expr> batch;
    if (config.batches()) batch = Expr(sample.batch.value).with_tags(tag_of(sample.batch.place));
    Tensors inputs;
    for (const Warmup::Input& given : sample.inputs) {
      if (find_port(config.inputs, given.port.name.value))
        inputs[given.port.name.value] = fixed_input(given.port, batch, scope);
    }
    serve(model, inputs, batch, scope);
  }

  ir::ValueId fixed_input(const Port& port, std::optional<Expr> batch, const std::string& scope) {
    ir::Shape shape(batch ? 1 : 0, batch.value_or(0));
    for (const int64_t size : port.dims.value) shape.push_back(Expr(size).with_tags(tag_of(port.dims.place)));
    return input(within(scope, port.name.value), port.type.value, shape);
  }

  Expr size_of(const Model& model, const Port& port, size_t axis) {
    const Dims& dims = port.dims.value;
    const Tags written = tag_of(port.dims.place);
    if (dims[axis] != kAny) return Expr(dims[axis]).with_tags(written);
    const std::optional<Expr> stated = stated_size(workspace(), model, port, dims.size() - 1 - axis);
    const size_t full_axis = axis + (model.config.batches() ? 1 : 0);
    const Expr size = stated ? *stated : workspace().dim(port.name.value + "_dim" + std::to_string(full_axis)).symbol;
    if (builder_.holds(size < 0))
      throw ir::InputError("a size of input '" + port.name.value + "' is negative throughout the ranges");
    builder_.assume(size >= 0);
    if (full_axis == 0 && &port == model.config.inputs.data() && symbols_of(size).size() == 1 &&
        size.is(symbols_of(size)[0]))
      workspace().dim(symbols_of(size)[0].name()).is_batch = true;
    return size.with_tags(written);
  }

  ir::ValueId input(const std::string& node, ir::DType type, const ir::Shape& shape) {
    const ir::ValueId id = builder_.define(std::make_shared<ir::Call>("Input", ir::Site{node}), {}, 1, [&] {
      return std::vector<ir::Value>{builder_.input_tensor(type, shape)};
    })[0];
    builder_.program().values[id].name = node;
    return id;
  }

  /// An act of the server on a tensor: `work` checks its shape, and gives the new one.
  ir::ValueId handle(const char* act, const std::string& node, const Place& place, ir::ValueId id,
                     const std::function<ir::Shape(const ir::Tensor&)>& work) {
    const ir::Site site{
        .node = node, .path = place.path.empty() ? "?" : place.path, .line = place.line, .column = place.column};
    bool is_unchanged = false;
    const auto compute = [&]() -> std::vector<ir::Value> {
      const auto* tensor = std::get_if<ir::Tensor>(&builder_.value(id));
      if (!tensor) return {};
      const ir::Shape shape = work(*tensor);
      is_unchanged = ir::is_same(shape, tensor->dims);
      return {ir::Tensor{tensor->type, shape, {}, std::max(tensor->source, ir::Source::Data)}};
    };
    const ir::ValueId result = builder_.define(std::make_shared<ir::Call>(act, site), {id}, 1, compute)[0];
    return is_unchanged ? id : result;
  }

  void require_shape(const ir::Shape& shape, const Dims& dims, const Place& place, const std::string& taker) {
    const Cond fits = matches(shape, dims);
    builder_.require(fits.with_tags(fits.tags() | tag_of(place)),
                     shape.size() == dims.size() ? Problem::SizeMismatch : Problem::RankMismatch,
                     {"{} takes {}, but gets {}", {taker, dims_text(dims), shape}});
  }

  /// The open sizes of `from` go to the open axes of `to`, in order.
  ir::Shape relabelled(const ir::Shape& shape, const Dims& from, const Dims& to, const Place& place) {
    if (shape.size() != from.size())
      throw ir::Unmodelled{Problem::Unsupported, "it is reshaped from a rank that it does not have"};
    ir::Shape result;
    auto open = from.begin();
    for (const int64_t size : to) {
      if (size == kAny) open = std::find(open, from.end(), kAny) + 1;
      result.push_back(size == kAny ? shape[open - from.begin() - 1] : Expr(size).with_tags(tag_of(place)));
    }
    return result;
  }

  Tensors serve(const Model& model, Tensors tensors, std::optional<Expr> batch, const std::string& scope) {
    const Config& config = model.config;
    for (const Port& port : config.inputs) {
      const auto given = tensors.find(port.name.value);
      if (given == tensors.end() || !port.reshape) continue;
      const Written<Dims>& inner = port.inner();
      given->second = handle(
          "Reshape of", within(scope, port.name.value), inner.place, given->second, [&](const ir::Tensor& tensor) {
            return relabelled(tensor.dims, config.full(port.dims.value), config.full(inner.value), inner.place);
          });
    }
    if (config.ensemble) {
      tensors = run_steps(model, config.ensemble->value, tensors, batch, scope);
    } else {
      tensors = model.graph ? run_graph(model, tensors, batch, scope) : Tensors{};
    }
    for (const Port& port : config.outputs) {
      const auto made = tensors.find(port.name.value);
      if (made == tensors.end() || !port.reshape) continue;
      made->second = handle("Reshape of", within(scope, port.name.value), port.dims.place, made->second,
                            [&](const ir::Tensor& tensor) {
                              return relabelled(tensor.dims, config.full(port.inner().value),
                                                config.full(port.dims.value), port.dims.place);
                            });
    }
    return tensors;
  }

  void give_up(const Place& place, const std::string& scope, std::string reason) {
    const ir::Site site{.node = scope, .path = place.path, .line = place.line, .column = place.column};
    builder_.define(std::make_shared<ir::Call>("Request", site), {}, 0,
                    [&]() -> std::vector<ir::Value> { throw ir::Unmodelled{Problem::Unsupported, std::move(reason)}; });
  }

  /// Adds the sequence batcher's inputs. False if the graph's inputs cannot be worked out.
  bool add_server_inputs(const Config& config, Tensors& feeds, std::optional<Expr> batch, const std::string& scope) {
    const auto ragged = std::ranges::find_if(config.inputs, [](const Port& port) { return port.is_ragged.value; });
    const std::vector<BatchTensor>& made = config.batch_inputs.empty() ? config.batch_outputs : config.batch_inputs;
    if (ragged != config.inputs.end() || !made.empty()) {
      give_up(made.empty() ? ragged->is_ragged.place : made[0].place, scope,
              "ragged batches are not followed into the graph");
      return false;
    }
    std::vector<Port> ports = config.controls;
    for (const State& state : config.states) ports.push_back(state.input);
    for (const Port& port : ports) {
      if (std::ranges::any_of(port.dims.value, [](int64_t size) { return size < 1; })) {
        give_up(port.dims.place, scope, "a state whose size changes is not followed into the graph");
        return false;
      }
      feeds[port.name.value] = fixed_input(port, batch, scope);
    }
    return true;
  }

  /// What the runtime checks of a value that it is fed. The backend makes a scalar of whatever is meant for one.
  ir::ValueId bind(const onnx::Reported& wanted, ir::ValueId id, const Place& place, const std::string& scope) {
    Dims dims;
    for (const onnx::ReportedSize& size : wanted.sizes.value_or(std::vector<onnx::ReportedSize>{}))
      dims.push_back(size.likely);
    return handle("Feed of", within(scope, wanted.name), place, id, [&](const ir::Tensor& tensor) {
      builder_.require(tensor.type == wanted.type, Problem::TypeMismatch,
                       {"the graph takes {}, but gets {}", {type_name(wanted.type), type_name(tensor.type)}});
      if (dims.empty()) return ir::Shape{};
      require_shape(tensor.dims, dims, place, "the graph");
      return tensor.dims;
    });
  }

  Tensors run_graph(const Model& model, Tensors feeds, std::optional<Expr> batch, const std::string& scope) {
    const Config& config = model.config;
    if (!add_server_inputs(config, feeds, batch, scope)) return {};
    Visit visit{scope, model.graph.get(), {}};
    for (const onnx::Reported& wanted : model.graph->inputs()) {
      ir::ValueId& id = feeds.at(wanted.name);
      const Port* port = find_port(config.inputs, wanted.name);
      id = bind(wanted, id, port ? port->dims.place : config.backend.place, scope);
      const auto* tensor = std::get_if<ir::Tensor>(&builder_.value(id));
      if (!tensor) return {};
      visit.shapes[wanted.name] = tensor->dims;
    }
    for (const onnx::Reported& wanted : model.graph->optional_inputs()) {
      const Port* port = find_port(config.inputs, wanted.name);
      if (!port || !feeds.contains(wanted.name)) continue;
      feeds[wanted.name] = bind(wanted, feeds[wanted.name], port->dims.place, scope);
      const auto* tensor = std::get_if<ir::Tensor>(&builder_.value(feeds[wanted.name]));
      if (!tensor) return {};
      visit.shapes[wanted.name] = tensor->dims;
    }
    request_.visits.push_back(std::move(visit));

    Tensors outputs = model.graph->run(builder_, feeds, scope);
    for (const Port& port : config.outputs) {
      const auto made = outputs.find(port.name.value);
      if (made == outputs.end()) continue;
      made->second = handle("Output", within(scope, port.name.value), port.inner().place, made->second,
                            [&](const ir::Tensor& tensor) { return returned(config, port, tensor, batch); });
    }
    for (const State& state : config.states) {
      if (!outputs.contains(state.output.value)) continue;
      handle("State", within(scope, state.output.value), state.output.place, outputs[state.output.value],
             [&](const ir::Tensor& tensor) {
               const Cond is_kept =
                   matches(tensor.dims, config.full(state.input.dims.value)) && tensor.type == state.input.type.value;
               builder_.unsure_if(!is_kept || (batch && !tensor.dims.empty() ? tensor.dims[0] != *batch : false),
                                  Problem::Unsupported,
                                  {"the state comes back as {}, and the next request is not followed", {tensor.dims}});
               return tensor.dims;
             });
    }
    return outputs;
  }

  /// The server deals out an output's rows to the requests, and checks nothing else of it.
  ir::Shape returned(const Config& config, const Port& port, const ir::Tensor& tensor, std::optional<Expr> batch) {
    const Dims& dims = port.inner().value;
    const bool is_scalar = tensor.dims.empty();
    ir::Shape shape = is_scalar ? ir::Shape(dims.begin(), dims.end()) : tensor.dims;
    if (is_scalar && (shape.empty() || std::ranges::count(dims, 1) != std::ssize(dims)))
      throw ir::Unmodelled{Problem::Unsupported, "it is a scalar here, which the config does not provide for"};
    if (batch) {
      builder_.require(shape[0] >= *batch, Problem::SizeMismatch,
                       {"the output is {}, which has too few rows for a batch of {}", {shape, *batch}});
      builder_.advise_if(shape[0] > *batch, Problem::PipelineAdvice,
                         {"the output is {} for a batch of {}, and the server drops the other rows", {shape, *batch}});
      shape[0] = *batch;
    }
    if (!is_scalar)
      builder_.advise_if(
          !matches(shape, config.full(dims)), Problem::StoredShape,
          {"the config says that the output is {}, but it is {}", {dims_text(config.full(dims)), tensor.dims}});
    return shape;
  }

  /// Between a model that batches and one that does not, a batch of 1 is added or taken off.
  ir::Shape adapted(ir::Shape shape, std::optional<Expr> batch, const Dims& dims, bool is_batch_wanted) {
    if (is_batch_wanted && !batch) {
      if (builder_.branch(matches(shape, dims))) shape.insert(shape.begin(), 1);
    } else if (!is_batch_wanted && batch && !shape.empty()) {
      if (!builder_.branch(matches(shape, dims)) && builder_.branch(*batch == 1)) shape.erase(shape.begin());
    }
    return shape;
  }

  /// Checks a step's inputs as those of any request, and serves it.
  Response run_step(const Step& step, const Model& model, const std::map<std::string, Flow>& flows,
                    const std::string& scope) {
    const Config& config = model.config;
    const std::string taker = "step '" + model.name + "'";
    Response request;
    for (const auto& [key, name] : step.inputs) {
      const auto flow = flows.find(name.value);
      if (flow == flows.end()) return {};
      const Port& port = *find_port(config.inputs, key.value);
      const ir::ValueId id =
          handle("Step input", within(scope, key.value), name.place, flow->second.value, [&](const ir::Tensor& tensor) {
            ir::Shape shape = adapted(tensor.dims, flow->second.batch, port.dims.value, config.batches());
            require_shape(shape, config.full(port.dims.value), port.dims.place, taker);
            if (!config.batches()) return shape;
            const Expr limit = Expr(config.max_batch.value).with_tags(tag_of(config.max_batch.place));
            builder_.require(shape[0] <= limit, Problem::SizeMismatch,
                             {"{} takes batches up to {}, but gets {}", {taker, limit, shape}});
            const Expr batch = request.batch.value_or(shape[0]);
            builder_.require(shape[0] == batch, Problem::SizeMismatch,
                             {"{} gets batches of both {} and {}", {taker, batch, shape[0]}});
            request.batch = batch;
            return shape;
          });
      if (!std::holds_alternative<ir::Tensor>(builder_.value(id))) return {};
      request.tensors[key.value] = id;
    }
    return {serve(model, request.tensors, request.batch, scope), request.batch};
  }

  Tensors run_steps(const Model& ensemble, const std::vector<Step>& steps, const Tensors& inputs,
                    std::optional<Expr> batch, const std::string& scope) {
    std::map<std::string, Flow> flows;
    for (const auto& [name, value] : inputs) flows[name] = {value, batch};
    for (const size_t index : order_of_steps(ensemble.config, steps)) {
      const Model* model = ensemble.steps[index].get();
      if (!model || !model->is_settled) continue;
      const Step& step = steps[index];
      const bool is_repeated =
          std::ranges::count_if(steps, [&](const Step& other) { return other.model.value == step.model.value; }) > 1;
      const std::string name = step.model.value + (is_repeated ? " (step " + std::to_string(index + 1) + ")" : "");
      const auto is_left_out = [&](const auto& entry) {
        return find_port(ensemble.config.inputs, entry.second.value) && !inputs.contains(entry.second.value);
      };
      if (std::ranges::any_of(step.inputs, is_left_out))
        give_up(step.model.place, within(scope, name), "a step with an optional input left out is not followed");
      const Response response = run_step(step, *model, flows, within(scope, name));
      for (const auto& [key, tensor] : step.outputs) {
        if (response.tensors.contains(key.value))
          flows[tensor.value] = {response.tensors.at(key.value), response.batch};
      }
    }
    Tensors outputs;
    for (const Port& port : ensemble.config.outputs) {
      const auto flow = flows.find(port.name.value);
      if (flow == flows.end()) continue;
      outputs[port.name.value] = handle(
          "Output", within(scope, port.name.value), port.dims.place, flow->second.value, [&](const ir::Tensor& tensor) {
            return adapted(tensor.dims, flow->second.batch, port.inner().value, batch.has_value());
          });
    }
    return outputs;
  }

  const Request& request_;
  ir::Builder& builder_;
};

}  // namespace

Tags tag(ir::Workspace& workspace, Ledger& ledger, const Place& place) {
  if (place.line == 0) return {};
  const std::string key =
      place.path + ':' + std::to_string(place.line) + ':' + std::to_string(place.column) + ':' + place.label;
  ledger.try_emplace(key, place);
  return workspace.tag({ir::Cause::Kind::Setting, key});
}

std::string batch_name_of(const Model& model) {
  if (!model.graph || model.config.inputs.empty()) return "batch";
  const Port& first = model.config.inputs[0];
  ir::Workspace scratch;
  const std::optional<Expr> size = model.graph->stated_size(scratch, first.name.value, first.inner().value.size());
  const bool is_named = size && symbols_of(*size).size() == 1 && size->is(symbols_of(*size)[0]);
  const std::string name = is_named ? symbols_of(*size)[0].name() : "";
  return is_named && name != first.name.value + "_dim0" ? name : "batch";
}

void send(const Request& request, const Model& model, const std::string& scope) { Server(request).send(model, scope); }

}  // namespace shapeproof::triton
