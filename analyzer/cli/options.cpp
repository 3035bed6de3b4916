#include "options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <iostream>

#include "../inputs/selection.h"
#include "../project/tracked.h"
#include "../report/formats.h"
#include "completions.h"
#include "links.h"
#include "progress.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/pipeline.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

/// Reads `NAME=N` or `NAME=LO..HI`.
std::pair<std::string, ir::Range> parse_range(const std::string& flag, const std::string& text) {
  const auto fail = [&](const std::string& cause) { return UsageError(flag + " " + text + ": " + cause); };
  const auto number = [&](std::string_view digits) {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error == std::errc::invalid_argument || end != digits.data() + digits.size())
      throw fail("expected NAME=N or NAME=LO..HI");
    if (error != std::errc() || value < 0 || value > ir::kLargestSize) throw fail("a size must be between 0 and 2^48");
    return value;
  };
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos || equals == 0) throw fail("expected NAME=N or NAME=LO..HI");
  const std::string_view span = std::string_view(text).substr(equals + 1);
  const size_t dots = span.find("..");
  const ir::Range range{number(span.substr(0, dots)),
                        number(dots == std::string_view::npos ? span : span.substr(dots + 2))};
  if (range.lo > range.hi) throw fail("the range is empty");
  return {text.substr(0, equals), range};
}

VaryRequest parse_vary(const std::string& text) {
  if (text.find('=') == std::string::npos) return {text};
  const auto [key, range] = parse_range("--vary", text);
  return {key, range};
}

ModelCall parse_model_call(const std::string& build, const std::vector<std::string>& inputs,
                           const std::vector<std::string>& paths) {
  const auto can_build = [](const std::string& path) { return path.ends_with(".py") || config::has_config_name(path); };
  if (paths.empty() || !std::ranges::all_of(paths, can_build))
    throw UsageError("--build needs the Python file that has the model, or a config");
  if (!pipeline::is_expression(build))
    throw UsageError("--build " + build + ": expected one Python expression, such as 'Net(width=64)'");
  if (inputs.empty())
    throw UsageError("--build needs an --input for each argument of the model, such as batch,3,height,width");
  ModelCall call{build};
  for (const std::string& text : inputs) {
    try {
      call.inputs.push_back(parse_input(text));
    } catch (const ir::InputError& error) {
      throw UsageError("--input " + text + ": " + error.what());
    }
  }
  return call;
}

std::string complaint_about_device(const std::string& name) {
  const bool has_index = name.starts_with("cuda:") && name.size() > 5 && name.size() < 8 &&
                         name.find_first_not_of("0123456789", 5) == std::string::npos;
  return has_index || name == "auto" || name == "cpu" || name == "cuda" ? "" : "expected auto, cpu or cuda[:N]";
}

std::vector<std::string> formats_of(Options::Command command) {
  if (command == Options::Command::Check) return check_formats();
  return command == Options::Command::Explain ? explain_formats() : plain_formats();
}

CLI::Option* add_repeatable(CLI::App& parser, const char* name, const char* form, std::vector<std::string>& values,
                            const char* help) {
  return parser.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

Options::Output parse_output(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos || equals + 1 == text.size() ||
      std::ranges::count(check_formats(), text.substr(0, equals)) == 0)
    throw UsageError("--output " + text + ": expected FORMAT=FILE, such as sarif=shapeproof.sarif");
  return {text.substr(0, equals), text.substr(equals + 1)};
}

/// The scripts and other files that were typed. A shell script is a checked file like any other, and names none.
std::vector<std::filesystem::path> files_named(const std::vector<launch::Command>& commands) {
  std::vector<std::filesystem::path> files;
  for (const launch::Command& command : commands) {
    if (command.words.front().place.path.empty()) files.push_back(command.script);
    for (const launch::Word& word : command.words) {
      const std::filesystem::path value = word.text.substr(word.text.find('=') + 1);
      if (word.place.path.empty() && command.folder.empty() && Files().is_file(value)) files.push_back(value);
    }
  }
  return files;
}

