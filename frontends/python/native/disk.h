// What a checked program sees of the disk: the project, read-only. models/_filesystem.py keeps its writes.
#pragma once

#include "secrets.h"
#include "shapeproof/frontends/ignore.h"
#include "shapeproof/frontends/listing.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::python {

/// Shared by all cases of one job. Paths are absolute, and nothing outside the project is told from anything else.
class Disk {
 public:
  enum class Entry : uint8_t { File, Folder, Missing, Unseen };

  Disk(const pipeline::Job& job, const Sources& sources);

  /// The folder that the program is started in.
  std::filesystem::path start() const;
  /// Without `.` and `..`, and with the links that stay in the project followed, or all but the last name.
  std::filesystem::path resolve(const std::filesystem::path& path, bool follows_last) const;
  /// It also sees what an installed library has, though that is neither listed nor read.
  Entry entry_at(const std::filesystem::path& path) const;
  /// Without git or a project file, a script's project may well begin above it, as with `scripts/` and `models/`. So a
  /// session may take sizes from a graph in a folder beside the script's.
  bool is_graph_next_door(const std::filesystem::path& path) const;
  bool is_ignored(const std::filesystem::path& path) const;
  /// The folder of a model in this machine's Hugging Face cache, which is seen from now on.
  std::optional<std::filesystem::path> open_snapshot(std::string_view model, std::string_view revision);
  /// Null for a folder outside the project.
  const std::vector<std::string>* names_in(const std::filesystem::path& folder);
  /// The number of a listing of a folder's classes. Nothing if it cannot be made straight from the disk.
  std::optional<size_t> list_classes(const std::string& root, const std::vector<std::string>& classes,
                                     const std::vector<std::string>& endings);
  data::Listing& listing(size_t number) { return class_listings_.at(number); }
  bool is_private(const std::filesystem::path& file) const { return files_.access(file) != config::Access::Text; }

  /// Whether Git LFS has left a pointer in its place. This and the next two throw ir::InputError.
  bool is_pointer(const std::filesystem::path& file) const;
  /// For a reader that gives the program only sizes.
  shapeproof::Bytes for_sizes(const std::filesystem::path& file);
  /// For the program itself.
  shapeproof::Bytes content(const std::filesystem::path& file, ir::Builder& builder);
  /// The public file with this text that the program has read last, as a report names it. Empty if there is none.
  std::string origin_of(std::string_view text) const;

  /// The dims that stand for absent data, and are not declared.
  std::set<std::string>& open_sizes() { return open_sizes_; }
  Secrets& secrets() { return secrets_; }

 private:
  const Sources& sources_;
  Files files_;
  config::Bounds bounds_;
  std::filesystem::path script_;
  std::filesystem::path start_;
  config::Ignores ignores_;
  Secrets secrets_;
  std::optional<std::pair<std::filesystem::path, shapeproof::Bytes>> last_;  // a file may be read in many parts
  std::map<std::filesystem::path, std::vector<std::string>> listings_;
  std::map<std::tuple<std::string, std::vector<std::string>, std::vector<std::string>>, std::optional<size_t>>
      listing_numbers_;
  std::set<std::string> open_sizes_;
  std::deque<data::Listing> class_listings_;
  std::deque<std::pair<std::filesystem::path, size_t>> recent_texts_;  // with their sizes in bytes
};

/// As a report names a file.
std::string shown_path(const std::filesystem::path& path);

}  // namespace shapeproof::python
