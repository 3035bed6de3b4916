#include "coroutine.h"

#include <memory>
#include <utility>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace shapeproof::python {
namespace {

struct Cancelled {};

// Most generators are short-lived, and a used stack is far cheaper than fresh pages.
thread_local std::vector<std::unique_ptr<Coroutine::Stack>> spare_stacks;
// makecontext cannot pass a pointer.
thread_local Coroutine* starting = nullptr;

// AddressSanitizer must be told of each change of stack, or it takes what an exception leaves behind for an overflow.
// ThreadSanitizer need not be, since a coroutine stays on its thread.
#ifdef __SANITIZE_ADDRESS__
constexpr auto* begin_switch = __sanitizer_start_switch_fiber;
constexpr auto* end_switch = __sanitizer_finish_switch_fiber;
#else
void begin_switch(void** /*saved*/, const void* /*next_stack*/, size_t /*size*/) {}
void end_switch(void* /*saved*/, const void** /*last_stack*/, size_t* /*size*/) {}
#endif

}  // namespace

Coroutine::Coroutine(std::function<void()> body) : body_(std::move(body)) {
  if (spare_stacks.empty()) spare_stacks.push_back(std::make_unique_for_overwrite<Stack>());
  stack_ = std::move(spare_stacks.back());
  spare_stacks.pop_back();
}

Coroutine::~Coroutine() {
  is_cancelled_ = true;
  if (has_started_ && stack_) switch_in();
  release_stack();
}

void Coroutine::release_stack() {
  constexpr size_t kMaxSpareStacks = 64;
  if (stack_ && spare_stacks.size() < kMaxSpareStacks) spare_stacks.push_back(std::move(stack_));
  stack_.reset();
}

void Coroutine::switch_in() {
  void* saved = nullptr;
  begin_switch(&saved, stack_->data(), kStackSize);
  swapcontext(&outside_, &inside_);
  end_switch(saved, nullptr, nullptr);
}

void Coroutine::enter() {
  Coroutine& self = *starting;
  end_switch(nullptr, &self.outer_stack_, &self.outer_stack_size_);
  try {
    self.body_();
  } catch (...) {
    self.failure_ = std::current_exception();
  }
  self.has_ended_ = true;
  begin_switch(nullptr, self.outer_stack_, self.outer_stack_size_);
}

bool Coroutine::resume() {
  if (has_ended_) return false;
  if (!std::exchange(has_started_, true)) {
    getcontext(&inside_);
    inside_.uc_stack = {.ss_sp = stack_->data(), .ss_flags = 0, .ss_size = kStackSize};
    inside_.uc_link = &outside_;
    makecontext(&inside_, enter, 0);
    starting = this;
  }
  is_running_ = true;
  switch_in();
  is_running_ = false;
  if (has_ended_) release_stack();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return !has_ended_;
}

void Coroutine::suspend() {
  void* saved = nullptr;
  begin_switch(&saved, outer_stack_, outer_stack_size_);
  swapcontext(&inside_, &outside_);
  end_switch(saved, &outer_stack_, &outer_stack_size_);
  if (is_cancelled_) throw Cancelled{};
}

}  // namespace shapeproof::python
