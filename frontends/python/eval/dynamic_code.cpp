#include "dynamic_code.h"

#include <ranges>

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "../flow/effects.h"
#include "../flow/junction.h"
#include "../imports/lazy_imports.h"
#include "annotations.h"
#include "attributes.h"
#include "calls.h"
#include "containers.h"
#include "expressions.h"
#include "mistakes.h"
#include "operators.h"
#include "statements.h"

namespace shapeproof::python {
namespace {

/// An integer cannot fail, and keeps its place in the text for Origins.
void move_to(Node& node, const Node& place) {
  if (node.kind == Syntax::Integer) return;
  node.line = place.line;
  node.column = place.column;
  for (Node& kid : node.kids) move_to(kid, place);
  if (!node.code) return;
  // The parser has just made it, and nothing else holds it.
  move_to(const_cast<Code&>(*node.code).body, place);
}

template <class Predicate>
bool has_node(const Node& node, const Predicate& is_sought) {
  return is_sought(node) || (node.code && has_node(node.code->body, is_sought)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return has_node(kid, is_sought); });
}

bool is_definition_node(const Node& node) { return node.kind == Syntax::Function || node.kind == Syntax::Class; }

/// The module or the class body whose variables a mapping shows, as `globals()` does.
const Scope* scope_behind(Value mapping) {
  const Value* owner = mapping.as<Object>() ? mapping.object()->attributes.find("_owner"_n) : nullptr;
  if (!owner) return nullptr;
  return owner->as<Module>() ? owner->as<Module>() : owner->as<Scope>();
}

/// A scope that stands for a mapping while code runs, and hands its changes back afterwards.
class Loan {
 public:
  Loan(Context& in, Value mapping, const Scope& scope) : in_(in), mapping_(mapping), scope_(scope) {
    for (const auto& [key, value] : entries_of(in, mapping)) {
      if (key.as<Str>()) in.heap.store(scope, lent_.emplace_back(bytes_of(in, key)), value);
    }
  }

  void hand_back(const Code& code) const {
    const auto change = [&](Name method, Arguments arguments) {
      call(in_, get_attribute(in_, mapping_, method), std::move(arguments));
    };
    for (const Name name : lent_) {
      if (!scope_.attributes.find(name)) change("__delitem__"_n, {{in_.heap.make_str(name.text())}});
    }
    for (const auto& [name, value] : std::vector(scope_.attributes.entries())) {
      if (name == "*"_n) in_.heap.set(*mapping_.object(), &Object::lost, value.unknown());
      // A view may show what cannot be set through it.
      const bool is_untouched = !mapping_.as<Dict>() && lists(lent_, name) && !lists(code.locals, name);
      if (!is_untouched && !mapping_.unknown())
        change("__setitem__"_n, {{in_.heap.make_str(name.text()), in_.lazy_imports.resolved(value)}});
    }
  }

