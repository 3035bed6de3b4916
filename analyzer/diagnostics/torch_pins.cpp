#include "torch_pins.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace shapeproof {
namespace {

using torch_build::Forecast;
using torch_build::Gpu;
using torch_build::Installation;
using torch_build::Machine;
using torch_build::Pin;
using torch_build::Wheel;
using Gpus = std::vector<Gpu>;

std::string spelled(const Wheel& wheel) { return torch_build::to_string(wheel.version) + "+" + wheel.variant; }

void add_once(std::vector<std::string>& list, std::string text) {
  if (std::ranges::count(list, text) == 0) list.push_back(std::move(text));
}

std::string architectures(const Wheel& wheel) {
  std::vector<std::string> names;
  names.reserve(wheel.cubins.size() + wheel.ptx.size());
  for (const int capability : wheel.cubins) names.push_back(fmt::format("sm_{}", capability));
  for (const int capability : wheel.ptx) names.push_back(fmt::format("compute_{}", capability));
  return fmt::format("{}{} is built for {}", spelled(wheel), wheel.machine == Machine::Arm ? " for aarch64" : "",
                     names.empty() ? "no GPU" : fmt::to_string(fmt::join(names, ", ")));
}

/// Whether the pin that gives this wheel works on each GPU's host, which may take the wheel of another machine.
bool works_as_pin(const Wheel& pinned, const Installation& installation, const Gpus& gpus) {
  const auto release = std::ranges::equal_range(torch_build::wheels(), pinned.version, {}, &Wheel::version);
  return std::ranges::all_of(gpus, [&](const Gpu& gpu) {
    const Forecast& host = installation.on(gpu);
    return std::ranges::any_of(release, [&](const Wheel& wheel) {
      return wheel.machine == host.machine && wheel.is_certain && wheel.is_default == pinned.is_default &&
             (wheel.is_default || wheel.variant == pinned.variant) && wheel.pythons[0] <= host.pythons[1] &&
             host.pythons[0] <= wheel.pythons[1] && wheel.runs_on(gpu);
    });
  });
}

/// The nearest release that works with some variant, and the nearest that works as a plain pin.
std::vector<std::string> working_pins(const Wheel& from, const Installation& installation, const Gpus& gpus) {
  const std::vector<torch_build::Version>& releases = torch_build::releases();
  const auto rank = [&](const auto& version) { return std::ranges::lower_bound(releases, version) - releases.begin(); };
  std::vector<torch_build::Version> nearest = releases;
  std::ranges::stable_sort(nearest, {},
                           [&](const auto& version) { return std::abs(rank(version) - rank(from.version)); });
  std::vector<std::string> advice;
  for (const torch_build::Version& version : nearest) {
    const auto release = std::ranges::equal_range(torch_build::wheels(), version, {}, &Wheel::version);
    const auto wheel =
        std::ranges::find_if(release, [&](const Wheel& w) { return works_as_pin(w, installation, gpus); });
    if (wheel == release.end()) continue;
    if (wheel->is_default) {
      advice.push_back(fmt::format("torch=={} is the nearest pin that works from the default index",
                                   torch_build::to_string(version)));
      break;
    }
    if (advice.empty())
      advice.push_back(fmt::format("torch=={} works, from PyTorch's {} index", spelled(*wheel), wheel->variant));
  }
  if (advice.empty()) advice.emplace_back("no build in the tables runs on every GPU that was named, with this Python");
  return advice;
}

Diagnostic at_pin(const Pin& pin, const char* rule, Severity severity, std::string message) {
  return {rule,
          severity,
          std::move(message),
          {.line = pin.line, .column = pin.column, .excerpt = pin.source_line, .path = pin.path}};
}

Diagnostic unknown_build(const Pin& pin, const std::string& reason) {
  return at_pin(pin, "unknown-build", Severity::Note,
                fmt::format("cannot tell which GPUs '{}' runs on: {}", pin.text, reason));
}

/// Nothing if the GPU has its kernels, whatever is installed.
std::optional<Diagnostic> judge(const Installation& installation, const Pin& pin, const Gpu& gpu, const Gpus& all) {
  const Forecast& forecast = installation.on(gpu);
  const std::string device = fmt::format("{} (capability {}.{})", gpu.name, gpu.capability / 10, gpu.capability % 10);
  if (gpu.is_integrated()) return unknown_build(pin, device + " takes NVIDIA's builds, which are not in the tables");
  if (!forecast.pin) return unknown_build(pin, "nothing installs torch on the host of " + device);
  const auto fails = [&](const Wheel* wheel) { return !wheel->runs_on(gpu); };
  const auto failing = std::ranges::count_if(forecast.wheels, fails);
  if (forecast.wheels.empty()) return unknown_build(pin, forecast.doubt);
  if (failing == std::ssize(forecast.wheels) && forecast.is_exhaustive) {
    const Wheel& wheel = *forecast.wheels[0];
    Diagnostic error = at_pin(pin, "no-kernel-image", Severity::Error,
                              fmt::format("torch {} has no kernels for {}", spelled(wheel), device));
    error.counterexample.emplace();
    error.help = forecast.causes;
    error.help.push_back(architectures(wheel));
    std::ranges::move(working_pins(wheel, installation, all), std::back_inserter(error.help));
    return error;
  }
  if (failing > 0) {
    Diagnostic note = unknown_build(pin, forecast.doubt);
    note.help.push_back(
        fmt::format("torch {} has no kernels for {}", spelled(**std::ranges::find_if(forecast.wheels, fails)), device));
    return note;
  }
  const auto older = std::ranges::find_if(forecast.older, fails);
  if (older == forecast.older.end()) return std::nullopt;
  Diagnostic warning =
      at_pin(pin, "no-kernel-image", Severity::Warning,
             fmt::format("the range also admits torch {}, which has no kernels for {}", spelled(**older), device));
  const Wheel* next = older == forecast.older.begin() ? forecast.wheels[0] : *std::prev(older);
  warning.help.push_back("require torch>=" + torch_build::to_string(next->version));
  return warning;
}

/// Extras that leave torch as it is give one finding between them.
void add_finding(FileReport& report, Diagnostic diagnostic, const std::string& extra) {
  if (diagnostic.location.path == report.path) diagnostic.location.path.clear();
  const auto key = [](const Diagnostic& d) { return std::tie(d.message, d.location.path, d.location.line); };
  if (std::ranges::any_of(report.diagnostics, [&](const Diagnostic& other) { return key(other) == key(diagnostic); }))
    return;
  if (!extra.empty())
    diagnostic.help.insert(diagnostic.help.begin(), fmt::format("this is with the extra or group '{}'", extra));
  report.diagnostics.push_back(std::move(diagnostic));
}

}  // namespace

