#include "shapeproof/frontends/listing.h"

#include <dirent.h>

#include <algorithm>
#include <utility>

#include "formats.h"

namespace shapeproof::data {

/// Gathers the samples' names in each folder of one class.
class Listing::Walk {
 public:
  Walk(const std::string& root, const std::vector<std::string>& endings,
       const std::function<bool(const std::string&)>& may_follow)
      : root_(root), endings_(endings), may_follow_(may_follow) {}

  bool enter(const std::string& folder, int depth) {
    const std::string place = root_ + '/' + folder;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(place.c_str()), closedir);
    if (!listing || depth > kDeepest) return false;
    while (const dirent* entry = readdir(listing.get())) {
      if (++seen_ > kMostEntries) return false;
      const std::string name = entry->d_name;
      if (name == "." || name == "..") continue;
      bool is_folder = entry->d_type == DT_DIR;
      if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN || name == ".git") {
        const std::string target = place + '/' + entry->d_name;
        // This comes first, since whether the target is a folder tells that it exists.
        if (!may_follow_(target)) return false;
        std::error_code ignored;
        is_folder = std::filesystem::is_directory(target, ignored);
      }
      if (is_folder && !enter(folder + '/' + entry->d_name, depth + 1)) return false;
      if (!is_folder && is_sample(name)) found_[folder].push_back(name);
    }
    return true;
  }

  std::map<std::string, std::vector<std::string>> take() { return std::exchange(found_, {}); }

 private:
  // Links may lead in a circle.
  static constexpr int kDeepest = 16;
  static constexpr size_t kMostEntries = 4'000'000;

  bool is_sample(std::string name) const {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return std::ranges::any_of(endings_, [&](const std::string& ending) { return name.ends_with(ending); });
  }

  const std::string& root_;
  const std::vector<std::string>& endings_;
  const std::function<bool(const std::string&)>& may_follow_;
  std::map<std::string, std::vector<std::string>> found_;
  size_t seen_ = 0;
};

std::optional<Listing> Listing::of(const std::string& root, const std::vector<std::string>& classes,
                                   const std::vector<std::string>& endings,
                                   const std::function<bool(const std::string&)>& may_follow) {
  Listing listing;
  listing.root_ = root;
  Walk walk(root, endings, may_follow);
  for (const std::string& name : classes) {
    if (!may_follow(std::filesystem::path(root) / name) || !walk.enter(name, 0)) return std::nullopt;
    const size_t before = listing.names_.size();
    for (auto& [folder, names] : walk.take()) {
      listing.folders_.push_back({folder, listing.names_.size()});
      std::ranges::sort(names);
      std::ranges::move(names, std::back_inserter(listing.names_));
    }
    listing.counts_.push_back(static_cast<int64_t>(listing.names_.size() - before));
  }
  return listing;
}

std::vector<int64_t> Listing::labels() const {
  std::vector<int64_t> labels;
  labels.reserve(names_.size());
  for (int64_t label = 0; label < std::ssize(counts_); ++label) labels.insert(labels.end(), counts_[label], label);
  return labels;
}

std::string Listing::path(size_t index) const {
  const std::string& name = names_.at(index);
  return std::prev(std::ranges::upper_bound(folders_, index, {}, &Folder::first))->path + '/' + name;
}

const ImageColumns& Listing::images() {
  if (images_) return *images_;
  ImageColumns& columns = images_.emplace();
  const size_t stride = (names_.size() + kMostRead - 1) / kMostRead;
  ImageHeader image{1, 1, "RGB"};
  bool has_fault = false;
  for (size_t index = 0; index < names_.size(); ++index) {
    ImageColumns::Status status = ImageColumns::Sound;
    if (index % stride == 0) {
      ++columns.read;
      try {
        Reader file(root_ + '/' + path(index));
        image = read_image_header(file, false);
      } catch (const ir::InputError&) {
        status = std::exchange(has_fault, true) ? ImageColumns::LaterFault : ImageColumns::FirstFault;
      }
    }
    if (status == ImageColumns::FirstFault) columns.first_fault = index;
    const int64_t mode = std::ranges::find(columns.mode_names, image.mode) - columns.mode_names.begin();
    if (mode == std::ssize(columns.mode_names)) columns.mode_names.push_back(image.mode);
    columns.modes.push_back(mode);
    columns.widths.push_back(image.width);
    columns.heights.push_back(image.height);
    columns.statuses.push_back(status);
  }
  return columns;
}

}  // namespace shapeproof::data
