#include "html.h"

#include <algorithm>

#include "details.h"
#include "html_map.h"
#include "html_memory.h"
#include "phrases.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof {
namespace {

/// A longer contract is set in smaller type.
constexpr size_t kMaxHeadlineLength = 160;

struct Asset {
  std::string_view text;
  std::string_view sha256;  ///< In hex.
};

constexpr Asset kStyle =
#include "page.css.inc"
    ;
constexpr Asset kScript =
#include "page.js.inc"
    ;

/// How a Content-Security-Policy names an inline asset: by its hash in base64.
std::string policy_source(const Asset& asset) {
  constexpr std::string_view kHex = "0123456789abcdef";
  constexpr std::string_view kBase64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  // Three hex digits make two of base64. The 256 bits take 43 of those, and one of padding.
  const std::string hex = std::string(asset.sha256) + "00";
  std::string digits;
  for (size_t i = 0; i < hex.size(); i += 3) {
    const size_t bits = kHex.find(hex[i]) << 8U | kHex.find(hex[i + 1]) << 4U | kHex.find(hex[i + 2]);
    digits += {kBase64[bits >> 6U], kBase64[bits & 63U]};
  }
  digits.back() = '=';
  return "'sha256-" + digits + "'";
}

Markup marked_line(const Location& at) {
  if (at.excerpt.empty() || at.excerpt.size() > kMaxExcerptLength) return {};
  std::string line = at.excerpt.substr(0, at.excerpt.find_last_not_of(" \r") + 1);
  std::ranges::replace(line, '\t', ' ');
  const size_t from = config::offset_of(line, 1, at.column);
  const size_t to = at.end_column > at.column ? config::offset_of(line, 1, at.end_column) : line.size();
  const size_t indent = std::min(line.find_first_not_of(' '), from);
  return markup("{}<mark>{}</mark>{}", line.substr(indent, from - indent), line.substr(from, to - from),
                line.substr(to));
}

Markup row(const Markup& left, const Markup& right) { return markup("<li>{}{}</li>\n", left, right); }

Markup excerpt_row(const Location& at, const std::string& label, const std::string& path) {
  const std::string& file = at.path.empty() ? path : at.path;
  const std::string place = file == path ? fmt::format("line {}", at.line) : fmt::format("{}:{}", file, at.line);
  return row(markup(R"(<span><code class="excerpt">{}</code> <small>{}</small></span>)", marked_line(at),
                    at.line == 0 ? "command line" : place),
             markup("<code>{}</code>", label));
}

Markup place_of(const Location& at) {
  if (at.op.empty()) return markup("<b>{}</b>", node_text(at));
  if (!at.node.empty()) return markup("<span><b>{}</b> <small>{}</small></span>", at.op, at.node);
  return markup("<span><b>{}</b> <small>{}</small></span>", at.op, at.module.empty() ? at.source : "in " + at.module);
}

Markup step_row(const Step& step) {
  const auto& [formula, number] = step.result;
  const bool is_worth_showing =
      formula != number && (!step.location.node.empty() || formula.size() <= kMaxPipelineFormula);
  return row(place_of(step.location), markup("<span><code>{}</code>{}</span>", number,
                                             is_worth_showing ? markup(" <small>{}</small>", formula) : Markup{}));
}

Markup clash_row(const Diagnostic& diagnostic) {
  const Location& at = diagnostic.location;
  if (at.op.empty() && at.source.empty()) return {};
  Markup facts;
  for (const Detail& size : size_details(diagnostic)) facts += markup("<code>{}</code>", size.text);
  if (!at.node.empty() && !at.module.empty()) facts += markup("<small>in {}</small>", at.module);
  if (!at.source.empty() && (!at.node.empty() || !at.module.empty())) facts += markup("<small>{}</small>", at.source);
  return row(place_of(at), markup(R"(<span class="facts">{}</span>)", facts));
}

Markup stage(std::string_view kind, std::string_view title, const Markup& rows) {
  if (rows.html.empty()) return {};
  return markup("<li class=\"{}\"><h3>{}</h3><ul>\n{}</ul></li>\n", kind, title, rows);
}

/// From the lines that the user wrote to the operation that fails.
Markup path_of(const Diagnostic& diagnostic, const std::string& path) {
  Markup code;
  if (diagnostic.location.line != 0 && has_own_place(diagnostic)) code = excerpt_row(diagnostic.location, "", path);
  Markup values;
  for (const Related& related : diagnostic.related) values += excerpt_row(related.location, related.label, path);
  Markup steps;
  for (const Step& step : diagnostic.steps) steps += step_row(step);
  return markup("<ol class=\"path\">\n{}{}{}{}</ol>\n", stage("config", "Config", values),
                stage("steps", "Shapes", steps), stage("code", "Code", code),
                stage("clash", diagnostic.is_break ? "Fails at" : "At", clash_row(diagnostic)));
}

Markup outcome_list(const Diagnostic& diagnostic, const FileReport& report) {
  Markup entries;
  for (const auto& [label, text] : outcome_details(diagnostic, report)) {
    if (!label.empty()) entries += markup("<dt>{}</dt>", label);
    entries += markup("<dd class=\"{}\">{}</dd>\n", label, text);
  }
  return entries.html.empty() ? Markup{} : markup("<dl>\n{}</dl>\n", entries);
}

Markup finding_section(const Diagnostic& diagnostic, size_t number, const FileReport& report) {
  return markup(R"(<section class="card finding {0}" id="finding-{1}">
<header><p><b>{0}</b> <code>{2}</code></p><h2>{3}</h2></header>
{4}{5}</section>
)",
                name_of(diagnostic.severity), number, diagnostic.rule, diagnostic.message,
                path_of(diagnostic, report.path), outcome_list(diagnostic, report));
}

Markup page_header(const Explanation& explanation) {
  const FileReport& file = explanation.file;
  const std::string contract = contract_text(explanation);
  const std::string& condition = explanation.passes_when;
  const size_t at = contract.find(" " + condition);
  const Markup headline = at == std::string::npos ? markup("{}", contract)
                                                  : markup("{} <code>{}</code>{}", contract.substr(0, at), condition,
                                                           contract.substr(at + 1 + condition.size()));
  Markup ranges;
  for (const DimRange& dim : file.ranges) ranges += markup("<li>{}</li>", ranges_text({dim}));
  Markup assumptions;
  for (const std::string& assumption : file.assumptions)
    assumptions += markup("<p class=\"assumption\">Assuming that {}.</p>\n", assumption);
  return markup(R"(<header>
<p class="file"><b>shapeproof</b> <code>{}</code></p>
<h1 class="{}">{}</h1>
<ul class="ranges" aria-label="Ranges">{}</ul>
{}</header>
)",
                title_of(file), contract.size() > kMaxHeadlineLength ? "long" : "short", headline, ranges, assumptions);
}

}  // namespace

std::string to_html(const Explanation& explanation) {
  const FileReport& file = explanation.file;
  Markup body = page_header(explanation);
  if (explanation.map) body += map_section(*explanation.map, file.diagnostics);
  if (explanation.memory) body += memory_section(*explanation.memory);
  for (size_t i = 0; i < file.diagnostics.size(); ++i) body += finding_section(file.diagnostics[i], i + 1, file);
  return markup(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src {}; script-src {}; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} - shapeproof</title>
<style>{}</style>
</head>
<body>
<main>
{}</main>
<script>{}</script>
</body>
</html>
)",
                policy_source(kStyle), policy_source(kScript), title_of(file), Markup{std::string(kStyle.text)}, body,
                Markup{std::string(kScript.text)})
      .html;
}

}  // namespace shapeproof
