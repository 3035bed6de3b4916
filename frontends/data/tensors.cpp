#include <miniz.h>

#include <algorithm>
#include <charconv>

#include "formats.h"
#include "pickle.h"
#include "shapeproof/frontends/data.h"

namespace shapeproof::data {
namespace {

// A small archive could otherwise ask for as much memory as it likes.
constexpr int64_t kLargestUnpacked = int64_t{1} << 28;

struct IntegerType {
  size_t bytes;
  bool is_signed;
};

ir::InputError not_integers() { return ir::InputError{"a sum needs little-endian integers"}; }

int64_t add_up(std::string_view storage, IntegerType type, int64_t offset, const std::vector<int64_t>& shape,
               const std::vector<int64_t>& strides) {
  const int64_t count = count_elements(shape);
  if (count > std::ssize(storage)) throw ir::InputError("it is too large for its storage to be added up");
  const size_t unused_bits = 64 - 8 * type.bytes;
  const Wide stored = storage.size() / type.bytes;
  Wide sum = 0;
  for (int64_t element = 0; element < count; ++element) {
    Wide at = offset;
    int64_t rest = element;
    for (size_t axis = 0; axis < shape.size(); rest /= shape[axis++]) at += Wide{rest % shape[axis]} * strides[axis];
    if (at >= stored) throw cut_short();
    const uint64_t bits = from_little_endian(storage.substr(static_cast<size_t>(at) * type.bytes, type.bytes));
    sum += type.is_signed ? Wide{static_cast<int64_t>(bits << unused_bits) >> unused_bits} : Wide{bits};
  }
  if (sum < 0 || sum > ir::kLargestSize) throw ir::InputError("its sum is not a size");
  return static_cast<int64_t>(sum);
}

/// The header is the `repr` of a dict, such as `{'descr': '<f4', 'fortran_order': False, 'shape': (80, 87), }`.
TensorHeader read_npy(const Bytes& bytes) {
  Reader file(bytes);
  const size_t length_bytes = file.little_endian(6, 1) == 1 ? 2 : 4;
  const std::string_view header = file.exactly(8 + length_bytes, file.little_endian(8, length_bytes));
  const std::string_view content = bytes.view().substr(8 + length_bytes + header.size());
  const auto damaged = [] { return ir::InputError("its .npy header is damaged"); };
  const auto between = [&](std::string_view key, char open, char close) {
    const size_t at = header.find(key);
    const size_t start = at == std::string_view::npos ? at : header.find(open, at + key.size());
    const size_t end = start == std::string_view::npos ? start : header.find(close, start + 1);
    if (end == std::string_view::npos) throw damaged();
    return header.substr(start + 1, end - start - 1);
  };

  std::vector<int64_t> shape;
  const std::string_view sizes = between("'shape'", '(', ')');
  for (size_t at = 0; (at = sizes.find_first_not_of(", L", at)) != std::string_view::npos;) {
    const auto [end, error] = std::from_chars(sizes.begin() + at, sizes.end(), shape.emplace_back());
    if (error != std::errc() || shape.back() < 0 || shape.back() > ir::kLargestSize) throw damaged();
    if (shape.size() > kMaxAxes) throw too_many_axes();
    at = end - sizes.begin();
  }
  const std::string_view type = between("'descr'", '\'', '\'');
  uint8_t width = 0;
  if (type.size() < 3 || header.find('[') != std::string_view::npos || type.find_first_of("biufc") != 1 ||
      std::from_chars(type.begin() + 2, type.end(), width).ec != std::errc() || width == 0)
    throw ir::InputError("it is not an array of numbers");
  const int64_t count = count_elements(shape);
  if (count * width > std::ssize(content)) throw cut_short();
  return {shape, [bytes, content, type, width, count] {
            if (type[0] == '>' || type[1] == 'f' || type[1] == 'c' || width > 8) throw not_integers();
            return add_up(content, {width, type[1] == 'i'}, 0, {count}, {1});
          }};
}

class Archive {
 public:
  explicit Archive(Bytes bytes) : bytes_(std::move(bytes)) {
    if (!mz_zip_reader_init_mem(&zip_, bytes_.view().data(), bytes_.view().size(), 0))
      throw ir::InputError("its zip archive is damaged or cut short");
    // Everything lies in one folder, which is named after the file as it was saved.
    mz_zip_archive_file_stat first{};
    mz_zip_reader_file_stat(&zip_, 0, &first);
    const std::string_view name = first.m_filename;
    folder_ = name.substr(0, name.find('/') + 1);
  }
  ~Archive() { mz_zip_reader_end(&zip_); }
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  /// Nothing if there is no such member.
  std::optional<std::string_view> member(const std::string& name) {
    const int index = mz_zip_reader_locate_file(&zip_, (folder_ + name).c_str(), nullptr, 0);
    mz_zip_archive_file_stat status{};
    if (index < 0 || !mz_zip_reader_file_stat(&zip_, index, &status)) return std::nullopt;
    // torch.save does not compress, and may leave the checksums out.
    if (status.m_method == 0) return in_place(status);
    // Slices of one tensor share a storage.
    if (const auto known = unpacked_.find(index); known != unpacked_.end()) return known->second;
    if (status.m_uncomp_size > bytes_left_) throw ir::InputError("its " + name + " is too large to read");
    bytes_left_ -= status.m_uncomp_size;
    std::string content(status.m_uncomp_size, '\0');
    if (!mz_zip_reader_extract_to_mem(&zip_, index, content.data(), content.size(), 0))
      throw ir::InputError("its " + name + " is damaged");
    return unpacked_.emplace(index, std::move(content)).first->second;
  }

