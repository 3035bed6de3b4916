// Changes one word, number or line, which suits every text format.
#include <algorithm>
#include <vector>

#include "mutate.h"

namespace shapeproof::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

/// The longest stretches of characters that belong.
Pieces runs_of(std::string_view text, bool (*belongs)(unsigned char)) {
  Pieces runs;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), belongs)) != text.end();)
    at = runs.emplace_back(at, std::find_if_not(at, text.end(), belongs)).end();
  return runs;
}

std::string any_number(Dice& dice) {
  constexpr std::array kOdd{"0.5", "-0.0", "1e-320", "1e19", "1e308", "1e999", "9223372036854775808", "0x7f"};
  return dice.one_in(6) ? dice.pick(kOdd) : std::to_string(dice.integer());
}

}  // namespace

void mutate_text(std::string& input, Dice& dice) {
  const Pieces lines = runs_of(input, [](unsigned char c) { return c != '\n'; });
  const Pieces words = runs_of(input, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
  Pieces numbers;
  std::ranges::copy_if(words, std::back_inserter(numbers), [](auto word) { return word[0] <= '9'; });
  const auto replace = [&](std::string_view piece, const std::string& text) {
    input.replace(piece.data() - input.data(), piece.size(), text);
  };
  if (words.empty()) return;
  const std::string_view line = dice.pick(lines);
  switch (dice.below(8)) {
    case 0: return replace(line, "");
    case 1: return replace(line, std::string(line) + '\n' + std::string(dice.pick(lines)));
    case 2:
    case 3: return replace(dice.pick(words), std::string(dice.pick(words)));
    default: return replace(dice.pick(numbers.empty() || dice.one_in(4) ? words : numbers), any_number(dice));
  }
}

}  // namespace shapeproof::fuzz
