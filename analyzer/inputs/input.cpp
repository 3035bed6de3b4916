#include "input.h"

namespace shapeproof {

const triton::Deployment* Input::deployment() const {
  const auto* graph = std::get_if<LoadedGraph>(&program);
  return graph && graph->deployment ? &*graph->deployment : nullptr;
}

const pipeline::Script* Input::script() const {
  const auto* loaded = std::get_if<LoadedPipeline>(&program);
  return loaded && loaded->script ? &*loaded->script : nullptr;
}

const UsersScript* Input::users_script() const {
  const auto* loaded = std::get_if<LoadedPipeline>(&program);
  return loaded && loaded->users_script ? &*loaded->users_script : nullptr;
}

const launch::Command* Input::command() const {
  const auto* loaded = std::get_if<LoadedPipeline>(&program);
  return loaded && loaded->command ? &*loaded->command : nullptr;
}

Input edited(const Input& input, const std::string& key, const std::string& json) {
  return {input.path,          input.files,   input.dims,
          input.pipeline_name, input.program, input.config.edited(input.files, input.path, key, json),
          input.parts};
}

Input with_words(Input input, const std::vector<std::string>& words) {
  std::optional<launch::Command>& command = std::get<LoadedPipeline>(input.program).command;
  if (!command) return input;
  launch::Words& own = command->words;
  own.resize(words.size());
  for (size_t at = 0; at < words.size(); ++at) own[at].text = words[at];
  return input;
}

Input edited(const Input& input, const Fix& fix) {
  if (!fix.is_of_job) return edited(input, fix.key, fix.value);
  if (!fix.command.empty() || !fix.text) return with_words(input, fix.command);
  const Fix::Text& edit = *fix.text;
  Input after = input;
  after.files = input.files.with_text(
      edit.path, config::TextEdit{edit.begin, edit.end, edit.replacement}.applied_to(*edit.original));
  // A config is read in each run, and code only once.
  if (edit.path.ends_with(".py") || edit.path == input.path)
    std::get<LoadedPipeline>(after.program).script = input.script()->over(after.files);
  return after;
}

Lowering lowering_of(const Input& input, std::vector<pipeline::Varied> varied) {
  if (input.is_graph()) return {std::get<LoadedGraph>(input.program).lower};
  const auto& loaded = std::get<LoadedPipeline>(input.program);
  Lowering lowering;
  pipeline::Job job{.path = input.path,
                    .config = input.config.document().root,
                    .footing = loaded.footing,
                    .varied = std::move(varied),
                    .files = input.files,
                    .reach = loaded.reach,
                    .scanner = loaded.scanner,
                    .effects = loaded.effects,
                    .measured = lowering.measured,
                    .opened_settings = lowering.opened_settings,
                    .ledger = lowering.ledger,
                    // What a built-in pipeline's framework reads is among the objections.
                    .dangling_raises = loaded.loading.dangling_raises && !input.is_builtin(),
                    .command = loaded.command,
                    .capacity = loaded.has_real_tensors ? loaded.capacity : std::nullopt,
                    .measures_memory = loaded.has_real_tensors && loaded.measures_memory};
  lowering.run = [loading = loaded.loading,
                  run = loaded.script ? loaded.script->lowering(std::move(job)) : nullptr](ir::Builder& builder) {
    pipeline::lower(loading, builder);
    if (run) run(builder);
  };
  return lowering;
}

std::optional<triton::GraphRun> graph_run_of(const Input& input, const std::string& node,
                                             const std::map<std::string, int64_t>& sizes, ir::Fill fill) {
  return input.deployment() ? input.deployment()->run_of(node, sizes, fill) : triton::GraphRun{input.path, node};
}

}  // namespace shapeproof
