// A state dict as `torch.save` writes it: a zip archive or, before PyTorch 1.6, a row of pickles and then the storages.
#include <algorithm>
#include <array>

#include "archive.h"
#include "formats.h"
#include "pickle.h"
#include "shapeproof/frontends/data.h"

namespace shapeproof::data {
namespace {

/// The pickle of the number that the old format starts with.
constexpr std::string_view kOldMagic = "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.";

struct ElementType {
  std::string_view pickled;
  std::string_view name;  ///< As safetensors spells it.
  int64_t bytes;
};

constexpr auto kFloatTypes = std::to_array<ElementType>({
    {"BFloat16Storage", "BF16", 2},
    {"HalfStorage", "F16", 2},
    {"FloatStorage", "F32", 4},
    {"DoubleStorage", "F64", 8},
    {"float8_e4m3fn", "F8_E4M3", 1},
    {"float8_e5m2", "F8_E5M2", 1},
});

ElementType type_of(const PickledTensor& tensor) {
  const auto* found = std::ranges::find(kFloatTypes, tensor.storage_type, &ElementType::pickled);
  return found != kFloatTypes.end() ? *found : ElementType{tensor.storage_type, tensor.storage_type, 1};
}

/// The magic number, the format's version and a description of the machine come first.
std::string_view old_pickle_in(std::string_view file) {
  constexpr size_t kLongestPreamble = 512;
  for (int skipped = 0; skipped < 3; ++skipped) {
    const size_t end = file.substr(0, kLongestPreamble).find(".\x80");
    if (end == std::string_view::npos) throw cut_short();
    file.remove_prefix(end + 1);
  }
  return file;
}

/// No more than their storages take.
Wide least_bytes(const std::vector<PickledTensor>& tensors) {
  std::map<std::string_view, Wide> storages;
  for (const PickledTensor& tensor : tensors) {
    if (count_elements(tensor.shape) == 0) continue;
    Wide last = tensor.offset;
    for (size_t axis = 0; axis < tensor.shape.size(); ++axis)
      last += Wide{tensor.shape[axis] - 1} * tensor.strides[axis];
    storages[tensor.storage] = std::max(storages[tensor.storage], (last + 1) * type_of(tensor).bytes);
  }
  Wide total = 0;
  for (const auto& [name, bytes] : storages) total += bytes;
  return total;
}

std::string pickle_in_archive(const Bytes& bytes) {
  Archive archive(bytes);
  const std::string first = archive.member(0).name;
  const std::optional<std::string_view> pickle = archive.content(first.substr(0, first.find('/') + 1) + "data.pkl");
  if (!pickle) throw Refused("it is a zip archive that torch.save did not write");
  return std::string(*pickle);
}

}  // namespace

std::string torch_pickle_in(const Bytes& bytes) {
  const std::string_view file = bytes.view();
  if (file.starts_with("PK\3\4")) return pickle_in_archive(bytes);
  if (file.starts_with(kOldMagic)) {
    const std::string_view rest = old_pickle_in(file);
    return std::string(rest.substr(0, unpickle(rest).size));
  }
  if (file.starts_with('\x80')) throw ir::InputError("it is a pickle of a kind that is not read");
  throw Refused("it is not a file that torch.save writes");
}

WeightsHeader read_torch_weights(const Bytes& bytes) {
  const std::string_view file = bytes.view();
  const std::vector<PickledTensor> tensors = unpickle_tensors(torch_pickle_in(bytes));
  WeightsHeader header{.is_cut_short = file.starts_with(kOldMagic) && least_bytes(tensors) > std::ssize(file)};
  for (const PickledTensor& tensor : tensors)
    header.tensors.push_back({tensor.key, std::string(type_of(tensor).name), tensor.shape});
  return header;
}

}  // namespace shapeproof::data
