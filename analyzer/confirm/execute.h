// `--confirm-with`: the only thing in shapeproof that executes the user's code.
#pragma once

#include "confirm.h"

namespace shapeproof {

/// Runs the user's pipeline under their own Python at the counterexample, and then with what is suggested.
Confirmation confirm_by_running(const Input& input, const Diagnostic& diagnostic, const ConfirmOptions& options);

}  // namespace shapeproof
