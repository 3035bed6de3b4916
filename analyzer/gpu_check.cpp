#include "gpu_check.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace shapeproof {
namespace {

using torch_build::Build;
using torch_build::Gpu;
using torch_build::Pin;
using torch_build::Release;
using Gpus = std::vector<Gpu>;

/// Empty if the build is not in the tables, or is one of several that disagree.
std::optional<bool> runs_on(const Release& release, const std::string& variant, const Gpu& gpu) {
  const std::vector<Build> builds = release.candidates(variant);
  const auto running = std::ranges::count_if(builds, [&](const Build& build) { return build.runs_on(gpu); });
  if (builds.empty() || (running != 0 && running != std::ssize(builds))) return std::nullopt;
  return running != 0;
}

bool runs_on_all(const Release& release, const std::string& variant, const Gpus& gpus) {
  return std::ranges::all_of(gpus, [&](const Gpu& gpu) { return runs_on(release, variant, gpu) == true; });
}

std::string spelled(const Release& release, const std::string& variant) {
  return torch_build::to_string(release.version) + (variant.empty() ? "" : "+" + variant);
}

std::string installed(const Release& release, const Pin& pin) {
  return "torch " + spelled(release, pin.variant.empty() ? release.default_variant : pin.variant);
}

std::string architectures(const Release& release, const Build& build) {
  std::vector<std::string> names;
  names.reserve(build.cubins.size() + build.ptx.size());
  for (const int capability : build.cubins) names.push_back(fmt::format("sm_{}", capability));
  for (const int capability : build.ptx) names.push_back(fmt::format("compute_{}", capability));
  return fmt::format("{} is built for {}", spelled(release, build.variant),
                     names.empty() ? "no GPU" : fmt::to_string(fmt::join(names, ", ")));
}

/// The nearest release that works with some variant, and the nearest that works as a plain pin.
std::vector<std::string> working_pins(const Release& from, const Gpus& gpus) {
  std::vector<const Release*> nearest;
  for (const Release& release : torch_build::releases()) nearest.push_back(&release);
  std::ranges::stable_sort(nearest, {}, [&](const Release* release) { return std::abs(release - &from); });
  std::vector<std::string> advice;
  for (const Release* release : nearest) {
    if (runs_on_all(*release, "", gpus)) {
      advice.push_back(
          fmt::format("torch=={} is the nearest pin that works from the default index", spelled(*release, "")));
      break;
    }
    const auto build =
        std::ranges::find_if(release->builds, [&](const Build& b) { return runs_on_all(*release, b.variant, gpus); });
    if (advice.empty() && build != release->builds.end()) {
      advice.push_back(
          fmt::format("torch=={} works, from PyTorch's {} index", spelled(*release, build->variant), build->variant));
    }
  }
  if (advice.empty()) advice.emplace_back("no build in the tables runs on every GPU that was named");
  return advice;
}

Diagnostic at_pin(const Pin& pin, const char* rule, Severity severity, std::string message) {
  return {rule, severity, std::move(message), {.line = pin.line, .column = pin.column, .excerpt = pin.source_line}};
}

Diagnostic unknown_build(const Pin& pin, const std::string& reason) {
  return at_pin(pin, "unknown-build", Severity::Note,
                fmt::format("cannot tell which GPUs '{}' runs on: {}", pin.text, reason));
}

/// A range is judged by the newest release that it admits, which is what a fresh install gets.
std::optional<Diagnostic> judge(const Pin& pin, const std::vector<const Release*>& admitted, const Gpu& gpu,
                                const Gpus& all) {
  const Release& newest = *admitted.back();
  const std::string device = fmt::format("{} (capability {}.{})", gpu.name, gpu.capability / 10, gpu.capability % 10);
  if (gpu.is_integrated()) return unknown_build(pin, device + " takes builds for Arm, which are not in the tables");
  const std::optional<bool> runs = runs_on(newest, pin.variant, gpu);
  if (!runs) return unknown_build(pin, "the tables do not settle " + installed(newest, pin) + " on " + device);
  if (!*runs) {
    Diagnostic error =
        at_pin(pin, "no-kernel-image", Severity::Error, installed(newest, pin) + " has no kernels for " + device);
    error.counterexample.emplace();
    for (const Build& build : newest.candidates(pin.variant)) error.help.push_back(architectures(newest, build));
    std::ranges::move(working_pins(newest, all), std::back_inserter(error.help));
    return error;
  }
  const auto failing = std::ranges::find_if(admitted.rbegin(), admitted.rend(),
                                            [&](const Release* r) { return runs_on(*r, pin.variant, gpu) == false; });
  if (failing == admitted.rend()) return std::nullopt;
  Diagnostic warning =
      at_pin(pin, "no-kernel-image", Severity::Warning,
             fmt::format("the range also admits {}, which has no kernels for {}", installed(**failing, pin), device));
  warning.help.push_back(fmt::format("require torch>={}", spelled(**std::prev(failing), "")));
  return warning;
}

}  // namespace

FileReport check_torch_pins(std::string path, const std::vector<Pin>& pins, const Gpus& gpus) {
  FileReport report{std::move(path), Verdict::Proved, "torch-build"};
  report.assumptions.emplace_back("it is an official Linux x86-64 wheel");
  std::vector<std::string> builds;
  for (const Pin& pin : pins) {
    std::vector<const Release*> admitted;
    for (const Release& release : torch_build::releases()) {
      if (pin.admits(release.version)) admitted.push_back(&release);
    }
    const bool is_known = pin.doubt.empty() && !admitted.empty();
    builds.push_back(is_known ? installed(*admitted.back(), pin) : "torch");
    if (!is_known) {
      report.diagnostics.push_back(
          unknown_build(pin, pin.doubt.empty() ? "it admits no release that is in the tables" : pin.doubt));
      continue;
    }
    for (const Gpu& gpu : gpus) {
      if (std::optional<Diagnostic> diagnostic = judge(pin, admitted, gpu, gpus))
        report.diagnostics.push_back(std::move(*diagnostic));
    }
  }
  std::vector<std::string> names;
  std::ranges::transform(gpus, std::back_inserter(names), &Gpu::name);
  report.scope = fmt::format("{} on {}", fmt::join(builds, ", "), fmt::join(names, ", "));
  std::ranges::stable_sort(report.diagnostics, {}, &Diagnostic::severity);
  if (std::ranges::count(report.diagnostics, Severity::Note, &Diagnostic::severity) > 0)
    report.verdict = Verdict::Unknown;
  if (std::ranges::count(report.diagnostics, Severity::Error, &Diagnostic::severity) > 0)
    report.verdict = Verdict::Breaks;
  return report;
}

}  // namespace shapeproof
