#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "../commands/commands.h"
#include "../diagnostics/unchecked.h"
#include "../diagnostics/unused_settings.h"
#include "../lsp/server.h"
#include "../report/formats.h"
#include "options.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

constexpr int kClean = 0;
constexpr int kFindings = 1;
constexpr int kBadInput = 2;

constexpr const char* kNothingToCheck =
    "nothing was checked: there is no job, graph, known config or listed script here. Run `shapeproof init` to set up "
    "a check, or put a launch command after --, or give --gpu NAME to check a torch pin; --allow-empty lets this pass";

TextStyle style_for(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return {isatty(descriptor) == 1 && !(no_colour && *no_colour) && !(terminal && std::string_view(terminal) == "dumb")};
}

int complain(const std::string& message) {
  std::cerr << "shapeproof: " << printable(message) << '\n';
  return kBadInput;
}

template <class Report>
void print(const Report& report, const Options& options) {
  std::cout << in_format(options.format, report, style_for(STDOUT_FILENO));
}

int write_to(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  return file << text << std::flush ? kClean : complain(path.string() + ": cannot write it");
}

/// Writes what the first error has in `text`, or else the first warning. A file that is there already is left alone.
int save_first(const std::vector<FileReport>& reports, std::optional<std::string> Diagnostic::* text,
               const std::filesystem::path& path) {
  if (path.empty()) return kClean;
  const Diagnostic* first = nullptr;
  for (const FileReport& report : reports) {
    for (const Diagnostic& diagnostic : report.diagnostics) {
      if (diagnostic.*text && (!first || diagnostic.severity < first->severity)) first = &diagnostic;
    }
  }
  if (!first) {
    complain(path.string() + " was not written, since no tensor operation fails");
    return kClean;
  }
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored))
    return complain(path.string() + ": it exists already, and was left as it is");
  return write_to(path, (first->*text).value_or(""));
}

/// With a base, a change that reaches nothing is a good answer.
bool has_walked_in_vain(const Options& options, const std::vector<FileReport>& reports) {
  return !options.allows_empty && options.base.empty() &&
         std::ranges::any_of(options.paths, [](const auto& path) { return Files().is_folder(path); }) &&
         std::ranges::all_of(reports, [](const FileReport& report) { return report.verdict == Verdict::Skipped; });
}

int complain_of_empty_walk(const Options& options) {
  complain(kNothingToCheck);
  const auto folder = std::ranges::find_if(options.paths, [](const auto& path) { return Files().is_folder(path); });
  const std::vector<std::string> checks = suggest_checks(*folder, options.declared);
  if (!checks.empty()) std::cerr << "To check one of its launch commands:\n";
  for (const std::string& check : checks) std::cerr << "  " << printable(check) << '\n';
  return kBadInput;
}

int run_check(const Options& options) {
  CheckOptions wanted{.flags = options.declared,
                      .follow_up = options.follow_up,
                      .base = options.base,
                      .jobs = options.jobs,
                      .commands = options.commands,
                      .typed = options.typed};
  std::ranges::transform(options.outputs, std::back_inserter(wanted.outputs), &Options::Output::file);
  std::vector<FileReport> reports;
  try {
    reports = options.should_fix ? check_and_fix(options.paths, wanted) : check({}, options.paths, wanted);
  } catch (const ir::InputError& error) {
    return complain("--base " + options.base + ": " + error.what());
  }
  print(reports, options);
  int status = std::max(save_first(reports, &Diagnostic::repro, options.repro_file),
                        save_first(reports, &Diagnostic::replay, options.replay_file));
  for (const auto& [format, file] : options.outputs)
    status = std::max(status, write_to(file, in_format(format, reports, {})));
  for (const FileReport& report : reports) {
    const auto fails = [&](const Diagnostic& diagnostic) {
      return options.is_strict || diagnostic.severity == Severity::Error;
    };
    if (std::ranges::any_of(report.diagnostics, fails)) status = std::max(status, kFindings);
    if (report.verdict == Verdict::Unreadable) status = complain(report.path + ": " + report.error);
  }
  if (has_walked_in_vain(options, reports)) return complain_of_empty_walk(options);
  return status;
}

int run_on_one_file(const Options& options) {
  const std::string path = options.paths.front();
  const auto warn = [&](const std::vector<DimRange>& ranges, const std::vector<std::string>& keys) {
    for (const Diagnostic& warning : warn_of_unknown_dims(options.declared.dims, ranges, keys))
      std::cerr << to_text(warning, path, style_for(STDERR_FILENO));
  };
  try {
    if (options.command == Options::Command::Explain) {
      const Explanation explanation = explain(path, options.declared, options.varied);
      warn(explanation.file.ranges, explanation.file.integer_keys);
      print(explanation, options);
    } else {
      const ShapeListing listing = list_shapes(path, options.declared);
      warn(listing.ranges, {});
      print(listing, options);
    }
    return kClean;
  } catch (const std::exception& error) {
    return complain(path + ": " + cause_of(error));
  }
}

int run(const Options& options) {
  if (options.command == Options::Command::Check) return run_check(options);
  if (options.command == Options::Command::Lsp) return lsp::serve(SHAPEPROOF_VERSION, options.client_process);
  if (options.command == Options::Command::Init) {
    std::cout << start_project(options.paths.front(), options.declared);
    return kClean;
  }
  if (options.command != Options::Command::Pipelines) return run_on_one_file(options);
  print(list_pipelines(), options);
  return kClean;
}

}  // namespace
}  // namespace shapeproof

int main(int argc, char** argv) {
  using namespace shapeproof;
  try {
    const std::optional<Options> options = parse_options(argc, argv);
    if (!options) return kClean;
    const int status = run(*options);
    return std::cout.flush() ? status : complain("cannot write the report");
  } catch (const UsageError& error) {
    return complain(std::string(error.what()) + " (see --help)");
  } catch (const std::bad_alloc&) {
    return complain("there is not enough memory");
  } catch (const std::exception& error) {
    return complain(error.what());
  }
}
