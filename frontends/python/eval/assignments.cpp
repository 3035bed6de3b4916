#include "assignments.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../context/variables.h"
#include "../flow/choices.h"
#include "annotations.h"
#include "attributes.h"
#include "expressions.h"
#include "iteration.h"
#include "operators.h"
#include "subscripts.h"

namespace shapeproof::python {
namespace {

void unpack(Context& in, const Node& targets, Value value) {
  const auto star = std::ranges::find(targets.kids, Syntax::Star, &Node::kind);
  const bool has_star = star != targets.kids.end();
  const auto fixed = std::ssize(targets.kids) - (has_star ? 1 : 0);
  if (value.unknown()) {
    for (const Node& target : targets.kids)
      assign(in, target.kind == Syntax::Star ? target[0] : target, in.gaps.use(value.unknown()));
    return;
  }
  const std::vector<Value> values = collect(in, value);
  const auto spare = std::ssize(values) - fixed;
  if (spare < 0 || (spare > 0 && !has_star)) {
    Tags causes = value.tags();
    for (const Value& part : values) causes |= part.tags();
    in.exceptions.fail("ValueError",
                       "cannot unpack " + std::to_string(values.size()) + " values into " + std::to_string(fixed),
                       causes);
  }
  auto next = values.begin();
  for (const Node& target : targets.kids) {
    if (target.kind == Syntax::Star)
      assign(in, target[0], in.heap.make_sequence(in.types().list, {next, next + spare}));
    target.kind == Syntax::Star ? void(next += spare) : assign(in, target, *next++);
  }
}

}  // namespace

void note_binding(Context& in, const Node& at, Value value, bool is_read) {
  const auto* tensor = value.as<Tensor>();
  if (!tensor || tensor->id == ir::kAbsent || in.frame().is_modelled()) return;
  ir::Program& program = in.builder.program();
  ir::Definition& definition = program.values[tensor->id];
  const bool is_name = at.kind == Syntax::Name;
  if (is_name && !is_read && definition.name.empty()) definition.name = at.name.text();
  const auto* known = std::get_if<ir::Tensor>(&definition.value);
  const Source& source = *in.frame().module->source;
  if (!known || source.is_embedded || (is_read && source.is_installed)) return;
  const size_t end = is_name ? at.column + at.name.text().size() : 0;
  program.bindings.push_back({source.path, at.line, end, known->dims, known->type, at.column, is_read});
}

void assign(Context& in, const Node& target, Value value) {
  switch (target.kind) {
    case Syntax::Name: note_binding(in, target, value); return set_variable(in, target.name, value);
    case Syntax::Attribute:
      return void(for_each_way(in, evaluate(in, target[0]), [&](Value owner) {
        set_attribute(in, owner, target.name, value);
        return Value();
      }));
    case Syntax::Subscript: {
      const Value container = evaluate(in, target[0]);
      const Value index = evaluate(in, target[1]);
      in.frame().at = &target;
      return void(on_each_way(in, container, index, [&](Value owner, Value key) {
        set_item(in, owner, key, value);
        return Value();
      }));
    }
    case Syntax::Tuple:
    case Syntax::List:
      return void(for_each_way(in, value, [&](Value items) {
        unpack(in, target, items);
        return Value();
      }));
    default: in.gaps.give_up("this kind of assignment is not supported");
  }
}

void augment(Context& in, const Node& statement) {
  const Node& target = statement[0];
  const auto updated = [&](Value old) {
    const Value operand = evaluate(in, statement[1]);
    in.frame().at = &statement;
    return on_each_way(in, narrowed(in, old), operand,
                       [&](Value a, Value b) { return binary(in, statement.op, a, b, true); });
  };
  if (target.kind != Syntax::Attribute && target.kind != Syntax::Subscript)
    return assign(in, target, updated(evaluate(in, target)));
  const Value owner = evaluate(in, target[0]);
  if (target.kind == Syntax::Attribute)
    return set_attribute(in, owner, target.name, updated(get_attribute(in, owner, target.name)));
  const Value index = evaluate(in, target[1]);
  set_item(in, owner, index, updated(get_item(in, owner, index)));
}

void delete_target(Context& in, const Node& target) {
  if (target.kind == Syntax::Name) {
    if (!in.heap.erase(*scope_for(in.frame().scope, target.name), target.name))
      in.exceptions.fail("NameError", "name '" + target.name.text() + "' is not defined");
  } else if (target.kind == Syntax::Attribute) {
    delete_attribute(in, evaluate(in, target[0]), target.name);
  } else if (target.kind == Syntax::Subscript) {
    const Value container = evaluate(in, target[0]);
    delete_item(in, container, evaluate(in, target[1]));
  } else {
    for (const Node& part : target.kids) delete_target(in, part);
  }
}

void annotate(Context& in, const Node& statement) {
  if (statement.kids.empty()) return;
  const Value annotation = evaluate_annotation(in, statement[0]);
  const Scope& scope = *in.frame().scope;
  if (!scope.attributes.find("__annotations__"_n))
    in.heap.store(scope, "__annotations__"_n, in.heap.make<Dict>(in.types().dict));
  set_item(in, *scope.attributes.find("__annotations__"_n), in.heap.make_str(statement.name.text()), annotation);
}

}  // namespace shapeproof::python
