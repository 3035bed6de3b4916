// What the grammar lets through and Python refuses. A misplaced line would else be read into some block, unnoticed.
#include <set>

#include "concrete.h"

namespace shapeproof::python {
namespace {

struct Enclosure {
  bool is_function = false;
  bool is_loop = false;
};

/// Python wants lines to agree both when a tab reaches the next multiple of 8, and when it counts as 1.
struct Indent {
  size_t columns = 0;
  size_t characters = 0;

  bool operator==(const Indent&) const = default;
};

/// Nothing if the node does not begin a logical line.
std::optional<Indent> indent_of(const Concrete& node) {
  const std::string_view before = node.text_before();
  const std::string_view above = before.substr(0, before.find_last_not_of(" \t\f") + 1);
  if ((!above.empty() && !above.ends_with('\n')) || above.ends_with("\\\n")) return std::nullopt;
  Indent indent;
  for (const char blank : before.substr(above.size())) {
    const size_t columns = blank == '\t' ? (indent.columns / 8 + 1) * 8 : indent.columns + 1;
    indent = blank == '\f' ? Indent{} : Indent{columns, indent.characters + 1};
  }
  return indent;
}

/// `expected` is set by the first node that begins a line.
void require_aligned(const Concrete& node, std::optional<Indent>& expected) {
  const std::optional<Indent> indent = indent_of(node);
  if (!expected) expected = indent;
  if (indent && indent != expected) node.refuse("its indentation matches no block around it");
}

void require_valid_parameters(const Concrete& list) {
  std::set<std::string_view> names;
  bool has_default = false;
  bool is_keyword_only = false;
  for (Concrete parameter : list.children()) {
    if (parameter.type() == "typed_parameter") parameter = parameter.children().at(0);
    const std::string_view type = parameter.type();
    is_keyword_only |= type == "keyword_separator" || type.ends_with("splat_pattern");
    if (type == "identifier" && has_default && !is_keyword_only)
      parameter.refuse("a parameter without a default follows one that has one");
    has_default |= type.ends_with("default_parameter");
    const Concrete name = type.ends_with("default_parameter") ? parameter.field("name") : parameter;
    if (!names.insert(name.text()).second) parameter.refuse("two parameters have the same name");
  }
}

bool has_blocks(std::string_view type) {
  constexpr auto kCompound = std::to_array<std::string_view>(
      {"if_statement", "for_statement", "while_statement", "try_statement", "with_statement", "match_statement"});
  return type.ends_with("_definition") || type.ends_with("_clause") || std::ranges::count(kCompound, type) > 0;
}

/// A statement or a clause, with all that is in it.
void require_valid_statement(const Concrete& node, Enclosure around, std::optional<Indent>& indent) {
  require_aligned(node, indent);
  const std::string_view type = node.type();
  if (type == "return_statement" && !around.is_function) node.refuse("`return` is outside any function");
  if ((type == "break_statement" || type == "continue_statement") && !around.is_loop)
    node.refuse("`" + std::string(node.text()) + "` is outside any loop");
  if (!has_blocks(type)) return;

  Enclosure inside = type.ends_with("_definition") ? Enclosure{type == "function_definition"} : around;
  inside.is_loop |= type == "for_statement" || type == "while_statement";
  for (const Concrete& part : node.children()) {
    if (part.type() == "parameters") require_valid_parameters(part);
    if (part.type() == "decorator" || has_blocks(part.type())) require_valid_statement(part, around, indent);
    if (part.type() != "block") continue;
    const std::vector<Concrete> statements = part.children();
    if (statements.empty()) node.refuse("an indented block must follow it");
    std::optional<Indent> inner;
    for (const Concrete& statement : statements) require_valid_statement(statement, inside, inner);
  }
}

}  // namespace

void require_valid(const Concrete& module) {
  std::optional<Indent> indent = Indent{};
  for (const Concrete& statement : module.children()) require_valid_statement(statement, {}, indent);
}

}  // namespace shapeproof::python
