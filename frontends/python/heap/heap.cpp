#include "heap.h"

namespace shapeproof::python {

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
  types_.function = add("function", Kind::Unknown, object);
  types_.module = add("module", Kind::Unknown, object);
  types_.iterator = add("iterator", Kind::Unknown, object);
  types_.tensor = add("TensorBase", Kind::Tensor, object);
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

const Iterator* Heap::make_iterator(std::vector<Value> holds, Iterator::Step step) {
  auto& iterator = create<Iterator>(types_.iterator);
  iterator.holds = std::move(holds);
  iterator.start(std::move(step));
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

const Unknown* Heap::make_unknown_float() {
  return make_unknown("it depends on a float that is not followed",
                      {.problem = ir::Problem::DataDependent, .is_float = true});
}

void Heap::append(const Sequence& sequence, Value item) {
  Sequence& changed = writable(sequence);
  changed.items.push_back(item);
  if (!changed.repeats.empty()) changed.repeats.emplace_back(1);
}

void Heap::splice(const Sequence& sequence, int64_t at, int64_t count, std::span<const Value> items) {
  std::vector<Value>& all = writable(sequence).items;
  all.insert(all.erase(all.begin() + at, all.begin() + at + count), items.begin(), items.end());
}

void Heap::repeat_last(const Sequence& sequence, Expr times) {
  std::vector<Expr>& repeats = writable(sequence).repeats;
  repeats.resize(sequence.items.size(), 1);
  repeats.back() = repeats.back() * times;
}

void Heap::put(const Dict& dict, std::string identity, Value key, Value value) {
  Dict& changed = writable(dict);
  const auto [position, is_new] = changed.positions.try_emplace(std::move(identity), changed.entries.size());
  is_new ? void(changed.entries.emplace_back(key, value)) : void(changed.entries[position->second].second = value);
}

void Heap::remove(const Dict& dict, const std::string& identity) {
  Dict& changed = writable(dict);
  const size_t removed = changed.positions.extract(identity).mapped();
  changed.entries.erase(changed.entries.begin() + static_cast<ptrdiff_t>(removed));
  for (auto& [other, position] : changed.positions) position -= position > removed ? 1 : 0;
}

}  // namespace shapeproof::python
