#include "text_format.h"

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>

namespace shapeproof::triton {
namespace {

namespace pb = google::protobuf;
using Range = pb::TextFormat::ParseLocationRange;
using Tree = pb::TextFormat::ParseInfoTree;

constexpr std::string_view kSchema =
#include "model_config.proto.inc"
    ;
constexpr size_t kLargestFile = 1 << 20;
// Names are looked up in lists, which takes quadratic time.
constexpr size_t kMaxTokens = 50'000;
constexpr int kMaxNesting = 64;
constexpr size_t kTabWidth = 8;

struct Complaints : pb::io::ErrorCollector {
  struct Complaint {
    int line;
    int column;
    std::string text;
  };

  void RecordError(int line, int column, absl::string_view text) override {
    if (!error) error = {line, column, std::string(text)};
  }
  void RecordWarning(int line, int column, absl::string_view text) override {
    warnings.push_back({line, column, std::string(text)});
  }

  std::optional<Complaint> error;
  std::vector<Complaint> warnings;
};

/// From the tokenizer's positions, which count bytes from 0 and widen tabs, to ours.
class Positions {
 public:
  struct Position {
    size_t offset;
    size_t column;
  };

  /// `added` are the offsets, in order, of characters that the user did not write.
  explicit Positions(std::string_view text, const std::vector<size_t>& added = {}) {
    size_t column = 1;
    for (size_t offset = 0; offset <= text.size(); ++offset) {
      std::vector<Position>& line = lines_.back();
      const char byte = offset < text.size() ? text[offset] : '\n';
      line.insert(line.end(), byte == '\t' ? kTabWidth - line.size() % kTabWidth : 1, {offset, column});
      const bool continues = (static_cast<unsigned char>(byte) & 0xC0U) == 0x80;
      if (!continues && !std::ranges::binary_search(added, offset)) ++column;
      if (byte != '\n' || offset == text.size()) continue;
      lines_.emplace_back();
      column = 1;
    }
  }

  Position at(int line, int column) const {
    const std::vector<Position>& positions = lines_[std::clamp<int64_t>(line, 0, std::ssize(lines_) - 1)];
    return positions[std::clamp<int64_t>(column, 0, std::ssize(positions) - 1)];
  }

 private:
  std::vector<std::vector<Position>> lines_{1};
};

/// The parser can pass over a list of messages only if it has its optional colon: `parameters: [{...}]`.
std::string with_colons(const std::string& text, std::vector<size_t>& added) {
  const Positions positions(text);
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  Complaints ignored;
  pb::io::Tokenizer tokens(&stream, &ignored);
  tokens.set_comment_style(pb::io::Tokenizer::SH_COMMENT_STYLE);
  std::string result;
  size_t copied = 0;
  size_t count = 0;
  for (bool follows_name = false; tokens.Next();) {
    if (++count > kMaxTokens) throw ir::InputError("it has over 50,000 tokens, which is too many for a model's config");
    const std::string& token = tokens.current().text;
    if (follows_name && tokens.previous().text == "[" && (token == "{" || token == "<" || token == "]")) {
      const size_t bracket = positions.at(tokens.previous().line, tokens.previous().column).offset;
      result.append(text, copied, bracket - copied);
      added.push_back(result.size());
      result += ':';
      copied = bracket;
    }
    follows_name = tokens.previous().type == pb::io::Tokenizer::TYPE_IDENTIFIER;
  }
  return result.append(text, copied);
}

const pb::Descriptor* build_schema(pb::DescriptorPool& pool) {
  pb::io::ArrayInputStream stream(kSchema.data(), static_cast<int>(kSchema.size()));
  Complaints ignored;
  pb::io::Tokenizer tokens(&stream, &ignored);
  pb::FileDescriptorProto file;
  file.set_name("model_config.proto");
  if (!pb::compiler::Parser().Parse(&tokens, &file) || !pool.BuildFile(file))
    throw std::logic_error("the schema of config.pbtxt is not valid");
  return pool.FindMessageTypeByName("ModelConfig");
}

class TreeReader {
 public:
  TreeReader(std::string path, const Positions& positions) : path_(std::move(path)), positions_(positions) {}

