// The grammar has nodes of its own for the expressions in an annotation.
#include "concrete.h"

namespace shapeproof::python {
namespace {

Node convert_type(const Concrete& node);

template <Syntax kKind>
Node with_types(const Concrete& node) {
  Node result = node.to(kKind);
  for (const Concrete& part : node.children()) result.kids.push_back(convert_type(part));
  return result;
}

/// The grammar may read `A[int] | b.C` as `(A[int] | b).C`.
Node member_of(Node owner, const Concrete& member) {
  if (owner.kind == Syntax::Binary) {
    owner.kids[1] = member_of(std::move(owner.kids[1]), member);
    return owner;
  }
  Node result = member.to(Syntax::Attribute, std::move(owner));
  result.name = member.identifier(member.text());
  return result;
}

Node convert_type(const Concrete& node) {
  const std::string_view type = node.type();
  const std::vector<Concrete> parts = node.children();
  if (type == "type" || (type == "type_parameter" && parts.size() == 1)) return convert_type(parts.at(0));
  if (type == "type_parameter") return with_types<Syntax::Tuple>(node);
  if (type == "generic_type") return with_types<Syntax::Subscript>(node);
  if (type == "constrained_type") return with_types<Syntax::Slice>(node);
  if (type == "splat_type") return with_types<Syntax::Star>(node);
  if (type == "member_type") return member_of(convert_type(parts.at(0)), parts.at(1));
  if (type != "union_type") return convert_expression(node);
  Node either = with_types<Syntax::Binary>(node);
  either.op = Operator::BitOr;
  return either;
}

void drop_type_parameters(Node& node, const Concrete& place) {
  if (node.kind == Syntax::Name && place.is_type_parameter(node.name)) node = Node();
  for (Node& kid : node.kids) drop_type_parameters(kid, place);
}

}  // namespace

void add_annotation(Node& owner, const Concrete& type) {
  if (!type || !type.has_annotations()) return;
  owner.kids.push_back(type.to(Syntax::Annotation, convert_type(type)));
  drop_type_parameters(owner.kids.back(), type);
}

bool defers_annotations(const Concrete& module) {
  const auto is_the_feature = [](const Concrete& name) {
    return (name.type() == "aliased_import" ? name.field("name") : name).text() == "annotations";
  };
  return std::ranges::any_of(module.children(), [&](const Concrete& statement) {
    return statement.type() == "future_import_statement" && std::ranges::any_of(statement.children(), is_the_feature);
  });
}

}  // namespace shapeproof::python
