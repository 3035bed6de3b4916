#include "inference.h"

#include <onnx/defs/schema.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>

namespace shapeproof::onnx {
namespace {

constexpr int64_t kUnstated = -1;

/// A kind, a type, a rank or kUnstated, and then the sizes, for each output.
std::vector<int64_t> flattened(const std::vector<ValueInfo>& infos) {
  std::vector<int64_t> numbers;
  for (const ValueInfo& info : infos) {
    numbers.insert(numbers.end(), {static_cast<int64_t>(info.kind), static_cast<int64_t>(info.type),
                                   info.dims ? std::ssize(*info.dims) : kUnstated});
    for (const StatedDim& dim : info.dims.value_or(std::vector<StatedDim>{}))
      numbers.push_back(dim.value.value_or(kUnstated));
  }
  return numbers;
}

void unflatten(const int64_t* numbers, std::vector<ValueInfo>& infos) {
  for (ValueInfo& info : infos) {
    info.kind = static_cast<ValueInfo::Kind>(*numbers++);
    info.type = static_cast<ir::DType>(*numbers++);
    const int64_t rank = *numbers++;
    if (rank == kUnstated) continue;
    for (StatedDim& dim : info.dims.emplace(rank)) {
      if (const int64_t size = *numbers++; size != kUnstated) dim.value = size;
    }
  }
}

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

}  // namespace

std::vector<ValueInfo> infer_apart(std::string_view model, size_t output_count) {
  constexpr size_t kMaxNumbers = 1 << 20;
  struct Answer {
    bool is_complete;
    std::array<int64_t, kMaxNumbers> numbers;
  };
  std::vector<ValueInfo> infos(output_count);
  void* memory = mmap(nullptr, sizeof(Answer), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return infos;
  const std::shared_ptr<Answer> answer(static_cast<Answer*>(memory),
                                       [](Answer* start) { munmap(start, sizeof(Answer)); });
  // Loading the schemas takes longer than most inference, so all children inherit them.
  ::onnx::OpSchemaRegistry::Schema("Relu");
  const pid_t child = fork();
  if (child == 0) {
    limit_self(model.size());
    [&]() noexcept {  // NOLINT(bugprone-exception-escape): nothing may unwind into the parent's code.
      const std::vector<int64_t> numbers = flattened(infer_outputs(model));
      if (numbers.size() > kMaxNumbers) return;
      std::ranges::copy(numbers, answer->numbers.begin());
      answer->is_complete = true;
    }();
    _exit(0);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (answer->is_complete) unflatten(answer->numbers.data(), infos);
  return infos;
}

}  // namespace shapeproof::onnx
