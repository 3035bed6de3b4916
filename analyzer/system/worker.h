// Work in a forked copy of this process.
//
// The copy has the buffers as they were, so nothing is shared or locked. It can be stopped at any instruction, gives
// all its memory back, and takes nothing with it if it crashes. Forking is safe only while there are no threads.
#pragma once

#include <functional>
#include <optional>

#include "descriptor.h"

namespace shapeproof {

class Worker {
 public:
  using Wording = std::string (*)(const std::exception&);

  /// The work returns a text without null characters. 0 seconds of CPU time are no limit. Throws std::system_error.
  Worker(const std::function<std::string()>& work, Wording cause_of, unsigned cpu_seconds = 0);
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
  unsigned cpu_seconds_;
  pid_t process_ = 0;
  Descriptor output_;
  std::string received_;
};

}  // namespace shapeproof
