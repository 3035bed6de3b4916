#include "html_memory.h"

#include <algorithm>
#include <numeric>

#include "memory_text.h"
#include "shapeproof/ir/memory.h"

namespace shapeproof {
namespace {

using ir::memory::bytes_text;

constexpr double kLeft = 72;
constexpr double kRight = 470;
constexpr double kTop = 14;
constexpr double kBottom = 210;

/// Stacked areas, one for each kind.
class Plot {
 public:
  Plot(const MemoryReport& memory, const MemoryReport::Series& series) : memory_(memory), series_(series) {
    for (size_t at = 0; at < series.stacks.size(); ++at) highest_ = std::max(highest_, below(at, memory.kinds.size()));
    // A capacity far above would flatten it.
    if (memory.capacity && *memory.capacity < 4 * highest_) highest_ = std::max(highest_, *memory.capacity);
  }

  Markup figure(const std::string& caption, const std::string& first, const std::string& last) const {
    Markup shapes;
    for (size_t kind = 0; kind < memory_.kinds.size(); ++kind) shapes += area(kind);
    for (const double bytes : {0.0, highest_ / 2, highest_})
      shapes += label(kLeft - 6, y_of(bytes) + 4, "end", bytes_text(bytes));
    shapes += label(kLeft, kBottom + 18, "start", first);
    shapes += label(kRight, kBottom + 18, "end", last);
    if (memory_.capacity && *memory_.capacity <= highest_) {
      shapes += markup(R"(<path class="capacity" d="{}"/>)",
                       fmt::format("M{} {:.1f}H{}", kLeft, y_of(*memory_.capacity), kRight));
      shapes += label(kLeft + 4, y_of(*memory_.capacity) - 4, "start", "capacity " + bytes_text(*memory_.capacity));
    }
    return markup(
        "<figure><figcaption>{0}</figcaption><svg viewBox=\"0 0 480 234\" role=\"img\" "
        "aria-label=\"{0}\">{1}</svg></figure>\n",
        caption, shapes);
  }

 private:
  double below(size_t at, size_t kind) const {
    return std::accumulate(series_.stacks[at].begin(), series_.stacks[at].begin() + static_cast<ptrdiff_t>(kind), 0.0);
  }
  double y_of(double bytes) const { return kBottom - (kBottom - kTop) * bytes / highest_; }
  std::string corner(size_t at, size_t kind) const {
    const std::vector<int64_t>& all = series_.positions;
    const double share = static_cast<double>(all[at] - all.front()) / static_cast<double>(all.back() - all.front());
    return fmt::format("{:.1f},{:.1f} ", kLeft + (kRight - kLeft) * share, y_of(below(at, kind)));
  }

  Markup area(size_t kind) const {
    if (std::ranges::none_of(series_.stacks, [&](const std::vector<double>& stack) { return stack[kind] >= 1; }))
      return {};
    std::string points;
    for (size_t at = 0; at < series_.stacks.size(); ++at) points += corner(at, kind + 1);
    for (size_t at = series_.stacks.size(); at-- > 0;) points += corner(at, kind);
    return markup(R"(<polygon class="kind-{}" points="{}"><title>{}</title></polygon>)", kind, points,
                  memory_.kinds[kind]);
  }

  static Markup label(double x, double y, std::string_view anchor, const std::string& text) {
    return markup(R"(<text x="{}" y="{}" text-anchor="{}">{}</text>)", fmt::format("{}", x), fmt::format("{:.1f}", y),
                  anchor, text);
  }

  const MemoryReport& memory_;
  const MemoryReport::Series& series_;
  double highest_ = 1;
};

}  // namespace

Markup memory_section(const MemoryReport& memory) {
  if (memory.phase.empty()) return {};
  Markup sentences;
  for (const std::string& text : {fit_text(memory), peak_text(memory), savings_text(memory)}) {
    if (!text.empty()) sentences += markup("<li>{}</li>", text);
  }
  Markup plots;
  if (const std::vector<int64_t>& sizes = memory.by_size.positions; sizes.size() > 1)
    plots += Plot(memory, memory.by_size)
                 .figure("The peak by " + memory.dim, std::to_string(sizes.front()), std::to_string(sizes.back()));
  if (memory.by_time.positions.size() > 1)
    plots += Plot(memory, memory.by_time).figure("Over one step", "start", "end");
  Markup legend;
  for (size_t kind = 0; kind < memory.kinds.size(); ++kind) {
    const auto has_it = [&](const std::vector<double>& stack) { return stack[kind] >= 1; };
    if (std::ranges::any_of(memory.by_size.stacks, has_it) || std::ranges::any_of(memory.by_time.stacks, has_it))
      legend += markup(R"(<li class="kind-{}">{}</li>)", kind, memory.kinds[kind]);
  }
  return markup(R"(<section class="memory" aria-labelledby="memory-title">
<h2 id="memory-title">Memory</h2>
<ul>{}</ul>
<div class="plots">{}</div>
<ul class="kinds" aria-label="Kinds">{}</ul>
</section>
)",
                sentences, plots, legend);
}

}  // namespace shapeproof
