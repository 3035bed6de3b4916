#include "execute.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "../../runner/trouble.h"
#include "reenact.h"

namespace shapeproof {
namespace {

using Status = Confirmation::Status;

/// What python/shapeproof/_confirm.py answers.
struct Execution {
  std::string status = "unavailable";
  std::string message{};
  bool is_there = false;  ///< It failed in the statement that the diagnostic names.
  std::string place{};
  std::string device{};
  std::string torch{};
  std::string machine_fault{};  ///< Its kind, if the error is no fault of the code's.
};

/// What is unresolved, such as `???`, is left out. A run that reads it then fails elsewhere, which confirms nothing.
nlohmann::ordered_json resolved_part_of(const config::Node& node) {
  using Json = nlohmann::ordered_json;
  if (const std::optional<std::string> text = config::to_json(node)) return Json::parse(*text);
  Json json = node.kind == config::Node::Kind::List ? Json::array() : Json::object();
  for (const config::NodePtr& item : node.items) json.push_back(resolved_part_of(*item));
  for (const auto& [key, value] : node.entries) {
    if (!value->entries.empty() || !value->items.empty() || config::to_json(*value))
      json[config::to_text(*key)] = resolved_part_of(*value);
  }
  return json;
}

Execution execute(const Input& input, const NamedSizes& sizes, const Location& code, const ConfirmOptions& options) {
  const UsersScript& script = *input.users_script();
  const config::NodePtr& root = input.config.document().root;
  nlohmann::ordered_json request{{"script", script.path}, {"python_path", script.python_paths},
                                 {"dims", sizes},         {"config", root ? resolved_part_of(*root) : nullptr},
                                 {"place", code.path},    {"line", code.line}};
  if (!script.text.empty()) request["text"] = script.text;
  for (const auto& [name, text] : pipeline::python_package()) request["package"][std::string(name)] = text;
  // `-c` would put the current folder first, where a json.py of the project's would pass for Python's own.
  const std::string program = "import sys\nsys.path = [path for path in sys.path if path]\n" +
                              request["package"]["_confirm.py"].get<std::string>();
  const std::string question = request.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  const ChildResult child = run_child(options.python, {"-B", "-c", program}, question, options.limits);
  if (!child.trouble.empty()) return {.message = options.python + " " + child.trouble};
  const auto answer = nlohmann::ordered_json::parse(child.output, nullptr, false);
  if (!answer.is_object()) {
    const std::string errors = child.errors.substr(0, child.errors.find_last_not_of('\n') + 1);
    return {.message = fmt::format("{} ended with status {}: {}", options.python, child.status,
                                   errors.substr(errors.rfind('\n') + 1))};
  }
  const std::string message = answer.value("message", "");
  const runner::Trouble trouble = runner::classify(message);
  return {trouble.is_the_models ? answer.value("status", "") : "unavailable",
          message.substr(0, message.find('\n')),
          answer.value("is_there", false),
          answer.value("place", ""),
          answer.value("device", ""),
          answer.value("torch", ""),
          std::string(trouble.is_the_models ? "" : trouble.kind)};
}

std::optional<Execution> execute_control(const Input& input, const Diagnostic& diagnostic, const Location& code,
                                         const ConfirmOptions& options) {
  NamedSizes sizes = sizes_of(diagnostic);
  if (const auto& fix = diagnostic.fix) return execute(edited(input, *fix), sizes, code, options);
  if (diagnostic.nearest.empty()) return std::nullopt;
  for (const auto& [name, size] : diagnostic.nearest[0]) sizes[name] = size;
  return execute(input, sizes, code, options);
}

}  // namespace

Confirmation confirm_by_running(const Input& input, const Diagnostic& diagnostic, const ConfirmOptions& options) {
  if (input.command())
    return {
        Status::Unavailable,
        "--confirm-with does not start a job, which would train and write files; --confirm alone replays the failure"};
  const Location code = diagnostic.code.value_or(Location{});
  const Execution run = execute(input, sizes_of(diagnostic), code, options);
  const auto verdict = [&](Status status, std::string message) {
    return Confirmation{.status = status,
                        .message = std::move(message),
                        .device = run.device,
                        .kind = run.machine_fault,
                        .replayed = Confirmation::Replayed::Code,
                        .torch = run.torch};
  };
  if (run.status == "passed" && !diagnostic.witness.empty())
    return verdict(Status::Unavailable, "it takes inputs that are filled with " + diagnostic.witness);
  if (run.status == "passed") return verdict(Status::NotReproduced, "the counterexample runs");
  if (run.status != "failed") return verdict(Status::Unavailable, run.message);
  // A missing package or file is likelier than a mistake of ours.
  if (!run.is_there)
    return verdict(Status::Unavailable, "the run fails elsewhere, at " + run.place + ": " + run.message);

  const std::optional<Execution> control = execute_control(input, diagnostic, code, options);
  if (control && control->is_there && control->message == run.message)
    return verdict(Status::Unavailable, "what should work fails in the same way: " + run.message);
  Confirmation confirmed = verdict(Status::Confirmed, run.message);
  confirmed.has_control = control && control->status == "passed";
  return confirmed;
}

}  // namespace shapeproof
