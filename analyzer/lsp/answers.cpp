#include "answers.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "../commands/harm.h"
#include "../editor/queries.h"
#include "../report/printable.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::lsp {
namespace {

std::string uri_for(const Question& question, const std::filesystem::path& path) {
  const auto open = question.uris.find(config::real_path(path));
  return open != question.uris.end() ? open->second : uri_of(path);
}

/// Of the end of `before`, which starts its line. The byte order mark is no part of our text, but may be of a buffer.
Json position_of(const Question& question, const std::string& path, size_t line, std::string_view before) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  const bool has_mark = line == 0 && question.uris.contains(config::real_path(path)) &&
                        question.files.bytes(path).view().starts_with(kMark);
  return {{"line", line},
          {"character", count_units(std::string(has_mark ? kMark : "").append(before), question.client.encoding)}};
}

Json position_in(const Question& question, const Fix::Text& text, size_t offset) {
  const std::string_view before = std::string_view(*text.original).substr(0, offset);
  return position_of(question, text.path, std::ranges::count(before, '\n'), before.substr(before.rfind('\n') + 1));
}

Json position_at(const Question& question, const Location& at, size_t column) {
  return position_of(question, at.path, at.line - 1, at.excerpt.substr(0, config::offset_of(at.excerpt, 1, column)));
}

Json range_of(const Question& question, const Location& at) {
  return {{"start", position_at(question, at, at.column)},
          {"end", position_at(question, at, std::max(at.column, at.end_column))}};
}

Json location_of(const Question& question, const Location& at) {
  return {{"uri", uri_for(question, at.path)}, {"range", range_of(question, at)}};
}

editor::Cursor cursor_of(const Question& question, const Json& position) {
  const Bytes buffer = question.files.bytes(question.path);
  const size_t offset =
      offset_at(buffer.view(), position.at("line"), position.at("character"), question.client.encoding);
  const std::string before = config::decode_text(buffer.view().substr(0, offset));
  return {question.path, static_cast<size_t>(std::ranges::count(before, '\n')) + 1,
          config::count_code_points(before.substr(before.rfind('\n') + 1)) + 1};
}

/// The lines that a request is about, from 0. A client may send any number.
struct Lines {
  double first;
  double last;

  bool hold(const Location& at) const {
    const double line = static_cast<double>(at.line) - 1;
    return at.line != 0 && first <= line && line <= last;
  }
};

Lines lines_of(const Json& params) {
  return {params.at("range").at("start").at("line"), params.at("range").at("end").at("line")};
}

Json diagnostic_of(const Question& question, const editor::Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  std::string message = printable(diagnostic.message);
  for (const std::string& line : finding.details) {
    if (!question.client.shows_related || !line.starts_with("config: ")) message += "\n" + line;
  }
  Json result{{"range", range_of(question, finding.location)},
              {"severity", static_cast<int>(diagnostic.severity) + 1},
              {"code", diagnostic.rule},
              {"source", "shapeproof"},
              {"message", message}};
  for (const Related& related : diagnostic.related) {
    if (question.client.shows_related)
      result["relatedInformation"].push_back(
          {{"location", location_of(question, related.location)}, {"message", printable(related.label)}});
  }
  return result;
}

/// All of it is in a code block, where no name from the user's file can be taken for Markdown.
Json hover(const Question& question, const Json& params) {
  const std::optional<editor::Hover> found =
      editor::hover_at(question.files, cursor_of(question, params.at("position")));
  if (!found) return nullptr;
  std::string text = printable(found->title) + "\n";
  for (const std::string& line : found->lines) text += printable(line) + "\n";
  if (!found->tensors.empty()) text += "\nIt sizes:\n";
  for (const std::string& line : found->tensors) text += "  " + printable(line) + "\n";
  const std::string fence(std::ranges::count(text, '`') + 3, '`');
  const bool is_markdown = question.client.shows_markdown;
  return {{"contents",
           {{"kind", is_markdown ? "markdown" : "plaintext"},
            {"value", is_markdown ? fence + "text\n" + text + fence : text}}},
          {"range", range_of(question, found->location)}};
}

