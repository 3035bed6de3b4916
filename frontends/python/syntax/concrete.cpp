#include "concrete.h"

#include "shapeproof/ir/program.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace shapeproof::python {
namespace {

// Conversion and evaluation both recurse.
constexpr int kMaxDepth = 400;

[[noreturn]] void refuse(TSNode node, const std::string& cause) {
  throw ir::InputError("line " + std::to_string(ts_node_start_point(node).row + 1) + ": " + cause);
}

/// The innermost place where parsing went wrong.
TSNode first_error(TSNode node) {
  for (uint32_t i = 0; i < ts_node_child_count(node);) {
    const TSNode child = ts_node_child(node, i++);
    if (!ts_node_has_error(child)) continue;
    node = child;
    i = 0;
  }
  return node;
}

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

Concrete::Concrete(TSNode node, const std::string& source, int depth) : node_(node), source_(&source), depth_(depth) {
  if (depth > kMaxDepth && !ts_node_is_null(node)) refuse(node, "it is nested more than 400 levels deep");
}

std::string_view Concrete::text() const {
  const uint32_t start = ts_node_start_byte(node_);
  return std::string_view(*source_).substr(start, ts_node_end_byte(node_) - start);
}

Concrete Concrete::field(std::string_view name) const {
  return {ts_node_child_by_field_name(node_, name.data(), static_cast<uint32_t>(name.size())), *source_, depth_ + 1};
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
  for (const TSNode child : nodes) children.emplace_back(child, *source_, depth_ + 1);
  return children;
}

bool Concrete::has_token(std::string_view token) const {
  return std::ranges::any_of(children_and_tokens(), [&](const Concrete& child) { return child.type() == token; });
}

Node Concrete::named(Syntax kind, std::string_view name) const {
  Node node = to(kind);
  node.name = Name(name);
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

Node parse(const std::string& text) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), tree_sitter_python());
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
      ts_parser_parse_string(parser.get(), nullptr, text.data(), static_cast<uint32_t>(text.size())), ts_tree_delete);
  const TSNode root = ts_tree_root_node(tree.get());
  if (ts_node_has_error(root)) refuse(first_error(root), "this is not valid Python");
  return convert_block(Concrete(root, text));
}

}  // namespace shapeproof::python
