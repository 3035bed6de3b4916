#include "python_command.h"

#include <algorithm>
#include <array>

#include "shell_syntax.h"

namespace shapeproof::launch {
namespace {

namespace fs = std::filesystem;

struct Launcher {
  std::string_view name;
  std::string_view flags;  ///< The options that take no value.
  std::map<std::string_view, std::string_view> long_names{};
};

const Launcher* launcher_named(std::string_view name) {
  constexpr std::string_view kTorchFlags = " standalone module no_python run_path virtual_local_rank use_env ";
  static const auto kLaunchers = std::to_array<Launcher>({
      {"torchrun", kTorchFlags, {{"m", "module"}, {"r", "redirects"}, {"t", "tee"}}},
      {"torch.distributed.launch", kTorchFlags, {{"m", "module"}, {"r", "redirects"}, {"t", "tee"}}},
      {"accelerate",
       " quiet cpu multi_gpu tpu enable_cpu_affinity dynamo_use_fullgraph dynamo_use_dynamic"
       " dynamo_use_regional_compilation use_deepspeed use_fsdp use_parallelism_config use_megatron_lm same_network"
       " module no_python tpu_cluster no_tpu_cluster tpu_use_sudo downcast_bf16 fp8_use_autocast_during_eval debug ",
       {{"m", "module"}, {"q", "quiet"}, {"t", "tee"}}},
      {"deepspeed",
       " module no_python no_local_rank no_ssh no_ssh_check force_multi save_pid elastic_training bind_cores_to_rank ",
       {{"H", "hostfile"}, {"i", "include"}, {"e", "exclude"}, {"num_accelerators", "num_gpus"}}},
  });
  if (name == "torch.distributed.run") name = "torchrun";
  if (name == "accelerate.commands.launch" || name == "accelerate-launch") name = "accelerate";
  const auto* found = std::ranges::find(kLaunchers, name, &Launcher::name);
  return found != kLaunchers.end() ? found : nullptr;
}

bool is_python(std::string_view name) {
  return name.starts_with("python") && name.find_first_not_of("0123456789.", 6) == std::string::npos;
}

class Reader {
 public:
  Reader(Command& command, size_t first, const Files& files) : command_(command), at_(first), files_(files) {}

  bool read() {
    const std::string& first = command_.words[at_].text;
    const std::string name = fs::path(first).filename();
    if (name.ends_with(".py")) return take_script();
    command_.python = first;
    ++at_;
    if (is_python(name)) return read_python();
    if (name == "accelerate" && (is_done() || take("a subcommand") != "launch")) return false;
    return read_launcher(*launcher_named(name));
  }

 private:
  bool is_done() const { return at_ == command_.words.size(); }
  bool is_at_option() const { return !is_done() && command_.words[at_].text.starts_with('-'); }

  const std::string& take(const std::string& what) {
    if (is_done()) refuse_at(command_.words.back().place, "expected " + what + " after " + command_.words.back().text);
    return command_.words[at_++].text;
  }

  bool read_python() {
    while (is_at_option()) {
      const std::string& option = take("an option");
      const size_t stop = std::min(option.find_first_not_of("bBdOqsuv", 1), option.size());
      if (option.find('O') < stop) command_.obstacle = "python -O, which leaves out each assert, is not followed";
      if (stop == option.size() && stop > 1) continue;
      const std::string_view letters = std::string_view(option).substr(stop);
      if (letters.empty() || letters.find_first_of("mWX") != 0) return false;
      const std::string value = letters.size() > 1 ? std::string(letters.substr(1)) : take("a value");
      if (letters[0] == 'W' && value.starts_with('e')) command_.obstacle = "python -W error is not followed";
      if (letters[0] != 'm') continue;
      const Launcher* launcher = launcher_named(value);
      return launcher ? read_launcher(*launcher) : take_module(value);
    }
    return take_script();
  }

  bool read_launcher(const Launcher& launcher) {
    command_.launcher = launcher.name;
    while (is_at_option()) {
      const std::string& option = take("an option");
      const size_t equals = option.find('=');
      std::string name = option.substr(0, equals).substr(option.starts_with("--") ? 2 : 1);
      if (name.empty()) break;
      std::ranges::replace(name, '-', '_');
      if (const auto found = launcher.long_names.find(name); found != launcher.long_names.end()) name = found->second;
      const bool is_flag = launcher.flags.find(" " + name + " ") != std::string::npos;
      if (equals != std::string::npos) {
        command_.launcher_options[name] = option.substr(equals + 1);
      } else {
        command_.launcher_options[name] = is_flag ? "" : take("a value");
      }
    }
    if (command_.launcher_options.contains("no_python")) return false;
    return command_.launcher_options.contains("module") ? take_module(take("a module")) : take_script();
  }

  bool take_script() {
    command_.script = (command_.folder / take("a script")).lexically_normal();
    if (files_.is_folder(command_.script)) command_.script /= "__main__.py";
    command_.first_argument = at_;
    return true;
  }

  bool take_module(const std::string& name) {
    command_.module = name;
    command_.first_argument = at_;
    if (name.empty() || name.front() == '.' || name.find('/') != std::string::npos) return false;
    std::string stem = name;
    std::ranges::replace(stem, '.', '/');
    std::vector<fs::path> folders = command_.import_folders();
    // A project with this layout is installed before it is run.
    folders.push_back(command_.folder / "src");
    for (const fs::path& folder : folders) {
      for (const char* ending : {"/__main__.py", ".py"}) {
        command_.script = (folder / (stem + ending)).lexically_normal();
        if (files_.is_file(command_.script)) return true;
      }
    }
    // If its package is here, the report says that the file is missing.
    command_.script = (command_.folder / (stem + ".py")).lexically_normal();
    return files_.is_folder(command_.folder / stem.substr(0, stem.find('/')));
  }

  Command& command_;
  size_t at_;
  const Files& files_;
};

}  // namespace

bool starts_python(std::string_view word) {
  const std::string name = fs::path(word).filename();
  return is_python(name) || name.ends_with(".py") || launcher_named(name);
}

bool find_script(Command& command, size_t first, const Files& files) { return Reader(command, first, files).read(); }

}  // namespace shapeproof::launch
