#include "compose.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "defaults.h"
#include "file.h"
#include "merge.h"
#include "shapeproof/frontends/paths.h"

namespace shapeproof::config {
namespace {

namespace fs = std::filesystem;
using Action = Override::Action;
using Options = std::vector<std::string>;

constexpr size_t kMaxEntries = 1000;
constexpr size_t kMaxTotalSize = size_t{4} << 20;
constexpr size_t kLongestFileName = 255;

/// Where a file stands in the composition.
struct Scope {
  std::string group;    ///< Its folder, from that of the main file.
  std::string package;  ///< The key that its content goes under.
};

std::string dotted(std::string group) {
  if (group.starts_with('/')) group.erase(0, 1);
  std::ranges::replace(group, '/', '.');
  return group;
}

void replace_word(std::string& text, std::string_view word, const std::string& replacement) {
  if (const size_t at = text.find(word); at != std::string::npos) text.replace(at, word.size(), replacement);
}

std::string group_path(const Default& entry, const Scope& parent) {
  if (entry.group.starts_with('/')) return entry.group.substr(1);
  return parent.group + (parent.group.empty() || entry.group.empty() ? "" : "/") + entry.group;
}

/// The entry's own package comes first, then the file's header, then the name of the group.
std::string package_of(const Default& entry, const Scope& parent, const std::string& option = "",
                       const std::optional<std::string>& header = {}) {
  std::string package = entry.package.value_or(dotted(entry.group));
  if (!entry.package && header && header != "_group_") package = "_global_." + *header;
  // Hydra 1.0 had these two keywords, and 1.1 still reads them.
  replace_word(package, "_group_", "_global_." + dotted(group_path(entry, parent)));
  replace_word(package, "_name_", option);
  package = join_keys(parent.package, package);
  constexpr std::string_view kGlobal = "_global_";
  const size_t global = package.rfind(kGlobal);
  return global == std::string::npos ? package : package.substr(std::min(global + kGlobal.size() + 1, package.size()));
}

/// The name by which an override picks out an entry: `group`, or `group@package` if it lands elsewhere.
std::string choice_key(const Default& entry, const Scope& parent) {
  const std::string group = group_path(entry, parent);
  const std::string package = package_of(entry, parent);
  return package == dotted(group) ? group : group + '@' + (package.empty() ? "_global_" : package);
}

/// Hydra's own settings, which the program never sees.
bool is_hydras(const std::string& group) { return group == "hydra" || group.starts_with("hydra/"); }

NodePtr unknown_layer(std::string package, const Span& span, std::string reason) {
  return seal_at({.key = std::move(package), .span = span}, unknown_node(std::move(reason)));
}

class Composer {
 public:
  Composer(const Files& disk, const fs::path& main, std::vector<Override>& overrides, Reading& reading)
      : disk_(disk),
        bounds_(disk.bounds_for(main)),
        main_(main),
        folder_(main.parent_path()),
        overrides_(overrides),
        reading_(reading) {}

  Document compose() {
    const auto file = read_file(disk_, main_);
    document_.files.push_back(file);
    const Scope scope{"", package_of({}, {}, main_.stem(), header_of(file))};
    document_.expects_parent = package_header(file->text).value_or("_global_") != "_global_";
    NodePtr content = parse_yaml({file->text, file, scope.package}, reading_);
    std::optional<std::vector<Default>> defaults = take_defaults(content);
    const std::vector<Default> added = read_command_line();
    if (!defaults && added.empty()) return finish(under_its_key(content));
    has_search_path_ = find(content, "hydra.searchpath") || std::ranges::any_of(overrides_, [](const Override& change) {
                         return change.key == "hydra.searchpath";
                       });
    document_.is_composed = defaults && std::ranges::any_of(*defaults, &Default::is_self);

    std::vector<Default> entries = with_self(defaults.value_or(std::vector<Default>{}));
    entries.insert(entries.end(), added.begin(), added.end());
    open_files_.push_back(real_path(main_));
    Layers layers = expand(entries, as_layer(content), scope);
    const Layers unmatched = unmatched_overrides();
    layers.insert(layers.begin(), unmatched.begin(), unmatched.end());
    document_.expects_parent |= !unmatched.empty();

    Node result = *merge(layers, reading_.quirks);
    std::erase_if(result.entries, [](const Node::Entry& entry) { return entry.key->text == "hydra"; });
    if (result.kind == Kind::Map) result.span = content->span;
    return finish(seal(std::move(result)));
  }

 private:
  /// Options that take the place of those in an entry.
  struct Choice {
    Options options;
    Override* from_command_line = nullptr;
    std::string package{};
    Span span{};
    bool is_used = false;
  };

  Document finish(NodePtr root) {
    document_.root = std::move(root);
    return std::move(document_);
  }

  /// Hydra takes a byte order mark for text, which ends the header before it starts.
  std::optional<std::string> header_of(const std::shared_ptr<const File>& file) {
    std::optional<std::string> header = package_header(file->text);
    if (!header || file->encoding != Encoding::MarkedUtf8) return header;
    reading_.quirks.push_back({Quirk::Kind::HiddenHeader, {file, 1, 1}});
    return std::nullopt;
  }

