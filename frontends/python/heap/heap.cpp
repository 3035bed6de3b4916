#include "heap.h"

#include <unordered_set>

namespace shapeproof::python {
namespace {

int64_t cost_of_copy(const Object& object) {
  const Value self = &object;
  size_t parts = object.attributes.entries().size() / 4;
  if (const auto* sequence = self.as<Sequence>()) parts += sequence->items.size() / 4;
  if (const auto* dict = self.as<Dict>()) parts += dict->entries.size() / 2;
  return 6 + static_cast<int64_t>(parts);
}

}  // namespace

Heap::Heap(Budget& budget) : budget_(budget) {
  const auto add = [&](const char* name, Kind layout, const Class* base, std::string_view methods = {}) {
    auto& type = create<Class>(types_.type);
    type.name = name;
    type.layout = layout;
    type.is_builtin = layout != Kind::Tensor;
    type.methods = methods;
    if (base) type.mro = base->mro;
    type.mro.insert(type.mro.begin(), &type);
    return &type;
  };
  Class* object = add("object", Kind::Instance, nullptr);
  Class* type = add("type", Kind::Class, object, "_builtin_types.classes");
  types_.object = object;
  types_.type = object->type = type->type = type;
  // A layout of Unknown means that its subclasses are not modelled.
  types_.none = add("NoneType", Kind::Unknown, object);
  types_.integer = add("int", Kind::Boxed, object, "_builtin_types.numbers");
  types_.boolean = add("bool", Kind::Unknown, types_.integer, "_builtin_types.numbers");
  types_.real = add("float", Kind::Boxed, object, "_builtin_types.numbers");
  types_.str = add("str", Kind::Str, object, "_builtin_types.text");
  types_.bytes = add("bytes", Kind::Bytes, object, "_builtin_types.binary");
  types_.list = add("list", Kind::Sequence, object, "_builtin_types.sequences");
  types_.tuple = add("tuple", Kind::Sequence, object, "_builtin_types.sequences");
  types_.dict = add("dict", Kind::Dict, object, "_builtin_types.mappings");
  types_.set = add("set", Kind::Dict, object, "_builtin_types.sets");
  types_.frozenset = add("frozenset", Kind::Dict, object, "_builtin_types.sets");
  types_.function = add("function", Kind::Unknown, object);
  types_.module = add("module", Kind::Unknown, object);
  types_.iterator = add("iterator", Kind::Unknown, object);
  types_.tensor = add("TensorBase", Kind::Tensor, object);
  end_of_items_ = make<Object>(add("end", Kind::Unknown, object));
}

const Str* Heap::make_str(Text text, Tags tags) {
  budget_.pay_for_copy(text);
  auto& str = create<Str>(types_.str);
  str.text = std::move(text);
  str.tags = tags;
  return &str;
}

const Bytes* Heap::make_bytes(Text text, Tags tags) {
  budget_.pay_for_copy(text);
  auto& bytes = create<Bytes>(types_.bytes);
  bytes.text = std::move(text);
  bytes.tags = tags;
  return &bytes;
}

const Sequence* Heap::make_sequence(const Class* type, std::vector<Value> items, Tags tags) {
  budget_.spend(std::ssize(items));
  auto& sequence = create<Sequence>(type);
  sequence.items = std::move(items);
  sequence.tags = tags;
  return &sequence;
}

Value Heap::make_float(const Real& real, Tags tags) {
  if (const std::optional<double> constant = real.known()) return Float{*constant, nullptr, tags};
  budget_.spend(std::ssize(real.steps()));
  return Float{0, &reals_.emplace_back(real), tags};
}

const Iterator* Heap::make_iterator(Iterator::Step step, std::initializer_list<Namespace::Entry> parts) {
  auto& iterator = create<Iterator>(types_.iterator);
  iterator.step = step;
  iterator.attributes.reserve(parts.size());
  for (const auto& [name, value] : parts) iterator.attributes.set(name, value);
  return &iterator;
}

const Unknown* Heap::make_unknown(std::string reason, UnknownTraits traits) {
  auto& unknown = create<Unknown>(types_.object);
  unknown.reason = std::move(reason);
  static_cast<UnknownTraits&>(unknown) = traits;
  return &unknown;
}

const Unknown* Heap::make_unknown(std::string reason, ir::Problem problem) {
  return make_unknown(std::move(reason), {.problem = problem});
}

const Unknown* Heap::make_unknown_float(FloatBounds bounds, bool is_numpy) {
  return make<Unknown>(types_.object, [&](Unknown& real) {
    real.reason = "it depends on a float that is not followed";
    real.problem = ir::Problem::DataDependent;
    real.is_float = true;
    real.is_numpy = is_numpy;
    real.bounds = bounds;
  });
}

const Object* Heap::duplicate(const Object& object) {
  budget_.spend(cost_of_copy(object));
  Object& copy = *objects_.emplace_back(copy_of(object));
  copy.has_twins = false;
  journal_.note_birth(copy);
  return &copy;
}

void Heap::remember(const Object& object, Name name, Value value) {
  for (Object* copy : journal_.copies_of(object, false)) copy->attributes.set(name, value);
  const_cast<Object&>(object).attributes.set(name, value);
}

void Heap::append(const Sequence& sequence, Value item) {
  change(sequence, [&](Sequence& list) {
    list.items.push_back(item);
    if (!list.repeats.empty()) list.repeats.emplace_back(1);
  });
}

void Heap::splice(const Sequence& sequence, int64_t at, int64_t count, std::span<const Value> items) {
  for (int64_t next = at; watcher_ && next < at + count; ++next) watcher_->lets_go(sequence.items[next]);
  std::vector<Value>& all = changed(sequence).items;
  all.insert(all.erase(all.begin() + at, all.begin() + at + count), items.begin(), items.end());
}

void Heap::put(const Dict& dict, std::optional<Table::Place> place, int64_t hash, Value key, Value value) {
  if (watcher_ && place) watcher_->lets_go(dict.entries.at(*place).second);
  change(dict, [&](Dict& state) {
    // An older state has places of its own.
    const std::optional<Table::Place> found = &state == &dict ? place : state.entries.find(hash);
    found ? state.entries.set(*found, value) : state.entries.add(hash, key, value);
  });
}

void Heap::overwrite(const Object& object, const Object& state) {
  if (watcher_) watcher_->lets_go_of_all(object);
  assign_state(writable(object), state);
}

void Heap::link_twins(const Object& a, const Object& b) {
  twin_links_.emplace_back(&a, &b);
  twins_[&a].push_back(&b);
  twins_[&b].push_back(&a);
  const_cast<Object&>(a).has_twins = const_cast<Object&>(b).has_twins = true;
}

void Heap::unlink_twins(size_t kept) {
  for (; twin_links_.size() > kept; twin_links_.pop_back()) {
    for (const Object* object : {twin_links_.back().first, twin_links_.back().second}) {
      twins_[object].pop_back();
      const_cast<Object*>(object)->has_twins = !twins_[object].empty();
    }
  }
}

void Heap::lose_twins(const Object& object) {
  const Unknown* cause = nullptr;
  std::unordered_set seen{&object};
  for (std::vector pending{&object}; !pending.empty();) {
    const Object* next = pending.back();
    pending.pop_back();
    for (const Object* twin : twins_[next]) {
      budget_.spend(1);
      const bool is_new = seen.insert(twin).second;
      if (is_new) pending.push_back(twin);
      if (twin->lost || (!is_new && twin != next)) continue;
      if (!cause) cause = make_unknown("an object was changed that may be this one, by the way that the run took");
      writable(*twin).lost = cause;
    }
  }
}

void Heap::save(Object& object) {
  journal_.save(object);
  budget_.spend(cost_of_copy(object));
}

void Heap::restore(const Moment& moment) {
  for (const auto& [object, before] : Journal::changes_since(moment)) overwrite(*object, *before);
}

Heap::Lasting::Lasting(Heap& heap) : heap_(heap), first_object_(heap.objects_.size()) { heap.journal_.suspend(); }

Heap::Lasting::~Lasting() {
  if (!heap_.journal_.resume()) return;
  // To the moments that live, what was made has always been there.
  for (const std::unique_ptr<Object>& made : std::span(heap_.objects_).subspan(first_object_))
    made->born = made->saved = 0;
}

}  // namespace shapeproof::python
