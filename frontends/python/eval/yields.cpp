#include "yields.h"

#include "../context/exceptions.h"
#include "../flow/choices.h"
#include "../flow/generators.h"
#include "expressions.h"
#include "iteration.h"

namespace shapeproof::python {

Flow run_yield(Context& in, const Node& statement, const Node& yield, const std::function<Flow()>& finish) {
  Frame& frame = in.frame();
  const std::optional<Resumption> resumed = std::exchange(frame.resumption, std::nullopt);
  const auto finish_with = [&](Value value) {
    frame.sent = value;
    return finish();
  };
  if (yield.kind == Syntax::Yield) {
    if (!resumed) return in.generators.suspend(statement, evaluate(in, yield[0]));
    if (resumed->thrown) in.exceptions.raise(resumed->thrown);
    return finish_with(resumed->sent);
  }

  const Value inner = resumed ? in.generators.kept(statement) : iterate(in, evaluate(in, yield[0]));
  if (!resumed) in.generators.keep(statement, inner);
  const Iterator* generator = Generators::is_generator(inner) && !inner.unknown() ? inner.as<Iterator>() : nullptr;
  const auto [route, sent, thrown] = resumed.value_or(Resumption{});
  if (thrown && !generator) in.exceptions.raise(thrown);
  const Value item = generator ? in.generators.resume(*generator, sent, thrown) : advance(in, inner);
  return either(
      in, has_item(in, item), [&] { return in.generators.suspend(statement, narrowed(in, item)); },
      [&] { return finish_with(generator ? narrowed(in, Generators::result_of(*generator)) : Value()); });
}

}  // namespace shapeproof::python
