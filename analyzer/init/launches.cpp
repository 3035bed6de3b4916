#include "launches.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "../inputs/listed_jobs.h"
#include "../project/walk.h"
#include "command_lines.h"
#include "models.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/split.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFound = 1000;
constexpr size_t kMaxTextSize = size_t{1} << 20;

bool is_readme(const fs::path& file) {
  std::string stem = file.stem();
  std::ranges::transform(stem, stem.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return stem == "readme";
}

bool is_makefile(const fs::path& file) { return file.filename() == "Makefile" || file.filename() == "makefile"; }

bool is_experiment(const fs::path& file) {
  return file.extension() == ".yaml" && std::ranges::count(file.parent_path(), "experiment") > 0;
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// Other names would need quotes in a shell or in an override.
bool is_plain_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) || std::ranges::count(std::string_view("_./-"), letter) > 0;
  };
  return std::ranges::all_of(word, is_plain) && !word.starts_with('-');
}

/// The file that a command names first, as `train.py` or `-m package.train`. Empty if it names none.
fs::path file_named_in(const std::string& command) {
  const std::vector<std::string_view> words = split(command, ' ');
  const auto is_file = [](std::string_view word) { return word.ends_with(".py") || word.ends_with(".sh"); };
  const auto found = std::ranges::find_if(words, is_file);
  return found == words.end() ? fs::path() : fs::path(*found).lexically_normal();
}

class LaunchFinder {
 public:
  LaunchFinder(const fs::path& root, const Declarations& flags)
      : root_(root), files_(files_for_jobs({}, root, flags.bounds)) {
    const auto is_wanted = [](const fs::path& file) {
      return file.extension() == ".py" || file.extension() == ".sh" || is_readme(file) || is_makefile(file) ||
             is_experiment(file);
    };
    for (const fs::path& file : walk(root, is_wanted, is_beside_the_point).files)
      paths_.push_back(config::place_of(file).lexically_proximate(config::real_path(root)));
    std::ranges::stable_sort(paths_, {}, [](const fs::path& path) { return std::distance(path.begin(), path.end()); });
  }

  std::vector<FoundLaunch> run() && {
    for (const fs::path& file : paths_ | std::views::filter(is_readme)) add_lines(file, commands_in_readme(text(file)));
    for (const fs::path& file : paths_ | std::views::filter(is_makefile))
      add_lines(file, commands_in_makefile(text(file)));
    for (const fs::path& file : paths_ | std::views::filter(is_experiment)) add_experiment(file);
    for (const fs::path& file : paths_) {
      if (file.extension() == ".sh") add_shell_script(file);
    }
    for (const fs::path& file : paths_) {
      if (file.extension() == ".py") add_if_it_trains(file);
    }
    return in_order();
  }

 private:
  /// Empty if it cannot be read.
  std::string text(const fs::path& file) const try {
    return files_.bytes(root_ / file).view().size() <= kMaxTextSize ? files_.text(root_ / file) : "";
  } catch (const ir::InputError&) {
    return "";
  }

  /// In the first of the folders from which it starts a script of the project. Otherwise with an obstacle.
  FoundLaunch placed(FoundLaunch launch, const std::vector<fs::path>& folders) const {
    for (const fs::path& written : folders) {
      if (written.is_absolute()) continue;
      fs::path folder = written.lexically_normal();
      if (!folder.has_filename()) folder = folder.parent_path();
      try {
        const std::vector<launch::Command> commands =
            commands_of_job(files_, root_, {launch::words_of(launch.run, {}), (root_ / folder).lexically_normal()});
        launch.folder = folder == "." ? "" : folder;
        launch.script = config::real_path(commands.front().script).lexically_relative(config::real_path(root_));
        launch.obstacle.clear();
        break;
      } catch (const ir::InputError& error) {
        if (launch.obstacle.empty()) launch.obstacle = error.what();
      }
    }
    return launch;
  }

  void add(FoundLaunch launch) {
    if (seen_.emplace(launch.folder, typed_form(launch)).second) found_.push_back(std::move(launch));
  }

  bool is_full() const { return found_.size() >= kMaxFound; }

  /// A README often leaves out that its commands start in `src`.
  std::optional<fs::path> only_folder_with(const fs::path& file) const {
    const std::string ending = "/" + file.string();
    const auto is_it = [&](const fs::path& path) { return path.native().ends_with(ending); };
    if (std::ranges::count_if(paths_, is_it) != 1) return std::nullopt;
    const std::string& path = std::ranges::find_if(paths_, is_it)->native();
    return path.substr(0, path.size() - ending.size());
  }

  void add_lines(const fs::path& file, const std::vector<CommandLine>& lines) {
    for (const CommandLine& line : lines | std::views::take(is_full() ? 0 : kMaxFound)) {
      const fs::path named = file_named_in(line.text);
      if (named.filename() == "setup.py") continue;
      std::vector<fs::path> folders{file.parent_path() / line.folder, line.folder, file.parent_path(), ""};
      if (const std::optional<fs::path> folder = only_folder_with(named)) folders.push_back(*folder);
      const auto lacks_it = [&](const fs::path& folder) { return !files_.is_file(root_ / folder / named); };
      if (!named.empty()) std::ranges::stable_partition(folders, std::not_fn(lacks_it));
      FoundLaunch launch{line.text, fmt::format("{}:{}", file.native(), line.line)};
      if (line.placeholder.empty()) {
        launch = placed(std::move(launch), folders);
      } else {
        launch.obstacle = line.placeholder + " is for you to fill in";
      }
      // The others run tools, such as pip.
      if (launch.obstacle.empty() || !named.empty()) add(std::move(launch));
    }
  }

