#include "../words.h"
#include "pip.h"
#include "shapeproof/frontends/config.h"

namespace shapeproof::torch_build {
namespace {

/// `conda-forge::python=3.8=build` gives `python` and `=3.8=build`.
std::pair<std::string_view, std::string_view> name_and_version(std::string_view package) {
  if (const size_t channel = package.find("::"); channel != std::string_view::npos) package.remove_prefix(channel + 2);
  const std::string_view name = package.substr(0, package.find_first_of(" =<>!~["));
  return {name, trimmed(package.substr(name.size()))};
}

std::vector<config::NodePtr> list_at(const config::NodePtr& map, std::string_view key) {
  const config::NodePtr list = config::find(map, key);
  return list ? list->items : std::vector<config::NodePtr>{};
}

std::vector<config::NodePtr> packages_in(const Source& source) {
  const std::filesystem::path name = "environment.yml";
  return list_at(config::load_verbatim(Files().with_text(name, source.text), name).root, "dependencies");
}

Pythons pythons_among(const std::vector<config::NodePtr>& packages) {
  for (const config::NodePtr& package : packages) {
    if (name_and_version(package->text).first == "python") return pythons_in_conda_package(package->text);
  }
  return {};
}

}  // namespace

Pythons pythons_in_conda_package(std::string_view package) {
  const auto [name, version] = name_and_version(package);
  return name == "python" ? pythons_named(trimmed(version, "= ")) : Pythons();
}

std::optional<Requirement> conda_torch(std::string_view package) {
  if (!is_among(name_and_version(package).first,
                {"pytorch", "pytorch-gpu", "pytorch-cpu", "torchvision", "torchaudio"}))
    return std::nullopt;
  return Requirement{.pin = {std::string(package)}, .doubt = "conda's builds are not in the tables"};
}

Pythons pythons_in_conda_environment(const Source& source) { return pythons_among(packages_in(source)); }

std::vector<Plan> plans_in_conda_environment(Reader& reader, const Source& source) {
  const std::vector<config::NodePtr> packages = packages_in(source);
  Step conda;
  Step pip;
  for (const config::NodePtr& package : packages) {
    if (const std::optional<Requirement> torch = conda_torch(package->text))
      reader.add(conda.requirements, *torch, source, package->span.line);
    for (const config::NodePtr& line : list_at(package, "pip"))
      add_requirements_line(reader, source, {line->text, line->span.line}, pip);
  }
  return {{{conda, pip}, {pythons_among(packages), source.path.string()}}};
}

}  // namespace shapeproof::torch_build