  /// Notes each override that may be a choice of option, and gives the entries that `+group=option` adds.
  std::vector<Default> read_command_line() {
    std::vector<Default> added;
    for (Override& change : overrides_) {
      std::optional<Options> options = change.action == Action::Delete ? Options{} : options_in(change);
      if (!options) continue;
      Default entry = read_group(change.key);
      if (change.action != Action::Add) {
        choices_[change.key] = {*options, &change};
      } else if (!options->empty() && disk_.is_folder(folder_ / entry.group) &&
                 (change.key.find('/') != std::string::npos ||
                  why_absent(file_of(entry.group, options->front())).empty())) {
        change.is_group_choice = true;
        entry.options = *options;
        added.push_back(entry);
        choices_.try_emplace(change.key, Choice{*options, &change});
      }
    }
    return added;
  }

  static std::optional<Options> options_in(const Override& change) {
    const Kind kind = change.value->kind;
    if (kind == Kind::Null && change.key.find('/') == std::string::npos) return std::nullopt;
    if (kind == Kind::Integer || kind == Kind::Float || kind == Kind::Bool) return Options{change.value_text};
    return read_options(*change.value);
  }

  static std::vector<Default> with_self(std::vector<Default> entries) {
    if (std::ranges::none_of(entries, &Default::is_self)) entries.push_back({.options = {"_self_"}});
    return entries;
  }

  static NodePtr as_layer(const NodePtr& content) {
    return content->kind == Kind::Null ? seal_at(*content, {.kind = Kind::Map}) : content;
  }

  /// Goes from the last entry to the first, since a later entry may override the choices in an earlier one.
  Layers expand(const std::vector<Default>& entries, const NodePtr& content, const Scope& scope) {
    for (const Default& entry : entries) {
      if (entry.is_override && !is_hydras(group_path(entry, scope)))
        choices_.try_emplace(choice_key(entry, scope),
                             Choice{entry.options, nullptr, package_of(entry, scope), entry.span});
    }
    std::vector<Layers> parts(entries.size());
    std::vector<size_t> deferred;
    for (size_t i = entries.size(); i-- > 0;) {
      const Default& entry = entries[i];
      if (entry.is_self()) {
        parts[i] = {content};
      } else if (std::ranges::any_of(entry.options,
                                     [](const auto& name) { return name.find("${") != std::string::npos; })) {
        deferred.push_back(i);
      } else {
        parts[i] = expand_entry(entry, scope);
      }
    }
    for (const size_t i : deferred) parts[i] = expand_entry(entries[i], scope);
    const auto layers = std::views::join(parts);
    return {layers.begin(), layers.end()};
  }

  Layers expand_entry(const Default& entry, const Scope& parent) {
    if (entry.is_override || is_hydras(group_path(entry, parent))) return {};
    Options options = entry.options;
    const Override* chooser = nullptr;
    if (entry.is_group) {
      const std::string key = choice_key(entry, parent);
      if (const auto choice = choices_.find(key); choice != choices_.end()) {
        options = choice->second.options;
        chooser = choice->second.from_command_line;
        choice->second.is_used = true;
      }
      for (std::string& option : options) option = with_choices_filled_in(option);
      for (Override& change : overrides_) change.is_group_choice |= chooser && is_choice_for(change, key);
      if (options.size() == 1 && chosen_.emplace(key, options[0]).first->second != options[0]) {
        const std::string reason = "`defaults:` has two options for '" + key + "', which Hydra refuses";
        if (entry.span.file && !entry.is_optional) reading_.quirks.push_back({Quirk::Kind::Clash, entry.span, reason});
        return {unknown_layer(package_of(entry, parent), entry.span, reason)};
      }
    }
    Layers layers;
    for (const std::string& option : std::views::reverse(options)) {
      const Layers more = expand_option(entry, parent, option, chooser);
      layers.insert(layers.begin(), more.begin(), more.end());
    }
    return layers;
  }

  static bool is_choice_for(const Override& change, const std::string& key) {
    return change.key == key && (change.action == Action::Delete || options_in(change));
  }

  /// In the list, `${db}` is the option that was chosen for the group `db`.
  std::string with_choices_filled_in(std::string option) const {
    for (const auto& [key, name] : chosen_) {
      if (option.size() < kLongestFileName) replace_word(option, "${" + key + '}', name);
    }
    return option;
  }

  Layers expand_option(const Default& entry, const Scope& parent, const std::string& option, const Override* chooser) {
    if (++entry_count_ > kMaxEntries) throw ir::InputError("its `defaults:` bring in over 1,000 files");
    const std::string group = group_path(entry, parent);
    const fs::path path = file_of(group, option);
    const bool is_chosen = option != "???" && path.string().find("${") == std::string::npos;
    const std::string absence = is_chosen ? why_absent(path) : "no option is chosen for the group '" + group + "'";
    if (absence.empty()) return expand_file(path, entry, parent, option);

    if (entry.is_optional && is_chosen && is_in_sight(path)) return {};
    if (chooser && disk_.is_folder(folder_ / group)) throw chooser->error(absence);
    if (is_chosen && !has_search_path_ && is_in_sight(path)) note_absence(entry, group, path);
    const bool may_land_anywhere = !entry.package && (!is_in_sight(path) || has_file_with_header(folder_ / group));
    return {unknown_layer(may_land_anywhere ? "" : package_of(entry, parent, option), entry.span, absence)};
  }

