#include "effect_table.h"

#include <fnmatch.h>

#include "../context/evaluator.h"
#include "catalogue.h"
#include "effect_formulas.h"
#include "modules.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

std::string package_of(std::string_view name) { return std::string(name.substr(0, name.find('.'))); }

/// Empty for the rows that stand in for a model.
std::string assumption_of(const Row& row) {
  const std::string package = package_of(row.name);
  if (row.written) return std::string(row.name) + " does what shapeproof.yaml says";
  return package == "torch" || package == "tqdm" || catalogue::is_standard(package) ? "" : package + "'s calls return";
}

bool covers_module(const Row& row, const std::string& module) {
  return row.name.ends_with(".*") && (module + ".").starts_with(row.name.substr(0, row.name.size() - 1));
}

}  // namespace

const Unknown* make_named(Heap& heap, std::string_view name, std::string reason, UnknownTraits traits) {
  // A loop such as `node = node.add(...)` would make ever longer ones.
  constexpr size_t kLongestName = 200;
  const Unknown* unknown = heap.make_unknown(std::move(reason), traits);
  heap.set(*unknown, &Object::held_as, Name(name.substr(0, kLongestName)));
  return unknown;
}

EffectTable::EffectTable(Context& in, std::span<const EffectRow> written) : in_(in) {
  for (const EffectRow& row : written) written_.push_back({row.name, Effect::Returns, {}, row.parameters, &row});
  // The user need not mind the order.
  std::ranges::stable_sort(written_, std::greater(),
                           [](const Row& row) { return std::pair(!row.name.ends_with('*'), row.name.size()); });
}

const Row* EffectTable::row_for(Name name) {
  if (name.is_empty()) return nullptr;
  const auto [entry, is_new] = found_.try_emplace(name);
  if (!is_new) return entry->second;
  in_.budget.spend(std::ssize(written_));
  // Each pattern is a whole literal or string, and so ends in a null.
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
  const auto matches = [&](const Row& row) { return fnmatch(row.name.data(), name.text().c_str(), 0) == 0; };
  for (const std::span<const Row> rows : {std::span<const Row>(written_), builtin_rows()}) {
    if (const auto row = std::ranges::find_if(rows, matches); row != rows.end()) return entry->second = &*row;
  }
  return nullptr;
}

Value EffectTable::define(const Row& row, Name name) {
  auto source = definitions_.find(&row);
  if (source == definitions_.end())
    source = definitions_.emplace(&row, Source{"_effects.py", definition_of(row), true, true}).first;
  const std::string words = "_effects";
  const auto* vocabulary = in_.modules.import(in_.sources.hides(words) ? Sources::kHidden + words : words).as<Module>();
  const auto* module = in_.heap.make<Module>(in_.types().module, [&](Module& fresh) {
    fresh.name = words;
    fresh.source = &source->second;
    fresh.outer = vocabulary;
  });
  Frame frame{module, module};
  const auto entered = in_.stack.enter(frame);
  in_.evaluator.execute(source->second.body);
  const Value function = module->attributes.entries().front().second;
  // The function may have the name of a word that its formulas use.
  in_.heap.erase(*module, function.as<Function>()->code->name);
  in_.heap.store(*module, "_name"_n, in_.heap.make_str(name.text()));
  in_.heap.store(*module, "unknown"_n,
                 make_named(in_.heap, name.text() + "()", "the result of " + name.text() + " is not followed"));
  return function;
}

Value EffectTable::stand_in(Name name) {
  const Row& row = *row_for(name);
  std::vector<std::string>& assumptions = in_.builder.program().assumptions;
  if (std::string text = assumption_of(row); !text.empty() && std::ranges::count(assumptions, text) == 0)
    assumptions.push_back(std::move(text));
  return define(row, name);
}

Value EffectTable::value_of(Name name) { return in_.evaluator.call(define(*row_for(name), name), {}); }

const Source* EffectTable::source_for(const std::string& module) {
  static const Source empty{"_effects.py", {}, true, true};
  const auto covers = [&](const Row& row) {
    return covers_module(row, module) &&
           (row.effect == Effect::Returns || (row.effect == Effect::Anything && in_.sources.is_installed(module)));
  };
  const bool is_covered = std::ranges::any_of(written_, covers) ||
                          (std::ranges::any_of(builtin_rows(), covers) && !in_.sources.hides(module));
  if (!is_covered) return nullptr;
  const bool has_model =
      in_.sources.exists(module) && !in_.sources.is_installed(module) && !in_.sources.is_projects(module);
  return has_model ? nullptr : &empty;
}

void EffectTable::replace_functions(const Module& module) {
  if (module.source->is_embedded) return;
  for (const Row& row : written_) {
    const std::string name(row.name);
    if (parent_of(name) == module.name && !name.ends_with('*'))
      in_.heap.store(module, last_part_of(name), make_named(in_.heap, name, name + " has a row, and is not followed"));
  }
}

}  // namespace shapeproof::python
