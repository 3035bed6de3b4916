#include "config.h"

#include <algorithm>
#include <array>

#include "fields.h"

namespace shapeproof::triton {
namespace {

using enum ir::DType;
using NamedType = std::pair<std::string_view, ir::DType>;

Port as_port(const Field& message) {
  Port port{text_at(message, "name"), type_at(message), dims_at(message, "dims")};
  if (const Field* reshape = find(message, "reshape")) port.reshape = dims_at(*reshape, "shape");
  port.is_optional = flag_at(message, "optional");
  port.is_ragged = flag_at(message, "allow_ragged_batch");
  const Name format = text_at(message, "format");
  port.is_image = {format.value == "FORMAT_NCHW" || format.value == "FORMAT_NHWC", format.place};
  port.needs_tensorrt = flag_at(message, "is_shape_tensor");
  if (!port.needs_tensorrt.value) port.needs_tensorrt = flag_at(message, "is_non_linear_format_io");
  return port;
}

BatchTensor as_batch_tensor(const Field& message) {
  return {message.place, read_all(message, "target_name", as_name), read_all(message, "source_input", as_name),
          type_at(message)};
}

/// The type is unknown unless the control gives a false and a true value of one type, or is an ID with its own.
Written<ir::DType> control_type(const Field& control) {
  constexpr auto kPairs =
      std::to_array<NamedType>({{"int32_false_true", Int32}, {"fp32_false_true", Float32}, {"bool_false_true", Bool}});
  if (text_at(control, "kind").value == "CONTROL_SEQUENCE_CORRID") return type_at(control);
  Written<ir::DType> type{Unknown, control.place};
  size_t values = 0;
  for (const auto& [name, meant] : kPairs) {
    values += all(control, name).size();
    if (all(control, name).size() == 2) type.value = meant;
  }
  return values == 2 ? type : Written<ir::DType>{Unknown, control.place};
}

void read_sequence_batching(const Field& message, Config& config) {
  if (const Field* oldest = find(message, "oldest"))
    config.preferred_batches = read_all(*oldest, "preferred_batch_size", as_integer);
  for (const Field* input : all(message, "control_input")) {
    const Name name = text_at(*input, "name");
    for (const Field* control : all(*input, "control"))
      config.controls.push_back({name, control_type(*control), {{1}, name.place}});
  }
  config.states = read_all(message, "state", [](const Field& state) {
    return State{{text_at(state, "input_name"), type_at(state), dims_at(state, "dims")}, text_at(state, "output_name")};
  });
}

/// As in any protobuf map, the last entry for a key wins.
Step::Map map_at(const Field& message, std::string_view name) {
  Step::Map map;
  for (const Field* entry : all(message, name)) {
    const Name key = text_at(*entry, "key");
    std::erase_if(map, [&](const auto& earlier) { return earlier.first.value == key.value; });
    map.emplace_back(key, text_at(*entry, "value"));
  }
  return map;
}

Step as_step(const Field& message) {
  return {text_at(message, "model_name"), integer_at(message, "model_version"), map_at(message, "input_map"),
          map_at(message, "output_map")};
}

Warmup as_warmup(const Field& message) {
  Warmup sample{text_at(message, "name"), integer_at(message, "batch_size"), {}};
  for (const Field* entry : all(message, "inputs")) {
    const Field tensor = message_at(*entry, "value");
    Warmup::Input input{{text_at(*entry, "key"), type_at(tensor), dims_at(tensor, "dims")}};
    if (const Field* file = find(tensor, "input_data_file")) input.file = as_name(*file);
    input.has_data = input.file || find(tensor, "zero_data") || find(tensor, "random_data");
    std::erase_if(sample.inputs, [&](const auto& earlier) { return earlier.port.name.value == input.port.name.value; });
    sample.inputs.push_back(std::move(input));
  }
  return sample;
}

/// The server passes over a sample without a batch_size, and does not warm up a passive instance.
std::vector<Warmup> warmups_in(const Field& root) {
  const std::vector<const Field*> groups = all(root, "instance_group");
  const auto is_passive = [](const Field* group) { return flag_at(*group, "passive").value; };
  if (!groups.empty() && std::ranges::all_of(groups, is_passive)) return {};
  std::vector<Warmup> samples = read_all(root, "model_warmup", as_warmup);
  std::erase_if(samples, [](const Warmup& sample) { return sample.batch.value <= 0; });
  return samples;
}

VersionPolicy as_policy(const Field& message) {
  VersionPolicy policy{message.place, std::nullopt};
  if (const Field* latest = find(message, "latest")) policy.latest = integer_at(*latest, "num_versions").value;
  if (const Field* specific = find(message, "specific")) policy.specific = dims_at(*specific, "versions").value;
  return policy;
}

std::vector<std::string> words_between(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos; at += words.back().size())
    words.emplace_back(text.substr(at, text.find_first_of(separators, at) - at));
  return words;
}

/// Replaces a scalar, or a list of scalars, that the file has. Says whether there is one at that key.
bool apply_override(Field& message, std::span<const std::string> key, const std::vector<std::string>& values) {
  const std::vector<const Field*> named = key.empty() ? std::vector<const Field*>{} : all(message, key[0]);
  const std::optional<int64_t> index = key.size() > 1 ? integer_in(key[1]) : std::nullopt;
  if (index.value_or(0) < 0 || index.value_or(0) >= std::ssize(named)) return false;
  const auto first = message.fields.begin() + (named[index.value_or(0)] - message.fields.data());
  const std::span<const std::string> rest = key.subspan(index ? 2 : 1);
  if (!rest.empty()) return apply_override(*first, rest, values);
  if (!first->fields.empty()) return false;
  std::vector<Field> replacements;
  replacements.reserve(values.size());
  for (const std::string& value : values) replacements.push_back({first->name, first->place, value});
  const auto gap = message.fields.erase(first, first + (index ? 1 : std::ssize(named)));
  message.fields.insert(gap, replacements.begin(), replacements.end());
  return true;
}

}  // namespace

