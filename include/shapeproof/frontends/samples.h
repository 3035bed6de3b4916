// The sizes of a dataset's samples, as a table that a pipeline's dims range over. Only headers are read.
#pragma once

#include <mutex>
#include <optional>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::data {

enum class Kind : uint8_t {
  Images,
  ClassFolders,  ///< The images in a folder's subfolders, as torchvision's ImageFolder finds them.
  Audio,
  Manifest,
  Tensors,
};

/// Throws ir::InputError.
Kind kind_named(std::string_view name);

/// One size of each sample.
struct Column {
  std::string name;
  std::string property;
  // A property of a tensor that goes with a manifest's line is found in one of these ways:
  std::string file{};        ///< in this file or folder, under the name of the line's audio;
  std::string named{};       ///< in the file of `--data` that has this word in its name;
  std::string field{};       ///< in the file that this field of the line names.
  bool is_optional = false;  ///< The data may lack it, for all samples alike.

  auto operator<=>(const Column&) const = default;
};

/// The samples that a job loads: those whose sizes are each within a range, or not known.
struct Filter {
  std::map<size_t, std::pair<int64_t, int64_t>> limits{};  ///< By column.

  bool admits(const std::vector<int64_t>& row) const;
  auto operator<=>(const Filter&) const = default;
};

/// How a loader that does not shuffle makes its batches.
struct Batching {
  size_t size = 0;
  bool drops_last = false;
};

/// For a property such as `padding_in_batch:16`.
std::optional<Batching> batching_of(std::string_view property);

/// What a pipeline asks for. Paths are as the config spells them.
struct Request {
  Kind kind;
  std::vector<std::string> paths{};
  std::vector<Column> columns{};
  int64_t rate = 0;            ///< What audio is resampled to. 0 leaves each file at its own.
  bool is_any_layout = false;  ///< Class folders are not required of it, since it only stands in for the dataset.
  Filter filter{};             ///< Only where a column depends on it, so that other requests can share their scan.

  auto operator<=>(const Request&) const = default;
};

/// A count of samples, and those of their names that sort first. So the order in which they came does not show.
struct Roll {
  static constexpr size_t kMaxNames = 10;

  size_t count = 0;
  std::vector<std::string> names{};

  void add(std::string_view name);
  void add(const Roll& others);
};

struct Table {
  using Row = std::vector<int64_t>;
  /// In a row, for a size that the sample lacks.
  static constexpr int64_t kLacking = -1;

  std::vector<std::filesystem::path> sources{};
  std::string noun{};  ///< For one sample, such as `image`.
  /// For each column. Nothing for one that the data lacks.
  std::vector<std::optional<ir::Range>> ranges{};
  std::map<Row, Roll> rows{};
  size_t count = 0;  ///< Of the samples in the rows.
  Roll unread{};     ///< Each name is followed by the reason.
  /// Likewise, those that their loader would refuse, by the sizes that are listed for them. The others are kLacking.
  std::map<Row, Roll> refused{};
};

/// Where one config's data may be.
struct Reach {
  std::filesystem::path config{};
  /// A config may come from a stranger, so its paths are followed only inside this folder, or inside `given`.
  std::filesystem::path project{};
  std::vector<std::filesystem::path> given{};    ///< By `--data`.
  std::vector<std::filesystem::path> allowed{};  ///< Real paths, by `--allow-read`.
};

/// Finds and reads datasets, each once.
class Scanner {
 public:
  struct Options {
    size_t limit = SIZE_MAX;  ///< A dataset with more samples is taken not to be there.
    /// Called now and then with the samples read so far, and with 0 at the end.
    std::function<void(const std::filesystem::path& source, size_t samples)> progress{};
  };
  struct Found {
    std::shared_ptr<const Table> table{};  ///< Null if there is no such data.
    bool is_given = false;                 ///< By `--data`, in place of the request's paths.
  };

  explicit Scanner(Options options) : options_(std::move(options)) {}

  /// Throws ir::InputError for a request that makes no sense.
  Found find(const Files& files, const Reach& reach, const Request& request, bool only_given);

 private:
  struct Scan;

  std::shared_ptr<const Table> table_for(const Files& files, const Reach& reach, const Request& resolved,
                                         bool is_given);

  Options options_;
  std::mutex mutex_;  // files that are checked at once share their scans
  std::vector<std::shared_ptr<const Scan>> scans_;
};

/// Whether a file of this name may be a sample, or hold the sizes of samples.
bool has_sample_name(const std::filesystem::path& path);

/// A table, and the dims that stand for its rows.
struct Measured {
  /// For one sample that the pipeline draws, the name of each column's dim. Empty where the data lacks it.
  using Draw = std::vector<std::string>;

  std::string prefix;
  std::shared_ptr<const Table> table;
  std::vector<Draw> draws{};
  std::set<Filter> filters{};  ///< One for each use of the table.

  /// The samples that the job comes to load, and cannot.
  Roll refused() const;
};

}  // namespace shapeproof::data
