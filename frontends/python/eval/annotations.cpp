#include "annotations.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../imports/real_api.h"
#include "attributes.h"
#include "calls.h"
#include "classes.h"
#include "expressions.h"
#include "introspection.h"
#include "subscripts.h"

namespace shapeproof::python {
namespace {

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
    const bool is_torchs = is_layer_or_tensor && base->is_modelled && !base->is_builtin && base->name != "Generic" &&
                           base->name != "_Generic" && base->name != "DataParallel" &&
                           !base->attributes.find("_includes"_n);
    const bool is_scalar = base == in.types().integer || base == in.types().real || base == in.types().str;
    const bool is_own =
        !base->is_modelled && base->type == in.types().type && !base->attributes.find("__class_getitem__"_n);
    return is_torchs || is_scalar || is_own || base == in.types().object;
  };
  if (is_real_function(in, generic) || generic.as<Module>() || (type && std::ranges::all_of(type->mro, is_plain)))
    in.exceptions.fail("TypeError", (written.is_empty() ? "this value" : written.text()) + " cannot be subscripted");
}

/// `"Node" | None`. Only the forms of `typing` take a string there.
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

/// Whether subscripting it, or making a union of it, runs only our own code.
bool is_plain_type(Context& in, Value value) {
  const auto* type = value.as<Class>();
  if (!type) return value.as<Object>() && !value.unknown() && find_override(value.object()->type, "_is_form"_n);
  const auto has_own_hook = [](const Class* base) {
    const Module* module = module_of(*base);
    return base->attributes.find("__class_getitem__"_n) && (!module || !module->source->is_embedded);
  };
  return std::ranges::none_of(type->mro, has_own_hook) && !find_in_class(in, type->type, "__getitem__"_n);
}

std::optional<Value> combined(Context& in, const Node& node, const std::vector<Value>& parts) {
  in.frame().at = &node;
  switch (node.kind) {
    case Syntax::Name:
    case Syntax::None:
    case Syntax::Bool:
    case Syntax::Integer:
    case Syntax::Float:
    case Syntax::String:
    case Syntax::Bytes: return evaluate(in, node);
    case Syntax::Unary: return node[0].kind == Syntax::Integer ? std::optional(evaluate(in, node)) : std::nullopt;
    case Syntax::Tuple:
    case Syntax::List:
      if (std::ranges::count(node.kids, Syntax::Star, &Node::kind) > 0) return std::nullopt;
      return in.heap.make_sequence(node.kind == Syntax::List ? in.types().list : in.types().tuple, parts);
    case Syntax::Attribute:
      return parts[0].unknown() ? std::nullopt : std::optional(get_attribute(in, parts[0], node.name));
    case Syntax::Subscript:
      return is_plain_type(in, parts[0]) ? std::optional(get_item(in, parts[0], parts[1])) : std::nullopt;
    case Syntax::Call: {
      // The settings of a command's option, as in `Annotated[int, Option(min=1)]`.
      const auto* type = parts[0].as<Class>();
      std::optional<Value> settings;
      if (type && find_in_class(in, type, "_annotates"_n)) in.gaps.follow([&] { settings = evaluate(in, node); });
      return settings;
    }
    case Syntax::Binary: {
      check_union(in, node, parts[0], parts[1]);
      const auto is_member = [&](Value part) { return part.is_none() || part.as<Class>() || is_plain_type(in, part); };
      if (node.op != Operator::BitOr || !std::ranges::all_of(parts, is_member)) return std::nullopt;
      return call(in, builtin(in, "_union"_n), {parts[0], parts[1]});
    }
    default: return std::nullopt;
  }
}

Value type_named(Context& in, const Node& node) {
  in.budget.spend(1);
  in.budget.check_stack();
  std::vector<Value> parts;
  const bool is_conditional = node.kind == Syntax::Conditional || node.kind == Syntax::And || node.kind == Syntax::Or;
  const size_t evaluated = is_conditional ? 1 : node.kids.size();
  const bool is_opaque = node.kind == Syntax::Unsupported || node.code;
  for (const Node& kid : std::span(node.kids).first(is_opaque ? 0 : evaluated)) {
    parts.push_back(type_named(in, kid));
    // The index need not be known, to tell whether something takes one.
    if (node.kind == Syntax::Subscript && parts.size() == 1 && !parts[0].unknown()) check_subscript(in, node, parts[0]);
  }
  const std::optional<Value> value = combined(in, node, parts);
  return value ? *value : in.heap.make_unknown("the value of this annotation is not followed");
}

}  // namespace

Value value_of_annotation(Context& in, const Node& expression) {
  const auto ignored = in.gaps.ignore_doubts();
  return type_named(in, expression);
}

Value evaluate_annotation(Context& in, const Node& annotation) {
  if (!annotation.kids.empty()) return value_of_annotation(in, annotation[0]);
  const Value text = in.heap.make_str(annotation.text);
  if (annotation.integer != 0) return text;
  const Unknown* skipped = in.heap.make_unknown("a library's annotation is followed only through get_type_hints()");
  in.heap.store(*skipped, "_written"_n, text);
  return skipped;
}

}  // namespace shapeproof::python
