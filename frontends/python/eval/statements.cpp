#include "statements.h"

#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../flow/effects.h"
#include "../imports/import_statements.h"
#include "annotations.h"
#include "assignments.h"
#include "expressions.h"
#include "handlers.h"
#include "loops.h"
#include "operators.h"

namespace shapeproof::python {
namespace {

void run_assert(Context& in, const Node& statement) {
  if (is_true(in, evaluate(in, statement[0]))) return;
  const Value message = statement[1].is_missing() ? in.heap.make_str("`" + statement.text + "` does not hold")
                                                  : evaluate(in, statement[1]);
  in.frame().at = &statement;
  in.exceptions.raise(in.exceptions.make("AssertionError"_n, message));
}

Flow dispatch(Context& in, const Node& statement) {
  switch (statement.kind) {
    case Syntax::Missing:
    case Syntax::Global:
    case Syntax::Nonlocal: break;
    case Syntax::Block:
      for (const Node& inner : statement.kids) {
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
    case Syntax::Annotation: check_annotation(in, statement); break;
    case Syntax::Delete: delete_target(in, statement[0]); break;
    case Syntax::If: return execute(in, statement[is_true(in, evaluate(in, statement[0])) ? 1 : 2]);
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
    case Syntax::Assert: run_assert(in, statement); break;
    case Syntax::Raise: {
      if (statement[0].is_missing() && !in.frame().handling)
        in.gaps.give_up("a bare `raise` outside its handler is not followed");
      const Value exception = statement[0].is_missing() ? in.frame().handling : evaluate(in, statement[0]);
      in.frame().at = &statement;
      in.exceptions.raise(exception);
    }
    default: evaluate(in, statement);
  }
  return Flow::Next;
}

}  // namespace

Flow execute(Context& in, const Node& statement) {
  Frame& frame = in.frame();
  const Deferred restore([&frame, outer = frame.control] { frame.control = outer; });
  if (statement.kind != Syntax::Block && !statement.is_missing()) frame.at = &statement;
  if (frame.is_modelled()) return dispatch(in, statement);

  Flow flow = Flow::Next;
  const size_t doubts_before = in.gaps.doubt_count();
  const Unknown* cause = in.gaps.follow([&] { flow = dispatch(in, statement); });
  const bool is_simple =
      statement.kind == Syntax::Call || (statement.kind == Syntax::Assign && statement[0].kind != Syntax::Name);
  if (cause || (is_simple && in.gaps.doubt_count() != doubts_before)) in.effects.forget_globals_if_exposed(statement);
  if (cause) {
    in.effects.abandon(statement, cause);
    // If it may jump, we do not know whether what follows it runs either.
    if (may_jump(statement)) throw Unfollowed{cause};
  }
  return flow;
}

}  // namespace shapeproof::python
