// Tells a name or a keyword that the models leave out from one that does not exist.
//
// The models' objects do not know what they stand for, and one may stand for several. So each path by which the program
// gets hold of one is noted, and the catalogue is asked about those.
#pragma once

#include <unordered_set>

#include "../context/context.h"
#include "../context/primitive.h"
#include "catalogue.h"

namespace shapeproof::python {

/// A name in a real module or class.
struct RealPath {
  Name space;
  Name name;

  bool operator==(const RealPath&) const = default;
  std::string text() const { return space.text() + "." + name.text(); }
};

/// True for the program's own, and for the public functions of the packages whose models a test compares with PyTorch.
bool has_real_signature(const Function& function);

class RealApi {
 public:
  explicit RealApi(Context& in) : in_(in) {}

  /// What the user's code gets for an attribute that the model has as `found`.
  std::optional<Value> in_reality(Value owner, Name name, Value found);
  /// Fails if the real callee lacks one of them.
  void check_keywords(Value callee, const Arguments& arguments);
  /// Whether no release of PyTorch gives a model's function more parameters. `self` is its first argument.
  bool has_all_parameters(const Function& function, Value self);
  /// To end the message about a missing attribute with.
  std::string advice_for(Value owner, Name name) const;

  catalogue::Presence presence_of(const std::string& key, Name word);
  /// The namespace that a value stands for, if that is certain.
  Name namespace_of(Value owner) const;
  std::span<const RealPath> paths_of(Value value) const;

  void note_path(Value value, Name space, Name name);
  /// The program may have set this name on a model's object, or on a tensor.
  void note_store(Name name) { stored_names_.insert(name); }
  /// Code that we do not see may have added names to PyTorch.
  void note_unseen_code() { has_unseen_code_ = true; }

 private:
  std::vector<std::string> real_callees(Value callee);

  Context& in_;
  std::unordered_map<const Object*, std::vector<RealPath>> paths_;
  std::unordered_set<Name, Name::Hash> stored_names_;
  bool has_unseen_code_ = false;
};

}  // namespace shapeproof::python
