// pip's two syntaxes, which uv shares: requirements files and command lines.
#pragma once

#include <span>

#include "readers.h"

namespace shapeproof::torch_build {

struct Word {
  std::string text;
  size_t line;
};

/// Where words were written.
struct Origin {
  const Source& source;
  /// The project's file that a path stands for, if any.
  std::function<std::optional<std::filesystem::path>(const std::string&)> find;
  /// The line of the source, for that of a word.
  std::function<size_t(size_t)> line_of = std::identity();
};

/// Adds what follows `pip install`.
void add_pip_arguments(Reader& reader, const Origin& origin, std::span<const Word> words, Step& step);

/// Adds a line of a requirements file, which has no comment in it.
void add_requirements_line(Reader& reader, const Source& source, const Word& line, Step& step);
void add_requirements(Reader& reader, const Source& source, Step& step);
/// Adds a requirements file that is named on a line of `source`.
void include_requirements(Reader& reader, const Source& source, const Word& path, Step& step);

}  // namespace shapeproof::torch_build
