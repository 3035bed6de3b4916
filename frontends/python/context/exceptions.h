// Raises and catches Python's exceptions, and remembers where each came from.
//
// The models may be incomplete, so a mistake inside them, other than an explicit `raise`, makes the call unknown and is
// never blamed on the user.
#pragma once

#include <map>

#include "context.h"

namespace shapeproof::python {

/// A Python exception on its way out.
struct Raise {
  const Object* exception;
};

class Exceptions {
 public:
  /// Where an exception was first raised.
  struct Origin {
    ir::Site site;
    Tags causes{};
    std::optional<ir::Finding> failure{};
    const Unknown* guess = nullptr;
  };

  explicit Exceptions(Context& in) : in_(in) {}

  /// An instance of a builtin class of exceptions.
  Value make(Name type, Value argument);
  bool is_a(const Object* exception, const char* type);

  /// An error of the language's own. Inside a model it is a flaw of ours, and unfollowed.
  [[noreturn]] void fail(const char* type, Text message, Tags causes = {});
  [[noreturn]] void fail(const char* type, std::string message, Tags causes = {}) {
    fail(type, Text{std::move(message)}, causes);
  }
  /// A TypeError, unless the culprit's class is one that we model only in part.
  [[noreturn]] void refuse(Value culprit, const std::string& complaint);
  [[noreturn]] void raise(Value exception, Tags causes = {});
  /// Raises what PyTorch does where a rule fails.
  [[noreturn]] void raise(const ir::Finding& failure);
  /// Raises it as coming from another place than this.
  [[noreturn]] void raise_from(const Object* exception, Origin origin);

  /// Runs a body whose exceptions may be caught, and gives the one that it raised.
  const Object* attempt(const std::function<void()>& body, bool may_catch);
  /// As attempt(), for a caller that deals with the paths that wait to raise one.
  const Object* intercept(const std::function<void()>& body, bool may_catch);
  const Origin& origin_of(const Object* exception) const { return origins_.at(exception); }

 private:
  Context& in_;
  std::map<const Object*, Origin> origins_;
};

}  // namespace shapeproof::python
