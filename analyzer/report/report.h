// What the commands report, as plain data. Every output format is a view of these.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace shapeproof {

enum class Verdict : uint8_t { Proved, Breaks, Unknown, Skipped, Unreadable };
enum class Severity : uint8_t { Error, Warning, Note };

std::string_view name_of(Verdict verdict);
std::string_view name_of(Severity severity);

using Sizes = std::vector<std::pair<std::string, int64_t>>;

struct DimRange {
  std::string name;
  int64_t lo;
  int64_t hi;
  bool is_declared;
  bool is_measured = false;     ///< It takes only the sizes that a dataset has.
  bool overrides_data = false;  ///< A dataset has sizes for it, but it was declared.
};

/// A node of a graph, or a place in a text file.
struct Location {
  std::string node{};
  std::string op{};
  std::string module{};
  std::string source{};
  size_t line = 0;
  size_t column = 0;
  std::string excerpt{};  ///< The text of that line.
  std::string path{};     ///< Empty for the file that the report is about.
  size_t end_column = 0;  ///< Just past what is pointed at, on the same line. 0 if that is not known.
};

/// Gives a location another place in a text file, and keeps what it says of the operation.
inline void move_to(Location& location, const Location& place) {
  std::tie(location.path, location.line, location.column, location.end_column, location.excerpt) =
      std::tie(place.path, place.line, place.column, place.end_column, place.excerpt);
}

/// A config value, a word of a command or a number in a job's code that has a part in a failure.
struct Related {
  Location location;  ///< Without a line if the value comes from our own command line.
  std::string key;
  std::string label;
  bool is_word = false;
};

/// An edit with which the config or the job was checked again.
struct Fix {
  /// The edit as a change to a file.
  struct Text {
    std::string path;
    std::shared_ptr<const std::string> original;  ///< In UTF-8, with LF line ends.
    size_t begin;
    size_t end;
    std::string replacement;
    std::vector<std::string> aliases{};  ///< The other keys that it changes, through an anchor or `${...}`.
  };

  std::string key;
  std::string value;  ///< As JSON.
  std::string summary;
  std::string works_when{};
  // For a config, these two are set only where all fixes were asked for.
  std::optional<Text> text{};
  bool is_clear = false;   ///< No other edit of its kind works, and it drops or copies none of the user's entries.
  bool is_of_job = false;  ///< It is its `command` or else its `text`, and `key` only names what changes.
  std::vector<std::string> command{};
  bool has_gaps = false;  ///< Part of the edited job could not be checked.
};

/// A size or a value, as a formula and as what that comes to at the counterexample.
struct Worked {
  std::string formula;
  std::string number;
};

struct Step {
  Location location;
  Worked result;
};

/// What became of a counterexample in LibTorch.
struct Confirmation {
  enum class Status : uint8_t { Confirmed, NotReproduced, NothingToReplay, Unavailable };
  enum class Replayed : uint8_t { Graph, Summary, Pipeline, Code };
  /// The GPU that `--device auto` gave up for the CPU, and why.
  struct Fallback {
    std::string from;
    std::string message;
  };

  Status status = Status::Unavailable;
  std::string message{};
  std::string device{};
  std::string kind{};         ///< Of the runner's error, such as `out-of-memory`.
  bool is_own_check = false;  ///< The runner refused what ATen would take.
  std::optional<Fallback> fallback{};
  bool has_control = false;
  Replayed replayed = Replayed::Graph;
  std::string torch{};  ///< The version of the user's PyTorch, if that ran their code.
};

std::string_view name_of(Confirmation::Status status);

/// The samples of one dataset that bring a finding about.
struct Offenders {
  std::string source;
  std::string noun;  ///< For one sample, such as `image`.
  size_t total;
  size_t count;
  std::vector<std::string> names;  ///< The first few.
  /// If they fail only in a batch with others: those others, which are of the commonest kind.
  std::vector<std::string> beside{};
};

/// A dataset that sizes were taken from.
struct Dataset {
  std::string source;
  std::string noun;
  size_t read;
  size_t unread;
};

/// A size in a message, and the config keys that it was computed from.
struct SizeKeys {
  std::string size;
  std::vector<std::string> keys;
};

/// Another job that meets a finding.
struct Repeat {
  std::string job;
  std::string message;  ///< Empty if it is the same.
};

struct Diagnostic {
  std::string rule;
  Severity severity;
  std::string message;
  Location location{};
  std::optional<Sizes> counterexample{};
  std::string witness{};  ///< What the inputs are filled with, if the failure depends on data.
  std::vector<Worked> sizes{};
  std::vector<Step> steps{};
  std::string when{};
  std::vector<Sizes> nearest{};
  std::vector<std::string> help{};
  std::vector<Related> related{};
  std::optional<std::vector<std::string>> involved_dims{};  ///< Unset if all are.
  std::optional<Fix> fix{};
  std::vector<Fix> other_fixes{};
  std::optional<Location> code{};  ///< The operation, if it is in a Python file of the user's.
  std::string layer{};             ///< The path of the `nn.Module` that was running.
  std::vector<Location> stack{};   ///< The calls that led to `code`, from the innermost.
  std::vector<SizeKeys> size_keys{};
  bool is_break = false;  ///< The run fails at the counterexample.
  std::optional<Confirmation> confirmation{};
  std::optional<std::string> repro{};  ///< A script that raises the error, and a replay file. Only on request.
  std::optional<std::string> replay{};
  std::vector<Offenders> offenders{};
  std::string change{};   ///< With `--base`: which sizes worked there, and which do now.
  std::string because{};  ///< The cause, where the message does not show it.
  std::vector<Repeat> also_in{};
  bool is_repeat = false;  ///< An earlier job has it, and is the one to show it.
};

