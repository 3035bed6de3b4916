#include "jobs.h"

#include <algorithm>
#include <utility>

#include "shapeproof/frontends/rewrite.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

using config::Node;
using namespace project_values;

constexpr auto kJobKeys = std::to_array<std::string_view>({"run", "matrix", "dims", "folder"});
constexpr size_t kMaxCombinations = 256;
constexpr size_t kMaxCommandSize = size_t{16} << 10;

/// The words that each value of a name stands for.
struct Axis {
  NodePtr key;
  std::string hole;
  std::vector<launch::Words> values{};
};

/// Reads forward through the file from a scalar's start. YAML drops quotes, indentation and line ends, and seldom more.
class WordLocator {
 public:
  explicit WordLocator(const config::Span& span)
      : text_(span.file->text),
        at_(config::offset_of(text_, span.line, span.column)),
        path_(span.file->path),
        line_(span.line),
        line_start_(text_.substr(0, at_).rfind('\n') + 1) {}

  /// After one that is written with escapes, the rest are only known to come later.
  launch::Place next(std::string_view written) {
    const size_t distance =
        written.empty() || is_lost_ ? std::string::npos : text_.substr(at_, kMaxCommandSize).find(written);
    is_lost_ = distance == std::string::npos;
    if (is_lost_) return {path_, line_, at_ - line_start_ + 1};
    for (const size_t start = at_ + distance; at_ < start; ++at_) {
      if (text_[at_] != '\n') continue;
      ++line_;
      line_start_ = at_ + 1;
    }
    const size_t column = at_ - line_start_ + 1;
    at_ += written.size();
    return {path_, line_, column, column + written.size()};
  }

 private:
  std::string_view text_;
  size_t at_;
  std::string path_;
  size_t line_;
  size_t line_start_;
  bool is_lost_ = false;
};

launch::Words words_in(const Node& run) {
  const std::string text = text_of(run, "'run' takes a command, such as python train.py --batch-size 8");
  if (text.size() > kMaxCommandSize) fail(run, "the command is longer than 16 KiB");
  launch::Words words;
  try {
    words = launch::words_of(text, {"", 1, 1});
  } catch (const ir::InputError& error) {
    fail(run, error.what());
  }
  if (words.empty()) fail(run, "the command is empty");
  WordLocator locator(run.span);
  for (launch::Word& word : words) {
    const launch::Place& place = word.place;
    const size_t length = place.end_column == 0 ? 0 : place.end_column - place.column;
    word.place = locator.next(config::line_of(text, place.line).substr(place.column - 1, length));
  }
  return words;
}

/// As it is written, since the program does the parsing: `0.10` and `no` stay what they are.
launch::Word word_for(const Node& value) {
  if (value.kind == Kind::Map || value.kind == Kind::List || value.kind == Kind::Unknown)
    fail(value, "a value of a matrix is a word or a list of words; put quotes around one with brackets or braces");
  if (value.kind == Kind::String) return {value.text, WordLocator(value.span).next(value.text)};
  const std::string_view line = config::line_of(value.span.file->text, value.span.line);
  const size_t start = config::offset_of(line, 1, value.span.column);
  const std::string text(line.substr(start, config::offset_of(line, 1, config::end_column(value)) - start));
  if (value.kind == Kind::Null && text != "null" && text != "~") fail(value, "a value of this matrix is left out");
  return {text, WordLocator(value.span).next(text)};
}

