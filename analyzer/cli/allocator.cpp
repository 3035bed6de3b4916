// A check makes many small objects, and with glibc's allocator that took a third of its time.
#include <malloc.h>
#include <mimalloc.h>

#include <new>

namespace {

/// `ulimit -v` counts reserved addresses: by default a gigabyte for mimalloc, and 64 MiB a thread for `malloc`, which
/// the C libraries still use. This runs before the first `new`.
bool reserve_little() {
  constexpr long kArenaKiB = 32L << 10;
  constexpr int kMallocArenas = 4;
  mi_option_set_default(mi_option_arena_reserve, kArenaKiB);
  mallopt(M_ARENA_MAX, kMallocArenas);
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
