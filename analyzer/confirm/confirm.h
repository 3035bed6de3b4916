// Has LibTorch check a counterexample.
#pragma once

#include "../inputs/input.h"
#include "../report/report.h"
#include "../system/child.h"

namespace shapeproof {

struct ConfirmOptions {
  std::string device = "auto";
  ChildLimits limits{};
  std::string python{};  ///< If given, this program runs the user's own pipelines. Only the command line sets it.
};

/// Replays a break's counterexample and, if the diagnostic suggests a fix or other sizes, those as a control.
Confirmation confirm(const Input& input, const Diagnostic& diagnostic, const ConfirmOptions& options);

/// The replay file of the counterexample. Nothing if no tensor operation fails. May throw ir::InputError.
std::optional<std::string> counterexample_replay(const Input& input, const Diagnostic& diagnostic);

}  // namespace shapeproof
