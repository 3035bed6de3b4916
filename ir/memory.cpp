// A run has thousands of moments. They are compared at a grid of sizes, and only the fullest become formulas.
#include "shapeproof/ir/memory.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>
#include <ranges>
#include <unordered_map>

namespace shapeproof::ir::memory {
namespace {

constexpr size_t kMaxPoints = 256;
constexpr double kCloseEnough = 0.99;
// On CUDA: the context with the libraries' kernels, the workspaces of cuBLAS, and what the allocator rounds up.
constexpr int64_t kContextBytes = int64_t{512} << 20;
constexpr int64_t kBytesForEachWasted = 32;

std::vector<Expr> devices_of(const Trace& trace, Device device) {
  return device == Device::Cuda ? trace.gpus : std::vector{trace.cpu};
}

Expr bytes_of(const Block& block, Measure measure) {
  return measure == Measure::Bound ? block.bytes.least : block.bytes.most;
}
Time end_of(const Block& block, Measure measure) { return measure == Measure::Bound ? block.sure_until : block.until; }

bool has_overhead(Device device, Measure measure) { return device == Device::Cuda && measure == Measure::Estimate; }
double overhead_on(double bytes) { return kContextBytes + bytes / kBytesForEachWasted; }

/// Evaluates each of the few different sizes once.
class Sizes {
 public:
  explicit Sizes(const Point& point) : point_(point) {}

  double of(Expr bytes) {
    const auto [known, is_new] = values_.try_emplace(bytes.node());
    try {
      if (is_new) known->second = static_cast<double>(evaluate(Expr(bytes.node(), 0), point_));
    } catch (const Overflow&) {
      known->second = 1e30;
    }
    return std::max(known->second + static_cast<double>(bytes.offset()), 0.0);
  }

