#include "storage.h"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <charconv>

#include "../data/reader.h"
#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/paths.h"
#include "wire.h"

namespace shapeproof::onnx {
namespace {

using ::onnx::TensorProto;

/// By ONNX's number for the type. 0 for strings.
constexpr auto kElementBits =
    std::to_array<int>({0, 32, 8, 8, 16, 16, 32, 64, 0, 8, 16, 64, 32, 64, 64, 128, 16, 8, 8, 8, 8, 4, 4, 4, 8, 2, 2});

int bits_of(const TensorProto& tensor) {
  return kElementBits.at(static_cast<size_t>(ir::dtype_from_number(tensor.data_type())));
}

uint64_t count_of(const TensorProto& tensor) {
  Wide count = 1;
  for (const int64_t size : tensor.dims()) count = std::clamp<Wide>(count * size, 0, Wide{1} << 56);
  return static_cast<uint64_t>(count);
}

uint64_t bytes_of(const TensorProto& tensor) { return (count_of(tensor) * bits_of(tensor) + 7) / 8; }

const std::string* entry_of(const TensorProto& tensor, std::string_view key) {
  const auto found =
      std::ranges::find_if(tensor.external_data(), [&](const auto& entry) { return entry.key() == key; });
  return found != tensor.external_data().end() ? &found->value() : nullptr;
}

/// 0 if there is no such entry, and nothing if it is not a number.
std::optional<uint64_t> number_at(const TensorProto& tensor, std::string_view key) {
  const std::string* text = entry_of(tensor, key);
  uint64_t number = 0;
  if (!text) return number;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), number);
  return error == std::errc() && end == text->data() + text->size() ? std::optional(number) : std::nullopt;
}

std::string inline_fault(const TensorProto& tensor, uint64_t bytes) {
  if (entry_of(tensor, kCutBytes) || tensor.has_raw_data()) {
    const std::optional<uint64_t> held =
        tensor.has_raw_data() ? tensor.raw_data().size() : number_at(tensor, kCutBytes);
    return held.value_or(bytes) == bytes
               ? ""
               : fmt::format("it holds {} bytes, but its shape needs {}", held.value_or(0), bytes);
  }
  const uint64_t held = uint64_t{0} + tensor.float_data_size() + tensor.double_data_size() + tensor.int32_data_size() +
                        tensor.int64_data_size() + tensor.uint64_data_size();
  const bool is_complex = tensor.data_type() == TensorProto::COMPLEX64 || tensor.data_type() == TensorProto::COMPLEX128;
  const uint64_t wanted = bits_of(tensor) < 8 ? bytes : count_of(tensor) * (is_complex ? 2 : 1);
  return held == wanted ? "" : fmt::format("it holds {} values, but its shape needs {}", held, wanted);
}

/// Whether these are int64s that no text could pass for.
bool are_sizes(std::string_view bytes) {
  constexpr int64_t kLargest = int64_t{1} << 31;
  for (size_t at = 0; at < bytes.size(); at += sizeof(int64_t)) {
    const auto value = static_cast<int64_t>(data::from_little_endian(bytes.substr(at, sizeof(int64_t))));
    const bool is_open_end = value == INT64_MAX || value <= -INT64_MAX;
    if (!is_open_end && (value > kLargest || value < -kLargest)) return false;
  }
  return true;
}

}  // namespace

Storage::File Storage::examine(const std::string& location) const {
  const std::filesystem::path folder = std::filesystem::absolute(folder_.model).parent_path();
  const std::filesystem::path path = folder_.model.parent_path() / location;
  const std::filesystem::path real = config::real_path(path);
  // In Hugging Face's cache, the model and its data are both links into another folder.
  const bool is_beside = config::is_within(real, config::real_path(folder)) ||
                         config::is_within(real, config::real_path(folder_.model).parent_path());
  if (std::filesystem::path(location).is_absolute()) return {.fault = "which must be a relative path"};
  if (!is_beside) return {.fault = "which lies outside the model's folder"};

  const bool is_ignored = config::is_ignored(path, folder_.files);
  if (!folder_.files.is_file(path))
    return is_ignored ? File{.excuse = "git ignores it"} : File{.fault = "which is missing"};
  try {
    data::Reader reader = data::open_in_parts(folder_.files.for_sizes(), path);
    if (is_lfs_pointer(reader.up_to(0, data::Reader::kWindow))) return {.excuse = "it is a Git LFS pointer"};
    return {.size = reader.size(), .is_private = is_ignored || !folder_.files.refusal(path).empty()};
  } catch (const ir::InputError&) {
    return {.excuse = "it may not be read here"};
  }
}

const Storage::File& Storage::file_at(const std::string& location) {
  const auto found = files_.find(location);
  return found != files_.end() ? found->second : files_.emplace(location, examine(location)).first->second;
}

std::string Storage::external_fault(const TensorProto& tensor, uint64_t bytes) {
  const std::string* location = entry_of(tensor, "location");
  const std::optional<uint64_t> offset = number_at(tensor, "offset");
  const std::optional<uint64_t> length = number_at(tensor, "length");
  if (!location || location->empty() || !offset || !length) return "it does not say where its external data lies";
  if (*length != 0 && *length != bytes)
    return fmt::format("its external data is said to have {} bytes, but its shape needs {}", *length, bytes);
  const File& file = file_at(*location);
  if (!file.fault.empty()) return fmt::format("its data is in '{}', {}", *location, file.fault);
  if (!file.size || Wide{*offset} + bytes <= *file.size) return "";
  return fmt::format("its data runs to byte {} of '{}', which has only {}", to_string(Wide{*offset} + bytes), *location,
                     *file.size);
}

std::string Storage::fault_of(const TensorProto& tensor) {
  if (tensor.data_type() == TensorProto::UNDEFINED) return "it has no element type";
  if (bits_of(tensor) == 0) return "";
  const uint64_t bytes = bytes_of(tensor);
  return tensor.data_location() == TensorProto::EXTERNAL ? external_fault(tensor, bytes) : inline_fault(tensor, bytes);
}

std::string Storage::external_bytes(const TensorProto& tensor) {
  const std::string& location = *entry_of(tensor, "location");
  const File& file = file_at(location);
  if (!file.size) return "";
  data::Reader reader = data::open_in_parts(folder_.files.for_sizes(), folder_.model.parent_path() / location);
  const std::string_view bytes = reader.exactly(number_at(tensor, "offset").value_or(0), bytes_of(tensor));
  // Values appear in reports, and a graph can name any file as its data.
  const bool may_show = !file.is_private || (tensor.data_type() == TensorProto::INT64 && are_sizes(bytes));
  return may_show ? std::string(bytes) : "";
}

std::vector<std::string> Storage::assumptions() const {
  std::map<std::string, std::vector<std::string>> locations;
  for (const auto& [location, file] : files_) {
    if (!file.excuse.empty()) locations[file.excuse].push_back(location);
  }
  std::vector<std::string> texts;
  for (const auto& [excuse, names] : locations) {
    const std::string others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
    texts.push_back(fmt::format("the weights in '{}' ({}){} are whole where it runs", names[0], excuse, others));
  }
  return texts;
}

}  // namespace shapeproof::onnx
