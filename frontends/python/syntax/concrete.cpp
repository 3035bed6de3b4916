#include "concrete.h"

#include "shapeproof/ir/program.h"

namespace shapeproof::python {
namespace {

// Conversion and evaluation both recurse.
constexpr int kMaxDepth = 400;
constexpr size_t kMaxLinks = 1000;

void gather_names(const Concrete& node, std::vector<Node>& names, bool& may_leave) {
  const std::string_view type = node.type();
  if (type == "identifier") names.push_back(node.named(Syntax::Name, node.text()));
  may_leave |=
      type == "return_statement" || type == "break_statement" || type == "continue_statement" || type == "yield";
  for (const Concrete& child : node.children()) gather_names(child, names, may_leave);
}

void gather_targets(const Concrete& node, std::vector<Node>& targets) {
  const std::string_view type = node.type();
  bool ignored = false;
  if (type == "case_pattern" || type == "as_pattern_target" || type.starts_with("import"))
    return gather_names(node, targets, ignored);
  const bool is_assignment = type.ends_with("assignment") || type == "for_statement" || type == "type_alias_statement";
  const bool is_definition = type.ends_with("_definition") || type == "named_expression";
  if (const Concrete target = node.field(is_assignment ? "left" : "name"); target && (is_assignment || is_definition)) {
    if (target.type() != "attribute" && target.type() != "subscript") gather_names(target, targets, ignored);
  }
  for (const Concrete& child : node.children()) gather_targets(child, targets);
}

}  // namespace

Concrete::Concrete(TSNode node, const Concrete& parent) : Concrete(parent) {
  node_ = node;
  if (++depth_ > kMaxDepth && !ts_node_is_null(node)) exceed("it is nested more than 400 levels deep");
}

Concrete Concrete::chained(size_t links) const {
  Concrete result = *this;
  result.links_ += links;
  if (result.links_ > kMaxLinks) exceed("it chains more than 1000 branches, clauses or decorators");
  return result;
}

Concrete Concrete::in_class(std::string_view name) const {
  if (name.size() > kLongestClassName) exceed("the name of a class is too long");
  Concrete result = *this;
  result.class_name_ = name;
  result.is_in_function_ = false;
  return result;
}

Concrete Concrete::in_function() const {
  Concrete result = *this;
  result.is_in_function_ = true;
  return result;
}

Concrete Concrete::with_type_parameters() const {
  const Concrete list = field("type_parameters");
  if (!list) return *this;
  std::vector<Name> names = type_parameters_ ? *type_parameters_ : std::vector<Name>{};
  for (Concrete parameter : list.children()) {
    while (parameter.child_count() > 0) parameter = parameter.children()[0];
    names.push_back(identifier(parameter.text()));
  }
  Concrete result = chained(list.child_count());
  result.type_parameters_ = std::make_shared<const std::vector<Name>>(std::move(names));
  return result;
}

Concrete Concrete::without_annotations() const {
  Concrete result = *this;
  result.has_annotations_ = false;
  return result;
}

bool Concrete::is_type_parameter(Name name) const {
  return type_parameters_ && std::ranges::count(*type_parameters_, name) > 0;
}

void Concrete::refuse(const std::string& cause) const { throw SyntaxError(ts_node_start_point(node_).row + 1, cause); }

void Concrete::exceed(const std::string& limit) const {
  throw ir::InputError("line " + std::to_string(ts_node_start_point(node_).row + 1) + ": " + limit);
}

std::string_view Concrete::text() const {
  const uint32_t start = ts_node_start_byte(node_);
  return std::string_view(*source_).substr(start, ts_node_end_byte(node_) - start);
}

Concrete Concrete::field(std::string_view name) const {
  return {ts_node_child_by_field_name(node_, name.data(), static_cast<uint32_t>(name.size())), *this};
}

std::vector<Concrete> Concrete::collect(bool only_named) const {
  std::vector<TSNode> nodes;
  TSTreeCursor cursor = ts_tree_cursor_new(node_);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    if (!ts_node_is_extra(child) && (!only_named || ts_node_is_named(child))) nodes.push_back(child);
  }
  ts_tree_cursor_delete(&cursor);
  std::vector<Concrete> children;
  children.reserve(nodes.size());
  for (const TSNode child : nodes) children.push_back({child, *this});
  return children;
}

bool Concrete::has_token(std::string_view token) const {
  return std::ranges::any_of(children_and_tokens(), [&](const Concrete& child) { return child.type() == token; });
}

Node Concrete::named(Syntax kind, std::string_view name) const {
  Node node = to(kind);
  node.name = identifier(name);
  return node;
}

Node Concrete::unsupported(std::string what, bool is_statement) const {
  Node node = to(Syntax::Unsupported, to(Syntax::Tuple));
  node.text = std::move(what);
  gather_targets(*this, node.kids[0].kids);
  bool may_leave = false;
  gather_names(*this, node.kids, may_leave);
  if (may_leave && is_statement) node.kids.push_back(to(Syntax::Return));
  return node;
}

}  // namespace shapeproof::python
