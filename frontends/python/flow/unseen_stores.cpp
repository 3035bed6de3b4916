#include "unseen_stores.h"

#include "../context/evaluator.h"
#include "../context/variables.h"
#include "../imports/catalogue.h"
#include "../imports/lazy_imports.h"
#include "../imports/modules.h"
#include "../imports/real_api.h"
#include "reach.h"

namespace shapeproof::python {
namespace {

std::span<const Node> targets_of(const Node& statement) {
  const std::span<const Node> kids = statement.kids;
  switch (statement.kind) {
    case Syntax::Assign: return kids.first(kids.size() - 1);
    case Syntax::Augment:
    case Syntax::Delete:
    case Syntax::For:
    case Syntax::With: return kids.first(1);
    default: return {};
  }
}

/// A library's functions assign on each other's instances all the time, and a method's first parameter is one.
bool may_hide_namespace(const Module& module, const Node& owner) {
  return !module.source->is_installed && !module.source->is_embedded &&
         (owner.kind != Syntax::Name || owner.name != "self"_n);
}

bool is_definition(Value value) {
  return value.as<Function>() || value.as<Class>() || value.as<Module>() || value.as<LazyImport>();
}

}  // namespace

void UnseenStores::forget_in(const Node& statement) { scan({in_.frame().scope, in_.frame().module}, statement); }

void UnseenStores::forget_in(const Function& function) {
  scan_code({function.closure, function.module}, *function.code);
}

void UnseenStores::scan_code(Place place, const Code& code) {
  for (const Name name : code.globals) in_.heap.store(*place.module, name, cause_);
  for (const Name name : code.nonlocals) {
    const Scope* owner = place.scope;
    while (owner->code && (owner->is_class_body || !lists(owner->code->locals, name))) owner = owner->outer;
    // Otherwise it belongs to a call that has not begun.
    if (owner->code) in_.heap.store(*owner, name, cause_);
  }
  scan(place, code.body);
}

void UnseenStores::scan(Place place, const Node& node) {
  const bool imports = node.kind == Syntax::Import || node.kind == Syntax::ImportFrom;
  if (imports && !catalogue::is_standard(node.text)) in_.real_api.note_unseen_code();
  if (node.kind == Syntax::ImportFrom && node.kids.empty()) in_.heap.store(*place.module, "*"_n, cause_);
  if (node.kind == Syntax::Attribute && (node.name == "path"_n || node.name == "modules"_n) && node[0].name == "sys"_n)
    in_.modules.note_new_path();
  if (node.kind == Syntax::Call && node.kids.size() > 2 && (node[0].name == "setattr"_n || node[0].name == "delattr"_n))
    forget_setattr(place, node);
  for (const Node& target : targets_of(node)) forget_target(place, target, node.kind == Syntax::Delete);
  for (const Node& kid : node.kids) scan(place, kid);
  if (node.code) scan_code(place, *node.code);
}

void UnseenStores::forget_target(Place place, const Node& target, bool is_deleted) {
  if (target.kind == Syntax::Tuple || target.kind == Syntax::List || target.kind == Syntax::Star) {
    for (const Node& part : target.kids) forget_target(place, part, is_deleted);
  }
  if (target.kind != Syntax::Attribute) return;
  in_.real_api.note_store(target.name);
  if (const Object* owner = namespace_named(place, target[0])) return forget(*owner, target.name, is_deleted);
  if (may_hide_namespace(*place.module, target[0]) && !lists(loose_names_, target.name))
    loose_names_.push_back(target.name);
}

void UnseenStores::forget(const Object& owner, Name name, bool is_deleted) {
  const Value* old = owner.attributes.find(name);
  if (old && old->as<Unknown>() && old->unknown()->may_not_exist) return;
  if (old && !is_deleted) return in_.heap.store(owner, name, cause_);
  const UnknownTraits traits{.problem = cause_->problem,
                             .is_harmless = cause_->is_harmless,
                             .may_not_exist = true,
                             .is_reported = cause_->is_reported};
  in_.heap.store(owner, name, in_.heap.make_unknown(cause_->reason, traits));
}

void UnseenStores::forget_setattr(Place place, const Node& call) {
  in_.real_api.note_unseen_code();
  if (const Object* owner = namespace_named(place, call[1])) return in_.heap.set(*owner, &Object::lost, cause_);
  if (!may_hide_namespace(*place.module, call[1])) return;
  if (call[2].kind == Syntax::String) {
    loose_names_.emplace_back(call[2].text);
  } else {
    sets_any_name_ = true;
  }
}

/// Null for anything but a class or a module, and if that does not show.
const Object* UnseenStores::namespace_named(Place place, const Node& node) {
  const Object* outer = node.kind == Syntax::Attribute ? namespace_named(place, node[0]) : nullptr;
  // The models load their parts on first use.
  const std::optional<Value> found = outer && outer->kind == Kind::Module && is_modelled_namespace(*outer)
                                         ? in_.evaluator.find_attribute(outer, node.name)
                                         : in_.lazy_imports.resolved(peek(in_, place.scope, node));
  return found && (found->as<Class>() || found->as<Module>()) ? found->object() : nullptr;
}

void UnseenStores::note_reached(const Object& object) {
  const auto* type = Value(&object).as<Class>();
  if (object.kind == Kind::Module || (type && !type->is_builtin)) reached_.push_back(&object);
}

void UnseenStores::forget_on_reached() {
  for (const Object* owner : reached_) {
    const bool is_modelled = is_modelled_namespace(*owner);
    in_.budget.spend(std::ssize(loose_names_));
    for (const Name name : loose_names_) {
      // A model's property stands for state, which its instances have lost.
      const Value* old = owner->attributes.find(name);
      if (!is_modelled || (old && old->as<Function>())) forget(*owner, name, false);
    }
    if (!sets_any_name_ || is_modelled) continue;
    for (const auto& [name, value] : std::vector(owner->attributes.entries())) {
      if (!is_definition(value) && !name.is_dunder()) in_.heap.store(*owner, name, cause_);
    }
  }
}

}  // namespace shapeproof::python
