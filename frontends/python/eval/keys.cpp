#include "keys.h"

#include <cmath>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "big_integers.h"
#include "calls.h"
#include "classes.h"
#include "containers.h"
#include "mistakes.h"

namespace shapeproof::python {
namespace {

/// If a symbolic number may equal more keys than this, it is fixed instead of compared with each.
constexpr size_t kMaxRivals = 64;
/// The hash under which a table holds the keys that have none.
constexpr int64_t kSymbolic = INT64_MIN;

/// Positive, and far from the ints that programs use.
int64_t scattered(uint64_t bits) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return static_cast<int64_t>(((bits ^ (bits >> 29U)) + 1) * kGoldenRatio >> 4U);
}

int64_t hash_of_bytes(std::string_view bytes) { return scattered(std::hash<std::string_view>()(bytes)); }

/// Works out a hash. If `fixes`, it splits a case for each value of what is symbolic.
class Hasher {
 public:
  Hasher(Context& in, bool fixes) : in_(in), fixes_(fixes) {}

  std::optional<int64_t> of(Value value) const {
    in_.budget.check_stack();
    const Class* type = in_.heap.class_of(in_.gaps.known(value));
    if (type->is_builtin || value.as<Tensor>()) return of_plain(value);
    const std::optional<Value> method = find_override(type, "__hash__"_n);
    if (method && method->is_none())
      reject(in_, "TypeError", "a value of type '" + type->name + "' is unhashable", value.tags());
    if (!method) {
      const std::optional<Value> equality = value.as<Object>() ? find_override(type, "__eq__"_n) : std::nullopt;
      if (equality && is_modelled_function(*equality))
        in_.gaps.give_up("the hash of a " + type->name + " is not modelled");
      return of_plain(value);
    }
    const Value number = unboxed(in_.gaps.known(call_special(in_, value, "__hash__"_n).value_or(Value())));
    if (!number.whole() && !number.as<BigInt>())
      reject(in_, "TypeError", type->name + ".__hash__() must return an int");
    return of_plain(number);
  }

  std::optional<int64_t> of_plain(Value value) const {
    value = unboxed(value);
    if (const std::optional<Expr> whole = value.whole()) return fixes_ ? fix(in_, *whole) : whole->known();
    if (value.real()) return of_float(value);
    if (value.is_none()) return scattered(0);
    if (const auto* big = value.as<BigInt>()) return hash_of_bytes(big->hex);
    if (const Textual* whole = text_of(value)) {
      in_.budget.pay_for_text(whole->text.bytes.size(), Pass::Read);
      if (whole->text.holes.empty()) return hash_of_bytes(whole->text.bytes);
      return fixes_ ? std::optional(hash_of_bytes(spelled_out(in_, whole->text))) : std::nullopt;
    }
    if (const auto* method = value.as<Method>()) return of_all({method->function, method->self.object()}, true, true);
    const Class* type = value.object()->type;
    if (type->derives_from(in_.types().tuple)) return of_all(std::vector(items_of(in_, *value.as<Sequence>())), true);
    if (type->derives_from(in_.types().frozenset)) return of_all(value.as<Dict>()->entries.keys(), false);
    if (value.as<Sequence>() || value.as<Dict>())
      reject(in_, "TypeError", "a value of type '" + type->name + "' is unhashable", value.tags());
    return of_address(value.object());
  }

 private:
  int64_t of_address(const Object* object) const {
    if (object && object->has_twins) in_.gaps.give_up("a key is one of several objects, by the way that the run took");
    return scattered(std::bit_cast<uintptr_t>(object));
  }

  std::optional<int64_t> of_float(Value value) const {
    const double number = value.real()->constant;
    if (value.is_nan() || (value.real()->formula && fixes_))
      in_.gaps.give_up("NaN, or a float that depends on the sizes, is used as a key");
    if (value.real()->formula) return std::nullopt;
    const bool is_whole = std::isfinite(number) && std::trunc(number) == number;
    return is_whole ? of_plain(int_from_float(in_, number, {})) : scattered(std::bit_cast<uint64_t>(number));
  }

  std::optional<int64_t> of_all(const std::vector<Value>& parts, bool is_ordered, bool is_by_address = false) const {
    in_.budget.spend(std::ssize(parts));
    uint64_t all = parts.size();
    bool is_symbolic = false;
    for (const Value& part : parts) {
      const std::optional<int64_t> hash = is_by_address ? of_address(part.object()) : of(part);
      is_symbolic |= !hash;
      all = (is_ordered ? scattered(all) * uint64_t{3} : all) + scattered(hash.value_or(0));
    }
    return is_symbolic ? std::nullopt : std::optional(scattered(all));
  }

