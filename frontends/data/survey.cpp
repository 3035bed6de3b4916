#include "survey.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ranges>

#include "route.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::data {

namespace fs = std::filesystem;

void Roll::add(std::string_view name) {
  ++count;
  if (names.size() == kMaxNames) {
    if (name >= names.back()) return;
    names.pop_back();
  }
  names.emplace(std::ranges::upper_bound(names, name), name);
}

void Roll::add(const Roll& others) {
  for (const std::string& name : others.names) add(name);
  count += others.count - others.names.size();
}

bool Filter::admits(const Table::Row& row) const {
  return std::ranges::all_of(limits, [&](const auto& limit) {
    const auto& [column, range] = limit;
    const int64_t size = column < row.size() ? row[column] : Table::kLacking;
    return size == Table::kLacking || (size >= range.first && size <= range.second);
  });
}

Roll Measured::refused() const {
  Roll loaded;
  for (const auto& entry : table->refused) {
    if (std::ranges::any_of(filters, [&](const Filter& filter) { return filter.admits(entry.first); }))
      loaded.add(entry.second);
  }
  return loaded;
}

bool is_given(const Reach& reach, const fs::path& path) {
  const fs::path real = config::real_path(path);
  return std::ranges::any_of(reach.given,
                             [&](const fs::path& given) { return config::is_within(real, config::real_path(given)); });
}

bool is_in_reach(const Reach& reach, const fs::path& path) {
  std::vector<fs::path> bounds = reach.allowed;
  bounds.push_back(reach.project);
  std::vector<fs::path> own{reach.config.parent_path()};
  for (const fs::path& given : reach.given) {
    bounds.push_back(config::real_path(given));
    own.push_back(given);
  }
  return stays_within(path, bounds, own);
}

bool is_off_limits(const Reach& reach, const fs::path& path, const fs::path& from) {
  return (from.empty() || config::is_within(from, reach.project)) && !is_in_reach(reach, path);
}

bool has_name_for(Kind kind, std::string_view path) {
  std::string extension(path.substr(std::min(path.find_last_of("./"), path.size())));
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  const auto is_among = [&](std::initializer_list<std::string_view> all) {
    return std::ranges::find(all, extension) != all.end();
  };
  switch (kind) {
    case Kind::Images:
      if (is_among({".gif", ".avif", ".heic", ".jfif", ".jxl"})) return true;
      [[fallthrough]];
    case Kind::ClassFolders:
      return is_among({".jpg", ".jpeg", ".png", ".webp", ".bmp", ".pgm", ".ppm", ".tif", ".tiff"});
    case Kind::Audio: return is_among({".wav", ".flac", ".aif", ".aiff", ".m4a", ".mp3", ".oga", ".ogg", ".opus"});
    case Kind::Manifest: return is_among({".json", ".jsonl"});
    case Kind::Tensors: break;
  }
  return is_among({".npy", ".npz", ".pt", ".pth", ".safetensors"});
}

bool has_sample_name(const fs::path& path) {
  return path.extension() == ".jsonl" ||
         std::ranges::any_of(std::array{Kind::Images, Kind::Audio, Kind::Tensors},
                             [&](Kind kind) { return has_name_for(kind, path.native()); });
}

Survey::Survey(const Files& files, const Reach& reach, const Request& request, const Scanner::Options& options)
    : files_(files), reach_(reach), request_(request), options_(options), reasons_for_lack_(request.columns.size()) {
  table_.sources.assign(request.paths.begin(), request.paths.end());
  table_.noun = std::array{"image", "image", "clip", "sample", "tensor"}.at(static_cast<size_t>(request.kind));
  if (!files.stand_ins()) return;
  for (const fs::path& place : std::views::keys(*files.stand_ins())) replaced_names_.insert(place.filename());
}

void Survey::expect_more(size_t samples) const {
  if (table_.count + table_.unread.count + refused_ + samples > options_.limit) throw TooLarge{};
}

void Survey::add(std::string_view name, const std::function<Table::Row()>& measure) {
  constexpr size_t kProgressStep = 256;
  expect_more(1);
  try {
    table_.rows[measure()].add(name);
    if (++table_.count % kProgressStep == 0 && options_.progress) options_.progress(table_.sources[0], table_.count);
  } catch (const ir::InputError& error) {
    add_failure(name, error);
  }
}

void Survey::add_failure(std::string_view name, const ir::InputError& error, const Table::Row& listed) {
  // ImageFolder takes hidden files too, while `glob` leaves them out.
  const bool may_be_skipped = request_.kind != Kind::ClassFolders && request_.kind != Kind::Manifest &&
                              name.substr(name.rfind('/') + 1).starts_with('.');
  if (!dynamic_cast<const Refused*>(&error) || may_be_skipped) return add_unread(name, error.what());
  table_.refused[listed].add(std::string(name).append(": ").append(error.what()));
  ++refused_;
}

