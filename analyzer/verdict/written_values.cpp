#include "written_values.h"

#include <algorithm>
#include <charconv>

#include "shapeproof/frontends/python_text.h"
#include "shapeproof/frontends/rewrite.h"

namespace shapeproof {
namespace {

using WrittenKind = WrittenValue::Kind;

/// The integers that stand alone in a word, or in a list in it: `8`, `--size=8`, `split=[80,20]`.
std::vector<WrittenValue::Number> integers_in(std::string_view word) {
  constexpr std::string_view kBefore = "=,[(: ";
  constexpr std::string_view kAfter = ",])} ";
  std::vector<WrittenValue::Number> numbers;
  for (size_t begin = 0, end = 0; (begin = word.find_first_of("0123456789", end)) != std::string_view::npos;) {
    int64_t value = 0;
    const auto [stop, error] = std::from_chars(word.data() + begin, word.data() + word.size(), value);
    end = stop - word.data();
    const bool is_alone = (begin == 0 || kBefore.find(word[begin - 1]) != std::string_view::npos) &&
                          (end == word.size() || kAfter.find(word[end]) != std::string_view::npos);
    if (is_alone && error == std::errc()) numbers.push_back({begin, end, value});
  }
  return numbers;
}

bool is_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && std::isdigit(static_cast<unsigned char>(word[1])) == 0;
}

/// The index of the option that a word follows, or else its own.
size_t option_before(const launch::Command& command, size_t index) {
  const auto has_own_key = [&](size_t at) { return command.words[at].text.find('=') != std::string::npos; };
  for (size_t at = index; at >= command.first_argument && !has_own_key(at); --at) {
    if (is_option(command.words[at].text)) return at;
  }
  return index;
}

Location location_in(const std::string& path, std::string_view text, size_t begin, size_t end) {
  const size_t line = 1 + std::ranges::count(text.substr(0, begin), '\n');
  const size_t start = config::offset_of(text, line, 1);
  const auto column_at = [&](size_t at) { return 1 + config::count_code_points(text.substr(start, at - start)); };
  return {.line = line,
          .column = column_at(begin),
          .excerpt = std::string(config::line_of(text, line)),
          .path = path,
          .end_column = end > begin ? column_at(end) : 0};
}

class WrittenValues {
 public:
  WrittenValues(const Input& input, const Analysis& analysis) : input_(input), analysis_(analysis) {}

  std::optional<WrittenValue> behind(const std::string& cause) {
    const launch::Command* command = input_.command();
    for (size_t index = 0; command && index < command->words.size(); ++index) {
      if (launch::cause_of_word(index) == cause) return for_word(cause, *command, index);
    }
    if (const auto opened = analysis_.opened_settings().find(cause); opened != analysis_.opened_settings().end())
      return for_setting(cause, *opened->second);
    const auto literal = analysis_.ledger().literals.find(cause);
    return literal != analysis_.ledger().literals.end() ? for_literal(cause, literal->second) : std::nullopt;
  }

 private:
  struct File {
    std::shared_ptr<const std::string> text;
    std::optional<std::vector<pipeline::WrittenNumber>> numbers{};
  };

  /// Throws ir::InputError.
  File& file(const std::string& path) {
    File& found = files_[path];
    if (!found.text) found.text = std::make_shared<const std::string>(input_.files.text(path));
    return found;
  }

  WrittenValue for_word(const std::string& cause, const launch::Command& command, size_t index) {
    const auto& [text, place] = command.words[index];
    const std::string& named = command.words[option_before(command, index)].text;
    WrittenValue value{WrittenKind::Word,
                       cause,
                       named.substr(0, named.find('=')),
                       with_its_option(command, index, text),
                       {},
                       std::make_shared<const std::string>(text),
                       integers_in(text),
                       index};
    if (place.path.empty()) return value;
    const std::string& script = *file(place.path).text;
    const auto offset = [start = config::offset_of(script, place.line, 1), &script](size_t column) {
      return std::min(start + std::max<size_t>(column, 1) - 1, script.size());
    };
    value.location = location_in(place.path, script, offset(place.column), offset(place.end_column));
    return value;
  }

