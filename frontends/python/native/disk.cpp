#include "disk.h"

#include "shapeproof/frontends/paths.h"

namespace shapeproof::python {

namespace fs = std::filesystem;

std::string shown_path(const fs::path& path) {
  const fs::path here = config::real_path(".");
  return config::is_within(path, here) ? path.lexically_relative(here) : path;
}

Disk::Disk(const pipeline::Job& job, const Sources& sources)
    : sources_(sources),
      files_(job.files.for_program()),
      bounds_(job.files.bounds_for(job.path)),
      script_(job.path),
      start_(job.command && !job.command->folder.empty() ? job.command->folder : "."),
      ignores_(job.files),
      secrets_(sources) {}

fs::path Disk::start() const {
  const fs::path here = config::real_path(start_);
  return entry_at(here) == Entry::Folder ? here : config::real_path(script_.parent_path());
}

fs::path Disk::resolve(const fs::path& path, bool follows_last) const {
  const auto followed = [&](const fs::path& spelled) {
    if (!bounds_.contain(spelled)) return spelled;
    // Asking for it notes the links on the way, on which the answer depends.
    files_.has_stand_in(spelled);
    return config::real_path(spelled);
  };
  // The system never gets a `..`, with which it would tell whether a folder outside exists.
  fs::path place = "/";
  for (const fs::path& name : path.relative_path()) {
    if (name == "..") {
      place = followed(place).parent_path();
    } else if (!name.empty() && name != ".") {
      place /= name;
    }
  }
  return follows_last || !place.has_filename() ? followed(place) : followed(place.parent_path()) / place.filename();
}

Disk::Entry Disk::entry_at(const fs::path& path) const {
  const auto leads_to = [&folder = path](const fs::path& project) { return config::is_within(project, folder); };
  if (std::ranges::any_of(bounds_.checked, leads_to)) return Entry::Folder;
  // Programs find their root by it.
  if (path.filename() == ".git" && bounds_.contain(path.parent_path()))
    return config::git_root(path.parent_path()) == path.parent_path() ? Entry::Folder : Entry::Missing;
  if (!bounds_.contain(path) && !sources_.admitted(path)) return Entry::Unseen;
  if (files_.is_file(path)) return Entry::File;
  return files_.is_folder(path) ? Entry::Folder : Entry::Missing;
}

bool Disk::is_graph_next_door(const fs::path& path) const {
  const fs::path home = config::real_path(script_.parent_path());
  const bool has_known_end =
      config::git_root(home) || bounds_.checked.back() != home || files_.is_file(home / "shapeproof.yaml");
  const auto is_hidden = [](const fs::path& place) { return place.filename().native().starts_with('.'); };
  return !has_known_end && !bounds_.contain(path) && path.extension() == ".onnx" &&
         path.parent_path().parent_path() == home.parent_path() && !is_hidden(path) && !is_hidden(path.parent_path()) &&
         config::links_on(path).empty() && files_.is_file(path);
}

bool Disk::is_ignored(const fs::path& path) const {
  // A pattern that ends in a slash covers only a folder, and nothing is there to say that this is one.
  return ignores_.cover(path / "entry", bounds_.checked.front());
}

std::optional<fs::path> Disk::open_snapshot(std::string_view model, std::string_view revision) {
  std::optional<fs::path> folder = config::hub_snapshot(model, revision);
  if (!folder || bounds_.contain(*folder)) return folder;
  bounds_.allowed.push_back(*folder);
  if (const std::optional<fs::path> store = config::hub_store_for(*folder)) bounds_.allowed.push_back(*store);
  files_ = files_.within(bounds_).for_program();
  return folder;
}

const std::vector<std::string>* Disk::names_in(const fs::path& folder) {
  if (!bounds_.contain(folder)) return nullptr;
  const auto [listing, is_new] = listings_.try_emplace(folder);
  std::vector<std::string>& names = listing->second;
  if (!is_new) return &names;
  for (const std::vector<fs::path>& entries : {files_.list(folder), files_.list_folders(folder)}) {
    for (const fs::path& entry : entries) names.push_back(entry.filename());
  }
  std::ranges::sort(names);
  return &names;
}

std::optional<size_t> Disk::list_classes(const std::string& root, const std::vector<std::string>& classes,
                                         const std::vector<std::string>& endings) {
  const auto [entry, is_new] = listing_numbers_.try_emplace({root, classes, endings});
  // Asking for the folder makes a watched view depend on all of it.
  if (!is_new || !bounds_.contain(root) || !files_.is_folder(root)) return entry->second;
  const auto is_inside = [&](const auto& stand_in) { return config::is_within(stand_in.first, root); };
  if (files_.stand_ins() && std::ranges::any_of(*files_.stand_ins(), is_inside)) return std::nullopt;
  const auto may_follow = [&](const std::string& path) {
    return bounds_.contain(path) && (files_.is_folder(path) || files_.refusal(path).empty());
  };
  if (std::optional<data::Listing> listing = data::Listing::of(root, classes, endings, may_follow)) {
    entry->second = class_listings_.size();
    class_listings_.push_back(std::move(*listing));
  }
  return entry->second;
}

shapeproof::Bytes Disk::for_sizes(const fs::path& file) {
  if (!last_ || last_->first != file) last_ = {file, files_.bytes(file)};
  if (is_lfs_pointer(last_->second.view()))
    throw ir::InputError("it is a Git LFS pointer; `git lfs pull` gets the file");
  return last_->second;
}

bool Disk::is_pointer(const fs::path& file) const { return is_lfs_pointer(files_.bytes(file).view()); }

shapeproof::Bytes Disk::content(const fs::path& file, ir::Builder& builder) {
  constexpr size_t kRemembered = 8;
  shapeproof::Bytes bytes = for_sizes(file);
  if (is_private(file)) {
    secrets_.note_reading(shown_path(file), builder);
  } else if (recent_texts_.empty() || recent_texts_.front().first != file) {
    recent_texts_.emplace_front(file, bytes.view().size());
    recent_texts_.resize(std::min(recent_texts_.size(), kRemembered));
  }
  return bytes;
}

std::string Disk::origin_of(std::string_view text) const {
  for (const auto& [file, size] : recent_texts_) {
    // No encoding makes a text that much longer or shorter, and each line of a long file may be asked about.
    if (size > 4 * text.size() + 4 || text.size() > 2 * size) continue;
    try {
      if (files_.text(file) == text) return shown_path(file);
    } catch (const ir::InputError&) {
      continue;
    }
  }
  return "";
}

}  // namespace shapeproof::python
