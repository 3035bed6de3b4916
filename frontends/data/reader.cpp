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
  if (window_has_end()) return start_ + window_.size();
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw system_failure("read");
  return status.st_size;
}

std::string_view Reader::up_to(uint64_t offset, size_t count) {
  if (whole_) return whole_->view().substr(std::min(offset, size()), count);
  if (offset < start_ || (offset + count > start_ + window_.size() && !window_has_end())) {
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

bool Reader::ends_with(std::string_view bytes) {
  const uint64_t end = size();
  return end >= bytes.size() && up_to(end - bytes.size(), bytes.size()) == bytes;
}

uint64_t Reader::little_endian(uint64_t offset, size_t bytes) { return from_little_endian(exactly(offset, bytes)); }
uint64_t Reader::big_endian(uint64_t offset, size_t bytes) { return from_big_endian(exactly(offset, bytes)); }

size_t Cursor::read(void* into, size_t count) {
  const size_t done = file.up_to(offset, count).copy(static_cast<char*>(into), count);
  offset += done;
  has_run_out = has_run_out || done < count;
  return done;
}

int64_t Cursor::seek(int64_t distance, int whence) {
  uint64_t target = distance;
  if (whence == SEEK_CUR) target += offset;
  if (whence == SEEK_END) target += file.size();
  if (target > uint64_t{ir::kLargestSize}) return -1;
  offset = target;
  return static_cast<int64_t>(offset);
}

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

void reject_placeholder(Reader& file) {
  const std::string_view start = file.up_to(0, Reader::kWindow);
  if (start.empty()) throw Refused("it is empty");
  if (is_lfs_pointer(start) || start.starts_with("/annex/objects/"))
    throw ir::InputError("it is a pointer to a file that git has not fetched");
  if (start.starts_with(std::string_view("\0\5\x16\7", 4)))
    throw Refused("it holds the attributes that macOS keeps for another file");
  const std::string_view text = start.substr(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  if (text.starts_with("<!") || text.starts_with("<?xml") || text.starts_with("<html") || text.starts_with("<HTML"))
    throw Refused("it is a web page");
}

}  // namespace shapeproof::data
