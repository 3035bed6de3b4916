#include <span>
#include <unordered_map>

#include "concrete.h"

namespace shapeproof::python {
namespace {

template <Syntax kKind>
Node with_children(const Concrete& node) {
  Node result = node.to(kKind);
  for (const Concrete& child : node.children()) result.kids.push_back(convert_expression(child));
  return result;
}

Node only_child(const Concrete& node) { return convert_expression(node.children().at(0)); }

/// The grammar may read `*a.b` as `(*a).b`.
Node with_star_outside(Node node) {
  if (node[0].kind != Syntax::Star) return node;
  Node star = std::move(node.kids[0]);
  node.kids[0] = std::move(star.kids[0]);
  star.kids[0] = std::move(node);
  return star;
}

Node with_operator(Node node, std::string_view symbol) {
  node.op = operator_spelled(symbol);
  return node;
}

Node with_name(Node node, Name name) {
  node.name = name;
  return node;
}

Node boolean(const Concrete& node) {
  Node result = node.to(Syntax::Bool);
  result.integer = node.type() == "true" ? 1 : 0;
  return result;
}

Node binary(const Concrete& node) {
  const std::string_view symbol = node.field("operator").type();
  // The grammar binds ^ more tightly than &, and Python less.
  for (const Concrete& operand : symbol == "&" ? node.children() : std::vector<Concrete>{}) {
    if (operand.type() == "binary_operator" && operand.field("operator").type() == "^")
      return node.unsupported("^ beside & without parentheses");
  }
  return with_star_outside(
      with_operator(node.to(Syntax::Binary, field_of(node, "left"), field_of(node, "right")), symbol));
}

Node comparison(const Concrete& node) {
  Node result = node.to(Syntax::Comparison);
  std::string_view symbol;
  for (const Concrete& part : node.children_and_tokens()) {
    if (!part.is_named()) {
      symbol = part.type();
    } else if (symbol == "<>") {
      return node.unsupported("the operator <>");
    } else {
      Node operand = convert_expression(part);
      result.kids.push_back(symbol.empty() ? std::move(operand)
                                           : with_operator(part.to(Syntax::Unary, std::move(operand)), symbol));
    }
  }
  return result;
}

Node conditional(const Concrete& node) {
  const std::vector<Concrete> parts = node.children();
  const auto choosing = [&](Node then) {
    return node.to(Syntax::Conditional, convert_expression(parts.at(1)), std::move(then),
                   convert_expression(parts.at(2)));
  };
  Node first = convert_expression(parts.at(0));
  if (parts[0].type() != "named_expression") return choosing(std::move(first));
  // The grammar reads `a := b if c else d` as `(a := b) if c else d`.
  first.kids[1] = choosing(std::move(first.kids[1]));
  return first;
}

Node subscript(const Concrete& node) {
  const std::vector<Concrete> parts = node.children();
  Node index = node.to(Syntax::Tuple);
  for (const Concrete& part : std::span(parts).subspan(1)) index.kids.push_back(convert_expression(part));
  const bool is_single = parts.size() == 2 && !node.has_token(",") && index[0].kind != Syntax::Star;
  return with_star_outside(
      node.to(Syntax::Subscript, convert_expression(parts[0]), std::move(is_single ? index.kids[0] : index)));
}

Node slice(const Concrete& node) {
  Node result = node.to(Syntax::Slice, node.to(Syntax::None), node.to(Syntax::None), node.to(Syntax::None));
  size_t colons = 0;
  for (const Concrete& part : node.children_and_tokens()) {
    if (part.is_named()) result.kids.at(colons) = convert_expression(part);
    colons += part.is_named() ? 0 : 1;
  }
  return result;
}

Node call(const Concrete& node) {
  const Concrete arguments = node.field("arguments");
  Node result = node.to(Syntax::Call, field_of(node, "function"));
  for (const Concrete& argument : arguments.type() == "argument_list" ? arguments.children() : std::vector{arguments})
    result.kids.push_back(convert_expression(argument));
  return with_star_outside(std::move(result));
}

/// A comprehension is a generator function, called with its first iterable.
Node generator(const Concrete& node) {
  const std::vector<Concrete> clauses = node.chained(node.child_count()).children();
  Node item = convert_expression(clauses[0]);
  if (item.kind == Syntax::Pair) item.kind = Syntax::Tuple;
  Node body = node.to(Syntax::Yield, std::move(item));
  Node result = node.to(Syntax::Generator);
  bool binds_outside = false;
  for_each_bound_name(body, [&](Name) { binds_outside = true; });
  for (size_t i = clauses.size(); i-- > 1;) {
    const Concrete& clause = clauses[i];
    if (clause.has_token("async")) return node.unsupported("async");
    Node operand = clause.type() == "if_clause" ? only_child(clause) : field_of(clause, "right");
    for_each_bound_name(operand, [&](Name) { binds_outside = true; });
    if (i == 1) result.kids.push_back(std::exchange(operand, clause.named(Syntax::Name, ".0")));
    body = clause.type() == "if_clause"
               ? clause.to(Syntax::If, std::move(operand), std::move(body), Node())
               : clause.to(Syntax::For, field_of(clause, "left"), std::move(operand), std::move(body), Node());
  }
  if (binds_outside) return node.unsupported(":= inside a comprehension");
  result.code = make_code("<comprehension>"_n, {{".0"_n}}, std::move(body));
  return result;
}

Node comprehension(const Concrete& node) {
  Node items = generator(node);
  if (items.kind != Syntax::Generator) return items;
  const std::string_view type = node.type().starts_with("dict") ? "dict" : node.type().substr(0, node.type().find('_'));
  return with_name(node.to(Syntax::Collect, std::move(items)), Name(type));
}

Node yield(const Concrete& node) {
  return node.to(node.has_token("from") ? Syntax::YieldFrom : Syntax::Yield,
                 node.children().empty() ? node.to(Syntax::None) : only_child(node));
}

using Converter = Node (*)(const Concrete&);

const std::unordered_map<std::string_view, Converter>& converters() {
  using C = const Concrete&;
  static const std::unordered_map<std::string_view, Converter> table{
      {"identifier", [](C n) { return n.named(Syntax::Name, n.text()); }},
      {"ellipsis", [](C n) { return n.named(Syntax::Name, "Ellipsis"); }},
      {"none", [](C n) { return n.to(Syntax::None); }},
      {"true", boolean},
      {"false", boolean},
      {"integer", convert_number},
      {"float", convert_number},
      {"string", convert_string},
      {"concatenated_string", convert_string},
      {"parenthesized_expression", only_child},
      {"as_pattern_target", [](C n) { return n.children().empty() ? n.named(Syntax::Name, n.text()) : only_child(n); }},
      {"tuple", with_children<Syntax::Tuple>},
      {"expression_list", with_children<Syntax::Tuple>},
      {"pattern_list", with_children<Syntax::Tuple>},
      {"tuple_pattern",
       [](C n) {
         return n.children().size() == 1 && !n.has_token(",") ? only_child(n) : with_children<Syntax::Tuple>(n);
       }},
      {"list", with_children<Syntax::List>},
      {"list_pattern", with_children<Syntax::List>},
      {"set", with_children<Syntax::Set>},
      {"dictionary", with_children<Syntax::Dict>},
      {"pair", with_children<Syntax::Pair>},
      {"list_splat", with_children<Syntax::Star>},
      {"list_splat_pattern", with_children<Syntax::Star>},
      {"dictionary_splat", with_children<Syntax::DoubleStar>},
      {"named_expression", with_children<Syntax::Walrus>},
      {"not_operator", with_children<Syntax::Not>},
      {"keyword_argument",
       [](C n) { return with_name(n.to(Syntax::Keyword, field_of(n, "value")), Name(n.field("name").text())); }},
      {"attribute",
       [](C n) {
         return with_star_outside(
             with_name(n.to(Syntax::Attribute, field_of(n, "object")), n.identifier(n.field("attribute").text())));
       }},
      {"unary_operator",
       [](C n) { return with_operator(n.to(Syntax::Unary, field_of(n, "argument")), n.field("operator").type()); }},
      {"boolean_operator",
       [](C n) {
         return n.field("operator").type() == "and" ? with_children<Syntax::And>(n) : with_children<Syntax::Or>(n);
       }},
      {"lambda", [](C n) { return convert_function(n, "<lambda>", n.to(Syntax::Return, field_of(n, "body"))); }},
      {"binary_operator", binary},
      {"comparison_operator", comparison},
      {"conditional_expression", conditional},
      {"subscript", subscript},
      {"slice", slice},
      {"call", call},
      {"generator_expression", generator},
      {"list_comprehension", comprehension},
      {"set_comprehension", comprehension},
      {"dictionary_comprehension", comprehension},
      {"yield", yield},
  };
  return table;
}

}  // namespace

Node convert_expression(const Concrete& node) {
  if (!node) return {};
  const auto found = converters().find(node.type());
  return found != converters().end() ? found->second(node) : node.unsupported(std::string(node.type()));
}

Node convert_function(const Concrete& node, std::string_view name, Node body) {
  using Kind = Parameter::Kind;
  Node function = node.to(Syntax::Function);
  std::vector<Parameter> parameters;
  Kind kind = Kind::Ordinary;
  const Concrete list = node.field("parameters");
  for (Concrete written : list ? list.children() : std::vector<Concrete>{}) {
    if (written.type() == "typed_parameter") written = written.children().at(0);
    const std::string_view type = written.type();
    if (type == "positional_separator") {
      for (Parameter& earlier : parameters) earlier.kind = Kind::PositionalOnly;
    } else if (type.ends_with("splat_pattern")) {
      parameters.push_back(
          {node.identifier(written.children().at(0).text()), type.starts_with("list") ? Kind::Rest : Kind::Keywords});
    } else if (type.ends_with("default_parameter")) {
      parameters.push_back({node.identifier(written.field("name").text()), kind, true});
      function.kids.push_back(field_of(written, "value"));
    } else if (type != "keyword_separator") {
      parameters.push_back({node.identifier(written.text()), kind});
    }
    if (type == "keyword_separator" || type == "list_splat_pattern") kind = Kind::KeywordOnly;
  }
  if (list && node.has_annotations()) {
    for (const Concrete& written : list.children()) add_annotation(function, written.field("type"));
    add_annotation(function, node.field("return_type"));
  }
  function.code = make_code(Name(name), std::move(parameters), std::move(body));
  return function;
}

}  // namespace shapeproof::python
