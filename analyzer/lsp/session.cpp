#include "session.h"

#include <algorithm>
#include <ranges>

#include "../diagnostics/unchecked.h"
#include "../project/project.h"
#include "framing.h"
#include "shapeproof/frontends/config.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::lsp {
namespace {

namespace fs = std::filesystem;

// Checks and requests each have this many, so that neither kind waits for the other.
constexpr int kMaxWorkers = 8;

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string uri_in(const Json& params) { return params.at("textDocument").at("uri"); }

Json diagnostic_for(const std::string& trouble) {
  constexpr int kWarning = 2;
  const Json start{{"line", 0}, {"character", 0}};
  return {{"range", {{"start", start}, {"end", start}}},
          {"severity", kWarning},
          {"source", "shapeproof"},
          {"message", trouble}};
}

fs::path root_of(const fs::path& place) {
  try {
    return Project::containing({}, place).root();
  } catch (const ir::InputError&) {
    return config::bounds_around(place);
  }
}

/// Editors ask for code actions at every move of the cursor.
bool has_none_in(const Json& diagnostics, const Json& range) {
  return diagnostics.is_array() && std::ranges::none_of(diagnostics, [&](const Json& diagnostic) {
           const Json& line = diagnostic["range"]["start"]["line"];
           return range.at("start").at("line") <= line && line <= range.at("end").at("line");
         });
}

}  // namespace

void Outbox::send(Json message) {
  message["jsonrpc"] = "2.0";
  pending_ += framed(dump(message));
}

void Outbox::refuse(const Json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Outbox::request(const char* method, Json params) {
  Json message{{"id", ++requests_}, {"method", method}};
  if (!params.is_null()) message["params"] = std::move(params);
  send(std::move(message));
}

void Session::did_open(const Json& params) {
  const std::string uri = uri_in(params);
  const std::optional<fs::path> path = path_of(uri);
  if (!path) return;
  const Json& item = params.at("textDocument");
  documents_.insert_or_assign(uri, Document{*path, item.at("text"), item.value("version", Json())});
  note_change(*path);
}

void Session::did_change(const Json& params) {
  const std::string uri = uri_in(params);
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return;
  std::string text = found->second.text;
  const auto offset_of = [&](const Json& position) {
    return offset_at(text, position.at("line"), position.at("character"), client_.encoding);
  };
  for (const Json& change : params.at("contentChanges")) {
    const Json range = change.value("range", Json());
    const size_t begin = range.is_null() ? 0 : offset_of(range.at("start"));
    const size_t end = range.is_null() ? text.size() : std::max(begin, offset_of(range.at("end")));
    text.replace(begin, end - begin, change.at("text").get<std::string>());
  }
  found->second.text = std::move(text);
  found->second.version = params.at("textDocument").value("version", Json());
  drop_jobs([&](const Job& job) { return job.uri == uri; }, ErrorCode::ContentModified, "the document has changed");
  note_change(found->second.path);
}

void Session::did_close(const Json& params) {
  const std::string uri = uri_in(params);
  const auto closed = documents_.extract(uri);
  if (!closed) return;
  drop_jobs([&](const Job& job) { return job.uri == uri; }, ErrorCode::ContentModified, "the document was closed");
  outbox_.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
  note_change(closed.mapped().path);
}

void Session::did_change_watched_files(const Json& params) {
  for (const Json& change : params.at("changes")) {
    const std::optional<fs::path> path = path_of(change.at("uri").get<std::string>());
    if (!path) continue;
    note_change(*path);
    note_written(*path);
  }
}

void Session::did_save(const Json& params) {
  if (const std::optional<fs::path> path = path_of(uri_in(params))) note_written(*path);
  look_at_disk();
}

void Session::note_written(const fs::path& path) {
  const auto is_yaml = [](const fs::path& file) {
    return config::has_config_name(file) && !config::has_json_name(file);
  };
  // Its `defaults:` may now bring in the files beside and below it.
  for (const auto& [uri, document] : documents_) {
    const bool is_below = document.path != path && config::is_within(document.path, path.parent_path());
    if (is_below && is_yaml(path) && is_yaml(document.path)) recheck(uri);
  }
}

void Session::look_at_disk() {
  last_worker_.reset();
  for (const auto& [uri, document] : documents_) {
    if (!document.diagnostics.is_null() && document.dependencies.have_changed_on_disk()) recheck(uri);
  }
}

void Session::note_change(const fs::path& path) {
  const fs::path real = config::real_path(path);
  for (Job& job : jobs_) {
    if (job.worker) job.changed_meanwhile.insert(real);
  }
  for (const auto& [uri, document] : documents_) {
    if (document.path == path || document.dependencies.include(real)) recheck(uri, document.path == path);
  }
}

void Session::recheck(const std::string& uri, bool is_for_own_edit) {
  documents_.at(uri).has_stale_hints |= !is_for_own_edit;
  documents_.at(uri).diagnostics = nullptr;
  jobs_.remove_if([&](const Job& job) { return job.uri == uri && job.is_check(); });
  jobs_.push_front({uri});
}

void Session::ask(const Json& id, const std::string& method, Json params) {
  const std::string uri = uri_in(params);
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return outbox_.reply(id, nullptr);
  if (method == "textDocument/codeAction" && has_none_in(found->second.diagnostics, params.at("range")))
    return outbox_.reply(id, Json::array());
  jobs_.push_front({uri, answer_to(method), id, std::move(params)});
}

void Session::cancel(const Json& id) {
  drop_jobs([&](const Job& job) { return !job.is_check() && job.id == id; }, ErrorCode::RequestCancelled, "cancelled");
}

void Session::stop() {
  drop_jobs([](const Job&) { return true; }, ErrorCode::RequestCancelled, "the server is shutting down");
  documents_.clear();
}

void Session::drop_jobs(const std::function<bool(const Job&)>& is_dropped, ErrorCode code, const char* reason) {
  for (const Job& job : jobs_) {
    if (!job.is_check() && is_dropped(job)) outbox_.refuse(job.id, code, reason);
  }
  jobs_.remove_if(is_dropped);
}

std::string Session::work_on(const Job& job) const {
  const fs::path place = config::place_of(documents_.at(job.uri).path);
  // Paths in messages are then as short as on the command line.
  std::error_code ignored;
  fs::current_path(root_of(place), ignored);
  Question question{client_, {}, place.lexically_proximate(config::real_path(".")), {}};
  for (const auto& [uri, document] : documents_) {
    question.files = question.files.with_text(document.path, document.text);
    question.uris[config::real_path(document.path)] = uri;
  }
  if (job.is_check()) {
    question.files = question.files.watched();
    const Json found = diagnostics(question);
    return dump({{"result", found}, {"consulted", question.files.consulted()}});
  }
  try {
    return dump({{"result", job.answer(question, job.params)}});
  } catch (const ir::InputError&) {
    return dump({{"result", nullptr}});
  } catch (const Json::exception& error) {
    return dump({{"complaint", error.what()}});
  }
}

std::vector<int> Session::start_work() {
  const auto is_room_for = [&](const Job& waiting) {
    return std::ranges::count_if(
               jobs_, [&](const Job& job) { return job.worker && job.is_check() == waiting.is_check(); }) < kMaxWorkers;
  };
  std::vector<int> descriptors;
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    try {
      if (!job->worker && is_room_for(*job)) {
        job->started = Dependencies::Time::clock::now();
        job->worker = std::make_unique<Worker>([&] { return work_on(*job); }, cause_of);
      }
      if (job->worker) descriptors.push_back(job->worker->descriptor());
      ++job;
    } catch (const std::system_error& error) {
      finish(*job, {"", std::string("the analysis could not be started: ") + error.what()});
      job = jobs_.erase(job);
    }
  }
  return descriptors;
}

