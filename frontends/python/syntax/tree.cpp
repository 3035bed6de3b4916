#include "tree.h"

#include <mutex>
#include <unordered_set>

namespace shapeproof::python {
namespace {

constexpr auto kOperators = std::to_array<OperatorSpelling>({
    {"+", "add"}, {"-", "sub"},  {"*", "mul"},     {"@", "matmul"},  {"/", "truediv"}, {"//", "floordiv"},
    {"%", "mod"}, {"**", "pow"}, {"<<", "lshift"}, {">>", "rshift"}, {"&", "and"},     {"|", "or"},
    {"^", "xor"}, {"<", "lt"},   {"<=", "le"},     {">", "gt"},      {">=", "ge"},     {"==", "eq"},
    {"!=", "ne"}, {"in", ""},    {"not in", ""},   {"is", ""},       {"is not", ""},   {"~", "invert"},
});

struct TextHash : std::hash<std::string_view> {
  using is_transparent = void;
};

void for_each_target(const Node& target, const NameVisitor& visit) {
  if (target.kind == Syntax::Name) return visit(target.name);
  if (target.kind != Syntax::Tuple && target.kind != Syntax::List && target.kind != Syntax::Star) return;
  for (const Node& part : target.kids) for_each_target(part, visit);
}

void survey(const Node& node, Code& code) {
  if (node.kind == Syntax::Global) code.globals.push_back(node.name);
  if (node.kind == Syntax::Nonlocal) code.nonlocals.push_back(node.name);
  code.is_generator |= node.kind == Syntax::Yield || node.kind == Syntax::YieldFrom;
  code.has_inner_code |= node.code != nullptr;
  for (const Node& kid : node.kids) survey(kid, code);
}

bool jumps(const Node& node, bool is_in_loop) {
  switch (node.kind) {
    case Syntax::Return:
    case Syntax::Yield:
    case Syntax::YieldFrom: return true;
    case Syntax::Break:
    case Syntax::Continue: return !is_in_loop;
    default: break;
  }
  const bool is_loop = node.kind == Syntax::For || node.kind == Syntax::While;
  // A loop's last kid is its `else`, from which `break` leaves the next loop out.
  return std::ranges::any_of(
      node.kids, [&](const Node& kid) { return jumps(kid, is_in_loop || (is_loop && &kid != &node.kids.back())); });
}

}  // namespace

Name::Name(std::string_view text) {
  static std::mutex mutex;
  static std::unordered_set<std::string, TextHash, std::equal_to<>> pool;
  const std::scoped_lock lock(mutex);
  const auto found = pool.find(text);
  text_ = found != pool.end() ? &*found : &*pool.emplace(text).first;
}

Name mangled(std::string_view name, std::string_view class_name) {
  if (!name.starts_with("__") || name.ends_with("__")) return Name(name);
  const size_t stem = class_name.find_first_not_of('_');
  if (stem == std::string_view::npos) return Name(name);
  return Name("_" + std::string(class_name.substr(stem)) + std::string(name));
}

OperatorSpelling spelling_of(Operator op) { return kOperators.at(static_cast<size_t>(op)); }

Operator operator_spelled(std::string_view symbol) {
  return static_cast<Operator>(std::ranges::find(kOperators, symbol, &OperatorSpelling::symbol) - kOperators.begin());
}

void for_each_bound_name(const Node& node, const NameVisitor& visit) {
  switch (node.kind) {
    case Syntax::Assign:
      for (size_t i = 0; i + 1 < node.kids.size(); ++i) for_each_target(node[i], visit);
      break;
    case Syntax::Unsupported:
    case Syntax::Delete:
      // What an unsupported statement binds is listed as a Tuple, apart from what it only mentions.
      for (const Node& target : node.kids) {
        if (node.kind == Syntax::Delete || target.kind == Syntax::Tuple) for_each_target(target, visit);
      }
      break;
    case Syntax::Augment:
    case Syntax::Walrus:
    case Syntax::For:
    case Syntax::Handler:
    case Syntax::With: for_each_target(node[0], visit); break;
    case Syntax::Annotate:
    case Syntax::Alias: visit(node.name); break;
    default: break;
  }
  for (const Node& kid : node.kids) for_each_bound_name(kid, visit);
}

void for_each_mentioned_name(const Node& node, const NameVisitor& visit) {
  if (node.kind == Syntax::Annotation) return;
  if (node.kind == Syntax::Name) visit(node.name);
  if (node.code) for_each_mentioned_name(node.code->body, visit);
  for (const Node& kid : node.kids) for_each_mentioned_name(kid, visit);
}

bool may_jump(const Node& node) { return jumps(node, false); }

std::shared_ptr<const Code> make_code(Name name, std::vector<Parameter> parameters, Node body) {
  auto code = std::make_shared<Code>(name, std::move(parameters), std::move(body));
  survey(code->body, *code);
  std::unordered_set<Name, Name::Hash> placed(code->globals.begin(), code->globals.end());
  placed.insert(code->nonlocals.begin(), code->nonlocals.end());
  const auto add_local = [&](Name local) {
    if (placed.insert(local).second) code->locals.push_back(local);
  };
  for (const Parameter& parameter : code->parameters) add_local(parameter.name);
  for_each_bound_name(code->body, add_local);
  return code;
}

}  // namespace shapeproof::python
