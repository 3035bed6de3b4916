// The config as Python values. Each carries the tag of its key, and a varied one is symbolic.
#include "../context/decisions.h"
#include "../context/gaps.h"
#include "../eval/classes.h"
#include "../eval/containers.h"
#include "../eval/operators.h"
#include "../flow/effects.h"
#include "../imports/lazy_imports.h"
#include "host.h"
#include "placeholders.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/omegaconf.h"
#include "shapeproof/frontends/onnx.h"

namespace shapeproof::python {
namespace {

using ConfigKind = config::Node::Kind;

class Converter {
 public:
  Converter(Context& in, const Class* section, const Class* wary_section)
      : in_(in), workspace_(in.builder.workspace()), section_(section), wary_section_(wary_section) {}

  Value convert(const config::Node& node) {
    in_.budget.check_stack();
    const Tags tags = workspace_.tag({ir::Cause::Kind::Setting, node.key});
    if (std::ranges::any_of(node.operands, [&](const config::NodePtr& operand) { return is_varied(*operand); }))
      return recomputed(node);
    switch (node.kind) {
      case ConfigKind::Null: return {};
      case ConfigKind::Bool: return Cond(node.integer != 0).with_tags(tags);
      case ConfigKind::Integer:
        return varied(node)
            .value_or(node.integer)
            .with_tags(node.operands.empty() || !is_arithmetic(node) ? tags : operand_tags(node));
      case ConfigKind::Float: return Float{node.real, nullptr, tags};
      case ConfigKind::String: return tagged(in_.heap.make_str(node.text), tags);
      case ConfigKind::List: return tagged(list(node, tags), tags);
      case ConfigKind::Map: return tagged(mapping(node), tags);
      case ConfigKind::Unknown: break;
    }
    if (is_unreadable(node)) {
      return tagged(in_.heap.make_unknown(config::why_unreadable(node), {.is_unreadable = true}), tags);
    }
    const std::string what = node.key.empty() ? "the config" : "the value of " + node.key;
    return tagged(in_.heap.make_unknown(what + " is unknown: " + node.text), tags);
  }

 private:
  Value tagged(const Object* object, Tags tags) {
    in_.heap.set(*object, &Object::tags, tags);
    return object;
  }

  bool is_unreadable(const config::Node& node) const { return node.is_dangling && in_.host.job.dangling_raises; }

  static bool is_arithmetic(const config::Node& node) { return node.resolver == "multiply" || node.resolver == "sum"; }

  Tags operand_tags(const config::Node& node) {
    Tags tags;
    for (const config::NodePtr& operand : node.operands) tags |= convert(*operand).tags();
    return tags;
  }

  const pipeline::Varied* find_varied(const config::Node& node) const {
    const std::vector<pipeline::Varied>& all = in_.host.job.varied;
    const auto found = std::ranges::find(all, &node, [](const pipeline::Varied& varied) { return varied.node.get(); });
    return found != all.end() ? &*found : nullptr;
  }

  bool is_varied(const config::Node& node) const {
    const auto has_varied = [&](const config::NodePtr& part) { return is_varied(*part); };
    return !in_.host.job.varied.empty() && (find_varied(node) || std::ranges::any_of(node.operands, has_varied));
  }

  std::optional<Expr> varied(const config::Node& node) {
    const pipeline::Varied* found = find_varied(node);
    return found ? std::optional<Expr>(workspace_.dim(found->name).symbol) : std::nullopt;
  }

  Value recomputed(const config::Node& node) {
    if (!is_arithmetic(node) || node.operands.size() != 2)
      return in_.heap.make_unknown(node.key + " is computed from a value that varies, in a way that is not modelled");
    return binary(in_, node.resolver == "sum" ? Operator::Add : Operator::Multiply, convert(*node.operands[0]),
                  convert(*node.operands[1]));
  }

  /// A varied length cuts the list short, or repeats its last item.
  const Sequence* list(const config::Node& node, Tags tags) {
    const Sequence* sequence = in_.heap.make_sequence(in_.types().list, {});
    for (const config::NodePtr& item : node.items) in_.heap.append(*sequence, convert(*item));
    in_.heap.set(*sequence, &Sequence::length, varied(node));
    std::vector<Expr> repeats;
    for (int64_t at = 0; sequence->length && at < std::ssize(node.items); ++at) {
      const Expr rest = max(sequence->length->with_tags(tags) - at, 0);
      repeats.push_back(at + 1 == std::ssize(node.items) ? rest : min(rest, 1));
    }
    in_.heap.set(*sequence, &Sequence::repeats, std::move(repeats));
    return sequence;
  }

  const Dict* mapping(const config::Node& node) {
    const bool may_raise =
        std::ranges::any_of(node.entries, [&](const auto& entry) { return is_unreadable(*entry.value); });
    const auto* dict = in_.heap.make<Dict>(may_raise ? wary_section_ : section_);
    for (const auto& [key, value] : node.entries) {
      Value name = key->kind == ConfigKind::Unknown ? in_.heap.make_str(key->text) : convert(*key);
      if (name.object()) tagged(name.object(), {});
      insert(in_, *dict, name, convert(*value));
    }
    if (node.rest) in_.heap.set(*dict, &Dict::rest, convert(*node.rest).unknown());
    return dict;
  }

