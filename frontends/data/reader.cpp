#include "reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <ranges>

namespace shapeproof::data {
namespace {

ir::InputError system_failure(const char* action) {
  return ir::InputError{std::string("cannot ") + action + " it: " + std::strerror(errno)};
}

}  // namespace

Reader::Reader(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) throw system_failure("open");
}

Reader::~Reader() {
  if (descriptor_ >= 0) close(descriptor_);
}

uint64_t Reader::size() const {
  if (whole_) return whole_->view().size();
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw system_failure("read");
  return status.st_size;
}

std::string_view Reader::up_to(uint64_t offset, size_t count) {
  if (whole_) return whole_->view().substr(std::min(offset, size()), count);
  const bool has_end = !window_.empty() && window_.size() < kWindow;
  if (offset < start_ || (offset + count > start_ + window_.size() && !has_end)) {
    window_.resize(std::max(count, kWindow));
    const ssize_t done = pread(descriptor_, window_.data(), window_.size(), static_cast<off_t>(offset));
    if (done < 0) throw system_failure("read");
    window_.resize(done);
    start_ = offset;
  }
  return std::string_view(window_).substr(std::min(offset - start_, window_.size()), count);
}

std::string_view Reader::exactly(uint64_t offset, size_t count) {
  // A damaged length must not become an allocation.
  if (count > kWindow && count > size()) throw cut_short();
  const std::string_view bytes = up_to(offset, count);
  if (bytes.size() < count) throw cut_short();
  return bytes;
}

uint64_t Reader::little_endian(uint64_t offset, size_t bytes) { return from_little_endian(exactly(offset, bytes)); }
uint64_t Reader::big_endian(uint64_t offset, size_t bytes) { return from_big_endian(exactly(offset, bytes)); }

Reader open_in_parts(const Files& files, const std::filesystem::path& path) {
  return files.is_on_disk(path) ? Reader(path) : Reader(files.bytes(path));
}

uint64_t from_little_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : std::views::reverse(bytes)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

uint64_t from_big_endian(std::string_view bytes) {
  uint64_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

bool is_riff(Reader& file, std::string_view form) { return file.up_to(0, 4) == "RIFF" && file.up_to(8, 4) == form; }

std::optional<Chunk> find_riff_chunk(Reader& file, std::string_view name) {
  for (uint64_t at = 12; file.up_to(at, 8).size() == 8;) {
    const uint64_t size = file.little_endian(at + 4, 4);
    if (file.exactly(at, 4) == name) return Chunk{at + 8, size};
    at += 8 + size + size % 2;
  }
  return std::nullopt;
}

}  // namespace shapeproof::data