  /// The scripts whose `@hydra.main` names a folder of configs, each with the file that it starts from.
  const std::vector<std::pair<fs::path, fs::path>>& hydra_scripts() {
    if (hydra_scripts_) return *hydra_scripts_;
    hydra_scripts_.emplace();
    for (const fs::path& file : paths_) {
      const std::string code = file.extension() == ".py" ? text(file) : "";
      const size_t start = code.find("@hydra.main(");
      if (start == std::string::npos || !is_plain_word(file.native())) continue;
      const std::string_view call = std::string_view(code).substr(start, code.find("\ndef ", start) - start);
      const auto argument = [&](std::string_view name) {
        const size_t quote = call.find_first_of("\"'", call.find(name));
        if (quote == std::string_view::npos) return std::string_view();
        return call.substr(quote + 1, call.find(call[quote], quote + 1) - quote - 1);
      };
      const fs::path config = file.parent_path() / argument("config_path") / argument("config_name");
      hydra_scripts_->emplace_back(file, config.lexically_normal().replace_extension(".yaml"));
    }
    return *hydra_scripts_;
  }

  void add_experiment(const fs::path& file) {
    std::vector<FoundLaunch> launches;
    bool is_in_defaults = false;
    for (const auto& [script, config] : hydra_scripts()) {
      const fs::path name = file.lexically_relative(config.parent_path() / "experiment").replace_extension();
      if (name.empty() || *name.begin() == ".." || !is_plain_word(name.native()) || is_full()) continue;
      const bool lists_it = has_any(text(config), {"- experiment:", "- optional experiment:"});
      // A script that lists the group is the one that experiments are for.
      if (lists_it && !std::exchange(is_in_defaults, true)) launches.clear();
      if (lists_it != is_in_defaults) continue;
      launches.push_back(
          {.run = fmt::format("python {} {}experiment={{experiment}}", script.native(), lists_it ? "" : "+"),
           .source = file,
           .script = script,
           .experiment = name});
    }
    for (FoundLaunch& launch : launches) add(std::move(launch));
  }

  void add_shell_script(const fs::path& file) {
    const auto runs_it = [&](const FoundLaunch& other) {
      return other.obstacle.empty() && (other.folder / file_named_in(other.run)).lexically_normal() == file;
    };
    const std::string code = text(file);
    if (is_full() || !is_plain_word(file.native()) || std::ranges::any_of(found_, runs_it) ||
        !has_any(code, {".py", " -m "}) || !has_any(code, {"python", "torchrun", "accelerate launch", "deepspeed"}))
      return;
    // Such a script does not say where it is started, which may be any folder above it.
    for (fs::path folder = file.parent_path();; folder = folder.parent_path()) {
      FoundLaunch launch = placed({"bash " + file.lexically_proximate(folder).string(), file}, {folder});
      if (launch.obstacle.empty() || folder.empty()) return add(std::move(launch));
    }
  }

  bool trains(const fs::path& script) const {
    return has_any(script.stem().native(), {"train", "finetune"}) ||
           has_any(text(script), {".backward(", ".fit(", "Trainer("});
  }

  void add_if_it_trains(const fs::path& file) {
    const auto starts_it = [&](const FoundLaunch& other) { return other.script == file && other.experiment.empty(); };
    if (is_full() || !is_plain_word(file.native()) || std::ranges::any_of(found_, starts_it)) return;
    const bool is_entry = file.stem() == "train" || file.stem() == "main" ||
                          has_any(text(file), {"__name__ == \"__main__\"", "__name__ == '__main__'"});
    if (!is_entry || !trains(file)) return;
    // A folder with a README of its own is a project by itself.
    const auto marks_a_project = [&](const fs::path& path) {
      return path.parent_path() == file.parent_path() && is_readme(path);
    };
    const fs::path folder = std::ranges::any_of(paths_, marks_a_project) ? file.parent_path() : "";
    add({"python " + file.lexically_proximate(folder).string(), file, folder, file});
  }

  std::vector<FoundLaunch> in_order() {
    struct Seen {
      bool trains;
      size_t count = 0;
    };
    std::map<fs::path, Seen> scripts;
    std::multimap<std::tuple<bool, size_t, bool>, FoundLaunch> ranked;
    for (FoundLaunch& launch : found_) {
      if (!scripts.contains(launch.script)) scripts.emplace(launch.script, Seen{trains(launch.script)});
      Seen& seen = scripts.at(launch.script);
      // Experiments are what the authors really ran, so they do not wait for the README's other commands.
      const size_t turn = launch.experiment.empty() ? seen.count++ : 1;
      ranked.emplace(std::tuple(!launch.obstacle.empty(), turn, !seen.trains), std::move(launch));
    }
    const auto launches = std::views::values(ranked);
    return {launches.begin(), launches.end()};
  }

  fs::path root_;
  Files files_;
  std::vector<fs::path> paths_;  ///< From the root, those nearest to it first.
  std::optional<std::vector<std::pair<fs::path, fs::path>>> hydra_scripts_;
  std::set<std::pair<fs::path, std::string>> seen_;
  std::vector<FoundLaunch> found_;
};

}  // namespace

std::vector<FoundLaunch> find_launches(const fs::path& root, const Declarations& flags) {
  return LaunchFinder(root, flags).run();
}

std::string typed_form(const FoundLaunch& launch) {
  constexpr std::string_view kHole = "{experiment}";
  std::string run = launch.run;
  return launch.experiment.empty() ? run : run.replace(run.rfind(kHole), kHole.size(), launch.experiment);
}

}  // namespace shapeproof
