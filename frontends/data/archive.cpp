#include "archive.h"

namespace shapeproof::data {
namespace {

/// A small archive could otherwise ask for as much memory as it likes.
uint64_t most_to_unpack(uint64_t packed) { return std::min(uint64_t{1} << 28, (1 << 20) + 16 * packed); }

ir::InputError damaged_archive() { return ir::InputError{"its zip archive is damaged"}; }

}  // namespace

Archive::Archive(Bytes bytes) : bytes_(std::move(bytes)), bytes_left_(most_to_unpack(bytes_.view().size())) {
  if (mz_zip_reader_init_mem(&zip_, bytes_.view().data(), bytes_.view().size(), 0)) return;
  // An archive's directory is at its end.
  const mz_zip_error error = mz_zip_get_last_error(&zip_);
  if (error == MZ_ZIP_FAILED_FINDING_CENTRAL_DIR || error == MZ_ZIP_NOT_AN_ARCHIVE) throw cut_short();
  throw damaged_archive();
}

Archive::Member Archive::member(uint32_t index) {
  const mz_zip_archive_file_stat status = status_of(index);
  return {index, status.m_filename, status.m_uncomp_size};
}

std::optional<std::string_view> Archive::content(const std::string& name) {
  const int index = mz_zip_reader_locate_file(&zip_, name.c_str(), nullptr, 0);
  if (index < 0) return std::nullopt;
  const mz_zip_archive_file_stat status = status_of(index);
  // torch.save does not compress, and may leave the checksums out.
  if (status.m_method == 0) return in_place(status);
  // Slices of one tensor share a storage.
  if (const auto known = unpacked_.find(index); known != unpacked_.end()) return known->second;
  if (status.m_uncomp_size > bytes_left_) throw ir::InputError("its " + name + " is too large to read");
  bytes_left_ -= status.m_uncomp_size;
  std::string unpacked(status.m_uncomp_size, '\0');
  if (!mz_zip_reader_extract_to_mem(&zip_, index, unpacked.data(), unpacked.size(), 0))
    throw ir::InputError("its " + name + " is damaged");
  return unpacked_.emplace(index, std::move(unpacked)).first->second;
}

/// miniz's own way to read part of a member never returns from some damaged ones.
std::string Archive::start_of(const Member& member, size_t count) {
  const mz_zip_archive_file_stat status = status_of(member.index);
  const std::string_view packed = in_place(status);
  if (status.m_method == 0) return std::string(packed.substr(0, count));
  std::string start(count, '\0');
  size_t packed_size = packed.size();
  tinfl_decompressor inflater{};
  auto* into = reinterpret_cast<uint8_t*>(start.data());
  if (status.m_method != MZ_DEFLATED ||
      tinfl_decompress(&inflater, reinterpret_cast<const uint8_t*>(packed.data()), &packed_size, into, into, &count,
                       TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF) < 0)
    throw damaged_archive();
  start.resize(count);
  return start;
}

mz_zip_archive_file_stat Archive::status_of(uint32_t index) {
  mz_zip_archive_file_stat status{};
  if (!mz_zip_reader_file_stat(&zip_, index, &status)) throw damaged_archive();
  return status;
}

/// A member follows its local header, which ends with the lengths of a name and of an extra field, and those two.
std::string_view Archive::in_place(const mz_zip_archive_file_stat& status) const {
  Reader file(bytes_);
  const uint64_t header = status.m_local_header_ofs;
  if (file.exactly(header, 4) != "PK\3\4") throw damaged_archive();
  return file.exactly(header + 30 + file.little_endian(header + 26, 2) + file.little_endian(header + 28, 2),
                      status.m_comp_size);
}

}  // namespace shapeproof::data
