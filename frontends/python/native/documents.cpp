// YAML, JSON configs and pickles as Python's values.
#include <bit>

#include "../context/decisions.h"
#include "../context/origins.h"
#include "../eval/attributes.h"
#include "../eval/classes.h"
#include "../eval/containers.h"
#include "../eval/keys.h"
#include "../eval/operators.h"
#include "../imports/modules.h"
#include "disk.h"
#include "host.h"
#include "placeholders.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/omegaconf.h"

namespace shapeproof::python {
namespace {

/// Those of a public file carry the tag of their key, so that a failure can point at its line. Others have the text's.
class ConfigValues {
 public:
  ConfigValues(Context& in, const Placeholders& text, std::string file)
      : in_(in), text_(text), file_(std::move(file)) {}

  Value of(const config::NodePtr& node, bool is_key = false) {
    using enum config::Node::Kind;
    in_.budget.check_stack();
    if (const auto aliased = made_.find(node); aliased != made_.end()) return aliased->second;
    const Tags tags = is_key || node->kind == Map ? Tags() : tag_for(node);
    switch (node->kind) {
      case Integer:
        return file_.empty() || is_key ? text_.value_of(*node, tags)
                                       : in_.origins.integer(cause_of(*node), node->integer);
      case List: return made_[node] = list_of(*node, tags);
      case Map: return made_[node] = dict_of(*node);
      case Unknown: break;
      default: return text_.value_of(*node, tags);
    }
    const python::Unknown* unknown = in_.heap.make_unknown(node->text);
    // Anything but a date may be refused by the loader, whether or not the program looks at it.
    return node->text.starts_with("a date") ? unknown : in_.gaps.use(unknown);
  }

 private:
  std::string cause_of(const config::Node& node) const { return file_ + ":" + node.key; }

  Tags tag_for(const config::NodePtr& node) {
    if (file_.empty()) return text_.tags();
    const std::string name = cause_of(*node);
    in_.host.job.opened_settings->emplace(name, node);
    return in_.builder.workspace().tag({ir::Cause::Kind::Setting, name});
  }

  Value list_of(const config::Node& node, Tags tags) {
    std::vector<Value> items;
    items.reserve(node.items.size());
    for (const config::NodePtr& item : node.items) items.push_back(of(item));
    return in_.heap.make_sequence(in_.types().list, std::move(items), tags);
  }

  Value dict_of(const config::Node& node) {
    const auto* dict = in_.heap.make<Dict>(in_.types().dict);
    for (const auto& [key, value] : node.entries) insert(in_, *dict, of(key, true), of(value));
    return dict;
  }

  Context& in_;
  const Placeholders& text_;
  std::string file_;
  std::map<config::NodePtr, Value> made_;
};

Value pair_of(In in, Value first, Value second) { return in.heap.make_sequence(in.types().tuple, {first, second}); }

std::string content_of(In in, Value text) {
  const Textual* textual = text_of(text);
  if (!textual) in.exceptions.refuse(text, "is neither a str nor bytes");
  return spelled_out(in, textual->text);
}

Value parse_yaml(In in, Args args) {
  try {
    const Placeholders written(in, args[0]);
    const std::string text = config::decode_text(written.text());
    in.budget.spend(std::ssize(text));
    const auto file = std::make_shared<const config::File>(in.host.disk.origin_of(text), text);
    const auto parse = is_true(in, args[1]) ? config::parse_as_omegaconf : config::parse_as_pyyaml;
    return pair_of(in, ConfigValues(in, written, file->path).of(parse(file)), {});
  } catch (const config::InvalidYaml& error) {
    return pair_of(in, {}, in.heap.make_str(error.what()));
  } catch (const ir::InputError& error) {
    in.gaps.give_up(std::string("this YAML is not read: ") + error.what());
  }
}

/// For a text that is known to be valid. None unless it is that of a public file, and short enough for a config.
Value parse_json_config(In in, Args args) {
  constexpr size_t kLongestConfig = size_t{64} << 10;
  const std::string& text = expect<Str>(in, args[0]).text.bytes;
  const std::string path = text.starts_with('{') && text.size() <= kLongestConfig ? in.host.disk.origin_of(text) : "";
  if (!config::has_json_name(path)) return {};
  try {
    const config::Document document = config::load_verbatim(in.host.job.files, path);
    in.budget.spend(std::ssize(text));
    return document.quirks.empty() ? ConfigValues(in, Placeholders(in, args[0]), path).of(document.root) : Value();
  } catch (const ir::InputError&) {
    return {};
  }
}

class PickledValues {
 public:
  explicit PickledValues(Context& in) : in_(in) {}