Json definition(const Question& question, const Json& params) {
  Json locations = Json::array();
  for (const Location& at : editor::definitions_at(question.files, cursor_of(question, params.at("position"))))
    locations.push_back(location_of(question, at));
  return locations;
}

Json inlay_hints(const Question& question, const Json& params) {
  constexpr int kType = 1;
  const Lines lines = lines_of(params);
  Json hints = Json::array();
  for (const auto& [at, label, tooltip] : editor::hints_in(question.files, question.path)) {
    if (!lines.hold(at)) continue;
    hints.push_back({{"position", position_at(question, at, at.column)},
                     {"label", printable(label)},
                     {"kind", kType},
                     {"paddingLeft", !label.starts_with(':')}});
    if (!tooltip.empty()) hints.back()["tooltip"] = printable(tooltip);
  }
  return hints;
}

Json quick_fix(const Question& question, const editor::Finding& finding, const std::string& title,
               const Fix::Text& text) {
  const bool has_crlf = question.files.bytes(text.path).view().find("\r\n") != std::string_view::npos;
  std::string replacement;
  for (const char c : text.replacement) replacement += c == '\n' && has_crlf ? "\r\n" : std::string(1, c);
  const Json range{{"start", position_in(question, text, text.begin)}, {"end", position_in(question, text, text.end)}};
  Json action{{"title", printable(title)},
              {"kind", "quickfix"},
              {"diagnostics", Json::array({diagnostic_of(question, finding)})}};
  action["edit"]["changes"][uri_for(question, text.path)].push_back({{"range", range}, {"newText", replacement}});
  return action;
}

Json code_actions(const Question& question, const Json& params) {
  const Lines lines = lines_of(params);
  Json actions = Json::array();
  const Json only = params.value("context", Json::object()).value("only", Json());
  std::set<std::pair<size_t, std::string>> ignorable;
  if (only.is_array() && std::ranges::count(only, Json("quickfix")) == 0) return actions;
  for (const editor::Finding& finding : editor::findings_in(question.files, question.path, Edits::All)) {
    if (!lines.hold(finding.location)) continue;
    const Diagnostic& diagnostic = finding.diagnostic;
    std::vector<Fix> fixes = diagnostic.other_fixes;
    if (diagnostic.fix) fixes.insert(fixes.begin(), *diagnostic.fix);
    for (const Fix& fix : fixes) {
      if (!fix.text) continue;
      std::string title = summary_for(fix, question.path);
      title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
      const std::optional<std::string> harmed = harmed_by(question.files, *fix.text, {});
      actions.push_back(quick_fix(question, finding, harmed ? title + " (breaks " + *harmed + ")" : title, *fix.text));
      actions.back()["isPreferred"] = fix.is_clear && !harmed;
    }
    if (!ignorable.emplace(finding.location.line, diagnostic.rule).second) continue;
    if (const std::optional<Fix::Text> comment = editor::ignoring(question.files, question.path, finding))
      actions.push_back(quick_fix(question, finding, fmt::format("Ignore {} here", diagnostic.rule), *comment));
  }
  return actions;
}

}  // namespace

Json diagnostics(const Question& question) {
  Json list = Json::array();
  for (const editor::Finding& finding : editor::findings_in(question.files, question.path, Edits::Best))
    list.push_back(diagnostic_of(question, finding));
  return list;
}

Answer answer_to(std::string_view method) {
  if (method == "textDocument/hover") return hover;
  if (method == "textDocument/definition") return definition;
  if (method == "textDocument/inlayHint") return inlay_hints;
  return method == "textDocument/codeAction" ? code_actions : nullptr;
}

}  // namespace shapeproof::lsp
