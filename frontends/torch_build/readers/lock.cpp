// uv.lock, poetry.lock, pdm.lock and pylock.toml. They run to megabytes, so only the tables that matter are parsed.
#include "../words.h"
#include "readers.h"
#include "toml.h"

namespace shapeproof::torch_build {
namespace {

Marker marker_of_entry(View entry) {
  const std::vector<View> forks = children(entry["resolution-markers"]);
  Marker marker = forks.empty() ? Marker() : Marker::never();
  constexpr size_t kMostForks = 1000;
  if (forks.size() > kMostForks) return Marker::undecided();
  for (const View fork : forks) marker = marker | Marker::parse(text_of(fork));
  return marker & Marker::parse(text_of(entry["marker"]) + text_of(entry["markers"]));
}

Requirement requirement_of_entry(View entry) {
  const std::string version = text_of(entry["version"]);
  Requirement torch{.pin = {"torch==" + version}, .marker = marker_of_entry(entry)};
  torch.specify("==" + version);
  const View source = entry["source"];
  const bool is_poetry_index = text_of(source["type"]) == "legacy";
  const std::string index = text_of(is_poetry_index ? source["url"] : source["registry"]) + text_of(entry["index"]);
  for (const View link :
       {source["git"], source["path"], source["directory"], source["editable"], entry["git"], entry["url"],
        entry["path"], entry["vcs"], entry["directory"], entry["archive"], is_poetry_index ? View() : source["url"]}) {
    if (link) torch.link_to(text_of(link.is_table() ? link["url"] : link));
  }
  if (const std::string variant = torch.specifier.variant().value_or(""); !variant.empty()) {
    torch.source = Index::of_variant(variant);
  } else if (!index.empty()) {
    torch.source = Index::at(index, Index::Role::Main);
  }
  return torch;
}

}  // namespace

void read_lock(Reader& reader, const Source& source, Metadata& metadata) {
  size_t number = 1;
  for (std::string_view rest = source.text; !rest.empty();) {
    size_t end = rest.find("\n[");
    const auto is_subtable = [&] {
      return contains(rest.substr(end, 12), "[package.") || contains(rest.substr(end, 12), "[packages.");
    };
    while (end != std::string_view::npos && is_subtable()) end = rest.find("\n[", end + 1);
    const std::string_view part = rest.substr(0, end == std::string_view::npos ? end : end + 1);
    const bool is_package = part.starts_with("[[package");
    if (is_package ? contains(part, "\nname = \"torch\"") : number == 1) {
      const toml::table table = parse_toml(part, number);
      const View root(table);
      const View entry = (root["package"] ? root["package"] : root["packages"])[0];
      if (!is_package) {
        metadata.python =
            narrowed(metadata.python, {pythons_named(text_of(root["requires-python"])), source.path.string()});
      } else if (text_of(entry["name"]) == "torch") {
        const size_t line = number - 1 + line_of(entry["version"] ? entry["version"] : entry["name"]);
        reader.add(metadata.step.locked, requirement_of_entry(entry), source, line);
      }
    }
    number += std::ranges::count(part, '\n');
    rest.remove_prefix(part.size());
  }
  // Where the project does not ask for torch itself, one of its packages does.
  if (metadata.step.locked.empty() || metadata.asks_for(&Requirement::is_of_family)) return;
  Requirement any{.pin = metadata.step.locked[0].pin, .marker = Marker::never()};
  for (const Requirement& entry : metadata.step.locked) any.marker = any.marker | entry.marker;
  metadata.step.requirements.push_back(std::move(any));
}

}  // namespace shapeproof::torch_build
