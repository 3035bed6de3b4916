#include "specifier.h"

#include "words.h"

namespace shapeproof::torch_build {

std::string to_string(const Version& version) {
  return std::to_string(version[0]) + "." + std::to_string(version[1]) + "." + std::to_string(version[2]);
}

Specifier::Clause::Clause(std::string_view op, Version bound, size_t compared)
    : version(bound),
      parts(compared),
      admits_less(is_among(op, {"<", "<=", "!="})),
      admits_equal(is_among(op, {"<=", "==", ">="})),
      admits_greater(is_among(op, {">", ">=", "!="})) {}

std::optional<Specifier> Specifier::parse(std::string_view text) {
  constexpr size_t kLongestSpecifier = 128;
  if (text.size() > kLongestSpecifier) return std::nullopt;
  Specifier specifier;
  for (take(text, " \t("); !text.empty(); take(text, " \t,)")) {
    if (!take(text, "|").empty()) {
      specifier.alternatives_.emplace_back();
      continue;
    }
    const std::string op(take(text, "=<>!~^"));
    take(text, " \t");
    const std::string_view stated = text.substr(0, text.find_first_of(" \t,|)"));
    if (!specifier.add(op, stated)) return std::nullopt;
    text.remove_prefix(stated.size());
  }
  return specifier;
}

bool Specifier::add(const std::string& op, std::string_view stated) {
  const auto [release, local] = halves_of(stated, '+');
  const bool is_equality = is_among(op, {"", "==", "==="});
  if (op == "===" || !local.empty()) variant_ = lowered(local);
  if (!is_equality && (!local.empty() || !is_among(op, {"!=", "<", "<=", ">", ">=", "~=", "~", "^"}))) return false;
  if (release == "*") return true;
  const bool is_prefix = release.ends_with(".*");
  const std::vector<std::string_view> parts = split(release.substr(0, release.size() - (is_prefix ? 2 : 0)), '.');
  Version version{};
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::optional<int> number = number_in(parts[i]);
    if (!number || i == version.size()) return false;
    version.at(i) = *number;
  }
  std::vector<Clause>& clauses = alternatives_.back();
  if (is_among(op, {"~=", "~", "^"})) {
    const size_t caret = version[0] == 0 ? 2 : 1;
    clauses.emplace_back(">=", version);
    clauses.emplace_back("==", version, op == "~=" ? parts.size() - 1 : std::min(parts.size(), op == "~" ? 2 : caret));
  } else {
    clauses.emplace_back(is_equality ? "==" : op, version, is_prefix && (is_equality || op == "!=") ? parts.size() : 3);
  }
  return true;
}

bool Specifier::admits(const Version& version) const {
  const auto holds = [&](const Clause& clause) {
    const auto order = std::lexicographical_compare_three_way(
        version.begin(), version.begin() + clause.parts, clause.version.begin(), clause.version.begin() + clause.parts);
    if (order == 0) return clause.admits_equal;
    return order < 0 ? clause.admits_less : clause.admits_greater;
  };
  return std::ranges::any_of(alternatives_, [&](const auto& clauses) { return std::ranges::all_of(clauses, holds); });
}

std::optional<Version> Specifier::exact() const {
  for (const Clause& clause : alternatives_.front()) {
    if (alternatives_.size() == 1 && !clause.admits_less && clause.admits_equal && !clause.admits_greater &&
        clause.parts == 3)
      return clause.version;
  }
  return std::nullopt;
}

}  // namespace shapeproof::torch_build
