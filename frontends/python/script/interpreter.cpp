// Puts the parts of a run together.
#include "interpreter.h"

#include "../autograd/graph.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/origins.h"
#include "../eval/assignments.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/classes.h"
#include "../eval/containers.h"
#include "../eval/iteration.h"
#include "../eval/operators.h"
#include "../eval/statements.h"
#include "../eval/uncaught.h"
#include "../flow/effects.h"
#include "../flow/generators.h"
#include "../flow/junction.h"
#include "../imports/effect_table.h"
#include "../imports/lazy_imports.h"
#include "../imports/modules.h"
#include "../imports/real_api.h"
#include "../memory/capacity.h"
#include "../memory/meter.h"
#include "../native/storage.h"

namespace shapeproof::python {
namespace {

// Of the thread's 8 MiB.
constexpr ptrdiff_t kUsableStack = ptrdiff_t{3} << 20;

std::vector<const Primitive*> all_primitives() {
  std::vector<const Primitive*> all;
  for (const auto group :
       {array_primitives(),      batch_primitives(),      worker_primitives(),      call_site_primitives(),
        collection_primitives(), command_primitives(),    config_primitives(),      container_primitives(),
        conversion_primitives(), device_primitives(),     document_primitives(),    effect_primitives(),
        evaluation_primitives(), file_primitives(),       gradient_primitives(),    image_primitives(),
        iterator_primitives(),   json_primitives(),       json_survey_primitives(), math_primitives(),
        metering_primitives(),   module_primitives(),     number_primitives(),      object_primitives(),
        pickle_primitives(),     pipeline_primitives(),   reflection_primitives(),  regex_primitives(),
        rank_primitives(),       sample_primitives(),     session_primitives(),     tensor_primitives(),
        text_primitives(),       text_table_primitives(), torch_call_primitives()}) {
    for (const Primitive& primitive : group) all.push_back(&primitive);
  }
  return all;
}

void call_model(Context& in, const std::string& module, Name function) {
  call(in, get_attribute(in, in.modules.import(module), function), {});
}

/// A process that ends may leave the job's others waiting.
void finish_rank(Context& in) {
  if (in.modules.contains("_ranks")) in.gaps.follow([&] { call_model(in, "_ranks", "finish"_n); });
}

class TreeEvaluator final : public Evaluator {
 public:
  explicit TreeEvaluator(Context& in) : in_(in) {}

  Flow execute(const Node& statement) override { return python::execute(in_, statement); }
  void assign(const Node& target, Value value) override { python::assign(in_, target, value); }
  Value call(Value callee, std::initializer_list<Value> arguments) override {
    return python::call(in_, callee, arguments);
  }
  Value builtin(Name name) override { return python::builtin(in_, name); }
  std::optional<Value> find_attribute(Value owner, Name name) override {
    return python::find_attribute(in_, owner, name);
  }
  std::optional<Value> find_in_class(const Class* type, Name name) override {
    return python::find_in_class(in_, type, name);
  }
  std::vector<Value> collect(Value iterable) override { return python::collect(in_, iterable); }
  bool has_item(Value container, Value item) override { return is_true(in_, contains(in_, container, item)); }
  bool has_key(const Dict& dict, Value key) override { return value_at(in_, dict, key).has_value(); }
  void lose(std::vector<Value> roots, const Unknown* cause) override { in_.effects.lose(std::move(roots), cause); }
  ir::ValueId up_to_date(ir::ValueId id) override { return python::up_to_date(in_, id); }
  void note_stand_in(ir::ValueId id, std::span<const ir::ValueId> originals) override {
    python::note_stand_in(in_, id, originals);
  }
  void report_uncaught(const Object* exception) override {
    if (in_.exceptions.is_a(exception, "SystemExit")) finish_rank(in_);
    python::report_uncaught(in_, exception);
  }

