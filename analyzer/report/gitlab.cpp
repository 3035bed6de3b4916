// A GitLab Code Quality report.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "json_text.h"
#include "review.h"

namespace shapeproof {
namespace {

/// FNV-1a. Reports of different builds are compared, which rules out std::hash.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

/// What makes a finding the same one on another branch, where its line and its numbers may differ.
std::string identity_of(const Annotation& annotation) {
  const Diagnostic& diagnostic = annotation.diagnostic;
  std::vector<std::string> keys;
  keys.reserve(diagnostic.related.size());
  for (const Related& related : diagnostic.related) keys.push_back(related.key);
  std::ranges::sort(keys);
  const Location& at = diagnostic.location;
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", diagnostic.rule, annotation.file, at.node, at.op, at.module,
                     fmt::join(keys, "\n"));
}

}  // namespace

std::string to_gitlab(const Review& review) {
  Json items = Json::array();
  std::map<std::string, int> repeats;
  for (const Annotation& annotation : review.annotations) {
    const Diagnostic& diagnostic = annotation.diagnostic;
    // GitLab shows one line, and does not show `check_name`.
    const std::string description = diagnostic.rule + ": " + message_of(annotation, " | ");
    const std::string identity = identity_of(annotation);
    items.push_back(
        {{"description", description},
         {"check_name", diagnostic.rule},
         {"fingerprint", fmt::format("{:016x}", stable_hash(fmt::format("{}\n{}", identity, repeats[identity]++)))},
         {"severity", std::array{"critical", "minor", "info"}.at(static_cast<size_t>(diagnostic.severity))},
         {"location",
          {{"path", diagnostic.location.path},
           {"lines", {{"begin", std::max<size_t>(diagnostic.location.line, 1)}}}}}});
  }
  return json_text(items);
}

}  // namespace shapeproof
