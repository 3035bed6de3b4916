// Code that a program holds as text: eval, exec and ast.literal_eval.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

/// An Annotation is an expression of which an unknown part is no gap.
enum class Reading : uint8_t { Statements, Expression, Annotation };

/// Every node of it stands where the program is now. Raises SyntaxError.
std::shared_ptr<const Code> compile_text(Context& in, std::string text, Reading reading, Tags tags);
/// `globals` and `locals` may be None, for those of the running code. The code must outlive the run.
Value run_code(Context& in, const Code& code, Reading reading, Value globals, Value locals);
/// `locals()`.
Value running_variables(Context& in);

/// Nothing if it is an expression but no literal. A symbolic integer in the text stays one.
std::optional<Value> literal_in(Context& in, Value text);

}  // namespace shapeproof::python
