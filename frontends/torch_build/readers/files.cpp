// Picks the reader by a file's name, as the installers do.
#include "../words.h"
#include "pip.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::torch_build {
namespace {

namespace fs = std::filesystem;

enum class Kind : uint8_t { Other, Requirements, Conda, Notebook, Dockerfile, Pyproject, Lock, SetupCfg, SetupPy };

Kind kind_of(const fs::path& path) {
  const std::string name = lowered(path.filename().string());
  const std::string extension = lowered(path.extension().string());
  if (name == "pyproject.toml") return Kind::Pyproject;
  if (name == "setup.cfg") return Kind::SetupCfg;
  if (name == "setup.py") return Kind::SetupPy;
  if (is_among(name, {"uv.lock", "poetry.lock", "pdm.lock"}) || (name.starts_with("pylock.") && extension == ".toml"))
    return Kind::Lock;
  if (extension == ".ipynb") return Kind::Notebook;
  if (extension == ".txt" && (contains(name, "requirements") || path.parent_path().filename() == "requirements"))
    return Kind::Requirements;
  if (name.starts_with("environment") && is_among(extension, {".yml", ".yaml"})) return Kind::Conda;
  const bool has_docker_name =
      name.starts_with("dockerfile") || name.starts_with("containerfile") || extension == ".dockerfile";
  const bool is_about_one =
      is_among(extension, {".dockerignore", ".py", ".json", ".yml", ".yaml", ".md", ".j2", ".onnx"});
  return has_docker_name && !is_about_one ? Kind::Dockerfile : Kind::Other;
}

bool is_for_other_hardware(std::string_view name) {
  return std::ranges::any_of(words_of(name, "-_."), [](std::string_view word) {
    return is_among(word, {"cpu", "xpu", "mps", "mac", "macos"}) || word.starts_with("rocm");
  });
}

/// The project as it is, and with each extra that has a say in its torch.
std::vector<Plan> plans_for(const Metadata& metadata) {
  std::vector<Plan> plans{{{metadata.step}, metadata.python}};
  for (const auto& [name, requirements] : metadata.extras) {
    if (!requirements.empty() && !is_for_other_hardware(name))
      plans.push_back({{metadata.step_with({name})}, metadata.python, name == Metadata::kAnyExtra ? "" : name});
  }
  return plans;
}

std::vector<Plan> plans_in(Reader& reader, const Source& source, Kind kind) {
  if (kind == Kind::Conda) return plans_in_conda_environment(reader, source);
  if (kind == Kind::Notebook) return plans_in_notebook(reader, source);
  if (kind == Kind::Dockerfile) return plans_in_dockerfile(reader, source);
  Metadata metadata;
  if (kind == Kind::Requirements) add_requirements(reader, source, metadata.step);
  if (kind == Kind::Pyproject) read_pyproject(reader, source, Installer::Manager, metadata);
  if (kind == Kind::Lock) read_lock(reader, source, metadata);
  if (kind == Kind::SetupCfg) read_setup_cfg(reader, source, metadata);
  if (kind == Kind::SetupPy) read_setup_py(reader, source, metadata);
  return plans_for(metadata);
}

/// Whether the wheel rests on more than one exact pin, so that a package which the tables lack could change it.
bool is_open_to_others(const Plan& plan) {
  const Step& last = plan.steps.back();
  return last.locked.empty() && std::ranges::none_of(last.requirements, [](const Requirement& requirement) {
           return requirement.is_of_family() && requirement.specifier.exact();
         });
}

Installation installation_for(const Plan& plan) {
  Installation installation{plan.label, forecast(plan, plan.machine.value_or(Machine::X86)),
                            forecast(plan, Machine::Arm), plan.assumptions};
  if (plan.machine == Machine::X86) {
    installation.on_arm.wheels.clear();
    installation.on_arm.doubt = "the image is for x86-64, and the GPU's host is Arm";
  }
  if (!installation.usual.wheels.empty() && is_open_to_others(plan))
    installation.assumptions.emplace_back("no other package asks for another torch");
  return installation;
}

}  // namespace

bool may_hold_pins(const fs::path& path) { return kind_of(path) != Kind::Other && kind_of(path) != Kind::SetupPy; }

bool is_packaging_script(const Files& files, const fs::path& path) {
  if (kind_of(path) != Kind::SetupPy) return false;
  try {
    const std::string text = files.text(path);
    return contains(text, "setuptools") || contains(text, "distutils") || contains(text, "skbuild");
  } catch (const ir::InputError&) {
    return false;
  }
}

std::vector<Installation> find_installations(const Files& files, const fs::path& path, bool is_named) {
  const Kind kind = kind_of(path);
  if (!is_named && is_for_other_hardware(lowered(path.filename().string()))) return {};
  // A lock file is judged with its project.
  if (kind == Kind::Lock && !is_named && path.extension() == ".lock" &&
      files.is_file(path.parent_path() / "pyproject.toml"))
    return {};
  Reader reader(files, path);
  std::vector<Plan> plans;
  bool is_read = false;
  try {
    reader.read(path, [&](const Source& source) {
      is_read = true;
      plans = plans_in(reader, source, kind);
    });
  } catch (const ir::InputError&) {
    if (is_named || !is_read || reader.has_met_torch()) throw;
  }
  if (!is_named && !reader.has_met_torch() && kind != Kind::Requirements) return {};
  std::erase_if(plans, [](const Plan& plan) {
    return std::ranges::all_of(plan.steps, [](const Step& step) { return step.requirements.empty(); });
  });
  const bool runs_elsewhere = kind == Kind::Conda || kind == Kind::Notebook || kind == Kind::Dockerfile;
  const Python around = plans.empty() || runs_elsewhere ? Python() : python_around(reader, path);
  std::vector<Installation> installations;
  for (Plan& plan : plans) {
    plan.python = narrowed(plan.python, around);
    installations.push_back(installation_for(plan));
  }
  return installations;
}

}  // namespace shapeproof::torch_build
