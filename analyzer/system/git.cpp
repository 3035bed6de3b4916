#include "git.h"

#include "child.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {

std::string run_git(const std::filesystem::path& root, std::vector<std::string> arguments, const std::string& input,
                    const std::vector<std::string>& variables) {
  arguments.insert(arguments.begin(), {"-C", root, "--no-optional-locks", "--literal-pathspecs", "-c",
                                       "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"});
  ChildResult git = run_child("git", std::move(arguments), input, {.output_bytes = size_t{2} << 30}, variables);
  if (!git.trouble.empty()) throw ir::InputError("git " + git.trouble);
  // Status 1 is an answer, such as "they differ" or "there is none".
  if (git.status > 1) throw ir::InputError("git says: " + git.errors.substr(0, git.errors.find('\n')));
  return std::move(git.output);
}

}  // namespace shapeproof