  void note_absence(const Default& entry, const std::string& group, const fs::path& path) {
    const bool is_group_here = !group.empty() && disk_.is_folder(folder_ / group);
    document_.is_composed |= is_group_here;
    document_.expects_parent |= open_files_.size() == 1 && entry.group.starts_with('/') && !is_group_here;
    if (entry.span.file) document_.absences.push_back({entry.span, path, !group.empty()});
  }

  Layers expand_file(const fs::path& path, const Default& entry, const Scope& parent, const std::string& option) {
    const fs::path real = real_path(path);
    if (std::ranges::find(open_files_, real) != open_files_.end())
      throw ir::InputError("its `defaults:` go round in a circle through " + path.string());
    if (open_files_.size() > kMaxDepth) throw ir::InputError("its `defaults:` are nested over 100 levels deep");
    document_.inclusions.push_back({entry.span, path});
    document_.is_composed = true;
    Scope scope{group_path(entry, parent), ""};
    NodePtr content;
    std::optional<std::vector<Default>> defaults;
    try {
      const auto file = file_at(path);
      scope.package = package_of(entry, parent, option, header_of(file));
      content = parse_yaml({file->text, file, scope.package}, reading_);
      defaults = take_defaults(content);
    } catch (const ir::InputError& error) {
      throw ir::InputError("in " + path.string() + ": " + error.what());
    }
    if (!defaults) return {as_layer(content)};
    open_files_.push_back(real);
    Layers layers = expand(with_self(*defaults), content, scope);
    open_files_.pop_back();
    return layers;
  }

  /// An `override` that matches no entry is meant for a main file that we were not shown.
  Layers unmatched_overrides() const {
    Layers layers;
    for (const auto& [key, choice] : choices_) {
      if (choice.is_used || choice.from_command_line) continue;
      layers.push_back(unknown_layer(choice.package, choice.span,
                                     "`defaults:` overrides the group '" + key + "', but does not bring it in"));
    }
    return layers;
  }

  fs::path file_of(const std::string& group, const std::string& option) const {
    const bool has_extension = option.ends_with(".yaml") || option.ends_with(".yml");
    return (folder_ / fs::path(group + '/' + option + (has_extension ? "" : ".yaml")).relative_path())
        .lexically_normal();
  }

  std::shared_ptr<const File> file_at(const fs::path& path) {
    auto& files = document_.files;
    const auto known = std::ranges::find(files, path.string(), &File::path);
    auto file = known != files.end() ? *known : files.emplace_back(read_file(disk_, path));
    total_size_ += file->text.size();
    if (total_size_ > kMaxTotalSize) throw ir::InputError("it makes over 4 MiB that `defaults:` bring in");
    return file;
  }

  /// Whether we know what is at a path, if anything is.
  bool is_in_sight(const fs::path& path) const {
    return bounds_.contain(path) && (!disk_.is_file(path) || disk_.refusal(path).empty());
  }

  /// Empty for a file that can be read.
  std::string why_absent(const fs::path& path) const {
    if (!bounds_.contain(path))
      return "`defaults:` needs " + path.string() + ", which is outside the project" + kHowToAllow;
    if (!disk_.is_file(path)) return "`defaults:` needs " + path.string() + ", which is not on disk";
    const std::string refusal = disk_.refusal(path);
    return refusal.empty() ? "" : "`defaults:` needs " + path.string() + ", but " + refusal;
  }

  /// If the options of a group say where they land, as experiments do, then so may the one that we lack.
  bool has_file_with_header(const fs::path& folder) {
    const auto [known, is_new] = has_headers_.try_emplace(folder, false);
    if (!is_new) return known->second;
    for (const fs::path& path : disk_.list(folder)) {
      if (path.extension() != ".yaml" || !why_absent(path).empty()) continue;
      try {
        known->second |= package_header(read_file(disk_, path)->text).value_or("_group_") != "_group_";
      } catch (const ir::InputError&) {
        known->second = true;
      }
    }
    return known->second;
  }

  const Files& disk_;
  Bounds bounds_;
  fs::path main_;
  fs::path folder_;
  std::vector<Override>& overrides_;
  Reading& reading_;
  Document document_;
  bool has_search_path_ = false;
  std::vector<fs::path> open_files_;
  std::map<std::string, Choice> choices_;
  std::map<std::string, std::string> chosen_;
  std::map<fs::path, bool> has_headers_;
  size_t entry_count_ = 0;
  size_t total_size_ = 0;
};

}  // namespace

Document compose(const Files& files, const fs::path& path, std::vector<Override>& overrides, Reading& reading) {
  return Composer(files, path, overrides, reading).compose();
}

}  // namespace shapeproof::config
