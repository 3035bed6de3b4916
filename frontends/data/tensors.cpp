#include <algorithm>
#include <charconv>

#include "archive.h"
#include "formats.h"
#include "pickle.h"
#include "shapeproof/frontends/data.h"

namespace shapeproof::data {
namespace {

constexpr std::string_view kNpySignature = "\x93NUMPY";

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
/// `head` holds at least that, of `size` bytes in all, which `load` gives. Nothing unless it is an array of numbers.
std::optional<TensorHeader> read_npy(const Bytes& head, uint64_t size, std::function<std::string_view()> load) {
  Reader file(head);
  const size_t length_bytes = file.little_endian(6, 1) == 1 ? 2 : 4;
  const uint64_t offset = 8 + length_bytes + file.little_endian(8, length_bytes);
  if (offset > size) throw cut_short();
  const std::string_view header = head.view().substr(8 + length_bytes, offset - 8 - length_bytes);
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
    return std::nullopt;
  const int64_t count = count_elements(shape);
  if (offset + count * width > size) throw cut_short();
  const bool has_integers = type[0] != '>' && type[1] != 'f' && type[1] != 'c' && width <= 8;
  return TensorHeader{shape,
                      [=, load = std::move(load), integers = IntegerType{width, type[1] == 'i'}] {
                        if (!has_integers) throw not_integers();
                        const std::string_view whole = load();
                        return add_up(whole.substr(std::min(offset, whole.size())), integers, 0, {count}, {1});
                      },
                      std::string{type[0] == '>' || type[0] == '|' ? type[0] : '<', type[1]} + std::to_string(width),
                      header.find("'fortran_order': True") != std::string_view::npos};
}

/// Arrays of texts or objects are passed over, as such values are in a `.pt` file.
TensorFile read_npz(const std::shared_ptr<Archive>& archive) {
  // NumPy refuses a header of over 10,000 bytes.
  constexpr size_t kLongestHeader = 10'016;
  constexpr std::string_view kExtension = ".npy";
  TensorFile file;
  for (uint32_t index = 0; index < archive->size(); ++index) {
    const Archive::Member member = archive->member(index);
    if (!member.name.ends_with(kExtension)) continue;
    const Bytes start(archive->start_of(member, kLongestHeader));
    if (!start.view().starts_with(kNpySignature) || start.view().size() < 12)
      throw ir::InputError("its " + member.name + " is not an array");
    const auto load = [archive, name = member.name] { return archive->content(name).value_or(""); };
    if (std::optional<TensorHeader> array = read_npy(start, member.size, load))
      file[member.name.substr(0, member.name.size() - kExtension.size())] = {std::move(*array)};
  }
  return file;
}

IntegerType integers_in(const std::string& storage_type) {
  if (storage_type == "LongStorage") return {8, true};
  if (storage_type == "IntStorage") return {4, true};
  if (storage_type == "ShortStorage") return {2, true};
  if (storage_type == "CharStorage") return {1, true};
  if (storage_type == "ByteStorage" || storage_type == "BoolStorage") return {1, false};
  if (storage_type == "uint16") return {2, false};
  if (storage_type == "uint32") return {4, false};
  if (storage_type == "uint64") return {8, false};
  throw not_integers();
}

TensorFile read_archive(const Bytes& bytes) {
  const auto archive = std::make_shared<Archive>(bytes);
  // torch.save puts everything in one folder, which is named after the file as it was saved.
  std::string folder = archive->member(0).name;
  folder.resize(folder.find('/') + 1);
  const std::optional<std::string_view> pickle = archive->content(folder + "data.pkl");
  if (!pickle) return read_npz(archive);

  const bool is_big_endian = archive->content(folder + "byteorder") == "big";
  // Any number of tensors may view the same elements, so adding them up has a budget.
  const auto steps_left = std::make_shared<Wide>((int64_t{1} << 26) + 16 * std::ssize(bytes.view()));
  TensorFile file;
  for (const PickledTensor& tensor : unpickle_tensors(*pickle)) {
    file[tensor.key].emplace_back(tensor.shape, [=] {
      if (is_big_endian) throw not_integers();
      const IntegerType type = integers_in(tensor.storage_type);
      *steps_left -= Wide{count_elements(tensor.shape)} * std::ssize(tensor.shape);
      if (*steps_left < 0) throw ir::InputError("its tensors are too large for their storage to be added up");
      return add_up(archive->content(folder + "data/" + tensor.storage).value_or(""), type, tensor.offset, tensor.shape,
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

std::optional<ArrayHeader> read_array_header(const Bytes& bytes, const std::string& member) {
  const bool is_archive = bytes.view().starts_with("PK\3\4");
  if (!is_archive && !bytes.view().starts_with(kNpySignature)) throw ir::InputError("it is not a .npy or .npz file");
  if (is_archive && member.empty()) return std::nullopt;
  TensorFile file;
  try {
    file = is_archive ? read_npz(std::make_shared<Archive>(bytes)) : read_tensor_file(bytes);
  } catch (const ir::InputError&) {
    if (!is_archive) throw;
    throw ir::InputError("it is damaged");  // The reason may name a member, which may be private.
  }
  const auto found = file.find(member);
  if (found == file.end()) throw ir::InputError("it has no array of numbers of this name");
  const TensorHeader& array = found->second.at(0);
  return ArrayHeader{array.numpy_type, array.shape, array.is_column_major};
}

TensorFile read_tensor_file(const Bytes& bytes) {
  const std::string_view content = bytes.view();
  if (content.starts_with(kNpySignature)) {
    std::optional<TensorHeader> array = read_npy(bytes, content.size(), [bytes] { return bytes.view(); });
    if (!array) throw ir::InputError("it is not an array of numbers");
    return {{"", {std::move(*array)}}};
  }
  if (content.starts_with("PK\3\4")) return read_archive(bytes);
  Reader reader(bytes);
  if (content.size() <= 8 || content[8] != '{') {
    reject_placeholder(reader);
    throw ir::InputError(content.starts_with('\x80') ? "it is a bare pickle; save it again with PyTorch 1.6 or later"
                                                     : "it is not a .npy, .npz, .safetensors or .pt file");
  }
  WeightsHeader header = read_safetensors_header(reader);
  if (header.is_cut_short) throw cut_short();
  TensorFile file;
  for (StoredTensor& tensor : header.tensors) file[tensor.name].emplace_back(std::move(tensor.shape));
  return file;
}

}  // namespace shapeproof::data
