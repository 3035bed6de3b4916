#include "expansion.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "arithmetic.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::launch {
namespace {

namespace fs = std::filesystem;

constexpr size_t kCostOfWord = 256;

/// What `date +FORMAT` prints on the fixed clock that programs see too.
std::optional<std::string> date_in(std::string_view format) {
  static const std::map<char, std::string_view> kFields{
      {'Y', "2025"}, {'y', "25"}, {'m', "01"},         {'d', "01"},       {'H', "12"},
      {'M', "00"},   {'S', "00"}, {'F', "2025-01-01"}, {'T', "12:00:00"}, {'s', "1735732800"}};
  std::string text;
  for (size_t at = 0; at < format.size(); ++at) {
    const auto field = format[at] == '%' && at + 1 < format.size() ? kFields.find(format[++at]) : kFields.end();
    if (field == kFields.end() && (format[at] == '%' || (at > 0 && format[at - 1] == '%'))) return std::nullopt;
    text += field != kFields.end() ? field->second : format.substr(at, 1);
  }
  return text;
}

/// The numbers from one to another, with spaces between them. Nothing unless both are numbers, in order.
std::optional<std::string> counting(std::string_view from, std::string_view to, Allowance& allowance) {
  const std::optional<int64_t> first = integer_in(from);
  const std::optional<int64_t> last = integer_in(to);
  if (!first || !last || *first > *last) return std::nullopt;
  std::string text(from);
  for (int64_t number = *first + 1; number <= *last; ++number) {
    allowance.spend(kCostOfWord);
    text += " " + std::to_string(number);
  }
  return text;
}

class Expander {
 public:
  Expander(const Place& place, Scope& scope, Allowance& allowance, bool splits, size_t depth = 0)
      : place_(place), scope_(scope), allowance_(allowance), splits_(splits), depth_(depth) {}

  Fields fields_of(const std::vector<Piece>& pieces) {
    is_alone_ = pieces.size() == 1;
    for (const Piece& piece : pieces) add(piece);
    return std::move(fields_);
  }

  Expanded whole(const std::vector<Piece>& pieces) {
    Fields fields = fields_of(pieces);
    return fields.empty() ? known("") : std::move(fields.front());
  }

 private:
  Expanded known(std::string text) const { return {{std::move(text), place_}}; }
  Expanded unknown(const std::string& spelled, std::string_view cause) const {
    return {{spelled, place_}, fmt::format("{} at {}:{} {}", spelled, place_.path, place_.line, cause)};
  }
  Expander inner(bool splits, Scope& scope) const { return {place_, scope, allowance_, splits, depth_ + 1}; }

  void append(const Expanded& part) {
    allowance_.spend(part.word.text.size() + part.doubt.size() + (is_open_ ? 1 : kCostOfWord));
    if (!std::exchange(is_open_, true)) {
      fields_.push_back(part);
      return;
    }
    Expanded& field = fields_.back();
    field.word = {std::move(field.word.text) + part.word.text, place_};
    if (field.doubt.empty()) field.doubt = part.doubt;
  }

  void append_split(const Expanded& value) {
    const std::string& text = value.word.text;
    for (size_t at = 0; at < text.size();) {
      const size_t end = std::min(text.find_first_of(" \t\n", at), text.size());
      if (end > at) append({{text.substr(at, end - at), end - at == text.size() ? value.word.place : place_}});
      is_open_ = is_open_ && end == text.size();
      at = end + 1;
    }
  }

  void add(const Piece& piece) {
    const bool is_bare = splits_ && !piece.is_quoted;
    if (piece.kind == Piece::Kind::Text) {
      is_bare&& is_pattern(piece.text) ? add_pattern(piece.text) : append(known(piece.text));
      return;
    }
    const Fields values = piece.kind == Piece::Kind::Variable ? variable(piece) : Fields{computed(piece)};
    const bool keeps_apart = splits_ && (is_bare || piece.text == "@" || piece.index == "@");
    for (const Expanded& value : values) {
      if (&value != values.data()) keeps_apart ? void(is_open_ = false) : append(known(" "));
      is_bare&& value.doubt.empty() ? append_split(value) : append(value);
    }
    if (values.empty() && !keeps_apart) append(known(""));
  }

  void add_pattern(std::string_view text) {
    const size_t dots = text.find("..");
    const bool is_range = is_alone_ && text.starts_with('{') && text.ends_with('}') && dots != std::string::npos;
    const std::optional<std::string> numbers =
        is_range ? counting(text.substr(1, dots - 1), text.substr(dots + 2, text.size() - dots - 3), allowance_)
                 : std::nullopt;
    numbers ? append_split(known(*numbers)) : append(unknown(std::string(text), "is a pattern"));
  }

  static bool is_pattern(std::string_view text) {
    const size_t open = text.find('{');
    const size_t close = text.find('}', open);
    const std::string_view braced = close == std::string::npos ? "" : text.substr(open, close - open);
    return text.find('*') != std::string::npos || braced.find(',') != std::string::npos ||
           braced.find("..") != std::string::npos;
  }

  /// Null if it is not set.
  const Fields* stored(const std::string& name) const {
    const auto found = scope_.variables.find(name);
    return found != scope_.variables.end() ? &found->second.items : nullptr;
  }

