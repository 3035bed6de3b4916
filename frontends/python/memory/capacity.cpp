#include "capacity.h"

#include <fmt/format.h>

#include "shapeproof/ir/memory.h"

namespace shapeproof::python {
namespace {

namespace memory = ir::memory;
using memory::Measure;

constexpr int64_t kMebibyte = 1 << 20;

void go_to(ir::Builder& builder, ir::Site site) {
  builder.define(std::make_shared<ir::Call>("memory", std::move(site), ir::Dialect::Torch), {}, 0,
                 [] { return std::vector<ir::Value>{}; });
}

class Room {
 public:
  Room(ir::Builder& builder, const pipeline::Capacity& capacity)
      : builder_(builder),
        trace_(*builder.program().memory),
        device_(trace_.gpus.empty() ? memory::Device::Cpu : memory::Device::Cuda),
        bytes_(capacity.bytes),
        limit_(fmt::format("the {} of {}", memory::bytes_text(static_cast<double>(capacity.bytes)), capacity.origin)) {}

  void check() {
    const Expr bound = go_to_peak(Measure::Bound);
    builder_.require(bound <= bytes_, ir::Problem::OutOfMemory,
                     {"it needs {} MiB or more, which is beyond {}", {floor_div(bound, kMebibyte), limit_}});
    Cond runs_out_later = false;
    for (const memory::Growth& growth : trace_.growths) runs_out_later = runs_out_later || warn_of(growth);
    const Expr estimate = go_to_peak(Measure::Estimate);
    builder_.advise_if(estimate > bytes_ && !runs_out_later, ir::Problem::TightMemory,
                       {"it probably needs {} MiB, which is beyond {}", {floor_div(estimate, kMebibyte), limit_}});
  }

 private:
  Expr go_to_peak(Measure measure) {
    const std::vector<ir::Dim>& dims = builder_.workspace().dims();
    const std::vector<memory::Peak> peaks = memory::peaks_of(trace_, dims, device_, measure);
    if (peaks.empty()) return 0;
    const memory::Time time = memory::first_beyond(trace_, dims, device_, measure, bytes_).value_or(peaks[0].time);
    go_to(builder_, builder_.program().call_of(trace_.moments[time].operation).site);
    return memory::highest(peaks);
  }

  /// Gives where it runs out for that.
  Cond warn_of(const memory::Growth& growth) {
    const Expr device = device_ == memory::Device::Cpu ? trace_.cpu : trace_.gpus[0];
    Expr each = 0;
    for (const size_t id : growth.blocks)
      each = each + (trace_.blocks[id].device.is(device) ? trace_.blocks[id].bytes.most : 0);
    if (each.is(0)) return false;
    memory::Trace early = trace_;
    early.moments.resize(growth.measured_at + 1);
    std::erase_if(early.blocks, [&](const memory::Block& block) { return block.birth > growth.measured_at; });
    for (memory::Block& block : early.blocks) block.until = std::min(block.until, growth.measured_at);
    const Expr used = memory::highest(memory::peaks_of(early, builder_.workspace().dims(), device_, Measure::Estimate));
    const Expr last = growth.iterations + floor_div(bytes_ - used, max(each, 1));
    const Cond runs_out = used <= bytes_ && (growth.total ? last < *growth.total : Cond(true));
    go_to(builder_, growth.site);
    builder_.advise_if(
        runs_out, ir::Problem::GrowingMemory,
        {"each step of this loop keeps {} KiB more, which fills {} at about step {}; keep loss.item() or "
         "x.detach().cpu(), and not a tensor with its graph",
         {ceil_div(each, 1024), limit_, last + 1}});
    return runs_out;
  }

  ir::Builder& builder_;
  const memory::Trace& trace_;
  memory::Device device_;
  int64_t bytes_;
  std::string limit_;
};

}  // namespace

void require_room(ir::Builder& builder, const pipeline::Capacity& capacity) try {
  if (!capacity.is_only_of_gpu || !builder.program().memory->gpus.empty()) Room(builder, capacity).check();
} catch (const Overflow&) {
  builder.unsure_if(true, ir::Problem::AnalysisLimit, {"the memory that it needs is too large to be worked out"});
}

}  // namespace shapeproof::python
