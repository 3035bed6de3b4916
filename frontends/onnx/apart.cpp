#include "apart.h"

#include <fcntl.h>
#include <onnx/defs/schema.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <mutex>
#include <shared_mutex>

#include "shapeproof/frontends/onnx.h"

namespace shapeproof::onnx {
namespace {

std::shared_mutex forks;
thread_local bool holds_off_forks = false;

/// For a child process, with ample room for a graph of this many bytes. The alarm is for a deadlock.
void limit_self(size_t graph_size) {
  const rlim_t mebibytes = std::min<size_t>(graph_size >> 20, 64);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + ((512 + 32 * mebibytes) << 20);
  const rlimit memory{bytes, bytes};
  const rlimit seconds{5 + mebibytes, 5 + mebibytes};
  if (pages > 0) setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CPU, &seconds);
  alarm(120);
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGSEGV}) static_cast<void>(std::signal(signal, _exit));
  std::set_terminate([] { _exit(1); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): nothing may unwind into the parent's code.
[[noreturn]] void answer(int pipe, const std::function<std::string()>& work) noexcept {
  const std::string text = work();
  const uint64_t size = text.size();
  FILE* out = fdopen(pipe, "w");
  _exit(!out || fwrite(&size, sizeof size, 1, out) != 1 || fwrite(text.data(), 1, size, out) != size ||
        fflush(out) != 0);
}

std::optional<std::string> received(int pipe) {
  const std::unique_ptr<FILE, int (*)(FILE*)> in(fdopen(pipe, "r"), fclose);
  uint64_t size = 0;
  if (!in || fread(&size, sizeof size, 1, in.get()) != 1) return std::nullopt;
  std::string text(size, '\0');
  return fread(text.data(), 1, size, in.get()) == size ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

HoldOffForks::HoldOffForks() {
  forks.lock_shared();
  holds_off_forks = true;
}

HoldOffForks::~HoldOffForks() {
  holds_off_forks = false;
  forks.unlock_shared();
}

std::optional<std::string> apart(size_t graph_size, const std::function<std::string()>& work) {
  // Loading the schemas takes longer than most work on them, so all children inherit them.
  ::onnx::OpSchemaRegistry::Schema("Relu");
  std::array<int, 2> ends{-1, -1};
  if (holds_off_forks) forks.unlock_shared();
  forks.lock();
  // Under the lock, so that no other child inherits the end that this one writes to.
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child == 0) {
    limit_self(graph_size);
    answer(ends[1], work);
  }
  close(ends[1]);
  forks.unlock();
  if (holds_off_forks) forks.lock_shared();
  std::optional<std::string> text = received(ends[0]);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return text;
}

}  // namespace shapeproof::onnx
