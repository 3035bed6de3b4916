// The arguments of `setup()`, as far as they are written out. Nothing is executed.
#include "../../python/syntax/tree.h"
#include "../words.h"
#include "readers.h"

namespace shapeproof::torch_build {
namespace {

using python::Node;
using python::Syntax;

bool is_call_of(const Node& node, std::string_view function) {
  return node.kind == Syntax::Call && (node[0].kind == Syntax::Name || node[0].kind == Syntax::Attribute) &&
         node[0].name.text() == function;
}

class SetupScript {
 public:
  SetupScript(Reader& reader, const Source& source)
      : reader_(reader), source_(source), module_(python::parse(source.text)) {
    survey(module_);
  }

  void read(Metadata& metadata) {
    if (calls_.size() > 1) return add_computed(*calls_[1], metadata.step.requirements);
    for (const Node* call : calls_) {
      for (const auto& [key, value] : entries_in(*call, metadata.step.requirements)) {
        if (key == "install_requires") add_list(*value, metadata.step.requirements);
        if (key == "python_requires" && value_of(*value).kind == Syntax::String)
          metadata.python = {pythons_named(value_of(*value).text), source_.path.string()};
        if (key == "extras_require") add_extras(value_of(*value), metadata);
      }
    }
  }

 private:
  /// Finds the calls of `setup`, and counts each way in which a name may get another value than it is first given.
  void survey(const Node& node) {
    if (is_call_of(node, "setup")) calls_.push_back(&node);
    const bool only_reads = is_call_of(node, "setup") || node.kind == Syntax::Keyword || node.kind == Syntax::Binary ||
                            node.kind == Syntax::Pair || node.kind == Syntax::Star || node.kind == Syntax::DoubleStar ||
                            node.kind == Syntax::List || node.kind == Syntax::Formatted;
    for (const Node& kid : node.kids) {
      if (kid.kind == Syntax::Name && !only_reads) ++uses_[kid.name.text()];
      survey(kid);
    }
    if (node.kind == Syntax::Assign && node.kids.size() == 2 && node[0].kind == Syntax::Name)
      assigned_[node[0].name.text()] = &node[1];
    if (node.kind == Syntax::Alias && !node.name.is_empty()) ++uses_[node.name.text()];
    if (!node.code) return;
    for (const python::Parameter& parameter : node.code->parameters) ++uses_[parameter.name.text()];
    survey(node.code->body);
  }

  /// What a constant stands for. Any other node stands for itself.
  const Node& value_of(const Node& node) {
    const bool is_constant =
        node.kind == Syntax::Name && assigned_.contains(node.name.text()) && uses_[node.name.text()] == 1;
    return *(is_constant ? assigned_[node.name.text()] : &node);
  }

  /// The keywords of a call, or the items of a dict. What hides some of them is added to `doubts`.
  std::vector<std::pair<std::string, const Node*>> entries_in(const Node& node, std::vector<Requirement>& doubts,
                                                              bool may_unpack = true) {
    std::vector<std::pair<std::string, const Node*>> entries;
    if (node.kind != Syntax::Dict && !is_call_of(node, "dict") && !is_call_of(node, "setup")) {
      add_computed(node, doubts);
      return entries;
    }
    reader_.spend(node.kids.size() * 16);
    for (const Node& entry : node.kids | std::views::drop(node.kind == Syntax::Call ? 1 : 0)) {
      if (entry.kind == Syntax::Keyword) {
        entries.emplace_back(entry.name.text(), &entry[0]);
      } else if (entry.kind == Syntax::Pair && entry[0].kind == Syntax::String) {
        entries.emplace_back(entry[0].text, &entry[1]);
      } else if (entry.kind == Syntax::DoubleStar && may_unpack) {
        std::ranges::move(entries_in(value_of(entry[0]), doubts, false), std::back_inserter(entries));
      } else {
        add_computed(entry, doubts);
      }
    }
    return entries;
  }

  /// A key may have a marker, as in `gpu:python_version < "3.9"`, or be only that.
  void add_extras(const Node& extras, Metadata& metadata) {
    for (const auto& [key, value] : entries_in(extras, metadata.extras[Metadata::kAnyExtra])) {
      const auto [name, marker] = halves_of(key, ':');
      std::vector<Requirement>& list = name.empty() ? metadata.step.requirements : metadata.extras[normal_name(name)];
      const size_t first = list.size();
      add_list(*value, list);
      for (size_t i = first; i < list.size(); ++i) list[i].marker = list[i].marker & Marker::parse(marker);
    }
  }

  void add_list(const Node& written, std::vector<Requirement>& list, int depth = 0) {
    constexpr int kDeepestList = 32;
    const Node& node = value_of(written);
    reader_.spend(64 + node.text.size());
    const bool is_sum = node.kind == Syntax::Binary && node.op == python::Operator::Add &&
                        value_of(node[0]).kind != Syntax::String && value_of(node[1]).kind != Syntax::String;
    const bool is_list = is_sum || node.kind == Syntax::List || node.kind == Syntax::Tuple || node.kind == Syntax::Star;
    if (is_list && depth < kDeepestList) {
      for (const Node& item : node.kids) add_list(item, list, depth + 1);
    } else if (node.kind == Syntax::String) {
      for (const std::string_view line : parts_of(node.text, '\n')) {
        if (std::optional<Requirement> requirement = parse_requirement(line.substr(0, line.find(" #"))))
          reader_.add(list, std::move(*requirement), source_, node.line);
      }
    } else if (std::ranges::count(list, Package::Unread, &Requirement::package) == 0) {
      add_computed(node, list);
    }
  }

  void add_computed(const Node& node, std::vector<Requirement>& list) {
    reader_.add(list, unread("setup()", "its requirements are computed, and setup.py is never run"), source_,
                node.line);
  }

  Reader& reader_;
  const Source& source_;
  const Node module_;
  std::vector<const Node*> calls_;
  std::map<std::string, const Node*> assigned_;
  std::map<std::string, size_t> uses_;
};

}  // namespace

void read_setup_py(Reader& reader, const Source& source, Metadata& metadata) {
  SetupScript(reader, source).read(metadata);
}

}  // namespace shapeproof::torch_build