 private:
  const Point& point_;
  std::unordered_map<const Node*, double> values_;
};

/// For each moment. One that is not sure counts for no bound.
std::vector<double> totals_at(const Trace& trace, const Point& point, Expr device, Measure measure) {
  std::vector<double> totals(trace.moments.size() + 1);
  Sizes sizes(point);
  for (const Block& block : trace.blocks) {
    if (!block.device.is(device) || end_of(block, measure) < block.birth) continue;
    const double bytes = sizes.of(bytes_of(block, measure));
    totals[block.birth] += bytes;
    totals[end_of(block, measure) + 1] -= bytes;
  }
  totals.pop_back();
  std::partial_sum(totals.begin(), totals.end(), totals.begin());
  for (size_t time = 0; time < totals.size() && measure == Measure::Bound; ++time)
    totals[time] = trace.moments[time].is_sure ? totals[time] : 0;
  return totals;
}

/// Evenly spaced in their logarithms, and the smallest first.
std::vector<Point> grid_for(const Trace& trace, const std::vector<Dim>& dims) {
  constexpr double kLargest = 1 << 16;
  constexpr double kMostSteps = 16;
  std::vector<Symbol> free;
  for (const Dim& dim : dims) {
    const auto has_it = [&](const Block& block) { return mentions(block.bytes.most, dim.symbol); };
    if (dim.symbol.lo() < dim.symbol.hi() && std::ranges::any_of(trace.blocks, has_it)) free.push_back(dim.symbol);
  }
  const int steps = static_cast<int>(
      std::clamp(std::pow(kMaxPoints, 1.0 / static_cast<double>(std::max<size_t>(free.size(), 1))), 2.0, kMostSteps));
  std::vector<Point> grid(1);
  for (const Symbol symbol : free) {
    const auto lo = static_cast<double>(std::max<int64_t>(symbol.lo(), 1));
    const double hi = std::min(static_cast<double>(symbol.hi()), lo * kLargest);
    std::vector<Point> wider;
    for (int step = 0; step < steps && (step == 0 || wider.size() < kMaxPoints); ++step) {
      for (Point point : grid) {
        point[symbol] =
            std::clamp<int64_t>(std::llround(lo * std::pow(hi / lo, step / (steps - 1.0))), symbol.lo(), symbol.hi());
        wider.push_back(std::move(point));
      }
    }
    grid = std::move(wider);
  }
  return grid;
}

Expr formula_at(const Trace& trace, Time time, Expr device, Measure measure) {
  std::map<const Node*, int64_t> counts;
  std::vector<const Node*> order;
  Expr sum = 0;
  for (const Block& block : trace.blocks) {
    if (!block.device.is(device) || time < block.birth || time > end_of(block, measure)) continue;
    const Expr bytes = bytes_of(block, measure);
    sum = (sum + bytes.offset()).also_from(bytes.tags());
    if (bytes.node() && counts[bytes.node()]++ == 0) order.push_back(bytes.node());
  }
  for (const Node* node : order) sum = sum + Expr(node, 0) * counts[node];
  return sum;
}

}  // namespace

std::string_view name_of(Phase phase) {
  return std::array{"forward pass", "backward pass", "optimizer step", "validation"}.at(static_cast<size_t>(phase));
}

std::string_view name_of(Kind kind) {
  return std::array{"weights",       "gradients",    "optimizer state", "saved activations", "kept from earlier steps",
                    "other tensors", "CUDA overhead"}
      .at(static_cast<size_t>(kind));
}

std::vector<Peak> peaks_of(const Trace& trace, const std::vector<Dim>& dims, Device device, Measure measure) {
  std::vector<Peak> peaks;
  const std::vector<Point> grid = grid_for(trace, dims);
  for (const Expr one : devices_of(trace, device)) {
    std::vector<Time> times;
    for (const Point& point : std::views::reverse(grid)) {
      const std::vector<double> totals = totals_at(trace, point, one, measure);
      const auto fullest = std::ranges::max_element(totals);
      if (fullest == totals.end() || *fullest <= 0) continue;
      if (std::ranges::none_of(times, [&](Time time) { return totals[time] >= kCloseEnough * *fullest; }))
        times.push_back(static_cast<Time>(fullest - totals.begin()));
    }
    for (const Time time : times) {
      const Expr bytes = formula_at(trace, time, one, measure);
      const Expr overhead = has_overhead(device, measure) ? kContextBytes + floor_div(bytes, kBytesForEachWasted) : 0;
      peaks.push_back({time, one, bytes + overhead});
    }
  }
  return peaks;
}

Expr highest(const std::vector<Peak>& peaks) {
  std::optional<Expr> most;
  for (const Peak& peak : peaks) most = most ? max(*most, peak.bytes) : peak.bytes;
  return most.value_or(0);
}

std::optional<Time> first_beyond(const Trace& trace, const std::vector<Dim>& dims, Device device, Measure measure,
                                 int64_t capacity) {
  const auto is_beyond = [&](double bytes) {
    return bytes + (has_overhead(device, measure) ? overhead_on(bytes) : 0) > static_cast<double>(capacity);
  };
  for (const Point& point : grid_for(trace, dims)) {
    for (const Expr one : devices_of(trace, device)) {
      const std::vector<double> totals = totals_at(trace, point, one, measure);
      if (const auto first = std::ranges::find_if(totals, is_beyond); first != totals.end())
        return static_cast<Time>(first - totals.begin());
    }
  }
  return std::nullopt;
}

double total(const Usage& usage) { return std::accumulate(usage.begin(), usage.end(), 0.0); }

Course course_at(const Trace& trace, const Point& point, Device device) {
  Course fullest;
  for (const Expr one : devices_of(trace, device)) {
    Course course{one, std::vector<Usage>(trace.moments.size() + 1)};
    Sizes sizes(point);
    for (const Block& block : trace.blocks) {
      if (!block.device.is(one) || block.until < block.birth) continue;
      const double bytes = sizes.of(block.bytes.most);
      course.usages[block.birth][static_cast<size_t>(block.kind)] += bytes;
      course.usages[block.until + 1][static_cast<size_t>(block.kind)] -= bytes;
    }
    course.usages.pop_back();
    for (size_t time = 1; time < course.usages.size(); ++time)
      std::ranges::transform(course.usages[time], course.usages[time - 1], course.usages[time].begin(), std::plus{});
    for (Usage& usage : course.usages) usage.back() = device == Device::Cuda ? overhead_on(total(usage)) : 0;
    course.peak = static_cast<Time>(std::ranges::max_element(course.usages, {}, total) - course.usages.begin());
    if (fullest.usages.empty() || total(course.usages[course.peak]) > total(fullest.usages[fullest.peak]))
      fullest = std::move(course);
  }
  return fullest;
}

std::string bytes_text(double bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  const bool is_whole = bytes >= 100 || bytes == std::round(bytes);
  return std::format("{:.{}f} {}", bytes, is_whole ? 0 : 1, kUnits.at(unit));
}

}  // namespace shapeproof::ir::memory
