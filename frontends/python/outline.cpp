// What a file's text says about its classes, without running it.
#include <algorithm>

#include "runtime/sources.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::pipeline {
namespace {

using python::Node;
using python::Syntax;
using python::operator""_n;

/// The `def` or `class` of a statement, from inside its decorators.
const Node* defined_by(const Node& statement, Syntax kind) {
  if (statement.kind != Syntax::Assign) return nullptr;
  const Node* value = &statement.kids.back();
  while (value->kind == Syntax::Call && value->kids.size() == 2) value = &value->kids[1];
  return value->kind == kind ? value : nullptr;
}

std::vector<std::string> required_after_self(const python::Code& method) {
  using Kind = python::Parameter::Kind;
  std::vector<std::string> names;
  for (const python::Parameter& parameter : method.parameters) {
    const bool is_variadic = parameter.kind == Kind::Rest || parameter.kind == Kind::Keywords;
    if (&parameter != method.parameters.data() && !parameter.has_default && !is_variadic)
      names.push_back(parameter.name.text());
  }
  return names;
}

}  // namespace

bool is_expression(const std::string& text) {
  try {
    const Node body = python::parse("_ = [" + text + "\n]");
    return body.kids.size() == 1 && body[0].kind == Syntax::Assign && body[0].kids.back().kind == Syntax::List &&
           body[0].kids.back().kids.size() == 1;
  } catch (const ir::InputError&) {
    return false;
  }
}

std::vector<ModuleClass> module_classes_in(const Files& files, const std::filesystem::path& path) {
  python::Sources sources(files, {}, false);
  std::vector<ModuleClass> classes;
  for (const Node& statement : sources.read(path).body.kids) {
    const Node* definition = defined_by(statement, Syntax::Class);
    if (!definition || definition->kids.empty()) continue;
    ModuleClass found{definition->code->name.text()};
    for (const Node& member : definition->code->body.kids) {
      const Node* method = defined_by(member, Syntax::Function);
      if (method && method->code->name == "__init__"_n) found.arguments = required_after_self(*method->code);
      if (method && method->code->name == "forward"_n) found.inputs = required_after_self(*method->code);
    }
    python::for_each_mentioned_name(*definition, [&](python::Name name) { found.mentions.insert(name.text()); });
    // An autograd Function has a `forward` too.
    const bool is_function =
        std::ranges::any_of(definition->kids, [](const Node& base) { return base.name == "Function"_n; });
    if (!found.inputs.empty() && !is_function) classes.push_back(std::move(found));
  }
  return classes;
}

std::vector<std::pair<std::string_view, std::string_view>> python_package() {
  std::vector<std::pair<std::string_view, std::string_view>> files;
  for (const std::string_view name : {"__init__.py", "_confirm.py", "_devices.py", "_run.py"})
    files.emplace_back(name, python::embedded_files().at("../python/shapeproof/" + std::string(name)));
  return files;
}

void load_builtins() { python::unpack_embedded_modules(); }

}  // namespace shapeproof::pipeline
