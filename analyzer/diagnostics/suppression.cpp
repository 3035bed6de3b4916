#include "suppression.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "shapeproof/frontends/config.h"
#include "shapeproof/frontends/text.h"
#include "wording.h"

namespace shapeproof {
namespace {

constexpr std::string_view kOpening = "shapeproof:";
constexpr std::string_view kVerb = "ignore";
constexpr std::string_view kForWholeFile = "-file";
// Each is told from a string by parsing the file with it altered.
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
    const Files without = files.with_text(path, std::string(text).insert(offset, "x"));
    return config::same_value(*config::load_verbatim(files, path).root, *config::load_verbatim(without, path).root);
  }
  const std::string_view code = before.substr(0, before.find('#'));
  return code != before && std::ranges::count(code, '"') % 2 == 0 && std::ranges::count(code, '\'') % 2 == 0;
}

std::string_view after_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

bool is_comment_line(std::string_view line) {
  return after_blanks(line).starts_with('#') || after_blanks(line).starts_with("/");
}

/// The line itself or, for a comment that stands alone, the next one that is no comment.
size_t covered_line(std::string_view text, size_t line) {
  text.remove_prefix(config::offset_of(text, line, 1));
  for (; is_comment_line(text) && text.find('\n') != kNone; ++line) text.remove_prefix(text.find('\n') + 1);
  return line;
}

std::optional<Directive> directive_at(const Files& files, const std::string& path, const std::string& text, size_t at) {
  const std::string_view whole = text;
  const std::string_view before = whole.substr(0, at).substr(whole.rfind('\n', at) + 1);
  std::string_view rest = after_blanks(config::line_of(whole.substr(at + kOpening.size()), 1));
  const size_t marker = before.find_last_not_of(" \t");
  const bool opens_comment = marker != kNone && std::string_view("#/*").find(before[marker]) != kNone;
  if (!opens_comment || !rest.starts_with(kVerb) || !is_in_comment(files, path, text, at, before)) return std::nullopt;
  rest.remove_prefix(kVerb.size());
  const bool is_for_file = rest.starts_with(kForWholeFile);
  rest = after_blanks(rest.substr(is_for_file ? kForWholeFile.size() : 0));
  const bool has_list = rest.starts_with('[') && rest.find(']') != kNone;
  const size_t line = 1 + std::ranges::count(whole.substr(0, at), '\n');
  return Directive{line, is_for_file ? 0 : covered_line(whole, line),
                   names_in(has_list ? rest.substr(1, rest.find(']') - 1) : "")};
}

std::vector<Directive> directives_in(const Files& files, const std::string& path) {
  std::vector<Directive> found;
  try {
    const std::string text = files.text(path);
    size_t at = 0;
    for (size_t seen = 0; seen < kMaxComments && (at = text.find(kOpening, at)) != kNone; ++seen, ++at) {
      if (std::optional<Directive> directive = directive_at(files, path, text, at))
        found.push_back(std::move(*directive));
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
    if (diagnostic.code) add(*diagnostic.code);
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

std::string ignore_comment(std::string_view rule) { return fmt::format("{} {}[{}]", kOpening, kVerb, rule); }

Severity level_of(const Diagnostic& diagnostic, const Declarations& declared) {
  const auto rule = declared.rules.find(diagnostic.rule);
  if (rule == declared.rules.end() || rule->second.level == RuleLevel::Level::Off) return diagnostic.severity;
  return rule->second.level == RuleLevel::Level::Error ? Severity::Error : Severity::Warning;
}

void suppress(FileReport& report, const Declarations& declared, const Files& files) {
  Comments comments(files);
  report.suppressed += std::erase_if(report.diagnostics, [&](Diagnostic& diagnostic) {
    const auto rule = declared.rules.find(diagnostic.rule);
    diagnostic.severity = level_of(diagnostic, declared);
    return (rule != declared.rules.end() && rule->second.level == RuleLevel::Level::Off) ||
           comments.cover(diagnostic, report.path);
  });
  std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
}

}  // namespace shapeproof
