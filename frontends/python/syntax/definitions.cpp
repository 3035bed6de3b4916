// Functions, lambdas and classes. A `def` or a `class` is an assignment, with its decorators as calls.
#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "identifiers.h"
#include "parser.h"

namespace shapeproof::python {
namespace {

void drop_type_parameters(Node& node, const std::vector<Name>& parameters) {
  if (node.kind == Syntax::Name && std::ranges::count(parameters, node.name) > 0) node = Node();
  for (Node& kid : node.kids) drop_type_parameters(kid, parameters);
}

void rename_type_parameters(Node& node, const std::vector<Name>& parameters, Name stand_in) {
  if (node.kind == Syntax::Name && std::ranges::count(parameters, node.name) > 0) node.name = stand_in;
  for (Node& kid : node.kids) rename_type_parameters(kid, parameters, stand_in);
}

/// In a body, a type parameter that no variable hides is an unknown value.
Node with_unknown_types(Node body, std::vector<Name> types, const std::vector<Parameter>& parameters) {
  if (types.empty()) return body;
  for (const Parameter& parameter : parameters) std::erase(types, parameter.name);
  for_each_bound_name(body, [&](Name name) { std::erase(types, name); });
  rename_type_parameters(body, types, "_type_parameter"_n);
  return body;
}

/// As Python does for a class with type parameters.
void add_generic_base(Node& definition) {
  const auto is_keyword = [](const Node& kid) { return kid.kind == Syntax::Keyword || kid.kind == Syntax::DoubleStar; };
  definition.kids.insert(std::ranges::find_if(definition.kids, is_keyword),
                         with(&Node::name, "_Generic"_n, node_at(definition, Syntax::Name)));
}

/// Adds them to the context.
void parse_type_parameters(Parser& in) {
  if (!in.accept("[")) return;
  const Parser::Chain chain(in);
  std::vector<Name>& known = in.context.type_parameters;
  const auto inherited = std::ssize(known);
  do {
    const bool has_star = in.accept("*") || in.accept("**");
    const Node parameter = in.named(in.expect_name());
    if (std::ranges::count(known | std::views::drop(inherited), parameter.name) > 0)
      Parser::fail_at(parameter, "two type parameters have the same name");
    known.push_back(parameter.name);
    chain.link();
    if (!has_star && in.accept(":")) parse_expression(in);
    if (!in.accept("=")) continue;
    in.needs_version(in.last(), "3.13");
    in.is_at("*") ? parse_star_operand(in) : parse_expression(in);
  } while (in.accept(",") && !in.is_at("]"));
  in.expect("]");
}

/// Reads a parameter list, and checks its order.
class Signature {
 public:
  /// A lambda's list ends at a colon, and so has no annotations.
  Signature(Parser& in, const Token& start, std::string_view closing)
      : in_(in), function_(node_at(start, Syntax::Function)), is_typed_(closing == ")") {
    while (!in.is_at(closing)) {
      if (!parameters_.empty() && parameters_.back().kind == Kind::Keywords)
        fail("a parameter follows the one with **");
      in.accept("/") ? end_positional_only() : parse_parameter();
      if (!in.is_at(closing) && !in.accept(",")) in.fail("`,` or `" + std::string(closing) + "`");
    }
    if (lacks_keyword_only_) fail("a named parameter must follow a bare *");
    if (!is_typed_) return;
    in.take();
    if (in.accept("->")) annotations_.kids.push_back(parse_annotation(in, "return"_n));
  }

  Node function(Name name, Node body) && {
    if (in_.annotations == Annotations::Evaluated)
      std::ranges::move(annotations_.kids, std::back_inserter(function_.kids));
    body = with_unknown_types(std::move(body), in_.context.type_parameters, parameters_);
    function_.code = make_code(name, std::move(parameters_), std::move(body));
    return std::move(function_);
  }

 private:
  using Kind = Parameter::Kind;

  [[noreturn]] void fail(const char* cause) const { Parser::fail_at(in_.last(), cause); }

  void end_positional_only() {
    if (parameters_.empty() || kind_ != Kind::Ordinary || parameters_[0].kind == Kind::PositionalOnly)
      fail("/ stands once, after a parameter and before any *");
    for (Parameter& earlier : parameters_) earlier.kind = Kind::PositionalOnly;
  }

  void parse_parameter() {
    Kind kind = in_.accept("**") ? Kind::Keywords : kind_;
    if (kind != Kind::Keywords && in_.accept("*")) {
      if (std::exchange(kind_, Kind::KeywordOnly) == Kind::KeywordOnly) fail("* stands only once among the parameters");
      lacks_keyword_only_ = !in_.is_at(Token::Kind::Name);
      if (lacks_keyword_only_) return;
      kind = Kind::Rest;
    }
    lacks_keyword_only_ &= kind != Kind::KeywordOnly;
    const Node name = in_.named(in_.expect_name());
    require_assignable(name);
    if (!names_.insert(name.name).second) fail("two parameters have the same name");
    if (is_typed_ && in_.accept(":"))
      annotations_.kids.push_back(parse_annotation(
          in_, name.name, kind == Kind::Rest && in_.is_at("*") ? parse_star_operand : parse_expression));
    const bool has_default = kind == kind_ && in_.accept("=");
    if (kind == Kind::Ordinary && !has_default && !function_.kids.empty())
      fail("a parameter without a default follows one that has one");
    if (has_default) function_.kids.push_back(parse_expression(in_));
    parameters_.push_back({name.name, kind, has_default});
  }

