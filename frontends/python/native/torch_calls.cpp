// PyTorch's operators as Python's functions and methods, made from their schemas.
#include "../context/decisions.h"
#include "../eval/attributes.h"
#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../flow/branches.h"
#include "../flow/effects.h"
#include "autocast.h"
#include "default_type.h"
#include "devices.h"
#include "metering.h"
#include "overloads.h"
#include "recording.h"
#include "shapeproof/ir/aten/derivation.h"
#include "shapeproof/ir/aten/draws.h"
#include "shapeproof/ir/aten/operators.h"
#include "shapeproof/ir/contents.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

namespace aten = ir::aten;

/// Which function a Native is, as the one number that it holds.
struct Entry {
  static constexpr int64_t kSpaces = 8;

  size_t position;  ///< In `all_overloads()`.
  aten::Space space;
  bool is_special;  ///< It answers NotImplemented to what it does not take, as `__add__` does.

  static Entry of(int64_t key) {
    return {static_cast<size_t>(key / 2 / kSpaces), static_cast<aten::Space>(key / 2 % kSpaces), key % 2 != 0};
  }
  int64_t key() const {
    return (static_cast<int64_t>(position) * kSpaces + static_cast<int64_t>(space)) * 2 + (is_special ? 1 : 0);
  }
  const aten::Overloads& overloads() const { return *aten::all_overloads()[position]; }
};

/// A call as the IR has it.
class Lowering {
 public:
  Lowering(In in, const Match& match)
      : in_(in),
        call_(std::make_shared<ir::Call>(match.schema->owner->qualified_name(), in.stack.site(), ir::Dialect::Torch)) {
    call_->schema = match.schema;
    for (size_t at = 0; at < match.values.size(); ++at) {
      if (!match.values[at].is_none()) add(at, match.schema->parameters[at], match.values[at]);
    }
  }

  std::vector<ir::ValueId> run() {
    const size_t gaps_before = in_.builder.program().gaps.size();
    std::vector<ir::ValueId> outputs;
    run_checked(in_, [&] { outputs = aten::apply(in_.builder, call_, inputs_); });
    if (in_.builder.program().gaps.size() > gaps_before)
      in_.gaps.use(in_.heap.make_unknown("an operator may fail", {.is_reported = true}));
    for (const ir::ValueId id : outputs) note_result(in_, id);
    return outputs;
  }

  /// The object that was passed, if that is the result.
  Value result(ir::ValueId id) const {
    const aten::Derivation* derivation = in_.builder.program().values[id].derivation.get();
    const auto passed =
        derivation && derivation->is_source ? std::ranges::find(inputs_, derivation->source) : inputs_.end();
    return passed != inputs_.end() ? given_[passed - inputs_.begin()] : tensor_of(in_, id);
  }

 private:
  void add(size_t at, const aten::Parameter& parameter, Value value) {
    using enum aten::Kind;
    switch (parameter.kind) {
      case Tensors: return add_runs(at, *value.as<Sequence>());
      case Integers: return add_input({at}, value, define_constant(integers(value, parameter.length)));
      case Scalars:
      case Floats: return add_input({at}, value, define_constant(numbers(value, parameter.kind == Floats)));
      case Layout:
        if (std::get<std::string>(attribute_of(in_, value)) != "strided")
          in_.gaps.give_up("sparse tensors are not modelled");
        return;
      case Text:
      case ElementType:
      case MemoryFormat: return void(call_->attributes.emplace_back(parameter.name, attribute_of(in_, value)));
      case AxisName:
      case AxisNames: return void(call_->attributes.emplace_back(parameter.name, "name"));
      case Device:
      case Generator:
      case Other: return;
      case Integer:
      case Size: value = drawn_integer(value).value_or(value); break;
      default: break;
    }
    if (parameter.name != "pin_memory" && parameter.name != "requires_grad")
      add_input({at}, value, value.as<python::Tensor>() ? current_id(in_, value) : define_constant(number(value)));
  }

