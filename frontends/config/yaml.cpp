// YAML as PyYAML builds it, from yaml-cpp's events.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <bit>
#include <sstream>
#include <utility>

#include "builder.h"
#include "file.h"
#include "scalar.h"
#include "shapeproof/frontends/omegaconf.h"
#include "syntax_errors.h"

namespace shapeproof::config {
namespace {

// yaml-cpp's tags for what has none: text without quotes, and text with them.
constexpr std::string_view kPlain = "?";
constexpr std::string_view kQuoted = "!";

std::string short_tag(const std::string& tag) {
  constexpr std::string_view kStandard = "tag:yaml.org,2002:";
  return tag.starts_with(kStandard) ? "!!" + tag.substr(kStandard.size()) : tag;
}

std::string why_unknown(const std::string& tag) { return "the tag " + tag + " is not modelled"; }

/// yaml-cpp writes the escapes `\N` and `\_` as single bytes of Latin-1.
std::string with_escapes_in_utf8(const std::string& text) {
  std::string utf8;
  int bytes_to_come = 0;
  for (const char c : text) {
    if (bytes_to_come == 0 && (c == '\x85' || c == '\xA0')) utf8 += '\xC2';
    bytes_to_come = std::max({0, bytes_to_come - 1, std::countl_one(static_cast<unsigned char>(c)) - 1});
    utf8 += c;
  }
  return utf8;
}

InvalidYaml invalid_at(const Span& span, const std::string& cause) {
  return InvalidYaml(error_at(span, "invalid YAML: " + cause));
}

Node tagged_scalar(const std::string& tag, const std::string& text, Loader loader) {
  if (tag == kQuoted || tag == "!!str") return string_node(text);
  if (tag == kPlain && loader == Loader::PyYaml) return pyyaml_scalar(text);
  Node value = yaml_scalar(text);
  if (tag == "!!float" && value.kind == Kind::Integer && text == to_text(value))
    return {.kind = Kind::Float, .real = static_cast<double>(value.integer)};
  const bool agrees =
      tag == kPlain || (tag == "!!null" && value.kind == Kind::Null) || (tag == "!!bool" && value.kind == Kind::Bool) ||
      (tag == "!!int" && value.kind == Kind::Integer) || (tag == "!!float" && value.kind == Kind::Float);
  return agrees ? value : unknown_node(why_unknown(tag));
}

/// The length of the quoted scalar that text starts with: 0 if there is none, and npos if it is never closed.
size_t quoted_length(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return 0;
  const std::string_view escaped_quote = text[0] == '"' ? "\\" : "''";
  for (size_t i = 1; i < text.size(); ++i) {
    if (text.substr(i).starts_with(escaped_quote)) {
      ++i;
    } else if (text[i] == text[0]) {
      return i + 1;
    }
  }
  return std::string_view::npos;
}

/// PyYAML takes a tab only in a comment, in quotes and in a block scalar.
class TabFinder {
 public:
  explicit TabFinder(std::string_view text) : text_(text) {}

  void pass_scalar(size_t start) {
    if (start < searched_ || start >= text_.size()) return;
    search_up_to(start);
    searched_ += quoted_length(text_.substr(start));
    is_in_block_ = text_[start] == '|' || text_[start] == '>';
  }

  std::optional<size_t> first_tab() {
    search_up_to(text_.size());
    return found_;
  }

 private:
  void search_up_to(size_t end) {
    for (bool is_in_comment = false; searched_ < end; ++searched_) {
      const char c = text_[searched_];
      is_in_comment = c == '#' || (is_in_comment && c != '\n');
      if (c == '\t' && !is_in_comment && !is_in_block_ && !found_) found_ = searched_;
    }
  }

