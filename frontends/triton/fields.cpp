#include "fields.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace shapeproof::triton {
namespace {

using enum ir::DType;
using TypeName = std::pair<std::string_view, ir::DType>;

constexpr auto kTypes = std::to_array<TypeName>({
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

}  // namespace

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

Field message_at(const Field& message, std::string_view name) {
  const Field* field = find(message, name);
  return field ? *field : Field{std::string(name), message.place};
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

Written<uint64_t> unsigned_at(const Field& message, std::string_view name) {
  const Name number = text_at(message, name);
  return {std::strtoull(number.value.c_str(), nullptr, 10), number.place};
}

Written<bool> flag_at(const Field& message, std::string_view name) {
  const Name flag = text_at(message, name);
  return {flag.value == "true", flag.place};
}

Written<ir::DType> type_at(const Field& message) {
  const Name name = text_at(message, "data_type");
  const auto* found = std::ranges::find(kTypes, name.value, &TypeName::first);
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

std::string type_name(ir::DType type) {
  const auto* found = std::ranges::find(kTypes, type, &TypeName::second);
  return std::string(found != kTypes.end() ? found->first : ir::name_of(type));
}

}  // namespace shapeproof::triton