  /// A tensor that holds a draw is passed as its number, so that a replay can be given the one that fails.
  std::optional<Value> drawn_integer(Value value) {
    if (!value.as<Tensor>()) return std::nullopt;
    const ir::Tensor& tensor = described_tensor(in_, value);
    if (tensor.type != ir::DType::Int64 || tensor.contents.elements.size() != 1) return std::nullopt;
    const Expr element = std::get<Expr>(tensor.contents.elements[0]);
    return aten::recognize_draws(in_.builder, element) ? std::optional<Value>(element) : std::nullopt;
  }

  void add_input(ir::Operand operand, Value value, ir::ValueId id) {
    call_->operands.push_back(operand);
    given_.push_back(value);
    inputs_.push_back(id);
  }

  void add_runs(size_t at, const Sequence& list) {
    for (size_t next = 0; next < list.items.size(); ++next) {
      const Value item = list.items[next];
      const Expr count = (list.repeats.empty() ? 1 : list.repeats[next]).also_from(list.tags);
      if (decide(in_, count > 0)) add_input({at, count}, item, item.is_none() ? ir::kAbsent : current_id(in_, item));
    }
  }

  ir::ValueId define_constant(const ir::Tensor& tensor) {
    static const auto constant = std::make_shared<const ir::Call>("Constant", ir::Site{}, ir::Dialect::Torch);
    return in_.builder.define(constant, {}, 1, [&] { return std::vector<ir::Value>{tensor}; })[0];
  }

  ir::Tensor number(Value value) {
    if (value.unknown()) return {ir::DType::Float32, {}, {}, ir::Source::Data};
    in_.builder.program().causes |= value.tags();
    if (const std::optional<Expr> whole = value.whole())
      return ir::integer_scalar(*whole, value.boolean() ? ir::DType::Bool : ir::DType::Int64);
    return {.type = ir::DType::Float32, .contents = {.elements = {real_of(in_, value)}}, .causes = value.tags()};
  }

  ir::Tensor integers(Value value, size_t length) {
    in_.builder.program().causes |= value.tags();
    ir::Shape sizes;
    for (const Value& item : value.as<Sequence>() ? collect(in_, value) : std::vector(length, value)) {
      // The operator refuses it, with the tags that say where it came from.
      if (item.real() || item.unknown() || item.as<Str>())
        return {.type = item.as<Str>() ? ir::DType::String : ir::DType::Float32, .dims = {1}, .causes = item.tags()};
      sizes.push_back(index_of(in_, item));
    }
    in_.builder.program().causes |= ir::tags_of(sizes);
    return ir::integer_vector(sizes);
  }

  ir::Tensor numbers(Value value, bool are_floats) {
    std::vector<Value> items = collect(in_, value);
    for (Value& item : items) item = item.as<Tensor>() ? call(in_, get_attribute(in_, item, "item"_n), {}) : item;
    if (!are_floats && std::ranges::all_of(items, [](const Value& item) { return item.whole().has_value(); }))
      return integers(in_.heap.make_sequence(in_.types().tuple, items), 0);
    ir::Tensor floats{ir::DType::Float32, {std::ssize(items)}};
    for (const Value& item : items) {
      if (item.unknown()) return {ir::DType::Float32, floats.dims, {}, ir::Source::Data};
      floats.contents.elements.emplace_back(real_of(in_, item));
      floats.causes |= item.tags();
    }
    in_.builder.program().causes |= floats.causes;
    return floats;
  }

  In in_;
  std::shared_ptr<ir::Call> call_;
  std::vector<ir::ValueId> inputs_;
  std::vector<Value> given_;  // for each input
};

/// The tensors that a call writes its results into.
std::vector<const Tensor*> targets_of(const Match& match) {
  std::vector<const Tensor*> targets;
  for (size_t at = 0; at < match.values.size(); ++at) {
    const aten::Parameter& parameter = match.schema->parameters[at];
    const bool is_self = parameter.name == "self" && match.schema->owner->form() == aten::Form::InPlace;
    if ((is_self || parameter.kind == aten::Kind::Out) && match.values[at].as<Tensor>())
      targets.push_back(match.values[at].as<Tensor>());
  }
  return targets;
}

