// Reports as a code host wants them: one list of findings, each at a line of a file in the repository.
#pragma once

#include "details.h"

namespace shapeproof {

struct Annotation {
  Diagnostic diagnostic;  ///< Its location always has a path. A graph's has no line.
  std::vector<std::string> details;
  size_t file;  ///< Among the review's: the one that was checked, which may only include the one that is pointed at.
  /// The same on another branch, where the finding's line and its numbers may differ.
  std::string fingerprint{};
};

struct Review {
  /// Stands for a rule in the annotation of a file that could not be read.
  static constexpr std::string_view kUnreadable = "unreadable";

  std::vector<FileReport> files;
  std::vector<Annotation> annotations;  ///< The worst first, since hosts show only so many.
};

/// Paths become relative to the repository's root, or to the current folder if there is none, with links resolved.
/// Those that lie outside it become absolute.
Review review_of(std::vector<FileReport> reports);

/// What was checked, unless that is just the file that a finding is in: "job" and its command, or "checking" and a
/// path.
std::optional<Detail> subject_of(const Diagnostic& diagnostic, const FileReport& report);
/// The message and the details, a line each. Long lines are cut, so that none crowds out the fix.
std::string message_of(const Annotation& annotation, std::string_view separator);
/// "1 error, 2 warnings", or "no findings".
std::string findings_text(const Review& review);
/// The verdicts, and what was left out or fixed, over all the files. These clauses hold no text of the user's.
std::vector<std::string> remarks_on(const Review& review);

std::string to_github(const Review& review);
std::string to_gitlab(const Review& review);
std::string to_markdown(const Review& review);
std::string to_sarif(const Review& review);

}  // namespace shapeproof
