#include "statements.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/branches.h"
#include "../flow/effects.h"
#include "../flow/generators.h"
#include "../imports/import_statements.h"
#include "../imports/sources.h"
#include "annotations.h"
#include "assignments.h"
#include "attributes.h"
#include "calls.h"
#include "expressions.h"
#include "handlers.h"
#include "loops.h"
#include "shapeproof/frontends/ledger.h"
#include "yields.h"

namespace shapeproof::python {
namespace {

Flow run_assert(Context& in, const Node& statement) {
  const auto fail = [&]() -> Flow {
    const Value error =
        statement[1].is_missing()
            ? in.exceptions.make("AssertionError"_n, in.heap.make_str("`" + statement.text + "` does not hold"))
            : call(in, builtin(in, "AssertionError"_n), {evaluate(in, statement[1])});
    in.frame().at = &statement;
    in.exceptions.raise(error);
  };
  return either(in, test(in, statement[0]), [] { return Flow::Next; }, fail, OnSizes::MayFork);
}

[[noreturn]] void run_raise(Context& in, const Node& statement) {
  if (statement[0].is_missing() && !in.stack.handled())
    in.gaps.give_up("a bare `raise` outside any handler is not followed");
  Value exception = statement[0].is_missing() ? in.stack.handled() : evaluate(in, statement[0]);
  if (statement.kids.size() > 1)
    exception = call(in, builtin(in, "_caused"_n), {exception, evaluate(in, statement[1])});
  in.frame().at = &statement;
  in.exceptions.raise(exception);
}

Flow run_if(Context& in, const Node& statement) {
  if (const std::optional<size_t> arm = in.frame().take_turn()) return execute(in, statement[*arm]);
  const auto arm = [&](size_t kid) {
    return [&in, &statement, kid] {
      const Flow flow = execute(in, statement[kid]);
      in.frame().at = &statement;
      return flow;
    };
  };
  return either(in, test(in, statement[0]), arm(1), arm(2), OnSizes::MayFork);
}

Flow dispatch(Context& in, const Node& statement) {
  switch (statement.kind) {
    case Syntax::Missing:
    case Syntax::Global:
    case Syntax::Nonlocal: break;
    case Syntax::Block:
      for (const Node& inner : std::span(statement.kids).subspan(in.frame().take_turn().value_or(0))) {
        if (const Flow flow = execute(in, inner); flow != Flow::Next) return flow;
      }
      break;
    case Syntax::Assign: {
      const Value value = evaluate(in, statement.kids.back());
      for (size_t i = 0; i + 1 < statement.kids.size(); ++i) assign(in, statement[i], value);
      break;
    }
    case Syntax::Augment: augment(in, statement); break;
    case Syntax::Annotate: annotate(in, statement); break;
    case Syntax::Annotation: evaluate_annotation(in, statement); break;
    case Syntax::Delete: delete_target(in, statement[0]); break;
    case Syntax::If: return run_if(in, statement);
    case Syntax::While: return run_while(in, statement);
    case Syntax::For: return run_for(in, statement);
    case Syntax::Try: return run_try(in, statement);
    case Syntax::With: return run_with(in, statement);
    case Syntax::Import: run_import(in, statement); break;
    case Syntax::ImportFrom: run_import_from(in, statement); break;
    case Syntax::Return:
      in.frame().result = evaluate(in, statement[0]);
      note_binding(in, statement, in.frame().result);
      return Flow::Return;
    case Syntax::Break: return Flow::Break;
    case Syntax::Continue: return Flow::Continue;
    case Syntax::Assert: return run_assert(in, statement);
    case Syntax::Raise: run_raise(in, statement);
    default: evaluate(in, statement);
  }
  return Flow::Next;
}

Flow stop_or_dispatch(Context& in, const Node& statement) {
  const Node* yield = in.frame().generator ? yield_of(statement) : nullptr;
  return yield ? run_yield(in, statement, *yield, [&] { return dispatch(in, statement); }) : dispatch(in, statement);
}

size_t last_line_of(const Node& node) {
  size_t line = node.line;
  for (const Node& kid : node.kids) line = std::max(line, last_line_of(kid));
  return line;
}

void note_skipped(Context& in, const Node& statement) {
  const Source& source = *in.frame().module->source;
  const bool is_compound = statement.kind >= Syntax::If && statement.kind <= Syntax::With;
  if (is_compound && !source.is_embedded && !source.is_installed && !in.builder.is_trial())
    in.ledger.skipped.insert({source.path, statement.line, last_line_of(statement)});
}

}  // namespace

Flow execute(Context& in, const Node& statement) {
  Frame& frame = in.frame();
  const Deferred restore([&frame, outer = frame.control] { frame.control = outer; });
  if (statement.kind != Syntax::Block && !statement.is_missing()) {
    frame.at = &statement;
    in.sources.note_run(*frame.module->source, statement);
  }
  if (frame.gives_up_whole()) return stop_or_dispatch(in, statement);

  Flow flow = Flow::Next;
  const size_t doubts_before = in.gaps.doubt_count();
  const Unknown* cause = in.gaps.follow([&] { flow = stop_or_dispatch(in, statement); });
  const bool is_simple =
      statement.kind == Syntax::Call || (statement.kind == Syntax::Assign && statement[0].kind != Syntax::Name);
  if (cause || (is_simple && in.gaps.doubt_count() != doubts_before)) in.effects.forget_globals_if_exposed(statement);
  if (cause) {
    note_skipped(in, statement);
    in.effects.abandon(statement, cause);
    // If it may jump, we do not know whether what follows it runs either.
    if (may_jump(statement)) throw Unfollowed{cause};
  }
  return flow;
}

}  // namespace shapeproof::python
