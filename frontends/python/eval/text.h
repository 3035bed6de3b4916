// The operators of str and bytes. All that they make keeps the tags of what it is made from.
#pragma once

#include "text_view.h"

namespace shapeproof::python {

/// A str of which only the type is known, because of the cause. Holding it, and making more text of it, is no gap.
Value unknown_text(Context& in, const Unknown& cause, Tags tags = {});
Value unknown_text(Context& in, std::string reason, Tags tags);
inline bool is_unknown_text(Value value) { return value.as<Unknown>() && value.unknown()->is_text; }

/// Has the models work out an operation on a text with a description_of(), by the name of its special method.
Value ask_description(Context& in, Value text, const char* method, Value operand);

/// Of pieces of one kind, or of strs among which some are unknown.
Value concatenated(Context& in, std::span<const Value> pieces, Tags tags = {});
Value repeated_text(Context& in, Value text, Expr times);
/// Nothing if they are not of one kind.
std::optional<Cond> compare_text(Context& in, Operator op, Value a, Value b);
Cond contains_text(Context& in, Value text, Value part);
/// What a method of `text` makes of an argument: a bytes takes a bytearray too.
Value operand_for(Context& in, Value text, Value argument);

Value character_at(Context& in, Value text, Expr index);
Value text_slice(Context& in, Value text, Value start, Value stop);
/// What iterating gives: strs, or the ints of a bytes.
std::vector<Value> characters_in(Context& in, Value text);
/// `ord` of the character at an offset, where a stand-in must be of one digit.
Expr code_at(const TextView& text, size_t offset);
/// The value of a text of digits and of numbers that are not negative. May throw Overflow.
Expr number_in(const Text& digits);

}  // namespace shapeproof::python
