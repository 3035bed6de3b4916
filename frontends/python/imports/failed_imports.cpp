#include "failed_imports.h"

#include "../context/evaluator.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "catalogue.h"
#include "effect_table.h"
#include "modules.h"
#include "real_api.h"
#include "sources.h"
#include "unmodelled.h"

namespace shapeproof::python {

void raise_no_module(Context& in, const std::string& name, const std::string& advice) {
  in.exceptions.raise(
      in.exceptions.make("ModuleNotFoundError"_n, in.heap.make_str("no module named '" + name + "'" + advice)));
}

void raise_syntax_error(Context& in, const std::filesystem::path& file, const SyntaxError& error) {
  const std::string cause = error.what();
  const Object* exception =
      in.exceptions.make("SyntaxError"_n, in.heap.make_str(cause.substr(cause.find(": ") + 2))).object();
  const std::string path = file.lexically_normal();
  const std::string place = path + ":" + std::to_string(error.line);
  in.exceptions.raise_from(exception, {ir::Site{.node = place + ":1",
                                                .source = place,
                                                .path = path,
                                                .line = error.line,
                                                .column = 1,
                                                .caller = std::make_shared<const ir::Site>(in.stack.site())}});
}

/// A model may have a submodule as a plain attribute.
Value modelled_submodule(Context& in, Value parent, const std::string& name) {
  const Name member = last_part_of(name);
  const std::optional<Value> found = in.evaluator.find_attribute(parent, member);
  // A function may have a module of its name behind it, as `weight_norm` has. A class has none.
  const bool is_class = found && found->as<Class>() && std::isupper(static_cast<unsigned char>(member.text()[0]));
  if (!found || is_class) raise_no_module(in, name, found ? "" : in.real_api.advice_for(parent, member));
  const Unknown* unknown = found->unknown();
  if (!unknown) return *found;
  doubt_name(in, unknown);
  return unknown->may_not_exist ? in.gaps.use(unknown) : *found;
}

bool is_lacking_for_library(Context& in, const std::string& name) {
  const Source& asker = *in.stack.users_frame().module->source;
  if (!asker.is_installed || asker.is_standard || !in.sources.is_lacking(name)) return false;
  in.builder.program().assumptions.emplace_back("the libraries' optional packages are those that are installed here");
  return true;
}

std::optional<Value> stand_in_for(Context& in, const std::string& name, const Module* package) {
  using Absence = Sources::Absence;
  if (package && package->lost) return package->lost;
  if (in.frame().handlers > 0 && is_lacking_for_library(in, name)) return std::nullopt;
  Absence absence = in.sources.absence_of(name);
  if (absence == Absence::Certain && (in.modules.may_have_new_path() || (package && !in.sources.exists(package->name))))
    absence = Absence::Likely;
  if (absence == Absence::Certain) return std::nullopt;

  // The catalogue leaves out Python's private modules, which only its own import.
  const bool is_standard = catalogue::is_standard(name) || in.frame().module->source->is_standard;
  const Unknown* unknown =
      make_named(in.heap, name,
                 is_standard ? "Python's " + name + " is not modelled"
                             : "the module '" + name + "' was not found; name its folder with --python-path",
                 {.is_harmless = absence == Absence::Excused && !is_standard});
  if (!is_standard) in.real_api.note_unseen_code();
  // It may be missing for real, which a `try` around the import would notice.
  in.gaps.doubt(unknown);
  return absence == Absence::Likely && !in.frame().module->source->is_installed ? in.gaps.use(unknown) : unknown;
}

/// A name that a module of the project lacks may be in another module of its name, which Python finds first.
void give_up_if_replaceable(Context& in, Value module) {
  const auto* found = module.as<Module>();
  if (in.modules.may_have_new_path() && found && !found->source->is_embedded && in.sources.is_projects(found->name))
    in.gaps.give_up("the name is not in " + found->source->path + ", but Python may find another '" + found->name +
                    "' first");
}

/// PyTorch would get the project's module in place of Python's, and our model of it does not.
void doubt_hidden_standard_modules(Context& in) {
  for (const std::string name : {"code", "copy", "dataclasses", "enum", "inspect", "json", "logging", "queue", "random",
                                 "signal", "string", "token", "tokenize", "types", "typing"}) {
    if (in.sources.hides(name))
      in.gaps.report(in.heap.make_unknown(in.sources.file_of(name).string() + " hides Python's " + name +
                                          ", which PyTorch imports"));
  }
}

}  // namespace shapeproof::python