 private:
  Context& in_;
};

struct Parts {
  Parts(Sources& sources, Host& host, ir::Builder& builder)
      : context{.budget = Budget([this](Budget::Limit limit) { gaps.give_up_at(limit); }),
                .builder = builder,
                .ledger = *host.job.ledger,
                .origins = origins,
                .gaps = gaps,
                .exceptions = exceptions,
                .evaluator = evaluator,
                .sources = sources,
                .modules = modules,
                .lazy_imports = lazy_imports,
                .real_api = real_api,
                .effect_table = effect_table,
                .graph = graph,
                .effects = effects,
                .generators = generators,
                .host = host} {}

  Context context;
  Origins origins{context.builder.workspace(), context.ledger, context.host.job.command.has_value()};
  Gaps gaps{context};
  Exceptions exceptions{context};
  TreeEvaluator evaluator{context};
  Modules modules{context, all_primitives()};
  LazyImports lazy_imports{context};
  RealApi real_api{context};
  EffectTable effect_table{context, context.host.job.effects};
  Graph graph{context};
  Effects effects{context};
  Generators generators{context};
};

/// What the launcher and Python do before the script's first line.
void prepare_start(Context& in, const launch::Command& command, const Module& main) {
  if (!command.obstacle.empty()) {
    in.gaps.report(in.heap.make_unknown(command.obstacle));
    throw Halt{};
  }
  if (!command.launcher.empty()) call_model(in, "_launchers", "start"_n);
  if (command.module.empty()) return;
  const std::string package = command.script.filename() == "__main__.py" ? command.module : parent_of(command.module);
  in.heap.store(main, "__package__"_n, in.heap.make_str(package));
  if (!package.empty()) in.modules.import(package);
}

void settle_memory(Context& in, Meter& meter, const Module& main) {
  const int64_t steps = in.budget.allowance_left();
  std::vector<Value> roots = in.modules.all();
  roots.emplace_back(&main);
  in.budget = Budget([](Budget::Limit) {});
  in.builder.set_guard(true);
  in.builder.program().memory = std::make_shared<const ir::memory::Trace>(meter.finish(roots));
  in.budget.allow(steps);
  if (in.host.job.capacity) require_room(in.builder, *in.host.job.capacity);
}

}  // namespace

void interpret(const Source& script, Sources& sources, Host& host, ir::Builder& builder, int64_t& steps) {
  Parts parts(sources, host, builder);
  Context& in = parts.context;
  in.budget.limit_stack(static_cast<const char*>(__builtin_frame_address(0)) - kUsableStack);
  const Module* main = in.modules.make_module("__main__", script);
  Frame outermost{main, main};
  const auto entered = in.stack.enter(outermost);
  // Findings need an operator to stand at.
  mark(in, "start");
  in.budget.allow(steps);
  const Deferred settle([&] {
    steps = in.budget.allowance_left();
    if (in.lazy_imports.has_unread())
      builder.program().assumptions.emplace_back("the library modules that are not used change nothing");
  });
  std::optional<Meter> meter;
  if (host.job.measures_memory || host.job.capacity) in.heap.set_watcher(host.meter = &meter.emplace(in));
  try {
    in.modules.import("builtins");
    const auto run = [&] {
      in.gaps.follow([&] {
        if (host.job.command) prepare_start(in, *host.job.command, *main);
        execute(in, script.body);
      });
      finish_rank(in);
      return Flow::Exit;
    };
    run_then(in, run, false, [&](Flow flow, const Object* uncaught) {
      if (in.generators.is_any_dropped(*main)) {
        in.gaps.report(in.heap.make_unknown("when a generator that is dropped unfinished cleans up is not followed"));
        throw Halt{};
      }
      if (uncaught) in.evaluator.report_uncaught(uncaught);
      return flow;
    });
  } catch (const Halt&) {
    // What was followed until then still counts.
    if (in.budget.steps_left() < 0) return;
  }
  if (meter) settle_memory(in, *meter, *main);
}

}  // namespace shapeproof::python