  Context& in_;
  bool fixes_;
};

/// Whether CPython might find their hashes equal, and so go on to compare them.
bool may_collide(Context& in, Value a, Value b) {
  in.budget.spend(1);
  in.budget.check_stack();
  a = unboxed(a);
  b = unboxed(b);
  if (a.integer() && b.integer() && (*a.integer() == *b.integer()).is_false()) return false;
  if (a.is_number() || b.is_number()) return a.is_number() && b.is_number();
  if (a.object() == b.object() || a.is_none() || b.is_none()) return a.object() == b.object();
  if (a.as<Sequence>() && b.as<Sequence>())
    return std::ranges::equal(a.as<Sequence>()->items, b.as<Sequence>()->items,
                              [&](Value x, Value y) { return may_collide(in, x, y); });
  if (a.as<Object>()) return a.object()->type == b.object()->type && find_override(a.object()->type, "__hash__"_n);
  return a.object()->kind == b.object()->kind && (text_of(a) || a.as<Dict>());
}

/// The search for one key in one dict.
class Probe {
 public:
  Probe(Context& in, const Dict& dict, Value key)
      : in_(in), table_(dict.entries), key_(key), hash_(hash_of(in, key)), version_(table_.version()) {
    if (!hash_) add_rivals(table_.places());
    if (rivals_.size() > kMaxRivals && !text_of(key)) {
      hash_ = fixed_hash_of(in, key);
      rivals_.clear();
    }
    if (!hash_) return;
    for (found_ = table_.find(*hash_); found_; found_ = table_.find(*hash_, found_)) {
      if (is_at(*found_)) return;
    }
    std::vector<Table::Place> symbolic;
    for (auto place = table_.find(kSymbolic); place; place = table_.find(kSymbolic, place)) symbolic.push_back(*place);
    add_rivals(symbolic);
  }

  int64_t hash() const { return hash_.value_or(kSymbolic); }

  Cond is_present() const {
    Cond found = found_.has_value();
    for (const Table::Place rival : rivals_) found = found || equals(rival);
    return found;
  }

  /// Decides which entry has the key, if any.
  std::optional<Table::Place> settle() const {
    const auto rival = std::ranges::find_if(rivals_, [&](Table::Place place) { return is_at(place); });
    return rival != rivals_.end() ? *rival : found_;
  }

 private:
  void add_rivals(const std::vector<Table::Place>& places) {
    std::ranges::copy_if(places, std::back_inserter(rivals_),
                         [&](Table::Place place) { return may_collide(in_, table_.at(place).first, key_); });
  }

  Cond equals(Table::Place place) const {
    in_.budget.spend(1);
    const Cond is_equal = is_same_or_equal(in_, table_.at(place).first, key_);
    if (table_.version() != version_) in_.gaps.give_up("a dict changes while its keys are compared");
    return is_equal;
  }

  bool is_at(Table::Place place) const {
    const Cond is_equal = equals(place);
    return is_equal.node() ? decide(in_, is_equal) : is_equal.is_true();
  }

  Context& in_;
  const Table& table_;
  Value key_;
  std::optional<int64_t> hash_;
  size_t version_;
  std::optional<Table::Place> found_;
  std::vector<Table::Place> rivals_;  // The keys that it may equal, though their hashes do not say so.
};

}  // namespace

std::optional<int64_t> hash_of(Context& in, Value value, bool is_plain) {
  const Hasher hasher(in, false);
  return is_plain ? hasher.of_plain(value) : hasher.of(value);
}

int64_t fixed_hash_of(Context& in, Value value) { return Hasher(in, true).of(value).value_or(0); }

std::optional<Value> value_at(Context& in, const Dict& dict, Value key) {
  const std::optional<Table::Place> place = Probe(in, dict, key).settle();
  return place ? std::optional(dict.entries.at(*place).second) : std::nullopt;
}

Cond has_key(Context& in, const Dict& dict, Value key) { return Probe(in, dict, key).is_present(); }

void insert(Context& in, const Dict& dict, Value key, Value value) {
  in.budget.spend(4);
  in.budget.limit_items(std::ssize(dict.entries));
  const Probe probe(in, dict, key);
  in.heap.put(dict, probe.settle(), probe.hash(), key, value);
  if (dict.mirror && key.as<Str>()) in.heap.store(*dict.mirror, Name(bytes_of(in, key)), value);
}

bool erase_key(Context& in, const Dict& dict, Value key) {
  const std::optional<Table::Place> place = Probe(in, dict, key).settle();
  if (!place) return false;
  in.heap.remove(dict, *place);
  if (dict.mirror && key.as<Str>()) in.heap.erase(*dict.mirror, Name(bytes_of(in, key)));
  return true;
}

}  // namespace shapeproof::python
