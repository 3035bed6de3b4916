#include "annotations.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/reach.h"
#include "../imports/real_api.h"
#include "attributes.h"
#include "classes.h"
#include "expressions.h"

namespace shapeproof::python {
namespace {

/// How many arguments one of `typing`'s names takes, if that is fixed.
std::optional<size_t> arity_of(Name name) {
  if (name == "Dict"_n) return 2;
  const std::array single{"ClassVar"_n, "Final"_n, "FrozenSet"_n, "List"_n, "Optional"_n, "Set"_n, "Type"_n};
  return std::ranges::count(single, name) > 0 ? std::optional<size_t>(1) : std::nullopt;
}

bool imports_from_typing(const Node& node, Name name) {
  if (node.kind == Syntax::ImportFrom && node.text == "typing")
    return node.kids.empty() || std::ranges::count(node.kids, name.text(), &Node::text) > 0;
  return std::ranges::any_of(node.kids, [&](const Node& kid) { return imports_from_typing(kid, name); });
}

/// In our model `List` is `list`, so only the way in which it was named tells them apart.
bool is_from_typing(Context& in, const Node& written) {
  if (written.kind != Syntax::Attribute) return imports_from_typing(in.frame().module->source->body, written.name);
  const auto* module = peek(in, in.frame().scope, written[0]).as<Module>();
  return module && module->name == "typing";
}

/// Some of the models' functions stand for classes, as `zip` and `torch.FloatTensor` do.
bool is_real_function(Context& in, Value value) {
  if (!value.as<Function>() && !value.as<Native>()) return false;
  const auto is_it = [&](Name name) { return builtin(in, name).object() == value.object(); };
  if (is_users(value) || std::ranges::any_of(std::array{"all"_n, "any"_n, "callable"_n, "iter"_n}, is_it)) return true;
  const auto is_function = [](const RealPath& path) {
    if (path.space == "numpy"_n) return path.name == "array"_n || path.name == "asarray"_n;
    return (path.space == "torch"_n || path.space == "torch.nn.functional"_n) && path.name != "autocast"_n &&
           std::islower(static_cast<unsigned char>(path.name.text()[0])) != 0;
  };
  const std::span<const RealPath> paths = in.real_api.paths_of(value);
  return !paths.empty() && std::ranges::all_of(paths, is_function);
}

void check_subscript(Context& in, const Node& node, Value generic) {
  in.frame().at = &node;
  const Name written = node[0].name;
  const auto* type = generic.as<Class>();
  const bool is_layer_or_tensor = type && (type->layout == Kind::Tensor || find_in_class(in, type, "_nn_kinds"_n));
  const auto is_plain = [&](const Class* base) {
    // `Any` stands for Generic, which DataParallel is too.
    const bool is_torchs = is_layer_or_tensor && base->is_modelled && !base->is_builtin && base->name != "Any" &&
                           base->name != "_Generic" && base->name != "DataParallel" &&
                           !base->attributes.find("_includes"_n);
    const bool is_scalar = base == in.types().integer || base == in.types().real || base == in.types().str;
    const bool is_own =
        !base->is_modelled && base->type == in.types().type && !base->attributes.find("__class_getitem__"_n);
    return is_torchs || is_scalar || is_own || base == in.types().object;
  };
  if (is_real_function(in, generic) || generic.as<Module>() || (type && std::ranges::all_of(type->mro, is_plain)))
    in.exceptions.fail("TypeError", (written.is_empty() ? "this value" : written.text()) + " cannot be subscripted");

  const std::optional<size_t> arity = written.is_empty() ? std::nullopt : arity_of(written);
  const size_t count = node[1].kind == Syntax::Tuple ? node[1].kids.size() : 1;
  // A name may stand for a tuple of types, so only too many are certain.
  if (arity && count > *arity && type && type->is_modelled && (!type->is_builtin || is_from_typing(in, node[0])))
    in.exceptions.fail("TypeError", written.text() + "[...] takes " + std::to_string(*arity) +
                                        (*arity == 1 ? " type" : " types") + ", and gets " + std::to_string(count));
}

/// `"Node" | None`. Only the forms of `typing` take a string there, and some of them are builtins in our model.
void check_union(Context& in, const Node& node, Value a, Value b) {
  const auto takes_no_string = [&](Value side) {
    const auto* type = side.as<Class>();
    return is_real_function(in, side) || side.is_none() || side.as<Str>() || type == in.types().integer ||
           type == in.types().real || type == in.types().str ||
           (type && (type->layout == Kind::Tensor || (!type->is_modelled && type->type == in.types().type)));
  };
  in.frame().at = &node;
  if (node.op != Operator::BitOr || !takes_no_string(a) || !takes_no_string(b)) return;
  if (is_real_function(in, a) || is_real_function(in, b))
    in.exceptions.fail("TypeError", "a function is no type, and cannot be part of a union with |");
  if (a.as<Str>() || b.as<Str>())
    in.exceptions.fail("TypeError", "a string cannot be part of a union with |; quote the whole annotation");
}

std::optional<Value> type_named(Context& in, const Node& node) {
  in.budget.spend(1);
  in.budget.check_stack();
  std::vector<Value> parts;
  const bool is_conditional = node.kind == Syntax::Conditional || node.kind == Syntax::And || node.kind == Syntax::Or;
  if (node.kind == Syntax::Unsupported || node.code) return std::nullopt;
  for (const Node& kid : std::span(node.kids).first(is_conditional ? 1 : node.kids.size())) {
    const std::optional<Value> part = type_named(in, kid);
    if (part) parts.push_back(*part);
    // The index need not be known, to tell whether something takes one.
    if (part && node.kind == Syntax::Subscript && &kid == node.kids.data()) check_subscript(in, node, *part);
  }
  if (parts.size() < node.kids.size()) return std::nullopt;
  std::optional<Value> value;
  switch (node.kind) {
    case Syntax::Name:
    case Syntax::None:
    case Syntax::String: value = evaluate(in, node); break;
    case Syntax::Attribute:
      in.frame().at = &node;
      value = get_attribute(in, parts[0], node.name);
      break;
    case Syntax::Binary: check_union(in, node, parts[0], parts[1]); break;
    default: break;
  }
  return value && !value->unknown() ? value : std::nullopt;
}

}  // namespace

void check_annotation(Context& in, const Node& annotation) {
  const auto ignored = in.gaps.ignore_doubts();
  type_named(in, annotation[0]);
}

}  // namespace shapeproof::python
