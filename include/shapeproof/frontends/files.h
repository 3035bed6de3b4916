// The front ends' only way to a file, so that they can be shown an editor's buffers or an earlier revision.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "shapeproof/frontends/bounds.h"

namespace shapeproof {

/// The content of a file. A large one is mapped, so what is not looked at is never read.
class Bytes {
 public:
  explicit Bytes(std::string bytes);
  /// Throws ir::InputError.
  static Bytes from_disk(const std::filesystem::path& path);

  std::string_view view() const { return view_; }

 private:
  Bytes(std::shared_ptr<const void> owner, std::string_view view) : owner_(std::move(owner)), view_(view) {}

  std::shared_ptr<const void> owner_;
  std::string_view view_;
};

/// Whether these are the few lines that Git LFS leaves in place of a file.
inline bool is_lfs_pointer(std::string_view bytes) { return bytes.starts_with("version https://git-lfs"); }

/// The disk, with other content in place of some files. Cheap to copy.
class Files {
 public:
  /// Empty for a file, or a whole folder, that is to be absent. May throw ir::InputError.
  using Loader = std::function<Bytes()>;
  /// By config::place_of().
  using StandIns = std::map<std::filesystem::path, Loader>;

  Files with(StandIns stand_ins) const;
  Files with_text(const std::filesystem::path& path, std::string text) const;
  bool has_stand_in(const std::filesystem::path& path) const { return stand_in(path) != nullptr; }
  /// Null if the disk decides everything. Copies share it, so its address tells one view from another.
  const std::shared_ptr<const StandIns>& stand_ins() const { return stand_ins_; }

  /// The same files, of which those on the disk can be read only if the bounds admit them.
  Files within(config::Bounds bounds) const;
  /// The same files, for a reader that takes sizes from them and repeats none of their text. It may read private ones.
  Files for_sizes() const;
  /// The same files as a checked program may open them: for sizes, and with all that git does not track private.
  Files for_program() const;
  /// What privacy lets be taken from a file.
  config::Access access(const std::filesystem::path& path) const;
  /// Why the bounds keep a file from being read, as "it ...". Empty if they do not. This says nothing about the file.
  std::string refusal(const std::filesystem::path& path) const;
  /// Where the paths that a file names may lead: into these bounds, and in any case into its own project.
  config::Bounds bounds_for(const std::filesystem::path& file) const;

  /// The same files, noting each path that is asked about, through copies too.
  Files watched() const;
  /// Whether a change at or under this place could alter an answer given since watched().
  bool depends_on(const std::filesystem::path& place) const;
  /// The places that were asked about since watched(), whether or not anything is there.
  const std::set<std::filesystem::path>& consulted() const { return logs_.back()->consulted; }
  /// Those of them whose content was asked for, as they were spelled.
  const std::set<std::filesystem::path>& opened() const { return logs_.back()->opened; }
  /// Whether this file was opened since watched() by a reader that may repeat its text.
  bool was_read_as_text(const std::filesystem::path& place) const { return logs_.back()->texts.contains(place); }

  bool is_file(const std::filesystem::path& path) const;
  bool is_folder(const std::filesystem::path& path) const;
  /// Whether the revision that these files are compared with has this file. False if there is none.
  bool was_file(const std::filesystem::path& path) const {
    return bounds_ && bounds_->base_has && bounds_->base_has(path);
  }
  /// The files, and the folders, directly in a folder, in the order of their names.
  std::vector<std::filesystem::path> list(const std::filesystem::path& folder) const;
  std::vector<std::filesystem::path> list_folders(const std::filesystem::path& folder) const;

  /// Whether bytes() would give a file of the disk, of which a reader may then take only parts.
  bool is_on_disk(const std::filesystem::path& path) const;

  /// These two throw ir::InputError.
  Bytes bytes(const std::filesystem::path& path) const;
  /// As decode_text() gives it.
  std::string text(const std::filesystem::path& path) const;

 private:
  struct Log {
    std::set<std::filesystem::path> consulted;
    std::set<std::filesystem::path> opened;
    std::set<std::filesystem::path> texts;
  };

  void note_opened(const std::filesystem::path& path) const;
  /// Null if the disk decides.
  const Loader* stand_in(const std::filesystem::path& path) const;
  std::vector<std::filesystem::path> stand_ins_under(const std::filesystem::path& folder) const;
  std::set<std::filesystem::path> entries_of(const std::filesystem::path& folder) const;

  std::shared_ptr<const StandIns> stand_ins_;
  std::shared_ptr<const config::Bounds> bounds_;
  config::Access needed_ = config::Access::Text;
  std::vector<std::shared_ptr<Log>> logs_;
};

}  // namespace shapeproof
