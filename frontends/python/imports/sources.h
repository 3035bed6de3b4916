// Finds and parses modules. This is the interpreter's only access to files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "../heap/source.h"
#include "catalogue.h"
#include "shapeproof/frontends/coverage.h"
#include "shapeproof/frontends/files.h"

namespace shapeproof::python {

inline std::string parent_of(const std::string& module) {
  return module.substr(0, module.rfind('.') == std::string::npos ? 0 : module.rfind('.'));
}

inline Name last_part_of(const std::string& module) { return Name(module.substr(module.rfind('.') + 1)); }

/// The files that are compiled into the program, by their paths under `frontends/`. A module that we run is packed.
const std::map<std::string_view, std::string_view>& embedded_files();

/// CPython's own modules, packed, by their paths in its library.
const std::map<std::string_view, std::string_view>& standard_files();

/// Otherwise each is unpacked when it is first imported.
void unpack_embedded_modules();

class Sources {
 public:
  /// Before a name, it asks for the embedded module that a module of the project's hides.
  static constexpr char kHidden = '~';

  /// The entries of `sys.path`. Nothing until the program imports `sys`.
  using SysPath = std::optional<std::vector<std::string>>;

  /// Whether a module that we do not find is missing where the job runs too.
  enum class Absence : uint8_t { Excused, Likely, Certain };

  /// Whether a command says how the script is started, and so where Python looks first.
  enum class Start : uint8_t { Builtin, BuiltinOnLibraries, Guessed, Commanded };

  /// A built-in pipeline imports its neighbours, and a user's what lies in `folders`. The first is the script's
  /// and the second the project's root. One outside that root, or one that pip has filled, has installed libraries.
  Sources(Files disk, std::vector<std::filesystem::path> folders, Start start)
      : disk_(std::move(disk)), folders_(std::move(folders)), start_(start) {}
  /// One that looks in the same folders of other files, and has read nothing yet.
  Sources over(Files disk) const { return {std::move(disk), folders_, start_}; }

  /// These throw ir::InputError. Null if there is no such module.
  const Source* find(const std::string& module);
  const Source& read(const std::filesystem::path& path, bool is_installed = false);
  /// One of frontends/pipelines/, by the name of its module.
  static const Source* find_pipeline(const std::string& module);
  /// CPython's own, even where a model comes first. Null if it is not embedded.
  static const Source* find_standard(const std::string& module);

  std::vector<std::string> initial_path() const;
  /// Looks along this path from now on. False if it has entries that we cannot look in.
  bool follow_path(const SysPath& path, const std::function<bool(const std::string&)>& is_imported);
  /// A path that the program gives, as reports are to spell it. Nothing if it leads out of what is checked.
  std::optional<std::filesystem::path> admitted(const std::filesystem::path& path) const;

  // These parse nothing.
  /// All that have been read or unpacked. Anyone who reads a report may see them.
  std::vector<const Source*> parsed() const;
  bool is_embedded(const std::string& module);
  bool has_standard(const std::string& module);
  bool exists(const std::string& module);
  bool is_installed(const std::string& module);
  bool is_installed_package(const std::string& module);
  bool is_projects(const std::string& module);
  /// Whether a module on the disk takes the place of an embedded one of this name, or of its package's.
  bool hides(const std::string& module);
  /// False for a folder without `__init__.py`, which an installed package that we do not see may come before.
  bool is_surely_imported(const std::string& package);
  /// Whether both the root and the package that the script lies in have this module. How it is started then decides.
  bool has_rival(const std::string& module);
  /// Whether it is a file with the project's version, which the build writes and privacy keeps us from reading.
  bool is_private_version(const std::string& module);
  Absence absence_of(const std::string& module);
  /// Of a module that is on the disk.
  const std::filesystem::path& file_of(const std::string& module) { return locate(module)->file; }
  /// The installed one, or else those that the project's requirements admit. Empty if nothing says.
  const std::vector<catalogue::Series>& torch_releases();
  /// Of an installed library, by the name that pip knows it by.
  std::optional<std::string> version_of(const std::string& distribution);
  /// Whether we have the job's environment, going by its PyTorch, and that has no such module.
  bool is_lacking(const std::string& module);
  /// The modules and packages directly in an installed package.
  std::vector<std::string> parts_of(const std::string& package);
  /// Of a module on the disk. Empty if it cannot be read.
  std::string_view text_of(const std::string& module);
  /// Whether the text of an installed module has this word. False if it cannot be read.
  bool mentions(const std::string& module, std::string_view word);

  /// Of the project's own modules, over all runs so far.
  const pipeline::Coverage& coverage() const { return coverage_; }
  void note_run(const Source& source, const Node& statement) {
    if (!source.is_embedded && !source.is_installed) coverage_[source.path].emplace(statement.line, statement.column);
  }

 private:
  struct Place {
    std::filesystem::path file{};  ///< Empty for a package without `__init__.py`.
    std::vector<std::filesystem::path> folders{};
    bool is_installed = false;
    std::optional<std::string> text{};  ///< Once text_of() has read it.
  };

  /// How a folder stands to Python's own library and to the installed ones. An unlikely one has no standard name.
  enum class Rank : uint8_t { First, Last, Unlikely };

  struct Stop {
    std::filesystem::path folder;
    Rank rank;
  };

  /// Where to look for a module that is in no package, in order.
  const std::vector<Stop>& route();
  std::vector<Stop> usual_route() const;
  std::vector<Stop> route_along(const std::vector<std::string>& path);

  /// Null if it is not on the disk, or if an embedded module comes first.
  Place* locate(const std::string& module);
  std::optional<Place> search(const std::string& module);
  std::vector<std::filesystem::path> folders_for(const std::string& name);
  /// Such a script is usually imported, or run with `-m`, and Python then does not look beside it.
  bool is_script_in_package() const;
  bool has_module(const std::filesystem::path& folder, const std::string& name) const;
  bool has_entry(const std::filesystem::path& folder, const std::string& name);
  bool is_in_project(const std::filesystem::path& folder) const;
  const Source* parse_module(const std::string& module);
  /// Empty if it cannot be read.
  std::string text_or_nothing(const std::filesystem::path& path) const;
  bool holds_python(const std::filesystem::path& folder) const;
  bool may_be_built(const std::filesystem::path& folder, const std::string& name) const;

  Files disk_;
  std::vector<std::filesystem::path> folders_;
  Start start_;
  SysPath path_;
  std::optional<std::vector<Stop>> route_;
  bool is_path_followed_ = true;
  bool has_strayed_ = false;  // What was found may not be what the usual route gives.
  std::optional<std::map<std::string, std::string>> versions_;
  std::map<std::string, std::optional<Place>> places_;
  std::map<std::string, bool> hiding_;
  std::map<std::filesystem::path, std::set<std::string>> stems_;
  std::optional<std::vector<catalogue::Series>> torch_releases_;
  std::map<std::string, const Source*> modules_;
  std::map<std::filesystem::path, Source> files_;
  pipeline::Coverage coverage_;
};

}  // namespace shapeproof::python