  static std::optional<WrittenValue> for_setting(const std::string& cause, const config::Node& node) {
    const auto& file = node.span.file;
    if (!file) return std::nullopt;
    WrittenValue value{WrittenKind::Setting, cause, node.key, label_of(node), location_of(node), {file, &file->text}};
    const size_t begin = config::offset_of(file->text, node.span.line, node.span.column);
    const size_t end = config::offset_of(file->text, node.span.line, value.location.end_column);
    if (node.kind == config::Node::Kind::Integer) value.numbers.push_back({begin, end, node.integer});
    return value;
  }

  std::optional<WrittenValue> for_literal(const std::string& cause, const pipeline::CodePlace& place) {
    auto& [text, numbers] = file(place.path);
    if (!numbers) numbers = pipeline::numbers_in(*text);
    const size_t offset = config::offset_of(*text, place.line, 1) + place.column;
    const auto number = std::ranges::find(*numbers, offset, &pipeline::WrittenNumber::begin);
    if (number == numbers->end()) return std::nullopt;
    const auto role = static_cast<size_t>(number->role);
    const char* link = std::array{" defaults to ", " = ", " gets "}.at(role);
    return WrittenValue{std::array{WrittenKind::Default, WrittenKind::Variable, WrittenKind::Argument}.at(role),
                        cause,
                        number->name,
                        number->name + link + std::to_string(number->value),
                        location_in(place.path, *text, number->begin, number->end),
                        text,
                        {{number->begin, number->end, number->value}},
                        0,
                        number->is_single};
  }

  const Input& input_;
  const Analysis& analysis_;
  std::map<std::string, File> files_;
};

}  // namespace

std::string label_of(const config::Node& node) {
  const std::string name = node.key.empty() ? "the config" : node.key;
  if (node.kind == config::Node::Kind::List)
    return name + " has " + std::to_string(node.items.size()) + (node.items.size() == 1 ? " entry" : " entries");
  return node.kind == config::Node::Kind::Map || node.kind == config::Node::Kind::Unknown
             ? name
             : name + " = " + config::to_text(node);
}

Location location_of(const config::Node& node) {
  const config::Span& span = node.span;
  if (!span.file) return {};
  return {.line = span.line,
          .column = span.column,
          .excerpt = std::string(config::line_of(span.file->text, span.line)),
          .path = span.file->path,
          .end_column = config::end_column(node)};
}

std::string with_its_option(const launch::Command& command, size_t index, const std::string& text) {
  const size_t option = option_before(command, index);
  std::vector<std::string> words;
  for (size_t at = option; at < index; ++at) words.push_back(command.words[at].text);
  words.push_back(text);
  return launch::spelled(words);
}

std::vector<WrittenValue> written_values(const Input& input, const Analysis& analysis, Tags tags) {
  WrittenValues finder(input, analysis);
  std::vector<WrittenValue> values;
  for (const ir::Cause& cause : analysis.causes(tags)) {
    try {
      if (auto value = cause.kind == ir::Cause::Kind::Setting ? finder.behind(cause.name) : std::nullopt)
        values.push_back(std::move(*value));
    } catch (const ir::InputError&) {
      continue;  // Its file cannot be quoted, as one in another encoding.
    }
  }
  // The items of a list say more than the list.
  std::erase_if(values, [all = values](const WrittenValue& outer) {
    return outer.kind == WrittenKind::Setting && std::ranges::any_of(all, [&](const WrittenValue& inner) {
             return inner.location.path == outer.location.path && inner.key != outer.key &&
                    (outer.key.empty() || inner.key.starts_with(outer.key + "."));
           });
  });
  std::ranges::stable_sort(values, {}, &WrittenValue::kind);
  return values;
}

}  // namespace shapeproof
