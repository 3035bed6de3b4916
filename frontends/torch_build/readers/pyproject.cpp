#include "../words.h"
#include "pip.h"
#include "shapeproof/frontends/paths.h"
#include "shapeproof/ir/program.h"
#include "toml.h"

namespace shapeproof::torch_build {
namespace {

namespace fs = std::filesystem;

/// The items of an array, or else the value itself.
std::vector<View> one_or_many(View view) {
  return view.is_array() ? children(view) : std::vector<View>(view ? 1 : 0, view);
}

Pythons pythons_of(View root) {
  const std::string standard = text_of(root["project"]["requires-python"]);
  return pythons_named(standard.empty() ? text_of(root["tool"]["poetry"]["dependencies"]["python"]) : standard);
}

void add_uv_indexes(View settings, Search& search) {
  const auto add = [&](View url, Index::Role role) { search.add(Index::at(text_of(url), role), role); };
  if (settings["index-url"]) add(settings["index-url"], Index::Role::Main);
  for (const View index : children(settings["index"])) {
    if (!index["explicit"].value_or(false))
      add(index["url"], index["default"].value_or(false) ? Index::Role::Main : Index::Role::Extra);
  }
  for (const View url : children(settings["extra-index-url"])) add(url, Index::Role::Extra);
  for (const View url : children(settings["find-links"])) add(url, Index::Role::Links);
  if (settings.is_table())
    search.stops_at_first = settings["index-strategy"].value_or("first-index") == std::string("first-index");
}

/// A primary source takes the default index's place. A supplemental one is asked only for what that lacks.
void add_poetry_sources(View sources, Search& search) {
  bool has_main = false;
  for (const View source : children(sources)) {
    const std::string priority = source["secondary"].value_or(false) ? "secondary" : text_of(source["priority"]);
    if (is_among(priority, {"explicit", "supplemental"})) continue;
    const Index::Role role =
        priority == "secondary" || std::exchange(has_main, true) ? Index::Role::Extra : Index::Role::Main;
    search.add(source["url"] ? Index::at(text_of(source["url"]), role) : Index(), role);
  }
}

class Pyproject {
 public:
  Pyproject(Reader& reader, const Source& source, Metadata& metadata)
      : reader_(reader),
        source_(source),
        table_(parse_toml(source.text)),
        root_(table_),
        tool_(root_["tool"]),
        metadata_(metadata) {}

  void read_requirements(Installer installer) {
    const View project = root_["project"];
    metadata_.python = {pythons_of(root_), source_.path.string()};
    metadata_.has_dependencies =
        project["dependencies"] || tool_["poetry"]["dependencies"] || tool_["setuptools"]["dynamic"]["dependencies"];
    add_list(project["dependencies"], "");
    add_files(tool_["setuptools"]["dynamic"]["dependencies"], "");
    for (const auto& [name, list] : entries_of(project["optional-dependencies"])) add_list(list, name);
    for (const auto& [name, files] : entries_of(tool_["setuptools"]["dynamic"]["optional-dependencies"]))
      add_files(files, name);
    add_poetry_table(tool_["poetry"]["dependencies"], "", installer);
    if (installer == Installer::Pip) return;
    for (const View groups : {root_["dependency-groups"], tool_["pdm"]["dev-dependencies"]}) {
      for (const auto& [name, list] : entries_of(groups)) add_list(list, name);
    }
    add_list(tool_["uv"]["dev-dependencies"], "dev");
    add_poetry_table(tool_["poetry"]["dev-dependencies"], "dev", installer);
    for (const auto& [name, group] : entries_of(tool_["poetry"]["group"]))
      add_poetry_table(group["dependencies"], name, installer);
  }

