#include "review.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "phrases.h"
#include "printable.h"
#include "repeats.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxLineLength = 1000;

fs::path spelled_out(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path, ignored).lexically_normal();
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? spelled_out(path) : real;
}

bool holds(const fs::path& folder, const fs::path& path) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

/// `.git` is a file in a linked work tree or a submodule.
std::optional<fs::path> repository_of(fs::path path) {
  for (std::error_code ignored;; path = path.parent_path()) {
    if (fs::exists(path / ".git", ignored)) return path;
    if (!path.has_relative_path()) return std::nullopt;
  }
}

/// The current folder's repository comes first, so that a file of a submodule keeps the submodule's folder.
fs::path root_for(const fs::path& file) {
  const fs::path here = resolved(".");
  const std::optional<fs::path> ours = repository_of(here);
  if (ours && (holds(*ours, resolved(file)) || holds(*ours, spelled_out(file)))) return *ours;
  return repository_of(resolved(file)).value_or(ours.value_or(here));
}

std::string relative_to(const fs::path& root, const fs::path& path) {
  // A link that leads out of the repository is all that the host has of the file.
  for (const fs::path& full : {resolved(path), spelled_out(path)}) {
    if (holds(root, full)) return full.lexically_relative(root);
  }
  return resolved(path);
}

void move_to(const fs::path& root, FileReport& report) {
  // The sources of a built-in pipeline are not files, and those of a graph were on the exporter's machine.
  const bool has_own_code = report.pipeline.ends_with(".py") || report.pipeline == "--build";
  const auto move = [&](Location& location) {
    location.path = location.path.empty() ? report.path : relative_to(root, location.path);
    const size_t colon = location.source.rfind(':');
    if (has_own_code && colon != std::string::npos)
      location.source.replace(0, colon, relative_to(root, location.source.substr(0, colon)));
  };
  report.path = relative_to(root, report.path);
  if (report.pipeline.ends_with(".py")) report.pipeline = relative_to(root, report.pipeline);
  for (Diagnostic& diagnostic : report.diagnostics) {
    move(diagnostic.location);
    for (Related& related : diagnostic.related) move(related.location);
    for (Step& step : diagnostic.steps) move(step.location);
    std::ranges::for_each(diagnostic.stack, move);
  }
}

/// FNV-1a. Reports of different builds are compared, which rules out std::hash.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

/// A job's finding goes by its place in the code, so that it outlasts an edit to the command or to the list of jobs.
std::string identity_of(const Diagnostic& diagnostic, const FileReport& report) {
  const Location& at = diagnostic.location;
  if (!report.command.empty())
    return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", diagnostic.rule, at.path, at.op, at.module, diagnostic.layer,
                       gist_of(diagnostic.message));
  std::vector<std::string> keys;
  std::ranges::transform(diagnostic.related, std::back_inserter(keys), &Related::key);
  std::ranges::sort(keys);
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", diagnostic.rule, report.path, at.node, at.op, at.module,
                     fmt::join(keys, "\n"));
}

void add_fingerprints(Review& review) {
  std::map<std::string, int> counts;
  for (Annotation& annotation : review.annotations) {
    const std::string identity = identity_of(annotation.diagnostic, review.files[annotation.file]);
    annotation.fingerprint = fmt::format("{:016x}", stable_hash(fmt::format("{}\n{}", identity, counts[identity]++)));
  }
}

}  // namespace

std::optional<Detail> subject_of(const Diagnostic& diagnostic, const FileReport& report) {
  if (!report.command.empty()) return Detail{"job", title_of(report)};
  return diagnostic.location.path == report.path ? std::nullopt : std::optional(Detail{"checking", report.path});
}

Review review_of(std::vector<FileReport> reports) {
  Review review{std::move(reports), {}};
  if (review.files.empty()) return review;
  const fs::path root = root_for(review.files.front().path);
  for (size_t file = 0; file < review.files.size(); ++file) {
    FileReport& report = review.files[file];
    const auto add = [&](const Diagnostic& diagnostic) {
      std::vector<std::string> details = detail_lines(diagnostic, report);
      if (const std::optional<Detail> subject = subject_of(diagnostic, report)) {
        const auto is_of_others = [](const std::string& line) { return line.starts_with("also in: "); };
        details.insert(std::ranges::find_if(details, is_of_others),
                       fmt::format("{}: {}", subject->label, printable(subject->text)));
      }
      review.annotations.push_back({diagnostic, std::move(details), file});
    };
    move_to(root, report);
    if (report.verdict == Verdict::Unreadable)
      add({std::string(Review::kUnreadable), Severity::Error, report.error, {.path = report.path}});
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (!diagnostic.is_repeat) add(diagnostic);
    }
  }
  std::ranges::stable_sort(review.annotations, {}, [](const Annotation& one) { return one.diagnostic.severity; });
  add_fingerprints(review);
  return review;
}

std::string message_of(const Annotation& annotation, std::string_view separator) {
  std::string text = shortened(printable(annotation.diagnostic.message), kMaxLineLength);
  for (const std::string& line : annotation.details) text.append(separator).append(shortened(line, kMaxLineLength));
  return text;
}

std::string findings_text(const Review& review) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    const size_t count =
        std::ranges::count(review.annotations, severity, [](const Annotation& one) { return one.diagnostic.severity; });
    if (count > 0) parts.push_back(counted(count, name_of(severity)));
  }
  return parts.empty() ? "no findings" : fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> remarks_on(const Review& review) {
  FileReport all{"", Verdict::Skipped};
  size_t edits = 0;
  for (const FileReport& report : review.files) {
    all.on_base += report.on_base;
    all.suppressed += report.suppressed;
    edits += report.applied.size();
  }
  std::vector<std::string> remarks{totals_text(review.files)};
  if (std::string left_out = left_out_text(all); !left_out.empty()) remarks.push_back(std::move(left_out));
  if (edits > 0) remarks.push_back("--fix made " + counted(edits, "edit"));
  return remarks;
}

}  // namespace shapeproof