 private:
  Context& in_;
  Value mapping_;
  const Scope& scope_;
  std::vector<Name> lent_;
};

const Module* module_like(Context& in, const Module& model, const Source* source) {
  return in.heap.make<Module>(in.types().module, [&](Module& fresh) {
    fresh.name = model.name;
    fresh.source = source;
    fresh.sees_sizes = model.sees_sizes;
  });
}

/// Gives a dict the module that holds its keys as variables. The functions of the code go on reading that module.
const Module& module_for_dict(Context& in, const Dict& dict, const Code& code, Value locals) {
  const auto writes_globals_later = [](const Node& node) {
    const auto writes = [](const Node& inner) {
      return inner.kind == Syntax::Global ||
             (inner.kind == Syntax::Name && (inner.name == "globals"_n || inner.name == "exec"_n));
    };
    return node.kind == Syntax::Function && has_node(node.code->body, writes);
  };
  if (has_node(code.body, writes_globals_later))
    in.gaps.give_up("a function that changes the dict which exec() got for its globals is not modelled");

  if (dict.rest) in.gaps.give_up(dict.rest);
  const Value key = in.heap.make_str("__builtins__");
  if (!decide(in, has_key(in, dict, key)))
    insert(in, dict, key, call(in, builtin(in, "vars"_n), {in.stack.builtins()}));
  const Value offered = value_at(in, dict, key).value_or(Value());
  if (scope_behind(offered) != in.stack.builtins() && offered.object() != in.stack.builtins()) {
    for_each_mentioned_name(code.body, [&](Name name) {
      const auto has = [&](Value mapping) {
        return !mapping.is_none() && decide(in, truth_of(in, contains(in, mapping, in.heap.make_str(name.text()))));
      };
      if (in.stack.builtins()->attributes.find(name) && !has(&dict) && !has(locals))
        in.gaps.give_up("code that runs with other builtins is not modelled");
    });
  }
  if (!dict.mirror) in.heap.set(dict, &Dict::mirror, module_like(in, *in.frame().module, in.frame().module->source));
  return *dict.mirror;
}

/// A report takes its file from the module, so another one's variables are read through a copy that is of this file.
const Module* module_for_view(Context& in, const Module& shown, Reading reading) {
  if (shown.source == in.frame().module->source) return &shown;
  if (reading == Reading::Statements) in.gaps.give_up("exec() in the globals of another module is not modelled");
  in.budget.spend(std::ssize(shown.attributes.entries()));
  const Module* copy = module_like(in, shown, in.frame().module->source);
  in.heap.set(*copy, &Object::attributes, shown.attributes);
  in.heap.set(*copy, &Module::unread_stars, shown.unread_stars);
  return copy;
}

/// Functions do not see such locals, as they do not see a class's. Comprehensions do.
const Scope* scope_for_locals(Context& in, const Code& code, const Module& module) {
  const auto is_inner = [](const Node& node) { return node.kind == Syntax::Collect; };
  const bool has_comprehension = has_node(code.body, is_inner);
  const bool hides_them = has_node(code.body, is_definition_node) || !code.globals.empty();
  if (hides_them && has_comprehension)
    in.gaps.give_up("code with both functions and comprehensions is modelled only if its locals are its globals");
  return in.heap.make<Scope>(in.types().object, [&](Scope& fresh) {
    fresh.outer = &module;
    fresh.code = has_comprehension ? nullptr : &code;
    fresh.is_class_body = !has_comprehension;
  });
}

void copy_variables(Context& in, const Scope& scope, const Dict& dict) {
  for (const auto& [name, value] : std::vector(scope.attributes.entries())) {
    if (!name.text().starts_with('.')) insert(in, dict, in.heap.make_str(name.text()), value);
  }
}

/// The variables of the functions around it that a function uses.
void copy_free_variables(Context& in, const Scope& scope, const Dict& dict) {
  for_each_mentioned_name(scope.code->body, [&](Name name) {
    if (name == "super"_n) name = "__class__"_n;
    if (lists(scope.code->locals, name) || lists(scope.code->globals, name)) return;
    for (const Scope* outer = scope.outer; outer->code; outer = outer->outer) {
      const Value* value = !outer->is_class_body || name == "__class__"_n ? outer->attributes.find(name) : nullptr;
      if (!value) continue;
      if (scope.code->has_inner_code && !outer->is_class_body)
        in.gaps.give_up("locals() is not modelled in a function that has others both around it and inside it");
      return insert(in, dict, in.heap.make_str(name.text()), *value);
    }
  });
}

}  // namespace

std::shared_ptr<const Code> compile_text(Context& in, std::string text, Reading reading, Tags tags) {
  in.budget.spend(std::ssize(text));
  if (text.find('\0') != std::string::npos) reject(in, "SyntaxError", "source code cannot hold a null byte", tags);
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r') text[at] = text[at + 1] == '\n' ? '\0' : '\n';
  }
  std::erase(text, '\0');
  Node body;
  try {
    body = reading == Reading::Statements ? parse(text) : parse_lone_expression(text);
  } catch (const SyntaxError& mistake) {
    reject(in, "SyntaxError", std::string("in the text that is run, ") + mistake.what(), tags);
  } catch (const ir::InputError& limit) {
    in.gaps.give_up(
        in.heap.make_unknown(std::string("in the text that is run, ") + limit.what(), ir::Problem::AnalysisLimit));
  }
  if (const Node* place = in.stack.users_frame().at) move_to(body, *place);
  return make_code("<string>"_n, {}, std::move(body));
}

