#include "child.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

namespace shapeproof {
namespace {

constexpr std::chrono::microseconds kFirstPause{200};
constexpr std::chrono::microseconds kLongestPause{5000};

/// Files without a name, unlike pipes, never fill up and block.
struct Closer {
  void operator()(FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using Stream = std::unique_ptr<FILE, Closer>;

std::string contents_of(const Stream& stream, const ChildLimits& limits) {
  std::string text(std::min<size_t>(lseek(fileno(stream.get()), 0, SEEK_END), limits.output_bytes), '\0');
  text.resize(static_cast<size_t>(std::max<ssize_t>(pread(fileno(stream.get()), text.data(), text.size(), 0), 0)));
  return text;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

int64_t resident_megabytes(pid_t child) {
  int64_t pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", child)) >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE) >> 20;
}

/// Gives the limit for which the child was killed, if it was.
std::string wait_for(pid_t child, const ChildLimits& limits, int& status) {
  const auto deadline = std::chrono::steady_clock::now() + limits.time;
  for (auto pause = kFirstPause; waitpid(child, &status, WNOHANG) == 0; pause = std::min(2 * pause, kLongestPause)) {
    const bool is_late = std::chrono::steady_clock::now() > deadline;
    if (is_late || resident_megabytes(child) > limits.megabytes) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return is_late ? fmt::format("took more than {} s", std::chrono::duration<double>(limits.time).count())
                     : fmt::format("used more than {} MB of memory", limits.megabytes);
    }
    std::this_thread::sleep_for(pause);
  }
  return WIFSIGNALED(status) ? fmt::format("crashed ({})", strsignal(WTERMSIG(status))) : "";
}

}  // namespace

std::optional<std::filesystem::path> find_on_path(const std::filesystem::path& name) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable ? variable : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path file = folder / name;
    if (std::error_code ignored;
        file.is_absolute() && is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0)
      return file;
  }
  return std::nullopt;
}

ChildResult run_child(const std::filesystem::path& program, std::vector<std::string> arguments,
                      const std::string& input, const ChildLimits& limits, std::vector<std::string> variables) {
  const std::array streams{Stream(std::tmpfile()), Stream(std::tmpfile()), Stream(std::tmpfile())};
  if (!streams[0] || !streams[1] || !streams[2] ||
      pwrite(fileno(streams[0].get()), input.data(), input.size(), 0) != std::ssize(input))
    return {fmt::format("could not get its input: {}", std::strerror(errno))};

  arguments.insert(arguments.begin(), program);
  // Of two entries with one name, the first counts.
  for (char** inherited = environ; *inherited; ++inherited) variables.emplace_back(*inherited);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < 3; ++target)
    posix_spawn_file_actions_adddup2(&actions, fileno(streams.at(target).get()), target);
  pid_t child = 0;
  const std::optional<std::filesystem::path> file = program.has_parent_path() ? program : find_on_path(program);
  const int error = file ? posix_spawn(&child, file->c_str(), &actions, nullptr, pointers_to(arguments).data(),
                                       pointers_to(variables).data())
                         : ENOENT;
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {fmt::format("could not be started: {}", std::strerror(error))};

  int status = 0;
  std::string trouble = wait_for(child, limits, status);
  return {std::move(trouble), WEXITSTATUS(status), contents_of(streams[1], limits), contents_of(streams[2], limits)};
}

}  // namespace shapeproof
