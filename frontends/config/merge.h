#pragma once

#include "tree.h"

namespace shapeproof::config {

/// Configs to merge, in order. The key of each says where it goes.
using Layers = std::vector<NodePtr>;

/// Lays each over those before it as OmegaConf does: maps merge, `???` yields, and anything else replaces.
NodePtr merge(const Layers& layers, std::vector<Quirk>& quirks);

/// A config that holds nothing but a node, at that node's key.
NodePtr under_its_key(NodePtr node);

}  // namespace shapeproof::config
