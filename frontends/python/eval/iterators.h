// The iterators that are written in C++. Each keeps its state in attributes, where the journal sees it.
#pragma once

#include "../context/context.h"
#include "../flow/loop.h"

namespace shapeproof::python {

Value iterate_sequence(Context& in, const Sequence& sequence);
/// `keys` are those that the dict has now.
Value iterate_keys(Context& in, const Dict& dict, std::vector<Value> keys);
/// An unknown item stands for any number of them. Only a `for` statement gets past it.
Value iterate_outline(Context& in, const Sequence& outline);
/// Null unless it is a new iterator over one.
const Sequence* outline_of(Value iterator);

Value iterate_count(Context& in, Expr start, Expr step, Expr total);
Value iterate_mapped(Context& in, Value function, Value source);
Value iterate_zipped(Context& in, std::vector<Value> sources);

Outlook outlook_of(Value iterator);

}  // namespace shapeproof::python
