// Tells a name or a keyword that our model leaves out from one that does not exist.
//
// The model's objects do not know what they stand for, and one may stand for several. So each path by which the program
// gets hold of one is noted, and the catalogue is asked about those.
#include "catalogue.h"
#include "interpreter.h"

namespace shapeproof::python {
namespace {

using catalogue::Presence;

bool is_modelled_code(Value value) {
  if (const auto* type = value.as<Class>()) return type->is_library && !type->is_builtin;
  if (const auto* module = value.as<Module>()) return module->source->is_library;
  return value.as<Function>() && !is_users(value);
}

}  // namespace

Presence Interpreter::presence_of(const std::string& key, Name word) {
  return catalogue::look_up(key, word.text(), [&]() -> auto& { return sources_.torch_releases(); });
}

/// The namespace that a value stands for, if that is certain.
Name Interpreter::real_namespace(Value owner) const {
  if (const auto* module = owner.as<Module>()) return module->source->is_library ? module->held_as : Name();
  const Class* type = owner.as<Tensor>() ? class_of(owner) : owner.as<Class>();
  if (type && type->layout == Kind::Tensor) return type->is_library ? "torch.Tensor"_n : Name();
  const auto found = owner.as<Class>() || owner.as<Unknown>() ? real_paths_.find(owner.object()) : real_paths_.end();
  return found != real_paths_.end() && found->second.size() == 1 ? Name(found->second[0].text()) : Name();
}

void Interpreter::note_real_path(Value value, Name space, Name name) {
  if (!is_modelled_code(value) && !value.as<Unknown>()) return;
  std::vector<RealPath>& paths = real_paths_[value.object()];
  if (std::ranges::count(paths, RealPath{space, name}) == 0) paths.push_back({space, name});
}

/// What the user's code gets for an attribute that the model has as `found`.
std::optional<Value> Interpreter::in_reality(Value owner, Name name, Value found) {
  if (auto* method = found.as<Method>(); method && method->held_as.is_empty()) method->held_as = name;
  auto* unknown = found.as<Unknown>();
  if (unknown ? unknown->is_reported || unknown == owner.object() : !is_modelled_code(found)) return found;
  const Name space = real_namespace(owner);
  if (space.is_empty() || stored_names_.contains(name)) return found;
  const std::string& key = space.text();
  if (const auto paths = real_paths_.find(found.object());
      paths != real_paths_.end() && std::ranges::count(paths->second, RealPath{space, name}) > 0)
    return found;
  // The program may have put an unknown value there through `vars()`.
  if (unknown && owner.object()->attributes.find(name)) return found;
  const Presence presence = presence_of(key, name);
  if (presence == Presence::Present) {
    note_real_path(found, space, name);
    return found;
  }
  // Unseen code may add names, and so may another release of Python. Neither adds a misspelling.
  const bool is_torch = key.starts_with("torch");
  const bool is_closed = is_torch && !has_unseen_code_ && unread_.empty();
  const bool is_slip = (is_torch || catalogue::is_standard(key)) && !catalogue::meant_by(key, name.text()).empty();
  if (presence == Presence::Removed || (presence == Presence::Never && (is_closed || is_slip))) return std::nullopt;
  Unknown* doubtful = make_unknown(
      key + "." + name.text() +
      (presence == Presence::Elsewhere ? " is not in PyTorch 2.10, though another release may have it"
                                       : " does not exist, unless another release or code that we do not see adds it"));
  if (unknown) doubtful->attributes = unknown->attributes;
  doubtful->may_not_exist = true;
  return doubtful;
}

std::string Interpreter::advice_for(Value owner, Name name) const {
  const Name space = real_namespace(owner);
  const std::string_view meant = space.is_empty() ? "" : catalogue::meant_by(space.text(), name.text());
  return meant.empty() ? "" : "; did you mean '" + std::string(meant) + "'?";
}

/// The real functions and classes, of which one takes the keywords of a call.
std::vector<std::string> Interpreter::real_callees(Value callee) {
  const auto paths_of = [&](const Object* object, const std::string& ending) {
    std::vector<std::string> paths;
    if (const auto found = real_paths_.find(object); found != real_paths_.end())
      for (const RealPath& path : found->second) paths.push_back(path.text() + ending);
    return paths;
  };
  if (callee.as<Function>() || callee.as<Unknown>()) return paths_of(callee.object(), "");
  if (callee.unknown() || !callee.object()) return {};
  const auto* method = callee.as<Method>();
  Class* type = callee.as<Class>() ? callee.as<Class>() : class_of(method ? method->self : callee);
  const Name implied = callee.as<Class>() ? "__init__"_n : "forward"_n;
  const Name name = method ? method->held_as : implied;
  Class* model = *std::ranges::find_if(type->mro, &Class::is_library);
  if (name.is_empty() || model->is_builtin || type->type != model->type || stored_names_.contains(name)) return {};

  const auto member = [&](Class* owner, Name named) { return find_in_class(owner, named).value_or(Value()).object(); };
  const Name entry = callee.as<Class>() ? "__new__"_n : "__call__"_n;
  const bool is_models = method ? method->function.object() == member(model, name)
                                : member(type, name) == member(model, name) &&
                                      member(type, entry) == member(model, entry) &&
                                      !(callee.as<Object>() && callee.object()->attributes.find(name));
  if (!is_models) return {};
  if (name == "__init__"_n) return paths_of(model, "");
  if (name == "forward"_n) return paths_of(model, ".forward");
  if (model->layout == Kind::Tensor) return {"torch.Tensor." + name.text()};
  return find_in_class(model, "_nn_kinds"_n) ? std::vector{"torch.nn.Module." + name.text()}
                                             : std::vector<std::string>{};
}

void Interpreter::check_keywords(Value callee, const Arguments& arguments) {
  if (arguments.keywords.empty() || frame_->module->source->is_embedded) return;
  const std::vector<std::string> callees = real_callees(callee);
  if (callees.empty()) return;
  for (const auto& [keyword, value] : arguments.keywords) {
    Presence best = Presence::Never;
    for (const std::string& path : callees) {
      best = std::min(best, presence_of(path + "()", keyword));
    }
    if (best == Presence::Present) continue;
    std::string message = callees.back() + "() takes no argument '" + keyword.text() + "'";
    if (best == Presence::Elsewhere) give_up(message + " in PyTorch 2.10, though it may in another release");
    if (const std::string_view meant = catalogue::meant_by(callees.back() + "()", keyword.text()); !meant.empty())
      message += "; did you mean '" + std::string(meant) + "'?";
    fail("TypeError", message, value.tags());
  }
}

}  // namespace shapeproof::python
