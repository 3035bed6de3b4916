// The keys of dicts and the members of sets. As in CPython, a key is found by its hash and then compared.
//
// A key that depends on the sizes has no hash. It is compared with each key that it may equal, which splits a case for
// each of those, and not for each of its values.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// Equal for equal values, and the value itself for a small int. Nothing if that depends on the sizes.
/// `is_plain` passes over the `__hash__` of a subclass.
std::optional<int64_t> hash_of(Context& in, Value value, bool is_plain = false);
/// Splits a case for each value of what is symbolic.
int64_t fixed_hash_of(Context& in, Value value);

std::optional<Value> value_at(Context& in, const Dict& dict, Value key);
/// Splits no case.
Cond has_key(Context& in, const Dict& dict, Value key);
void insert(Context& in, const Dict& dict, Value key, Value value);
/// False if it had no such key.
bool erase_key(Context& in, const Dict& dict, Value key);

}  // namespace shapeproof::python
