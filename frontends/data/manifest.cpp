// JSON-lines manifests. Each line is a sample, and names its audio as NeMo's do.
#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "batches.h"
#include "shapeproof/frontends/json_size.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::data {
namespace {

namespace fs = std::filesystem;
using Line = nlohmann::json;

constexpr std::string_view kField = "field:";

/// Null for a field that is absent or null.
const Line* field_of(const Line& line, std::string_view name) {
  const auto found = line.find(name);
  return found == line.end() || found->is_null() ? nullptr : &*found;
}

std::string path_in(const Line& line, const std::string& name) {
  const Line* path = field_of(line, name);
  if (path && !path->is_string()) throw ir::InputError("its " + name + " is not text");
  return path ? path->get<std::string>() : "";
}

std::string audio_of(const Line& line) {
  return path_in(line, line.contains("audio_filename") ? "audio_filename" : "audio_filepath");
}

std::optional<double> seconds_in(const Line& line, const std::string& name) {
  constexpr double kLongest = 1e7;
  const Line* seconds = field_of(line, name);
  if (seconds && (!seconds->is_number() || *seconds < 0 || *seconds > kLongest))
    throw ir::InputError("its " + name + " is not a number of seconds");
  return seconds ? std::optional(seconds->get<double>()) : std::nullopt;
}

int64_t whole_samples(double seconds, int64_t rate) {
  const double samples = seconds * static_cast<double>(rate);
  if (samples > static_cast<double>(ir::kLargestSize)) throw ir::InputError("it is too long");
  return static_cast<int64_t>(samples);
}

/// An integer, or the length of a list or a text.
int64_t size_in(const Line& value, std::string_view name) {
  if (value.is_array()) return std::ssize(value);
  if (value.is_string()) return static_cast<int64_t>(config::count_code_points(value.get_ref<const std::string&>()));
  if (!value.is_number_unsigned() || value.get<uint64_t>() > uint64_t{ir::kLargestSize})
    throw ir::InputError("its " + std::string(name) + " is not a size, a list or a text");
  return value.get<int64_t>();
}

/// The lines that we pass over or mend, and that `json.loads` refuses: blank ones, and one with a byte order mark.
int64_t count_stray_lines(std::string_view bytes) {
  int64_t count = bytes.starts_with('\xEF') || bytes.starts_with('\xFE') || bytes.starts_with('\xFF') ? 1 : 0;
  for (size_t start = 0, end = 0; start < bytes.size(); start = end + 1) {
    end = std::min(bytes.find('\n', start), bytes.size());
    if (bytes.find_first_not_of(" \t\r", start) >= end) ++count;
  }
  return count;
}

class Manifest {
 public:
  Manifest(Survey& survey, Batches& batches, const fs::path& path)
      : survey_(survey),
        batches_(batches),
        path_(path),
        real_(config::real_path(path)),
        is_private_(survey.files().access(path) != config::Access::Text) {}

