// Mutations that keep an input well-formed, and so get past the parser far more often than a flipped bit.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <string>

namespace shapeproof::fuzz {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int below(size_t count) { return static_cast<int>(engine_() % count); }
  bool one_in(size_t count) { return below(count) == 0; }

  template <class Range>
  decltype(auto) pick(Range&& range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }

  /// A small number, or one at the edge of some type or limit.
  int64_t integer() {
    if (one_in(2)) return below(9) - 2;
    const int64_t edge = one_in(3) ? INT64_MAX : int64_t{1} << pick(std::array{8, 16, 24, 31, 32, 48, 53, 61, 62});
    const int64_t near = edge - below(2);
    return one_in(3) ? -near - below(2) : near;
  }

 private:
  std::mt19937 engine_;
};

/// Leaves alone an input that it cannot make sense of.
using Mutator = void (*)(std::string& input, Dice& dice);

void mutate_onnx(std::string& input, Dice& dice);
void mutate_text(std::string& input, Dice& dice);

}  // namespace shapeproof::fuzz
