// What long lists and strings cost in steps, so that the budget of steps bounds time and memory too.
#pragma once

#include <cstring>

#include "interpreter.h"

namespace shapeproof::python {

constexpr int64_t kMaxItems = 1'000'000;
constexpr int64_t kMaxTextBytes = int64_t{4} << 20;
/// Unwinding the stack, and recording a finding, take as long as many ordinary steps.
constexpr int64_t kStepsPerDetour = 100;

inline void limit_items(Interpreter& in, Wide count) {
  if (count > kMaxItems) in.give_up(in.make_unknown("a list grows beyond a million items", ir::Problem::AnalysisLimit));
}

/// Before items are copied. The steps that ask for a short list have paid for it.
inline void pay_for_items(Interpreter& in, Wide count) {
  constexpr int64_t kShort = 64;
  limit_items(in, count);
  if (count > kShort) in.spend(2 * static_cast<int64_t>(count));
}

/// How many bytes of text one step gets through.
enum class Pass : uint8_t { Read = 32, Copy = 16, Quote = 8, Split = 4 };

inline void pay_for_text(Interpreter& in, size_t bytes, Pass pass) {
  in.spend(static_cast<int64_t>(bytes / static_cast<size_t>(pass)));
}

inline void pay_for_copy(Interpreter& in, const Text& text) {
  pay_for_text(in, text.bytes.size() + text.holes.size() * sizeof(Text::Hole), Pass::Copy);
}

inline void limit_text(Interpreter& in, const Text& text) {
  if (text.bytes.size() + text.holes.size() * sizeof(Text::Hole) > kMaxTextBytes)
    in.give_up(in.make_unknown("a string grows beyond 4 MiB", ir::Problem::AnalysisLimit));
}

/// Takes linear time, unlike std::string::find.
inline size_t find_text(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

}  // namespace shapeproof::python
