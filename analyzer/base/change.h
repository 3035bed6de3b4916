// `check --base`: what a change did to one file or job.
#pragma once

#include "../inputs/selection.h"
#include "novelty.h"
#include "revision.h"

namespace shapeproof {

/// Jobs may share it between threads.
class Change {
 public:
  /// `typed` is the launch command on our own command line, if there is one.
  Change(Revision base, Declarations flags, launch::Words typed);

  /// As given, but keeping private what was so on the base.
  const Declarations& flags() const { return flags_; }
  const Revision& base() const { return base_; }
  /// The places that may differ from the base.
  const std::vector<std::filesystem::path>& places() const { return base_.changes(); }
  /// What that command starts, with the same privacy. Throws ir::InputError.
  std::vector<launch::Command> typed_commands(const Files& files) const;

  /// The new findings, each on the changed line that is to blame. Nothing if the change does not reach the file.
  /// `now` must read through watched files. May throw ir::InputError.
  std::optional<FileReport> report(const SelectedFile& file, FileCheck& now, Edits edits) const;

  /// Whether the file or something that it read has changed, or what is declared for a job.
  bool reaches(const SelectedFile& file, const Files& watched) const { return !changes_for(file, watched).empty(); }
  bool touches(const std::filesystem::path& file) const;

 private:
  Declarations declared_in(const Files& files, const SelectedFile& file) const;
  FileCheck open(const Files& files, const SelectedFile& file) const;
  /// The jobs that come from the same command or project as this one. None if they cannot be listed.
  std::vector<SelectedFile> jobs_beside(const Files& files, const SelectedFile& job) const;
  /// The same file or job in other files, where its path is `path`. Nothing if they lack the job.
  std::optional<SelectedFile> found_in(const Files& files, const SelectedFile& file,
                                       const std::filesystem::path& path) const;
  /// Nothing if the base did not check it. These two may throw ir::InputError.
  std::optional<SelectedFile> former(const SelectedFile& file) const;
  std::optional<FileCheck> on_base(const SelectedFile& file) const;
  bool is_declared_as_on_base(const SelectedFile& job) const;

  std::vector<std::filesystem::path> changes_for(const SelectedFile& file, const Files& watched) const;
  std::vector<Hunk> hunks_for(const SelectedFile& file, const FileCheck& check) const;

  Revision base_;
  Declarations flags_;
  launch::Words typed_;
};

}  // namespace shapeproof
