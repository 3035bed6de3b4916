// Which wheel of torch a project's files install, and which GPUs that wheel has kernels for.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "shapeproof/frontends/files.h"

namespace shapeproof::torch_build {

using Version = std::array<int, 3>;
std::string to_string(const Version& version);

/// The processor of the host. Each has wheels of its own.
enum class Machine : uint8_t { X86, Arm };

struct Gpu {
  std::string name;
  int capability;  ///< 10 * major + minor.
  bool needs_arm = false;

  /// A Jetson, which takes NVIDIA's own builds.
  bool is_integrated() const;
};

/// By name (`A100`, `NVIDIA GeForce RTX 4090`) or capability (`8.6`, `sm_86`).
std::optional<Gpu> find_gpu(const std::string& name);
/// In bytes, if its name states that, as `A100-80GB` does, or the model comes in one size.
std::optional<int64_t> memory_of(const Gpu& gpu);

/// An official Linux wheel, for each Python that it comes for.
struct Wheel {
  Version version;
  Machine machine;
  std::string variant;      ///< `cu118` or `cpu`.
  bool is_default = false;  ///< It is on the default index, not on PyTorch's own.
  bool is_certain = true;   ///< Otherwise it may never have been published.
  std::vector<int> cubins{};
  std::vector<int> ptx{};
  std::array<int, 2> pythons{};  ///< The first and last minor version of Python 3.
  int required_python = 0;       ///< The oldest that its metadata admits.

  bool runs_on(const Gpu& gpu) const;
};

/// The one that installers like least comes first.
const std::vector<Wheel>& wheels();
/// Their versions, the oldest first.
const std::vector<Version>& releases();

/// A requirement as it is written.
struct Pin {
  std::string text{};
  std::filesystem::path path{};
  size_t line = 1;
  size_t column = 1;
  std::string source_line{};
};

/// What installing gives on one kind of host.
struct Forecast {
  Machine machine = Machine::X86;
  std::optional<Pin> pin{};            ///< The one that decides. Nothing if no torch is installed.
  std::vector<const Wheel*> wheels{};  ///< It is one of these. Empty if we cannot tell.
  bool is_exhaustive = true;           ///< Otherwise it may also be something else, which may work.
  std::string doubt{};                 ///< Why it is not one known wheel.
  std::vector<const Wheel*> older{};   ///< What the range admits too, the newest first.
  std::vector<std::string> causes{};   ///< What else than a pin of torch led to the wheel.
  std::array<int, 2> pythons{};        ///< The first and last that the host may have.
};

/// One way to install a project, such as with one of its extras.
struct Installation {
  std::string label;  ///< Empty for the plain one.
  Forecast usual;
  Forecast on_arm;
  std::vector<std::string> assumptions;

  const Forecast& on(const Gpu& gpu) const { return gpu.needs_arm ? on_arm : usual; }
};

/// Whether the name is that of a requirements file, a lock file, a Dockerfile or another that holds only pins for us.
bool may_hold_pins(const std::filesystem::path& path);
/// Whether it is a `setup.py` that builds a package. Any other is a program.
bool is_packaging_script(const Files& files, const std::filesystem::path& path);

/// Throws ir::InputError. A file that was not named, but met in a folder, is excused if nothing in it is about torch.
std::vector<Installation> find_installations(const Files& files, const std::filesystem::path& path, bool is_named);

}  // namespace shapeproof::torch_build
