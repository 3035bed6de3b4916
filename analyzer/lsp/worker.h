// Work in a forked copy of this process.
//
// The copy has the buffers as they were, so nothing is shared or locked. It can be stopped at any instruction, gives
// all its memory back, and takes nothing with it if it crashes. The server has no threads, which makes forking safe.
#pragma once

#include <functional>
#include <optional>

#include "../system/descriptor.h"

namespace shapeproof::lsp {

class Worker {
 public:
  /// The work returns a text without null characters. Throws std::system_error.
  explicit Worker(const std::function<std::string()>& work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Stops the work.
  ~Worker();

  struct Outcome {
    std::string result;
    std::string trouble;  ///< Why there is no result, if so.
  };

  /// To wait on.
  int descriptor() const { return output_.get(); }
  /// Call when the descriptor is ready. Nothing until the work is done or has failed.
  std::optional<Outcome> collect();

 private:
  pid_t process_ = 0;
  Descriptor output_;
  std::string received_;
};

}  // namespace shapeproof::lsp
