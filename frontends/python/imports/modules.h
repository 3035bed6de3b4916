// Runs each module once, and keeps it: `sys.modules`.
#pragma once

#include <map>

#include "../context/context.h"

namespace shapeproof::python {

class Modules {
 public:
  /// The primitives are the members of `_native`.
  Modules(Context& in, std::vector<const Primitive*> primitives) : in_(in), primitives_(std::move(primitives)) {}

  Value import(const std::string& name);
  /// Enters a module that has not run yet.
  const Module* make_module(const std::string& name, const Source& source);

  /// Null if it has not been imported.
  const Value* find(const std::string& name) const;
  bool contains(const std::string& name) const { return loaded_.contains(name); }
  void set(const std::string& name, Value module) { loaded_[name] = module; }

  /// What a module of the project that was not run may have changed. Packages get unknown submodules.
  std::vector<Value> expose_to_import(const Unknown* cause, const Module* only = nullptr);

  /// From now on, Python may find other modules than we do.
  void note_new_path() { may_have_new_path_ = true; }
  bool may_have_new_path() const { return may_have_new_path_; }

 private:
  Value load(const std::string& name, const Source& source);
  void run_module(const Module& module);

  Context& in_;
  std::vector<const Primitive*> primitives_;
  std::map<std::string, Value> loaded_;
  const Unknown* skipped_import_ = nullptr;  // which may have run any module of the project
  bool may_have_new_path_ = false;
};

}  // namespace shapeproof::python
