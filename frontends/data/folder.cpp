// Datasets with a file for each sample. Entries are taken as the disk lists them, so none is kept in memory.
#include <dirent.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "shapeproof/frontends/paths.h"
#include "survey.h"

namespace shapeproof::data {
namespace {

namespace fs = std::filesystem;

int64_t image_property(const ImageHeader& image, std::string_view property) {
  if (property == "channels") return image.channels();
  if (property == "plain") return image.is_plain();
  if (property == "deep") return image.is_deep();
  const bool is_swapped = image.is_sideways && property.starts_with("upright_");
  return property.ends_with("height") != is_swapped ? image.height : image.width;
}

template <class Property>
Table::Row row_of(const Request& request, const Property& property) {
  Table::Row row;
  row.reserve(request.columns.size());
  for (const Column& column : request.columns) row.push_back(property(column.property));
  return row;
}

void add_tensor_file(Survey& survey, const std::string& path) {
  try {
    const TensorFile file =
        read_tensor_file(survey.may_be_replaced(path) ? survey.files().bytes(path) : Bytes::from_disk(path));
    if (file.empty()) throw ir::InputError("it holds no tensor");
    const bool shows_keys = !file.rbegin()->first.empty() && survey.files().access(path) == config::Access::Text;
    for (const auto& entry : file) {
      survey.add(shows_keys ? path + "[" + entry.first + "]" : path, [&] {
        return row_of(survey.request(), [&](std::string_view name) { return property_of(entry.second, name); });
      });
    }
  } catch (const ir::InputError& error) {
    survey.add_failure(path, error);
  }
}

void add_file(Survey& survey, const std::string& path) {
  const Request& request = survey.request();
  if (request.kind == Kind::Tensors) return add_tensor_file(survey, path);
  survey.add(path, [&] {
    Reader file = survey.open(path);
    if (request.kind == Kind::Audio) {
      const AudioHeader audio = read_audio_header(file);
      return row_of(request, [&](std::string_view name) { return property_of(audio, name, request.rate); });
    }
    const auto is_upright = [](const Column& column) { return column.property.starts_with("upright_"); };
    const ImageHeader image = read_image_header(file, std::ranges::any_of(request.columns, is_upright));
    return row_of(request, [&](std::string_view name) { return image_property(image, name); });
  });
}

class FolderWalk {
 public:
  explicit FolderWalk(Survey& survey) : survey_(survey) {}

  void enter(const std::string& folder) {
    fs::path real = config::real_path(folder);
    if (real.empty()) return add_unread(folder, "its real path cannot be resolved");
    if (!entered_.insert(real).second) return note_content(folder);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    if (!listing) return add_unread(folder, std::string("cannot list it: ") + std::strerror(errno));
    if (ancestors_.size() == 1 && needs_classes()) empty_classes_.insert(folder + '/');
    ancestors_.push_back(std::move(real));
    const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
    for (errno = 0; const dirent* entry = readdir(listing.get()); errno = 0) {
      const std::string_view name = entry->d_name;
      if (name != "." && name != ".." && name != ".git") visit(prefix + entry->d_name, entry->d_type);
    }
    if (errno != 0) add_unread(prefix, std::string("cannot list it: ") + std::strerror(errno));
    ancestors_.pop_back();
  }

  /// An earlier revision may have files that the disk no longer has.
  void add_vanished(const std::string& folder) {
    const auto& stand_ins = survey_.files().stand_ins();
    if (!stand_ins) return;
    const fs::path real = config::real_path(folder);
    for (const auto& [place, loader] : *stand_ins) {
      std::error_code ignored;
      if (!loader || !config::is_within(place, real) || fs::exists(place, ignored)) continue;
      const fs::path inside = place.lexically_relative(real);
      if (is_sample(place.native(), inside.has_parent_path())) add(folder / inside);
    }
  }

  /// Without any image, the dataset is merely absent.
  void check_classes(const std::string& root) {
    if (!has_content_ && !has_stray_image_) return;
    if (!has_content_ && empty_classes_.empty())
      survey_.add_failure(root, Refused("ImageFolder needs a subfolder for each class, and it has none"));
    for (const std::string& folder : empty_classes_)
      survey_.add_failure(folder, Refused("ImageFolder takes it for a class, and finds no image in it"));
  }

 private:
  bool needs_classes() const {
    return survey_.request().kind == Kind::ClassFolders && !survey_.request().is_any_layout;
  }

  /// There is a sample at this path, or there may be some under it.
  void note_content(const std::string& path) {
    has_content_ = true;
    // No class lies inside another, so only the last one before the path can hold it.
    const auto after = empty_classes_.upper_bound(path);
    if (after != empty_classes_.begin() && path.starts_with(*std::prev(after))) empty_classes_.erase(std::prev(after));
  }

  void add(const std::string& path) {
    note_content(path);
    add_file(survey_, path);
  }

  void add_unread(const std::string& path, std::string_view reason) {
    note_content(path);
    survey_.add_unread(path, reason);
  }

  bool is_sample(std::string_view path, bool is_in_subfolder) const {
    return has_name_for(survey_.request().kind, path) && (is_in_subfolder || !needs_classes());
  }

  void visit(const std::string& path, unsigned char type) {
    std::error_code ignored;
    const bool may_be_link = type == DT_LNK || type == DT_UNKNOWN;
    // This comes first, since whether the target is a folder tells that it exists.
    if (may_be_link && is_off_limits(survey_.reach(), path, ancestors_.back())) return add_unread(path, kOffLimits);
    const bool is_folder = type == DT_DIR || (may_be_link && fs::is_directory(path, ignored));
    if (may_be_link && !is_folder && is_sample(path, true) && survey_.files().access(path) == config::Access::Nothing)
      return add_unread(path, "it leads to a hidden file, which may hold secrets");
    if (!is_folder && !is_sample(path, ancestors_.size() > 1)) {
      has_stray_image_ = has_stray_image_ || is_sample(path, true);
      return;
    }
    if (survey_.may_be_replaced(path) && !survey_.files().is_file(path) && !survey_.files().is_folder(path)) return;
    is_folder ? enter(path) : add(path);
  }

  Survey& survey_;
  std::vector<fs::path> ancestors_;      // real paths
  std::set<fs::path> entered_;           // links may lead in a circle, or to one folder in countless ways
  std::set<std::string> empty_classes_;  // so far; each ends with a slash
  bool has_content_ = false;
  bool has_stray_image_ = false;  // outside every class
};

}  // namespace

void survey_files(Survey& survey, const std::string& source) {
  if (!survey.files().is_folder(source)) return add_file(survey, source);
  FolderWalk walk(survey);
  if (std::error_code ignored; fs::is_directory(source, ignored)) walk.enter(source);
  walk.add_vanished(source);
  walk.check_classes(source);
}

}  // namespace shapeproof::data