void set_bounds(Options& options, const std::vector<std::string>& allowed) {
  Declarations& flags = options.declared;
  config::Bounds bounds{.named = flags.python_paths};
  const std::vector<std::filesystem::path> named =
      options.commands.empty() ? options.paths : files_named(options.commands);
  if (!options.commands.empty()) bounds = bounds.around("./command", config::real_path("."));
  for (const std::filesystem::path& path : named)
    Files().is_folder(path) ? bounds.checked.push_back(config::real_path(path)) : bounds.named.push_back(path);
  if (flags.pipeline && !flags.pipeline->file.empty())
    bounds.named.insert(bounds.named.end(), {flags.pipeline->file, flags.pipeline->file.parent_path()});
  std::ranges::copy(flags.data_paths, std::back_inserter(bounds.named));
  std::ranges::transform(allowed, std::back_inserter(bounds.allowed), config::real_path);

  flags.consent = {bounds.named, bounds.allowed};
  std::ranges::copy(named, std::back_inserter(flags.consent.named));
  bounds.privacy = privacy_for(flags.consent);
  for (const std::filesystem::path& path : flags.data_paths) {
    if (!Tracked().has_link_on(path)) bounds.allowed.push_back(config::real_path(path));
  }
  flags.bounds = std::move(bounds);
}

/// The index of the `--` before a launch command, or else `argc`. Paths may follow a `--` too.
int end_of_own_words(int argc, char** argv) {
  const auto all = std::span(argv, argc);
  const auto dashes = std::ranges::find(all, std::string_view("--"));
  if (dashes == all.end() || dashes + 1 == all.end()) return argc;
  const std::filesystem::path first = dashes[1];
  const bool is_program = !first.has_extension() && !std::filesystem::exists(first);
  const bool has_options = first.extension() == ".py" && dashes + 2 != all.end() && dashes[2][0] == '-';
  return launch::is_command(dashes[1]) || is_program || has_options ? static_cast<int>(dashes - all.begin()) : argc;
}

void add_commands(Options& options, std::span<char*> typed, const std::vector<std::string>& allowed) {
  for (const char* text : typed) options.typed.push_back({text});
  std::vector<std::filesystem::path> opened;
  std::ranges::transform(allowed, std::back_inserter(opened), config::real_path);
  try {
    options.commands = commands_typed({}, options.typed, opened);
  } catch (const ir::InputError& error) {
    throw std::runtime_error(error.what());
  }
  for (const launch::Command& command : options.commands) options.paths.push_back(command.script);
  if (options.command == Options::Command::Check) return;
  if (options.commands.size() > 1)
    throw UsageError(fmt::format("the script starts {} jobs; give the command of one, such as: {}",
                                 options.commands.size(), launch::spelled(options.commands[0].texts())));
  options.declared.command = options.commands.front();
}

/// What an option takes is read off its line in the help, such as `DIR` or `TEXT:{text,json}`.
CommandOutline::Option outline_of(const CLI::Option& option) {
  const std::string form = option.get_type_name();
  const auto has = [&](const char* word) { return form.find(word) != std::string::npos; };
  CommandOutline::Option outline{option.get_positional() ? "" : option.get_single_name(), option.get_description(),
                                 option.get_expected_max() == 0 ? Takes::Nothing : Takes::Word};
  if (has("DIR")) outline.takes = Takes::Folder;
  if (has("FILE.") || option.get_name() == "PATH") outline.takes = Takes::File;
  if (has("{"))
    outline.choices = CLI::detail::split(form.substr(form.find('{') + 1, form.find('}') - form.find('{') - 1), ',');
  if (outline.name == "device") outline.choices = {"auto", "cpu", "cuda"};
  if (outline.name == "pipeline") {
    for (const std::string_view name : pipeline::builtin_names()) outline.choices.emplace_back(name);
  }
  return outline;
}

std::vector<CommandOutline> outline_of(const CLI::App& app) {
  std::vector<CommandOutline> commands;
  for (const CLI::App* parser : app.get_subcommands({})) {
    CommandOutline& command = commands.emplace_back(parser->get_name(), parser->get_description());
    for (const CLI::Option* option : parser->get_options()) command.options.push_back(outline_of(*option));
  }
  return commands;
}

auto pipeline_named(const std::string& name) {
  try {
    return parse_pipeline(name);
  } catch (const ir::InputError& error) {
    throw UsageError("--pipeline " + name + ": " + error.what());
  }
}

std::optional<pipeline::Capacity> capacity_stated(const std::vector<std::string>& sizes) {
  if (sizes.empty()) return std::nullopt;
  const std::string& size = sizes.back();
  const std::optional<int64_t> bytes = parse_memory(size);
  if (!bytes) throw UsageError("--memory " + size + ": give a size with its unit, such as 24GiB");
  return pipeline::Capacity{*bytes, "--memory"};
}

