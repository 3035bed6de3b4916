#include "search.h"

#include <algorithm>
#include <random>

namespace shapeproof {
namespace {

using Box = std::vector<Interval>;
using Status = Answer::Status;

constexpr Wide kLeafVolume = 256;

Box whole_range(const Tape& tape) {
  Box box;
  for (const Symbol symbol : tape.symbols()) box.push_back({symbol.lo(), symbol.hi()});
  return box;
}

Wide volume(const Box& box) {
  Interval count = Interval::point(1);
  for (const Interval side : box) count = count * Interval::point(side.hi - side.lo + 1);
  return count.hi;
}

int64_t cost_of_point(const Tape& tape) { return static_cast<int64_t>(tape.length()) + 1; }

Answer satisfied_at(const Tape& tape, std::span<const int64_t> values) {
  Answer answer{Status::Satisfiable};
  for (size_t i = 0; i < values.size(); ++i) answer.model.emplace(tape.symbols()[i], values[i]);
  return answer;
}

Answer scan(Tape& tape, const Box& box) {
  std::vector<int64_t> point(box.size());
  std::ranges::transform(box, point.begin(), [](Interval side) { return static_cast<int64_t>(side.lo); });
  try {
    while (!tape.at(point)) {
      size_t axis = 0;
      for (; axis < box.size() && point[axis] == box[axis].hi; ++axis) point[axis] = static_cast<int64_t>(box[axis].lo);
      if (axis == box.size()) return {Status::Unsatisfiable};
      ++point[axis];
    }
  } catch (const Overflow&) {
    return {};
  }
  return satisfied_at(tape, point);
}

/// Sizes at which shapes tend to work or break: the ends of the range, small numbers, round numbers.
int64_t likely_value(Symbol symbol, std::mt19937_64& random) {
  const Wide base = std::clamp<int64_t>(0, symbol.lo(), symbol.hi());
  const Wide candidate = [&]() -> Wide {
    switch (random() % 8) {
      case 0: return base;
      case 1: return symbol.hi();
      case 2: return base + random() % 4;
      case 3: return base + random() % 40;
      case 4: return Wide{1} << (random() % 12);
      case 5: return Wide{224} * (1 + random() % 4);
      case 6: return symbol.lo() < 0 ? base - 1 - random() % 4 : base + random() % 1024;
      default: return base + random() % (Wide{symbol.hi()} - base + 1);
    }
  }();
  return static_cast<int64_t>(std::clamp<Wide>(candidate, symbol.lo(), symbol.hi()));
}

}  // namespace

Answer probe(Tape& tape, int64_t work) {
  constexpr int kMaxProbes = 400;
  std::mt19937_64 random;  // NOLINT(bugprone-random-generator-seed): the same points on every run
  std::vector<int64_t> point(tape.symbols().size());
  for (int i = 0; i < kMaxProbes && work > 0; ++i, work -= cost_of_point(tape)) {
    std::ranges::transform(tape.symbols(), point.begin(), [&](Symbol symbol) { return likely_value(symbol, random); });
    // Equal sizes are what chance finds least.
    for (size_t axis = 1; i % 4 == 3 && axis < point.size(); ++axis) {
      point[axis] = std::clamp(point[0], tape.symbols()[axis].lo(), tape.symbols()[axis].hi());
    }
    try {
      if (tape.at(point)) return satisfied_at(tape, point);
    } catch (const Overflow&) {
      continue;
    }
  }
  return {};
}

Answer enumerate(Tape& tape, int64_t work) {
  const Box box = whole_range(tape);
  return volume(box) <= work / cost_of_point(tape) ? scan(tape, box) : Answer{};
}

Answer bisect(Tape& tape, int64_t work) {
  std::vector<Box> pending{whole_range(tape)};
  while (!pending.empty()) {
    Box box = std::move(pending.back());
    pending.pop_back();
    work -= Tape::kBoxCost * cost_of_point(tape);
    if (work < 0) return {};
    if (tape.over(box).hi == 0) continue;

    if (const Wide points = volume(box); points <= kLeafVolume) {
      work -= static_cast<int64_t>(points) * cost_of_point(tape);
      if (Answer answer = scan(tape, box); !answer.is_unsatisfiable()) return answer;
      continue;
    }
    Interval& widest = *std::ranges::max_element(box, {}, [](Interval side) { return side.hi - side.lo; });
    const Interval side = widest;
    const Wide middle = side.lo + (side.hi - side.lo) / 2;
    widest = {middle + 1, side.hi};
    pending.push_back(box);
    widest = {side.lo, middle};
    pending.push_back(std::move(box));
  }
  return {Status::Unsatisfiable};
}

}  // namespace shapeproof
