// Imports that find nothing to run. Which of them fail for certain, and what stands for the others.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

[[noreturn]] void raise_no_module(Context& in, const std::string& name, const std::string& advice = "");
[[noreturn]] void raise_syntax_error(Context& in, const std::filesystem::path& file, const SyntaxError& error);
Value modelled_submodule(Context& in, Value parent, const std::string& name);
/// Whether an installed library asks for a package that its environment lacks. It then does without.
bool is_lacking_for_library(Context& in, const std::string& name);
/// What stands for a module that is not found. Nothing if Python would not find it either.
std::optional<Value> stand_in_for(Context& in, const std::string& name, const Module* package);
void give_up_if_replaceable(Context& in, Value module);
void doubt_hidden_standard_modules(Context& in);

}  // namespace shapeproof::python