Value running_variables(Context& in) {
  // A comprehension is part of the code around it.
  std::vector<const Scope*> scopes{in.frame().scope};
  for (const Frame* frame = &in.frame(); frame->collected; frame = frame->caller)
    scopes.push_back(frame->caller->scope);
  const Scope& scope = *scopes.back();
  const bool is_function = scope.code && !scope.is_class_body;
  if (!is_function && scopes.size() == 1) return call(in, builtin(in, "vars"_n), {&scope});

  // Each call updates one dict, which also keeps what exec() has put there.
  const Value* kept = is_function ? scope.attributes.find(".locals"_n) : nullptr;
  const Dict* dict =
      kept && kept->as<Dict>() && !kept->unknown() ? kept->as<Dict>() : in.heap.make<Dict>(in.types().dict);
  if (is_function) {
    in.heap.store(scope, ".locals"_n, dict);
    for (const Name name : scope.code->locals) {
      if (!scope.attributes.find(name)) erase_key(in, *dict, in.heap.make_str(name.text()));
    }
  }
  if (scope.code) copy_variables(in, scope, *dict);
  if (!scope.code) {
    for (const auto& [key, value] : entries_of(in, call(in, builtin(in, "vars"_n), {&scope})))
      insert(in, *dict, key, value);
  }
  if (is_function) copy_free_variables(in, scope, *dict);
  for (const Scope* inner : std::views::reverse(scopes) | std::views::drop(1)) copy_variables(in, *inner, *dict);
  return dict;
}

Value run_code(Context& in, const Code& code, Reading reading, Value globals, Value locals) {
  const auto as_user = in.stack.return_to_user();
  if (locals.is_none()) locals = globals.is_none() ? running_variables(in) : globals;
  const Scope* shown = globals.is_none() ? in.frame().module : scope_behind(globals);
  if (shown ? shown->kind != Kind::Module : !in.heap.class_of(globals)->derives_from(in.types().dict))
    reject_type(in, globals, "cannot serve as globals");

  std::vector<Loan> loans;
  const Module& module = shown ? *module_for_view(in, *Value(shown).as<Module>(), reading)
                               : module_for_dict(in, *globals.as<Dict>(), code, locals);
  if (!shown) loans.emplace_back(in, globals, module);
  const Scope* scope = &module;
  if (shown ? scope_behind(locals) != shown : locals.object() != globals.object()) {
    if (!locals.as<Dict>() && !(locals.as<Object>() && locals.object()->attributes.find("_owner"_n)))
      in.gaps.give_up("only a dict is modelled as the locals of eval() and exec()");
    scope = scope_for_locals(in, code, module);
    loans.emplace_back(in, locals, *scope);
  }

  Value result;
  const auto run = [&] {
    Frame frame{&module, scope};
    frame.at = &code.body;
    frame.control = in.frame().control;
    const auto entered = in.stack.enter(frame);
    const Unknown* cause = in.gaps.follow([&] {
      if (reading == Reading::Statements) return void(execute(in, code.body));
      result = reading == Reading::Expression ? evaluate(in, code.body) : value_of_annotation(in, code.body);
    });
    if (!cause) return Flow::Next;
    // The statement that called us does not show what the text mentions.
    in.effects.abandon(code.body, cause);
    result = cause;
    return Flow::Next;
  };
  Frame& caller = in.frame();
  const Deferred restore([&caller, outer = caller.result] { caller.result = outer; });
  run_then(in, run, false, [&](Flow flow, const Object* raised) {
    if (!code.locals.empty() || reading == Reading::Statements) {
      for (const Loan& loan : loans) loan.hand_back(code);
    }
    if (raised) throw Raise{raised};
    return flow;
  });
  return result;
}

}  // namespace shapeproof::python
