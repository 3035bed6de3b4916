// Launch commands: from the words that start a job to its script, arguments and environment. Nothing is run.
#pragma once

#include <optional>

#include "shapeproof/frontends/files.h"

namespace shapeproof::launch {

/// Where a word is written. It has no path on our own command line.
struct Place {
  std::string path{};
  size_t line = 0;
  size_t column = 0;      ///< In bytes, from 1.
  size_t end_column = 0;  ///< Just past the word. 0 if it spans lines.

  bool operator==(const Place&) const = default;
};

/// As the program gets it, apart from each `{dim}`.
struct Word {
  std::string text;
  Place place{};  ///< If it is just a shell variable, that of the variable's value.

  bool operator==(const Word&) const = default;
};

using Words = std::vector<Word>;
using Settings = std::map<std::string, std::string>;

/// One start of a Python program.
struct Command {
  Words words;                     ///< All of them, from the assignments on.
  size_t first_argument = 0;       ///< The index of the word after the script or the module.
  std::filesystem::path folder{};  ///< Where it starts. All paths are spelled from our own current folder.
  std::filesystem::path script{};
  std::string module{};  ///< After `-m`.
  std::string python{};  ///< The word that names Python or its launcher, such as `.venv/bin/python`.
  Settings environment{};
  /// Empty, `torchrun`, `torch.distributed.launch`, `accelerate` or `deepspeed`.
  std::string launcher{};
  /// By their long names, such as `nproc_per_node`. A flag's value is empty.
  Settings launcher_options{};
  /// What its shell script runs before it, and which may make files.
  std::vector<std::vector<std::string>> earlier{};
  /// Why it cannot be followed, such as a word that another command's output fills in.
  std::string obstacle{};

  /// Those that Python looks in first: the script's or the current one, and `PYTHONPATH`.
  std::vector<std::filesystem::path> import_folders() const;
  std::vector<std::string> texts() const;
  bool operator==(const Command&) const = default;
};

/// Splits one command as a shell does. `start` is where the text begins. Throws ir::InputError.
Words words_of(std::string_view text, const Place& start = {});

/// Whether a command that we may follow can start with this word. No file that we check has such a name.
bool is_command(std::string_view word);

/// The Python programs that these words start in a folder: one, or those of a shell script. Throws ir::InputError.
std::vector<Command> commands_of(const Files& files, const Words& words, const std::filesystem::path& folder = {});

/// The words as one would type them.
std::string spelled(const std::vector<std::string>& words);

/// The name of the ir::Cause that the values made from a word carry.
inline std::string cause_of_word(size_t index) { return "word " + std::to_string(index); }

}  // namespace shapeproof::launch