Dims Config::full(Dims dims) const {
  if (batches()) dims.insert(dims.begin(), kAny);
  return dims;
}

Config read_config(const Files& files, const std::string& path, const std::vector<std::string>& overrides) {
  const Bytes bytes = files.bytes(path);
  Parsed parsed = parse_text_format(path, config::decode_text(bytes.view()));
  Field& root = parsed.root;
  Config config;
  config.encoding = config::encoding_of(bytes.view());
  config.is_blank = root.fields.empty();
  if (!find(root, "max_batch_size")) root.fields.push_back({"max_batch_size", {}, "0"});
  for (const std::string& override : overrides) {
    const std::string key = override.substr(0, override.find('='));
    const std::string value = override.substr(key.size());
    if (!apply_override(root, words_between(key, "+."), words_between(value == "=null" ? "" : value, "=[], \"'")))
      config.idle_overrides.push_back(key);
  }

  config.name = text_at(root, "name");
  config.platform = text_at(root, "platform");
  config.backend = text_at(root, "backend");
  config.filename = text_at(root, "default_model_filename");
  config.max_batch = integer_at(root, "max_batch_size");
  config.inputs = read_all(root, "input", as_port);
  config.outputs = read_all(root, "output", as_port);
  config.batch_inputs = read_all(root, "batch_input", as_batch_tensor);
  config.batch_outputs = read_all(root, "batch_output", as_batch_tensor);
  if (const Field* policy = find(root, "version_policy")) config.versions = as_policy(*policy);
  if (const Field* batcher = find(root, "dynamic_batching"))
    config.preferred_batches = read_all(*batcher, "preferred_batch_size", as_integer);
  if (const Field* batcher = find(root, "sequence_batching")) read_sequence_batching(*batcher, config);
  if (const Field* ensemble = find(root, "ensemble_scheduling"))
    config.ensemble = {read_all(*ensemble, "step", as_step), ensemble->place};
  if (const Field* names = find(root, "cc_model_filenames")) config.files_by_gpu = names->place;
  for (const char* name : {"instance_group", "optimization", "model_warmup"}) {
    if (const Field* field = find(root, name)) config.backend_settings.push_back({name, field->place});
  }
  for (const Field& field : parsed.strangers) config.strangers.push_back({field.name, field.place});
  config.warmups = warmups_in(root);
  config.written = std::make_shared<const Field>(std::move(root));
  return config;
}

const Port* find_port(const std::vector<Port>& ports, std::string_view name) {
  const auto found = std::ranges::find_if(ports, [&](const Port& port) { return port.name.value == name; });
  return found != ports.end() ? &*found : nullptr;
}

bool may_match(const Dims& a, const Dims& b) {
  return std::ranges::equal(a, b, [](int64_t x, int64_t y) { return x == y || x == kAny || y == kAny; });
}

std::string dims_text(const Dims& dims) { return ir::to_string({dims.begin(), dims.end()}); }

}  // namespace shapeproof::triton
