#include "shape_listing.h"

#include <algorithm>
#include <ranges>

#include "shapeproof/frontends/split.h"
#include "shapeproof/frontends/text.h"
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

std::string plain_formula(Expr size) { return formula_of(size.known() ? Expr(size.known().value_or(0)) : size); }

ShapeEntry entry_for(const ir::Program& program, const ir::Definition& definition) {
  ShapeEntry entry{definition.name, location_of(program.call_of(definition.producer)),
                   render(definition.value, plain_formula)};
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

/// The names in one file of a job that hold tensors, each with every shape that it has at its place.
class NamedShapes {
 public:
  void add(const ir::Binding& binding) {
    Place& place = places_.try_emplace({binding.line, binding.start}, &binding).first->second;
    const std::string shape = render({"{}", {binding.dims}}, plain_formula);
    if (place.seen.emplace(binding.type, shape).second) place.distinct.push_back(&binding);
  }

  /// Throws ir::InputError.
  void list(const Files& files, const std::string& path, std::vector<ShapeEntry>& entries) const {
    const std::string text = files.text(path);
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::vector<pipeline::Stretch> stretches = pipeline::stretches_of(files, path);
    for (const Place& place : std::views::values(places_)) {
      const ir::Binding& first = *place.first;
      const auto stretch = std::ranges::upper_bound(stretches, first.line, {}, &pipeline::Stretch::first_line);
      if (first.line > lines.size() || first.end > lines[first.line - 1].size() || stretch == stretches.begin())
        continue;
      const std::string_view line = lines[first.line - 1];
      const std::string name(first.end == 0 ? "return" : line.substr(first.start, first.end - first.start));
      const Location at{.module = (stretch - 1)->function,
                        .line = first.line,
                        .column = config::count_code_points(line.substr(0, first.start)) + 1,
                        .path = path};
      for (const ir::Binding* binding : place.distinct | std::views::take(kMaxShapes))
        entries.push_back({name, at, render({"{}", {binding->dims}}, plain_formula),
                           std::string(ir::name_of(binding->type)), size_texts(binding->dims)});
      if (place.distinct.size() > kMaxShapes)
        entries.back().text += " and " + std::to_string(place.distinct.size() - kMaxShapes) + " more";
    }
  }

 private:
  static constexpr size_t kMaxShapes = 6;

  struct Place {
    const ir::Binding* first;
    std::set<std::pair<ir::DType, std::string>> seen{};
    std::vector<const ir::Binding*> distinct{};
  };

  std::map<std::pair<size_t, size_t>, Place> places_;
};

}  // namespace

ShapeListing listing_of_job(const Input& job, const ir::Workspace& workspace, const std::vector<ir::Program>& cases) {
  const pipeline::Coverage& own_files = job.script()->coverage();
  std::map<std::string, NamedShapes, std::less<>> by_path;
  for (const ir::Program& program : cases) {
    for (const ir::Binding& binding : program.bindings) {
      const std::string path(binding.path);
      if (!binding.is_read && own_files.contains(path)) by_path[path].add(binding);
    }
  }
  ShapeListing::Case all{"True"};
  for (const auto& [path, shapes] : by_path) shapes.list(job.files, path, all.entries);
  if (!cases.empty() && std::ranges::all_of(cases, &ir::Program::always_fails))
    all.stopped_at = cases.front().operations.back().call->site.source;
  return {job.path, ranges_of(workspace.dims()), {std::move(all)}, job.command()->texts()};
}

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
