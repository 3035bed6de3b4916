// The releases of installed libraries, which pip records in the names of folders.
#include "sources.h"

namespace shapeproof::python {
namespace {

std::string normalized(std::string name) {
  for (char& letter : name)
    letter = letter == '-' || letter == '.' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name;
}

}  // namespace

std::optional<std::string> Sources::version_of(const std::string& distribution) {
  if (!versions_) {
    versions_.emplace();
    for (const std::filesystem::path& folder : folders_) {
      for (const std::filesystem::path& record : disk_.list_folders(folder)) {
        const std::string stem = record.stem();
        const size_t dash = stem.rfind('-');
        if (record.extension() == ".dist-info" && dash != std::string::npos &&
            disk_.refusal(record / "METADATA").empty())
          versions_->try_emplace(normalized(stem.substr(0, dash)), stem.substr(dash + 1));
      }
    }
  }
  const auto found = versions_->find(normalized(distribution));
  return found != versions_->end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace shapeproof::python