  Place place_of(const Range& range) const {
    const bool is_one_line = range.end.line == range.start.line;
    return {path_, static_cast<size_t>(std::max(range.start.line, 0)) + 1,
            positions_.at(range.start.line, range.start.column).column,
            is_one_line ? positions_.at(range.end.line, range.end.column).column : 0};
  }

  void add_fields(Field& parent, const pb::Message& message, const Tree& tree) const {
    const pb::Reflection& reflection = *message.GetReflection();
    for (int number = 0; number < message.GetDescriptor()->field_count(); ++number) {
      const pb::FieldDescriptor* field = message.GetDescriptor()->field(number);
      const std::vector<Range> ranges = ranges_of(field, tree);
      const int count = field->is_repeated() ? reflection.FieldSize(message, field) : int{!ranges.empty()};
      for (int i = 0; i < count; ++i) {
        const int index = field->is_repeated() ? i : -1;
        Field value{std::string(field->name()), i < std::ssize(ranges) ? place_of(ranges[i]) : parent.place};
        if (field->message_type()) {
          add_fields(
              value,
              index < 0 ? reflection.GetMessage(message, field) : reflection.GetRepeatedMessage(message, field, i),
              *tree.GetTreeForNested(field, index));
        } else if (field->cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING) {
          value.text =
              index < 0 ? reflection.GetString(message, field) : reflection.GetRepeatedString(message, field, i);
        } else {
          pb::TextFormat::PrintFieldValueToString(message, field, index, &value.text);
        }
        parent.fields.push_back(std::move(value));
      }
    }
  }

 private:
  /// One for each value, however the values are spread over lists.
  static std::vector<Range> ranges_of(const pb::FieldDescriptor* field, const Tree& tree) {
    std::vector<Range> ranges;
    for (uint32_t mention = 0; mention == 0 || field->is_repeated(); ++mention) {
      const auto found = field->is_repeated() ? tree.GetFieldLocation(field, mention) : tree.GetFieldLocation(field);
      if (!found.ok()) break;
      ranges.insert(ranges.end(), found->values.begin(), found->values.end());
    }
    return ranges;
  }

  std::string path_;
  const Positions& positions_;
};

/// The name in `Message type "Input" has no field named "dim".` Empty for any other warning.
std::string stranger_in(const std::string& warning) {
  constexpr std::string_view kOpening = "has no field named \"";
  const size_t opening = warning.find(kOpening);
  if (opening == std::string::npos || warning.find("\"Unread\"") < opening) return "";
  const size_t start = opening + kOpening.size();
  return warning.substr(start, warning.find('"', start) - start);
}

}  // namespace

Parsed parse_text_format(const std::string& path, const std::string& text) {
  if (text.size() > kLargestFile) throw ir::InputError("it is over 1 MiB, which is too large for a model's config");
  std::vector<size_t> added;
  const std::string amended = with_colons(text, added);
  const Positions positions(amended, added);

  pb::DescriptorPool pool;
  pb::DynamicMessageFactory factory;
  const std::unique_ptr<pb::Message> message(factory.GetPrototype(build_schema(pool))->New());
  Complaints complaints;
  Tree tree;
  pb::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(kMaxNesting);
  parser.RecordErrorsTo(&complaints);
  parser.WriteLocationsTo(&tree);
  if (!parser.ParseFromString(amended, message.get()) || complaints.error) {
    const auto error = complaints.error.value_or(Complaints::Complaint{0, 0, "it is not in protobuf's text format"});
    throw ir::InputError("line " + std::to_string(std::max(error.line, 0) + 1) + ": " + error.text);
  }

  const TreeReader reader(path, positions);
  Parsed parsed{{"", {path, 1, 1}}};
  reader.add_fields(parsed.root, *message, tree);
  for (const auto& [line, column, warning] : complaints.warnings) {
    const std::string name = stranger_in(warning);
    if (!name.empty()) parsed.strangers.push_back({name, reader.place_of({{line, column}, {}})});
  }
  return parsed;
}

}  // namespace shapeproof::triton
