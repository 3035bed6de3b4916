#include "progress.h"

#include <unistd.h>

#include <chrono>
#include <iostream>

#include "../report/printable.h"

namespace shapeproof {
namespace {

class ProgressLine {
 public:
  void operator()(const std::filesystem::path& source, size_t samples) {
    constexpr std::chrono::milliseconds kInterval{100};
    // A line that wraps cannot be written over.
    constexpr size_t kLongestSource = 50;
    const bool is_done = samples == 0;
    if (!is_done && Clock::now() - shown_at_ < kInterval) return;
    if (is_shown_) std::cerr << "\r\x1b[K";
    if (!is_done) std::cerr << "reading " << shortened(printable(source.native()), kLongestSource) << ": " << samples;
    is_shown_ = !is_done;
    shown_at_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point shown_at_;
  bool is_shown_ = false;
};

}  // namespace

std::shared_ptr<data::Scanner> scanner_with_progress() {
  data::Scanner::Options options;
  if (isatty(STDERR_FILENO)) options.progress = ProgressLine();
  return std::make_shared<data::Scanner>(std::move(options));
}

}  // namespace shapeproof
