// What code that is passed over might have done to the run as a whole: ended it, or raised.
#include "interpreter.h"

namespace shapeproof::python {
namespace {

bool is_exit_name(Name name) { return name == "exit"_n || name == "quit"_n || name == "_exit"_n; }

/// Whether the argument of an exit is written as a message, or as a status other than 0.
bool is_failing_status(const Node& status) {
  constexpr int64_t kStatuses = 256;
  switch (status.kind) {
    case Syntax::Integer: return status.integer % kStatuses != 0;
    case Syntax::Unary: return status.op == Operator::Subtract && is_failing_status(status[0]);
    case Syntax::String:
    case Syntax::Joined: return true;
    case Syntax::Binary: return status[0].kind == Syntax::String;
    case Syntax::Call: return status[0].name == "format"_n;
    default: return false;
  }
}

}  // namespace

bool is_harmless_name(const std::string& path) {
  const auto is_in = [&](std::string_view prefix) { return path.starts_with(prefix); };
  constexpr auto kHarmless = std::to_array<std::string_view>({"os.path.",
                                                              "os.getcwd",
                                                              "os.getpid",
                                                              "os.getenv",
                                                              "os.environ.get",
                                                              "os.makedirs",
                                                              "os.cpu_count",
                                                              "sys.",
                                                              "typing.",
                                                              "logging.",
                                                              "Logger.",
                                                              "warnings.",
                                                              "cuda.",
                                                              "cudnn.",
                                                              "numpy.set_printoptions",
                                                              "numpy.seterr",
                                                              "torch.set_printoptions",
                                                              "torch.set_num_",
                                                              "torch.set_flush_denormal",
                                                              "torch.autograd.set_detect_anomaly",
                                                              "torch.multiprocessing"});
  return std::ranges::any_of(kHarmless, is_in) && !is_in("os.path.get") && !is_in("sys.exit");
}

bool is_loader_name(Name name) {
  return name == "import_module"_n || name == "__import__"_n || name == "exec_module"_n || name == "load_module"_n ||
         name == "walk_packages"_n;
}

/// What a name or a chain of attributes holds, as far as that shows without running anything. Otherwise None.
Value Interpreter::peek(Scope* scope, const Node& node) {
  const Value* found = node.kind == Syntax::Name ? find_variable(scope, node.name) : nullptr;
  if (node.kind != Syntax::Attribute) return found ? *found : Value();
  const Value owner = peek(scope, node[0]);
  if (owner.as<Unknown>()) return owner;
  // Inside a method that has not been called, `self` has no value yet.
  Object* holder = owner.object() || !scope->is_class_body ? owner.object() : scope;
  if (const Value* own = holder ? holder->attributes.find(node.name) : nullptr) return *own;
  Class* type = owner.as<Class>() ? owner.as<Class>() : class_of(owner);
  return type->is_library ? Value() : find_in_class(type, node.name).value_or(Value());
}

/// Whether it may end the run with a status of 0, itself or in a function of the project's that it calls.
bool Interpreter::may_exit(Scope* scope, const Node& node, std::set<const Code*>& seen) {
  spend(1);
  check_stack();
  const auto does_inside = [&](Value callee) {
    const auto* function = callee.as<Method>() ? callee.as<Method>()->function.as<Function>() : callee.as<Function>();
    return function && !function->module->source->is_embedded && !function->module->source->is_installed &&
           seen.insert(function->code).second && may_exit(function->closure, function->code->body, seen);
  };
  if (node.kind == Syntax::Raise && node[0].kind == Syntax::Name && node[0].name == "SystemExit"_n) return true;
  if (node.kind == Syntax::Call) {
    const Value callee = peek(scope, node[0]);
    const Name name = callee.as<Function>() ? callee.as<Function>()->code->name : node[0].name;
    const bool is_exit = (is_exit_name(name) && !is_users(callee)) || name == "SystemExit"_n;
    if ((is_exit && (node.kids.size() == 1 || !is_failing_status(node[1]))) || does_inside(callee)) return true;
    Class* type = callee.as<Class>() ? callee.as<Class>() : class_of(callee);
    for (const Name entry : callee.as<Class>() ? std::vector{"__init__"_n} : std::vector{"__call__"_n, "forward"_n}) {
      const std::optional<Value> method = type->is_library ? std::nullopt : find_in_class(type, entry);
      if (method && does_inside(*method)) return true;
    }
  }
  const bool runs_here = node.code && node.kind != Syntax::Function;
  return (runs_here && may_exit(scope, node.code->body, seen)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_exit(scope, kid, seen); });
}