  /// Throws ir::InputError if no line can be measured.
  void read() {
    const std::string text = survey_.files().text(path_);
    survey_.expect_more(std::ranges::count(text, '\n'));
    if (const size_t start = text.find_first_not_of(" \t\n"); start != std::string::npos && text[start] == '[')
      throw ir::InputError("it is a JSON array, and a manifest has one object on each line");
    for (const Column& column : survey_.request().columns) {
      if (!column.file.empty() && !survey_.files().is_folder(column.file))
        stores_.emplace(column.file, tensors_in(column.file));
    }
    if (text.find_first_not_of(" \t\n") == std::string::npos) throw ir::InputError("it lists no samples");
    stray_lines_ = count_stray_lines(survey_.files().bytes(path_).view());
    size_t number = 0;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find('\n', start), text.size());
      ++number;
      if (text.find_first_not_of(" \t", start) < end) add(std::string_view(text).substr(start, end - start), number);
    }
  }

 private:
  struct Sample {
    const Line& line;
    std::string audio_path;
    std::optional<AudioHeader> audio{};
    bool has_sought_audio = false;
  };

  void add(std::string_view text, size_t number) {
    require_modest_json(text, "line " + std::to_string(number));
    const Line line = Line::parse(text, nullptr, false);
    std::string name = path_.string() + ":" + std::to_string(number);
    if (const Line* audio = field_of(line, "audio_filepath"); audio && audio->is_string() && !is_private_)
      name = audio->get<std::string>() + " (" + name + ")";
    survey_.expect_more(1);
    Table::Row row(survey_.request().columns.size(), Table::kLacking);
    try {
      if (!line.is_object()) throw ir::InputError("the line is not a JSON object");
      Sample sample{line, audio_of(line)};
      // What the line itself says comes first, since a job may drop it for that and never open its files.
      for (const bool is_listed : {true, false}) {
        for (size_t index = 0; index < row.size(); ++index) {
          const std::string& property = survey_.request().columns[index].property;
          if (is_listed == (property == "duration_us" || property.starts_with(kField)))
            row[index] = measure(sample, index);
        }
      }
    } catch (const ir::InputError& error) {
      return batches_.add_failure(name, error, row);
    }
    batches_.add(std::move(name), std::move(row));
  }

  int64_t measure(Sample& sample, size_t index) {
    const Column& column = survey_.request().columns[index];
    const std::string_view property = column.property;
    if (is_tensor_property(property)) return stored_size(sample, index);
    if (property == "stray_lines") return stray_lines_;
    if (batching_of(property)) return 0;
    if (property.starts_with(kField)) {
      const Line* value = field_of(sample.line, property.substr(kField.size()));
      return value ? size_in(*value, property.substr(kField.size())) : survey_.lack(index, "it lacks a field");
    }
    const int64_t rate = survey_.request().rate;
    const std::optional<double> duration = seconds_in(sample.line, "duration");
    if (property == "duration_us")
      return duration ? std::llround(*duration * 1e6) : survey_.lack(index, "it has no duration");

    std::optional<AudioHeader> audio = audio_for(sample);
    if (property == "listed_samples") {
      // NeMo reads to the end for a duration of 0.
      const double seconds = duration.value_or(0);
      if (!audio && seconds > 0 && rate > 0) return whole_samples(seconds, rate);
      if (audio) {
        audio->samples -=
            std::min(audio->samples, whole_samples(seconds_in(sample.line, "offset").value_or(0), audio->rate));
        if (seconds > 0) audio->samples = std::min(audio->samples, whole_samples(seconds, audio->rate));
      }
    }
    return audio ? property_of(*audio, property, rate)
                 : survey_.lack(index, "its audio file is missing, or out of reach");
  }

  const std::optional<AudioHeader>& audio_for(Sample& sample) {
    if (std::exchange(sample.has_sought_audio, true)) return sample.audio;
    if (const std::optional<fs::path> path = find(sample.audio_path)) {
      Reader file = survey_.open(*path);
      sample.audio = read_audio_header(file);
    }
    return sample.audio;
  }

  int64_t stored_size(const Sample& sample, size_t index) {
    const Column& column = survey_.request().columns[index];
    const std::string key = fs::path(sample.audio_path).stem();
    if (const auto store = stores_.find(column.file); store != stores_.end()) {
      const auto entry = store->second.find(key);
      if (entry == store->second.end()) throw ir::InputError(column.file + " has no tensor for it");
      return in_file(column.file, [&] { return property_of(entry->second, column.property); });
    }
    std::optional<fs::path> path = column.field.empty() ? std::nullopt : find(path_in(sample.line, column.field));
    for (const char* extension : {".npy", ".npz", ".pt", ".safetensors"}) {
      const fs::path file = fs::path(column.file) / (key + extension);
      if (!path && !column.file.empty() && is_readable(file, config::real_path(column.file))) path = file;
    }
    if (!path) return survey_.lack(index, "its tensor file is missing, or out of reach");
    std::vector<TensorHeader> tensors;
    for (const auto& entry : tensors_in(*path)) tensors.insert(tensors.end(), entry.second.begin(), entry.second.end());
    return in_file(*path, [&] { return property_of(tensors, column.property); });
  }

  /// Names the file in whatever goes wrong, unless that name may come from a private manifest.
  template <class Read>
  std::invoke_result_t<Read> in_file(const fs::path& path, const Read& read) const {
    if (is_private_) return read();
    try {
      return read();
    } catch (const Refused& error) {
      throw Refused(path.string() + ": " + error.what());
    } catch (const ir::InputError& error) {
      throw ir::InputError(path.string() + ": " + error.what());
    }
  }

  TensorFile tensors_in(const fs::path& path) const {
    return in_file(path, [&] { return read_tensor_file(files_for(path).bytes(path)); });
  }

  Files files_for(const fs::path& path) const {
    return survey_.may_be_replaced(path.native()) ? survey_.files() : Files();
  }

  /// A file that is off limits counts as missing, so that the report does not tell whether it exists.
  bool is_readable(const fs::path& path, const fs::path& named_in) {
    if (!files_for(path).is_file(path) || is_off_limits(survey_.reach(), path, named_in)) return false;
    survey_.depend_on(path);
    return true;
  }

  /// A relative path starts at the manifest, or else where the job does.
  std::optional<fs::path> find(const std::string& written) {
    if (written.empty() || written.find('\0') != std::string::npos) return std::nullopt;
    for (const fs::path& path : {path_.parent_path() / written, survey_.reach().project / written, fs::path(written)}) {
      if (is_readable(path, real_)) return path;
    }
    return std::nullopt;
  }

  Survey& survey_;
  Batches& batches_;
  fs::path path_;
  fs::path real_;
  bool is_private_;
  int64_t stray_lines_ = 0;
  std::map<std::string, TensorFile> stores_;
};

}  // namespace

void survey_manifests(Survey& survey) {
  Batches batches(survey);
  for (const std::string& source : survey.request().paths) {
    try {
      Manifest(survey, batches, source).read();
    } catch (const ir::InputError& error) {
      survey.add_failure(source, error);
    }
  }
  batches.finish();
}

}  // namespace shapeproof::data
