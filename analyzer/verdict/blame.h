// The config values and the dims that have a part in a finding.
#pragma once

#include "analysis.h"

namespace shapeproof {

struct Blame {
  std::vector<config::NodePtr> settings;  ///< In the order of the config, without a list whose items are there.
  std::vector<config::NodePtr> editable;  ///< Those of them that a fix may change.
  std::vector<config::NodePtr> opened;    ///< Likewise, of the configs that the program reads by itself.
  std::vector<std::string> dims;
};

Blame blame_for(const LoadedConfig& loaded, const Analysis& analysis, Issue::Instance instance);

}  // namespace shapeproof
