// From the causes of a finding to lines of the config.
#pragma once

#include "report/report.h"
#include "subject.h"

namespace shapeproof {

struct Blame {
  std::vector<config::NodePtr> settings;  ///< In the order of the config, without a list whose items are there.
  std::vector<config::NodePtr> editable;  ///< Those of them that a fix may change.
  std::vector<std::string> dims;
};

Blame blame_for(const Subject& subject, Analysis& analysis, Issue::Instance instance);

/// Points a diagnostic at the config's lines, with `primary` first if it is among them, or else at the Python code.
void locate(Diagnostic& diagnostic, const Subject& subject, const Blame& blame, const ir::Site& site,
            const std::string& primary = {});

/// Where a config value is written. Without a line if it came from an override.
Location location_of(const config::Node& node);

/// Such as `batch_size = 4`, or `strides has 3 entries`.
std::string label_of(const config::Node& node);

/// What the pipeline assumes, and what the values that mattered rest on, such as an unset environment variable.
std::vector<std::string> assumptions_of(const Subject& subject, Analysis& analysis);

}  // namespace shapeproof