/// The IR has a tensor without axes for a number or a dtype.
Value as_declared(In in, const aten::Parameter& declared, Value tensor) {
  if (declared.kind == aten::Kind::Tensor) return tensor;
  if (declared.kind == aten::Kind::ElementType) return get_attribute(in, tensor, "dtype"_n);
  return call(in, get_attribute(in, tensor, "item"_n), {});
}

Value packed(In in, const aten::Schema& schema, std::span<const Value> results) {
  std::vector<Value> values;
  std::vector<Value> names;
  for (const aten::Parameter& declared : schema.results) {
    const bool is_list = declared.kind == aten::Kind::Tensors;
    values.push_back(is_list ? in.heap.make_sequence(in.types().tuple, {results.begin(), results.end()})
                             : as_declared(in, declared, results[0]));
    results = results.subspan(is_list ? results.size() : 1);
    if (schema.results.size() > 1 && !declared.name.empty())
      names.emplace_back(in.heap.make_str(std::string(declared.name)));
  }
  if (values.size() <= 1) return values.empty() ? Value() : values[0];
  const Value tuple = in.heap.make_sequence(in.types().tuple, std::move(values));
  if (names.empty()) return tuple;
  return call(in, get_attribute(in, in.host.tensor_class, "_with_fields"_n),
              {tuple, in.heap.make_sequence(in.types().tuple, std::move(names))});
}

/// Training writes into the running statistics of a normalization, though no schema says so.
void update_statistics(In in, const Match& match) {
  const aten::Schema& schema = *match.schema;
  const std::optional<size_t> mean = schema.position_of("running_mean");
  if (!mean) return;
  // The variance and the flag of training come next.
  if (const Cond* trains = match.values.at(*mean + 2).boolean(); trains && trains->is_false()) return;
  for (const Value statistic : {match.values[*mean], match.values[*mean + 1]}) {
    if (statistic.as<Tensor>() && is_anything_known(in, current_id(in, statistic)))
      forget_elements(in, *statistic.as<Tensor>());
  }
}

Value run_operator(In in, const Match& match, bool is_internal) {
  const aten::Schema& schema = *match.schema;
  Lowering lowering(in, match);
  std::vector<Value> results;
  for (const ir::ValueId id : lowering.run()) results.push_back(lowering.result(id));
  if (results.size() == 1 && results[0].unknown()) {
    if (schema.owner->name() == "view" && schema.position_of("dtype")) note_recast(in, match.values[0]);
    in.gaps.give_up(results[0].unknown());
  }
  if (results.size() < schema.results.size() && schema.results.back().kind != aten::Kind::Tensors) {
    const Unknown* rest =
        in.heap.make_unknown("not all the results of " + std::string(schema.owner->name()) + "() are modelled");
    if (!targets_of(match).empty()) in.gaps.give_up(rest);
    results.resize(schema.results.size(), rest);
  }

  const bool changes_only_view =
      schema.owner->form() == aten::Form::InPlace && schema.owner->row()->memory == aten::Memory::View;
  const std::vector<const Tensor*> targets = targets_of(match);
  settle_devices(in, match, results, is_internal);
  record(in, match, results, targets);
  if (in.host.meter) meter_operator(in, match, results, targets);
  size_t next = 0;
  for (const Tensor* target : targets) {
    const Value result = std::exchange(results.at(next++), target);
    if (result.object() != target) changes_only_view ? rebind(in, *target, result) : write_into(in, *target, result);
  }
  update_statistics(in, match);
  for (Value& result : results) result = targets.empty() ? in_default_type(in, match, result) : result;
  if (const std::optional<size_t> at = schema.position_of("requires_grad"); at && !match.values[*at].is_none())
    call(in, get_attribute(in, results.at(0), "requires_grad_"_n), {match.values[*at]});
  return packed(in, schema, results);
}

