// Owns the objects of one case. All other code holds them as const, so each change to one is a method here.
#pragma once

#include <deque>
#include <memory>
#include <span>

#include "budget.h"
#include "objects.h"

namespace shapeproof::python {

struct Types {
  const Class *object, *type, *none, *boolean, *integer, *real, *str, *list, *tuple, *dict, *set, *function, *module,
      *iterator, *tensor, *bytes;
};

class Heap {
 public:
  explicit Heap(Budget& budget);

  const Types& types() const { return types_; }
  const Class* class_of(Value value) const {
    if (value.object()) return value.object()->type;
    if (value.is_none()) return types_.none;
    if (value.real()) return types_.real;
    return value.boolean() ? types_.boolean : types_.integer;
  }

  // Making objects.

  template <class T>
  const T* make(const Class* type) {
    return &create<T>(type);
  }
  /// `initialize` fills in the object before anything else can reach it, and must not keep it.
  template <class T, std::invocable<T&> Initialize>
  const T* make(const Class* type, const Initialize& initialize) {
    T& fresh = create<T>(type);
    initialize(fresh);
    return &fresh;
  }
  const Str* make_str(Text text, Tags tags = {});
  const Str* make_str(std::string bytes, Tags tags = {}) { return make_str(Text{std::move(bytes)}, tags); }
  const Bytes* make_bytes(Text text, Tags tags = {});
  const Sequence* make_sequence(const Class* type, std::vector<Value> items, Tags tags = {});
  Value make_float(const Real& real, Tags tags);
  const Iterator* make_iterator(std::vector<Value> holds, Iterator::Step step);
  const Unknown* make_unknown(std::string reason, UnknownTraits traits = {});
  const Unknown* make_unknown(std::string reason, ir::Problem problem);
  /// A float that we do not follow, such as a loss.
  const Unknown* make_unknown_float();

  // Changing them.

  /// Replaces a whole field, as in `set(tensor, &Tensor::id, id)`.
  template <class T, class Owner, class Field>
  void set(const T& object, Field Owner::* field, std::type_identity_t<Field> value) {
    writable(object).*field = std::move(value);
  }
  /// Sets an object's own attribute, or a scope's variable.
  void store(const Object& object, Name name, Value value) { writable(object).attributes.set(name, value); }
  /// False if it had no such attribute.
  bool erase(const Object& object, Name name) { return writable(object).attributes.erase(name); }

  void append(const Sequence& sequence, Value item);
  void replace(const Sequence& sequence, size_t at, Value item) { writable(sequence).items[at] = item; }
  /// Puts `items` in the place of `count` others, in a sequence without repeats.
  void splice(const Sequence& sequence, int64_t at, int64_t count, std::span<const Value> items);
  void repeat_last(const Sequence& sequence, Expr times);

  /// `identity` is the key as `key_of` gives it.
  void put(const Dict& dict, std::string identity, Value key, Value value);
  void remove(const Dict& dict, const std::string& identity);

  std::optional<Value> advance(const Iterator& iterator, const Object* exception) {
    return writable(iterator).advance(exception);
  }

 private:
  /// The one way to change an object that has been handed out.
  template <std::derived_from<Object> T>
  T& writable(const T& object) {
    return const_cast<T&>(object);
  }

  template <class T>
  T& create(const Class* type) {
    // An object lives until the run ends, so the budget limits memory too.
    budget_.spend(6);
    auto& object = static_cast<T&>(*objects_.emplace_back(std::make_unique<T>()));
    object.kind = T::kKind;
    object.type = type;
    return object;
  }

  Budget& budget_;
  std::vector<std::unique_ptr<Object>> objects_;
  std::deque<Real> reals_;
  Types types_{};
};

/// The variables of a call that nothing outlives. They lie on the C++ stack, and change only through the Heap.
class TransientScope {
 public:
  template <std::invocable<Scope&> Initialize>
  explicit TransientScope(const Initialize& initialize) {
    initialize(scope_);
  }

  const Scope* get() const { return &scope_; }

 private:
  mutable Scope scope_;
};

}  // namespace shapeproof::python
