#include "call_stack.h"

namespace shapeproof::python {

Frame& CallStack::users_frame() const {
  Frame* frame = top_;
  while (frame->is_modelled()) frame = frame->caller;
  return *frame;
}

Tags CallStack::control() const {
  Tags all;
  for (const Frame* frame = top_; frame; frame = frame->is_hidden() ? frame->caller : nullptr) all |= frame->control;
  return all;
}

bool CallStack::is_catching() const {
  const Frame* frame = top_;
  while (frame && (frame->handlers == 0 || frame->is_modelled())) frame = frame->caller;
  return frame != nullptr;
}

const Object* CallStack::handled() const {
  const Frame* frame = top_;
  while (frame && (!frame->handling || (frame != top_ && frame->is_modelled()))) frame = frame->caller;
  return frame ? frame->handling : nullptr;
}

bool CallStack::has_handlers() const {
  const Frame* frame = top_;
  while (frame && frame->handlers == 0) frame = frame->caller;
  return frame != nullptr;
}

}  // namespace shapeproof::python
