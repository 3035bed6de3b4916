#include "builder.h"

#include <ranges>
#include <set>

namespace shapeproof::config {
namespace {

bool is_same_place(const Span& a, const Span& b) {
  return a.file && b.file && a.file->path == b.file->path && a.line == b.line && a.column == b.column;
}

}  // namespace

Span TreeBuilder::span_at(size_t offset) {
  if (!source_.file) return {};
  for (; offset_ < std::min(offset, source_.text.size()); ++offset_) {
    const char c = source_.text[offset_];
    if (c == '\n') {
      ++line_;
      column_ = 1;
    } else if ((c & 0xC0) != 0x80) {
      ++column_;
    }
  }
  return {source_.file, line_, column_};
}

bool TreeBuilder::expects_key() const {
  return !frames_.empty() && frames_.back().node.kind == Kind::Map && !frames_.back().key;
}

std::optional<Span> TreeBuilder::key_span() const {
  return frames_.empty() || !frames_.back().key ? std::nullopt : std::optional(frames_.back().key->span);
}

std::string TreeBuilder::next_key() const {
  if (frames_.empty()) return source_.key;
  const Frame& frame = frames_.back();
  // What is written under `<<` lands in the map that holds it.
  if (frame.is_merging) return frame.node.key;
  return join_keys(frame.node.key, frame.key ? to_text(*frame.key) : std::to_string(frame.node.items.size()));
}

NodePtr TreeBuilder::edited(NodePtr node) {
  for (auto& [edit, value, is_made] : reading_.edits) {
    if (edit.key != node->key || (edit.span.file && !is_same_place(edit.span, node->span))) continue;
    node = relocate(*value, *node);
    is_made = true;
  }
  return node;
}

void TreeBuilder::note(Quirk::Kind kind, size_t offset) {
  if (source_.file) reading_.quirks.push_back({kind, span_in(source_.file, offset)});
}

/// OmegaConf compares only the keys that are strings.
void TreeBuilder::note_duplicates(const std::vector<Node::Entry>& written) {
  std::set<std::string_view> seen;
  for (const auto& [key, value] : written) {
    if (source_.file && key->kind == Kind::String && !seen.insert(key->text).second)
      reading_.quirks.push_back({Quirk::Kind::DuplicateKey, key->span, key->text});
  }
}

NodePtr TreeBuilder::add(Node scalar, Span span) {
  const bool is_key = expects_key();
  scalar.key = is_key ? join_keys(frames_.back().node.key, to_text(scalar)) : next_key();
  scalar.span = std::move(span);
  NodePtr node = seal(std::move(scalar));
  reading_.budget.spend({is_key ? 0U : 1U, node->extent.bytes});
  if (!is_key) node = edited(node);
  attach(node, node->span);
  return node;
}

void TreeBuilder::add_alias(const NodePtr& node, const Span& span) {
  reading_.budget.spend(node->extent);
  attach(node, span);
}

void TreeBuilder::add_merge_key(Span span) {
  add(string_node("<<"), std::move(span));
  frames_.back().is_merging = true;
}

void TreeBuilder::open(Kind kind, const Span& span, std::string why_unknown) {
  if (frames_.size() == kMaxDepth) throw error_at(span, "it is nested over 100 levels deep");
  Frame frame{{.kind = kind, .key = next_key(), .span = key_span().value_or(span)}, std::move(why_unknown)};
  frame.is_merging = kind == Kind::List && !frames_.empty() && frames_.back().is_merging;
  reading_.budget.spend({1, frame.node.key.size()});
  frames_.push_back(std::move(frame));
}

NodePtr TreeBuilder::close() {
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  note_duplicates(frame.node.entries);
  KeyIndex index;
  std::vector<Node::Entry> entries;
  for (auto* written : {&frame.lent, &frame.node.entries}) {
    for (Node::Entry& entry : *written) index.assign(entries, std::move(entry));
  }
  frame.node.entries = std::move(entries);
  const NodePtr node = edited(frame.why_unknown.empty() ? seal(std::move(frame.node))
                                                        : seal_at(frame.node, unknown_node(frame.why_unknown)));
  attach(node, node->span);
  return node;
}

void TreeBuilder::attach(const NodePtr& node, const Span& span) {
  if (frames_.empty()) {
    root_ = node;
    return;
  }
  Frame& frame = frames_.back();
  if (frame.node.kind == Kind::List) {
    frame.node.items.push_back(node);
  } else if (!frame.key) {
    if (is_container(*node)) throw error_at(span, "a key cannot be a list or a map");
    if (node->kind == Kind::Unknown) frame.why_unknown = "one of its keys is unknown: " + node->text;
    frame.key = node;
  } else {
    if (!frame.is_merging) {
      frame.node.entries.push_back({frame.key, node});
    } else if (node->kind == Kind::List) {
      // Of several lenders, the first wins.
      for (const NodePtr& lender : std::views::reverse(node->items)) borrow(frame, *lender);
    } else {
      borrow(frame, *node);
    }
    frame.key = nullptr;
    frame.is_merging = false;
  }
}

void TreeBuilder::borrow(Frame& frame, const Node& lender) {
  if (lender.kind == Kind::Unknown) {
    frame.why_unknown = lender.text;
  } else if (lender.kind != Kind::Map) {
    throw error_at(frame.key->span, "`<<` takes a map or a list of maps");
  }
  frame.lent.insert(frame.lent.end(), lender.entries.begin(), lender.entries.end());
}

NodePtr TreeBuilder::root() const {
  return root_ ? root_ : seal({.key = source_.key, .span = source_.file ? Span{source_.file, 1, 1} : Span{}});
}

}  // namespace shapeproof::config
