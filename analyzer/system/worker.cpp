#include "worker.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

namespace shapeproof {
namespace {

constexpr unsigned kMaxSeconds = 120;
// Follows a whole result, which can then be used while the kernel still takes the process apart.
constexpr char kEnd = '\0';

[[noreturn]] void run_forked(const std::function<std::string()>& work, Worker::Wording cause_of, unsigned cpu_seconds,
                             int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Nothing that a library prints may get into the protocol.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  alarm(kMaxSeconds);
  const itimerval cpu_time{.it_interval = {}, .it_value = {.tv_sec = cpu_seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &cpu_time, nullptr);
  try {
    _exit(write_all(output, work() + kEnd) ? 0 : 1);
  } catch (const std::exception& error) {
    write_all(output, cause_of(error));
    _exit(1);
  }
}

}  // namespace

Worker::Worker(const std::function<std::string()>& work, Wording cause_of, unsigned cpu_seconds)
    : cpu_seconds_(cpu_seconds) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  output_ = Descriptor(ends[0]);
  const Descriptor input(ends[1]);
  process_ = fork();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (process_ == 0) run_forked(work, cause_of, cpu_seconds, input.get());
}

Worker::~Worker() {
  if (process_ <= 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

std::optional<Worker::Outcome> Worker::collect() {
  const bool may_go_on = read_some(output_.get(), received_);
  if (received_.ends_with(kEnd)) {
    received_.pop_back();
    return Outcome{std::move(received_), ""};
  }
  if (may_go_on) return std::nullopt;
  int status = 0;
  waitpid(std::exchange(process_, 0), &status, 0);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return Outcome{"", "the analysis was stopped after " + std::to_string(kMaxSeconds) + " s"};
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
    return Outcome{"", "the analysis was stopped after " + std::to_string(cpu_seconds_) + " s of CPU time"};
  if (WIFEXITED(status) && !received_.empty()) return Outcome{"", std::move(received_)};
  return Outcome{"", "shapeproof failed on it, which is a bug: " +
                         std::string(WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it ended without an answer")};
}

}  // namespace shapeproof