  void read_settings() {
    Step& step = metadata_.step;
    add_uv_indexes(tool_["uv"], step.search);
    if (const fs::path file = source_.path.parent_path() / "uv.toml"; reader_.has_file(file)) {
      require(reader_.follow(file, [&](const Source& settings) {
        const toml::table table = parse_toml(settings.text);
        add_uv_indexes(View(table), step.search = {});
      }));
    }
    add_poetry_sources(tool_["poetry"]["source"], step.search);
    add_pdm_sources();
    add_uv_limits();
    add_uv_sources();
    // Other tables of PDM are there when it only builds the package.
    if (tool_["poetry"] || tool_["pdm"]["source"] || tool_["pdm"]["dev-dependencies"]) {
      for (int python = kPythons - 1; python >= 0; --python) {
        if (metadata_.python.versions[python]) step.must_admit_python = python;
      }
    }
    if (const std::optional<fs::path> lock = lock_file())
      require(reader_.follow(*lock, [&](const Source& source) { read_lock(reader_, source, metadata_); }));
  }

 private:
  static void require(const std::optional<std::string>& failure) {
    if (failure) throw ir::InputError(*failure);
  }

  std::vector<Requirement>& list_for(const std::string& extra) {
    return extra.empty() ? metadata_.step.requirements : metadata_.extras[normal_name(extra)];
  }

  void add_list(View list, const std::string& extra) {
    const std::string own_name = normal_name(text_of(root_["project"]["name"]).substr(0, 256));
    for (const View item : children(list)) {
      const std::string text = text_of(item);
      if (std::optional<Requirement> requirement = parse_requirement(text))
        reader_.add(list_for(extra), std::move(*requirement), source_, line_of(item));
      const auto [name, others] = halves_of(halves_of(text, ']').first, '[');
      const std::string included = normal_name(name) == own_name ? std::string(others) : "";
      for (const std::string& names : {included, text_of(item["include-group"])}) {
        for (const std::string_view other : words_of(names, ", "))
          metadata_.included_extras.emplace(normal_name(extra.substr(0, 256)), normal_name(other));
      }
    }
  }

  void add_files(View dynamic, const std::string& extra) {
    Step step;
    for (const View file : one_or_many(dynamic["file"]))
      include_requirements(reader_, source_, {text_of(file), line_of(file)}, step);
    std::ranges::move(step.requirements, std::back_inserter(list_for(extra)));
  }

  void add_poetry_table(View table, const std::string& group, Installer installer) {
    for (const auto& [name, entries] : entries_of(table)) {
      for (const View entry : one_or_many(entries)) {
        const std::string link = text_of(entry["url"]) + text_of(entry["path"]) + text_of(entry["git"]);
        std::optional<Requirement> requirement =
            make_requirement(name, text_of(entry.is_string() ? entry : entry["version"]), link);
        if (!requirement) continue;
        requirement->marker = poetry_marker(entry);
        // Beside the standard list, Poetry's own table only adds to it.
        requirement->is_constraint = group.empty() && root_["project"]["dependencies"];
        if (entry["source"] && installer == Installer::Manager)
          requirement->source = index_named(tool_["poetry"]["source"], entry["source"]);
        reader_.add(list_for(group), std::move(*requirement), source_, line_of(entry));
      }
    }
  }

  static Marker poetry_marker(View entry) {
    Marker marker = Marker::parse(text_of(entry["markers"]));
    if (entry["platform"] && text_of(entry["platform"]) != "linux") return Marker::never();
    if (!entry["python"]) return marker;
    const std::string python = text_of(entry["python"]);
    const std::optional<Specifier> versions = Specifier::parse(python.starts_with("3.") ? "~" + python : python);
    return marker & (versions ? Marker::for_python(*versions) : Marker::undecided());
  }

  static Index index_named(View indexes, View name) {
    for (const View index : children(indexes)) {
      if (text_of(index["name"]) == text_of(name) && index["url"])
        return Index::at(text_of(index["url"]), Index::Role::Main);
    }
    return lowered(text_of(name)) == "pypi" ? Index() : Index{Index::Holds::Unknown};
  }