  /// Any number of tensors may view the same elements, so adding them up has a budget.
  void spend_on_sum(const std::vector<int64_t>& shape) {
    const Wide steps = Wide{count_elements(shape)} * std::ssize(shape);
    if (steps > steps_left_) throw ir::InputError("its tensors are too large for their storage to be added up");
    steps_left_ -= static_cast<int64_t>(steps);
  }

 private:
  /// A member follows its local header, which ends with the lengths of a name and of an extra field, and those two.
  std::string_view in_place(const mz_zip_archive_file_stat& status) const {
    Reader file(bytes_);
    const uint64_t header = status.m_local_header_ofs;
    if (file.exactly(header, 4) != "PK\3\4") throw ir::InputError("its zip archive is damaged");
    return file.exactly(header + 30 + file.little_endian(header + 26, 2) + file.little_endian(header + 28, 2),
                        status.m_comp_size);
  }

  Bytes bytes_;
  mz_zip_archive zip_{};
  std::string folder_;
  std::map<int, std::string> unpacked_;
  uint64_t bytes_left_ = std::min<uint64_t>(kLargestUnpacked, 16 * bytes_.view().size());
  int64_t steps_left_ = (int64_t{1} << 26) + 16 * std::ssize(bytes_.view());
};

IntegerType integers_in(const std::string& storage_type) {
  if (storage_type == "LongStorage") return {8, true};
  if (storage_type == "IntStorage") return {4, true};
  if (storage_type == "ShortStorage") return {2, true};
  if (storage_type == "CharStorage") return {1, true};
  if (storage_type == "ByteStorage" || storage_type == "BoolStorage") return {1, false};
  throw not_integers();
}

TensorFile read_torch_file(const Bytes& bytes) {
  const auto archive = std::make_shared<Archive>(bytes);
  const bool is_big_endian = archive->member("byteorder") == "big";
  const std::optional<std::string_view> pickle = archive->member("data.pkl");
  if (!pickle) throw ir::InputError("it is a zip archive that torch.save did not write");
  TensorFile file;
  for (const PickledTensor& tensor : unpickle_tensors(*pickle)) {
    file[tensor.key].emplace_back(tensor.shape, [archive, tensor, is_big_endian] {
      if (is_big_endian) throw not_integers();
      const IntegerType type = integers_in(tensor.storage_type);
      archive->spend_on_sum(tensor.shape);
      return add_up(archive->member("data/" + tensor.storage).value_or(""), type, tensor.offset, tensor.shape,
                    tensor.strides);
    });
  }
  return file;
}

}  // namespace

int64_t count_elements(const std::vector<int64_t>& shape) {
  Wide count = 1;
  for (const int64_t size : shape) {
    count *= size;
    if (count > ir::kLargestSize) throw ir::InputError("it has more than 2^48 elements");
  }
  return static_cast<int64_t>(count);
}

TensorFile read_tensor_file(const Bytes& bytes) {
  const std::string_view content = bytes.view();
  if (content.starts_with("\x93NUMPY")) return {{"", {read_npy(bytes)}}};
  if (content.starts_with("PK\3\4")) return read_torch_file(bytes);
  if (content.size() <= 8 || content[8] != '{') {
    throw ir::InputError(content.starts_with('\x80') ? "it is a bare pickle; save it again with PyTorch 1.6 or later"
                                                     : "it is not a .npy, .safetensors or .pt file");
  }
  Reader reader(bytes);
  SafetensorsHeader header = read_safetensors_header(reader);
  if (header.is_cut_short) throw cut_short();
  TensorFile file;
  for (StoredTensor& tensor : header.tensors) file[tensor.name].emplace_back(std::move(tensor.shape));
  return file;
}

}  // namespace shapeproof::data
