#include "pip.h"

#include "../words.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::torch_build {
namespace {

namespace fs = std::filesystem;

/// As bytes of text, for a question to the disk.
constexpr size_t kCostOfLookUp = 4096;

struct PipOption {
  std::string_view name;
  std::string_view letter{};
};

constexpr auto kOptionsWithValues = std::to_array<PipOption>({
    {"--constraint", "-c"},
    {"--editable", "-e"},
    {"--find-links", "-f"},
    {"--index-url", "-i"},
    {"--requirement", "-r"},
    {"--target", "-t"},
    {"--config-settings", "-C"},
    {"--python", "-p"},
    {"--extra-index-url"},
    {"--default-index"},
    {"--index-strategy"},
    {"--torch-backend"},
    {"--cache-dir"},
    {"--no-binary"},
    {"--only-binary"},
    {"--platform"},
    {"--prefix"},
    {"--proxy"},
    {"--root"},
    {"--src"},
    {"--cert"},
});

/// A command line in a plain form: `-qUrfile` is `--upgrade` and `--requirement` with `file`.
struct Arguments {
  std::vector<Word> operands;
  std::set<std::string, std::less<>> flags;
  std::multimap<std::string_view, Word> values;

  Arguments(std::span<const Word> words, bool is_uv) {
    for (size_t i = 0; i < words.size(); ++i) {
      if (!words[i].text.starts_with('-')) {
        operands.push_back(words[i]);
        continue;
      }
      const auto [name, attached] =
          words[i].text.starts_with("--") ? long_option(words[i].text, is_uv) : short_options(words[i].text);
      if (name.empty()) continue;
      if (!attached.empty()) {
        values.emplace(name, Word{std::string(attached), words[i].line});
      } else if (i + 1 < words.size()) {
        values.emplace(name, words[++i]);
      }
    }
  }

  auto all(std::string_view name) const {
    const auto [first, last] = values.equal_range(name);
    return std::ranges::subrange(first, last) | std::views::values;
  }

 private:
  using NameAndValue = std::pair<std::string_view, std::string_view>;

  /// pip takes the start of a name for the name, as in `--extra-index`.
  NameAndValue long_option(std::string_view word, bool is_uv) {
    const auto [written, attached] = halves_of(word, '=');
    if (written == "--index") return {is_uv ? "--extra-index-url" : "--index-url", attached};
    const bool is_other = is_among(written, {"--", "--pre"}) || (is_uv && written == "--extra");
    for (const PipOption& option : kOptionsWithValues) {
      const bool is_plural = is_uv && written == std::string(option.name) + "s";
      if (is_plural || (!is_other && option.name.starts_with(written))) return {option.name, attached};
    }
    flags.emplace(written);
    return {};
  }

