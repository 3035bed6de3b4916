#include "file.h"

#include <algorithm>

#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  return extension;
}

}  // namespace

bool has_json_name(const fs::path& path) { return extension_of(path) == ".json" || extension_of(path) == ".jsonc"; }

bool has_yaml_name(const fs::path& path) { return extension_of(path) == ".yaml" || extension_of(path) == ".yml"; }

bool has_config_name(const fs::path& path) { return has_json_name(path) || has_yaml_name(path); }

void require_config_size(size_t bytes, bool is_json) {
  // yaml-cpp may hold 200 bytes of tokens for each byte of text before it reports anything.
  const size_t mebibytes = is_json ? 8 : 1;
  if (bytes > mebibytes << 20)
    throw ir::InputError("it is over " + std::to_string(mebibytes) + " MiB, the limit for a config in its format");
}

std::shared_ptr<const File> read_file(const Files& files, const fs::path& path) {
  const Bytes bytes = files.bytes(path);
  require_config_size(bytes.view().size(), has_json_name(path));
  if (is_lfs_pointer(bytes.view())) throw ir::InputError("it is a Git LFS pointer; `git lfs pull` gets the file");
  return std::make_shared<const File>(path.string(), decode_text(bytes.view()), encoding_of(bytes.view()));
}

}  // namespace shapeproof::config
