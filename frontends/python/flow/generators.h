// Suspends and resumes generators.
//
// All of a generator's state lies on the heap, so that it can be undone, merged and widened like any other. To go on,
// it walks down to the statement at which it stopped, and each statement on the way takes up what it had kept.
#pragma once

#include <map>
#include <set>

#include "../context/context.h"

namespace shapeproof::python {

/// The `yield` or `yield from` that a statement stops at, if it is the whole of its value.
const Node* yield_of(const Node& statement);

class Generators {
 public:
  explicit Generators(Context& in) : in_(in) {}

  /// The iterator for a call whose arguments are bound in `scope`.
  Value start(const Function& function, const Scope* scope);
  /// The next item, or the end of the items. Given an exception, it raises that where it stopped.
  Value resume(const Iterator& generator, Value sent = {}, const Object* thrown = nullptr);
  static bool is_generator(Value value);
  /// What one that has ended returned.
  static Value result_of(const Iterator& generator);
  /// Whether one that had yet to clean up is out of the script's reach. Python closes it as the last reference goes,
  /// and when that is is not followed.
  bool is_any_dropped(const Module& script);

  // For the running generator.
  Flow suspend(const Node& statement, Value item);
  /// Holds a value of a statement's across a stop. It does nothing in other code.
  void keep(const Node& statement, Value value);
  Value kept(const Node& statement);

 private:
  /// Where a function's body may stop.
  struct Stops {
    std::vector<std::vector<size_t>> routes;  ///< The kid to take at each statement on the way down.
    std::map<const Node*, int64_t> numbers;
    std::map<const Node*, Name> keepers;  ///< For the statements on a route, the attribute that holds their value.
  };

  const Stops& stops_of(const Code& code);
  static void find_stops(const Node& statement, std::vector<size_t>& route, Stops& stops);
  bool has_cleanup(const Node& statement, std::span<const size_t> route);
  Value run_from(const Iterator& generator, int64_t position, Value sent, const Object* thrown);

  Context& in_;
  std::map<const Code*, Stops> stops_;
  std::set<const Object*> with_cleanup_;  ///< Those of the project that have stopped where they had some.
};

}  // namespace shapeproof::python
