#include "interpreter.h"

namespace shapeproof::python {

Interpreter::Flow Interpreter::run(const Node& statement) {
  Frame& frame = *frame_;
  const Deferred restore([&frame, outer = frame.control] { frame.control = outer; });
  if (statement.kind != Syntax::Block && !statement.is_missing()) frame.at = &statement;
  if (frame.is_library()) return dispatch(statement);

  Flow flow = Flow::Next;
  const size_t doubts_before = doubts_;
  Unknown* cause = follow([&] { flow = dispatch(statement); });
  const bool is_simple =
      statement.kind == Syntax::Call || (statement.kind == Syntax::Assign && statement[0].kind != Syntax::Name);
  if (cause || (is_simple && doubts_ != doubts_before)) forget_globals_if_exposed(statement);
  if (cause) {
    abandon(statement, cause);
    // If it may jump, we do not know whether what follows it runs either.
    if (may_jump(statement)) throw Unfollowed{cause};
  }
  return flow;
}

Interpreter::Flow Interpreter::dispatch(const Node& statement) {
  switch (statement.kind) {
    case Syntax::Missing:
    case Syntax::Global:
    case Syntax::Nonlocal: break;
    case Syntax::Block:
      for (const Node& inner : statement.kids) {
        if (const Flow flow = run(inner); flow != Flow::Next) return flow;
      }
      break;
    case Syntax::Assign: {
      const Value value = evaluate(statement.kids.back());
      for (size_t i = 0; i + 1 < statement.kids.size(); ++i) assign(statement[i], value);
      break;
    }
    case Syntax::Augment: augment(statement); break;
    case Syntax::Annotate: annotate(statement); break;
    case Syntax::Annotation: check_annotation(statement); break;
    case Syntax::Delete: remove(statement[0]); break;
    case Syntax::If: return run(statement[is_true(evaluate(statement[0])) ? 1 : 2]);
    case Syntax::While: return run_while(statement);
    case Syntax::For: return run_for(statement);
    case Syntax::Try: return run_try(statement);
    case Syntax::With: return run_with(statement);
    case Syntax::Import: run_import(statement); break;
    case Syntax::ImportFrom: run_import_from(statement); break;
    case Syntax::Return:
      frame_->result = evaluate(statement[0]);
      note_binding(statement, frame_->result);
      return Flow::Return;
    case Syntax::Break: return Flow::Break;
    case Syntax::Continue: return Flow::Continue;
    case Syntax::Assert: run_assert(statement); break;
    case Syntax::Raise: {
      if (statement[0].is_missing() && !frame_->handling) give_up("a bare `raise` outside its handler is not followed");
      const Value exception = statement[0].is_missing() ? frame_->handling : evaluate(statement[0]);
      frame_->at = &statement;
      raise(exception);
    }
    default: evaluate(statement);
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::run_while(const Node& loop) {
  while (is_true(evaluate(loop[0]))) {
    const Flow flow = run(loop[1]);
    if (flow == Flow::Break) return Flow::Next;
    if (flow == Flow::Return) return flow;
  }
  return run(loop[2]);
}

void Interpreter::note_binding(const Node& at, Value value, bool is_read) {
  const auto* tensor = value.as<Tensor>();
  if (!tensor || tensor->id == ir::kAbsent || frame_->is_library()) return;
  ir::Program& program = builder_.program();
  ir::Definition& definition = program.values[tensor->id];
  const bool is_name = at.kind == Syntax::Name;
  if (is_name && !is_read && definition.name.empty()) definition.name = at.name.text();
  const auto* known = std::get_if<ir::Tensor>(&definition.value);
  const Source& source = *frame_->module->source;
  if (!known || source.is_embedded || (is_read && source.is_installed)) return;
  const size_t end = is_name ? at.column + at.name.text().size() : 0;
  program.bindings.push_back({source.path, at.line, end, known->dims, known->type, at.column, is_read});
}

void Interpreter::assign(const Node& target, Value value) {
  switch (target.kind) {
    case Syntax::Name:
      note_binding(target, value);
      return scope_for(frame_->scope, target.name)->attributes.set(target.name, value);
    case Syntax::Attribute: return set_attribute(evaluate(target[0]), target.name, value);
    case Syntax::Subscript: {
      const Value container = evaluate(target[0]);
      const Value index = evaluate(target[1]);
      frame_->at = &target;
      return set_item(container, index, value);
    }
    case Syntax::Tuple:
    case Syntax::List: return unpack(target, value);
    default: give_up("this kind of assignment is not supported");
  }
}

void Interpreter::unpack(const Node& targets, Value value) {
  const auto star = std::ranges::find(targets.kids, Syntax::Star, &Node::kind);
  const bool has_star = star != targets.kids.end();
  const auto fixed = std::ssize(targets.kids) - (has_star ? 1 : 0);
  if (value.unknown()) {
    for (const Node& target : targets.kids)
      assign(target.kind == Syntax::Star ? target[0] : target, use(value.unknown()));
    return;
  }
  const std::vector<Value> values = collect(value);
  const auto spare = std::ssize(values) - fixed;
  if (spare < 0 || (spare > 0 && !has_star)) {
    Tags causes = value.tags();
    for (const Value& part : values) causes |= part.tags();
    fail("ValueError", "cannot unpack " + std::to_string(values.size()) + " values into " + std::to_string(fixed),
         causes);
  }
  auto next = values.begin();
  for (const Node& target : targets.kids) {
    if (target.kind == Syntax::Star) assign(target[0], make_sequence(types_.list, {next, next + spare}));
    target.kind == Syntax::Star ? void(next += spare) : assign(target, *next++);
  }
}

void Interpreter::augment(const Node& statement) {
  const Node& target = statement[0];
  const auto updated = [&](Value old) {
    const Value operand = evaluate(statement[1]);
    frame_->at = &statement;
    return binary(statement.op, old, operand, true);
  };
  if (target.kind != Syntax::Attribute && target.kind != Syntax::Subscript)
    return assign(target, updated(evaluate(target)));
  const Value owner = evaluate(target[0]);
  if (target.kind == Syntax::Attribute)
    return set_attribute(owner, target.name, updated(attribute(owner, target.name)));
  const Value index = evaluate(target[1]);
  set_item(owner, index, updated(item(owner, index)));
}

void Interpreter::remove(const Node& target) {
  if (target.kind == Syntax::Name) {
    if (!scope_for(frame_->scope, target.name)->attributes.erase(target.name))
      fail("NameError", "name '" + target.name.text() + "' is not defined");
  } else if (target.kind == Syntax::Attribute) {
    delete_attribute(evaluate(target[0]), target.name);
  } else if (target.kind == Syntax::Subscript) {
    const Value container = evaluate(target[0]);
    delete_item(container, evaluate(target[1]));
  } else {
    for (const Node& part : target.kids) remove(part);
  }
}

/// Annotations are stored as text. Dataclasses need their order.
void Interpreter::annotate(const Node& statement) {
  if (!frame_->scope->is_class_body) return;
  Namespace& members = frame_->scope->attributes;
  if (!members.find("__annotations__"_n)) members.set("__annotations__"_n, make<Dict>(types_.dict));
  set_item(*members.find("__annotations__"_n), make_str(statement.name.text()), make_str(statement.text));
}

}  // namespace shapeproof::python
