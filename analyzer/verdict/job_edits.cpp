#include "job_edits.h"

#include <fmt/format.h>

#include "levers.h"
#include "shapeproof/frontends/python_text.h"

namespace shapeproof {
namespace {

/// A shell variable puts one written word at several places of the command.
std::vector<std::string> command_with(const launch::Command& command, size_t index, const std::string& text) {
  std::vector<std::string> words = command.texts();
  const launch::Word& changed = command.words[index];
  for (size_t at = command.first_argument; at < words.size(); ++at) {
    if (at == index || (!changed.place.path.empty() && command.words[at] == changed)) words[at] = text;
  }
  return words;
}

std::string word_with(const WrittenValue& written, const WrittenValue::Number& number, const std::string& text) {
  return config::TextEdit{number.begin, number.end, text}.applied_to(*written.text);
}

/// Nothing unless the word is in a file just as the program gets it.
std::optional<Fix::Text> edit_of_word(const Input& input, const WrittenValue& written, const std::string& changed) {
  const Location& at = written.location;
  if (at.line == 0) return std::nullopt;
  auto text = std::make_shared<const std::string>(input.files.text(at.path));
  const size_t begin = config::offset_of(*text, at.line, at.column);
  const size_t end = config::offset_of(*text, at.line, std::max(at.end_column, at.column));
  if (text->substr(begin, end - begin) != *written.text) return std::nullopt;
  return Fix::Text{at.path, std::move(text), begin, end, changed};
}

}  // namespace

Fix with_number(const Input& input, const WrittenValue& written, const WrittenValue::Number& number, int64_t value) {
  const std::string digits = std::to_string(value);
  const std::string place = fmt::format("{}:{}", written.location.path, written.location.line);
  Fix fix{written.key, digits, ""};
  if (written.kind == WrittenValue::Kind::Word) {
    const std::string word = word_with(written, number, digits);
    fix.summary = "use " + with_its_option(*input.command(), written.word, word);
    if (written.key == *written.text) fix.summary += " in place of " + written.label;
    fix.command = command_with(*input.command(), written.word, word);
    fix.text = edit_of_word(input, written, word);
  } else if (written.kind == WrittenValue::Kind::Default) {
    fix.summary = fmt::format("add {} {} to the command", written.key, value);
    fix.command = input.command()->texts();
    fix.command.insert(fix.command.end(), {written.key, digits});
  } else {
    const std::string old = written.text->substr(number.begin, number.end - number.begin);
    fix.summary = written.kind == WrittenValue::Kind::Argument
                      ? fmt::format("give {} {} in place of {} at {}", written.key, value, old, place)
                      : fmt::format("set {} to {} at {}", written.key, value, place);
    fix.text = {written.location.path, written.text, number.begin, number.end, digits};
  }
  fix.is_of_job = true;
  return fix;
}

std::pair<Input, std::string> with_dim_for(const Input& input, const WrittenValue& written,
                                           const WrittenValue::Number& number) {
  if (written.kind != WrittenValue::Kind::Word) return {input, written.cause};
  const std::string word = word_with(written, number, fmt::format("{{{}}}", kLeverDim));
  return {with_words(input, command_with(*input.command(), written.word, word)), kLeverDim};
}

std::optional<Fix> with_drop_last(const Input& input, const LastBatch& last) try {
  const auto& [path, line, column] = last.batching.loader;
  if (path.empty()) return std::nullopt;
  auto text = std::make_shared<const std::string>(input.files.text(path));
  const auto edit = pipeline::passing_true(*text, config::offset_of(*text, line, 1) + column, kDropLast);
  if (!edit) return std::nullopt;
  return Fix{.key = kDropLast,
             .value = "true",
             .summary = fmt::format("pass drop_last=True to the DataLoader at {}:{}", path, line),
             .text = Fix::Text{path, std::move(text), edit->begin, edit->end, edit->text},
             .is_of_job = true};
} catch (const ir::InputError&) {
  return std::nullopt;
}

}  // namespace shapeproof
