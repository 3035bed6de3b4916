// The primitives by which one sample stands for all those of a batch.
#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "../context/decisions.h"
#include "../eval/calls.h"
#include "../eval/numbers.h"
#include "../eval/tables.h"
#include "../flow/choices.h"
#include "../flow/likeness.h"
#include "disk.h"
#include "shapeproof/frontends/ledger.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

/// A value and all that it holds, short of code. `enters` says which objects to look into.
std::vector<Value> parts_of(In in, Value whole, const std::function<bool(const Object&)>& enters) {
  std::vector parts{whole};
  std::unordered_set<const Object*> seen;
  for (size_t next = 0; next < parts.size(); ++next) {
    in.budget.spend(1);
    const Value part = parts[next];
    const bool is_data = part.as<Object>() || part.as<Sequence>() || part.as<Dict>() || as_choice(part);
    if (!is_data || !enters(*part.object()) || !seen.insert(part.object()).second) continue;
    for (const auto& [name, value] : part.object()->attributes.entries()) parts.push_back(value);
    if (const auto* list = part.as<Sequence>()) parts.insert(parts.end(), list->items.begin(), list->items.end());
    if (const auto* dict = part.as<Dict>()) {
      for (const auto& [key, value] : dict->entries) parts.push_back(value);
    }
    for (const Alternative& one : as_choice(part) ? alternatives_of(part) : std::vector<Alternative>{})
      parts.push_back(one.value.value_or(Value()));
  }
  return parts;
}

bool is_variable_scalar(const ir::Scalar& scalar) {
  const auto* real = std::get_if<Real>(&scalar);
  return real ? std::ranges::any_of(real->leaves(), is_variable) : is_variable(std::get<Expr>(scalar));
}

/// Its position symbols look like a loop's index, and are the same for each sample.
bool has_variable_formula(In in, const ir::Tensor& tensor) {
  const Expr* formula = tensor.contents.formula ? std::get_if<Expr>(&*tensor.contents.formula) : nullptr;
  const auto is_shared = [&](Symbol symbol) {
    const auto is_position = [&](size_t axis) { return Expr(symbol).is(in.builder.workspace().position(axis)); };
    return symbol.role() == Role::Dim ||
           std::ranges::any_of(std::views::iota(size_t{0}, tensor.dims.size()), is_position);
  };
  return !formula || !std::ranges::all_of(symbols_of(*formula), is_shared);
}

bool has_variable_form(In in, Value part) {
  if (const Unknown* unknown = part.unknown()) return !unknown->is_float && !unknown->is_text && !unknown->integers;
  if (part.as<Tensor>()) return std::ranges::any_of(described_tensor(in, part).dims, is_variable);
  return part.as<Sequence>() && std::ranges::any_of(part.as<Sequence>()->repeats, is_variable);
}

bool has_variable_value(In in, Value part) {
  if (has_variable_form(in, part)) return true;
  if (const Unknown* unknown = part.unknown()) return unknown->draw.has_value();
  if (const std::optional<Expr> whole = part.whole()) return is_variable(*whole);
  if (const Float* real = part.real()) return real->formula && is_variable_scalar(*real->formula);
  if (const Textual* text = text_of(part))
    return std::ranges::any_of(text->text.holes, is_variable, &Text::Hole::value);
  if (!part.as<Tensor>()) return false;
  const ir::Tensor& tensor = described_tensor(in, part);
  const ir::Contents& contents = tensor.contents;
  return (contents.formula && has_variable_formula(in, tensor)) ||
         std::ranges::any_of(contents.elements, is_variable_scalar) ||
         (contents.bounds && (is_variable(contents.bounds->lo) || is_variable(contents.bounds->hi)));
}

template <bool (*kTest)(In, Value)>
Value holds_for_some_part(In in, Args args) {
  const std::vector<Value> parts = parts_of(in, args[0], [](const Object&) { return true; });
  return Cond(std::ranges::any_of(parts, [&](Value part) { return kTest(in, part); }));
}

/// A batch may hold its alternatives side by side, which is like none of them.
bool is_of_several_kinds(Value part) {
  const auto are_all = [&](bool (*is_of_kind)(Value)) {
    return std::ranges::all_of(alternatives_of(part),
                               [&](const auto& one) { return one.value && is_of_kind(*one.value); });
  };
  return as_choice(part) && !are_all(is_str) && !are_all(is_float);
}

