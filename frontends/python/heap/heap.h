// Owns the objects of one case. All other code holds them as const, so each change to one is a method here.
#pragma once

#include <deque>
#include <memory>
#include <span>

#include "budget.h"
#include "journal.h"
#include "watcher.h"

namespace shapeproof::python {

struct Types {
  const Class *object, *type, *none, *boolean, *integer, *real, *str, *list, *tuple, *dict, *set, *function, *module,
      *iterator, *tensor, *bytes, *frozenset;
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

  /// Null unless memory is measured.
  Watcher* watcher() const { return watcher_; }
  void set_watcher(Watcher* watcher) { watcher_ = watcher; }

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
  const Iterator* make_iterator(Iterator::Step step, std::initializer_list<Namespace::Entry> parts);
  const Unknown* make_unknown(std::string reason, UnknownTraits traits = {});
  const Unknown* make_unknown(std::string reason, ir::Problem problem);
  /// A float that we do not follow, such as a loss.
  const Unknown* make_unknown_float(FloatBounds bounds = {}, bool is_numpy = false);
  /// For the kinds that `copy_of` copies whole.
  const Object* duplicate(const Object& object);
  /// What an iterator gives when it has no more. No program gets to see it.
  const Object* end_of_items() const { return end_of_items_; }

  // Changing them.

  /// Replaces a whole field, as in `set(tensor, &Tensor::id, id)`.
  template <class T, class Owner, class Field>
  void set(const T& object, Field Owner::* field, std::type_identity_t<Field> value) {
    constexpr bool kHoldsValues = std::same_as<Owner, Tensor> || std::same_as<Field, std::vector<Value>> ||
                                  std::same_as<Field, Namespace> || std::same_as<Field, Table>;
    if (kHoldsValues && watcher_) watcher_->lets_go_of_all(object);
    writable(object).*field = std::move(value);
  }
  /// Sets an object's own attribute, or a scope's variable.
  void store(const Object& object, Name name, Value value) {
    let_go(object, name);
    change(object, [&](Object& changed) { changed.attributes.set(name, value); });
  }
  /// Sets an attribute in all states that the journal holds too: for a cache, which no path can tell from its lack.
  void remember(const Object& object, Name name, Value value);
  /// False if it had no such attribute.
  bool erase(const Object& object, Name name) {
    let_go(object, name);
    return changed(object).attributes.erase(name);
  }

  void append(const Sequence& sequence, Value item);
  void replace(const Sequence& sequence, size_t at, Value item) {
    if (watcher_) watcher_->lets_go(sequence.items[at]);
    changed(sequence).items[at] = item;
  }
  /// Puts `items` in the place of `count` others, in a sequence without repeats.
  void splice(const Sequence& sequence, int64_t at, int64_t count, std::span<const Value> items);

  /// `place` is where the dict has the key already, if it does.
  void put(const Dict& dict, std::optional<Table::Place> place, int64_t hash, Value key, Value value);
  void remove(const Dict& dict, Table::Place place) {
    if (watcher_) watcher_->lets_go(dict.entries.at(place).second);
    changed(dict).entries.erase(place);
  }

  /// Gives an object the state of a detached copy.
  void overwrite(const Object& object, const Object& state);
  /// Notes that on some paths the two are one object. A change to either then loses the other, and its twins in turn.
  /// One that is its own twin stands for many.
  void link_twins(const Object& a, const Object& b);
  size_t twin_link_count() const { return twin_links_.size(); }
  /// Undoes the later links, which a trial has made that came to nothing.
  void unlink_twins(size_t kept);
  void lose_twins(const Object& object);

  // Going back.

  Moment now() { return journal_.now(); }
  void restore(const Moment& moment);
  /// It differs from an earlier one if anything has been changed since.
  size_t write_count() const { return write_count_; }

  /// While it lives, changes are made for good, on all paths. A module runs once, in whichever arm that happens.
  class Lasting {
   public:
    explicit Lasting(Heap& heap);
    ~Lasting();
    Lasting(const Lasting&) = delete;
    Lasting& operator=(const Lasting&) = delete;

   private:
    Heap& heap_;
    size_t first_object_;
  };

 private:
  friend class TransientScope;

  /// The one way to change an object that has been handed out.
  template <std::derived_from<Object> T>
  T& writable(const T& object) {
    T& target = const_cast<T&>(object);
    ++write_count_;
    if (journal_.must_save(object)) save(target);
    return target;
  }
  /// For a change that a program makes.
  template <std::derived_from<Object> T>
  T& changed(const T& object) {
    if (object.has_twins) lose_twins(object);
    return writable(object);
  }
  /// For the changes that an import makes to older objects, which must outlast an undo.
  template <std::derived_from<Object> T, class Change>
  void change(const T& object, const Change& apply) {
    if (journal_.is_suspended() && object.saved != object.born) {
      for (Object* copy : journal_.copies_of(object, true)) apply(static_cast<T&>(*copy));
    }
    apply(changed(object));
  }
  void save(Object& object);
  void let_go(const Object& object, Name name) const {
    if (const Value* old = watcher_ ? object.attributes.find(name) : nullptr) watcher_->lets_go(*old);
  }

  template <class T>
  T& create(const Class* type) {
    // An object lives until the run ends, so the budget limits memory too.
    budget_.spend(6);
    auto& object = static_cast<T&>(*objects_.emplace_back(std::make_unique<T>()));
    object.kind = T::kKind;
    object.type = type;
    journal_.note_birth(object);
    return object;
  }

  Budget& budget_;
  Watcher* watcher_ = nullptr;
  std::vector<std::unique_ptr<Object>> objects_;
  std::deque<Real> reals_;
  Types types_{};
  const Object* end_of_items_ = nullptr;
  Journal journal_;
  size_t write_count_ = 0;
  std::unordered_map<const Object*, std::vector<const Object*>> twins_;
  std::vector<std::pair<const Object*, const Object*>> twin_links_;
};

/// The variables of a call that nothing outlives. They lie on the C++ stack, and change only through the Heap.
class TransientScope {
 public:
  template <std::invocable<Scope&> Initialize>
  TransientScope(Heap& heap, const Initialize& initialize) : journal_(heap.journal_) {
    scope_.kind = Kind::Scope;
    journal_.note_birth(scope_);
    initialize(scope_);
  }
  ~TransientScope() { journal_.forget(scope_); }
  TransientScope(const TransientScope&) = delete;
  TransientScope& operator=(const TransientScope&) = delete;

  const Scope* get() const { return &scope_; }

 private:
  Journal& journal_;
  mutable Scope scope_;
};

}  // namespace shapeproof::python