void Survey::add_unread(std::string_view name, std::string_view reason) {
  table_.unread.add(std::string(name).append(": ").append(reason));
}

int64_t Survey::lack(size_t column, const char* reason) {
  reasons_for_lack_[column] = reason;
  return Table::kLacking;
}

bool Survey::may_be_replaced(std::string_view path) const {
  return replaced_names_.contains(path.substr(path.rfind('/') + 1));
}

Reader Survey::open(const std::string& path) const {
  return may_be_replaced(path) ? open_in_parts(files_, path) : Reader(path);
}

void Survey::depend_on(const fs::path& path) {
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  if (beyond_.empty()) beyond_ = folder;
  while (!config::is_within(folder, beyond_)) beyond_ = beyond_.parent_path();
}

Survey::Result Survey::finish() && {
  const bool is_undamaged = table_.unread.count == 0 && refused_ == 0;
  table_.ranges.resize(request_.columns.size());
  for (size_t column = 0; column < request_.columns.size(); ++column) {
    const auto lacks = [&](const auto& entry) { return entry.first[column] == Table::kLacking; };
    if (request_.columns[column].is_optional && std::ranges::all_of(table_.rows, lacks)) continue;
    for (auto entry = table_.rows.begin(); entry != table_.rows.end();) {
      if (!lacks(*entry)) {
        ++entry;
        continue;
      }
      Roll& samples = entry->second;
      for (std::string& name : samples.names) name.append(": ").append(reasons_for_lack_[column]);
      table_.unread.add(samples);
      table_.count -= samples.count;
      entry = table_.rows.erase(entry);
    }
  }
  for (const Table::Row& row : std::views::keys(table_.rows)) {
    for (size_t column = 0; column < row.size(); ++column) {
      if (row[column] == Table::kLacking) continue;
      const ir::Range so_far = table_.ranges[column].value_or(ir::Range{row[column], row[column]});
      table_.ranges[column] = {std::min(so_far.lo, row[column]), std::max(so_far.hi, row[column])};
    }
  }
  const bool is_absent = is_undamaged && table_.rows.empty();
  return {std::move(table_), is_absent, beyond_};
}

int64_t property_of(const AudioHeader& audio, std::string_view property, int64_t rate) {
  if (property == "channels") return audio.channels;
  if (property == "sample_rate") return audio.rate;
  if (rate == 0 || rate == audio.rate) return audio.samples;
  // As librosa and torchaudio round it.
  const double resampled =
      std::ceil(static_cast<double>(audio.samples) * (static_cast<double>(rate) / static_cast<double>(audio.rate)));
  if (resampled > static_cast<double>(ir::kLargestSize)) throw ir::InputError("it is too long");
  return static_cast<int64_t>(resampled);
}

std::optional<int64_t> axis_of(std::string_view property) {
  constexpr std::string_view kOpening = "shape[";
  if (!property.starts_with(kOpening) || !property.ends_with(']')) return std::nullopt;
  int8_t axis = 0;
  const auto [end, error] = std::from_chars(property.begin() + kOpening.size(), property.end(), axis);
  return error == std::errc() && end + 1 == property.end() ? std::optional<int64_t>(axis) : std::nullopt;
}

int64_t property_of(std::span<const TensorHeader> tensors, std::string_view property) {
  if (property == "sum" || property == "numel") {
    int64_t total = 0;
    for (const TensorHeader& tensor : tensors) {
      if (property == "sum" && !tensor.sum) throw ir::InputError("a sum is read only from .npy, .npz and .pt files");
      total += property == "sum" ? tensor.sum() : count_elements(tensor.shape);
      if (total > ir::kLargestSize) throw ir::InputError("its " + std::string(property) + " exceeds 2^48");
    }
    return total;
  }
  if (tensors.size() != 1) throw ir::InputError("it holds " + std::to_string(tensors.size()) + " tensors, and not one");
  const std::vector<int64_t>& shape = tensors[0].shape;
  const int64_t rank = std::ssize(shape);
  const std::optional<int64_t> axis = axis_of(property);
  if (!axis) return rank;
  if (*axis < -rank || *axis >= rank)
    throw ir::InputError("its rank is " + std::to_string(rank) + ", so it has no " + std::string(property));
  return shape[*axis < 0 ? *axis + rank : *axis];
}

}  // namespace shapeproof::data
