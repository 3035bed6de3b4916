// The words with which Python and its launchers name a script.
#pragma once

#include "shapeproof/frontends/launch.h"

namespace shapeproof::launch {

/// Whether a command with this first word starts a Python program.
bool starts_python(std::string_view word);

/// Fills in the script and the launcher, from the word at `first` on. False if no script of the project is started,
/// as with `python -m pip`. Throws ir::InputError.
bool find_script(Command& command, size_t first, const Files& files);

}  // namespace shapeproof::launch
