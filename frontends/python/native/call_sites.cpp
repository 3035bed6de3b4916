// What the user's code shows that it expects of the call that is under way. That decides what to assume of the world.
#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "host.h"

namespace shapeproof::python {
namespace {

/// Innermost first.
using Nesting = std::vector<const Node*>;

bool find_nesting(In in, const Node& node, const Node* inner, Nesting& found) {
  const auto holds_it = [&](const Node& kid) { return find_nesting(in, kid, inner, found); };
  in.budget.spend(node.kind == Syntax::Block ? 1 : 0);
  if (&node != inner && std::ranges::none_of(node.kids, holds_it)) return false;
  found.push_back(&node);
  return true;
}

const Frame& callers_frame(In in) {
  const Frame* frame = &in.frame();
  while (frame->is_hidden()) frame = frame->caller;
  return *frame;
}

/// The user's call, and all that is around it in its function.
Nesting nesting_of_call(In in) {
  const Frame& frame = callers_frame(in);
  Nesting found;
  find_nesting(in, frame.scope->code ? frame.scope->code->body : frame.module->source->body, frame.at, found);
  return found;
}

bool ends_the_run(const Node& arm) {
  if (arm.kind == Syntax::Block) return !arm.kids.empty() && ends_the_run(arm.kids.back());
  const Name callee = arm.kind == Syntax::Call ? arm[0].name : Name();
  return arm.kind == Syntax::Raise || callee == "exit"_n || callee == "quit"_n;
}

Value is_required(In in, Args /*none*/) {
  const Nesting nesting = nesting_of_call(in);
  bool is_negated = false;
  for (size_t at = 1; at < nesting.size(); ++at) {
    const Node& node = *nesting[at];
    const bool is_test = nesting[at - 1] == node.kids.data();
    if (node.kind == Syntax::Assert) return Cond(is_test && !is_negated);
    if (node.kind == Syntax::If) return Cond(is_test && ends_the_run(node[is_negated ? 1 : 2]));
    if (node.kind != Syntax::Not && node.kind != Syntax::And && node.kind != Syntax::Or) break;
    is_negated ^= node.kind == Syntax::Not;
  }
  return Cond(false);
}

Value has_handler_for(In in, Args args) {
  std::vector<Name> classes;
  for (const Value name : collect(in, args[0])) classes.emplace_back(bytes_of(in, name));
  const Nesting nesting = nesting_of_call(in);
  bool is_handled = false;
  for (size_t at = 1; at < nesting.size(); ++at) {
    if (nesting[at]->kind != Syntax::Try || nesting[at - 1] != nesting[at]->kids.data()) continue;
    for (const Node& handler : (*nesting[at])[1].kids) {
      if (ends_the_run(handler[2])) continue;
      for_each_mentioned_name(handler[1], [&](Name name) { is_handled |= std::ranges::count(classes, name) > 0; });
    }
  }
  return Cond(is_handled);
}

Value is_kept(In in, Args /*none*/) {
  const Nesting nesting = nesting_of_call(in);
  return Cond(nesting.size() < 2 || (nesting[1]->kind != Syntax::Attribute && nesting[1]->kind != Syntax::Call &&
                                     nesting[1]->kind != Syntax::Keyword && nesting[1]->kind != Syntax::Block));
}

Value unpacked_count(In in, Args /*none*/) {
  for (const Node* node : nesting_of_call(in)) {
    if (node->kind == Syntax::Call || node->kind == Syntax::Attribute || node->kind == Syntax::Subscript) continue;
    const Node* targets = node->kind == Syntax::Assign ? node->kids.data() : nullptr;
    const bool is_unpacked = targets && (targets->kind == Syntax::Tuple || targets->kind == Syntax::List) &&
                             std::ranges::count(targets->kids, Syntax::Star, &Node::kind) == 0;
    return is_unpacked ? Value(Expr(std::ssize(targets->kids))) : Value();
  }
  return {};
}

Value library_calls(In in, Args /*none*/) {
  std::vector<Value> names;
  for (const Frame* frame = &in.frame(); frame->is_hidden(); frame = frame->caller) {
    const Code* code = frame->scope->code;
    names.emplace_back(in.heap.make_str(frame->module->name + "." + (code ? code->name.text() : "")));
  }
  return in.heap.make_sequence(in.types().list, std::move(names));
}

constexpr auto kCallSitePrimitives = std::to_array<Primitive>({
    {"has_handler_for", 1, has_handler_for},
    {"is_kept", 0, is_kept},
    {"is_required", 0, is_required},
    {"library_calls", 0, library_calls},
    {"unpacked_count", 0, unpacked_count},
});

}  // namespace

std::span<const Primitive> call_site_primitives() { return kCallSitePrimitives; }

}  // namespace shapeproof::python