  std::string_view text_;
  size_t searched_ = 0;
  bool is_in_block_ = false;  ///< Up to the next scalar, since yaml-cpp does not say where a block ends.
  std::optional<size_t> found_;
};

class YamlHandler final : public YAML::EventHandler {
 public:
  YamlHandler(std::string_view text, TreeBuilder& builder, Loader loader)
      : text_(text), builder_(builder), loader_(loader) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp takes whatever is left over after a document for the start of another.
    if (!std::exchange(has_started_, true)) return;
    if (from(mark.pos).starts_with("---"))
      throw InvalidYaml(error_at(span_at(mark), "a config is one YAML document, but another starts here"));
    throw invalid_at(span_at(mark), "unexpected text after the end of the document");
  }
  void OnDocumentEnd() override {
    if (const std::optional<size_t> tab = tabs_.first_tab()) builder_.note(Quirk::Kind::Tab, *tab);
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // yaml-cpp takes a stray word on the last line for a key, and marks its value at the word itself.
    if (mark.pos == last_scalar_ && builder_.key_span() && open_.back().is_block)
      throw invalid_at(span_at(mark), explain_yaml_error("expected `key: value`", text_, mark.pos));
    // Any other empty value is marked at whatever follows it.
    const size_t start = after_properties(mark.pos);
    const bool is_written = from(start).starts_with('~') || from(start).starts_with("null") ||
                            from(start).starts_with("Null") || from(start).starts_with("NULL");
    const bool needs_text =
        builder_.expects_key() || (!open_.empty() && !open_.back().is_block && !builder_.key_span());
    if (loader_ == Loader::PyYaml && needs_text && !is_written && anchor == YAML::NullAnchor)
      throw invalid_at(span_at(mark), "a key or an item is left out");
    remember(anchor,
             builder_.add({}, is_written ? builder_.span_at(start) : builder_.key_span().value_or(span_at(mark))));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (const auto found = anchors_.find(anchor); found != anchors_.end()) {
      builder_.add_alias(found->second, span_at(mark));
    } else {
      builder_.add(unknown_node("the alias names a value that it is part of"), span_at(mark));
    }
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    last_scalar_ = mark.pos;
    const size_t start = after_properties(mark.pos);
    const Span span = builder_.span_at(start);
    // yaml-cpp lets a quote run to the end of the file, which would swallow every key after it.
    if (quoted_length(from(start)) == std::string_view::npos) throw invalid_at(span, "the quote is never closed");
    tabs_.pass_scalar(start);
    if (text == "<<" && tag == kPlain && builder_.expects_key()) return builder_.add_merge_key(span);
    remember(anchor, builder_.add(tagged_scalar(short_tag(tag), with_escapes_in_utf8(text), loader_), span));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Kind::List, mark, short_tag(tag), {anchor, style == YAML::EmitterStyle::Block});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Kind::Map, mark, short_tag(tag), {anchor, style == YAML::EmitterStyle::Block});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    YAML::anchor_t anchor;
    bool is_block;
  };

  std::string_view from(size_t offset) const { return text_.substr(std::min(offset, text_.size())); }
  Span span_at(const YAML::Mark& mark) { return builder_.span_at(mark.pos); }

  /// A scalar is marked at its anchor or tag, but an edit belongs on its text.
  size_t after_properties(size_t offset) const {
    while (offset < text_.size() && std::string_view("&!#").find(text_[offset]) != std::string_view::npos) {
      offset = text_.find_first_of(text_[offset] == '#' ? "\n" : " \t\n,]}", offset);
      offset = text_.find_first_not_of(" \t\n", offset);
    }
    return offset;
  }

  void open(Kind kind, const YAML::Mark& mark, const std::string& tag, Collection collection) {
    const bool is_ordinary = tag == kPlain || tag == kQuoted || tag == (kind == Kind::List ? "!!seq" : "!!map");
    builder_.open(kind, span_at(mark), is_ordinary ? "" : why_unknown(tag));
    open_.push_back(collection);
  }

  void close() {
    remember(open_.back().anchor, builder_.close());
    open_.pop_back();
  }

  void remember(YAML::anchor_t anchor, NodePtr node) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = std::move(node);
  }

  std::string_view text_;
  TreeBuilder& builder_;
  Loader loader_;
  TabFinder tabs_{text_};
  bool has_started_ = false;
  std::unordered_map<YAML::anchor_t, NodePtr> anchors_;
  std::vector<Collection> open_;
  int last_scalar_ = -1;
};

/// Refuses what the loader does.
NodePtr parse_strictly(const std::shared_ptr<const File>& file, Loader loader) {
  const std::string& text = file->text;
  require_config_size(text.size(), false);
  const auto is_control = [](unsigned char c) { return (c < ' ' && c != '\t' && c != '\n') || c == 0x7F; };
  const size_t stray =
      std::min<size_t>(first_invalid_byte(text), std::ranges::find_if(text, is_control) - text.begin());
  if (stray < text.size()) throw invalid_at(span_in(file, stray), "a control character, or a byte that is not UTF-8");
  Reading reading{.loader = loader};
  NodePtr root = parse_yaml({text, file}, reading);
  for (const auto& [kind, span, subject] : reading.quirks) {
    if (kind == Quirk::Kind::Tab) throw invalid_at(span, "a tab outside quotes and comments");
    if (kind == Quirk::Kind::DuplicateKey && loader == Loader::OmegaConf)
      throw invalid_at(span, "the key '" + subject + "' is there twice");
  }
  return root;
}

}  // namespace

NodePtr parse_yaml(const Source& source, Reading& reading) {
  TreeBuilder builder(source, reading);
  YamlHandler handler(source.text, builder, reading.loader);
  std::istringstream stream{std::string(source.text)};
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(handler)) {
    }
  } catch (const YAML::Exception& error) {
    const size_t offset = std::min<size_t>(error.mark.pos, source.text.find_last_not_of(" \t\n"));
    throw invalid_at(builder.span_at(offset), explain_yaml_error(error.msg, source.text, offset));
  }
  return builder.root();
}

NodePtr parse_as_pyyaml(const std::shared_ptr<const File>& file) { return parse_strictly(file, Loader::PyYaml); }

NodePtr parse_as_omegaconf(const std::shared_ptr<const File>& file) { return parse_strictly(file, Loader::OmegaConf); }

}  // namespace shapeproof::config
