#pragma once

#include <ucontext.h>

#include <array>
#include <exception>
#include <functional>
#include <memory>

namespace shapeproof::python {

/// A function on a stack of its own, which lets a generator stop in the middle of a recursive walk.
/// It must not suspend inside a C++ catch block, since the runtime keeps one list of those for each thread.
class Coroutine {
 public:
  static constexpr size_t kStackSize = size_t{512} << 10;
  using Stack = std::array<char, kStackSize>;

  explicit Coroutine(std::function<void()> body);
  /// Unwinds a suspended body.
  ~Coroutine();
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;

  /// Runs to the next suspend(). False once the body has ended. Its exceptions come out here.
  bool resume();
  void suspend();
  bool is_running() const { return is_running_; }
  /// The lowest address that the body may use.
  const char* stack_end() const { return stack_ ? stack_->data() : nullptr; }

 private:
  static void enter();
  void switch_in();
  void release_stack();

  std::function<void()> body_;
  std::unique_ptr<Stack> stack_;
  ucontext_t inside_{};
  ucontext_t outside_{};
  const void* outer_stack_ = nullptr;  // known only under AddressSanitizer
  size_t outer_stack_size_ = 0;
  std::exception_ptr failure_;
  bool has_started_ = false;
  bool has_ended_ = false;
  bool is_running_ = false;
  bool is_cancelled_ = false;
};

}  // namespace shapeproof::python
