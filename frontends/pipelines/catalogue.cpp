// Which built-in pipeline a config is for. Each is the Python file of that name in this folder.
#include <algorithm>
#include <array>

#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::pipeline {
namespace {

using config::Loader;
using config::NodePtr;
using Kind = config::Node::Kind;

/// Whether each key is written in the config. A key that a missing file might set does not count.
bool has(const NodePtr& root, std::initializer_list<std::string_view> keys) {
  return std::ranges::all_of(keys, [&](std::string_view key) {
    const size_t dot = key.rfind('.');
    const NodePtr parent = dot == std::string_view::npos ? root : config::find(root, key.substr(0, dot));
    return parent && std::ranges::any_of(parent->entries,
                                         [&](const auto& entry) { return entry.key->text == key.substr(dot + 1); });
  });
}

bool ends_with(const NodePtr& root, std::string_view key, std::string_view ending) {
  const NodePtr node = config::find(root, key);
  return node && node->kind == Kind::String && node->text.ends_with(ending);
}

bool names_transform(const config::Node::Entry& entry) {
  const std::string& key = entry.key->text;
  return (key == "_target_" || key == "class_path" || key == "target") && entry.value->kind == Kind::String &&
         entry.value->text.starts_with("torchvision.transforms.");
}

bool declares_transform(const NodePtr& node) {
  return std::ranges::any_of(node->items, declares_transform) ||
         std::ranges::any_of(node->entries, [](const auto& entry) {
           return names_transform(entry) || declares_transform(entry.value);
         });
}

bool is_read_for_transforms(const config::Node::Entry& entry) {
  const auto is_transform = [](const NodePtr& node) { return std::ranges::any_of(node->entries, names_transform); };
  return entry.key->text == "batch_size" || is_transform(entry.value) ||
         std::ranges::any_of(entry.value->items, is_transform);
}

/// NeMo resolves each of these sections as a whole.
bool is_read_by_nemo(const config::Node::Entry& entry) {
  return entry.key->key == "model" || entry.key->key == "trainer" || entry.key->key == "exp_manager";
}

/// DeepSpeed has no "auto" for these, so a launcher such as the Trainer reads the file first.
bool is_for_launcher(const NodePtr& root, const ir::DeclaredDims& dims) {
  return dims.contains("micro_batch") || dims.contains("accumulation") || ends_with(root, "train_batch_size", "auto") ||
         ends_with(root, "train_micro_batch_size_per_gpu", "auto") ||
         ends_with(root, "gradient_accumulation_steps", "auto");
}

bool is(const NodePtr& root, std::string_view key, Kind kind) {
  return has(root, {key}) && config::find(root, key)->kind == kind;
}

/// Other programs borrow the keys of transformers and DeepSpeed for their YAML, and give them rules of their own.
bool is_json(const NodePtr& root) {
  return std::ranges::any_of(root->entries, [](const auto& entry) {
    return entry.key->span.file && config::has_json_name(entry.key->span.file->path);
  });
}

/// Adapter, tokenizer and generation configs may have a `model_type` too, but they do not describe the layers.
bool is_transformers_model(const NodePtr& root) {
  if (!is_json(root) || !is(root, "model_type", Kind::String)) return false;
  const bool has_width = has(root, {"hidden_size"}) || has(root, {"n_embd"}) || has(root, {"d_model"});
  return is(root, "architectures", Kind::List) || (has_width && has(root, {"transformers_version"})) ||
         has(root, {"num_hidden_layers", "num_attention_heads"}) || has(root, {"n_positions", "n_embd"}) ||
         has(root, {"d_model", "d_kv"}) || has(root, {"d_model", "encoder_attention_heads"});
}

/// Many trainers have a `train_batch_size`, and some an `fp16` flag, so that key needs a second sign.
bool is_deepspeed(const NodePtr& root) {
  if (!is_json(root)) return false;
  const bool has_second_sign = has(root, {"steps_per_print"}) || has(root, {"wall_clock_breakdown"}) ||
                               has(root, {"fp16.enabled"}) || has(root, {"bf16.enabled"}) ||
                               has(root, {"optimizer.type", "optimizer.params"});
  return has(root, {"train_micro_batch_size_per_gpu"}) || has(root, {"zero_optimization"}) ||
         (has_second_sign && (has(root, {"train_batch_size"}) || has(root, {"gradient_accumulation_steps"})));
}

/// One of our own, whose fixes quote parts of configs.
bool is_report(const NodePtr& root) {
  if (!has(root, {"version"}) || !is(root, "files", Kind::List)) return false;
  return std::ranges::any_of(config::find(root, "files")->items,
                             [](const NodePtr& file) { return has(file, {"verdict"}); });
}

/// Whether the text has one of the words, which are separated by `|`.
bool mentions(std::string_view text, std::string_view words) {
  const size_t bar = words.find('|');
  return text.find(words.substr(0, bar)) != std::string_view::npos ||
         (bar != std::string_view::npos && mentions(text, words.substr(bar + 1)));
}

struct Builtin {
  std::string_view name;
  std::array<std::string_view, 3> telltales;  ///< A config that matches `mentions` each of these.
  bool (*matches)(const NodePtr& root);
  config::Framework framework;
};

constexpr config::Framework kNemo{"Hydra", Loader::OmegaConf, is_read_by_nemo};

constexpr auto kBuiltins = std::to_array<Builtin>({
    {"stable-audio",
     {"model_type", "sample_size", "sample_rate"},
     [](const NodePtr& root) { return has(root, {"model_type", "sample_size", "sample_rate", "model"}); },
     {"stable-audio-tools", Loader::PythonJson}},
    {"styletts2",
     {"slmadv_params"},
     [](const NodePtr& root) {
       return has(root, {"model_params.style_dim", "model_params.decoder.type", "slmadv_params"});
     },
     {"PyYAML", Loader::PyYaml}},
    {"nemo-talknet",
     {"AudioToCharWithDursF0Dataset", "n_mels"},
     [](const NodePtr& root) {
       return has(root, {"model.d_char", "model.n_mels"}) &&
              ends_with(root, "model.train_ds.dataset._target_", "AudioToCharWithDursF0Dataset");
     },
     kNemo},
    {"nemo-fastpitch",
     {"input_fft", "pitch_predictor"},
     [](const NodePtr& root) { return has(root, {"model.input_fft", "model.pitch_predictor"}); },
     kNemo},
    {"nemo-hifigan",
     {"hifigan_modules.Generator"},
     [](const NodePtr& root) { return ends_with(root, "model.generator._target_", "hifigan_modules.Generator"); },
     kNemo},
    {"piper",
     {"phoneme_id_map", "num_symbols"},
     [](const NodePtr& root) { return has(root, {"phoneme_id_map", "num_symbols", "num_speakers"}); },
     {"Piper", Loader::PythonJson}},
    {"image-transforms",
     {"torchvision.transforms."},
     declares_transform,
     {"", Loader::Unknown, is_read_for_transforms}},
    {"transformers",
     {R"("model_type")", R"("architectures"|"hidden_size"|"num_hidden_layers"|"n_embd"|"d_model")"},
     is_transformers_model,
     {"transformers", Loader::PythonJson}},
    {"deepspeed",
     {R"("train_micro_batch_size_per_gpu"|"zero_optimization"|"train_batch_size"|"gradient_accumulation_steps")",
      R"(_per_gpu"|"zero_optimization"|"steps_per_print"|"wall_clock_breakdown"|"enabled"|"params")"},
     is_deepspeed,
     {"DeepSpeed", Loader::Hjson}},
});

}  // namespace

