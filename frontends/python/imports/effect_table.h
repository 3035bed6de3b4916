// The rows of one run, which are the user's and then ours.
#pragma once

#include <map>
#include <unordered_map>

#include "../context/context.h"
#include "effect_rows.h"

namespace shapeproof::python {

class EffectTable {
 public:
  EffectTable(Context& in, std::span<const EffectRow> written);

  /// Null if there is none, as for the empty name.
  const Row* row_for(Name name);
  Effect effect_of(Name name) {
    const Row* row = row_for(name);
    return row ? row->effect : Effect::Anything;
  }

  /// What to call in the place of the callable of this name, which has a row. The verdict then says so.
  Value stand_in(Name name);
  /// For a name whose row holds a value.
  Value value_of(Name name);

  /// An empty model, if rows speak for all of a module that has no other. Otherwise null.
  const Source* source_for(const std::string& module);
  /// Puts the user's rows in the place of the functions that they name, in a module that was read.
  void replace_functions(const Module& module);

 private:
  Value define(const Row& row, Name name);

  Context& in_;
  std::vector<Row> written_;
  std::unordered_map<Name, const Row*, Name::Hash> found_;
  std::map<const Row*, Source> definitions_;
};

/// A value that we do not follow, and that rows know by this name.
const Unknown* make_named(Heap& heap, std::string_view name, std::string reason, UnknownTraits traits = {});

}  // namespace shapeproof::python
