#include "module_attributes.h"

#include "../context/evaluator.h"
#include "failed_imports.h"
#include "lazy_imports.h"
#include "modules.h"
#include "sources.h"
#include "unmodelled.h"

namespace shapeproof::python {

std::optional<Value> find_on_module(Context& in, const Module& module, Name name) {
  if (const Value* found = module.attributes.find(name)) return in.lazy_imports.resolved(*found);
  if (const std::optional<Value> found = in.lazy_imports.find_unread(module, name)) return found;
  if (const Value* star = module.attributes.find("*"_n)) return *star;
  const bool is_hidden = module.source->is_hidden();
  // An embedded package's submodules load on first use, where the real ones are imported up front.
  if (is_hidden && in.sources.exists(module.name + "." + name.text()))
    return in.modules.import(module.name + "." + name.text());
  if (const Module* original = in.modules.original_of(module))
    return original->lost ? original->lost : find_on_module(in, *original, name);
  if (const Value* hook = module.attributes.find("__getattr__"_n))
    return in.evaluator.call(in.lazy_imports.resolved(*hook), {in.heap.make_str(name.text())});
  if (const std::optional<Value> hook = in.evaluator.find_in_class(module.type, "__getattr__"_n))
    return in.evaluator.call(*hook, {&module, in.heap.make_str(name.text())});
  // A folder without `__init__.py` gives way to an installed package of its name.
  if (module.source->is_bare_folder && !name.is_dunder() && !in.sources.is_surely_imported(module.name))
    return stand_in_for(in, module.name + "." + name.text(), &module);
  const bool is_by_convention = name == "__all__"_n || name == "__version__"_n;
  // Another release of Python may have what ours lacks, but CPython's modules ask only about each other.
  if (module.source->is_standard && in.frame().module->source->is_standard) return std::nullopt;
  if (is_hidden || (name.is_dunder() && !is_by_convention))
    return unmodelled_attribute(in, &module, module.name + "." + name.text());
  return std::nullopt;
}

}  // namespace shapeproof::python
