// The tables under data/, which the build embeds.
#include "shapeproof/frontends/torch_build.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::string_view kBuilds =
#include "builds.tsv.inc"
    ;
constexpr std::string_view kGpus =
#include "gpus.tsv.inc"
    ;
constexpr std::string_view kReleases =
#include "releases.tsv.inc"
    ;

std::vector<Row> rows_of(std::string_view table) {
  std::vector<Row> rows;
  for (const std::string_view line : split(table, '\n')) {
    if (!line.empty() && !line.starts_with('#')) rows.push_back(split(line, '\t'));
  }
  return rows;
}

std::vector<int> numbers_in(std::string_view cell, char separator) {
  std::vector<int> numbers;
  for (const std::string_view word : split(cell, separator)) {
    if (const std::optional<int> number = number_in(word)) numbers.push_back(*number);
  }
  return numbers;
}

std::vector<Release> read_releases() {
  std::vector<Release> all;
  for (const Row& row : rows_of(kReleases)) {
    const std::vector<int> series = numbers_in(row[0], '.');
    Release release{{series[0], series[1], 0}, row[2] == "-" ? "" : std::string(row[2]), {}};
    for (const Row& build : rows_of(kBuilds)) {
      if (build[0] == row[0])
        release.builds.push_back({std::string(build[1]), numbers_in(build[2], ' '), numbers_in(build[3], ' ')});
    }
    for (; release.version[2] <= number_in(row[1]); ++release.version[2]) all.push_back(release);
  }
  return all;
}

/// A product name in lower case, without brands and punctuation: `rtx4090`. `ends` gets the end of each word.
std::string model_of(std::string_view name, std::vector<size_t>& ends) {
  std::string spaced = lowered(name);
  std::ranges::replace_if(spaced, [](unsigned char c) { return !std::isalnum(c); }, ' ');
  std::string model;
  for (const std::string_view word : split(spaced, ' ')) {
    if (word != "nvidia" && word != "geforce" && word != "tesla") ends.push_back((model += word).size());
  }
  return model;
}

std::optional<int> capability_in(std::string_view name) {
  if (name.starts_with("sm_")) return number_in(name.substr(3));
  const Row parts = split(name, '.');
  const std::optional<int> major = parts.size() == 2 && parts[1].size() == 1 ? number_in(parts[0]) : std::nullopt;
  const std::optional<int> minor = major ? number_in(parts[1]) : std::nullopt;
  return major && minor ? std::optional(*major * 10 + *minor) : std::nullopt;
}

}  // namespace

const std::vector<Release>& releases() {
  static const std::vector<Release> all = read_releases();
  return all;
}

std::vector<Build> Release::candidates(const std::string& variant) const {
  if (variant == "cpu") return {{variant}};
  const std::string& wanted = variant.empty() ? default_variant : variant;
  std::vector<Build> found;
  std::ranges::copy_if(builds, std::back_inserter(found),
                       [&](const Build& build) { return wanted.empty() || build.variant == wanted; });
  return found;
}

// A cubin runs on later GPUs of its own major version. PTX is compiled at load time for any later GPU.
bool Build::runs_on(const Gpu& gpu) const {
  return std::ranges::any_of(cubins, [&](int c) { return c / 10 == gpu.capability / 10 && c <= gpu.capability; }) ||
         std::ranges::any_of(ptx, [&](int c) { return c <= gpu.capability; });
}

bool Gpu::is_integrated() const { return std::ranges::count(std::array{53, 62, 72, 87, 101, 110}, capability) > 0; }

std::optional<Gpu> find_gpu(const std::string& name) {
  if (const std::optional<int> capability = capability_in(name)) return Gpu{name, *capability};
  // Whole words may follow the model, as in `A100-SXM4-80GB`. `A1000` is another card.
  std::vector<size_t> ends;
  const std::string wanted = model_of(name, ends);
  for (const Row& row : rows_of(kGpus)) {
    for (const std::string_view known : split(row[1], ',')) {
      std::vector<size_t> ignored;
      const std::string model = model_of(known, ignored);
      if (wanted.starts_with(model) && std::ranges::count(ends, model.size()) > 0)
        return Gpu{name, number_in(row[0]).value_or(0)};
    }
  }
  return std::nullopt;
}

}  // namespace shapeproof::torch_build
