#include "confirm.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "../../runner/trouble.h"
#include "execute.h"
#include "pinned.h"
#include "reenact.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/ir/aten/schema.h"
#include "slice.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;
using Status = Confirmation::Status;

/// What the runner reports.
struct Outcome {
  std::string status = "unavailable";
  std::string message{};
  std::string device{};
  std::string operation{};
  std::string op{};
  std::string kind{};
  bool is_own_check = false;
  std::optional<Confirmation::Fallback> fallback{};
};

struct Replay {
  std::string file;
  std::string failing_id;
};

constexpr const char* kRunnerName = "shapeproof-run";

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::optional<fs::path> find_runner() {
  std::error_code ignored;
  if (const fs::path chosen = environment_variable("SHAPEPROOF_RUN"); !chosen.empty())
    return fs::exists(chosen, ignored) ? std::optional(chosen) : std::nullopt;
  const fs::path beside = fs::read_symlink("/proc/self/exe", ignored).parent_path() / kRunnerName;
  return beside.is_absolute() && fs::is_regular_file(beside, ignored) ? beside : find_on_path(kRunnerName);
}

std::string how_to_get_a_runner() {
  const std::string chosen = environment_variable("SHAPEPROOF_RUN");
  if (!chosen.empty())
    return fmt::format("SHAPEPROOF_RUN is {}, which does not exist; in a clone of shapeproof, `./dev build` builds {}",
                       chosen, kRunnerName);
  return fmt::format(
      "{} is not on PATH or beside shapeproof (it holds LibTorch, so the wheel leaves it out); in a clone of "
      "shapeproof, `./dev install ~/.local` installs it",
      kRunnerName);
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

Outcome outcome_of(const ChildResult& child) {
  if (!child.trouble.empty()) return {.message = "the runner " + child.trouble};
  try {
    const auto json = nlohmann::json::parse(child.output);
    Outcome outcome{json.at("status"),
                    first_line(json.value("message", "")),
                    json.value("device", ""),
                    json.value("operation", ""),
                    json.value("op", ""),
                    json.value("kind", ""),
                    json.value("check", "") == "runner"};
    if (const auto fallback = json.find("fallback"); fallback != json.end())
      outcome.fallback = {fallback->at("from"), first_line(fallback->at("message"))};
    return outcome;
  } catch (const nlohmann::json::exception&) {
    return {.message = fmt::format("the runner ended with status {}: {}", child.status, first_line(child.errors))};
  }
}

/// Takes out the line on which the runner names the GPU that it chose, and gives that name.
std::string take_chosen_gpu(std::string& errors) {
  const size_t start = errors.find(runner::kTrying);
  if (start == std::string::npos) return "";
  const std::string line = first_line(errors.substr(start));
  errors.erase(start, line.size() + 1);
  return line.substr(runner::kTrying.size());
}

Outcome run(const std::string& replay, const std::string& device, const ChildLimits& limits) {
  const std::optional<fs::path> runner = find_runner();
  if (!runner) return {.message = how_to_get_a_runner()};
  ChildResult child = run_child(*runner, {"--device", device, "-"}, replay, limits);
  const std::string chosen_gpu = take_chosen_gpu(child.errors);
  Outcome outcome = outcome_of(child);
  if (chosen_gpu.empty() || !outcome.device.empty()) return outcome;

  // The runner falls back by itself, unless the GPU takes it down.
  Outcome on_cpu = outcome_of(run_child(*runner, {"--device", "cpu", "-"}, replay, limits));
  on_cpu.fallback = {chosen_gpu, outcome.message};
  return on_cpu;
}

std::optional<Replay> graph_replay(const Input& input, const Diagnostic& diagnostic, const NamedSizes& sizes) {
  const auto run = graph_run_of(input, diagnostic.location.node, sizes, fill_of(diagnostic));
  if (!run) return std::nullopt;
  const auto file = onnx::replay_file(run->path, sizes, fill_of(diagnostic), run->node, run->shapes);
  return file ? std::optional(Replay{*file, run->node}) : std::nullopt;
}

std::optional<Replay> failing_replay(const Input& input, const Diagnostic& diagnostic) {
  if (input.is_graph()) return graph_replay(input, diagnostic, sizes_of(diagnostic));
  const Reenactment run(input, sizes_of(diagnostic));
  const std::vector<ir::Finding>& failures = run.program().failures;
  if (failures.empty() || run.program().call_of(failures[0].operation).site.source != diagnostic.location.source)
    throw ir::InputError("with its dims declared as in the counterexample, the pipeline takes another way");
  const std::optional<ir::OperationId> failing = run.failing_operation();
  if (!failing) return std::nullopt;
  return Replay{replay_file(run.program(), slice_to(run.program(), {*failing})), std::to_string(*failing)};
}

/// The same place in a pipeline where it works. If the run no longer gets there, all of the run.
std::string working_replay(const Input& input, const NamedSizes& sizes, const std::string& source) {
  const Reenactment run(input, sizes);
  const ir::Program& program = run.program();
  std::vector<ir::OperationId> all;
  std::vector<ir::OperationId> there;
  for (ir::OperationId id = 0; id < program.operations.size(); ++id) {
    if (!runs(program.operations[id])) continue;
    const ir::Call& call = program.call_of(id);
    // One without outputs only checks, or marks a place, or raised and was caught.
    const bool has_outputs = !program.operations[id].outputs.empty();
    if (has_outputs) all.push_back(id);
    if (call.site.source == source && (has_outputs || (call.schema && call.schema->results.empty())))
      there.push_back(id);
  }
  return replay_file(program, slice_to(program, there.empty() ? all : there));
}

std::optional<std::string> control_replay(const Input& input, const Diagnostic& diagnostic) {
  NamedSizes sizes = sizes_of(diagnostic);
  if (const auto& fix = diagnostic.fix) return working_replay(edited(input, *fix), sizes, diagnostic.location.source);
  if (diagnostic.nearest.empty()) return std::nullopt;
  for (const auto& [name, size] : diagnostic.nearest[0]) sizes[name] = size;
  if (!input.is_graph()) return working_replay(input, sizes, diagnostic.location.source);
  const std::optional<Replay> replay = graph_replay(input, diagnostic, sizes);
  return replay ? std::optional(replay->file) : std::nullopt;
}

Confirmation judge(const Input& input, const Diagnostic& diagnostic, const ConfirmOptions& options) {
  const std::optional<Replay> replay = failing_replay(input, diagnostic);
  if (!replay) return {Status::NothingToReplay, "no tensor operation is involved"};
  const Outcome outcome = run(replay->file, options.device, options.limits);
  const auto verdict = [&](Status status, std::string message) {
    return Confirmation{status,       std::move(message),   outcome.device,
                        outcome.kind, outcome.is_own_check, outcome.fallback};
  };
  if (outcome.status == "passed") return verdict(Status::NotReproduced, "the counterexample runs");
  if (outcome.status != "failed") return verdict(Status::Unavailable, outcome.message);
  if (outcome.operation != replay->failing_id)
    return verdict(Status::NotReproduced, "another operation fails first, " + outcome.op + ": " + outcome.message);

  const std::optional<std::string> control = control_replay(input, diagnostic);
  const Outcome working =
      control ? run(*control, outcome.fallback ? "cpu" : options.device, options.limits) : Outcome{"passed"};
  if (working.status == "failed")
    return verdict(Status::NotReproduced, "what should work fails too, at " + working.op + ": " + working.message);
  if (working.status != "passed") return verdict(Status::Unavailable, "the control: " + working.message);
  Confirmation confirmed = verdict(Status::Confirmed, outcome.message);
  confirmed.has_control = control.has_value();
  return confirmed;
}

}  // namespace

Confirmation confirm(const Input& input, const Diagnostic& diagnostic, const ConfirmOptions& options) {
  if (!options.python.empty() && input.users_script()) return confirm_by_running(input, diagnostic, options);
  Confirmation confirmation;
  try {
    confirmation = judge(input, diagnostic, options);
  } catch (const std::runtime_error& error) {
    confirmation = {Status::Unavailable, std::string("no replay file could be written: ") + error.what()};
  }
  confirmation.replayed = Confirmation::Replayed::Graph;
  if (!input.is_graph())
    confirmation.replayed = input.is_builtin() ? Confirmation::Replayed::Summary : Confirmation::Replayed::Pipeline;
  return confirmation;
}

std::optional<std::string> counterexample_replay(const Input& input, const Diagnostic& diagnostic) {
  const std::optional<Replay> replay = failing_replay(input, diagnostic);
  return replay ? std::optional(replay->file) : std::nullopt;
}

}  // namespace shapeproof