std::vector<Axis> read_matrix(const Node& matrix, const ListedJob& job) {
  std::vector<Axis> axes;
  size_t combinations = 1;
  for (const auto& [key, list] : entries_of(matrix, "'matrix' takes a map, such as {width: [8, 16]}")) {
    const std::string name = text_of(*key, "this name of the matrix needs quotes");
    Axis& axis = axes.emplace_back(key, "{" + name + "}");
    const auto has_hole = [&](const launch::Word& word) { return word.text.find(axis.hole) != std::string::npos; };
    if (std::ranges::none_of(job.words, has_hole)) fail(*key, "the command has no " + axis.hole);
    if (job.dims.contains(name)) fail(*key, "'" + name + "' is among the job's dims too");
    const std::vector<NodePtr> values = one_or_more(list);
    if (values.empty()) fail(*key, "'" + name + "' has no values");
    combinations *= values.size();
    if (combinations > kMaxCombinations)
      fail(*key, "the matrix makes over 256 jobs; a size can be one of 'dims' instead");
    for (const NodePtr& value : values) {
      const std::vector<NodePtr> parts = value->kind == Kind::List ? value->items : std::vector{value};
      if (parts.size() > kMaxCombinations) fail(*value, "a value of a matrix has at most 256 words");
      launch::Words& words = axis.values.emplace_back();
      for (const NodePtr& part : parts) words.push_back(word_for(*part));
    }
  }
  return axes;
}

/// A word that is just the hole takes the value's place in the file, as that is what there is to change.
launch::Words filled(const launch::Words& words, const Axis& axis, const launch::Words& value) {
  launch::Words result;
  size_t size = 0;
  const auto count = [&](const launch::Word& word) {
    size += word.text.size() + 1;
    if (size > kMaxCommandSize) fail(*axis.key, "the command gets longer than 16 KiB");
  };
  for (launch::Word word : words) {
    if (word.text == axis.hole) {
      std::ranges::for_each(value, count);
      result.insert(result.end(), value.begin(), value.end());
      continue;
    }
    count(word);
    for (size_t at = 0; (at = word.text.find(axis.hole, at)) != std::string::npos; at += value[0].text.size()) {
      if (value.size() != 1) fail(*axis.key, axis.hole + " stands for a list of words, so it must be a word by itself");
      count(value[0]);
      word.text.replace(at, axis.hole.size(), value[0].text);
    }
    result.push_back(std::move(word));
  }
  if (result.empty()) fail(*axis.key, "the command is empty");
  return result;
}

std::vector<ListedJob> read_job(const NodePtr& entry, const Root& root) {
  if (entry->kind == Kind::String) return {{words_in(*entry), root.path, {}, entry->span.line}};
  const char* expectation = "a job is a command, or a map with 'run'; put quotes around a command that has ': '";
  entries_of(*entry, expectation);
  const NodePtr run = find(entry, "run");
  // `- python train.py --note a: b` is a map to YAML.
  if (!run && entry->entries.size() == 1 && entry->entries[0].key->text.find(' ') != std::string::npos)
    fail(*entry, expectation);
  check_keys(*entry, kJobKeys);
  if (!run) fail(*entry, expectation);

  ListedJob job{words_in(*run), root.path, {}, run->span.line};
  if (const NodePtr folder = find(entry, "folder"))
    job.folder = read_path(*folder, "'folder' takes a folder", root, std::filesystem::file_type::directory);
  if (const NodePtr dims = find(entry, "dims")) {
    Settings settings;
    read_dims(*dims, settings);
    job.dims = std::move(settings.dims);
  }
  std::vector<ListedJob> jobs{job};
  const NodePtr matrix = find(entry, "matrix");
  for (const Axis& axis : matrix ? read_matrix(*matrix, job) : std::vector<Axis>{}) {
    for (const ListedJob& partial : std::exchange(jobs, {})) {
      for (const launch::Words& value : axis.values)
        jobs.push_back({filled(partial.words, axis, value), job.folder, job.dims, job.line});
    }
  }
  return jobs;
}

}  // namespace

std::vector<ListedJob> read_jobs(const NodePtr& list, const Root& root) {
  std::vector<ListedJob> jobs;
  for (const NodePtr& entry : one_or_more(list)) {
    std::ranges::move(read_job(entry, root), std::back_inserter(jobs));
    if (jobs.size() > kMaxListedJobs) fail(*entry, "there are over 1,024 jobs");
  }
  return jobs;
}

}  // namespace shapeproof