/// How much of a program was checked, where that is not all.
struct Coverage {
  struct Lines {
    std::string path;
    size_t first;
    size_t last;
  };

  size_t operations;  ///< On tensors. One that runs many times in one layer counts once.
  size_t lines;
  std::vector<Lines> skipped{};  ///< The loops and other blocks that were not followed to their end, longest first.
};

struct FileReport {
  std::string path;
  Verdict verdict;
  std::string pipeline{};
  std::string error{};    ///< Why it is unreadable.
  std::string scope{};    ///< What the verdict covers, where that is not ranges of dims.
  bool has_gaps = false;  ///< Some sizes that meet no known failure may still fail.
  std::vector<DimRange> ranges{};
  std::vector<std::string> assumptions{};
  std::vector<Diagnostic> diagnostics{};
  std::vector<std::string> integer_keys{};  ///< Of the config, which users may take for dims.
  size_t suppressed = 0;                    ///< How many diagnostics a comment or a rule's level has left out.
  size_t on_base = 0;                       ///< How many are left out because the base has them too.
  std::vector<Dataset> datasets{};
  std::vector<std::string> applied{};  ///< The summaries of the edits that `--fix` made.
  std::vector<std::string> command{};  ///< The words of a job.
  std::optional<Coverage> coverage{};
};

/// Which sizes work, over a window of one or two dims.
struct SizeMap {
  struct Axis {
    std::string dim;
    int64_t first;
    int64_t count;
  };
  /// Why a cell does not work, with the cell's own numbers. Empty if it does.
  struct Reason {
    std::string rule{};
    std::string message{};
    Location location{};
  };
  static constexpr char kWorks = '#';
  static constexpr char kBreaks = '.';
  static constexpr char kUnknown = '?';

  Axis columns;
  std::optional<Axis> rows{};
  Sizes held{};  ///< The other dims that matter.
  std::vector<std::string> cells{};
  std::vector<std::vector<Reason>> reasons{};  ///< By row and column, like `cells`.
};

/// The estimate is for the model's device. Figures are bytes.
struct MemoryReport {
  struct Formulas {
    std::string device;
    std::string at_least;
    std::string peak;
  };
  struct Share {
    std::string name;
    double bytes;
  };
  /// The bytes of each of `kinds` along an axis.
  struct Series {
    std::vector<int64_t> positions{};
    std::vector<std::vector<double>> stacks{};
  };

  std::vector<Formulas> formulas{};
  std::string device{};
  std::optional<double> capacity{};
  std::string dim{};                 ///< The one that is varied, if any bears on it.
  std::optional<int64_t> largest{};  ///< The greatest value of that which fits and runs.
  bool fits = true;
  Sizes sizes{};  ///< The rest is at these.
  double peak = 0;
  std::string phase{};
  std::string place{};
  std::vector<Share> parts{};
  std::vector<Share> layers{};  ///< Of the saved activations, the largest first.
  std::vector<std::string> kinds{};
  Series by_size{};
  Series by_time{};
};

struct Explanation {
  FileReport file;
  std::string passes_when{};                ///< Exact unless the file has gaps.
  std::optional<std::string> works_when{};  ///< Python, and always exact.
  std::optional<SizeMap> map{};
  std::optional<MemoryReport> memory{};
};

struct PipelineEntry {
  struct Dim {
    std::string name;
    int64_t lo;
    int64_t hi;
    std::optional<int64_t> typical;
    bool is_optional;
    bool is_per_sample;
    std::string about;
  };

  std::string name;
  std::string summary;
  std::string upstream;
  std::vector<std::string> releases;
  std::vector<Dim> dims{};
};

/// A number where the size is fixed, else a formula.
using SizeText = std::variant<int64_t, std::string>;

struct ShapeEntry {
  std::string name;
  Location location;
  std::string text;  ///< The type, shape and values, for a person.
  std::string type{};
  std::optional<std::vector<SizeText>> shape{};
  std::optional<std::vector<SizeText>> values{};
  std::optional<SizeText> length{};  ///< Of a sequence.
};

struct ShapeListing {
  struct Case {
    std::string when;
    std::vector<ShapeEntry> entries{};
    std::string stopped_at{};  ///< The node that always fails, if there is one.
  };

  std::string path;
  std::vector<DimRange> ranges{};
  std::vector<Case> cases{};
  std::vector<std::string> command{};  ///< Of a job, whose entries are the names in its code, by file and line.
};

}  // namespace shapeproof
