#include "program_imports.h"

#include <algorithm>

#include "shapeproof/frontends/split.h"

namespace shapeproof::config {
namespace {

/// The usual ones, of the standard library and then of others. One that is missing here only costs an error.
constexpr std::string_view kInertPackages =
    "__future__ abc argparse ast collections contextlib copy csv dataclasses datetime enum functools gc glob gzip "
    "hashlib inspect io itertools json logging math multiprocessing operator os pathlib pickle platform pprint random "
    "re shutil signal socket string subprocess sys tempfile textwrap threading time traceback types typing unittest "
    "uuid warnings "
    "PIL accelerate cv2 datasets einops h5py hydra librosa lightning matplotlib numpy omegaconf pandas pytest "
    "pytorch_lightning rich scipy setuptools sklearn soundfile timm torch torchaudio torchmetrics torchvision tqdm "
    "transformers typing_extensions wandb yaml";

std::string_view unindented(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Each starts with a module's name.
std::vector<std::string_view> clauses_of(std::string_view statement) {
  constexpr std::string_view kImport = "import ";
  constexpr std::string_view kFrom = "from ";
  if (statement.starts_with(kImport)) return split(statement.substr(kImport.size()), ',');
  if (statement.starts_with(kFrom) && statement.find(" import") != std::string_view::npos)
    return {statement.substr(kFrom.size())};
  return {};
}

}  // namespace

std::set<std::string> imports_that_may_register(std::string_view python) {
  static const std::vector<std::string_view> inert = split(kInertPackages, ' ');
  std::set<std::string> packages;
  for (const std::string_view line : split(python, '\n')) {
    for (const std::string_view statement : split(line.substr(0, line.find('#')), ';')) {
      for (const std::string_view clause : clauses_of(unindented(statement))) {
        const std::string_view module = unindented(clause);
        const std::string_view package = module.substr(0, module.find_first_of(". \t\r"));
        if (!package.empty() && std::ranges::count(inert, package) == 0) packages.emplace(package);
      }
    }
  }
  return packages;
}

}  // namespace shapeproof::config
