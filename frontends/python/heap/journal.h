// Remembers what objects were like, so that writes can be undone and two states compared.
//
// The first write to an object after a moment saves a copy of it. Undoing is a write like any other, so moments need
// not nest: each stays valid for as long as it lives. While none does, nothing is saved.
#pragma once

#include <memory>

#include "objects.h"

namespace shapeproof::python {

/// An object, and a copy of it from some earlier time.
struct Change {
  const Object* object;
  const Object* before;
};

class Journal {
  struct Entry {
    const Object* object;  // which may be a TransientScope that is gone, if it is younger than all moments
    uint32_t born;
    std::unique_ptr<Object> before;
  };
  using Log = std::vector<Entry>;

 public:
  class Moment {
   public:
    Moment() = default;
    bool precedes(const Object& object) const { return object.born >= time_; }
    uint32_t time() const { return time_; }

   private:
    friend Journal;
    std::shared_ptr<Log> log_;
    size_t position_ = 0;
    uint32_t time_ = 0;
  };

  Moment now();
  void note_birth(Object& object) const { object.born = object.saved = clock_; }
  bool must_save(const Object& object) const { return object.saved < clock_ && !log_.expired(); }
  void save(Object& object);
  /// Before an object's memory goes.
  void forget(const Object& object) {
    if (object.saved != object.born) erase_entries(object);
  }

  /// The objects that existed at a moment and have been written to since, in the order of their first writes.
  static std::vector<Change> changes_since(const Moment& moment);

  /// Until resume(), writes are hidden from the moments so far.
  void suspend();
  /// False if there are none.
  bool resume();
  bool is_suspended() const { return !suspended_.empty(); }
  /// The copies of an object that those moments hold, to which a lasting write must be made too.
  std::vector<Object*> copies_of(const Object& object, bool is_only_suspended) const;

 private:
  void erase_entries(const Object& object);

  uint32_t clock_ = 0;
  std::weak_ptr<Log> log_;
  std::vector<std::weak_ptr<Log>> suspended_;
};

using Moment = Journal::Moment;

/// For a kind whose attributes are all that a program can change, the copy is a plain Object.
std::unique_ptr<Object> copy_of(const Object& object);
/// Copies what a program can change.
void assign_state(Object& target, const Object& source);

}  // namespace shapeproof::python
