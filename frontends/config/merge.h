#pragma once

#include "tree.h"

namespace shapeproof::config {

/// Lays one config over another as OmegaConf does: maps merge, `???` yields, and anything else replaces.
NodePtr merge(const NodePtr& base, const NodePtr& layer);

/// A config that holds nothing but a node, at that node's key.
NodePtr under_its_key(NodePtr node);

}  // namespace shapeproof::config
