#include "options.h"

#include <CLI/CLI.hpp>
#include <charconv>

namespace shapeproof {
namespace {

/// Reads `NAME=N` or `NAME=LO..HI`.
void declare(ir::DeclaredDims& dims, const std::string& text) {
  const auto fail = [&](const std::string& cause) { return UsageError("--dim " + text + ": " + cause); };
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
  dims[text.substr(0, equals)] = range;
}

}  // namespace

std::optional<Options> parse_options(int argc, char** argv) {
  Options options;
  std::vector<std::string> paths;
  std::vector<std::string> dims;
  std::vector<std::string> gpus;
  std::string format = "text";

  CLI::App app("Proves that a model runs at every input size, or finds the sizes that break it.", "shapeproof");
  app.set_version_flag("--version", "shapeproof " SHAPEPROOF_VERSION);
  app.require_subcommand(0, 1);
  const auto add_command = [&](const char* name, const char* summary, Options::Command command) {
    CLI::App* parser = app.add_subcommand(name, summary)->callback([&options, command] { options.command = command; });
    parser->add_option("--dim", dims, "Declare the sizes that a dim takes (default: 1..65536)")
        ->type_name("NAME=N|NAME=LO..HI")
        ->allow_extra_args(false);
    parser->add_option("--format", format, "Output format")->check(CLI::IsMember({"text", "json"}))->take_last();
    return parser;
  };
  CLI::App* check = add_command("check", "Prove each file, or report where it breaks", Options::Command::Check);
  check->add_option("PATH", paths, "Files or folders (default: the current folder)");
  check->add_option("--gpu", gpus, "A GPU that the project's torch must run on, such as A100 or 8.6")
      ->type_name("NAME")
      ->allow_extra_args(false);
  check->add_flag("--strict", options.is_strict, "Fail on warnings and on `unknown` too");
  for (CLI::App* parser :
       {add_command("explain", "Show exactly which sizes work, and why the others break", Options::Command::Explain),
        add_command("shapes", "List every tensor's symbolic shape", Options::Command::Shapes)}) {
    parser->add_option("PATH", paths, "An ONNX file")->required()->expected(1);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (app.get_subcommands().empty()) throw UsageError("expected a command: check, explain or shapes");
  for (const std::string& text : dims) declare(options.declared.dims, text);
  for (const std::string& name : gpus) {
    const std::optional<torch_build::Gpu> gpu = torch_build::find_gpu(name);
    if (!gpu) throw UsageError("--gpu " + name + ": no such GPU is known; give its compute capability, such as 8.6");
    options.declared.gpus.push_back(*gpu);
  }
  options.paths.assign(paths.begin(), paths.end());
  if (options.paths.empty()) options.paths.emplace_back(".");
  options.is_json = format == "json";
  return options;
}

}  // namespace shapeproof
