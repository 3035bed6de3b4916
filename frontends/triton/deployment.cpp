#include <algorithm>
#include <set>

#include "request.h"

namespace shapeproof::triton {
namespace {

namespace fs = std::filesystem;

template <class Item, class Key>
void add_new(std::vector<Item>& all, const std::vector<Item>& more, Key key) {
  for (const Item& item : more) {
    if (std::ranges::find(all, std::invoke(key, item), key) == all.end()) all.push_back(item);
  }
}

/// Adds what a model leaves open, and what its steps do.
void gather(const Model& model, Remarks& all, std::set<const Model*>& seen) {
  if (!seen.insert(&model).second) return;
  add_new(all.gaps, model.remarks.gaps, &Remark::message);
  add_new(all.assumptions, model.remarks.assumptions, std::identity());
  for (const std::shared_ptr<const Model>& step : model.steps) {
    if (step) gather(*step, all, seen);
  }
}

}  // namespace

struct Deployment::State {
  std::string path;
  std::vector<Model> versions;
  Remarks remarks{};
  std::string batch_name = "batch";
  Written<int64_t> max_batch{};
  Ledger ledger{};

  /// An operator that stands for the remark. Its name is the message, by which `--base` tells remarks apart.
  ir::Finding add(ir::Builder& builder, const Remark& remark) {
    ir::Call call{remark.message, {.path = path}};
    const auto first = std::ranges::find_if(remark.places, [](const Place& place) { return place.line != 0; });
    if (first != remark.places.end()) call.site = {.path = first->path, .line = first->line, .column = first->column};
    if (!remark.help.empty()) call.site.hints.push_back({{"{}", {remark.help}}});
    // A fault hides the advice, which may well be its cause.
    if (!remarks.faults.empty() && &remark == remarks.faults.data()) {
      for (const Remark& advice : remarks.advice) call.site.hints.push_back({{"{}", {advice.message}}});
    }
    ir::Finding finding{
        remark.problem, static_cast<ir::OperationId>(builder.program().operations.size()), {"{}", {remark.message}}};
    for (const Place& place : remark.places) finding.causes |= tag(builder.workspace(), ledger, place);
    finding.when = builder.program().path;
    builder.define(std::make_shared<ir::Call>(std::move(call)), {}, 0, [] { return std::vector<ir::Value>{}; });
    return finding;
  }

  void lower(ir::Builder& builder, std::vector<Visit>& visits) {
    ir::Program& program = builder.program();
    // Unlike the failures of one run, these do not follow from each other, so all are reported.
    for (const Remark& fault : remarks.faults) program.failures.push_back(add(builder, fault));
    if (!remarks.faults.empty()) throw ir::PathEnds{};
    for (const Remark& advice : remarks.advice) program.advice.push_back(add(builder, advice));
    for (const Remark& gap : remarks.gaps) program.gaps.push_back(add(builder, gap));
    program.assumptions = remarks.assumptions;
    for (const Model& model : versions) {
      if (takes_requests(model))
        send({builder, ledger, batch_name, visits}, model, versions.size() > 1 ? "version " + model.version : "");
    }
  }

