#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <utility>

namespace shapeproof {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

inline bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

/// Appends what one read gives. False at the end.
inline bool read_some(int descriptor, std::string& bytes) {
  constexpr size_t kChunk = 1 << 16;
  const size_t size = bytes.size();
  bytes.resize(size + kChunk);
  const ssize_t count = read(descriptor, bytes.data() + size, kChunk);
  const bool may_retry = count < 0 && (errno == EINTR || errno == EAGAIN);
  bytes.resize(size + (count > 0 ? count : 0));
  return count > 0 || may_retry;
}

}  // namespace shapeproof
