// `check --base`: what a change did to one file.
#pragma once

#include "novelty.h"
#include "revision.h"

namespace shapeproof {

class Change {
 public:
  Change(Revision base, Declarations flags);

  /// As given, but keeping private what was so on the base.
  const Declarations& flags() const { return flags_; }
  /// The places that may differ from the base.
  const std::vector<std::filesystem::path>& places() const { return base_.changes(); }

  /// The new findings, each on the changed line that is to blame. Nothing if the change does not reach the file.
  /// `now` must read through watched files. May throw ir::InputError.
  std::optional<FileReport> report(FileCheck& now, Edits edits) const;

  /// Whether the file or something that it read has changed.
  bool reaches(const std::filesystem::path& path, const Files& watched) const {
    return !changes_for(path, watched).empty();
  }
  bool touches(const std::filesystem::path& file) const;

 private:
  FileCheck open(const Files& files, const std::filesystem::path& path) const;
  std::vector<std::filesystem::path> changes_for(const std::filesystem::path& path, const Files& watched) const;
  /// Nothing if the base did not check the file. May throw ir::InputError.
  std::optional<FileCheck> on_base(const std::filesystem::path& path) const;
  std::vector<Hunk> hunks_for(const FileCheck& check) const;

  Revision base_;
  Declarations flags_;
};

}  // namespace shapeproof