  std::optional<Fields> lookup(const Piece& piece) {
    const std::string& name = piece.text;
    if (name == "PWD") return Fields{known(config::real_path(scope_.folder / "."))};
    const std::optional<int64_t> position = name == "0" ? std::nullopt : integer_in(name);
    const std::string variable = name == "BASH_SOURCE" ? "0" : name;
    const Fields* items = stored(position || name == "*" || name == "#" ? "@" : variable);
    if (!items) return std::nullopt;
    if (name == "#") return Fields{known(std::to_string(items->size()))};
    if (name == "@" || name == "*" || piece.index == "@" || piece.index == "*") return *items;
    std::optional<int64_t> index = position ? *position - 1 : 0;
    if (!position && !piece.index.empty()) index = evaluate(piece.index, scope_);
    if (!index || *index < 0) return Fields{unknown("$" + name, "has an index that is not followed")};
    return *index < std::ssize(*items) ? std::optional(Fields{(*items)[*index]}) : std::nullopt;
  }

  Fields variable(const Piece& piece) {
    const std::string& name = piece.text;
    const std::string& operation = piece.operation;
    std::optional<Fields> value = lookup(piece);
    if (operation.empty()) {
      if (value || integer_in(name) || name.ends_with("PATH")) return value.value_or(Fields{});
      return {name == "HOME" ? known("/home/user") : unknown("$" + name, "is not set by the command")};
    }
    const bool is_plain =
        operation.size() == (operation[0] == ':' ? 2 : 1) && operation.find_first_of("-=+?") != std::string::npos;
    if (!is_plain) return {unknown("${" + name + operation + "...}", "is not followed")};
    const bool is_empty = value && (value->empty() || (value->size() == 1 && value->front().word.text.empty()));
    const bool is_set = value && !(operation[0] == ':' && is_empty);
    if (is_set != operation.ends_with('+')) return is_set ? *value : Fields{};
    if (operation.ends_with('?')) refuse_at(place_, "the script needs $" + name);
    Fields operand{inner(false, scope_).whole(piece.operand)};
    if (operation.ends_with('=')) scope_.variables[name].items = operand;
    return operand;
  }

  Expanded computed(const Piece& piece) {
    constexpr size_t kMaxDepth = 8;
    std::optional<std::string> text;
    if (piece.kind == Piece::Kind::Arithmetic) {
      if (const std::optional<int64_t> number = evaluate(piece.text, scope_)) text = std::to_string(*number);
    } else if (depth_ < kMaxDepth) {
      allowance_.spend(piece.text.size() + kCostOfWord * scope_.variables.size());
      Scope subshell = scope_;
      try {
        text = output_of(parse_shell(piece.text, place_), subshell);
      } catch (const ir::InputError&) {
        text.reset();
      }
    }
    return text ? known(*text) : unknown("$(" + piece.text + ")", "is not followed");
  }

  /// Of the few commands with which a script finds its folder, names a run, or counts.
  std::optional<std::string> output_of(const Statement& statement, Scope& subshell) {
    if (statement.kind != Statement::Kind::Simple) {
      if (statement.kind != Statement::Kind::Block && statement.kind != Statement::Kind::And) return std::nullopt;
      std::optional<std::string> text = "";
      for (const Statement& part : statement.parts) text = text == "" ? output_of(part, subshell) : std::nullopt;
      return text;
    }
    std::vector<std::string> words;
    for (const Spelling& spelling : statement.words) {
      for (const Expanded& field : inner(true, subshell).fields_of(spelling.pieces)) {
        if (!field.doubt.empty()) return std::nullopt;
        if (field.word.text != "--") words.push_back(field.word.text);
      }
    }
    const auto is = [&](std::string_view name, size_t count) { return words.size() == count + 1 && words[0] == name; };
    if (is("pwd", 0)) return config::real_path(subshell.folder / ".");
    if (is("dirname", 1)) return fs::path(words[1]).has_parent_path() ? fs::path(words[1]).parent_path() : ".";
    if (is("basename", 1)) return fs::path(words[1]).filename();
    if (is("date", 1) && words[1].starts_with('+')) return date_in(words[1].substr(1));
    if (is("seq", 2)) return counting(words[1], words[2], allowance_);
    if (is("realpath", 1) || (is("readlink", 2) && words[1] == "-f"))
      return (config::real_path(subshell.folder / ".") / words.back()).lexically_normal();
    if (!is("cd", 1)) return std::nullopt;
    subshell.folder /= words[1];
    return "";
  }

  const Place& place_;
  Scope& scope_;
  Allowance& allowance_;
  bool splits_;
  size_t depth_;
  Fields fields_;
  bool is_alone_ = false;  // Whether the word has just one piece.
  bool is_open_ = false;   // Whether more text goes into the last field.
};

}  // namespace

void Allowance::spend(size_t bytes) {
  if (bytes > left_) throw ir::InputError("the shell script is too long, once its loops and variables are expanded");
  left_ -= bytes;
}

Fields expand(const Spelling& spelling, Scope& scope, Allowance& allowance) {
  return Expander(spelling.place, scope, allowance, true).fields_of(spelling.pieces);
}

Expanded expand_whole(const Spelling& spelling, Scope& scope, Allowance& allowance) {
  return Expander(spelling.place, scope, allowance, false).whole(spelling.pieces);
}

std::optional<int64_t> integer_in(std::string_view text) {
  int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  // With a leading zero it may be octal, or padded.
  const bool is_decimal = error == std::errc() && end == text.data() + text.size() && std::to_string(number) == text;
  return is_decimal ? std::optional<int64_t>(number) : std::nullopt;
}

}  // namespace shapeproof::launch
