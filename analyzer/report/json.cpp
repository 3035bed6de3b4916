#include "json.h"

#include <array>

#include "json_text.h"

namespace shapeproof {
namespace {

constexpr int kVersion = 1;

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, const Convert& convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

void set_unless_empty(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

Json sizes_json(const Sizes& sizes) {
  Json object = Json::object();
  for (const auto& [name, value] : sizes) object[name] = value;
  return object;
}

Json ranges_json(const std::vector<DimRange>& ranges) {
  Json object = Json::object();
  for (const DimRange& dim : ranges) object[dim.name] = {dim.lo, dim.hi};
  return object;
}

Json with_location(Json object, const Location& location) {
  set_unless_empty(object, "path", location.path);
  if (location.line != 0) object.update({{"line", location.line}, {"column", location.column}});
  if (location.end_column != 0) object["end_column"] = location.end_column;
  set_unless_empty(object, "node", location.node);
  set_unless_empty(object, "op", location.op);
  set_unless_empty(object, "module", location.module);
  set_unless_empty(object, "source", location.source);
  return object;
}

Json worked_json(const Worked& worked) { return {{"formula", worked.formula}, {"value", worked.number}}; }

Json confirmation_json(const Confirmation& confirmation) {
  Json object{{"status", name_of(confirmation.status)},
              {"device", confirmation.device.empty() ? Json() : Json(confirmation.device)},
              {"message", confirmation.message}};
  set_unless_empty(object, "kind", confirmation.kind);
  if (const auto& fallback = confirmation.fallback)
    object["fallback"] = {{"from", fallback->from}, {"message", fallback->message}};
  if (confirmation.status != Confirmation::Status::Confirmed) return object;
  object["replayed"] =
      std::array{"graph", "summary", "pipeline", "code"}.at(static_cast<size_t>(confirmation.replayed));
  object["check"] = confirmation.is_own_check ? "runner" : "libtorch";
  set_unless_empty(object, "torch", confirmation.torch);
  object["control"] = confirmation.has_control;
  return object;
}

Json offenders_json(const Offenders& offenders) {
  Json object{{"source", offenders.source},
              {"total", offenders.total},
              {"count", offenders.count},
              {"samples", offenders.names}};
  if (!offenders.beside.empty()) object["beside"] = offenders.beside;
  return object;
}

Json dataset_json(const Dataset& dataset) {
  return {{"source", dataset.source}, {"read", dataset.read}, {"unread", dataset.unread}};
}

Json fix_json(const Fix& fix) {
  Json object{{"key", fix.key}, {"value", Json::parse(fix.value)}, {"message", fix.summary}};
  if (!fix.command.empty()) object["command"] = fix.command;
  if (fix.has_gaps) object["partly_checked"] = true;
  return object;
}

Json coverage_json(const Coverage& coverage) {
  const auto lines_json = [](const Coverage::Lines& lines) {
    return Json{{"path", lines.path}, {"line", lines.first}, {"end_line", lines.last}};
  };
  return {{"operations", coverage.operations},
          {"lines", coverage.lines},
          {"skipped", array_of(coverage.skipped, lines_json)}};
}

Json diagnostic_json(const Diagnostic& diagnostic, const std::string& path) {
  Json object{{"rule", diagnostic.rule},
              {"severity", name_of(diagnostic.severity)},
              {"message", diagnostic.message},
              {"location", with_location({{"path", path}}, diagnostic.location)}};
  set_unless_empty(object, "change", diagnostic.change);
  set_unless_empty(object, "when", diagnostic.when);
  if (diagnostic.counterexample) {
    object["counterexample"] = sizes_json(*diagnostic.counterexample);
    set_unless_empty(object, "witness", diagnostic.witness);
    object["sizes"] = array_of(diagnostic.sizes, worked_json);
    object["steps"] = array_of(diagnostic.steps,
                               [](const Step& step) { return with_location(worked_json(step.result), step.location); });
    object["nearest"] = array_of(diagnostic.nearest, sizes_json);
  }
  set_unless_empty(object, "layer", diagnostic.layer);
  if (diagnostic.code || !diagnostic.stack.empty())
    object["stack"] =
        array_of(diagnostic.stack, [](const Location& call) { return with_location(Json::object(), call); });
  if (!diagnostic.size_keys.empty())
    object["size_keys"] = array_of(diagnostic.size_keys,
                                   [](const SizeKeys& size) { return Json{{"size", size.size}, {"keys", size.keys}}; });
  if (!diagnostic.offenders.empty()) object["data"] = array_of(diagnostic.offenders, offenders_json);
  if (diagnostic.involved_dims) {
    object["related"] = array_of(diagnostic.related, [](const Related& related) {
      return with_location({{"key", related.key}, {"message", related.label}}, related.location);
    });
  }
  set_unless_empty(object, "because", diagnostic.because);
  if (diagnostic.fix) object["fix"] = fix_json(*diagnostic.fix);
  if (!diagnostic.other_fixes.empty()) object["other_fixes"] = array_of(diagnostic.other_fixes, fix_json);
  if (diagnostic.confirmation) object["confirmation"] = confirmation_json(*diagnostic.confirmation);
  if (diagnostic.is_repeat) object["repeat"] = true;
  object["help"] = diagnostic.help;
  return object;
}

Json file_json(const FileReport& report) {
  Json object{{"path", report.path},
              {"pipeline", report.pipeline.empty() ? Json() : Json(report.pipeline)},
              {"verdict", name_of(report.verdict)}};
  if (!report.command.empty()) object["command"] = report.command;
  set_unless_empty(object, "error", report.error);
  set_unless_empty(object, "scope", report.scope);
  object["ranges"] = ranges_json(report.ranges);
  if (!report.datasets.empty()) object["data"] = array_of(report.datasets, dataset_json);
  object["assumptions"] = report.assumptions;
  if (report.coverage) object["checked"] = coverage_json(*report.coverage);
  object["diagnostics"] = array_of(
      report.diagnostics, [&](const Diagnostic& diagnostic) { return diagnostic_json(diagnostic, report.path); });
  if (report.suppressed != 0) object["suppressed"] = report.suppressed;
  if (report.on_base != 0) object["on_base"] = report.on_base;
  if (!report.applied.empty()) object["applied"] = report.applied;
  return object;
}

Json map_json(const SizeMap& map) {
  const auto axis_json = [](const SizeMap::Axis& axis) { return Json{{"dim", axis.dim}, {"first", axis.first}}; };
  return {{"columns", axis_json(map.columns)},
          {"rows", map.rows ? axis_json(*map.rows) : Json()},
          {"held", sizes_json(map.held)},
          {"cells", map.cells}};
}

Json size_json(const SizeText& size) {
  return std::visit([](const auto& value) { return Json(value); }, size);
}

Json entry_json(const ShapeEntry& entry) {
  Json object = with_location({{"name", entry.name}}, entry.location);
  object["type"] = entry.type.empty() ? Json() : Json(entry.type);
  object["shape"] = entry.shape ? array_of(*entry.shape, size_json) : Json();
  if (entry.values) object["values"] = array_of(*entry.values, size_json);
  if (entry.length) object["length"] = size_json(*entry.length);
  return object;
}

}  // namespace

std::string to_json(const std::vector<FileReport>& reports) {
  return json_text({{"version", kVersion}, {"files", array_of(reports, file_json)}});
}

std::string to_json(const Explanation& explanation) {
  Json object{{"version", kVersion}};
  object.update(file_json(explanation.file));
  object["works_when"] = explanation.works_when ? Json(*explanation.works_when) : Json();
  object["map"] = explanation.map ? map_json(*explanation.map) : Json();
  object["memory"] = Json();
  const MemoryReport memory = explanation.memory.value_or(MemoryReport{});
  for (const auto& [device, at_least, peak] : memory.formulas)
    object["memory"][device] = {{"at_least", at_least}, {"peak", explanation.file.has_gaps ? Json() : Json(peak)}};
  return json_text(object);
}

std::string to_json(const std::vector<PipelineEntry>& pipelines) {
  const auto dim_json = [](const PipelineEntry::Dim& dim) {
    return Json{{"name", dim.name},
                {"range", {dim.lo, dim.hi}},
                {"typical", dim.typical ? Json(*dim.typical) : Json()},
                {"optional", dim.is_optional},
                {"per_sample", dim.is_per_sample},
                {"about", dim.about}};
  };
  const auto entry_json = [&](const PipelineEntry& entry) {
    return Json{{"name", entry.name},
                {"summary", entry.summary},
                {"upstream", entry.upstream},
                {"releases", entry.releases},
                {"dims", array_of(entry.dims, dim_json)}};
  };
  return json_text({{"version", kVersion}, {"pipelines", array_of(pipelines, entry_json)}});
}

std::string to_json(const ShapeListing& listing) {
  const auto case_json = [](const ShapeListing::Case& shown) {
    Json object{{"when", shown.when}, {"tensors", array_of(shown.entries, entry_json)}};
    set_unless_empty(object, "stopped_at", shown.stopped_at);
    return object;
  };
  Json object{{"version", kVersion}, {"path", listing.path}};
  if (!listing.command.empty()) object["command"] = listing.command;
  object["ranges"] = ranges_json(listing.ranges);
  object["cases"] = array_of(listing.cases, case_json);
  return json_text(object);
}

}  // namespace shapeproof
