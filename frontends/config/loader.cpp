#include "shapeproof/frontends/loader.h"

#include "surroundings.h"
#include "tree.h"

namespace shapeproof::config {
namespace {

constexpr size_t kMaxObjections = 20;

template <class Test>
bool has_node(const Node& node, const Test& test) {
  return test(node) || std::ranges::any_of(node.items, [&](const NodePtr& item) { return has_node(*item, test); }) ||
         std::ranges::any_of(
             node.entries, [&](const Node::Entry& entry) { return test(*entry.key) || has_node(*entry.value, test); });
}

bool takes_format(Loader loader, const std::filesystem::path& path) {
  if (loader == Loader::PythonJson || loader == Loader::Hjson)
    return has_json_name(path) && path.extension() != ".jsonc";
  return loader != Loader::Unknown && !has_json_name(path);
}

class Review {
 public:
  Review(const Framework& framework, const Document& document) : framework_(framework), document_(document) {}

  Loading run(const Files& files) && {
    for (const auto& file : document_.files) check_encoding(file);
    for (const Quirk& quirk : document_.quirks) check(quirk);
    const bool has_dangling = std::ranges::any_of(
        document_.references, [](const Document::Reference& reference) { return reference.value->is_dangling; });
    if (is(Loader::OmegaConf) && (has_dangling || !document_.absences.empty()) && !may_be_a_part(files, document_)) {
      for (const Document::Absence& absence : certain_absences(files, document_)) report(absence, files);
      loading_.dangling_raises = true;
      if (framework_.reads) check_references(*document_.root, false);
    }
    return std::move(loading_);
  }

 private:
  bool is(Loader loader) const { return framework_.loader == loader; }

  /// A file may be brought in twice, and a value referred to from many places.
  void object(Objection objection) {
    const auto is_same = [&](const Objection& other) {
      return other.span.file == objection.span.file && other.span.line == objection.span.line &&
             other.message == objection.message;
    };
    std::vector<Objection>& all = loading_.objections;
    if (all.size() < kMaxObjections && std::ranges::none_of(all, is_same)) all.push_back(std::move(objection));
  }

  void refuse(const Span& span, const std::string& what, std::string help) {
    object({span, std::string(framework_.name) + " refuses " + what, std::move(help)});
  }

  void check_encoding(const std::shared_ptr<const File>& file) {
    const Span start{file, 1, 1};
    if (file->encoding == Encoding::Utf16) return refuse(start, "a file in UTF-16", "save it as UTF-8");
    if (const size_t stray = first_invalid_byte(file->text); stray != std::string::npos)
      refuse(span_in(file, stray), "a file that is not in UTF-8", "save it as UTF-8");
    if (file->encoding == Encoding::MarkedUtf8 && is(Loader::PythonJson))
      refuse(start, "JSON that starts with a byte order mark", "save it as UTF-8 without one");
  }

  void check(const Quirk& quirk) {
    switch (quirk.kind) {
      case Quirk::Kind::Comment:
        if (is(Loader::PythonJson)) refuse(quirk.span, "JSON with a comment", "delete the comments");
        break;
      case Quirk::Kind::DuplicateKey:
        if (is(Loader::Hjson) || is(Loader::OmegaConf))
          refuse(quirk.span, "the duplicate key '" + quirk.subject + "'", "delete one of the two");
        break;
      case Quirk::Kind::Tab: refuse(quirk.span, "a tab outside quotes and comments", "use spaces"); break;
      case Quirk::Kind::Clash:
        if (is(Loader::OmegaConf)) object({quirk.span, quirk.subject});
        break;
      case Quirk::Kind::HiddenHeader:
        if (is(Loader::OmegaConf))
          object({quirk.span, "Hydra overlooks `# @package` after a byte order mark", "save it as UTF-8 without one",
                  false});
        break;
    }
  }

  void report(const Document::Absence& absence, const Files& files) {
    constexpr size_t kLongestList = 200;
    std::string options;
    for (const std::filesystem::path& other : files.list(absence.path.parent_path())) {
      if (absence.is_of_group && has_yaml_name(other) && options.size() < kLongestList)
        options += (options.empty() ? "the group has " : ", ") + other.filename().string();
    }
    object({absence.entry, "Hydra cannot find " + absence.path.string() + ", which `defaults:` needs", options});
  }

  void check_references(const Node& node, bool is_read) {
    if (is_read && node.is_dangling) object({node.span, why_unreadable(node)});
    for (const NodePtr& item : node.items) check_references(*item, is_read);
    for (const Node::Entry& entry : node.entries) check_references(*entry.value, is_read || framework_.reads(entry));
  }

  const Framework& framework_;
  const Document& document_;
  Loading loading_{framework_.loader};
};

}  // namespace

Loading load_as(const Framework& framework, const Document& document, const Files& files) {
  if (document.files.empty() || !takes_format(framework.loader, document.files[0]->path)) return {};
  return Review(framework, document).run(files);
}

Loader likely_loader(const Document& document) {
  if (document.is_composed) return Loader::OmegaConf;
  // Lightning's CLI resolves references after it has filled in defaults, and MONAI has `_target_` with a syntax of its
  // own.
  const auto is_of_other_loader = [](const Node& node) {
    return node.text == "class_path" || (node.text.find_first_of("@%$") == 0 && !is_interpolation(node));
  };
  const auto is_sign = [](const Node& node) {
    return node.text == "_target_" || is_mandatory(node) || node.text.starts_with("${oc.");
  };
  const auto resolves = [](const Document::Reference& reference) { return reference.value->kind != Kind::Unknown; };
  const NodePtr& root = document.unresolved;
  const bool shows_signs = root && (has_node(*root, is_sign) || std::ranges::any_of(document.references, resolves));
  return shows_signs && !has_node(*root, is_of_other_loader) ? Loader::OmegaConf : Loader::Unknown;
}

}  // namespace shapeproof::config
