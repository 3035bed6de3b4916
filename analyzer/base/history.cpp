#include "history.h"

#include <fmt/format.h>

#include "../system/git.h"
#include "shapeproof/frontends/split.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

std::string first_line(std::string_view text) { return std::string(config::line_of(text, 1)); }

/// The command that gets a missing revision, with its history.
std::string fetch_command(const std::string& ref, bool is_shallow) {
  std::string fetch = is_shallow ? "git fetch --unshallow" : "git fetch";
  if (ref.starts_with("HEAD")) return fetch;
  const std::string branch = ref.starts_with("origin/") ? ref.substr(ref.find('/') + 1) : ref;
  const bool is_commit = ref.size() >= 7 && ref.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (is_commit) return fmt::format("{} origin {}", fetch, ref);
  return fmt::format("{} origin {}:{}", fetch, branch, branch == ref ? ref : "refs/remotes/" + ref);
}

}  // namespace

std::vector<std::string> options_against_filters(const fs::path& root) {
  const std::string keys =
      run_git(root, {"config", "--null", "--name-only", "--get-regexp", R"(^filter\..*\.(clean|process|required)$)"});
  std::vector<std::string> options;
  for (const std::string& key : split<std::string>(keys, '\0')) {
    if (key.find('=') != std::string::npos) throw ir::InputError("git's setting " + key + " cannot be turned off");
    if (!key.empty()) options.insert(options.end(), {"-c", key + "="});
  }
  return options;
}

std::string merge_base(const fs::path& root, const std::string& ref) {
  const std::string commit =
      first_line(run_git(root, {"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"}));
  std::vector<std::string> question{"merge-base", commit, "HEAD"};
  // During a merge, the work tree already has what the other side brings.
  if (!run_git(root, {"rev-parse", "--verify", "--quiet", "MERGE_HEAD"}).empty()) question.emplace_back("MERGE_HEAD");
  const std::string base = commit.empty() ? "" : first_line(run_git(root, question));
  if (!base.empty()) return base;
  if (run_git(root, {"rev-parse", "--is-shallow-repository"}).starts_with("true"))
    throw ir::InputError(
        fmt::format("this clone is shallow, and lacks the base; run `{}`, or clone with `fetch-depth: 0` on GitHub "
                    "or `GIT_DEPTH: 0` on GitLab",
                    fetch_command(commit.empty() ? ref : "HEAD", true)));
  if (!commit.empty()) throw ir::InputError("it shares no history with HEAD");
  throw ir::InputError(
      fmt::format("there is no such revision here; if origin has it, run `{}`", fetch_command(ref, false)));
}

Bytes read_blob(const fs::path& root, const std::string& id) {
  std::string blob = run_git(root, {"cat-file", "blob", id});
  constexpr std::string_view kField = "\noid sha256:";
  constexpr size_t kDigits = 64;
  const size_t field = is_lfs_pointer(blob) ? blob.find(kField) : std::string::npos;
  const std::string hash = field != std::string::npos ? blob.substr(field + kField.size(), kDigits) : "";
  if (hash.size() != kDigits || hash.find_first_not_of("0123456789abcdef") != std::string::npos)
    return Bytes(std::move(blob));
  const fs::path object = root / first_line(run_git(root, {"rev-parse", "--git-common-dir"})) / "lfs" / "objects" /
                          hash.substr(0, 2) / hash.substr(2, 2) / hash;
  if (!Files().is_file(object))
    throw ir::InputError("its Git LFS object is not here; `git lfs fetch origin BASE` gets it");
  return Bytes::from_disk(object);
}

}  // namespace shapeproof
