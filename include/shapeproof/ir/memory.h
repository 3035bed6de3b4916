// The tensor storage that a run holds over time, and where that peaks.
#pragma once

#include <array>

#include "shapeproof/ir/program.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::ir::memory {

enum class Phase : uint8_t { Forward, Backward, OptimizerStep, Validation };
enum class Kind : uint8_t { Weights, Gradients, OptimizerState, Activations, EarlierSteps, Other, Overhead };
constexpr size_t kKinds = 7;

std::string_view name_of(Phase phase);
std::string_view name_of(Kind kind);

/// A position in Trace::moments.
using Time = int32_t;
constexpr Time kNever = -1;

/// An operator has made its results, and nothing has been freed since.
struct Moment {
  OperationId operation;
  Phase phase;
  bool is_sure;  ///< Every run gets here, unless it fails first.
};

/// They are over the dims. A size that data decides counts at its least in the one, and at its greatest in the other.
struct Bytes {
  Expr least = 0;
  Expr most = 0;
};

/// One storage.
struct Block {
  Bytes bytes;
  Expr device;
  Kind kind = Kind::Other;
  Time birth = 0;
  Time sure_until = kNever;
  Time until = kNever;  ///< The best estimate.
};

/// A loop that keeps something of each iteration.
struct Growth {
  Site site;
  std::vector<size_t> blocks;  ///< What one iteration adds.
  Time measured_at;
  int64_t iterations;         ///< By then.
  std::optional<Expr> total;  ///< Nothing if data decides how many there are.
};

struct Trace {
  std::vector<Moment> moments;
  std::vector<Block> blocks;
  std::vector<Growth> growths;
  std::vector<Expr> gpus;  ///< The devices of its blocks that are.
  Expr cpu;
};

enum class Device : uint8_t { Cpu, Cuda };
enum class Measure : uint8_t { Bound, Estimate };

/// The bytes on one device at one moment.
struct Peak {
  Time time;
  Expr device;
  Expr bytes;
};

/// A few moments, of which one is the fullest at any size, or within a hundredth of it. None if the device is unused.
std::vector<Peak> peaks_of(const Trace& trace, const std::vector<Dim>& dims, Device device, Measure measure);
Expr highest(const std::vector<Peak>& peaks);
/// The first moment that exceeds a capacity, at the smallest sizes that were tried and do.
std::optional<Time> first_beyond(const Trace& trace, const std::vector<Dim>& dims, Device device, Measure measure,
                                 int64_t capacity);

using Usage = std::array<double, kKinds>;
double total(const Usage& usage);

/// The estimate at one size, on the fullest device of a kind.
struct Course {
  Expr device;
  std::vector<Usage> usages;  ///< For each moment.
  Time peak = 0;
};
Course course_at(const Trace& trace, const Point& point, Device device);

/// As in `1.5 GiB`.
std::string bytes_text(double bytes);

}  // namespace shapeproof::ir::memory