bool has_changed(const Change& change) {
  return change.object->kind != Kind::Unknown && !has_same_state(*change.before, *change.object);
}

Value call_for_many(In in, Args args) {
  const Moment before = in.heap.now();
  const ir::Builder::Mark mark = in.builder.mark();
  const size_t first_path = in.paths.count();
  const Cond guard = in.builder.guard();
  const Value result = call(in, args[0], {});
  const std::vector<Value> parts = parts_of(in, result, [&](const Object& object) { return before.precedes(object); });
  // A path that waits has raised for some draws. It would be taken for chance that the run goes on.
  if (in.paths.count() > first_path || std::ranges::any_of(Journal::changes_since(before), has_changed) ||
      std::ranges::any_of(parts, is_of_several_kinds)) {
    in.paths.drop(first_path);
    in.heap.restore(before);
    in.builder.set_guard(guard);
    in.builder.retract(mark);
    return in.heap.make_sequence(in.types().list, {});
  }
  for (const Value part : parts) {
    if (!part.object() || !before.precedes(*part.object()) || part.unknown()) continue;
    if (const auto* tensor = part.as<Tensor>()) in.heap.set(*tensor, &Tensor::stands_for_many, true);
    if (part.as<Object>() || part.as<Sequence>() || part.as<Dict>()) in.heap.link_twins(*part.object(), *part.object());
  }
  return in.heap.make_sequence(in.types().list, {result});
}

Value has_runs(In /*in*/, Args args) {
  return Cond(!args[0].unknown() && args[0].as<Sequence>() && !args[0].as<Sequence>()->repeats.empty());
}

Value place_of_call(In in, Args /*none*/) {
  const ir::Site site = in.stack.site();
  const std::string path = site.is_installed ? "" : site.path;
  return in.heap.make_sequence(in.types().tuple, {in.heap.make_str(path), Expr(static_cast<int64_t>(site.line)),
                                                  Expr(static_cast<int64_t>(site.column) - 1)});
}

Value batch_sizes(In in, Args args) {
  const std::vector<Value>& place = expect<Sequence>(in, args[0]).items;
  const auto number = [&](size_t at) { return static_cast<size_t>(fix(in, index_of(in, place.at(at)))); };
  const pipeline::CodePlace loader{bytes_of(in, place.at(0)), number(1), number(2)};
  const Expr samples = index_of(in, args[1]);
  const Expr size = index_of(in, args[2]);
  std::vector<pipeline::Batching>& all = in.ledger.batchings;
  auto batching = std::ranges::find_if(
      all, [&](const auto& one) { return one.loader == loader && one.samples.is(samples) && one.size.is(size); });
  if (batching == all.end()) {
    const auto tag = [&](const char* which) {
      return in.builder.workspace().tag({ir::Cause::Kind::Setting, which + std::to_string(all.size())});
    };
    batching = all.insert(all.end(), {loader, samples, size, tag("full batch "), tag("last batch ")});
  }
  return in.heap.make_sequence(in.types().tuple,
                               {size.also_from(batching->of_full), index_of(in, args[3]).also_from(batching->of_last)});
}

/// The name may be made of private text once any has been read.
Value counted_in(In in, Args args) {
  const Expr* count = args[0].integer();
  const Str* source = args[1].unknown() ? nullptr : args[1].as<Str>();
  if (!count || !source || !source->text.holes.empty() || in.host.disk.secrets().are_read()) return args[0];
  const std::string cause = "count of " + source->text.bytes;
  in.ledger.data_sources.try_emplace(cause, source->text.bytes);
  return count->also_from(in.builder.workspace().tag({ir::Cause::Kind::Setting, cause}));
}

constexpr auto kBatchPrimitives = std::to_array<Primitive>({
    {"batch_sizes", 4, batch_sizes},
    {"call_for_many", 1, call_for_many},
    {"counted_in", 2, counted_in, kAny},
    {"forms_vary", 1, holds_for_some_part<has_variable_form>},
    {"has_runs", 1, has_runs, kAny},
    {"place_of_call", 0, place_of_call},
    {"values_vary", 1, holds_for_some_part<has_variable_value>},
});

}  // namespace

std::span<const Primitive> batch_primitives() { return kBatchPrimitives; }

}  // namespace shapeproof::python
