// Runs each module once, and keeps it: `sys.modules`.
#pragma once

#include <map>
#include <ranges>

#include "../context/context.h"
#include "sources.h"

namespace shapeproof::python {

class Modules {
 public:
  /// Looking for a module asks the disk.
  static constexpr int64_t kStepsPerSearch = 500;

  /// The primitives are the members of `_native`.
  Modules(Context& in, std::vector<const Primitive*> primitives) : in_(in), primitives_(std::move(primitives)) {}

  Value import(const std::string& name);
  /// Enters a module that has not run yet.
  const Module* make_module(const std::string& name, const Source& source);
  /// One that is not entered, and has no code.
  const Module* make_blank(const std::string& name);
  /// Gives it that code, and runs it.
  void run_in(const Module& module, const Source& source);
  /// CPython's module of a model's name, which has what the model lacks. Null if it is not embedded.
  const Module* original_of(const Module& model);
  /// Before a module is looked for: takes up what the program has done to `sys.path`.
  void follow_path();

  /// Null if it has not been imported.
  const Value* find(const std::string& name) const;
  bool contains(const std::string& name) const { return loaded_.contains(name); }
  std::vector<Value> all() const {
    const auto modules = std::views::values(loaded_);
    return {modules.begin(), modules.end()};
  }
  void set(const std::string& name, Value module) { loaded_[name] = module; }

  /// Takes the project's modules out, so that they run again on their next import, as in a new process.
  std::map<std::string, Value> unload_project();

  /// What a module of the project that was not run may have changed. Packages get unknown submodules.
  std::vector<Value> expose_to_import(const Unknown* cause, const Module* only = nullptr);

  /// From now on, Python may find other modules than we do.
  void note_new_path() { may_have_new_path_ = true; }
  bool may_have_new_path() const { return may_have_new_path_; }

 private:
  /// Runs a module that was just made.
  void load(const Module& module);
  void run_module(const Module& module);
  const Module* new_module(const std::string& name, const Source& source);
  void describe_file(const Module& module);
  Sources::SysPath read_path();

  Context& in_;
  std::vector<const Primitive*> primitives_;
  std::map<std::string, Value> loaded_;
  std::map<const Module*, const Module*> originals_;
  const Unknown* skipped_import_ = nullptr;  // which may have run any module of the project
  bool may_have_new_path_ = false;
};

}  // namespace shapeproof::python
