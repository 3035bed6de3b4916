// A safetensors file is a little-endian 64-bit length, a JSON header of that length, and the tensors' bytes.
#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "formats.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/json_size.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::data {
namespace {

using Json = nlohmann::json;

constexpr size_t kLengthBytes = 8;
// The limit of the format's own reader.
constexpr uint64_t kLargestHeader = 100'000'000;

Json read_object(Reader& file, uint64_t offset, uint64_t length, const std::string& what) {
  if (length > kLargestHeader) throw ir::InputError(what + " is larger than 100 MB");
  const std::string_view text = file.exactly(offset, length);
  require_modest_json(text, what);
  if (config::encoding_of(text) != config::Encoding::Utf8)
    throw ir::InputError(what + " starts with a byte order mark");
  Json json = Json::parse(text, nullptr, false);
  if (!json.is_object()) throw ir::InputError(what + " is not a JSON object");
  return json;
}

std::optional<std::vector<int64_t>> sizes_at(const Json& entry, const char* key) {
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array()) return std::nullopt;
  std::vector<int64_t> sizes;
  for (const Json& size : *list) {
    if (!size.is_number_unsigned() || size.get<uint64_t>() > uint64_t{ir::kLargestSize}) return std::nullopt;
    sizes.push_back(size.get<int64_t>());
  }
  return sizes;
}

/// Every type but BOOL has its width as the first number in its name, such as BF16 and F8_E4M3.
int64_t bits_in(std::string_view dtype) {
  if (dtype == "BOOL") return 8;
  dtype.remove_prefix(std::min(dtype.find_first_of("123456789"), dtype.size()));
  uint8_t bits = 0;
  std::from_chars(dtype.data(), dtype.data() + dtype.size(), bits);
  return bits;
}

}  // namespace

WeightsHeader read_safetensors_header(Reader& file) {
  const uint64_t size = file.size();
  if (size < kLengthBytes) throw ir::InputError("it is too short to have a header");
  const uint64_t length = file.little_endian(0, kLengthBytes);
  if (length > size - kLengthBytes) throw ir::InputError("the length of its header exceeds that of the file");

  const Json entries = read_object(file, kLengthBytes, length, "its header");
  const auto stored = static_cast<int64_t>(size - kLengthBytes - length);
  WeightsHeader header;
  std::vector<std::pair<int64_t, int64_t>> extents;
  for (const auto& [name, entry] : entries.get_ref<const Json::object_t&>()) {
    if (name == "__metadata__") continue;
    const auto dtype = entry.find("dtype");
    const auto shape = sizes_at(entry, "shape");
    const auto offsets = sizes_at(entry, "data_offsets");
    if (dtype == entry.end() || !dtype->is_string() || !shape || !offsets || offsets->size() != 2)
      throw ir::InputError("its header has no valid dtype, shape and data_offsets for " + name);
    header.tensors.push_back({name, dtype->get<std::string>(), *shape});
    const int64_t bits = bits_in(header.tensors.back().dtype);
    if (bits == 0 || count_elements(*shape) * bits != 8 * (offsets->back() - offsets->front()))
      throw ir::InputError("the dtype and shape of " + name + " do not match its data_offsets");
    extents.emplace_back(offsets->front(), offsets->back());
  }
  std::ranges::sort(extents);
  int64_t covered = 0;
  for (const auto& [start, end] : extents) {
    if (start != covered) throw ir::InputError("its tensors overlap, or leave a gap");
    covered = end;
  }
  if (covered < stored) throw ir::InputError("it has bytes after its last tensor");
  header.is_cut_short = covered > stored;
  return header;
}

std::vector<SavedTensor> read_safetensors(const Bytes& bytes) {
  Reader file(bytes);
  const WeightsHeader header = read_safetensors_header(file);
  if (header.is_cut_short) throw cut_short();
  std::vector<SavedTensor> tensors;
  tensors.reserve(header.tensors.size());
  for (const auto& [name, type, shape] : header.tensors) tensors.push_back({name, type, shape});
  return tensors;
}

std::set<std::string> read_shard_index(Reader& file) {
  const Json index = read_object(file, 0, file.size(), "it");
  const auto files = index.find("weight_map");
  if (files == index.end() || !files->is_object() || files->empty() || !std::ranges::all_of(*files, &Json::is_string))
    throw ir::InputError("it has no weight_map from tensors to files");
  if (const auto metadata = index.find("metadata"); metadata == index.end() || !metadata->is_object())
    throw ir::InputError("it has no metadata");
  std::set<std::string> shards;
  for (const Json& shard : *files) shards.insert(shard.get_ref<const std::string&>());
  return shards;
}

}  // namespace shapeproof::data