std::optional<FileReport> check_installations(const std::filesystem::path& path,
                                              const std::vector<Installation>& installations, const Gpus& gpus) {
  FileReport report{path, Verdict::Proved, "torch-build"};
  std::vector<std::string> builds;
  std::vector<std::string> machines;
  for (const Installation& installation : installations) {
    const auto served =
        std::ranges::find_if(gpus, [&](const Gpu& gpu) { return installation.on(gpu).pin.has_value(); });
    if (served == gpus.end()) continue;
    for (const Gpu& gpu : gpus) {
      const Forecast& forecast = installation.on(gpu);
      add_once(builds,
               forecast.wheels.size() == 1 && !gpu.is_integrated() ? "torch " + spelled(*forecast.wheels[0]) : "torch");
      add_once(machines, forecast.machine == Machine::Arm ? "aarch64" : "x86-64");
      const Pin pin = forecast.pin.value_or(installation.on(*served).pin.value_or(Pin()));
      if (std::optional<Diagnostic> diagnostic = judge(installation, pin, gpu, gpus))
        add_finding(report, std::move(*diagnostic), installation.label);
    }
    for (const std::string& assumption : installation.assumptions) add_once(report.assumptions, assumption);
  }
  if (builds.empty()) return std::nullopt;
  report.assumptions.insert(report.assumptions.begin(),
                            fmt::format("it is an official Linux {} wheel", fmt::join(machines, " or ")));
  report.scope =
      fmt::format("{} on {}", fmt::join(builds, ", "), fmt::join(gpus | std::views::transform(&Gpu::name), ", "));
  std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
  if (std::ranges::count(report.diagnostics, Severity::Note, &Diagnostic::severity) > 0)
    report.verdict = Verdict::Unknown;
  if (std::ranges::count(report.diagnostics, Severity::Error, &Diagnostic::severity) > 0)
    report.verdict = Verdict::Breaks;
  return report;
}

}  // namespace shapeproof
