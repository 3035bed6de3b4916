// The stages of loading, in order.
#include "compose.h"
#include "file.h"
#include "resolution.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;

Document parse_file(const Files& files, const fs::path& path, Reading& reading) {
  const auto file = read_file(files, path);
  return {(has_json_name(path) ? parse_json : parse_yaml)({file->text, file}, reading), {file}};
}

Reading::PendingEdit prepare(const Edit& edit) {
  if (!is_json(edit.value)) throw ir::InputError("the new value of '" + edit.key + "' is not JSON");
  Reading scratch;
  return {edit, parse_json({edit.value}, scratch)};
}

}  // namespace

Document load(const Files& files, const fs::path& path, const std::vector<std::string>& overrides,
              const std::vector<Edit>& edits) {
  Reading reading;
  for (const Edit& edit : edits) reading.edits.push_back(prepare(edit));
  std::vector<Override> changes;
  changes.reserve(overrides.size());
  for (const std::string& text : overrides) changes.push_back(parse_override(text, reading));

  const bool is_yaml = !has_json_name(path);
  Document document = is_yaml ? compose(files, path, changes, reading) : parse_file(files, path, reading);
  for (const Reading::PendingEdit& pending : reading.edits) {
    if (!pending.is_made) throw ir::InputError("no value is written at '" + pending.edit.key + "'");
  }
  for (const Override& change : changes) {
    if (!change.is_group_choice) document.root = apply_override(document.root, change);
  }
  document.quirks = std::move(reading.quirks);
  if (!is_yaml) return document;
  document.unresolved = document.root;
  Resolution resolution(document.root);
  document.root = resolution.result();
  document.references = resolution.references();
  return document;
}

Document from_overrides(const std::vector<std::string>& overrides) {
  Reading reading;
  NodePtr root = parse_json({"{}"}, reading);
  for (const std::string& text : overrides) root = apply_override(root, parse_override(text, reading));
  return {root};
}

Document load_verbatim(const Files& files, const fs::path& path) {
  Reading reading;
  return parse_file(files, path, reading);
}

}  // namespace shapeproof::config
