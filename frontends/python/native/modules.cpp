// Primitives behind `sys` and `importlib`.
#include "../imports/modules.h"

#include "../context/decisions.h"
#include "../imports/failed_imports.h"
#include "host.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::python {
namespace {

Value list_of_texts(In in, const std::vector<std::string>& texts) {
  std::vector<Value> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.emplace_back(in.heap.make_str(text));
  return in.heap.make_sequence(in.types().list, std::move(items));
}

Value original(In in, Args args) {
  const Module* module = in.modules.original_of(expect<Module>(in, in.modules.import(bytes_of(in, args[0]))));
  if (!module) in.gaps.give_up("Python's " + bytes_of(in, args[0]) + " is not modelled");
  return module;
}

Value handled_exception(In in, Args /*none*/) {
  const Object* exception = in.stack.handled();
  return exception ? Value(exception) : Value();
}

Value find_module(In in, Args args) {
  const std::string name = bytes_of(in, args[0]);
  const auto as_user = in.stack.return_to_user();
  in.budget.spend(Modules::kStepsPerSearch);
  in.modules.follow_path();
  if (is_lacking_for_library(in, name)) return Cond(false);
  if (in.sources.is_embedded(name)) return {};
  if (in.sources.exists(name)) return in.heap.make_str(in.sources.file_of(name).native());
  const std::optional<Value> stand_in = stand_in_for(in, name, nullptr);
  return stand_in ? *stand_in : Cond(false);
}

Value run_file(In in, Args args) {
  const std::optional<std::filesystem::path> file = in.sources.admitted(bytes_of(in, args[1]));
  if (!file || file->extension() != ".py") return Cond(false);
  in.budget.spend(Modules::kStepsPerSearch);
  const Source* source = nullptr;
  try {
    source = &in.sources.read(*file);
  } catch (const SyntaxError& error) {
    raise_syntax_error(in, *file, error);
  } catch (const ir::InputError&) {
    return Cond(false);
  }
  in.modules.run_in(expect<Module>(in, args[0]), *source);
  return Cond(true);
}

Value installed_version(In in, Args args) {
  const std::optional<std::string> version = in.sources.version_of(bytes_of(in, args[0]));
  return version ? Value(in.heap.make_str(*version)) : Value();
}

Value mentions(In in, Args args) {
  in.budget.spend(Modules::kStepsPerSearch);
  const std::string& module = bytes_of(in, args[0]);
  return Cond(in.sources.is_installed(module) && in.sources.mentions(module, bytes_of(in, args[1])));
}

Value text_of_module(In in, Args args) {
  const auto& module = expect<Module>(in, args[0]);
  const std::string_view text = in.sources.text_of(module.name);
  return text.empty() ? Value() : in.heap.make_str(std::string(text));
}

constexpr auto kModulePrimitives = std::to_array<Primitive>({
    {"blank_module", 1, [](In in, Args args) -> Value { return in.modules.make_blank(bytes_of(in, args[0])); }},
    {"find_module", 1, find_module},
    {"handled_exception", 0, handled_exception},
    {"initial_path", 0, [](In in, Args) { return list_of_texts(in, in.sources.initial_path()); }},
    {"installed_version", 1, installed_version},
    {"is_lacking_for_library", 1,
     [](In in, Args args) -> Value { return Cond(is_lacking_for_library(in, bytes_of(in, args[0]))); }},
    {"mentions", 2, mentions},
    {"original", 1, original},
    {"parts_of", 1, [](In in, Args args) { return list_of_texts(in, in.sources.parts_of(bytes_of(in, args[0]))); }},
    {"run_file", 2, run_file},
    {"text_of_module", 1, text_of_module},
});

}  // namespace

std::span<const Primitive> module_primitives() { return kModulePrimitives; }

}  // namespace shapeproof::python
