// The calls that are under way, and so the place where the run is.
#pragma once

#include <span>

#include "../heap/objects.h"
#include "deferred.h"

namespace shapeproof::python {

/// A loop that is under way.
struct LoopCount {
  const Node* statement;
  const LoopCount* outer;
  Expr done = 0;  ///< Iterations.
};

/// How a generator goes on.
struct Resumption {
  std::span<const size_t> route{};  ///< The kid to take at each statement on the way down to where it stopped.
  Value sent{};
  const Object* thrown = nullptr;
};

struct Frame {
  const Module* module;
  const Scope* scope;
  Frame* caller = nullptr;
  const Node* at = nullptr;
  Value self{};  ///< The first argument, for `super()`.
  Value result{};
  Tags control{};    ///< Of the conditions that led here.
  int handlers = 0;  ///< The enclosing statements that may catch an exception.
  const Object* handling = nullptr;
  const Sequence* collected = nullptr;  ///< Where a comprehension puts what it yields.
  const LoopCount* loop = nullptr;      ///< The innermost.
  const Iterator* generator = nullptr;
  std::optional<Resumption> resumption{};
  std::optional<Value> sent{};                          ///< What the `yield` of the running statement gives.
  mutable std::shared_ptr<const ir::Site> called_at{};  ///< Once site() has worked it out.

  /// While a generator walks down to where it stopped: the kid of the present statement that holds that place.
  std::optional<size_t> take_turn() {
    if (!resumption) return std::nullopt;
    return std::exchange(resumption->route, resumption->route.subspan(1)).front();
  }
  bool is_modelled() const { return module->source->is_modelled; }
  bool is_hidden() const { return module->source->is_hidden(); }
  /// Otherwise a statement that is not followed forgets what it touches, and the next one runs.
  bool gives_up_whole() const { return is_modelled() || (is_hidden() && scope->code && !scope->is_class_body); }
};

class CallStack {
 public:
  Frame& top() const { return *top_; }
  /// The innermost frame that is not in a model.
  Frame& users_frame() const;

  /// Makes a frame the top one while the result lives.
  [[nodiscard]] auto enter(Frame& frame) {
    frame.caller = std::exchange(top_, &frame);
    frame.called_at = nullptr;
    return Deferred([this, &frame] { top_ = frame.caller; });
  }
  /// Hides the models' frames above the user's while the result lives.
  [[nodiscard]] auto return_to_user() {
    Frame& user = users_frame();
    const Tags outer = std::exchange(user.control, control());
    return Deferred([this, &user, outer, hidden = std::exchange(top_, &user)] {
      top_ = hidden;
      user.control = outer;
    });
  }

  /// The scope around all others. Null until it is imported.
  const Module* builtins() const { return builtins_; }
  void set_builtins(const Module& module) { builtins_ = &module; }

  /// The tags of the conditions that led here.
  Tags control() const;
  /// Whether the user's code may catch an exception that is raised now.
  bool is_catching() const;
  /// Whether any code may.
  bool has_handlers() const;
  /// The exception whose handler is running, or null. The models' handlers do not count for the code that they call.
  const Object* handled() const;
  /// Counts the decisions on something symbolic.
  size_t symbolic_decisions() const { return symbolic_decisions_; }
  void count_symbolic_decision() { ++symbolic_decisions_; }
  /// The place in the user's code that is running.
  ir::Site site() const;

  /// A hint goes with every site, until the `with` statement that added it ends.
  void add_hint(ir::Hint hint) { hints_.push_back(std::move(hint)); }
  /// Drops the hints that are added while the result lives.
  [[nodiscard]] auto scope_hints() {
    return Deferred([this, count = hints_.size()] { hints_.resize(std::min(count, hints_.size())); });
  }
  /// Sets the present hints aside while the result lives.
  [[nodiscard]] auto suspend_hints() {
    return Deferred([this, hints = std::exchange(hints_, {})] { hints_ = hints; });
  }

 private:
  Frame* top_ = nullptr;
  const Module* builtins_ = nullptr;
  std::vector<ir::Hint> hints_;
  size_t symbolic_decisions_ = 0;
};

}  // namespace shapeproof::python
