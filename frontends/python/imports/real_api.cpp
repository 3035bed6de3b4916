#include "real_api.h"

#include "../context/evaluator.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "catalogue.h"
#include "lazy_imports.h"
#include "sources.h"

namespace shapeproof::python {
namespace {

using catalogue::Presence;

bool is_modelled_code(Value value) {
  if (const auto* type = value.as<Class>()) return type->is_modelled && !type->is_builtin;
  if (const auto* module = value.as<Module>()) return module->source->is_modelled;
  return is_modelled_function(value);
}

bool is_absent_private_name(Context& in, Value owner, Name name) {
  if (!owner.as<Tensor>() || !name.text().starts_with('_') || name.is_dunder()) return false;
  const std::optional<Value> real = in.evaluator.find_in_class(in.heap.class_of(owner), "_private_names"_n);
  return real && real->as<Str>()->text.bytes.find(" " + name.text() + " ") == std::string::npos;
}

}  // namespace

bool has_real_signature(const Function& function) {
  if (!function.module->source->is_modelled) return true;
  constexpr auto kCompared = std::to_array<std::string_view>(
      {"torch.amp", "torch.cuda.amp", "torch.distributions", "torch.nn", "torch.optim", "torch.utils.data"});
  constexpr auto kNotCompared = std::to_array<std::string_view>(
      {"torch.distributions._values", "torch.nn._attributes", "torch.nn._state", "torch.nn.quantized"});
  if (std::ranges::count(kNotCompared, function.module->name) > 0) return false;
  const std::string& name = function.code->name.text();
  return (name == "__init__" || std::isalpha(static_cast<unsigned char>(name[0])) != 0) &&
         std::ranges::any_of(kCompared,
                             [&](std::string_view package) { return function.module->name.starts_with(package); });
}

Presence RealApi::presence_of(const std::string& key, Name word) {
  return catalogue::look_up(key, word.text(), [&]() -> auto& { return in_.sources.torch_releases(); });
}

std::span<const RealPath> RealApi::paths_of(Value value) const {
  const auto* unknown = value.as<Unknown>();
  const auto found = unknown && !unknown->is_named ? paths_.end() : paths_.find(value.object());
  return found != paths_.end() ? std::span(found->second) : std::span<const RealPath>();
}

Name RealApi::namespace_of(Value owner) const {
  if (const auto* module = owner.as<Module>()) return module->source->is_hidden() ? module->held_as : Name();
  const Class* type = owner.as<Tensor>() ? in_.heap.class_of(owner) : owner.as<Class>();
  if (type && type->layout == Kind::Tensor) return type->is_modelled ? "torch.Tensor"_n : Name();
  if (!owner.as<Class>() && !owner.as<Unknown>()) return {};
  const std::span<const RealPath> paths = paths_of(owner);
  return paths.size() == 1 ? Name(paths[0].text()) : Name();
}

void RealApi::note_path(Value value, Name space, Name name) {
  if (!is_modelled_code(value) && !value.as<Unknown>()) return;
  std::vector<RealPath>& paths = paths_[value.object()];
  if (const auto* unknown = value.as<Unknown>(); unknown && !unknown->is_named) {
    paths.clear();
    in_.heap.set(*unknown, &Unknown::is_named, true);
  }
  if (std::ranges::count(paths, RealPath{space, name}) == 0) paths.push_back({space, name});
}

std::optional<Value> RealApi::in_reality(Value owner, Name name, Value found) {
  if (const auto* method = found.as<Method>(); method && method->held_as.is_empty())
    in_.heap.set(*method, &Object::held_as, name);
  const auto* unknown = found.as<Unknown>();
  if (unknown ? unknown->is_reported || unknown == owner.object() : !is_modelled_code(found)) return found;
  const Name space = namespace_of(owner);
  if (space.is_empty() || stored_names_.contains(name)) return found;
  const std::string& key = space.text();
  if (std::ranges::count(paths_of(found), RealPath{space, name}) > 0) return found;
  // The program may have put an unknown value there through `vars()`.
  if (unknown && owner.object()->attributes.find(name)) return found;
  // A library marks tensors with attributes of its own, and asks for those of others.
  const bool is_library = in_.frame().module->source->is_installed;
  if (unknown && is_library && is_absent_private_name(in_, owner, name)) return std::nullopt;
  const Presence presence = presence_of(key, name);
  if (presence == Presence::Present) {
    note_path(found, space, name);
    return found;
  }
  // Unseen code may add names, and so may another release of Python. Neither adds a misspelling.
  const bool is_torch = key.starts_with("torch");
  const bool is_closed = is_torch && (is_library || (!has_unseen_code_ && !in_.lazy_imports.has_unread()));
  const bool is_slip = (is_torch || catalogue::is_standard(key)) && !catalogue::meant_by(key, name.text()).empty();
  if (presence == Presence::Removed || (presence == Presence::Never && (is_closed || is_slip))) return std::nullopt;
  const Unknown* doubtful =
      in_.heap.make_unknown(key + "." + name.text() +
                                (presence == Presence::Elsewhere
                                     ? " is not in PyTorch 2.10, though another release may have it"
                                     : " does not exist, unless another release or code that we do not see adds it"),
                            {.may_not_exist = true});
  if (unknown) in_.heap.set(*doubtful, &Object::attributes, unknown->attributes);
  return doubtful;
}

std::string RealApi::advice_for(Value owner, Name name) const {
  const Name space = namespace_of(owner);
  const std::string_view meant = space.is_empty() ? "" : catalogue::meant_by(space.text(), name.text());
  return meant.empty() ? "" : "; did you mean '" + std::string(meant) + "'?";
}

/// The real functions and classes, of which one takes the keywords of a call.
std::vector<std::string> RealApi::real_callees(Value callee) {
  const auto texts_of = [&](const Object* object, const std::string& ending) {
    std::vector<std::string> paths;
    for (const RealPath& path : paths_of(object)) paths.push_back(path.text() + ending);
    return paths;
  };
  if (callee.as<Function>() || callee.as<Native>() || callee.as<Unknown>()) return texts_of(callee.object(), "");
  if (callee.unknown() || !callee.object()) return {};
  const auto* method = callee.as<Method>();
  const Class* type = callee.as<Class>() ? callee.as<Class>() : in_.heap.class_of(method ? method->self : callee);
  const Name implied = callee.as<Class>() ? "__init__"_n : "forward"_n;
  const Name name = method ? method->held_as : implied;
  const Class* model = *std::ranges::find_if(type->mro, &Class::is_modelled);
  if (name.is_empty() || model->is_builtin || type->type != model->type || stored_names_.contains(name)) return {};

  const auto member = [&](const Class* owner, Name named) {
    return in_.evaluator.find_in_class(owner, named).value_or(Value()).object();
  };
  const Name entry = callee.as<Class>() ? "__new__"_n : "__call__"_n;
  const bool is_models = method ? method->function.object() == member(model, name)
                                : member(type, name) == member(model, name) &&
                                      member(type, entry) == member(model, entry) &&
                                      !(callee.as<Object>() && callee.object()->attributes.find(name));
  if (!is_models) return {};
  if (name == "__init__"_n) return texts_of(model, "");
  if (name == "forward"_n) return texts_of(model, ".forward");
  if (model->layout == Kind::Tensor) return {"torch.Tensor." + name.text()};
  return in_.evaluator.find_in_class(model, "_nn_kinds"_n) ? std::vector{"torch.nn.Module." + name.text()}
                                                           : std::vector<std::string>{};
}

bool RealApi::has_all_parameters(const Function& function, Value self) {
  Value callee = &function;
  if (function.code->name == "forward"_n) callee = self;
  if (function.code->name == "__init__"_n)
    callee = *std::ranges::find_if(in_.heap.class_of(self)->mro, &Class::is_modelled);
  const std::vector<std::string> paths = real_callees(callee);
  return !paths.empty() && std::ranges::all_of(paths, [](const std::string& path) {
    return catalogue::is_same_in_all_releases(path + "()");
  });
}

void RealApi::check_keywords(Value callee, const Arguments& arguments) {
  if (arguments.keywords.empty() || in_.frame().module->source->is_embedded) return;
  const std::vector<std::string> callees = real_callees(callee);
  if (callees.empty()) return;
  for (const auto& [keyword, value] : arguments.keywords) {
    Presence best = Presence::Never;
    for (const std::string& path : callees) {
      best = std::min(best, presence_of(path + "()", keyword));
    }
    if (best == Presence::Present) continue;
    std::string message = callees.back() + "() takes no argument '" + keyword.text() + "'";
    if (best == Presence::Elsewhere) in_.gaps.give_up(message + " in PyTorch 2.10, though it may in another release");
    if (const std::string_view meant = catalogue::meant_by(callees.back() + "()", keyword.text()); !meant.empty())
      message += "; did you mean '" + std::string(meant) + "'?";
    in_.exceptions.fail("TypeError", message, value.tags());
  }
}

}  // namespace shapeproof::python
