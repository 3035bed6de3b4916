// Reads only the part of an installed library that is used.
//
// Such a library's imports are put off until their names are. That would lose what a module does besides defining
// names, which in practice is to enter them in a registry. So a global container that its module leaves empty, or has
// a function to add to, is a Registry: before it may answer "no", the unread modules run, those that mention the key
// first. Any other is a Table: only the modules that mention it and the key run, and its "no" is then a guess.
// The project's own modules run in Python's order. CPython's enter nothing in a registry, so they can always wait.
#pragma once

#include <map>

#include "../context/context.h"

namespace shapeproof::python {

class LazyImports {
 public:
  explicit LazyImports(Context& in) : in_(in) {}

  bool may_put_off(const std::string& module);
  /// What to bind for a module, or for a member of it.
  Value put_off(const std::string& module, Name member);
  /// False if this `from module import *` must run now.
  bool put_off_star(const std::string& module);
  /// After a module has run. A library that puts off its own imports cannot count on them to fill a registry.
  void finish_import(const Module& module, bool may_have_registries);
  bool has_unread() const { return !unread_.empty(); }

  /// The value itself, unless it is a LazyImport, which this carries out.
  Value resolved(Value value) { return value.as<LazyImport>() ? carry_out(*value.as<LazyImport>()) : value; }
  /// A name that a module would have if none of its imports had been put off.
  std::optional<Value> find_unread(const Module& module, Name name);
  /// Carries out each `from ... import *` that was put off, so that the module's names can be listed.
  void read_stars(const Module& module);
  /// Before a shared container is searched for `key`, or read as a whole, reads the modules that may add to it.
  void complete(Value container, const Value* key = nullptr) {
    if (container.object() && container.object()->sharing != Sharing::Private) complete_shared(container, key);
  }

 private:
  /// Imports a module as if that had happened earlier.
  Value import_late(const std::string& name);
  Value carry_out(const LazyImport& lazy);
  std::optional<Value> find_in_star(const std::string& star, Name name);
  std::vector<Name> names_exported_by(const std::string& star);
  /// Those of its own library, and those that name that library.
  std::vector<std::string> unread_users_of(const Object& shared);
  void complete_shared(Value container, const Value* key);

  Context& in_;
  std::map<std::string, std::vector<const LazyImport*>> unread_;  // with the names that wait for each
};

}  // namespace shapeproof::python