  void add_pdm_sources() {
    const auto names_torch = [](View patterns) {
      return std::ranges::any_of(children(patterns),
                                 [](View pattern) { return is_among(text_of(pattern), {"torch", "torch*", "*"}); });
    };
    Search& search = metadata_.step.search;
    for (const View source : children(tool_["pdm"]["source"])) {
      Index::Role role = text_of(source["name"]) == "pypi" ? Index::Role::Main : Index::Role::Extra;
      if (text_of(source["type"]) == "find_links") role = Index::Role::Links;
      const Index index = Index::at(text_of(source["url"]), role);
      if (names_torch(source["include_packages"])) {
        search = {index};
        return;
      }
      if (!names_torch(source["exclude_packages"])) search.add(index, role);
    }
  }

  void add_uv_limits() {
    const View uv = tool_["uv"];
    std::vector<Requirement>& base = metadata_.step.requirements;
    const size_t first_constraint = base.size();
    add_list(uv["constraint-dependencies"], "");
    for (Requirement& constraint : std::span(base).subspan(first_constraint)) constraint.is_constraint = true;
    for (const char* name : {"exclude-newer", "resolution"}) {
      if (!uv[name] || text_of(uv[name]) == "highest" || !metadata_.asks_for(&Requirement::is_of_family)) continue;
      reader_.add(base, {Package::Dependent, {name}}, source_, line_of(uv[name]));
    }
    // An override takes the place of all that asks for torch, the companions included.
    for (const View item : children(uv["override-dependencies"])) {
      std::optional<Requirement> override = parse_requirement(text_of(item));
      if (!override || override->package != Package::Torch) continue;
      if (!std::exchange(metadata_.step.skips_dependencies, true)) {
        base.clear();
        metadata_.extras.clear();
      }
      reader_.add(base, std::move(*override), source_, line_of(item));
    }
  }

  /// They count only for what the project asks for by name.
  void add_uv_sources() {
    if (!metadata_.asks_for([](const Requirement& r) { return r.package == Package::Torch; })) return;
    for (const View origin : one_or_many(tool_["uv"]["sources"]["torch"])) {
      Requirement torch{.pin = {"torch"}, .marker = Marker::parse(text_of(origin["marker"])), .is_constraint = true};
      if (origin["index"]) {
        torch.source = index_named(tool_["uv"]["index"], origin["index"]);
      } else {
        torch.link_to(text_of(origin["url"]) + text_of(origin["path"]));
      }
      reader_.add(list_for(text_of(origin["extra"]) + text_of(origin["group"])), std::move(torch), source_,
                  line_of(origin));
    }
  }

  /// Its own, or that of a uv workspace which has it as a member.
  std::optional<fs::path> lock_file() {
    const fs::path folder = source_.path.parent_path();
    for (const char* name : {"uv.lock", "poetry.lock", "pdm.lock"}) {
      if (reader_.has_public_file(folder / name)) return folder / name;
    }
    for (const fs::path& above : reader_.folders_around(source_.path)) {
      if (!reader_.has_public_file(above / "uv.lock")) continue;
      const std::string member =
          " = \"" + config::real_path(folder).lexically_relative(config::real_path(above)).string() + "\" }";
      bool is_member = false;
      reader_.follow(above / "uv.lock", [&](const Source& lock) { is_member = contains(lock.text, member); });
      const bool may_need_torch = !metadata_.step.requirements.empty() || !metadata_.extras.empty();
      return is_member && may_need_torch ? std::optional(above / "uv.lock") : std::nullopt;
    }
    return std::nullopt;
  }

  Reader& reader_;
  const Source& source_;
  const toml::table table_;
  const View root_;
  const View tool_;
  Metadata& metadata_;
};

}  // namespace

void read_pyproject(Reader& reader, const Source& source, Installer installer, Metadata& metadata) {
  Pyproject pyproject(reader, source, metadata);
  pyproject.read_requirements(installer);
  if (installer == Installer::Manager) pyproject.read_settings();
}

Pythons pythons_in_pyproject(const Source& source) {
  const toml::table table = parse_toml(source.text);
  return pythons_of(View(table));
}

}  // namespace shapeproof::torch_build
