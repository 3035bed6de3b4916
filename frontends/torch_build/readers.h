// One reader for each kind of file. Each gives its pins a line, and throws ir::InputError on a syntax error.
#pragma once

#include "shapeproof/frontends/torch_build.h"

namespace shapeproof::torch_build {

std::vector<Pin> pins_in_conda_environment(const std::string& text);
std::vector<Pin> pins_in_notebook(const std::string& text);
std::vector<Pin> pins_in_pyproject(const std::string& text);
std::vector<Pin> pins_in_requirements(const std::string& text);

/// The pins among the numbered lines of a requirements file, with the file's index options applied.
std::vector<Pin> pins_in_lines(const std::vector<std::pair<size_t, std::string>>& lines);

/// The pins of the last `pip install` in a shell script that has any.
std::vector<Pin> pins_in_commands(std::string_view script);

}  // namespace shapeproof::torch_build
