#include "shape_listing.h"

#include "shapeproof/solver/solution_set.h"
#include "wording.h"

namespace shapeproof {
namespace {

SizeText size_text(Expr size) {
  if (const std::optional<int64_t> known = size.known()) return *known;
  try {
    return to_string(size, Names::Identifiers);
  } catch (const Overflow&) {
    return "?";
  }
}

std::vector<SizeText> size_texts(const ir::Shape& sizes) {
  std::vector<SizeText> texts;
  for (const Expr size : sizes) texts.push_back(size_text(size));
  return texts;
}

ShapeEntry entry_for(const ir::Program& program, const ir::Definition& definition) {
  const SizePrinter print = [](Expr size) { return formula_of(size.known() ? Expr(size.known().value_or(0)) : size); };
  ShapeEntry entry{definition.name, location_of(program.call_of(definition.producer)), render(definition.value, print)};
  if (const auto* tensor = std::get_if<ir::Tensor>(&definition.value)) {
    entry.type = ir::name_of(tensor->type);
    entry.shape = size_texts(tensor->dims);
    if (const std::optional<ir::Shape> values = shown_values(*tensor)) entry.values = size_texts(*values);
  } else if (const auto* sequence = std::get_if<ir::Sequence>(&definition.value)) {
    entry.type = ir::name_of(sequence->type);
    entry.length = size_text(sequence->length);
  }
  return entry;
}

/// The first and the last iterations of a Python loop are listed, and not the trials for those between.
bool is_trial(const ir::Program& program, const ir::Definition& definition) {
  const ir::Operation& producer = program.operations[definition.producer];
  return producer.call->dialect == ir::Dialect::Torch &&
         (producer.guard.is_false() || producer.guard.involves(Role::Index));
}

}  // namespace

ShapeListing listing_of(const std::filesystem::path& path, ir::Workspace& workspace,
                        const std::vector<ir::Program>& cases) {
  ShapeListing listing{path, ranges_of(workspace.dims())};
  for (const ir::Program& program : cases) {
    const Description when = describe(workspace.solver(), program.path);
    ShapeListing::Case& shown = listing.cases.emplace_back(when.python.value_or(when.text));
    for (const ir::Definition& definition : program.values) {
      if (!definition.name.empty() && !is_trial(program, definition))
        shown.entries.push_back(entry_for(program, definition));
    }
    if (program.always_fails) shown.stopped_at = program.operations.back().call->site.node;
  }
  return listing;
}

}  // namespace shapeproof
