#include "config.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "text_format.h"

namespace shapeproof::triton {
namespace {

using enum ir::DType;
using NamedType = std::pair<std::string_view, ir::DType>;

constexpr auto kTypes = std::to_array<NamedType>({
    {"TYPE_BOOL", Bool},
    {"TYPE_UINT8", UInt8},
    {"TYPE_UINT16", UInt16},
    {"TYPE_UINT32", UInt32},
    {"TYPE_UINT64", UInt64},
    {"TYPE_INT8", Int8},
    {"TYPE_INT16", Int16},
    {"TYPE_INT32", Int32},
    {"TYPE_INT64", Int64},
    {"TYPE_FP16", Float16},
    {"TYPE_FP32", Float32},
    {"TYPE_FP64", Float64},
    {"TYPE_STRING", String},
    {"TYPE_BF16", BFloat16},
});

std::vector<const Field*> all(const Field& message, std::string_view name) {
  std::vector<const Field*> found;
  for (const Field& field : message.fields) {
    if (field.name == name) found.push_back(&field);
  }
  return found;
}

const Field* find(const Field& message, std::string_view name) {
  const auto found = std::ranges::find(message.fields, name, &Field::name);
  return found != message.fields.end() ? &*found : nullptr;
}

template <class Read>
auto read_all(const Field& message, std::string_view name, Read read) {
  std::vector<decltype(read(message))> values;
  for (const Field* field : all(message, name)) values.push_back(read(*field));
  return values;
}

std::optional<int64_t> integer_in(std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

Name as_name(const Field& field) { return {field.text, field.place}; }

Written<int64_t> as_integer(const Field& field) {
  const std::optional<int64_t> value = integer_in(field.text);
  if (!value) throw ir::InputError("--set: " + field.name + " takes an integer, not '" + field.text + "'");
  return {*value, field.place};
}

Name text_at(const Field& message, std::string_view name) {
  const Field* field = find(message, name);
  return field ? as_name(*field) : Name{"", message.place};
}

Written<int64_t> integer_at(const Field& message, std::string_view name) {
  const Field* field = find(message, name);
  return field ? as_integer(*field) : Written<int64_t>{0, message.place};
}

Written<bool> flag_at(const Field& message, std::string_view name) {
  const Name flag = text_at(message, name);
  return {flag.value == "true", flag.place};
}

Written<ir::DType> type_at(const Field& message) {
  const Name name = text_at(message, "data_type");
  const auto* found = std::ranges::find(kTypes, name.value, &NamedType::first);
  return {found != kTypes.end() ? found->second : Unknown, name.place};
}

Written<Dims> dims_at(const Field& message, std::string_view name) {
  const std::vector<Written<int64_t>> items = read_all(message, name, as_integer);
  Written<Dims> dims{{}, items.empty() ? message.place : items[0].place};
  for (const auto& [value, place] : items) {
    dims.value.push_back(value);
    if (place.line == dims.place.line) dims.place.end_column = place.end_column;
  }
  return dims;
}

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

Config read_config(const std::string& path, const std::string& text, const std::vector<std::string>& overrides) {
  Parsed parsed = parse_text_format(path, text);
  Field& root = parsed.root;
  Config config;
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
  if (const Field* files = find(root, "cc_model_filenames")) config.files_by_gpu = files->place;
  for (const char* name : {"instance_group", "optimization", "model_warmup"}) {
    if (const Field* field = find(root, name)) config.backend_settings.push_back({name, field->place});
  }
  for (const Field& field : parsed.strangers) config.strangers.push_back({field.name, field.place});
  return config;
}

const Port* find_port(const std::vector<Port>& ports, std::string_view name) {
  const auto found = std::ranges::find_if(ports, [&](const Port& port) { return port.name.value == name; });
  return found != ports.end() ? &*found : nullptr;
}

std::string type_name(ir::DType type) {
  const auto* found = std::ranges::find(kTypes, type, &NamedType::second);
  return std::string(found != kTypes.end() ? found->first : ir::name_of(type));
}

std::string dims_text(const Dims& dims) { return ir::to_string({dims.begin(), dims.end()}); }

}  // namespace shapeproof::triton
