#include "origin.h"

#include <algorithm>

#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

std::string located(std::string_view file, std::string_view rest) {
  const std::string_view line = rest.substr(0, rest.find_first_not_of("0123456789"));
  if (line.empty() || file.find("/torch/") != std::string_view::npos) return "";
  return std::string(file) + ":" + std::string(line);
}

}  // namespace

std::string module_from_scopes(std::string_view scopes) {
  // The names are the odd pieces between quotes, and the last of them is the operation's own.
  const std::vector<std::string_view> pieces = split(scopes, '\'');
  return pieces.size() >= 5 ? std::string(pieces[pieces.size() - 4]) : "";
}

std::string module_from_node_name(std::string_view name) {
  const size_t last = name.rfind('/');
  if (!name.starts_with('/') || last == 0) return "";
  std::string module(name.substr(1, last - 1));
  std::ranges::replace(module, '/', '.');
  return module;
}

std::string source_from_stack_trace(std::string_view trace) {
  std::string innermost;
  for (const std::string_view line : split(trace, '\n')) {
    // Python's `File "model.py", line 12, in forward`, outermost first.
    const size_t file = line.find("File \"");
    const size_t number = line.find("\", line ");
    if (file != std::string_view::npos && number != std::string_view::npos && number > file + 6) {
      const std::string frame = located(line.substr(file + 6, number - file - 6), line.substr(number + 8));
      if (!frame.empty()) innermost = frame;
    }
    // TorchScript's `model.py(12): forward`, innermost first.
    if (const size_t end = line.find(".py("); end != std::string_view::npos && innermost.empty()) {
      innermost = located(line.substr(0, end + 3), line.substr(end + 4));
    }
  }
  return innermost;
}

}  // namespace shapeproof::onnx