  Value of(const data::Pickled* pickled) {
    using Type = data::Pickled::Type;
    in_.budget.check_stack();
    in_.budget.spend(1);
    if (const auto shared = made_.find(pickled); shared != made_.end()) return shared->second;
    switch (pickled->type) {
      case Type::None: return {};
      case Type::Bool: return Cond(pickled->integer != 0);
      case Type::Integer: return Expr(pickled->integer);
      case Type::Float: return Float{std::bit_cast<double>(pickled->integer)};
      case Type::Text: return made_[pickled] = str_of(pickled->text);
      case Type::Bytes: return made_[pickled] = in_.heap.make_bytes(Text{std::string(pickled->text)});
      case Type::Sequence:
      case Type::Dict: return container_of(*pickled);
      default: return in_.heap.make_unknown("only plain data is read from a pickle");
    }
  }

 private:
  Value str_of(std::string_view text) {
    if (config::first_invalid_byte(text) != std::string_view::npos) throw ir::InputError("its pickle is damaged");
    return in_.heap.make_str(std::string(text));
  }

  Value container_of(const data::Pickled& pickled) {
    const std::vector<data::Pickled*>& items = pickled.items;
    in_.budget.limit_items(std::ssize(items));
    const Value home = pickled.text == "OrderedDict" ? in_.modules.import("collections") : in_.stack.builtins();
    const Value type = get_attribute(in_, home, Name(std::string(pickled.text)));
    const Value container = made_[&pickled] = allocate(in_, &expect<Class>(in_, type));
    const bool has_values = pickled.type == data::Pickled::Type::Dict;
    for (size_t at = 0; at < items.size(); at += has_values ? 2 : 1) {
      const Value item = of(items[at]);
      const auto* dict = container.as<Dict>();
      dict ? insert(in_, *dict, item, has_values ? of(items[at + 1]) : Value())
           : in_.heap.append(*container.as<Sequence>(), item);
    }
    return container;
  }

  Context& in_;
  std::unordered_map<const data::Pickled*, Value> made_;
};

Value parse_pickle(In in, Args args) {
  const std::string bytes = content_of(in, args[0]);
  try {
    const data::Pickle pickle = data::unpickle(bytes);
    in.budget.spend(static_cast<int64_t>(pickle.size));
    return pair_of(in, PickledValues(in).of(pickle.root), Expr(static_cast<int64_t>(pickle.size)));
  } catch (const ir::InputError&) {
    in.budget.spend(std::ssize(bytes));
    in.gaps.give_up("this pickle is damaged, or holds more than plain data");
  }
}

/// The default of `weights_only` changed in PyTorch 2.6.
Value may_load_any_pickle(In in, Args /*none*/) {
  const auto is_older = [](catalogue::Series series) { return series < catalogue::Series(2, 6); };
  return Cond(std::ranges::any_of(in.sources.torch_releases(), is_older));
}

/// Whether a class or a function is one of the models', and so may differ from the real one in its parts.
Value is_of_models(In /*in*/, Args args) {
  if (const auto* type = args[0].as<Class>()) return Cond(type->is_modelled);
  const auto* function = args[0].as<Function>();
  return Cond(!function || function->module->source->is_modelled);
}

constexpr auto kDocumentPrimitives = std::to_array<Primitive>({
    {"is_modelled", 1, is_of_models, kAny},
    {"may_load_any_pickle", 0, may_load_any_pickle},
    {"parse_json_config", 1, parse_json_config},
    {"parse_pickle", 1, parse_pickle},
    {"parse_yaml", 2, parse_yaml},
});

}  // namespace

std::span<const Primitive> document_primitives() { return kDocumentPrimitives; }

}  // namespace shapeproof::python
