// The server's state, apart from its input and output: the open documents, and the work that they are waiting for.
#pragma once

#include <list>
#include <nlohmann/json.hpp>

#include "../system/worker.h"
#include "answers.h"
#include "dependencies.h"

namespace shapeproof::lsp {

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
};

/// Messages for the client, framed.
class Outbox {
 public:
  void reply(const Json& id, Json result) { send({{"id", id}, {"result", std::move(result)}}); }
  void refuse(const Json& id, ErrorCode code, const std::string& message);
  void notify(const char* method, Json params) { send({{"method", method}, {"params", std::move(params)}}); }
  /// The client's reply is of no interest.
  void request(const char* method, Json params = nullptr);

  std::string& pending() { return pending_; }

 private:
  void send(Json message);

  std::string pending_;
  int64_t requests_ = 0;
};

/// The handlers throw Json::exception for parameters of the wrong form.
class Session {
 public:
  Session(Client client, Outbox& outbox) : client_(client), outbox_(outbox) {}

  const Client& client() const { return client_; }

  void did_open(const Json& params);
  void did_change(const Json& params);
  void did_save(const Json& params);
  void did_close(const Json& params);
  void did_change_watched_files(const Json& params);
  /// Some clients report no changes, and none reports a folder that moves.
  void look_at_disk();

  void ask(const Json& id, const std::string& method, Json params);
  void cancel(const Json& id);
  /// Answers every request that is waiting, and drops all work.
  void stop();

  /// Gives workers to the jobs that wait, and returns the descriptors of all that run.
  std::vector<int> start_work();
  void collect(int descriptor);

 private:
  struct Document {
    std::filesystem::path path;
    std::string text;
    Json version;
    Dependencies dependencies{};
    Json diagnostics{};            ///< Null while they are out of date.
    bool has_stale_hints = false;  ///< For a change elsewhere. After its own edits, the client asks unprompted.
  };

  /// A request or, without an answer, the check of a document.
  struct Job {
    std::string uri;
    Answer answer = nullptr;
    Json id{};
    Json params{};
    std::unique_ptr<Worker> worker{};
    Dependencies::Time started{};
    std::set<std::filesystem::path> changed_meanwhile{};

    bool is_check() const { return answer == nullptr; }
  };

  void recheck(const std::string& uri, bool is_for_own_edit = false);
  void note_change(const std::filesystem::path& path);
  void note_written(const std::filesystem::path& path);
  void drop_jobs(const std::function<bool(const Job&)>& is_dropped, ErrorCode code, const char* reason);
  std::string work_on(const Job& job) const;
  void finish(const Job& job, const Worker::Outcome& outcome);

  Client client_;
  Outbox& outbox_;
  std::map<std::string, Document> documents_;
  std::list<Job> jobs_;                  ///< The newest first, since that is what the user is looking at.
  std::unique_ptr<Worker> last_worker_;  ///< Kept a while, so that its answer need not wait for its process to end.
};

}  // namespace shapeproof::lsp
