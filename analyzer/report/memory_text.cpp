#include "memory_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "phrases.h"
#include "shapeproof/ir/memory.h"

namespace shapeproof {

using ir::memory::bytes_text;

std::string fit_text(const MemoryReport& memory) {
  if (!memory.capacity || memory.phase.empty()) return "";
  const std::string room = bytes_text(*memory.capacity);
  if (memory.largest)
    return fmt::format("{} {} is the largest that runs and probably fits in {}", memory.dim, *memory.largest, room);
  return fmt::format("it probably {} in {}", memory.fits ? "fits" : "does not fit", room);
}

std::string peak_text(const MemoryReport& memory) {
  return fmt::format("the peak on {} is about {}{}, in the {}{}", memory.device, bytes_text(memory.peak),
                     memory.sizes.empty() ? "" : " for " + sizes_text(memory.sizes), memory.phase,
                     memory.place.empty() ? "" : " at " + memory.place);
}

std::string shares_text(std::span<const MemoryReport::Share> shares) {
  std::vector<std::string> texts;
  for (const auto& [name, bytes] : shares) texts.push_back(name + " " + bytes_text(bytes));
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string layers_text(const MemoryReport& memory) {
  constexpr size_t kMostNamed = 4;
  const size_t named = std::min(kMostNamed, memory.layers.size());
  const size_t others = memory.layers.size() - named;
  return shares_text(std::span(memory.layers).first(named)) + (others > 0 ? fmt::format(", and {} more", others) : "");
}

std::string savings_text(const MemoryReport& memory) {
  const auto add = [](double sum, const MemoryReport::Share& layer) { return sum + layer.bytes; };
  const double saved = std::accumulate(memory.layers.begin(), memory.layers.end(), 0.0, add);
  if (saved < memory.peak / 10) return "";
  std::string text =
      fmt::format("half the batch, with gradients accumulated over two, would free about {}", bytes_text(saved / 2));
  // The backward pass still needs one layer's at a time.
  const double spared = saved - memory.layers[0].bytes;
  return spared < memory.peak / 10 ? text : text + ", and checkpointing each layer up to " + bytes_text(spared);
}

}  // namespace shapeproof
