#include "../imports/sources.h"
#include "../native/disk.h"
#include "interpreter.h"
#include "shapeproof/frontends/ledger.h"

namespace shapeproof::pipeline {
namespace {

using Start = python::Sources::Start;

// An endless loop uses this up in a few seconds.
constexpr int64_t kMaxStepsInCase = 30'000'000;

const python::Source* find_builtin(python::Sources& sources, std::string_view name) {
  std::string module(name);
  std::ranges::replace(module, '-', '_');
  return sources.find(module);
}

/// False if the script is not to run.
bool stand_on(const Footing& footing, ir::Builder& builder) {
  if (footing.obstacle.empty()) {
    if (!footing.assumption.empty()) builder.program().assumptions.push_back(footing.assumption);
    return true;
  }
  builder.define(std::make_shared<ir::Call>("summary", ir::Site{}, ir::Dialect::Torch), {}, 0,
                 [] { return std::vector<ir::Value>{}; });
  builder.unsure_if(true, ir::Problem::Unsupported, {"{}", {footing.obstacle}});
  return false;
}

/// In the order that Sources wants, which has the root second.
std::vector<std::filesystem::path> folders_of(const launch::Command& command,
                                              std::vector<std::filesystem::path> folders) {
  const std::vector<std::filesystem::path> own = command.import_folders();
  folders.insert(folders.begin() + 1, own.begin() + 1, own.end());
  folders.insert(folders.begin(), own.front());
  return folders;
}

}  // namespace

Script::Script(const Files& files, const std::filesystem::path& path, std::vector<std::filesystem::path> folders)
    : sources_(std::make_shared<python::Sources>(files, std::move(folders), Start::Guessed)),
      main_(&sources_->read(path)) {}

Script::Script(const Files& files, const launch::Command& command, std::vector<std::filesystem::path> folders)
    : sources_(std::make_shared<python::Sources>(files, folders_of(command, std::move(folders)), Start::Commanded)),
      main_(&sources_->read(command.script)) {}

Script::Script(std::string_view builtin)
    : sources_(std::make_shared<python::Sources>(Files(), std::vector<std::filesystem::path>{}, Start::Builtin)),
      main_(find_builtin(*sources_, builtin)) {}

std::optional<Script> Script::from_source(std::string_view builtin, const Files& files,
                                          std::vector<std::filesystem::path> folders) {
  const std::string package(builtin);
  const python::Source* main = python::Sources::find_pipeline(package + "_from_source");
  if (!main || folders.empty()) return std::nullopt;
  folders.insert(folders.begin(), std::filesystem::path(folders.front()));
  auto sources = std::make_shared<python::Sources>(files, std::move(folders), Start::BuiltinOnLibraries);
  return sources->is_installed_package(package) ? std::optional(Script(std::move(sources), main)) : std::nullopt;
}

Script Script::over(const Files& files) const {
  Script other = *this;
  other.sources_ = std::make_shared<python::Sources>(sources_->over(files));
  other.main_ = &other.sources_->read(main_->path);
  return other;
}

std::function<void(ir::Builder&)> Script::lowering(Job job) const {
  if (!job.ledger) job.ledger = std::make_shared<Ledger>();
  auto disk = std::make_shared<python::Disk>(job, *sources_);
  return [script = *this, job = std::move(job), disk, budget = int64_t{0}](ir::Builder& builder) mutable {
    const bool is_first_case = builder.program().path.is_true();
    if (is_first_case) budget = job.ledger->allowance.value_or(job.max_steps);
    for (const Varied& varied : job.varied) builder.workspace().dim(varied.name).typical = size_of(*varied.node);
    if (!stand_on(job.footing, builder)) return;
    python::Host host{job, *disk};
    const int64_t allowance = std::min(budget, kMaxStepsInCase);
    int64_t left = allowance;
    // A case that never ends is likely not the only one.
    const python::Deferred settle([&] {
      job.ledger->steps += allowance - left;
      budget = left < 0 ? 0 : budget - (allowance - left);
    });
    disk->secrets().guard(builder, [&] { python::interpret(*script.main_, *script.sources_, host, builder, left); });
  };
}

const Coverage& Script::coverage() const { return sources_->coverage(); }

std::vector<std::pair<std::string_view, std::string_view>> python_package() {
  std::vector<std::pair<std::string_view, std::string_view>> files;
  for (const std::string_view name : {"__init__.py", "_confirm.py", "_devices.py", "_run.py"})
    files.emplace_back(name, python::embedded_files().at("../python/shapeproof/" + std::string(name)));
  return files;
}

void load_builtins() { python::unpack_embedded_modules(); }

}  // namespace shapeproof::pipeline
