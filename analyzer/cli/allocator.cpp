// A check makes many small objects, and with glibc's allocator that took a third of its time.
#include <mimalloc.h>

#include <new>

namespace {

/// By default mimalloc reserves a gigabyte of addresses, which `ulimit -v` counts. This runs before the first `new`.
bool reserve_little() {
  constexpr long kArenaKiB = 32L << 10;
  mi_option_set_default(mi_option_arena_reserve, kArenaKiB);
  return true;
}

}  // namespace

// The other forms of both operators call these. mimalloc's own would abort when memory runs out.
void* operator new(std::size_t size) {
  [[maybe_unused]] static const bool is_set_up = reserve_little();
  void* memory = mi_malloc(size);
  if (!memory) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { mi_free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { mi_free(memory); }
