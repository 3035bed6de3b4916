#include <torch/version.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

#include "device.h"
#include "machine.h"
#include "trouble.h"

namespace shapeproof::runner {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kPassed = 0;
constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr int kUnavailable = 3;

constexpr const char* kUsage = R"(usage: shapeproof-run [--device auto|cpu|cuda[:N]] REPLAY.json
       shapeproof-run [--device auto|cpu|cuda[:N]] --probe

Executes a replay file (- for standard input) in LibTorch, and prints the outcome as JSON.
--probe prints the device, its capability, and whether a kernel launches on it.
Exit status: 0 it ran, 1 it failed, 2 bad usage or a bad file, 3 it could not be run here.
)";

/// The warnings of kernels are about their results, which nobody reads.
class Silence : public c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

int finish(const Json& outcome, int status) {
  Json all{{"version", 1}, {"torch", TORCH_VERSION}};
  all.update(outcome);
  std::cout << all.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n';
  return status;
}

int run_probe(at::Device device) {
  const Probe found = probe(device);
  Json outcome{{"device", device.str()},
               {"name", found.name},
               {"capability", found.capability.empty() ? Json() : Json(found.capability)},
               {"launches", found.error.empty()}};
  if (!found.error.empty()) outcome.update({{"kind", classify(found.error).kind}, {"message", found.error}});
  return finish(outcome, found.error.empty() ? kPassed : kFailed);
}

Json shape_of(const Value& value) {
  if (const auto* tensor = std::get_if<at::Tensor>(&value)) return tensor->sizes().vec();
  const auto* sequence = std::get_if<Tensors>(&value);
  if (!sequence) return {};
  Json items = Json::array();
  for (const at::Tensor& item : *sequence) items.push_back(item.sizes().vec());
  return {{"sequence", items}};
}

int run_replay(const Graph& graph, at::Device device) {
  const auto trouble = [&](Json outcome, const std::string& message) {
    const Trouble found = classify(message);
    const bool has_failed = found.is_the_models && outcome.contains("operation");
    outcome.update({{"status", has_failed ? "failed" : "unavailable"},
                    {"device", device.str()},
                    {"kind", found.kind},
                    {"message", message}});
    return finish(outcome, has_failed ? kFailed : kUnavailable);
  };
  try {
    Json shapes = Json::array();
    for (const Value& output : Machine(device).run(graph)) shapes.push_back(shape_of(output));
    return finish({{"status", "passed"}, {"device", device.str()}, {"shapes", shapes}}, kPassed);
  } catch (const Failure& failure) {
    return trouble(
        {{"operation", failure.id}, {"op", failure.op}, {"check", failure.is_own_check ? "runner" : "libtorch"}},
        failure.message);
  } catch (const c10::Error& error) {
    return trouble(Json::object(), error.what_without_backtrace());
  }
}

int run(std::span<char*> arguments) {
  std::string device_name = "auto";
  std::vector<std::string> rest;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    if (argument == "--help" || argument == "-h") {
      std::cout << kUsage;
      return kPassed;
    }
    if (argument == "--device" && i + 1 < arguments.size()) {
      device_name = arguments[++i];
    } else if (argument.starts_with("--device=")) {
      device_name = argument.substr(argument.find('=') + 1);
    } else {
      rest.push_back(argument);
    }
  }
  if (rest.size() != 1 || (rest[0].starts_with("--") && rest[0] != "--probe"))
    throw std::invalid_argument("expected one replay file, or --probe (see --help)");
  const at::Device device = choose_device(device_name);
  if (rest[0] == "--probe") return run_probe(device);

  std::ifstream file;
  if (rest[0] != "-") file.open(rest[0]);
  if (rest[0] != "-" && !file) throw std::invalid_argument(rest[0] + ": cannot open it");
  try {
    return run_replay(parse_replay(rest[0] == "-" ? std::cin : file), device);
  } catch (const BadReplay& error) {
    throw std::invalid_argument(rest[0] + ": " + error.what());
  }
}

}  // namespace
}  // namespace shapeproof::runner

int main(int argc, char** argv) {
  using namespace shapeproof::runner;
  try {
    Silence silence;
    const c10::WarningUtils::WarningHandlerGuard guard(&silence);
    try {
      return run({argv, static_cast<size_t>(argc)});
    } catch (const Unavailable& reason) {
      return finish({{"status", "unavailable"}, {"kind", "unsupported"}, {"message", reason.what()}}, kUnavailable);
    }
  } catch (const std::exception& error) {
    std::cerr << "shapeproof-run: " << error.what() << '\n';
    return kBadInput;
  }
}