torch_build::Gpu gpu_named(const std::string& name) {
  const std::optional<torch_build::Gpu> gpu = torch_build::find_gpu(name);
  if (!gpu) throw UsageError("--gpu " + name + ": no such GPU is known; give its compute capability, such as 8.6");
  return *gpu;
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  std::vector<std::string> paths;
  std::vector<std::string> dims;
  std::vector<std::string> gpus;
  std::vector<std::string> memory;
  std::vector<std::string> varied;
  std::vector<std::string> python_paths;
  std::vector<std::string> data_paths;
  std::vector<std::string> allowed;
  std::vector<std::string> outputs;
  std::string pipeline;
  std::string shell;
  std::optional<std::string> build;
  std::vector<std::string> inputs;

  CLI::App app("Proves that a model runs at every input size, or finds the sizes that break it.", "shapeproof");
  app.set_version_flag("--version", "shapeproof " SHAPEPROOF_VERSION);
  app.require_subcommand(0, 1);
  const auto add_command = [&](const char* name, const char* summary, Options::Command command) {
    CLI::App* parser = app.add_subcommand(name, summary)->callback([&options, command] { options.command = command; });
    if (command == Options::Command::Init || command == Options::Command::Lsp ||
        command == Options::Command::Completions)
      return parser;
    parser->add_option("--format", options.format, "Output format")
        ->check(CLI::IsMember(formats_of(command)))
        ->take_last();
    if (command == Options::Command::Pipelines) return parser;
    add_repeatable(*parser, "--dim", "NAME=N|NAME=LO..HI", dims, "Declare the sizes that a dim takes");
    add_repeatable(*parser, "--data", "PATH", data_paths, "Take sizes from this file or folder of samples")
        ->check(CLI::ExistingPath.description(""));
    add_repeatable(*parser, "--set", "KEY=VALUE", options.declared.overrides,
                   "Replace or add a config value, or swap a Hydra group");
    CLI::Option* builds = parser->add_option("--build", build, "Check the model that this Python expression makes")
                              ->type_name("EXPRESSION")
                              ->take_last();
    add_repeatable(*parser, "--input", "[NAME=]SIZE,...[:DTYPE]", inputs,
                   "A tensor that the model of --build is called with")
        ->needs(builds);
    parser->add_option("--pipeline", pipeline, "Use this pipeline instead of recognising one")
        ->type_name("NAME[@RELEASE]|FILE.py")
        ->excludes(builds)
        ->take_last();
    add_repeatable(*parser, "--python-path", "DIR", python_paths, "Where a pipeline's imports are looked up")
        ->check(CLI::ExistingDirectory.description(""));
    add_repeatable(*parser, "--allow-read", "PATH", allowed,
                   "Read this file or folder though it is private or outside the project")
        ->check(CLI::ExistingPath.description(""));
    add_repeatable(*parser, "--memory", "SIZE", memory, "What the model's device holds, such as 24GiB");
    add_repeatable(*parser, "--gpu", "NAME", gpus, "A GPU that the project's torch must run on, such as A100 or 8.6");
    return parser;
  };
  CLI::App* check = add_command("check", "Prove each file, or report where it breaks", Options::Command::Check);
  check->add_option("PATH", paths, "Files or folders (default: the current folder); or after --, a launch command");
  check->add_flag("--strict", options.is_strict, "Fail on warnings and on `unknown` too");
  check->add_flag("--allow-empty", options.allows_empty, "Pass even if the folders hold nothing to check");
  check->add_option("--base", options.base, "Report only what is new since a git revision")
      ->type_name("REF")
      ->take_last();
  check->add_flag("--fix", options.should_fix, "Write each checked fix that is the one clear choice");
  check->add_option("--jobs", options.jobs, "How many files to check at once (default: one a core)")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""))
      ->take_last();
  add_repeatable(*check, "--output", "FORMAT=FILE", outputs, "Write the report to a file too");
  ConfirmOptions confirm;
  double seconds = std::chrono::duration<double>(confirm.limits.time).count();
  CLI::Option* confirms = check->add_flag("--confirm", "Replay each counterexample in LibTorch");
  CLI::Option* executes = check
                              ->add_option("--confirm-with", confirm.python,
                                           "Execute your pipeline at each counterexample, with this Python")
                              ->type_name("PYTHON")
                              ->take_last();
  check->add_option("--device", confirm.device, "Where --confirm replays")
      ->type_name("auto|cpu|cuda[:N]")
      ->check(complaint_about_device, "")
      ->needs(confirms);
  check->add_option("--confirm-timeout", seconds, "Seconds that one replay may take")
      ->check(CLI::Range(0.001, 86400.0).description(""))
      ->capture_default_str();
  check->add_option("--confirm-memory", confirm.limits.megabytes, "Megabytes that one replay may use")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  check->add_option("--repro", options.repro_file, "Write a script that raises the first failure")
      ->type_name("FILE.py");
  check->add_option("--save-replay", options.replay_file, "Write the first failure as a file for shapeproof-run")
      ->type_name("FILE.json");
  CLI::App* explain =
      add_command("explain", "Show exactly which sizes work, and why the others break", Options::Command::Explain);
  add_repeatable(*explain, "--vary", "KEY[=LO..HI]", varied, "Free an integer of the config, or the length of a list");
  for (CLI::App* parser :
       {explain, add_command("shapes", "List every tensor's symbolic shape", Options::Command::Shapes)})
    parser->add_option("PATH", paths, "A config, a pipeline or an ONNX file; or after --, a launch command")
        ->expected(0, 1);
  add_command("pipelines", "List the built-in pipelines and their dims", Options::Command::Pipelines);
  add_command("init", "Find a repository's jobs, and write a first shapeproof.yaml", Options::Command::Init)
      ->add_option("DIR", paths, "Its top folder (default: the current folder)")
      ->type_name("DIR")
      ->expected(0, 1)
      ->check(CLI::ExistingDirectory.description(""));
  CLI::App* lsp = add_command("lsp", "Serve an editor over the Language Server Protocol", Options::Command::Lsp);
  lsp->add_flag("--stdio", "Talk over standard input and output, as it always does");
  lsp->add_option("--clientProcessId", options.client_process, "Exit when this process does")->type_name("PID");
  add_command("completions", "Print a completion script for a shell", Options::Command::Completions)
      ->add_option("SHELL", shell, "The shell")
      ->check(CLI::IsMember(shell_names()))
      ->required();

  const int own_words = end_of_own_words(argc, argv);
  try {
    app.parse(own_words, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    // The value of an unknown option is taken for a path, and then the complaint would be about that.
    const std::vector<std::string> left = app.remaining(true);
    const auto unknown =
        std::ranges::find_if(left, [](const std::string& word) { return word.starts_with("--") && word != "--"; });
    throw UsageError(unknown != left.end() ? "this command has no option " + *unknown : error.what());
  }
  if (app.get_subcommands().empty())
    throw UsageError("expected a command: check, explain, shapes, pipelines, init, lsp or completions");
  if (options.command == Options::Command::Completions) {
    std::cout << completion_script(shell, outline_of(app));
    return std::nullopt;
  }
  if (*executes && confirm.python.empty()) throw UsageError("--confirm-with needs the path of a Python");
  for (const char* limit : {"--confirm-timeout", "--confirm-memory"}) {
    if (check->count(limit) > 0 && !*confirms && !*executes)
      throw UsageError(std::string(limit) + " requires --confirm");
  }
  if (build) options.declared.model_call = parse_model_call(*build, inputs, paths);
  std::ranges::transform(outputs, std::back_inserter(options.outputs), parse_output);
  for (const std::string& text : dims) {
    const auto [name, range] = parse_range("--dim", text);
    options.declared.dims[name] = range;
  }
  std::ranges::transform(varied, std::back_inserter(options.varied), parse_vary);
  options.declared.data_paths.assign(data_paths.begin(), data_paths.end());
  options.declared.scanner = scanner_with_progress();
  options.declared.python_paths.assign(python_paths.begin(), python_paths.end());
  if (!pipeline.empty()) options.declared.pipeline = pipeline_named(pipeline);
  std::ranges::transform(gpus, std::back_inserter(options.declared.gpus), gpu_named);
  options.declared.capacity = capacity_stated(memory);
  options.paths.assign(paths.begin(), paths.end());
  const bool takes_one = options.command == Options::Command::Explain || options.command == Options::Command::Shapes;
  if (own_words < argc) {
    if (!takes_one && options.command != Options::Command::Check)
      throw UsageError("only check, explain and shapes take a launch command");
    if (!paths.empty() || build || !pipeline.empty())
      throw UsageError("a launch command takes the place of paths, --build and --pipeline");
    add_commands(options, std::span(argv, argc).subspan(own_words + 1), allowed);
  }
  if (takes_one && options.paths.empty()) throw UsageError("PATH is required, or a launch command after --");
  if (options.paths.empty()) options.paths.emplace_back(".");
  set_bounds(options, allowed);
  refuse_planted_links(options);
  confirm.limits.time = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  options.follow_up = {*confirms || *executes ? std::optional(confirm) : std::nullopt, !options.repro_file.empty(),
                       !options.replay_file.empty()};
  return options;
}

}  // namespace shapeproof
