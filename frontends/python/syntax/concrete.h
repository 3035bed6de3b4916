// tree-sitter's concrete syntax tree, and its conversion to ours.
#pragma once

#include <tree_sitter/api.h>

#include <optional>

#include "tree.h"

namespace shapeproof::python {

class Concrete {
 public:
  Concrete(TSNode node, const std::string& source) : node_(node), source_(&source) {}

  explicit operator bool() const { return !ts_node_is_null(node_); }
  std::string_view type() const { return ts_node_type(node_); }
  std::string_view text() const;
  std::string_view text_before() const { return std::string_view(*source_).substr(0, ts_node_start_byte(node_)); }
  Concrete field(std::string_view name) const;
  /// The named children, without comments.
  std::vector<Concrete> children() const { return collect(true); }
  std::vector<Concrete> children_and_tokens() const { return collect(false); }
  size_t child_count() const { return children().size(); }
  bool has_token(std::string_view token) const;
  bool is_named() const { return ts_node_is_named(node_); }
  /// The same node, for a flat list in it that our tree will nest. Throws ir::InputError if that would get too deep.
  Concrete chained(size_t links) const;
  /// The same node, as the body of a class.
  Concrete in_class(std::string_view name) const;
  /// The same node, as the body of a function.
  Concrete in_function() const;
  /// The same definition, within the reach of its type parameters.
  Concrete with_type_parameters() const;
  Concrete without_annotations() const;
  bool is_in_function() const { return is_in_function_; }
  bool has_annotations() const { return has_annotations_; }
  bool is_type_parameter(Name name) const;
  /// What an identifier means here.
  Name identifier(std::string_view written) const { return mangled(written, class_name_); }
  /// Throws SyntaxError.
  [[noreturn]] void refuse(const std::string& cause) const;

  /// A node of ours, at this one's place.
  template <class... Kids>
  Node to(Syntax kind, Kids&&... kids) const {
    const TSPoint start = ts_node_start_point(node_);
    Node node{kind, start.row + 1, start.column};
    node.kids.reserve(sizeof...(kids));
    (node.kids.push_back(std::forward<Kids>(kids)), ...);
    return node;
  }
  Node named(Syntax kind, std::string_view name) const;
  Node unsupported(std::string what, bool is_statement = false) const;

 private:
  Concrete(TSNode node, const Concrete& parent);
  std::vector<Concrete> collect(bool only_named) const;
  [[noreturn]] void exceed(const std::string& limit) const;

  TSNode node_;
  const std::string* source_;
  std::string_view class_name_;  // of the innermost class around it
  std::shared_ptr<const std::vector<Name>> type_parameters_;
  bool is_in_function_ = false;
  bool has_annotations_ = true;
  int depth_ = 0;
  size_t links_ = 0;  // of all the chains that it lies in
};

/// Throws SyntaxError for the common mistakes that the grammar accepts.
void require_valid(const Concrete& module);

/// These give Missing for a null node.
Node convert_expression(const Concrete& node);
Node convert_block(const Concrete& node);
Node convert_match(const Concrete& node);
Node convert_function(const Concrete& node, std::string_view name, Node body);
/// Adds an Annotation to `owner`, if there is one that Python evaluates.
void add_annotation(Node& owner, const Concrete& type);
/// Whether a module has `from __future__ import annotations`.
bool defers_annotations(const Concrete& module);
Node convert_string(const Concrete& node);
Node convert_number(const Concrete& node);

inline Node field_of(const Concrete& node, std::string_view name) { return convert_expression(node.field(name)); }

}  // namespace shapeproof::python
