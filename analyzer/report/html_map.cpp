#include "html_map.h"

#include <algorithm>

#include "phrases.h"

namespace shapeproof {
namespace {

/// Longer labels do not fit above every column.
constexpr int64_t kMaxDenseLabel = 99;

std::string_view outcome_of(char cell) {
  if (cell == SizeMap::kWorks) return "works";
  return cell == SizeMap::kBreaks ? "breaks" : "unknown";
}

Markup link_to(const SizeMap::Reason& reason, const std::vector<Diagnostic>& diagnostics) {
  const auto found = std::ranges::find_if(diagnostics, [&](const Diagnostic& diagnostic) {
    const Location& at = diagnostic.location;
    return diagnostic.rule == reason.rule && at.node == reason.location.node && at.op == reason.location.op &&
           at.source == reason.location.source;
  });
  return found == diagnostics.end() ? Markup{}
                                    : markup(R"( data-finding="finding-{}")", found - diagnostics.begin() + 1);
}

Markup cell_at(const SizeMap& map, int64_t row, int64_t column, const std::vector<Diagnostic>& diagnostics) {
  Sizes sizes{{map.columns.dim, map.columns.first + column}};
  if (map.rows) sizes.emplace_back(map.rows->dim, map.rows->first + row);
  const SizeMap::Reason& reason = map.reasons.at(row).at(column);
  const std::string_view outcome = outcome_of(map.cells.at(row).at(column));
  const Markup why = reason.rule.empty() ? Markup{}
                                         : markup(R"( data-reason="{}" data-place="{}"{})", reason.message,
                                                  node_text(reason.location), link_to(reason, diagnostics));
  return markup(R"(<td role="gridcell" class="{0}" data-sizes="{1}"{2} title="{1}: {0}{3}">{4}</td>)", outcome,
                sizes_text(sizes), why, reason.rule.empty() ? "" : ": " + reason.message,
                map.rows ? "" : std::to_string(sizes[0].second));
}

Markup table_of(const SizeMap& map, const std::vector<Diagnostic>& diagnostics) {
  Markup body;
  for (int64_t row = 0; row < std::ssize(map.cells); ++row) {
    Markup cells = map.rows ? markup(R"(<th scope="row">{}</th>)", map.rows->first + row) : Markup{};
    for (int64_t column = 0; column < map.columns.count; ++column) cells += cell_at(map, row, column, diagnostics);
    body += markup("<tr role=\"row\">{}</tr>\n", cells);
  }
  Markup head;
  std::string_view layout = "strip";
  if (map.rows) {
    Markup labels;
    for (int64_t column = 0; column < map.columns.count; ++column)
      labels += markup(R"(<th scope="col"><span>{}</span></th>)", map.columns.first + column);
    head = markup("<thead><tr><th></th>{}</tr></thead>\n", labels);
    layout = map.columns.first + map.columns.count - 1 > kMaxDenseLabel ? "plane sparse" : "plane";
  }
  return markup("<table role=\"grid\" class=\"{}\" aria-labelledby=\"map-title\">\n{}<tbody>\n{}</tbody></table>",
                layout, head, body);
}

Markup legend_of(const SizeMap& map) {
  Markup entries;
  for (const char kind : {SizeMap::kWorks, SizeMap::kBreaks, SizeMap::kUnknown}) {
    int64_t count = 0;
    for (const std::string& row : map.cells) count += std::ranges::count(row, kind);
    if (count > 0) entries += markup(R"(<li><i class="{0}"></i>{0} <b>{1}</b></li>)", outcome_of(kind), count);
  }
  return markup(R"(<ul class="legend">{}</ul>)", entries);
}

}  // namespace

Markup map_section(const SizeMap& map, const std::vector<Diagnostic>& diagnostics) {
  return markup(R"(<section class="card map">
<header><h2 id="map-title">Sizes that work{}</h2>{}</header>
<div class="axes"><p class="across">{}</p>{}<div class="scroll">{}</div></div>
<div id="readout" hidden>
<p class="hint">Point at a cell, or move with the arrow keys, to see why.</p>
<p><b id="outcome"></b> <code id="sizes"></code> <a id="place"></a></p><p id="reason"></p>
</div>
</section>
)",
                map.held.empty() ? Markup{} : markup(" <small>at {}</small>", sizes_text(map.held)), legend_of(map),
                map.columns.dim, map.rows ? markup(R"(<p class="down">{}</p>)", map.rows->dim) : Markup{},
                table_of(map, diagnostics));
}

}  // namespace shapeproof