  Context& in_;
  ir::Workspace& workspace_;
  const Class* section_;
  const Class* wary_section_;
};

Value load_config(Context& in, const Arguments& args) {
  const auto& section = expect<Class>(in, args[0]);
  const config::NodePtr& root = in.host.job.config;
  return root ? Converter(in, &section, &expect<Class>(in, args[1])).convert(*root) : allocate(in, &section);
}

/// The value itself, unless reading it from a config raises.
Value read_setting(Context& in, const Arguments& args) {
  const auto* unknown = args[0].as<Unknown>();
  return unknown && unknown->is_unreadable ? in.gaps.use(unknown) : args[0];
}

/// For each input of the graph beside the config, the rows of the table that it indexes, or None.
Value graph_inputs(Context& in, const Arguments& /*none*/) {
  std::filesystem::path path = in.host.job.path;
  const Files& files = in.host.job.files;
  if (path.replace_extension().extension() != ".onnx" || !files.is_file(path)) return {};
  const auto* inputs = in.heap.make<Dict>(in.types().dict);
  try {
    for (const onnx::Input& input : onnx::inputs_of(files, path))
      insert(in, *inputs, in.heap.make_str(input.name), input.table_rows ? Value(Expr(*input.table_rows)) : Value());
  } catch (const ir::InputError& error) {
    in.gaps.give_up(path.filename().string() + " cannot be read: " + error.what());
  }
  return inputs;
}

Value tuple_of(Context& in, std::vector<Value> items) {
  return in.heap.make_sequence(in.types().tuple, std::move(items));
}

Value is_interpolation(Context& in, const Arguments& args) {
  const auto* str = args[0].as<Str>();
  if (!str) return Cond(false);
  in.budget.pay_for_text(str->text.bytes.size(), Pass::Read);
  return Cond(find_text(str->text.bytes, "${") != std::string_view::npos);
}

Value to_value(Context& in, const config::Expression& expression, const Placeholders& written) {
  constexpr std::array kForms{"literal", "text", "reference", "call", "list", "map"};
  std::vector<Value> items{in.heap.make_str(kForms.at(static_cast<size_t>(expression.form)))};
  if (expression.literal) items.push_back(written.value_of(*expression.literal, written.tags()));
  for (const config::Expression& part : expression.parts) items.push_back(to_value(in, part, written));
  return tuple_of(in, std::move(items));
}

Value parse_interpolation(Context& in, const Arguments& args) {
  const Placeholders written(in, args[0]);
  in.budget.spend(std::ssize(written.text()));
  try {
    const auto parse = is_true(in, args[1]) ? config::parse_argument : config::parse_interpolation;
    return to_value(in, parse(written.text()), written);
  } catch (const config::Malformed&) {
    return {};
  } catch (const config::Unresolvable& limit) {
    in.gaps.give_up(limit.what());
  }
}

Value with_origin(Context& in, const Arguments& args) {
  const auto& list = expect<Sequence>(in, args[0]);
  in.heap.set(list, &Object::tags, list.tags | args[1].tags());
  return args[0];
}

Value may_lack_registration(Context& in, const Arguments& /*none*/) {
  return Cond(in.effects.may_have_happened("something is registered") || in.lazy_imports.has_unread());
}

Value package_header(Context& in, const Arguments& args) {
  const std::optional<std::string> package = config::package_header(bytes_of(in, args[0]));
  return package ? Value(in.heap.make_str(*package)) : Value();
}

Value to_value(Context& in, const data::WeightGroup& group) {
  std::vector<Value> shape;
  shape.reserve(group.shape.size());
  for (const int64_t size : group.shape) shape.emplace_back(Expr(size));
  const auto* files = in.heap.make<Dict>(in.types().dict);
  for (const auto& [layer, file] : group.files) insert(in, *files, Expr(layer), in.heap.make_str(file));
  return tuple_of(in, {in.heap.make_str(group.pattern), in.heap.make_str(group.dtype), tuple_of(in, std::move(shape)),
                       Expr(group.experts), files});
}

Value to_value(Context& in, const data::Fault& fault) {
  constexpr std::array kKinds{"unavailable", "damaged", "cut short", "unsupported"};
  const std::string kind = kKinds.at(static_cast<size_t>(fault.kind));
  return tuple_of(in, {in.heap.make_str(kind), in.heap.make_str(fault.file), in.heap.make_str(fault.reason)});
}

/// The name, the groups and the faults of the checkpoint beside the config, or None.
Value stored_weights(Context& in, const Arguments& /*none*/) {
  // A user's script could print the names in a private checkpoint.
  if (!in.stack.site().path.empty()) in.gaps.give_up("only the built-in pipeline reads a checkpoint");
  const std::optional<data::Checkpoint> checkpoint = data::checkpoint_beside(in.host.job.files, in.host.job.path);
  if (!checkpoint) return {};
  const auto all = [&](const auto& parts) {
    const Sequence* list = in.heap.make_sequence(in.types().list, {});
    for (const auto& part : parts) in.heap.append(*list, to_value(in, part));
    return list;
  };
  return tuple_of(in, {in.heap.make_str(checkpoint->name), all(checkpoint->groups), all(checkpoint->faults)});
}

constexpr auto kConfigPrimitives = std::to_array<Primitive>({
    {"graph_inputs", 0, graph_inputs},
    {"is_interpolation", 1, is_interpolation, kAny},
    {"load_config", 2, load_config},
    {"may_lack_registration", 0, may_lack_registration},
    {"package_header", 1, package_header},
    {"parse_interpolation", 2, parse_interpolation},
    {"read_setting", 1, read_setting, kAny},
    {"stored_weights", 0, stored_weights},
    {"with_origin", 2, with_origin},
});

}  // namespace

std::span<const Primitive> config_primitives() { return kConfigPrimitives; }

}  // namespace shapeproof::python