std::vector<std::string_view> builtin_names() {
  std::vector<std::string_view> names;
  std::ranges::transform(kBuiltins, std::back_inserter(names), &Builtin::name);
  return names;
}

std::optional<std::string_view> recognise(const NodePtr& root) {
  if (is_report(root)) return std::nullopt;
  const auto* found = std::ranges::find_if(kBuiltins, [&](const Builtin& builtin) { return builtin.matches(root); });
  return found != kBuiltins.end() ? std::optional(found->name) : std::nullopt;
}

config::Loading loading_of(std::string_view builtin, const config::Document& document, const Files& files,
                           const ir::DeclaredDims& dims) {
  const auto* found = std::ranges::find(kBuiltins, builtin, &Builtin::name);
  config::Framework framework = found != kBuiltins.end() ? found->framework : config::Framework{};
  if (framework.loader == Loader::Unknown)
    framework = {document.is_composed ? "Hydra" : "OmegaConf", config::likely_loader(document), framework.reads};
  if (builtin == "deepspeed" && is_for_launcher(document.root, dims)) framework = {"the Trainer", Loader::PythonJson};
  return config::load_as(framework, document, files);
}

bool may_be_recognised(std::string_view text) {
  return std::ranges::any_of(kBuiltins, [&](const Builtin& builtin) {
    return std::ranges::all_of(builtin.telltales, [&](std::string_view words) { return mentions(text, words); });
  });
}

}  // namespace shapeproof::pipeline
