#include "effect_formulas.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "catalogue.h"
#include "shapeproof/frontends/spelling.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

/// What a user's formula may name, beside its parameters.
constexpr auto kVocabulary =
    std::to_array<std::string_view>({"abs", "all", "any", "any_float", "any_int", "any_text", "handle", "int", "len",
                                     "like", "max", "min", "range", "sum", "tensor", "torch", "tuple", "unknown"});

std::string header_of(std::string_view name, std::string_view parameters) {
  const std::string function = last_part_of(std::string(name)).text();
  return fmt::format("def {}{}:\n", function.find('*') != std::string::npos ? "function" : function,
                     parameters.empty() ? "(*args, **kwargs)" : parameters);
}

std::string body_of(const EffectRow& row) {
  std::string body;
  for (const auto& formula : row.needs) body += fmt::format(" assert ({})\n", formula.text);
  for (const auto& formula : row.calls) body += fmt::format(" ({})\n", formula.text);
  for (const auto& formula : row.changes) body += fmt::format(" _change(({}), _name)\n", formula.text);
  std::vector<std::string> results;
  results.reserve(row.returns.size());
  for (const auto& formula : row.returns) results.push_back("(" + formula.text + ")");
  return results.empty() ? body + " return unknown\n" : fmt::format("{} return {}\n", body, fmt::join(results, ", "));
}

[[noreturn]] void refuse_formula(size_t line, const std::string& cause) {
  throw ir::InputError(fmt::format("line {}: {}", line, cause));
}

/// The one statement that a text must be.
Node statement_in(const std::string& text, size_t line, const std::string& complaint) {
  try {
    Node module = parse(text, Annotations::Skipped);
    if (module.kids.size() == 1 && module[0].kind == Syntax::Assign && module[0].kids.size() == 2) return module[0];
  } catch (const ir::InputError&) {
    refuse_formula(line, complaint);
  }
  refuse_formula(line, complaint);
}

void check_names(const Node& node, std::vector<std::string_view>& known, size_t line) {
  if (node.kind == Syntax::Name && std::ranges::count(known, node.name.text()) == 0) {
    const std::string& name = node.name.text();
    const auto nearest = std::ranges::min(known, {}, [&](auto other) { return spelling_difference(name, other); });
    refuse_formula(line, fmt::format("'{}' is not among the parameters that follow the row's name; did you mean '{}'?",
                                     name, nearest));
  }
  if (node.kind == Syntax::Attribute && node[0].kind == Syntax::Name && node[0].name == "torch"_n &&
      !catalogue::has("torch", node.name.text()))
    refuse_formula(line, "there is no torch." + node.name.text());
  for (const Node& kid : node.kids) check_names(kid, known, line);
  if (!node.code) return;
  const size_t outer = known.size();
  for (const Name local : node.code->locals) known.emplace_back(local.text());
  check_names(node.code->body, known, line);
  known.resize(outer);
}

}  // namespace

Node definition_of(const Row& row) {
  const std::string body =
      row.written ? body_of(*row.written) : fmt::format(" return {}\n", row.formula.empty() ? "unknown" : row.formula);
  return parse(header_of(row.name, row.parameters) + body, Annotations::Skipped);
}

void check_formulas(const EffectRow& row) {
  const Node header = statement_in(header_of(row.name, row.parameters) + " pass\n", row.line,
                                   "'" + row.name + row.parameters + "' is no signature that a `def` could have");
  std::vector<std::string_view> known(kVocabulary.begin(), kVocabulary.end());
  for (const Node& fallback : header[1].kids) check_names(fallback, known, row.line);
  if (!row.parameters.empty()) {
    for (const Parameter& parameter : header[1].code->parameters) known.emplace_back(parameter.name.text());
  }
  for (const auto* formulas : {&row.needs, &row.calls, &row.changes, &row.returns}) {
    for (const auto& [text, line] : *formulas) {
      const std::string complaint = "'" + text + "' is no Python expression";
      // In either kind of brackets, so that it cannot close the ones that it will stand in.
      statement_in("_ = [" + text + "]", line, complaint);
      check_names(statement_in("_ = (" + text + ")", line, complaint)[1], known, line);
    }
  }
}

}  // namespace shapeproof::python