  static bool takes_requests(const Model& model) { return model.is_settled && (model.graph || model.config.ensemble); }
};

std::optional<Deployment> Deployment::open(const Files& files, const fs::path& path,
                                           const std::vector<std::string>& overrides) {
  const Config config = read_config(files, path, overrides);
  if (config.is_blank && !config.strangers.empty()) return std::nullopt;
  Deployment deployment;
  deployment.state_ = std::make_shared<State>(path, load_versions(files, folder_of(path), config));
  State& state = *deployment.state_;
  std::set<const Model*> seen;
  for (const Model& model : state.versions) {
    std::vector<Remark> faults = model.remarks.faults;
    for (Remark& fault : faults) {
      const auto has_it = [&](const Model& other) {
        return std::ranges::count(other.remarks.faults, fault.message, &Remark::message) > 0;
      };
      if (!std::ranges::all_of(state.versions, has_it))
        fault.message = "in version " + model.version + ", " + fault.message;
    }
    add_new(state.remarks.faults, faults, &Remark::message);
    add_new(state.remarks.advice, model.remarks.advice, &Remark::message);
    gather(model, state.remarks, seen);
    if (state.max_batch.value != 0 || !model.config.batches()) continue;
    state.max_batch = model.config.max_batch;
    state.batch_name = batch_name_of(model);
  }
  return deployment;
}

ir::DeclaredDims Deployment::with_batch(ir::DeclaredDims declared) const {
  const int64_t limit = state_->max_batch.value;
  if (limit == 0) return declared;
  ir::Range& range = declared.try_emplace(state_->batch_name, 1, limit).first->second;
  const ir::Range shared{std::max<int64_t>(range.lo, 1), std::min(range.hi, limit)};
  range = shared.lo <= shared.hi ? shared : ir::Range{1, limit};
  return declared;
}

void Deployment::lower(ir::Builder& builder) const {
  std::vector<Visit> visits;
  state_->lower(builder, visits);
}

std::string Deployment::obstacle() const {
  if (!state_->remarks.faults.empty()) return "the model cannot be served";
  return std::ranges::any_of(state_->versions, State::takes_requests) ? "" : "the config alone";
}

std::vector<fs::path> Deployment::graphs() const {
  std::vector<fs::path> paths;
  for (const Model& model : state_->versions) {
    if (model.graph) paths.push_back(model.graph->path());
  }
  return paths;
}

std::vector<Place> Deployment::places(const ir::Site& site, Cond when, const std::vector<ir::Cause>& causes) const {
  std::vector<Place> found;
  if (const Written<int64_t>& limit = state_->max_batch;
      limit.place.line != 0 && std::ranges::count(symbols_of(when), state_->batch_name, &Symbol::name) > 0)
    found.push_back(labelled(limit.place, "lets through batches of 1 to " + std::to_string(limit.value)));
  for (const ir::Cause& cause : causes) {
    if (const auto entry = state_->ledger.find(cause.name); entry != state_->ledger.end())
      found.push_back(entry->second);
  }
  const auto is_site = [&](const Place& place) {
    return place.path == site.path && place.line == site.line && place.column == site.column;
  };
  if (site.line != 0 && std::ranges::none_of(found, is_site)) found.push_back({site.path, site.line, site.column});
  std::ranges::stable_sort(found, {},
                           [&](const Place& place) { return std::pair(!is_site(place), place.path != state_->path); });
  if (found.empty()) found.push_back(state_->versions.front().config.backend.place);
  return found;
}

std::optional<GraphRun> Deployment::run_of(const std::string& node, const std::map<std::string, int64_t>& sizes,
                                           ir::Fill fill) const {
  ir::DeclaredDims pinned;
  for (const auto& [name, size] : sizes) pinned[name] = {size, size};
  ir::Workspace workspace(std::move(pinned));
  std::vector<Visit> visits;
  const ir::Program program =
      ir::explore(workspace, fill, [&](ir::Builder& builder) { state_->lower(builder, visits); }, 1).front();
  // The server's own acts have a path, and a graph's nodes do not.
  const auto is_node = [&](const ir::Operation& operation) {
    return operation.call->site.node == node && operation.call->site.path.empty();
  };
  if (node.empty() || std::ranges::none_of(program.operations, is_node)) return std::nullopt;
  for (const Visit& visit : visits) {
    const std::string prefix = visit.scope.empty() ? "" : visit.scope + " > ";
    if (!node.starts_with(prefix)) continue;
    GraphRun run{visit.graph->path(), node.substr(prefix.size())};
    for (const auto& [name, shape] : visit.shapes) {
      std::vector<int64_t>& numbers = run.shapes[name];
      for (const Expr size : shape) numbers.push_back(narrow(evaluate(size, {})));
    }
    return run;
  }
  return std::nullopt;
}

}  // namespace shapeproof::triton
