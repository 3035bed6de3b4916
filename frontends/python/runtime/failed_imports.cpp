// Imports that find nothing to run. Which of them fail for certain, and what stands for the others.
#include "catalogue.h"
#include "interpreter.h"

namespace shapeproof::python {

void Interpreter::raise_no_module(const std::string& name, const std::string& advice) {
  raise(call(builtin("ModuleNotFoundError"_n), {make_str("no module named '" + name + "'" + advice)}));
}

void Interpreter::raise_syntax_error(const std::string& name, const SyntaxError& error) {
  const std::string cause = error.what();
  Object* exception = call(builtin("SyntaxError"_n), {make_str(cause.substr(cause.find(": ") + 2))}).object();
  const std::string path = sources_.file_of(name).lexically_normal();
  const std::string place = path + ":" + std::to_string(error.line);
  origins_.try_emplace(exception, ir::Site{.node = place + ":1",
                                           .source = place,
                                           .path = path,
                                           .line = error.line,
                                           .column = 1,
                                           .caller = std::make_shared<const ir::Site>(site())});
  throw Raise{exception};
}

/// The library may model a submodule as a plain attribute.
Value Interpreter::modelled_submodule(Value parent, const std::string& name) {
  const Name member = last_part_of(name);
  const std::optional<Value> found = find_attribute(parent, member);
  // A function may have a module of its name behind it, as `weight_norm` has. A class has none.
  const bool is_class = found && found->as<Class>() && std::isupper(static_cast<unsigned char>(member.text()[0]));
  if (!found || is_class) raise_no_module(name, found ? "" : advice_for(parent, member));
  Unknown* unknown = found->unknown();
  if (!unknown) return *found;
  // It may be missing for real, which a `try` around the import would notice.
  doubt(unknown);
  return unknown->may_not_exist ? use(unknown) : *found;
}

std::optional<Value> Interpreter::stand_in_for(const std::string& name, const Module* package) {
  using Absence = Sources::Absence;
  if (package && package->lost) return package->lost;
  Absence absence = sources_.absence_of(name);
  if (absence == Absence::Certain && (may_have_new_path_ || (package && !sources_.exists(package->name))))
    absence = Absence::Likely;
  if (absence == Absence::Certain) return std::nullopt;

  const bool is_standard = catalogue::is_standard(name);
  const bool is_set_up = name == "argparse" || name == "pathlib" || name == "threading";
  Unknown* unknown =
      make_unknown(is_standard ? "Python's " + name + " is not modelled"
                               : "the module '" + name + "' was not found; name its folder with --python-path");
  unknown->is_harmless = absence == Absence::Excused && (!is_standard || is_set_up);
  has_unseen_code_ |= !is_standard;
  // It may be missing for real, which a `try` around the import would notice.
  doubt(unknown);
  return absence == Absence::Likely && !frame_->module->source->is_installed ? use(unknown) : unknown;
}

/// A name that a module of the project lacks may be in another module of its name, which Python finds first.
void Interpreter::give_up_if_replaceable(Value module) {
  const auto* found = module.as<Module>();
  if (may_have_new_path_ && found && !found->source->is_embedded && sources_.is_projects(found->name))
    give_up("the name is not in " + found->source->path + ", but Python may find another '" + found->name + "' first");
}

/// PyTorch would get the project's module in place of Python's, and our model of it does not.
void Interpreter::doubt_hidden_standard_modules() {
  for (const std::string name : {"code", "copy", "dataclasses", "enum", "inspect", "json", "logging", "queue", "random",
                                 "signal", "string", "token", "tokenize", "types", "typing"}) {
    if (sources_.hides(name))
      report_gap(make_unknown(sources_.file_of(name).string() + " hides Python's " + name + ", which PyTorch imports"));
  }
}

}  // namespace shapeproof::python
