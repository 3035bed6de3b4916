// Classes and modules are never lost as a whole, so what code that is not run assigns on them is forgotten by name.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

class UnseenStores {
 public:
  UnseenStores(Context& in, const Unknown* cause) : in_(in), cause_(cause) {}

  /// Forgets what a statement of the running code assigns, or a function, on owners that show.
  void forget_in(const Node& statement);
  void forget_in(const Function& function);
  /// For an object that the code can reach. It may be an owner that does not show, as in `type(layer).forward = f`.
  void note_reached(const Object& object);
  /// Call it last.
  void forget_on_reached();

 private:
  struct Place {
    const Scope* scope;
    const Module* module;
  };

  void scan(Place place, const Node& node);
  void scan_code(Place place, const Code& code);
  void forget_target(Place place, const Node& target, bool is_deleted);
  void forget(const Object& owner, Name name, bool is_deleted);
  void forget_setattr(Place place, const Node& call);
  const Object* namespace_named(Place place, const Node& node);

  Context& in_;
  const Unknown* cause_;
  std::vector<const Object*> reached_;
  std::vector<Name> loose_names_;
  bool sets_any_name_ = false;
};

}  // namespace shapeproof::python
