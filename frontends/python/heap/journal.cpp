#include "journal.h"

#include <ranges>
#include <span>
#include <unordered_set>
#include <utility>

namespace shapeproof::python {
namespace {

template <class T>
std::unique_ptr<Object> copied_as(const Object& object) {
  return std::make_unique<T>(static_cast<const T&>(object));
}

template <class T, class... Fields>
void assign_fields(Object& target, const Object& source, Fields T::*... fields) {
  ((static_cast<T&>(target).*fields = static_cast<const T&>(source).*fields), ...);
}

}  // namespace

std::unique_ptr<Object> copy_of(const Object& object) {
  switch (object.kind) {
    case Kind::Sequence: return copied_as<Sequence>(object);
    case Kind::Dict: return copied_as<Dict>(object);
    case Kind::Scope: return copied_as<Scope>(object);
    case Kind::Iterator: return copied_as<Iterator>(object);
    case Kind::Tensor: return copied_as<Tensor>(object);
    case Kind::Unknown: return copied_as<Unknown>(object);
    default: break;
  }
  std::unique_ptr<Object> plain = copied_as<Object>(object);
  plain->kind = Kind::Instance;
  return plain;
}

void assign_state(Object& target, const Object& source) {
  assign_fields(target, source, &Object::type, &Object::attributes, &Object::lost);
  switch (source.kind) {
    case Kind::Sequence: return assign_fields(target, source, &Sequence::items, &Sequence::repeats, &Sequence::length);
    case Kind::Dict: return assign_fields(target, source, &Dict::entries, &Dict::rest);
    case Kind::Tensor: return assign_fields(target, source, &Tensor::id, &Tensor::device, &Tensor::lineage);
    case Kind::Unknown:
      static_cast<Unknown&>(target).is_reported = static_cast<const Unknown&>(source).is_reported;
      break;
    default: break;
  }
}

Moment Journal::now() {
  Moment moment;
  moment.log_ = log_.lock();
  if (!moment.log_) log_ = moment.log_ = std::make_shared<Log>();
  moment.position_ = moment.log_->size();
  moment.time_ = ++clock_;
  return moment;
}

void Journal::save(Object& object) {
  object.saved = clock_;
  log_.lock()->emplace_back(&object, object.born, copy_of(object));
}

void Journal::erase_entries(const Object& object) {
  const std::shared_ptr<Log> log = log_.lock();
  if (!log) return;
  // Entries from before its birth cannot be about it.
  for (Entry& entry : std::views::reverse(*log)) {
    if (entry.before->saved < object.born) break;
    if (entry.object == &object) entry.born = UINT32_MAX;
  }
}

std::vector<Change> Journal::changes_since(const Moment& moment) {
  std::vector<Change> changes;
  std::unordered_set<const Object*> seen;
  for (const Entry& entry : std::span(*moment.log_).subspan(moment.position_)) {
    if (entry.born < moment.time_ && seen.insert(entry.object).second)
      changes.emplace_back(entry.object, entry.before.get());
  }
  return changes;
}

void Journal::suspend() { suspended_.push_back(std::exchange(log_, {})); }

bool Journal::resume() {
  log_ = suspended_.back();
  suspended_.pop_back();
  // What was saved meanwhile went to another log.
  ++clock_;
  return !log_.expired() || !suspended_.empty();
}

std::vector<Object*> Journal::copies_of(const Object& object, bool is_only_suspended) const {
  std::vector<Object*> copies;
  const auto search = [&](const std::weak_ptr<Log>& held) {
    const std::shared_ptr<Log> log = object.saved != object.born ? held.lock() : nullptr;
    if (!log) return;
    for (const Entry& entry : *log) {
      if (entry.object == &object && entry.born == object.born) copies.push_back(entry.before.get());
    }
  };
  std::ranges::for_each(suspended_, search);
  if (!is_only_suspended) search(log_);
  return copies;
}

}  // namespace shapeproof::python
