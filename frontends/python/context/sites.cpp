// Where a run is, as its user would say: the line, the calls that led there, and the layer.
#include "call_stack.h"

namespace shapeproof::python {
namespace {

const Frame* first_of_user(const Frame* frame) {
  while (frame && frame->is_hidden()) frame = frame->caller;
  return frame;
}

bool is_forward(const Scope& scope) {
  return scope.code && scope.code->name == "forward"_n && scope.outer->is_class_body;
}

std::string function_of(const Scope* scope) {
  while (scope->code && scope->code->name.text().starts_with('<')) scope = scope->outer;
  if (!scope->code) return "";
  const std::string& function = scope->code->name.text();
  if (!scope->outer->is_class_body) return function;
  const std::string& owner = scope->outer->code->name.text();
  return function == "forward" || function == "__call__" ? owner : owner + "." + function;
}

/// The attributes that lead to the module whose `forward` was entered last.
std::string layer_of(const Frame* frame) {
  // Objects may hold each other.
  constexpr int kMaxDepth = 24;
  while (frame && !(is_forward(*frame->scope) && frame->self.as<Object>())) frame = frame->caller;
  std::string path;
  const Object* layer = frame ? frame->self.object() : nullptr;
  for (int depth = 0; layer && layer->holder; layer = layer->holder) {
    if (++depth > kMaxDepth) return "";
    path.insert(0, layer->held_as.text() + (path.empty() ? "" : "."));
  }
  return path;
}

ir::Site site_of(const Frame& frame) {
  const Source& source = *frame.module->source;
  const size_t line = frame.at ? frame.at->line : 1;
  const size_t column = frame.at ? frame.at->column + 1 : 1;
  const std::string place = source.path + ":" + std::to_string(line);
  if (const Frame* caller = frame.called_at ? nullptr : first_of_user(frame.caller))
    frame.called_at = std::make_shared<const ir::Site>(site_of(*caller));
  return {.node = place + ":" + std::to_string(column),
          .module = function_of(frame.scope),
          .source = place,
          .path = source.is_embedded ? "" : source.path,
          .line = line,
          .column = column,
          .is_installed = source.is_installed,
          .caller = frame.called_at};
}

/// Says when a failure happens, in the project's loops that are past their first iterations.
void add_iterations(const Frame* frame, std::vector<ir::Hint>& hints) {
  constexpr int64_t kEarly = 8;
  for (; frame; frame = frame->caller) {
    const Source& source = *frame->module->source;
    for (const LoopCount* loop = source.is_embedded || source.is_installed ? nullptr : frame->loop; loop;
         loop = loop->outer) {
      if (loop->done.is_constant() && loop->done.offset() < kEarly) continue;
      const std::string place = source.path + ":" + std::to_string(loop->statement->line);
      hints.push_back({{"this happens after {} iterations of the loop at {}", {loop->done.with_tags({}), place}}});
    }
  }
}

}  // namespace

ir::Site CallStack::site() const {
  ir::Site site = site_of(*first_of_user(top_));
  site.hints = hints_;
  add_iterations(top_, site.hints);
  site.layer = layer_of(top_);
  return site;
}

}  // namespace shapeproof::python