/// A failure after the statement would not be certain, so none is looked for.
void Interpreter::stop_if_may_exit(const Node& statement, Unknown* cause) {
  std::set<const Code*> seen;
  if (frame_->module->source->is_installed || !may_exit(frame_->scope, statement, seen)) return;
  report_gap(cause);
  throw Halt{};
}

/// argparse is not modelled, but a parser's `error` and `exit` are known not to return.
void Interpreter::stop_if_parser_exits(const Node& call, Unknown* callee) {
  const Node& method = call[0];
  if (method.kind != Syntax::Attribute || (method.name != "error"_n && method.name != "exit"_n)) return;
  // A logger that was made from the arguments is unknown for the same reason.
  const bool is_logger = !method[0].name.is_empty() && method[0].name.text().find("log") != std::string::npos;
  if (is_logger || callee->reason.find("argparse") == std::string::npos) return;
  report_gap(callee);
  throw Halt{};
}

bool Interpreter::is_harmless_call(const Node& call) {
  const Node* root = call.kids.data();
  std::string path;
  for (; root->kind == Syntax::Attribute; root = root->kids.data()) path.insert(0, "." + root->name.text());
  const Value owner = peek(frame_->scope, *root);
  const bool says = root->name == "print"_n || root->name == "logging"_n || root->name == "warnings"_n ||
                    class_of(owner)->name == "Logger";
  const auto* module = owner.as<Module>();
  const bool converts = std::ranges::count(std::array{"float"_n, "int"_n, "max"_n, "min"_n, "str"_n}, root->name) > 0;
  return says || converts || owner.is_none() || (owner.as<Unknown>() && owner.unknown()->is_harmless) ||
         (module && module->source->is_library && is_harmless_name(module->name + path));
}

/// A module that the project's build makes is like a package that we lack.
bool Interpreter::may_import_raise(const Node& statement) {
  const std::string name = module_named(statement);
  if (name.empty()) return true;
  const auto is_built = [&](const std::string& module) {
    return sources_.exists(module) ? sources_.is_private_version(module)
                                   : sources_.absence_of(module) == Sources::Absence::Excused;
  };
  if (statement.integer == 0 && !sources_.is_projects(name)) return false;
  const auto is_built_member = [&](const Node& alias) { return is_built(name + "." + alias.text); };
  const bool has_members = statement.kind == Syntax::ImportFrom && !statement.kids.empty() && modules_.contains(name);
  return !is_built(name) && !(has_members && std::ranges::all_of(statement.kids, is_built_member));
}

/// Whether it has an import statement for a module of the project that has not run.
bool Interpreter::has_unrun_import(const Node& node) {
  if (node.kind != Syntax::Import && node.kind != Syntax::ImportFrom)
    return std::ranges::any_of(node.kids, [&](const Node& kid) { return has_unrun_import(kid); });
  const auto is_unrun = [&](const std::string& module) {
    return !modules_.contains(module) && sources_.is_projects(module) && sources_.exists(module) &&
           !sources_.is_private_version(module);
  };
  const std::string name = module_named(node);
  return is_unrun(name) ||
         std::ranges::any_of(node.kids, [&](const Node& alias) { return is_unrun(name + "." + alias.text); });
}

std::vector<Value> Interpreter::expose_to_import(Unknown* cause, const Module* only) {
  skipped_import_ = cause;
  std::vector<Value> exposed;
  for (const auto& [name, value] : modules_) {
    auto* module = value.as<Module>();
    if (!module || module->source->is_embedded || module->source->is_installed || name == "__main__") continue;
    if (only && module != only) continue;
    if (!module->source->folders.empty()) module->attributes.set("*"_n, cause);
    for (const auto& [member, held] : module->attributes.entries()) {
      if (!held.as<Module>()) exposed.push_back(held);
    }
  }
  return exposed;
}

/// False if it only defines names, says something, or uses what is harmless.
bool Interpreter::may_raise(const Node& node) {
  switch (node.kind) {
    case Syntax::Raise:
    case Syntax::Assert:
    case Syntax::Subscript:
    case Syntax::Delete: return true;
    case Syntax::Unsupported: return node.text != "async";
    case Syntax::Import:
    case Syntax::ImportFrom: return may_import_raise(node);
    case Syntax::Annotation: return false;
    case Syntax::Call:
      if (!is_harmless_call(node)) return true;
      break;
    default: break;
  }
  return (node.code && node.kind != Syntax::Function && may_raise(node.code->body)) ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return may_raise(kid); });
}

}  // namespace shapeproof::python
