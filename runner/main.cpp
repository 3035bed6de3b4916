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

constexpr const char* kUsage = R"(usage: shapeproof-run [--device auto|cpu|cuda[:N]] REPLAY.json...
       shapeproof-run [--device auto|cpu|cuda[:N]] --probe

Executes each replay file (- for standard input) in LibTorch, and prints its outcome as a line of JSON.
With auto, it takes the CPU if CUDA cannot run the file.
--probe prints the device, its capability, and whether a kernel launches on it.
Exit status: 0 it ran, 1 it failed, 2 bad usage or a bad file, 3 it could not be run here.
With several files it is the greatest of theirs.
)";

/// The warnings of kernels are about their results, which nobody reads.
class Silence : public c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

int finish(const Json& outcome, int status) {
  Json all{{"version", 1}, {"torch", TORCH_VERSION}};
  all.update(outcome);
  std::cout << all.dump(-1, ' ', true, Json::error_handler_t::replace) << '\n' << std::flush;
  return status;
}

/// The `kind` and `message` of an error that no operation is to blame for.
Json fault_of(const std::exception& error) {
  const auto* torchs = dynamic_cast<const c10::Error*>(&error);
  const std::string message = torchs ? torchs->what_without_backtrace() : error.what();
  const bool is_unsupported = dynamic_cast<const Unavailable*>(&error) != nullptr;
  return {{"kind", is_unsupported ? "unsupported" : classify(message).kind}, {"message", message}};
}

Json probe(at::Device device) {
  const DeviceFacts facts = facts_of(device);
  Json outcome{{"device", device.str()},
               {"name", facts.name},
               {"capability", facts.capability.empty() ? Json() : Json(facts.capability)},
               {"launches", true}};
  try {
    launch_a_kernel(device);
  } catch (const std::exception& error) {
    outcome["launches"] = false;
    outcome.update(fault_of(error));
  }
  return outcome;
}

Json shape_of(const Value& value) {
  if (const auto* tensor = std::get_if<at::Tensor>(&value)) return tensor->sizes().vec();
  const auto* sequence = std::get_if<Tensors>(&value);
  if (!sequence) return {};
  Json items = Json::array();
  for (const at::Tensor& item : *sequence) items.push_back(item.sizes().vec());
  return {{"sequence", items}};
}

Json replay(const Graph& graph, at::Device device) {
  Json outcome{{"status", "unavailable"}, {"device", device.str()}};
  try {
    // Whatever stops this is the machine's fault, in any words.
    launch_a_kernel(device);
    Json shapes = Json::array();
    for (const Value& output : Machine(device).run(graph)) shapes.push_back(shape_of(output));
    outcome.update({{"status", "passed"}, {"shapes", shapes}});
  } catch (const Failure& failure) {
    const Trouble trouble = classify(failure.message);
    outcome.update({{"status", trouble.is_the_models ? "failed" : "unavailable"},
                    {"operation", failure.id},
                    {"op", failure.op},
                    {"check", failure.is_own_check ? "runner" : "libtorch"},
                    {"kind", trouble.kind},
                    {"message", failure.message}});
  } catch (const BadReplay&) {
    throw;
  } catch (const std::exception& error) {
    outcome.update(fault_of(error));
  }
  return outcome;
}

Json instead_of(const Json& on_gpu, Json on_cpu) {
  on_cpu["fallback"] = {{"from", on_gpu["device"]}, {"message", on_gpu["message"]}};
  return on_cpu;
}

int run_replay(const Graph& graph, at::Device device, bool may_fall_back) {
  // cuDNN aborts if it cannot load a part of itself, and this line tells the checker that the CPU is still untried.
  if (may_fall_back) std::cerr << kTrying << device.str() << '\n';
  Json outcome = replay(graph, device);
  if (may_fall_back && outcome["status"] == "unavailable") outcome = instead_of(outcome, replay(graph, at::kCPU));
  if (outcome["status"] == "unavailable") return finish(outcome, kUnavailable);
  return finish(outcome, outcome["status"] == "passed" ? kPassed : kFailed);
}

int run_probe(at::Device device, bool may_fall_back) {
  Json outcome = probe(device);
  if (may_fall_back && outcome["launches"] == false) outcome = instead_of(outcome, probe(at::kCPU));
  if (outcome["launches"] == true) return finish(outcome, kPassed);
  return finish(outcome, outcome["kind"] == "unsupported" ? kUnavailable : kFailed);
}

int run_file(const std::string& path, at::Device device, bool may_fall_back) {
  std::ifstream file;
  if (path != "-") file.open(path);
  if (path != "-" && !file) throw std::invalid_argument(path + ": cannot open it");
  try {
    return run_replay(parse_replay(path == "-" ? std::cin : file), device, may_fall_back);
  } catch (const BadReplay& error) {
    throw std::invalid_argument(path + ": " + error.what());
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
  const bool is_probe = rest.size() == 1 && rest[0] == "--probe";
  const auto is_option = [](const std::string& argument) { return argument.starts_with("--"); };
  if (rest.empty() || (!is_probe && std::ranges::any_of(rest, is_option)))
    throw std::invalid_argument("expected replay files, or --probe (see --help)");
  const at::Device device = device_named(device_name);
  const bool may_fall_back = device_name == "auto" && device.is_cuda();
  if (is_probe) return run_probe(device, may_fall_back);

  int status = kPassed;
  for (const std::string& path : rest) status = std::max(status, run_file(path, device, may_fall_back));
  return status;
}

}  // namespace
}  // namespace shapeproof::runner

int main(int argc, char** argv) {
  using namespace shapeproof::runner;
  try {
    Silence silence;
    const c10::WarningUtils::WarningHandlerGuard guard(&silence);
    return run({argv, static_cast<size_t>(argc)});
  } catch (const std::exception& error) {
    std::cerr << "shapeproof-run: " << error.what() << '\n';
    return kBadInput;
  }
}
