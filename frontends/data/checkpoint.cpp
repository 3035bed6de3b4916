// Finds the weights of a Hugging Face model folder, and groups their tensors.
#include <algorithm>
#include <array>
#include <tuple>

#include "formats.h"
#include "route.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::data {
namespace {

namespace fs = std::filesystem;

/// In the order in which transformers looks for them.
constexpr std::array kCheckpointNames{"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
                                      "pytorch_model.bin.index.json"};
constexpr size_t kMaxIndexDigits = 9;

/// The folders that the weights of a config may really be in.
std::vector<fs::path> folders_for(const Files& files, const fs::path& config) {
  config::Bounds bounds = files.bounds_for(config);
  bounds.checked.insert(bounds.checked.end(), bounds.allowed.begin(), bounds.allowed.end());
  return bounds.checked;
}

bool is_index(std::string_view part) {
  return !part.empty() && part.size() <= kMaxIndexDigits && (part == "0" || part[0] != '0') &&
         part.find_first_not_of("0123456789") == std::string_view::npos;
}

struct Numbered {
  std::string pattern{};
  std::optional<int64_t> layer{};
  bool is_of_expert = false;
};

Numbered without_numbers(std::string_view name) {
  Numbered result;
  for (std::string_view part : split(name, '.')) {
    if (is_index(part) && result.pattern.ends_with(".experts.")) {
      result.is_of_expert = true;
      part = "*";
    } else if (is_index(part) && !result.layer) {
      result.layer = std::stoll(std::string(part));
      part = "*";
    }
    result.pattern.append(part).push_back('.');
  }
  result.pattern.pop_back();
  return result;
}

class CheckpointReader {
 public:
  CheckpointReader(const Files& files, const fs::path& config)
      : files_(files), folder_(config.parent_path()), bounds_(folders_for(files, config)) {}

  /// A link whose target was never fetched, or lies outside, counts, so that it is reported.
  bool has(const std::string& name) const {
    std::error_code ignored;
    return !is_inside(name) || files_.is_file(folder_ / name) ||
           (fs::is_symlink(folder_ / name, ignored) && !fs::exists(folder_ / name, ignored));
  }

  Checkpoint read(const std::string& name) && {
    std::set<std::string> shards;
    if (name.ends_with(".index.json")) {
      with_file(name, [&](Reader& file) { shards = read_shard_index(file); });
    } else {
      shards.insert(name);
    }
    for (const std::string& shard : shards) read_shard(shard);
    for (Fault& fault : faults_) withhold_private_text(fault, name);
    return {name, groups(), std::move(faults_)};
  }

 private:
  struct Held {
    StoredTensor tensor;
    std::string file;
  };

  bool is_inside(const std::string& name) const { return stays_within(config::real_path(folder_) / name, bounds_); }

  bool is_private(const std::string& name) const { return files_.access(folder_ / name) != config::Access::Text; }

  /// A reason may quote its file, and the name of a shard that is not there comes from the index alone.
  void withhold_private_text(Fault& fault, const std::string& index) const {
    const bool may_quote = fault.kind == Fault::Kind::Damaged || fault.kind == Fault::Kind::Unsupported;
    if (may_quote && is_private(fault.file)) fault.reason = std::string("the cause is private") + config::kHowToAllow;
    if (fault.file != index && is_private(index) && !(is_inside(fault.file) && files_.is_file(folder_ / fault.file)))
      fault.file = "a shard of " + index;
  }

  void unavailable(const std::string& name, const char* reason) {
    faults_.push_back({Fault::Kind::Unavailable, name, reason});
  }

  void with_file(const std::string& name, const std::function<void(Reader&)>& use) {
    const fs::path path = folder_ / name;
    if (!is_inside(name)) return unavailable(name, "it lies outside the project");
    if (!files_.is_file(path)) return unavailable(name, "it is absent");
    try {
      Reader file = open_in_parts(files_.for_sizes(), path);
      if (is_lfs_pointer(file.up_to(0, Reader::kWindow))) return unavailable(name, "it is a Git LFS pointer");
      use(file);
    } catch (const ir::InputError& error) {
      faults_.push_back({Fault::Kind::Damaged, name, error.what()});
    }
  }

  /// A pickle may hold what torch loads and we do not.
  WeightsHeader read_pickled(const std::string& name) {
    try {
      return read_torch_weights(files_.for_sizes().bytes(folder_ / name));
    } catch (const Refused&) {
      throw;
    } catch (const ir::InputError& error) {
      faults_.push_back({Fault::Kind::Unsupported, name, error.what()});
      return {};
    }
  }

  void read_shard(const std::string& name) {
    const bool is_pickled = name.ends_with(".bin");
    if (!(is_pickled || name.ends_with(".safetensors")) || name.find('\0') != std::string::npos)
      return unavailable(name, "it is no .safetensors or .bin file");
    with_file(name, [&](Reader& file) {
      const WeightsHeader header = is_pickled ? read_pickled(name) : read_safetensors_header(file);
      // As in transformers, the last shard that has a name wins.
      for (const StoredTensor& tensor : header.tensors) tensors_[tensor.name] = {tensor, name};
      if (header.is_cut_short) faults_.push_back({Fault::Kind::CutShort, name, "it ends before its last tensor does"});
    });
  }

  std::vector<WeightGroup> groups() const {
    using Likeness = std::tuple<std::string, std::string, std::vector<int64_t>>;
    std::map<Likeness, std::map<int64_t, std::string>> alike;
    std::map<std::pair<std::string, int64_t>, int64_t> experts_in;
    for (const auto& [name, held] : tensors_) {
      const Numbered numbered = without_numbers(name);
      const int64_t layer = numbered.layer.value_or(0);
      alike[{numbered.pattern, held.tensor.dtype, held.tensor.shape}].try_emplace(layer, held.file);
      experts_in[{numbered.pattern, layer}] += int64_t{numbered.is_of_expert};
    }

    std::vector<WeightGroup> groups;
    for (const auto& [likeness, layers] : alike) {
      const auto& [pattern, dtype, shape] = likeness;
      std::map<int64_t, std::map<int64_t, std::string>> files_by_experts;
      for (const auto& [layer, file] : layers) files_by_experts[experts_in[{pattern, layer}]][layer] = file;
      for (auto& [experts, files] : files_by_experts)
        groups.push_back({pattern, dtype, shape, experts, std::move(files)});
    }
    return groups;
  }

  const Files& files_;
  fs::path folder_;
  std::vector<fs::path> bounds_;
  std::map<std::string, Held> tensors_;
  std::vector<Fault> faults_;
};

}  // namespace

std::optional<Checkpoint> checkpoint_beside(const Files& files, const fs::path& config) {
  if (config.filename() != "config.json") return std::nullopt;
  CheckpointReader reader(files, config);
  for (const char* name : kCheckpointNames) {
    if (reader.has(name)) return std::move(reader).read(name);
  }
  return std::nullopt;
}

}  // namespace shapeproof::data
