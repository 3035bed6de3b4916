// The config values and the dims that have a part in a finding.
#pragma once

#include "analysis.h"

namespace shapeproof {

struct Blame {
  std::vector<config::NodePtr> settings;  ///< In the order of the config, without a list whose items are there.
  std::vector<config::NodePtr> editable;  ///< Those of them that a fix may change.
  std::vector<std::string> dims;
};

/// The tags of all that has a part in a finding.
Tags causes_of(Issue::Instance instance);

Blame blame_for(const LoadedConfig& loaded, const Analysis& analysis, Issue::Instance instance);

}  // namespace shapeproof
