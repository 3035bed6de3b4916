// Follows shell scripts as far as the Python programs that they start.
#pragma once

#include <span>

#include "expansion.h"

namespace shapeproof::launch {

class Shell {
 public:
  Shell(const Files& files, std::filesystem::path folder) : files_(files), scope_{.folder = std::move(folder)} {}

  /// One command, with any assignments before it. Throws ir::InputError.
  void start(const Words& words);
  std::vector<Command> commands() && { return std::move(commands_); }

  /// Whether this word only sets the stage for the command after it, as `nohup` does.
  static bool is_wrapper(std::string_view word);
  static bool is_shell(std::string_view word);

 private:
  /// Whether a command succeeds. Nothing if that is not known.
  using Outcome = std::optional<bool>;
  using Line = std::span<const Expanded>;

  Outcome run(const Statement& statement);
  Outcome run_apart(const Statement& statement);
  void run_perhaps(const Statement& statement, const Statement& condition);
  Outcome run_if(std::span<const Statement> parts);
  Outcome run_for(const Statement& loop);
  Outcome run_simple(const Statement& line);
  Outcome run_line(Line line);
  Outcome run_builtin(Line line);
  void run_script(Line line);
  void assign(const Spelling& spelling);
  void set(const std::string& name, Fields items);
  bool start_python(Line line, size_t first);

  const Files& files_;
  Scope scope_;
  Allowance allowance_;
  std::vector<Command> commands_;
  std::vector<std::vector<std::string>> earlier_;
  std::string doubt_;  // Why what is being run may not be.
  size_t depth_ = 0;
  bool has_exited_ = false;
};

}  // namespace shapeproof::launch