  NameAndValue short_options(std::string_view word) {
    for (size_t at = 1; at < word.size(); ++at) {
      const auto* option = std::ranges::find(kOptionsWithValues, std::string{'-', word[at]}, &PipOption::letter);
      if (option != kOptionsWithValues.end()) return {option->name, word.substr(at + 1)};
      if (word[at] == 'U') flags.emplace("--upgrade");
      if (word[at] == 'I') flags.emplace("--ignore-installed");
    }
    return {};
  }
};

Origin origin_in(const Source& source) {
  return {source, [&source](const std::string& path) { return source.path.parent_path() / path; }};
}

void add_indexes(const Arguments& arguments, Search& search) {
  using enum Index::Role;
  for (const auto& [name, role] : {std::pair("--index-url", Main), std::pair("--default-index", Main),
                                   std::pair("--extra-index-url", Extra), std::pair("--find-links", Links)}) {
    for (const Word& url : arguments.all(name)) search.add(Index::at(url.text, role), role);
  }
  for (const Word& strategy : arguments.all("--index-strategy")) search.stops_at_first = strategy.text == "first-index";
  for (const Word& backend : arguments.all("--torch-backend")) search = {Index::of_variant(backend.text)};
  if (arguments.flags.contains("--no-index")) search.has_no_index = true;
}

void include(Reader& reader, const Origin& origin, const Word& path, bool is_constraint, Step& step) {
  const size_t first = step.requirements.size();
  const std::string name = path.text.substr(path.text.starts_with("file:") ? 5 : 0);
  const std::optional<fs::path> file = contains(path.text, "://") ? std::nullopt : origin.find(name);
  const auto read = [&](const Source& source) {
    if (source.path.extension() != ".toml") return add_requirements(reader, source, step);
    Metadata metadata;
    source.path.filename() == "pyproject.toml" ? read_pyproject(reader, source, Installer::Manager, metadata)
                                               : read_lock(reader, source, metadata);
    std::ranges::copy(metadata.step.requirements, std::back_inserter(step.requirements));
    if (source.path.filename() != "pyproject.toml") step.locked = metadata.step.locked;
  };
  const std::optional<std::string> failure = file ? reader.follow(*file, read) : "it is not a file of the project";
  if (failure) {
    reader.add(step.requirements, unread((is_constraint ? "-c " : "-r ") + path.text, *failure), origin.source,
               origin.line_of(path.line));
  }
  for (Requirement& requirement : std::span(step.requirements).subspan(first))
    requirement.is_constraint |= is_constraint;
}

/// Adds a folder of the project, such as `.[gpu]`.
void add_package(Reader& reader, const Origin& origin, const Word& word, Step& step) {
  const auto [path, extras] = halves_of(trimmed(halves_of(word.text, ';').first), '[');
  reader.spend(kCostOfLookUp);
  std::optional<fs::path> folder;
  for (const char* name : {"setup.py", "setup.cfg", "pyproject.toml"}) {
    const std::optional<fs::path> file = origin.find(fs::path(path) / name);
    if (file && reader.has_file(*file)) folder = file->parent_path();
  }
  // A package from elsewhere is like any other that the tables lack.
  if (!folder) return;
  std::set<std::string> names;
  for (const std::string_view name : words_of(extras, ", ]")) names.insert(normal_name(name));
  try {
    std::ranges::move(metadata_in(reader, *folder, Installer::Pip).step_with(names).requirements,
                      std::back_inserter(step.requirements));
  } catch (const ir::InputError& error) {
    reader.add(step.requirements, unread(word.text, error.what()), origin.source, origin.line_of(word.line));
  }
}

void add_operand(Reader& reader, const Origin& origin, const Word& word, Step& step) {
  std::optional<Requirement> requirement = parse_requirement(word.text);
  if (!requirement && word.text.find_first_of("${") == 0) {
    requirement = unread(word.text, "it is computed");
    requirement->is_constraint = true;
  }
  if (requirement) {
    reader.add(step.requirements, std::move(*requirement), origin.source, origin.line_of(word.line));
  } else if ((word.text.starts_with('.') || contains(word.text, "/")) && !contains(word.text, ":") &&
             !step.skips_dependencies) {
    add_package(reader, origin, word, step);
  }
}

void add_options(Reader& reader, const Origin& origin, const Arguments& arguments, Step& step) {
  add_indexes(arguments, step.search);
  for (const Word& path : arguments.all("--constraint")) include(reader, origin, path, true, step);
  for (const Word& package : arguments.all("--editable")) add_operand(reader, origin, package, step);
  for (const Word& path : arguments.all("--requirement")) include(reader, origin, path, false, step);
}

}  // namespace

void add_pip_arguments(Reader& reader, const Origin& origin, std::span<const Word> words, Step& step) {
  const Arguments arguments(words, step.search.stops_at_first);
  const auto has = [&](std::initializer_list<std::string_view> flags) {
    return std::ranges::find_first_of(arguments.flags, flags) != arguments.flags.end();
  };
  if (has({"--dry-run"})) return;
  if (has({"--upgrade"})) step.installed = Step::Installed::Upgraded;
  if (has({"--force", "--force-reinstall", "--ignore-installed", "--reinstall"}))
    step.installed = Step::Installed::Replaced;
  step.skips_dependencies = has({"--no-deps", "--no-dependencies"});
  for (const Word& platform : arguments.all("--platform")) {
    if (contains(platform.text, "aarch64")) step.machine = Machine::Arm;
  }
  for (const Word& operand : arguments.operands) add_operand(reader, origin, operand, step);
  add_options(reader, origin, arguments, step);
}

void add_requirements_line(Reader& reader, const Source& source, const Word& line, Step& step) {
  const std::string_view text = trimmed(line.text);
  if (!text.starts_with('-')) {
    // pip ignores an index that is named after a requirement.
    const std::string_view operand = trimmed(text.substr(0, std::min(text.find(" -"), text.find("\t-"))));
    return add_operand(reader, origin_in(source), {std::string(operand), line.line}, step);
  }
  std::vector<Word> words;
  for (const std::string_view word : words_of(text)) words.push_back({std::string(trimmed(word, "'\"")), line.line});
  const Arguments arguments(words, step.search.stops_at_first);
  // In a file, pip's --index-url takes the place of every index so far.
  if (arguments.values.contains("--index-url") && !step.search.stops_at_first) step.search.extras.clear();
  add_options(reader, origin_in(source), arguments, step);
}

void add_requirements(Reader& reader, const Source& source, Step& step) {
  Word whole{"", 1};
  size_t number = 0;
  for (std::string_view line : parts_of(source.text, '\n')) {
    ++number;
    line = line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    const bool is_continued = line.ends_with('\\');
    whole.text += line.substr(0, line.size() - (is_continued ? 1 : 0));
    if (!is_continued) add_requirements_line(reader, source, std::exchange(whole, {"", number + 1}), step);
  }
  add_requirements_line(reader, source, whole, step);
}

void include_requirements(Reader& reader, const Source& source, const Word& path, Step& step) {
  include(reader, origin_in(source), path, false, step);
}

}  // namespace shapeproof::torch_build
