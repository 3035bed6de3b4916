#pragma once

#include "../inputs/declarations.h"
#include "diagnose.h"

namespace shapeproof {

/// One file on its way through the stages, whatever its kind. Each runs when it is first needed, since `--base` may
/// stop after any of them, and may throw ir::InputError.
class FileCheck {
 public:
  /// A file that was not named, but met in a folder, is left alone unless it is plainly for us.
  FileCheck(Files files, std::filesystem::path path, Declarations declared, bool is_named);

  const std::filesystem::path& path() const { return path_; }
  const Files& files() const { return files_; }
  const Declarations& declared() const { return declared_; }

  /// Null for a file with no sizes to analyse.
  const Input* input() const { return input_ ? &*input_ : nullptr; }
  /// Only with an input.
  Analysis& analysis();

  FileReport report(Edits edits);

 private:
  FileReport check_pins() const;

  Files files_;
  std::filesystem::path path_;
  Declarations declared_;
  bool is_named_;
  std::optional<Input> input_;
  std::unique_ptr<Analysis> analysis_;
};

}  // namespace shapeproof
