// One pass over a dataset, which gathers its samples' sizes into a Table.
#pragma once

#include <span>

#include "formats.h"
#include "shapeproof/frontends/samples.h"

namespace shapeproof::data {

/// The dataset has more samples than the scanner's limit.
struct TooLarge {};

class Survey {
 public:
  /// The request's paths have been found, and may be read.
  Survey(const Files& files, const Reach& reach, const Request& request, const Scanner::Options& options);

  const Request& request() const { return request_; }
  const Files& files() const { return files_; }
  const Reach& reach() const { return reach_; }

  /// Counts a sample, as a failure if `measure` throws ir::InputError. Throws TooLarge.
  void add(std::string_view name, const std::function<Table::Row()>& measure);
  /// `listed` is what is known of it without its file.
  void add_failure(std::string_view name, const ir::InputError& error, const Table::Row& listed = {});
  void add_unread(std::string_view name, std::string_view reason);
  /// Throws TooLarge.
  void expect_more(size_t samples) const;
  /// Gives Table::kLacking, with the reason in case other samples have that size, or it is not optional.
  int64_t lack(size_t column, const char* reason);

  /// Whether a file of this name may be other than on the disk. Asking Files about each would take longer than reading.
  bool may_be_replaced(std::string_view path) const;
  Reader open(const std::string& path) const;
  /// Notes a file that was read and that the request does not name.
  void depend_on(const std::filesystem::path& path);

  struct Result {
    Table table;
    bool is_absent;                ///< Nothing was found, not even something damaged.
    std::filesystem::path beyond;  ///< A folder that holds all that depend_on() was given, or nothing.
  };
  Result finish() &&;

 private:
  const Files& files_;
  const Reach& reach_;
  const Request& request_;
  const Scanner::Options& options_;
  std::set<std::string, std::less<>> replaced_names_;
  std::vector<const char*> reasons_for_lack_;
  std::filesystem::path beyond_;
  size_t refused_ = 0;
  Table table_;
};

/// Whether this leads into the project, or into what `--data` names, without a detour outside them.
bool is_in_reach(const Reach& reach, const std::filesystem::path& path);
bool is_given(const Reach& reach, const std::filesystem::path& path);
/// Whether something in the project, such as a link or a manifest, may not lead here. `from` is a real path,
/// and is taken to be in the project if it could not be resolved.
bool is_off_limits(const Reach& reach, const std::filesystem::path& path, const std::filesystem::path& from);
inline constexpr const char* kOffLimits = "it lies outside the project; name its folder with --data";

/// Whether a file's name marks it as of this kind, if not always of a format that is read.
bool has_name_for(Kind kind, std::string_view path);

/// For every kind but manifests.
void survey_files(Survey& survey, const std::string& source);
/// All of the request's, as one list.
void survey_manifests(Survey& survey);

// A property's value. These throw ir::InputError.
int64_t property_of(const AudioHeader& audio, std::string_view property, int64_t rate);
int64_t property_of(std::span<const TensorHeader> tensors, std::string_view property);
/// The axis of a property such as `shape[-1]`.
std::optional<int64_t> axis_of(std::string_view property);
inline bool is_tensor_property(std::string_view name) {
  return name == "ndim" || name == "numel" || name == "sum" || axis_of(name);
}

}  // namespace shapeproof::data
