#include "suppression.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "shapeproof/frontends/config.h"
#include "shapeproof/frontends/text.h"
#include "wording.h"

namespace shapeproof {
namespace {

constexpr std::string_view kOpening = "shapeproof: ignore";
constexpr std::string_view kForWholeFile = "-file";
// Each is told from a string by parsing the file without it.
constexpr size_t kMaxComments = 200;
constexpr size_t kNone = std::string_view::npos;

struct Directive {
  size_t line;
  size_t covered_line;  ///< 0 for all.
  std::vector<std::string> rules;
};

std::vector<std::string> names_in(std::string_view list) {
  std::vector<std::string> names;
  for (size_t begin = 0; (begin = list.find_first_not_of(", \t", begin)) != kNone; begin += names.back().size())
    names.emplace_back(list.substr(begin, list.find_first_of(", \t", begin) - begin));
  return names;
}

bool is_in_comment(const Files& files, const std::string& path, const std::string& text, size_t offset,
                   std::string_view before) {
  if (config::has_config_name(path)) {
    const Files without = files.with_text(path, std::string(text).erase(offset, kOpening.size()));
    return config::same_value(*config::load_verbatim(files, path).root, *config::load_verbatim(without, path).root);
  }
  const std::string_view code = before.substr(0, before.find('#'));
  return code != before && std::ranges::count(code, '"') % 2 == 0 && std::ranges::count(code, '\'') % 2 == 0;
}

std::vector<Directive> directives_in(const Files& files, const std::string& path) {
  std::vector<Directive> found;
  try {
    const std::string text = files.text(path);
    size_t at = 0;
    for (size_t seen = 0; seen < kMaxComments && (at = text.find(kOpening, at)) != kNone; ++seen, ++at) {
      const size_t line_start = text.rfind('\n', at) + 1;
      const std::string_view before = std::string_view(text).substr(line_start, at - line_start);
      std::string_view rest = config::line_of(std::string_view(text).substr(at + kOpening.size()), 1);
      const bool is_for_file = rest.starts_with(kForWholeFile);
      if (is_for_file) rest.remove_prefix(kForWholeFile.size());
      if (!is_in_comment(files, path, text, at, before)) continue;
      const size_t line = 1 + std::ranges::count(std::string_view(text).substr(0, at), '\n');
      const size_t covered = before.find_first_not_of(" \t#/*") == kNone ? line + 1 : line;
      const bool has_list = rest.starts_with('[') && rest.find(']') != kNone;
      found.push_back({line, is_for_file ? 0 : covered, names_in(has_list ? rest.substr(1, rest.find(']') - 1) : "")});
    }
  } catch (const ir::InputError&) {
    return {};
  }
  return found;
}

class Comments {
 public:
  explicit Comments(const Files& files) : files_(files) {}

  /// Whether one covers the diagnostic. One that was meant to, but is misspelt, gets a line of help.
  bool cover(Diagnostic& diagnostic, const std::string& checked) {
    std::set<std::pair<std::string, size_t>> places{{checked, 0}};
    const auto add = [&](const Location& at) { places.emplace(at.path.empty() ? checked : at.path, at.line); };
    add(diagnostic.location);
    for (const Related& related : diagnostic.related) add(related.location);
    for (const auto& [path, line] : places) {
      const auto [entry, is_new] = by_path_.try_emplace(path);
      if (is_new) entry->second = directives_in(files_, path);
      for (const Directive& directive : entry->second) {
        if (directive.covered_line != line && directive.covered_line != 0) continue;
        if (std::ranges::count(directive.rules, diagnostic.rule) > 0) return true;
        mention_slip(diagnostic, directive, path);
      }
    }
    return false;
  }

 private:
  static void mention_slip(Diagnostic& diagnostic, const Directive& directive, const std::string& path) {
    const std::vector<std::string_view> known = rule_names();
    const auto is_known = [&](const std::string& rule) { return std::ranges::count(known, rule) > 0; };
    if (!directive.rules.empty() && std::ranges::all_of(directive.rules, is_known)) return;
    const std::string help = fmt::format("the comment at {}:{} does not name this rule; write `{}`", path,
                                         directive.line, ignore_comment(diagnostic.rule));
    if (std::ranges::count(diagnostic.help, help) == 0) diagnostic.help.push_back(help);
  }

  const Files& files_;
  std::map<std::string, std::vector<Directive>> by_path_;
};

}  // namespace

std::string ignore_comment(std::string_view rule) { return fmt::format("{}[{}]", kOpening, rule); }

void suppress(FileReport& report, const Declarations& declared, const Files& files) {
  Comments comments(files);
  report.suppressed += std::erase_if(report.diagnostics, [&](Diagnostic& diagnostic) {
    if (const auto rule = declared.rules.find(diagnostic.rule); rule != declared.rules.end()) {
      if (rule->second.level == RuleLevel::Level::Off) return true;
      diagnostic.severity = rule->second.level == RuleLevel::Level::Error ? Severity::Error : Severity::Warning;
    }
    return comments.cover(diagnostic, report.path);
  });
  std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
}

}  // namespace shapeproof
