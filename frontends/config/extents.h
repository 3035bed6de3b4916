// Where values end in a config's text. The parsers say only where they start.
#pragma once

#include "tree.h"

namespace shapeproof::config {

size_t offset_of(const Span& span);
size_t line_start(std::string_view text, size_t offset);

/// The end of a scalar, of a key, or of an opening bracket.
size_t token_end(const Node& node);

struct Stretch {
  size_t begin;
  size_t end;
};

/// The whole lines of an item that a dash starts. Nothing if none does.
std::optional<Stretch> block_item(const Node& item);
/// An item between brackets.
Stretch flow_item(const Node& item);

}  // namespace shapeproof::config
