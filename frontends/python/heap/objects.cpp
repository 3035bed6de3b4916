#include "objects.h"

namespace shapeproof::python {

std::optional<Expr> Value::whole() const {
  if (boolean()) return select(*boolean(), 1, 0);
  return integer() ? std::optional(*integer()) : std::nullopt;
}

Tags Value::tags() const {
  if (boolean()) return boolean()->tags();
  if (integer()) return integer()->tags();
  if (real()) return real()->tags;
  return object() ? object()->tags : Tags();
}

/// A modelled class that has attributes vouches for having all of them by listing the rest in `_unmodelled`.
/// With `_unmodelled_in_family`, a class does so for its modelled subclasses too.
bool Class::is_complete(Name attribute) const {
  // A builtin's special methods are the interpreter's own doing, so its model does not show which it has.
  const bool may_be_special = attribute.is_dunder() && attribute != "__name__"_n && attribute != "__fspath__"_n;
  return std::ranges::all_of(mro, [&](const Class* owner) {
    if (!owner->is_modelled || (!owner->is_builtin && owner->attributes.entries().empty())) return true;
    const Value* missing = owner->attributes.find("_unmodelled"_n);
    for (auto base = owner->mro.begin(); !missing && !attribute.text().starts_with('_') && base != owner->mro.end();
         ++base)
      missing = (*base)->attributes.find("_unmodelled_in_family"_n);
    const bool is_object = owner == mro.back();
    if (!missing || (owner->is_builtin && !is_object && may_be_special)) return false;
    return missing->as<Str>()->text.bytes.find(" " + attribute.text() + " ") == std::string::npos;
  });
}

}  // namespace shapeproof::python