void Session::collect(int descriptor) {
  const auto job =
      std::ranges::find_if(jobs_, [&](const Job& one) { return one.worker && one.worker->descriptor() == descriptor; });
  const std::optional<Worker::Outcome> outcome = job != jobs_.end() ? job->worker->collect() : std::nullopt;
  if (!outcome) return;
  last_worker_ = std::move(job->worker);
  const Job done = std::move(*job);
  jobs_.erase(job);
  finish(done, *outcome);
}

void Session::finish(const Job& job, const Worker::Outcome& outcome) {
  Json result = outcome.trouble.empty() ? Json::parse(outcome.result) : Json::object();
  if (!job.is_check()) {
    if (result.contains("result")) return outbox_.reply(job.id, std::move(result["result"]));
    return outbox_.refuse(job.id, result.empty() ? ErrorCode::InternalError : ErrorCode::InvalidParams,
                          result.value("complaint", outcome.trouble));
  }
  Document& document = documents_.at(job.uri);
  if (result.contains("consulted")) {
    document.dependencies = {result["consulted"], job.started};
    if (std::ranges::any_of(job.changed_meanwhile,
                            [&](const fs::path& real) { return document.dependencies.include(real); }))
      return recheck(job.uri);
  }
  document.diagnostics = result.value("result", Json::array({diagnostic_for(outcome.trouble)}));
  Json params{{"uri", job.uri}, {"diagnostics", document.diagnostics}};
  if (document.version.is_number()) params["version"] = document.version;
  outbox_.notify("textDocument/publishDiagnostics", std::move(params));
  if (std::exchange(document.has_stale_hints, false) && client_.refreshes_hints)
    outbox_.request("workspace/inlayHint/refresh");
}

}  // namespace shapeproof::lsp
