#pragma once

#include <optional>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::data {

/// The file's own library would refuse it too. Any other ir::InputError says only that we cannot read it.
struct Refused : ir::InputError {
  using ir::InputError::InputError;
};

/// A file of which only the parts that are asked for are read. Everything may throw ir::InputError.
class Reader {
 public:
  static constexpr size_t kWindow = 4096;

  explicit Reader(const std::string& path);
  explicit Reader(Bytes bytes) : whole_(std::move(bytes)) {}
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  uint64_t size() const;
  // What these two return lasts until the next call.
  /// Fewer bytes only where the file ends.
  std::string_view up_to(uint64_t offset, size_t count);
  std::string_view exactly(uint64_t offset, size_t count);

  bool ends_with(std::string_view bytes);
  uint64_t little_endian(uint64_t offset, size_t bytes);
  uint64_t big_endian(uint64_t offset, size_t bytes);

 private:
  bool window_has_end() const { return !window_.empty() && window_.size() < kWindow; }

  std::optional<Bytes> whole_;
  int descriptor_ = -1;
  uint64_t start_ = 0;
  std::string window_;
};

/// Hands a file to a library that wants `read` and `lseek`.
struct Cursor {
  Reader& file;
  uint64_t offset = 0;
  bool has_run_out = false;  ///< A read asked for more than was left.

  size_t read(void* into, size_t count);
  int64_t seek(int64_t distance, int whence);
};

/// A file that may be huge: neither mapped nor read whole, if it is on the disk.
Reader open_in_parts(const Files& files, const std::filesystem::path& path);

uint64_t from_little_endian(std::string_view bytes);
uint64_t from_big_endian(std::string_view bytes);

/// NumPy's limit, and that of most of PyTorch's kernels.
constexpr size_t kMaxAxes = 64;

inline ir::InputError too_many_axes() { return ir::InputError{"it holds a tensor with more than 64 axes"}; }
inline Refused cut_short() { return Refused{"it is cut short"}; }

/// Throws for what is found in a sample's place: nothing, a failed download, or a pointer to the real file.
void reject_placeholder(Reader& file);

}  // namespace shapeproof::data
