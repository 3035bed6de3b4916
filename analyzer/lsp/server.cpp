// One thread waits on the client and on the workers, and itself does nothing that takes time.
#include "server.h"

#include <poll.h>

#include <algorithm>
#include <climits>
#include <csignal>

#include "framing.h"
#include "session.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::lsp {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kDiskInterval{1000};
// Copying and printing JSON recurse.
constexpr int kMaxNesting = 128;

/// The client's first choice that we know.
std::pair<Encoding, std::string> choose_encoding(const Json& offered) {
  for (const Json& name : offered) {
    if (name == "utf-8") return {Encoding::Utf8, name};
    if (name == "utf-32") return {Encoding::Utf32, name};
    if (name == "utf-16") break;
  }
  return {Encoding::Utf16, "utf-16"};
}

bool is_alive(pid_t process) { return kill(process, 0) == 0 || errno == EPERM; }

class Server {
 public:
  Server(std::string version, pid_t client_process) : version_(std::move(version)) { watch_process(client_process); }

  int run() {
    while (!status_) {
      std::vector<pollfd> waits{{STDIN_FILENO, POLLIN, 0},
                                {outbox_.pending().empty() ? -1 : STDOUT_FILENO, POLLOUT, 0}};
      for (const int worker : session_ ? session_->start_work() : std::vector<int>{})
        waits.push_back({worker, POLLIN, 0});
      poll(waits.data(), waits.size(), static_cast<int>(kDiskInterval.count()));

      // Input goes first, since it may make a result stale.
      if (waits[0].revents != 0) receive();
      if (waits[1].revents != 0) transmit();
      for (size_t i = 2; i < waits.size(); ++i) {
        if (waits[i].revents != 0) session_->collect(waits[i].fd);
      }
      if (client_process_ > 0 && !is_alive(client_process_)) leave();
      if (session_ && Clock::now() >= last_look_ + kDiskInterval) {
        last_look_ = Clock::now();
        session_->look_at_disk();
      }
    }
    write_all(STDOUT_FILENO, outbox_.pending());
    return *status_;
  }

 private:
  void leave() { status_ = is_shut_down_ ? 0 : 1; }

  /// A process that cannot be seen from the start is in another container or on another machine.
  void watch_process(pid_t process) {
    if (process > 0 && is_alive(process)) client_process_ = process;
  }

  void receive() {
    if (!read_some(STDIN_FILENO, input_)) return leave();
    for (std::optional<std::string> message; !status_ && (message = take_message(input_));) handle(std::move(*message));
  }

  /// A pipe that is ready takes this much without blocking, so a client that is slow to read can still be heard.
  void transmit() {
    std::string& pending = outbox_.pending();
    if (!write_all(STDOUT_FILENO, std::string_view(pending).substr(0, PIPE_BUF))) leave();
    pending.erase(0, PIPE_BUF);
  }

  void handle(std::string text) {
    const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < kMaxNesting; };
    Json message = Json::parse(without_lone_surrogates(std::move(text)), is_shallow, /*allow_exceptions=*/false);
    if (message.is_discarded()) return outbox_.refuse(nullptr, ErrorCode::ParseError, "the message is not JSON");
    if (!message.is_object()) return outbox_.refuse(nullptr, ErrorCode::InvalidRequest, "a message is an object");
    const bool is_reply = message.contains("result") || message.contains("error");
    const Json id = message["id"];
    const bool has_valid_id = id.is_null() || id.is_number() || id.is_string();
    if (!message["method"].is_string() || !has_valid_id) {
      if (!is_reply)
        outbox_.refuse(has_valid_id ? id : Json(), ErrorCode::InvalidRequest, "its method or id is not valid");
      return;
    }
    const std::string method = message["method"];
    try {
      id.is_null() ? notice(method, message["params"]) : answer(id, method, std::move(message["params"]));
    } catch (const Json::exception& error) {
      constexpr int kError = 1;
      id.is_null() ? outbox_.notify("window/logMessage", {{"type", kError}, {"message", method + ": " + error.what()}})
                   : outbox_.refuse(id, ErrorCode::InvalidParams, error.what());
    }
  }

  void answer(const Json& id, const std::string& method, Json params) {
    if (is_shut_down_) return outbox_.refuse(id, ErrorCode::InvalidRequest, "the server is shut down");
    if (method == "initialize") {
      return session_ ? outbox_.refuse(id, ErrorCode::InvalidRequest, "the server is initialized already")
                      : outbox_.reply(id, initialize(params));
    }
    if (!session_) return outbox_.refuse(id, ErrorCode::ServerNotInitialized, "initialize comes first");
    if (answer_to(method)) return session_->ask(id, method, std::move(params));
    if (method != "shutdown") return outbox_.refuse(id, ErrorCode::MethodNotFound, "there is no method " + method);
    is_shut_down_ = true;
    session_->stop();
    outbox_.reply(id, nullptr);
  }

  void notice(const std::string& method, const Json& params) {
    if (method == "exit") return leave();
    if (!session_ || is_shut_down_) return;
    if (method == "initialized" && session_->client().watches_files) watch_files();
    if (method == "$/cancelRequest") session_->cancel(params.at("id"));
    if (method == "textDocument/didOpen") session_->did_open(params);
    if (method == "textDocument/didChange") session_->did_change(params);
    if (method == "textDocument/didClose") session_->did_close(params);
    if (method == "textDocument/didSave") session_->did_save(params);
    if (method == "workspace/didChangeWatchedFiles") session_->did_change_watched_files(params);
  }

  Json initialize(const Json& params) {
    const auto capability = [&](const std::string& path) {
      const Json::json_pointer pointer("/capabilities/" + path);
      return params.contains(pointer) ? params.at(pointer) : Json();
    };
    const auto [encoding, encoding_name] = choose_encoding(capability("general/positionEncodings"));
    const Client client{encoding,
                        std::ranges::count(capability("textDocument/hover/contentFormat"), Json("markdown")) > 0,
                        capability("textDocument/publishDiagnostics/relatedInformation") == true,
                        capability("workspace/inlayHint/refreshSupport") == true,
                        capability("workspace/didChangeWatchedFiles/dynamicRegistration") == true};
    if (params.contains("processId") && params["processId"].is_number_integer()) watch_process(params["processId"]);
    session_ = std::make_unique<Session>(client, outbox_);
    constexpr int kIncremental = 2;
    return {{"capabilities",
             {{"positionEncoding", encoding_name},
              {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
              {"hoverProvider", true},
              {"definitionProvider", true},
              {"inlayHintProvider", true},
              {"codeActionProvider", {{"codeActionKinds", Json::array({"quickfix"})}}}}},
            {"serverInfo", {{"name", "shapeproof"}, {"version", version_}}}};
  }

  void watch_files() {
    Json registration{{"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}};
    registration["registerOptions"]["watchers"].push_back({{"globPattern", "**/*.{yaml,yml,json,jsonc,py,sh,onnx}"}});
    outbox_.request("client/registerCapability", {{"registrations", Json::array({registration})}});
  }

  std::string version_;
  std::string input_;
  Outbox outbox_;
  std::unique_ptr<Session> session_;
  Clock::time_point last_look_;
  pid_t client_process_ = 0;
  bool is_shut_down_ = false;
  std::optional<int> status_;
};

}  // namespace

int serve(const std::string& version, int client_process) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  // An editor that ignores this would keep us from learning how a worker ended.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  pipeline::load_builtins();
  return Server(version, client_process).run();
}

}  // namespace shapeproof::lsp
