// What a file's top level defines and does, as far as its text shows.
#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "../imports/sources.h"
#include "shapeproof/frontends/pipeline.h"

namespace shapeproof::pipeline {
namespace {

using python::Node;
using python::Syntax;
using python::operator""_n;

/// The `def` or `class` of a statement, from inside its decorators.
const Node* defined_by(const Node& statement, Syntax kind) {
  if (statement.kind != Syntax::Assign) return nullptr;
  const Node* value = &statement.kids.back();
  while (value->kind == Syntax::Call && value->kids.size() == 2) value = &value->kids[1];
  return value->kind == kind ? value : nullptr;
}

std::vector<std::string> required_after_self(const python::Code& method) {
  using Kind = python::Parameter::Kind;
  std::vector<std::string> names;
  for (const python::Parameter& parameter : method.parameters) {
    const bool is_variadic = parameter.kind == Kind::Rest || parameter.kind == Kind::Keywords;
    if (&parameter != method.parameters.data() && !parameter.has_default && !is_variadic)
      names.push_back(parameter.name.text());
  }
  return names;
}

/// Null if the class does not define it.
const python::Code* method_of(const Node& definition, python::Name name) {
  for (const Node& member : std::views::reverse(definition.code->body.kids)) {
    const Node* method = defined_by(member, Syntax::Function);
    if (method && method->code->name == name) return method->code.get();
  }
  return nullptr;
}

/// The class that a statement defines, if that has a `forward`.
const Node* module_class_of(const Node& statement) {
  const Node* definition = defined_by(statement, Syntax::Class);
  return definition && method_of(*definition, "forward"_n) ? definition : nullptr;
}

class TopLevel {
 public:
  Activity activity_of(const Node& body) {
    const bool has_model = std::ranges::any_of(body.kids, module_class_of);
    for (const Node& statement : body.kids) {
      // Beside a model, a name that is made from a definition is a constant, such as a default config.
      counts_uses_ = !has_model || statement.kind != Syntax::Assign;
      visit(statement, false);
    }
    if (checks_) return Activity::Runs;
    if (!acts_) return defined_.empty() ? Activity::SetsUp : Activity::Defines;
    const auto is_own = [&](python::Name name) { return defined_.contains(name); };
    return defined_.empty() || std::ranges::any_of(used_, is_own) ? Activity::Runs : Activity::SetsUp;
  }

 private:
  using Names = std::unordered_set<python::Name, python::Name::Hash>;

  /// A name is used if it stands in something that acts, and not just in a table or an alias.
  void visit(const Node& node, bool is_acting) {
    constexpr std::array kActing{Syntax::Call, Syntax::For,   Syntax::While,
                                 Syntax::With, Syntax::Raise, Syntax::Unsupported};
    const auto add_to = [](Names& names) { return [&names](python::Name name) { names.insert(name); }; };
    if (defined_by(node, Syntax::Class) || defined_by(node, Syntax::Function))
      return python::for_each_bound_name(node, add_to(defined_));
    if (node.text == "shapeproof") python::for_each_bound_name(node, add_to(from_shapeproof_));
    checks_ |= node.kind == Syntax::Assert || (node.kind == Syntax::Name && from_shapeproof_.contains(node.name));
    // What is made of a definition, such as a table of them, is a way to it.
    if (node.kind == Syntax::Assign && mentions_own(node.kids.back()))
      python::for_each_bound_name(node, add_to(defined_));
    // An unsupported value, such as a complex number or an async function, mentions nothing that it could call.
    const bool is_constant = node.kind == Syntax::Unsupported && node.kids.size() <= 1;
    is_acting |= !is_constant && std::ranges::count(kActing, node.kind) > 0;
    acts_ |= is_acting;
    if (is_acting && counts_uses_ && node.kind == Syntax::Name) used_.insert(node.name);
    for (const Node& kid : node.kids) visit(kid, is_acting);
    if (node.kind == Syntax::Generator) visit(node.code->body, true);
  }

  bool mentions_own(const Node& value) const {
    bool found = false;
    python::for_each_mentioned_name(value, [&](python::Name name) { found |= defined_.contains(name); });
    return found;
  }

  Names defined_;
  Names from_shapeproof_;
  Names used_;
  bool counts_uses_ = true;
  bool acts_ = false;
  bool checks_ = false;
};

}  // namespace

Activity Script::activity() const { return TopLevel().activity_of(main_->body); }

std::vector<ModuleClass> module_classes_in(const Files& files, const std::filesystem::path& path) {
  python::Sources sources(files, {}, python::Sources::Start::Guessed);
  std::vector<ModuleClass> classes;
  for (const Node& statement : sources.read(path).body.kids) {
    const Node* definition = module_class_of(statement);
    if (!definition || definition->kids.empty()) continue;
    ModuleClass found{definition->code->name.text()};
    if (const python::Code* initializer = method_of(*definition, "__init__"_n))
      found.arguments = required_after_self(*initializer);
    found.inputs = required_after_self(*method_of(*definition, "forward"_n));
    python::for_each_mentioned_name(*definition, [&](python::Name name) { found.mentions.insert(name.text()); });
    // An autograd Function has a `forward` too.
    const bool is_function =
        std::ranges::any_of(definition->kids, [](const Node& base) { return base.name == "Function"_n; });
    if (!found.inputs.empty() && !is_function) classes.push_back(std::move(found));
  }
  return classes;
}

}  // namespace shapeproof::pipeline
