#include "syntax_errors.h"

#include <yaml-cpp/exceptions.h>

#include <algorithm>
#include <array>

namespace shapeproof::config {
namespace {

constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr const char* kBackslashAdvice = R"(; in double quotes, write each \ of a path as \\)";

std::string_view line_around(std::string_view text, size_t offset) {
  const size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  return text.substr(start, text.find('\n', start) - start);
}

/// Null unless something that is no part of a config has got into the file.
const char* stray_text_in(std::string_view text, std::string_view line) {
  if (line.starts_with("```")) return "remove the Markdown code fence";
  if (text.starts_with("<<<<<<< ") || text.find("\n<<<<<<< ") != std::string_view::npos)
    return "the file has the markers of a merge conflict";
  return nullptr;
}

/// Null unless the text starts with something that Python, YAML or a word processor writes.
const char* foreign_token_at(std::string_view text) {
  constexpr const char* kLiterals = "write true, false and null in lower case";
  constexpr auto kTokens = std::to_array<std::pair<std::string_view, const char*>>({
      {"'", "use double quotes, not single ones"},
      {"“", "use straight quotes, not curly ones"},
      {"”", "use straight quotes, not curly ones"},
      {kNoBreakSpace, "there is a no-break space"},
      {"#", "a comment starts with //, not #"},
      {"True", kLiterals},
      {"False", kLiterals},
      {"None", kLiterals},
  });
  const auto* found = std::ranges::find_if(kTokens, [&](const auto& token) { return text.starts_with(token.first); });
  return found != kTokens.end() ? found->second : nullptr;
}

}  // namespace

std::string explain_json_error(const std::string& message, std::string_view text, size_t offset) {
  if (const char* cause = stray_text_in(text, line_around(text, offset))) return cause;
  const size_t previous = text.substr(0, offset).find_last_not_of(" \t\n");
  const bool follows_comma = previous != std::string_view::npos && text[previous] == ',';
  if (follows_comma && (text[offset] == '}' || text[offset] == ']')) return "remove the comma after the last item";
  if (message.starts_with("invalid literal")) {
    const char* cause = foreign_token_at(text.substr(offset));
    return cause ? cause : "keys and text need double quotes";
  }
  if (message.find("ill-formed UTF-8") != std::string::npos) return "the text is not UTF-8; save the file as UTF-8";
  if (message.find("after backslash") != std::string::npos) return message + kBackslashAdvice;
  const bool lacks_comma = message.starts_with("unexpected string literal; expected") && !message.ends_with("':'");
  return lacks_comma ? message + "; a comma may be missing before it" : message;
}

std::string explain_yaml_error(const std::string& message, std::string_view text, size_t offset) {
  const std::string_view line = line_around(text, offset);
  if (const char* cause = stray_text_in(text, line)) return cause;
  if (message.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR)) return message + "; text that starts with * needs quotes";
  if (message.starts_with(YAML::ErrorMsg::INVALID_ESCAPE) || message.starts_with(YAML::ErrorMsg::INVALID_HEX))
    return message + kBackslashAdvice;
  if (line.find('\t') < line.find_first_not_of(" \t")) return "indent with spaces, not tabs";
  const std::string_view so_far(text.begin(), line.end());
  if (const size_t at = so_far.rfind(std::string(":").append(kNoBreakSpace)); at != std::string_view::npos) {
    const auto number = 1 + std::ranges::count(so_far.substr(0, at), '\n');
    return message + "; the colon on line " + std::to_string(number) + " has a no-break space after it";
  }
  if (message == YAML::ErrorMsg::MAP_VALUE) return "unexpected `:`; check the indentation, or put the text in quotes";
  return message;
}

}  // namespace shapeproof::config
