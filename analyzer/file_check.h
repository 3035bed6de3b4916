#pragma once

#include "diagnose.h"

namespace shapeproof {

/// The check of one file, whatever its kind. Each stage runs when it is first needed, and may throw ir::InputError.
class FileCheck {
 public:
  /// A file that was not named, but met in a folder, is left alone unless it is plainly for us.
  FileCheck(Files files, std::filesystem::path path, Declarations declared, bool is_named);

  const std::filesystem::path& path() const { return path_; }
  const Files& files() const { return files_; }
  const Declarations& declared() const { return declared_; }

  /// Null for a file with no sizes to analyse.
  const Subject* subject() const { return subject_ ? &*subject_ : nullptr; }
  /// Only with a subject.
  Analysis& analysis();

  FileReport report(Edits edits);

 private:
  FileReport check_pins() const;

  Files files_;
  std::filesystem::path path_;
  Declarations declared_;
  bool is_named_;
  std::optional<Subject> subject_;
  std::unique_ptr<Analysis> analysis_;
};

/// Whether a folder walk should take a look at the file.
bool has_checkable_name(const std::filesystem::path& path);

/// What to tell the user of an exception that ended the work on a file.
std::string cause_of(const std::exception& error);

FileReport unreadable(const std::filesystem::path& path, std::string cause);
FileReport skipped(const std::filesystem::path& path, std::string reason);

}  // namespace shapeproof
