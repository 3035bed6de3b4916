#include "memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "../report/memory_text.h"
#include "shapeproof/ir/memory.h"

namespace shapeproof {
namespace {

namespace memory = ir::memory;
using memory::Device;
using memory::Measure;

constexpr int64_t kLargestShown = 1 << 16;
constexpr int64_t kMostPlotted = 240;

Device models_device(const ir::Program& program) { return program.memory->gpus.empty() ? Device::Cpu : Device::Cuda; }

const ir::Program* case_at(const Analysis& analysis, const Point& point) {
  const auto found =
      std::ranges::find_if(analysis.cases(), [&](const ir::Program& one) { return evaluate(one.path, point); });
  return found != analysis.cases().end() && found->memory ? &*found : nullptr;
}

memory::Course course_of(const ir::Program& program, const Point& point) {
  return memory::course_at(*program.memory, point, models_device(program));
}

/// A case that fails before its end needs no more than nothing.
Expr formula_over_cases(const Analysis& analysis, Device device, Measure measure) {
  std::optional<Expr> all;
  for (const ir::Program& program : analysis.cases()) {
    const Expr own =
        program.memory ? memory::highest(memory::peaks_of(*program.memory, analysis.dims(), device, measure)) : 0;
    all = all && !all->is(own) ? select(program.path, own, *all) : own;
  }
  return all.value_or(0);
}

void add_formulas(MemoryReport& report, const Analysis& analysis, Device device, std::string name) try {
  const Expr peak = formula_over_cases(analysis, device, Measure::Estimate);
  if (peak.is(0)) return;
  const Expr bound = formula_over_cases(analysis, device, Measure::Bound);
  report.formulas.push_back(
      {std::move(name), to_string(bound, Names::Identifiers), to_string(peak, Names::Identifiers)});
} catch (const Overflow&) {
  return;
}

/// `blocks.3` of `blocks.3.mlp.0`: as far as the first number, or else the first name.
std::string group_of(const std::string& layer) {
  for (size_t dot = layer.find('.'); dot != std::string::npos; dot = layer.find('.', dot + 1)) {
    if (std::isdigit(static_cast<unsigned char>(layer[dot + 1])) != 0) return layer.substr(0, layer.find('.', dot + 1));
  }
  if (!layer.empty() && std::isdigit(static_cast<unsigned char>(layer[0])) != 0)
    return "layer " + layer.substr(0, layer.find('.'));
  return layer.empty() ? "outside the layers" : layer.substr(0, layer.find('.'));
}

std::vector<MemoryReport::Share> layers_at(const ir::Program& program, const memory::Course& course,
                                           const Point& point) {
  std::map<std::string, double> by_group;
  for (const memory::Block& block : program.memory->blocks) {
    const bool is_alive = block.birth <= course.peak && course.peak <= block.until && block.device.is(course.device);
    if (!is_alive || block.kind != memory::Kind::Activations) continue;
    const ir::Site& site = program.call_of(program.memory->moments[block.birth].operation).site;
    by_group[group_of(site.layer)] += static_cast<double>(evaluate(block.bytes.most, point));
  }
  std::vector<MemoryReport::Share> layers;
  layers.reserve(by_group.size());
  for (const auto& [name, bytes] : by_group) layers.push_back({name, bytes});
  std::ranges::stable_sort(layers, std::greater{}, &MemoryReport::Share::bytes);
  return layers;
}

std::string place_of(const ir::Site& innermost) {
  const ir::Site* site = &innermost;
  while (site->is_installed && site->caller) site = site->caller.get();
  return site->source;
}

void describe_peak(MemoryReport& report, const ir::Program& program, const memory::Course& course, const Point& point) {
  const memory::Moment& moment = program.memory->moments[course.peak];
  const memory::Usage& usage = course.usages[course.peak];
  report.device = models_device(program) == Device::Cuda ? "cuda" : "cpu";
  report.peak = memory::total(usage);
  report.phase = name_of(moment.phase);
  report.place = place_of(program.call_of(moment.operation).site);
  for (size_t kind = 0; kind < memory::kKinds; ++kind) {
    report.kinds.emplace_back(name_of(static_cast<memory::Kind>(kind)));
    if (usage.at(kind) >= 1) report.parts.push_back({report.kinds.back(), usage.at(kind)});
  }
  report.layers = layers_at(program, course, point);
}

/// From the end of the optimizer's step before the peak to the end of the next. Each position shows the fullest near
/// it.
MemoryReport::Series step_around_peak(const memory::Trace& trace, const memory::Course& course) {
  const auto ends_step = [&](int64_t time) {
    return trace.moments[time].phase == memory::Phase::OptimizerStep &&
           trace.moments[time + 1].phase != memory::Phase::OptimizerStep;
  };
  int64_t first = course.peak;
  int64_t last = course.peak;
  while (first > 0 && !ends_step(first - 1)) --first;
  while (last + 1 < std::ssize(trace.moments) && !ends_step(last)) ++last;
  const int64_t stride = (last - first) / kMostPlotted + 1;
  MemoryReport::Series series;
  for (int64_t time = first; time <= last; time += stride) {
    const auto near = std::span(course.usages).subspan(time, std::min(stride, last + 1 - time));
    const memory::Usage& fullest = *std::ranges::max_element(near, {}, memory::total);
    series.positions.push_back(time - first);
    series.stacks.emplace_back(fullest.begin(), fullest.end());
  }
  return series;
}

MemoryReport::Series peaks_along(const Analysis& analysis, Symbol dim, Point point) {
  constexpr int64_t kSteps = 48;
  const int64_t last = point.at(dim);
  MemoryReport::Series series;
  for (int64_t step = 0; step <= kSteps; ++step) {
    const int64_t size = point[dim] = dim.lo() + (last - dim.lo()) * step / kSteps;
    const ir::Program* program = case_at(analysis, point);
    if (!program || (!series.positions.empty() && series.positions.back() == size)) continue;
    const memory::Course course = course_of(*program, point);
    series.positions.push_back(size);
    series.stacks.emplace_back(course.usages[course.peak].begin(), course.usages[course.peak].end());
  }
  return series;
}

/// The first that bears on the memory and is called a batch, or else the first that does.
std::optional<Symbol> varied_dim(const Analysis& analysis, Expr estimate) {
  std::optional<Symbol> found;
  for (const ir::Dim& dim : analysis.dims()) {
    if (dim.symbol.lo() == dim.symbol.hi() || !mentions(estimate, dim.symbol) || (dim.typical && !dim.is_declared))
      continue;
    if (dim.symbol.name().find("batch") != std::string::npos) return dim.symbol;
    if (!found) found = dim.symbol;
  }
  return found;
}

/// Each dim at its typical value, or else at the top of its range.
Point fullest_sizes(const Analysis& analysis) {
  Point point = analysis.typical_sizes();
  for (const ir::Dim& dim : analysis.dims())
    point.emplace(dim.symbol, dim.symbol.hi() <= kLargestShown || dim.is_declared ? dim.symbol.hi() : dim.symbol.lo());
  return point;
}

std::optional<MemoryReport> peak_at(const Analysis& analysis, const Point& point) {
  const ir::Program* program = analysis.gaps().empty() ? case_at(analysis, point) : nullptr;
  if (!program) return std::nullopt;
  MemoryReport report;
  describe_peak(report, *program, course_of(*program, point), point);
  return report;
}

}  // namespace

void warn_of_increase(FileReport& report, const Analysis& now, const Analysis& before) try {
  constexpr double kTolerated = 1.1;
  const Point point = fullest_sizes(now);
  const std::optional<MemoryReport> is = peak_at(now, point);
  const std::optional<MemoryReport> was = peak_at(before, before.same_sizes(point));
  if (!is || !was || is->peak <= kTolerated * was->peak) return;
  const std::string message = fmt::format("the change raises the peak of memory from about {} to {}",
                                          memory::bytes_text(was->peak), memory::bytes_text(is->peak));
  Diagnostic& warning =
      report.diagnostics.emplace_back(Diagnostic{"memory-increase", Severity::Warning, message, {.path = report.path}});
  warning.help = {"now: " + shares_text(is->parts), "before: " + shares_text(was->parts)};
} catch (const Overflow&) {
  return;
}

std::optional<MemoryReport> memory_report(Analysis& analysis, std::optional<int64_t> capacity) try {
  Point point = fullest_sizes(analysis);
  const auto has_tensors = [](const ir::Program& one) { return one.memory && !one.memory->blocks.empty(); };
  if (std::ranges::none_of(analysis.cases(), has_tensors)) return std::nullopt;
  MemoryReport report{.capacity = capacity};
  add_formulas(report, analysis, Device::Cpu, "cpu");
  add_formulas(report, analysis, Device::Cuda, "cuda");

  const ir::Program* program = case_at(analysis, point);
  if (!program) return report;
  const Expr estimate = formula_over_cases(analysis, models_device(*program), Measure::Estimate);
  const auto fits = [&] { return !capacity || evaluate(estimate, point) <= *capacity; };
  if (const std::optional<Symbol> dim = varied_dim(analysis, estimate)) {
    report.dim = dim->name();
    report.by_size = peaks_along(analysis, *dim, point);
    int64_t& size = point[*dim] = std::min(dim->hi(), dim->lo() + kLargestShown);
    while (size > dim->lo() && !(fits() && evaluate(analysis.passes(), point))) --size;
    if (capacity && fits() && evaluate(analysis.passes(), point)) report.largest = size;
    if (const ir::Program* there = case_at(analysis, point)) program = there;
  }
  report.fits = fits();
  for (const auto& [symbol, size] : point) {
    if (mentions(estimate, symbol)) report.sizes.emplace_back(symbol.name(), size);
  }
  const memory::Course course = course_of(*program, point);
  describe_peak(report, *program, course, point);
  report.by_time = step_around_peak(*program->memory, course);
  return report;
} catch (const Overflow&) {
  return std::nullopt;
}

std::vector<std::string> memory_help(const ir::Program& program, const Point& point) try {
  MemoryReport report;
  describe_peak(report, program, course_of(program, point), point);
  std::vector<std::string> lines{peak_text(report) + ": " + shares_text(report.parts)};
  if (const std::string savings = savings_text(report); !savings.empty()) lines.push_back(savings);
  return lines;
} catch (const Overflow&) {
  return {};
}

}  // namespace shapeproof
