#include "parallel.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <vector>

namespace shapeproof {
namespace {

// The limits on nesting count on this much. std::thread cannot ask for it, and gets 2 MiB under `ulimit -s unlimited`.
constexpr size_t kThreadStack = size_t{8} << 20;

struct WorkQueue {
  size_t count;
  const std::function<void(size_t)>& work;
  std::atomic<size_t> next = 0;
};

void* work_through(void* shared) {
  auto& queue = *static_cast<WorkQueue*>(shared);
  for (size_t index = queue.next++; index < queue.count; index = queue.next++) queue.work(index);
  return nullptr;
}

}  // namespace

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void in_parallel(size_t count, size_t threads, const std::function<void(size_t)>& work) {
  WorkQueue queue{count, work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kThreadStack);
  std::vector<pthread_t> others;
  // If the system refuses a thread, fewer do the work.
  for (pthread_t other{};
       others.size() + 1 < std::min(count, threads) && pthread_create(&other, &attributes, work_through, &queue) == 0;)
    others.push_back(other);
  pthread_attr_destroy(&attributes);
  work_through(&queue);
  for (const pthread_t other : others) pthread_join(other, nullptr);
}

}  // namespace shapeproof
