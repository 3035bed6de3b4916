// A zip archive in memory, as `torch.save` and `numpy.savez` write them.
#pragma once

#include <miniz.h>

#include "reader.h"

namespace shapeproof::data {

/// Everything may throw ir::InputError.
class Archive {
 public:
  struct Member {
    uint32_t index;
    std::string name;
    uint64_t size;
  };

  explicit Archive(Bytes bytes);
  ~Archive() { mz_zip_reader_end(&zip_); }
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  uint32_t size() const { return zip_.m_total_files; }
  Member member(uint32_t index);
  /// Nothing if there is no such member.
  std::optional<std::string_view> content(const std::string& name);
  /// Unpacks no more than these first bytes.
  std::string start_of(const Member& member, size_t count);

 private:
  mz_zip_archive_file_stat status_of(uint32_t index);
  std::string_view in_place(const mz_zip_archive_file_stat& status) const;

  Bytes bytes_;
  mz_zip_archive zip_{};
  std::map<int, std::string> unpacked_;
  uint64_t bytes_left_;
};

}  // namespace shapeproof::data
