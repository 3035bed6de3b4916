// Turns a parser's events into nodes that know their keys and spans.
#pragma once

#include "shapeproof/frontends/loader.h"
#include "tree.h"

namespace shapeproof::config {

/// What the files and overrides of one config share while they are parsed.
struct Reading {
  struct PendingEdit {
    Edit edit;
    NodePtr value;
    bool is_made = false;
  };

  Budget budget{};
  std::vector<PendingEdit> edits{};
  std::vector<Quirk> quirks{};
  Loader loader = Loader::OmegaConf;  ///< Whose types YAML's plain scalars get.
};

/// Text to parse: a file, or the value of an override.
struct Source {
  std::string_view text;
  std::shared_ptr<const File> file{};
  std::string key{};  ///< Where the text's root lands in the config.
};

class TreeBuilder {
 public:
  TreeBuilder(const Source& source, Reading& reading) : source_(source), reading_(reading) {}

  /// The span at a byte of the text. Offsets must not decrease from one call to the next.
  Span span_at(size_t offset);
  bool expects_key() const;
  /// The span of the key whose value comes next, if one does.
  std::optional<Span> key_span() const;

  /// These two give the node as it stands in the tree, which an edit may have changed.
  NodePtr add(Node scalar, Span span);
  NodePtr close();

  void add_alias(const NodePtr& node, const Span& span);
  /// YAML's `<<`: the next value is a map, or a list of maps, that lends its entries.
  void add_merge_key(Span span);
  /// Starts a list or a map. With a reason, it becomes Unknown when it is closed.
  void open(Kind kind, const Span& span, std::string why_unknown = "");

  NodePtr root() const;
  /// Notes a quirk, if the text is a file's.
  void note(Quirk::Kind kind, size_t offset);

 private:
  struct Frame {
    Node node;
    std::string why_unknown{};
    NodePtr key{};  ///< Whose value comes next.
    bool is_merging = false;
    std::vector<Node::Entry> lent{};
  };

  std::string next_key() const;
  NodePtr edited(NodePtr node);
  void note_duplicates(const std::vector<Node::Entry>& written);
  void attach(const NodePtr& node, const Span& span);
  static void borrow(Frame& frame, const Node& lender);

  const Source& source_;
  Reading& reading_;
  std::vector<Frame> frames_;
  NodePtr root_;
  size_t offset_ = 0;
  size_t line_ = 1;
  size_t column_ = 1;
};

/// Both throw ir::InputError.
NodePtr parse_json(const Source& source, Reading& reading);
NodePtr parse_yaml(const Source& source, Reading& reading);

/// Whether text is one JSON value with no comments.
bool is_json(std::string_view text);

}  // namespace shapeproof::config