/// The first argument is the key of an Entry.
Value call_operator(In in, Args keyed) {
  in.budget.spend(20);
  const Entry entry = Entry::of(keyed[0].integer()->offset());
  const Arguments args{{keyed.positional.begin() + 1, keyed.positional.end()}, keyed.keywords};
  Value result;
  const Unknown* cause = in.gaps.follow([&] {
    const Resolution found = resolve(in, entry.overloads(), entry.space, args);
    if (const auto* match = std::get_if<Match>(&found)) {
      return void(result = retrying(in, [&] {
                    std::optional<Match> converted = with_default_type(in, *match);
                    if (!converted) converted = under_autocast(in, *match);
                    return run_operator(in, converted ? *converted : *match, entry.space == aten::Space::Internal);
                  }));
    }
    if (const auto* unknown = std::get_if<const Unknown*>(&found)) in.gaps.give_up(*unknown);
    if (entry.is_special) return void(result = builtin(in, "NotImplemented"_n));
    if (const auto* undecided = std::get_if<Undecided>(&found)) in.gaps.give_up(undecided->reason);
    const auto& mismatch = std::get<Mismatch>(found);
    in.exceptions.raise(in.exceptions.make("TypeError"_n, in.heap.make_str(mismatch.message)), mismatch.causes);
  });
  if (!cause) return result;
  if (const auto* viewed = args.size() > 0 ? args[0].as<Tensor>() : nullptr;
      viewed && entry.overloads().row()->memory == aten::Memory::View)
    forget_values(in, *viewed);
  if (entry.overloads().form() == aten::Form::InPlace && args.size() > 0) in.effects.lose({args[0]}, cause);
  for (const auto& [keyword, value] : args.keywords) {
    if (keyword == "out"_n || (keyword == "input"_n && entry.overloads().form() == aten::Form::InPlace))
      in.effects.lose({value}, cause);
  }
  return cause;
}

Value function_for(In in, const Entry& entry) {
  static constexpr Primitive kCall{"operator", 1, call_operator, Primitive::kTakesUnknown | Primitive::kTakesKeywords};
  return in.heap.make<Native>(in.types().function, [&](Native& fresh) {
    fresh.primitive = &kCall;
    fresh.key = entry.key();
    fresh.is_method = entry.space == aten::Space::Tensor;
    fresh.held_as = Name(entry.overloads().name());
  });
}

/// `operator(space, name, is_special=False)`: None unless the operator is there and has a row.
Value find_function(In in, Args args) {
  const std::string& space_name = bytes_of(in, args[0]);
  const aten::Space space = aten::space_named(space_name).value_or(aten::Space::Internal);
  const bool has_prefix = space == aten::Space::Linalg || space == aten::Space::Fft || space == aten::Space::Special;
  const aten::Overloads* overloads = aten::find_overloads((has_prefix ? space_name + "_" : "") + bytes_of(in, args[1]));
  if (!overloads || !overloads->row() || !overloads->is_in(space)) return {};
  const auto all = aten::all_overloads();
  const auto position = std::ranges::lower_bound(all, overloads->name(), {}, &aten::Overloads::name) - all.begin();
  const Entry entry{static_cast<size_t>(position), space, args.size() > 2};
  const auto [known, is_new] = in.host.operators.try_emplace(entry.key());
  if (is_new) known->second = function_for(in, entry);
  return known->second;
}

/// Makes a class that of all results, and gives it each method that it does not define itself.
Value register_tensor(In in, Args args) {
  const auto& type = expect<Class>(in, args[0]);
  in.host.tensor_class = &type;
  const auto all = aten::all_overloads();
  for (size_t position = 0; position < all.size(); ++position) {
    if (!all[position]->row() || !all[position]->is_in(aten::Space::Tensor)) continue;
    const Value method = function_for(in, {position, aten::Space::Tensor, all[position]->name().starts_with("__")});
    if (!type.attributes.find(method.object()->held_as)) in.heap.store(type, method.object()->held_as, method);
  }
  return args[0];
}

constexpr auto kTorchCallPrimitives = std::to_array<Primitive>({
    {"operator", 2, find_function},
    {"register_tensor", 1, register_tensor},
});

}  // namespace

std::span<const Primitive> torch_call_primitives() { return kTorchCallPrimitives; }

}  // namespace shapeproof::python
