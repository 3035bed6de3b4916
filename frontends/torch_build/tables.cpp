// The tables under data/, which the build embeds.
#include "tables.h"

#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Row = std::vector<std::string_view>;

constexpr std::string_view kBuilds =
#include "builds.tsv.inc"
    ;
constexpr std::string_view kCompanions =
#include "companions.tsv.inc"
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

Version version_in(std::string_view cell) {
  Version version{};
  std::ranges::copy(numbers_in(cell, '.'), version.begin());
  return version;
}

/// From `3.8-3.11`.
std::array<int, 2> pythons_in_cell(std::string_view cell) {
  const auto [first, last] = halves_of(cell, '-');
  return {version_in(first)[1], version_in(last)[1]};
}

/// The wheels of a series' first release for one machine, in the order of pip, for which a suffix counts as later.
std::vector<Wheel> wheels_of(const Row& release, Machine machine, const std::vector<Row>& builds) {
  const size_t column = machine == Machine::Arm ? 4 : 2;
  const Wheel cpu{.version = version_in(release[0]),
                  .machine = machine,
                  .variant = "cpu",
                  .pythons = pythons_in_cell(release[column + 1]),
                  .required_python = version_in(release[6])[1]};
  std::vector<Wheel> found{cpu};
  for (const Row& build : builds) {
    if (build[0] != release[0] || (build[1] == "aarch64") != (machine == Machine::Arm)) continue;
    Wheel& wheel = found.emplace_back(cpu);
    wheel.variant = trimmed(build[2], "?");
    wheel.is_certain = !build[2].ends_with('?');
    wheel.cubins = numbers_in(build[3], ' ');
    wheel.ptx = numbers_in(build[4], ' ');
  }
  std::ranges::sort(found, {}, &Wheel::variant);
  Wheel by_default = found.at(std::ranges::find(found, release[column], &Wheel::variant) - found.begin());
  by_default.is_default = true;
  found.insert(found.begin(), std::move(by_default));
  return found;
}

std::vector<Wheel> read_wheels() {
  const std::vector<Row> builds = rows_of(kBuilds);
  std::vector<Wheel> all;
  for (const Row& release : rows_of(kReleases)) {
    for (const Machine machine : {Machine::X86, Machine::Arm}) {
      for (Wheel wheel : wheels_of(release, machine, builds)) {
        for (; wheel.version[2] <= number_in(release[1]); ++wheel.version[2]) all.push_back(wheel);
      }
    }
  }
  std::ranges::stable_sort(all, {}, &Wheel::version);
  return all;
}

std::vector<Companion> read_companions() {
  std::vector<Companion> all;
  for (const Row& row : rows_of(kCompanions)) {
    const Package package = make_requirement(row[0], "").value_or(Requirement()).package;
    all.push_back({package, version_in(row[1]), version_in(row[2]), Specifier::parse(row[3]).value_or(Specifier()),
                   pythons_in_cell(row[4])});
  }
  return all;
}

/// A product name in lower case, without brands and punctuation: `rtx4090`. `ends` gets the end of each word.
std::string model_of(std::string_view name, std::vector<size_t>& ends) {
  std::string spaced = lowered(name);
  std::ranges::replace_if(spaced, [](unsigned char c) { return !std::isalnum(c); }, ' ');
  std::string model;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!is_among(word, {"nvidia", "geforce", "tesla", "grid"})) ends.push_back((model += word).size());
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

const std::vector<Wheel>& wheels() {
  static const std::vector<Wheel> all = read_wheels();
  return all;
}

const std::vector<Version>& releases() {
  static const std::vector<Version> all = [] {
    std::vector<Version> versions;
    std::ranges::unique_copy(wheels() | std::views::transform(&Wheel::version), std::back_inserter(versions));
    return versions;
  }();
  return all;
}

const std::vector<Companion>& companions() {
  static const std::vector<Companion> all = read_companions();
  return all;
}

// A cubin runs on later GPUs of its own major version. PTX is compiled at load time for any later GPU.
bool Wheel::runs_on(const Gpu& gpu) const {
  return std::ranges::any_of(cubins, [&](int c) { return c / 10 == gpu.capability / 10 && c <= gpu.capability; }) ||
         std::ranges::any_of(ptx, [&](int c) { return c <= gpu.capability; });
}

bool Gpu::is_integrated() const { return std::ranges::count(std::array{53, 62, 72, 87, 101, 110}, capability) > 0; }

std::optional<int64_t> memory_of(const Gpu& gpu) {
  static const std::map<std::string, int> gibibytes{
      {"a10", 24},     {"a10g", 24},     {"a30", 24},      {"a40", 48},     {"h200", 141},   {"l4", 24},
      {"l40", 48},     {"l40s", 48},     {"rtx3090", 24},  {"rtx4080", 16}, {"rtx5080", 16}, {"rtx5090", 32},
      {"rtx4090", 24}, {"rtxa5000", 24}, {"rtxa6000", 48}, {"t4", 16}};
  std::vector<size_t> ends;
  const std::string model = model_of(gpu.name, ends);
  const auto listed = gibibytes.find(model);
  int64_t count = listed != gibibytes.end() ? listed->second : 0;
  for (size_t word = 1; word < ends.size(); ++word) {
    const std::string_view text = std::string_view(model).substr(ends[word - 1], ends[word] - ends[word - 1]);
    if (text.ends_with("gb")) count = number_in(text.substr(0, text.size() - 2)).value_or(0);
  }
  return count > 0 ? std::optional(count << 30) : std::nullopt;
}

std::optional<Gpu> find_gpu(const std::string& name) {
  const std::vector<Row> rows = rows_of(kGpus);
  if (const std::optional<int> capability = capability_in(name)) {
    auto alike = rows | std::views::filter([&](const Row& row) { return number_in(row[0]) == capability; });
    const auto is_on_arm = [](const Row& row) { return row[1] == "aarch64"; };
    return Gpu{name, *capability, !alike.empty() && std::ranges::all_of(alike, is_on_arm)};
  }
  // Whole words may follow the model, as in `A100-SXM4-80GB`, and so the longest model wins. `A1000` is another card.
  std::vector<size_t> ends;
  const std::string wanted = model_of(name, ends);
  std::optional<Gpu> found;
  size_t longest = 0;
  for (const Row& row : rows) {
    for (const std::string_view known : split(row[2], ',')) {
      std::vector<size_t> ignored;
      const std::string model = model_of(known, ignored);
      if (model.size() <= longest || !wanted.starts_with(model) || std::ranges::count(ends, model.size()) == 0)
        continue;
      found = Gpu{name, number_in(row[0]).value_or(0), row[1] == "aarch64"};
      longest = model.size();
    }
  }
  return found;
}

}  // namespace shapeproof::torch_build
