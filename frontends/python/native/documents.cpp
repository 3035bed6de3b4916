// YAML and JSON configs as Python's values.
#include "../context/decisions.h"
#include "../context/origins.h"
#include "../eval/containers.h"
#include "../eval/keys.h"
#include "../eval/operators.h"
#include "disk.h"
#include "host.h"
#include "placeholders.h"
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

/// Whether a class or a function is one of the models', and so may differ from the real one in its parts.
Value is_of_models(In /*in*/, Args args) {
  if (const auto* type = args[0].as<Class>()) return Cond(type->is_modelled);
  const auto* function = args[0].as<Function>();
  return Cond(!function || function->module->source->is_modelled);
}

constexpr auto kDocumentPrimitives = std::to_array<Primitive>({
    {"is_modelled", 1, is_of_models, kAny},
    {"parse_json_config", 1, parse_json_config},
    {"parse_yaml", 2, parse_yaml},
});

}  // namespace

std::span<const Primitive> document_primitives() { return kDocumentPrimitives; }

}  // namespace shapeproof::python