  Parser& in_;
  Node function_;
  Node annotations_;
  bool is_typed_;
  std::vector<Parameter> parameters_;
  std::unordered_set<Name, Name::Hash> names_;
  Kind kind_ = Kind::Ordinary;
  bool lacks_keyword_only_ = false;
};

/// Reads a body in a context of its own, in which only the class's name and the type parameters live on.
template <class Parse>
Node parse_body(Parser& in, Context inner, const Parse& parse) {
  inner.type_parameters = in.context.type_parameters;
  if (inner.is_function) inner.class_name = in.context.class_name;
  Context outer = std::exchange(in.context, std::move(inner));
  Node body = parse(in);
  if (in.context.is_async && in.context.yields > 0 && in.context.returned_value)
    Parser::fail_at(*in.context.returned_value, "an async generator returns a value");
  in.context = std::move(outer);
  return body;
}

Node parse_function(Parser& in, const Token& first, Name name) {
  in.expect("(");
  Signature signature(in, first, ")");
  Node body = parse_body(in, {.is_function = true, .is_async = first.is("async")}, parse_block);
  Node function = std::move(signature).function(name, std::move(body));
  return first.is("async") ? with(&Node::text, "async", node_at(first, Syntax::Unsupported)) : function;
}

Node parse_class(Parser& in, const Token& first, Name name) {
  if (name.text().size() > kLongestClassName) throw beyond_limit(first.line, "the name of a class is too long");
  Node result = node_at(first, Syntax::Class);
  if (in.accept("(")) parse_arguments(in, result);
  // In the header, any type does for a type parameter.
  rename_type_parameters(result, in.context.type_parameters, "_Generic"_n);
  Node body = parse_body(in, {.class_name = name.text()}, parse_block);
  result.code = make_code(name, {}, with_unknown_types(std::move(body), in.context.type_parameters, {}));
  return result;
}

}  // namespace

Node parse_annotation(Parser& in, Name name, Node (*parse_content)(Parser&)) {
  const Token& first = in.peek();
  Node content = parse_content(in);
  Node annotation = with(&Node::name, name, node_at(content, Syntax::Annotation));
  annotation.integer = in.postpones_annotations ? 1 : 0;
  if (in.postpones_annotations || in.annotations == Annotations::Skipped)
    return with(&Node::text, std::string(in.text_since(first)), std::move(annotation));
  drop_type_parameters(content, in.context.type_parameters);
  annotation.kids.push_back(std::move(content));
  return annotation;
}

bool starts_definition(const Parser& in) {
  return in.is_at("def") || in.is_at("class") || in.is_at("@") || (in.is_at("async") && in.peek(1).is("def"));
}

Node parse_definition(Parser& in) {
  const Parser::Chain chain(in);
  std::vector<Node> decorators;
  while (in.is_at("@")) {
    const Token& sign = in.take();
    decorators.push_back(node_at(sign, Syntax::Call, parse_named_expression(in)));
    if (!in.accept(Token::Kind::Newline)) in.fail();
  }
  if (!starts_definition(in)) in.fail("`def` or `class`");
  const Token& first = in.take();
  if (first.is("async")) in.take();
  const Token& written = in.expect_name();
  Node target = with(&Node::name, in.identifier(written.text), node_at(first, Syntax::Name));
  require_assignable(target);

  const size_t inherited = in.context.type_parameters.size();
  parse_type_parameters(in);
  const Name name(normalized(written.text));
  Node value = first.is("class") ? parse_class(in, first, name) : parse_function(in, first, name);
  if (first.is("class") && in.context.type_parameters.size() > inherited) add_generic_base(value);
  in.context.type_parameters.resize(inherited);
  chain.link(decorators.size());
  for (Node& decorator : std::views::reverse(decorators)) {
    decorator.kids.push_back(std::move(value));
    value = std::move(decorator);
  }
  return node_at(first, Syntax::Assign, std::move(target), std::move(value));
}

Node parse_lambda(Parser& in) {
  const Token& keyword = in.take();
  Signature signature(in, keyword, ":");
  in.take();
  Node body = node_at(keyword, Syntax::Return, parse_body(in, {.is_function = true}, parse_expression));
  return std::move(signature).function("<lambda>"_n, std::move(body));
}

Node parse_type_alias(Parser& in) {
  const Token& keyword = in.take();
  Node binding = node_at(keyword, Syntax::Assign, in.named(in.take()),
                         with(&Node::name, "_type_parameter"_n, node_at(keyword, Syntax::Name)));
  const size_t inherited = in.context.type_parameters.size();
  parse_type_parameters(in);
  in.context.type_parameters.resize(inherited);
  in.expect("=");
  parse_expression(in);
  return binding;
}

}  // namespace shapeproof::python
