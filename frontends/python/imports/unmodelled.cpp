#include "unmodelled.h"

#include "../context/gaps.h"
#include "effect_table.h"
#include "modules.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

/// The name under which rows know an object's or a class's attributes. Empty if they do not.
std::string real_name_of(Context& in, Value owner) {
  if (!owner.object()) return "";
  const Class* type = owner.as<Class>() ? owner.as<Class>() : in.heap.class_of(owner);
  if (type->layout == Kind::Tensor) return "torch.Tensor";
  const Value* name = owner.object()->attributes.find("_real_name"_n);
  for (size_t at = 0; !name && at < type->mro.size(); ++at) name = type->mro[at]->attributes.find("_real_name"_n);
  return name && name->as<Str>() ? name->as<Str>()->text.bytes : "";
}

}  // namespace

Value unmodelled_attribute(Context& in, Value owner, const std::string& path) {
  // A library's own finder serves its own modules.
  if ((path == "sys.meta_path" && !in.gaps.is_importing_installed()) || path.starts_with("_Modules."))
    in.modules.note_new_path();
  // The models also describe in words what they leave out.
  if (path.find(' ') != std::string::npos) return in.heap.make_unknown(path + " is not modelled");
  const std::string real = real_name_of(in, owner);
  const std::string name = real.empty() ? path : real + "." + last_part_of(path).text();
  const Unknown* unknown = make_named(in.heap, name, (owner.as<Object>() ? name : path) + " is not modelled");
  const Effect effect = in.effect_table.effect_of(unknown->held_as);
  if (effect == Effect::Holds) return in.effect_table.value_of(unknown->held_as);
  // It may be a method, whose call no longer shows the object that it changes.
  if (effect != Effect::Computes && effect != Effect::Returns) in.heap.store(*unknown, "__self__"_n, owner);
  return unknown;
}

Value attribute_of_unknown(Context& in, const Unknown& owner, Name name) {
  const UnknownTraits traits{.problem = owner.problem, .is_harmless = owner.is_harmless};
  const Unknown* part = owner.held_as.is_empty()
                            ? in.heap.make_unknown(owner.reason, traits)
                            : make_named(in.heap, owner.held_as.text() + "." + name.text(), owner.reason, traits);
  const Effect effect = in.effect_table.effect_of(part->held_as);
  if (effect == Effect::Holds) return in.effect_table.value_of(part->held_as);
  if (effect != Effect::Returns && (owner.is_reported || !owner.tags.is_empty() || owner.is_float))
    return in.gaps.use(&owner);
  // Naming part of a module that we lack is no gap until that part is used.
  in.heap.set(*part, &Object::attributes, owner.attributes);
  doubt_name(in, part);
  return part;
}

void doubt_name(Context& in, const Unknown* unknown) {
  if (in.effect_table.effect_of(unknown->held_as) != Effect::Returns) in.gaps.doubt(unknown);
}

}  // namespace shapeproof::python
