#include "likeness.h"

#include <bit>
#include <numeric>
#include <ranges>

#include "../context/evaluator.h"

namespace shapeproof::python {
namespace {

bool is_same_text(const Text& a, const Text& b) {
  const auto is_same_hole = [](const Text::Hole& x, const Text::Hole& y) {
    return x.offset == y.offset && x.value.is(y.value);
  };
  return a.bytes == b.bytes && std::ranges::equal(a.holes, b.holes, is_same_hole);
}

bool is_same_float(const Float& a, const Float& b) {
  if (!a.formula || !b.formula)
    return a.formula == b.formula && std::bit_cast<uint64_t>(a.constant) == std::bit_cast<uint64_t>(b.constant);
  return a.formula->steps() == b.formula->steps() &&
         std::ranges::equal(a.formula->leaves(), b.formula->leaves(), &Expr::is);
}

/// For arrays and the like, whose tuples have an item for each axis.
bool have_same_rank(const Object& a, const Object& b) {
  return std::ranges::all_of(a.attributes.entries(), [&](const Namespace::Entry& entry) {
    const auto* own = entry.second.as<Sequence>();
    const Value* other = b.attributes.find(entry.first);
    return !own || own->type->name != "tuple" || !other || !other->as<Sequence>() ||
           own->items.size() == other->as<Sequence>()->items.size();
  });
}

}  // namespace

bool are_identical(const std::optional<Value>& a, const std::optional<Value>& b) {
  if (!a || !b) return !a && !b;
  if (a->is_numpy() != b->is_numpy()) return false;
  if (a->integer()) return b->integer() && a->integer()->is(*b->integer());
  if (a->boolean()) return b->boolean() && a->boolean()->is(*b->boolean());
  if (a->real()) return b->real() && is_same_float(*a->real(), *b->real());
  if (a->is_none() || !b->object()) return a->is_none() && b->is_none();
  if (a->object() == b->object()) return true;
  if (a->object()->type != b->object()->type || a->object()->kind != b->object()->kind) return false;
  if (const auto* method = a->as<Method>())
    return are_identical(method->function, b->as<Method>()->function) &&
           are_identical(method->self, b->as<Method>()->self);
  if (description_of(*a) && description_of(*b)) return are_identical(*description_of(*a), *description_of(*b));
  if (a->as<BigInt>()) return a->as<BigInt>()->hex == b->as<BigInt>()->hex;
  return text_of(*a) && a->object()->type->is_builtin && is_same_text(text_of(*a)->text, text_of(*b)->text);
}

bool is_same_key(Value a, Value b) {
  const auto* first = a.as<Sequence>();
  const auto* second = b.as<Sequence>();
  return are_identical(a, b) || (first && second && first->type == second->type && first->type->is_builtin &&
                                 std::ranges::equal(first->repeats, second->repeats, &Expr::is) &&
                                 std::ranges::equal(first->items, second->items, is_same_key));
}

bool has_same_state(const Object& a, const Object& b) {
  const auto is_same_entry = [](const auto& x, const auto& y) {
    return x.first == y.first && are_identical(x.second, y.second);
  };
  const auto is_same_pair = [](const auto& x, const auto& y) {
    return are_identical(x.first, y.first) && are_identical(x.second, y.second);
  };
  if (a.type != b.type || !a.lost != !b.lost ||
      !std::ranges::equal(a.attributes.entries(), b.attributes.entries(), is_same_entry))
    return false;
  const Value x = &a;
  const Value y = &b;
  if (const auto* list = x.as<Sequence>()) {
    return std::ranges::equal(list->items, y.as<Sequence>()->items, are_identical) &&
           std::ranges::equal(list->repeats, y.as<Sequence>()->repeats, &Expr::is);
  }
  if (const auto* dict = x.as<Dict>())
    return dict->rest == y.as<Dict>()->rest && std::ranges::equal(dict->entries, y.as<Dict>()->entries, is_same_pair);
  const auto* tensor = x.as<Tensor>();
  const auto* other = y.as<Tensor>();
  return !tensor || (tensor->id == other->id && tensor->device.is(other->device) && tensor->lineage == other->lineage);
}

bool have_same_keys(const Dict& a, const Dict& b, size_t count) {
  const auto first_keys = [&](const Dict& dict) { return std::views::keys(dict.entries) | std::views::take(count); };
  return std::min(a.entries.size(), b.entries.size()) >= count &&
         std::ranges::equal(first_keys(a), first_keys(b), is_same_key);
}

bool have_same_form(Context& in, const Object& a, const Object& b) {
  if (a.kind != b.kind || a.type != b.type || a.lost || b.lost) return false;
  const Value x = &a;
  const Value y = &b;
  switch (a.kind) {
    case Kind::Instance: return !a.type->attributes.find("_is_value"_n) || have_same_rank(a, b);
    case Kind::Sequence:
      return !a.type->derives_from(in.types().tuple) ||
             x.as<Sequence>()->items.size() == y.as<Sequence>()->items.size();
    case Kind::Dict:
      return have_same_keys(*x.as<Dict>(), *y.as<Dict>(),
                            std::max(x.as<Dict>()->entries.size(), y.as<Dict>()->entries.size()));
    case Kind::Scope: return x.as<Scope>()->code == y.as<Scope>()->code && x.as<Scope>()->outer == y.as<Scope>()->outer;
    case Kind::Iterator: return x.as<Iterator>()->step == y.as<Iterator>()->step;
    case Kind::Tensor: {
      if (x.as<Tensor>()->id == ir::kAbsent || y.as<Tensor>()->id == ir::kAbsent) return false;
      const ir::Tensor& first = described(in, x.as<Tensor>()->id);
      const ir::Tensor& second = described(in, y.as<Tensor>()->id);
      return first.rank() == second.rank() && first.type == second.type;
    }
    default: return false;
  }
}

Expr length_of_runs(const Sequence& sequence) {
  if (sequence.repeats.empty()) return std::ssize(sequence.items);
  return std::accumulate(sequence.repeats.begin(), sequence.repeats.end(), Expr(0)).with_tags({});
}

std::optional<Value> slot_of(Context& in, const Object& object, Name name) {
  if (const Value* own = object.attributes.find(name)) return *own;
  if (!object.type || object.type->is_builtin) return std::nullopt;
  const std::optional<Value> shared = in.evaluator.find_in_class(object.type, name);
  return shared && (!shared->object() || shared->as<Str>()) ? shared : std::nullopt;
}

}  // namespace shapeproof::python
