#pragma once

#include <optional>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::data {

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

  uint64_t little_endian(uint64_t offset, size_t bytes);
  uint64_t big_endian(uint64_t offset, size_t bytes);

 private:
  std::optional<Bytes> whole_;
  int descriptor_ = -1;
  uint64_t start_ = 0;
  std::string window_;
};

/// A file that may be huge: neither mapped nor read whole, if it is on the disk.
Reader open_in_parts(const Files& files, const std::filesystem::path& path);

uint64_t from_little_endian(std::string_view bytes);
uint64_t from_big_endian(std::string_view bytes);

/// NumPy's limit, and that of most of PyTorch's kernels.
constexpr size_t kMaxAxes = 64;

inline ir::InputError too_many_axes() { return ir::InputError{"it holds a tensor with more than 64 axes"}; }
inline ir::InputError cut_short() { return ir::InputError{"it is cut short"}; }

struct Chunk {
  uint64_t offset;
  uint64_t size;  ///< As stated, which may be more than the file holds.
};

/// Whether this is a RIFF container of a form such as `WAVE`.
bool is_riff(Reader& file, std::string_view form);
std::optional<Chunk> find_riff_chunk(Reader& file, std::string_view name);

}  // namespace shapeproof::data
