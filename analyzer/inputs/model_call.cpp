#include "model_call.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

constexpr auto kDtypes =
    std::to_array<std::string_view>({"bfloat16", "bool", "complex64", "double", "float", "float16", "float32",
                                     "float64", "half", "int", "int16", "int32", "int64", "int8", "long", "uint8"});

bool is_in_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_' || letter < 0; }

bool is_identifier(std::string_view text) {
  return !text.empty() && !std::isdigit(static_cast<unsigned char>(text[0])) && std::ranges::all_of(text, is_in_word);
}

/// Words, and single other characters, without the spaces.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const auto length = std::max<size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1);
    if (text[0] != ' ') tokens.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

std::string size_text(std::string_view size) {
  std::string text;
  for (const std::string_view token : tokens_of(size))
    text += is_identifier(token) ? fmt::format("dim(\"{}\")", token) : std::string(token);
  return text;
}

bool is_size(std::string_view size) {
  const std::vector<std::string_view> tokens = tokens_of(size);
  const auto are_words = [](std::string_view a, std::string_view b) { return is_in_word(a[0]) && is_in_word(b[0]); };
  const auto is_allowed = [](std::string_view token) {
    return is_identifier(token) || token.find_first_not_of("0123456789+-*/%()") == std::string_view::npos;
  };
  return !tokens.empty() && std::ranges::all_of(tokens, is_allowed) &&
         std::ranges::adjacent_find(tokens, are_words) == tokens.end() && pipeline::is_expression(size_text(size));
}

}  // namespace

ModelInput parse_input(std::string_view text) {
  ModelInput input;
  if (const size_t equals = text.find('='); equals != std::string_view::npos) {
    input.keyword = text.substr(0, equals);
    if (!is_identifier(input.keyword)) throw ir::InputError("'" + input.keyword + "' is no name of an argument");
    text.remove_prefix(equals + 1);
  }
  if (const size_t colon = text.find(':'); colon != std::string_view::npos) {
    input.dtype = text.substr(colon + 1);
    if (std::ranges::count(kDtypes, input.dtype) == 0)
      throw ir::InputError("'" + input.dtype + "' is no type of PyTorch's, such as long, bool or float16");
    text = text.substr(0, colon);
  }
  while (!text.empty()) {
    const std::string& size = input.sizes.emplace_back(text.substr(0, text.find(',')));
    if (!is_size(size))
      throw ir::InputError("'" + size + "' is no size; expected sizes such as batch,3,2*height,width");
    text.remove_prefix(std::min(size.size() + 1, text.size()));
  }
  return input;
}

std::string arguments_text(const std::vector<ModelInput>& inputs) {
  std::vector<std::string> positional;
  std::vector<std::string> named;
  for (const ModelInput& input : inputs) {
    std::vector<std::string> parts;
    std::ranges::transform(input.sizes, std::back_inserter(parts), size_text);
    if (!input.dtype.empty()) parts.push_back("dtype=torch." + input.dtype);
    const std::string tensor = fmt::format("tensor({})", fmt::join(parts, ", "));
    input.keyword.empty() ? positional.push_back(tensor) : named.push_back(input.keyword + "=" + tensor);
  }
  positional.insert(positional.end(), named.begin(), named.end());
  return fmt::format("{}", fmt::join(positional, ", "));
}

Importable importable_as(const Files& files, const fs::path& file) {
  Importable found{file.parent_path(), file.stem() == "__init__" ? "" : file.stem().string()};
  while (files.is_file(found.folder / "__init__.py")) {
    const fs::path package = config::real_path(found.folder.empty() ? "." : found.folder);
    if (!package.has_relative_path()) break;
    found.module = package.filename().string() + (found.module.empty() ? "" : ".") + found.module;
    found.folder = (found.folder / "..").lexically_normal();
  }
  return found;
}

GeneratedScript script_for(const ModelCall& call, const Files& files, const fs::path& checked) {
  std::string text =
      "import importlib\nimport torch\nfrom torch import nn\nfrom shapeproof import config, dim, tensor\n";
  const bool is_python = checked.extension() == ".py";
  const Importable file = is_python ? importable_as(files, checked) : Importable{checked.parent_path(), ""};
  std::set<std::string_view> names;
  for (const std::string_view token : tokens_of(call.build)) {
    if (is_identifier(token)) names.insert(token);
  }
  if (is_python) {
    // Its own mistakes are then reported as such, and not as a failed import.
    const pipeline::Script readable(files, checked, {});
    if (checked.stem().string().find('.') != std::string::npos)
      throw ir::InputError("Python cannot import a file that has a dot in its name");
    text += fmt::format("_file = importlib.import_module({:?})\n", file.module);
    text += fmt::format("for _name in {}:\n    if hasattr(_file, _name):\n", std::vector(names.begin(), names.end()));
    text += "        globals()[_name] = getattr(_file, _name)\n";
  } else if (names.contains("instantiate")) {
    text += "from hydra.utils import instantiate\n";
  }
  text += fmt::format("_model = ({}\n)\n", call.build);
  text += "import torch\nfrom shapeproof import dim, tensor\n";
  text += fmt::format("_model({})\n", arguments_text(call.inputs));
  return {(file.folder / "<build>").lexically_normal(), text};
}

}  // namespace shapeproof
