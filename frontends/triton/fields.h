// Typed values in the tree of a config.pbtxt.
#pragma once

#include "config.h"

namespace shapeproof::triton {

std::vector<const Field*> all(const Field& message, std::string_view name);
/// Null if it is not written.
const Field* find(const Field& message, std::string_view name);
/// An empty message, at the place of its parent, if it is not written.
Field message_at(const Field& message, std::string_view name);

template <class Read>
auto read_all(const Field& message, std::string_view name, Read read) {
  std::vector<decltype(read(message))> values;
  for (const Field* field : all(message, name)) values.push_back(read(*field));
  return values;
}

std::optional<int64_t> integer_in(std::string_view text);
Name as_name(const Field& field);
/// Throws ir::InputError, since an override may have put anything there.
Written<int64_t> as_integer(const Field& field);

Name text_at(const Field& message, std::string_view name);
Written<int64_t> integer_at(const Field& message, std::string_view name);
Written<uint64_t> unsigned_at(const Field& message, std::string_view name);
Written<bool> flag_at(const Field& message, std::string_view name);
Written<ir::DType> type_at(const Field& message);
Written<Dims> dims_at(const Field& message, std::string_view name);

}  // namespace shapeproof::triton
