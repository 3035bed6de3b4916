// The launch command, as the program sees it.
#include "../eval/containers.h"
#include "host.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::python {
namespace {

/// Each `{name}` of a declared dim becomes that dim, and all other braces stay.
Value with_dims(In in, std::string_view word, Tags tags = {}) {
  ir::Workspace& workspace = in.builder.workspace();
  Text text;
  while (!word.empty()) {
    const size_t end = word.starts_with('{') ? word.find_first_of("{}", 1) : std::string_view::npos;
    const bool is_closed = end != std::string_view::npos && word[end] == '}';
    const std::string name(is_closed ? word.substr(1, end - 1) : "");
    if (!workspace.is_declared(name)) {
      text.bytes += word.front();
      word.remove_prefix(1);
      continue;
    }
    const Symbol size = workspace.dim(name).symbol;
    const Tags cause = workspace.tag({ir::Cause::Kind::Dim, name});
    text += size.lo() == size.hi() ? Text{std::to_string(size.lo())} : Text{"", {{0, Expr(size).with_tags(cause)}}};
    tags |= cause;
    word.remove_prefix(end + 1);
  }
  return in.heap.make_str(std::move(text), tags);
}

Value argv(In in, Args /*none*/) {
  const std::optional<launch::Command>& command = in.host.job.command;
  const Sequence* words = in.heap.make_sequence(in.types().list, {});
  if (!command) {
    const Frame* outermost = &in.frame();
    while (outermost->caller) outermost = outermost->caller;
    in.heap.append(*words, in.heap.make_str(outermost->module->source->path));
    return words;
  }
  const bool is_module = !command->module.empty();
  in.heap.append(*words, in.heap.make_str(is_module ? config::place_of(command->script).native()
                                                    : command->words[command->first_argument - 1].text));
  for (size_t at = command->first_argument; at < command->words.size(); ++at) {
    const Tags tags = in.builder.workspace().tag({ir::Cause::Kind::Setting, launch::cause_of_word(at)});
    in.heap.append(*words, with_dims(in, command->words[at].text, tags));
  }
  return words;
}

Value dict_of_settings(In in, const launch::Settings& settings) {
  const auto* dict = in.heap.make<Dict>(in.types().dict);
  for (const auto& [name, text] : settings) insert(in, *dict, in.heap.make_str(name), with_dims(in, text));
  return dict;
}

Value environment(In in, Args /*none*/) {
  return dict_of_settings(in, in.host.job.command ? in.host.job.command->environment : launch::Settings());
}

Value launcher(In in, Args /*none*/) {
  const std::optional<launch::Command>& command = in.host.job.command;
  if (!command || command->launcher.empty()) return {};
  return in.heap.make_sequence(in.types().tuple,
                               {in.heap.make_str(command->launcher), dict_of_settings(in, command->launcher_options)});
}

Value earlier_commands(In in, Args /*none*/) {
  const Sequence* all = in.heap.make_sequence(in.types().list, {});
  if (!in.host.job.command) return all;
  for (const std::vector<std::string>& command : in.host.job.command->earlier) {
    const Sequence* words = in.heap.make_sequence(in.types().list, {});
    for (const std::string& word : command) in.heap.append(*words, in.heap.make_str(word));
    in.heap.append(*all, words);
  }
  return all;
}

Value has_config(In in, Args /*none*/) {
  return Cond(!in.host.job.command && config::has_config_name(in.host.job.path));
}

constexpr auto kCommandPrimitives = std::to_array<Primitive>({
    {"argv", 0, argv},
    {"earlier_commands", 0, earlier_commands},
    {"environment", 0, environment},
    {"has_config", 0, has_config},
    {"has_command", 0, [](In in, Args) -> Value { return Cond(in.host.job.command.has_value()); }},
    {"launcher", 0, launcher},
});

}  // namespace

std::span<const Primitive> command_primitives() { return kCommandPrimitives; }

}  // namespace shapeproof::python
