// Evaluates annotations for the exceptions that they raise. Their values are only stored, so a part that is unknown
// is no gap.
#include "interpreter.h"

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

}  // namespace

/// In our model `List` is `list`, so only the way in which it was named tells them apart.
bool Interpreter::is_from_typing(const Node& written) {
  if (written.kind != Syntax::Attribute) return imports_from_typing(frame_->module->source->body, written.name);
  const auto* module = peek(frame_->scope, written[0]).as<Module>();
  return module && module->name == "typing";
}

/// Some of our library's functions stand for classes, as `zip` and `torch.FloatTensor` do.
bool Interpreter::is_real_function(Value value) {
  if (!value.as<Function>() && !value.as<Native>()) return false;
  const auto is_it = [&](Name name) { return builtin(name).object() == value.object(); };
  if (is_users(value) || std::ranges::any_of(std::array{"all"_n, "any"_n, "callable"_n, "iter"_n}, is_it)) return true;
  const auto is_function = [](const RealPath& path) {
    if (path.space == "numpy"_n) return path.name == "array"_n || path.name == "asarray"_n;
    return (path.space == "torch"_n || path.space == "torch.nn.functional"_n) && path.name != "autocast"_n &&
           std::islower(static_cast<unsigned char>(path.name.text()[0])) != 0;
  };
  const auto found = real_paths_.find(value.object());
  return found != real_paths_.end() && std::ranges::all_of(found->second, is_function);
}

void Interpreter::check_annotation(const Node& annotation) {
  const Deferred restore([this, doubts = doubts_, last = last_doubt_] {
    doubts_ = doubts;
    last_doubt_ = last;
  });
  type_named(annotation[0]);
}

std::optional<Value> Interpreter::type_named(const Node& node) {
  spend(1);
  check_stack();
  std::vector<Value> parts;
  const bool is_conditional = node.kind == Syntax::Conditional || node.kind == Syntax::And || node.kind == Syntax::Or;
  if (node.kind == Syntax::Unsupported || node.code) return std::nullopt;
  for (const Node& kid : std::span(node.kids).first(is_conditional ? 1 : node.kids.size())) {
    const std::optional<Value> part = type_named(kid);
    if (part) parts.push_back(*part);
    // The index need not be known, to tell whether something takes one.
    if (part && node.kind == Syntax::Subscript && &kid == node.kids.data()) check_subscript(node, *part);
  }
  if (parts.size() < node.kids.size()) return std::nullopt;
  std::optional<Value> value;
  switch (node.kind) {
    case Syntax::Name:
    case Syntax::None:
    case Syntax::String: value = evaluate(node); break;
    case Syntax::Attribute:
      frame_->at = &node;
      value = attribute(parts[0], node.name);
      break;
    case Syntax::Binary: check_union(node, parts[0], parts[1]); break;
    default: break;
  }
  return value && !value->unknown() ? value : std::nullopt;
}

void Interpreter::check_subscript(const Node& node, Value generic) {
  frame_->at = &node;
  const Name written = node[0].name;
  auto* type = generic.as<Class>();
  const bool is_layer_or_tensor = type && (type->layout == Kind::Tensor || find_in_class(type, "_nn_kinds"_n));
  const auto is_plain = [&](Class* base) {
    // `Any` stands for Generic, which DataParallel is too.
    const bool is_torchs = is_layer_or_tensor && base->is_library && !base->is_builtin && base->name != "Any" &&
                           base->name != "_Generic" && base->name != "DataParallel" &&
                           !base->attributes.find("_includes"_n);
    const bool is_scalar = base == types_.integer || base == types_.real || base == types_.str;
    const bool is_own = !base->is_library && base->type == types_.type && !base->attributes.find("__class_getitem__"_n);
    return is_torchs || is_scalar || is_own || base == types_.object;
  };
  if (is_real_function(generic) || generic.as<Module>() || (type && std::ranges::all_of(type->mro, is_plain)))
    fail("TypeError", (written.is_empty() ? "this value" : written.text()) + " cannot be subscripted");

  const std::optional<size_t> arity = written.is_empty() ? std::nullopt : arity_of(written);
  const size_t count = node[1].kind == Syntax::Tuple ? node[1].kids.size() : 1;
  // A name may stand for a tuple of types, so only too many are certain.
  if (arity && count > *arity && type && type->is_library && (!type->is_builtin || is_from_typing(node[0])))
    fail("TypeError", written.text() + "[...] takes " + std::to_string(*arity) + (*arity == 1 ? " type" : " types") +
                          ", and gets " + std::to_string(count));
}

/// `"Node" | None`. Only the forms of `typing` take a string there, and some of them are builtins in our model.
void Interpreter::check_union(const Node& node, Value a, Value b) {
  const auto takes_no_string = [&](Value side) {
    const auto* type = side.as<Class>();
    return is_real_function(side) || side.is_none() || side.as<Str>() || type == types_.integer ||
           type == types_.real || type == types_.str ||
           (type && (type->layout == Kind::Tensor || (!type->is_library && type->type == types_.type)));
  };
  frame_->at = &node;
  if (node.op != Operator::BitOr || !takes_no_string(a) || !takes_no_string(b)) return;
  if (is_real_function(a) || is_real_function(b))
    fail("TypeError", "a function is no type, and cannot be part of a union with |");
  if (a.as<Str>() || b.as<Str>())
    fail("TypeError", "a string cannot be part of a union with |; quote the whole annotation");
}

}  // namespace shapeproof::python
