#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace shapeproof::python {

/// An interned identifier, which compares as a pointer.
class Name {
 public:
  Name() = default;
  explicit Name(std::string_view text);

  const std::string& text() const { return *text_; }
  bool is_empty() const { return text_ == nullptr; }
  bool is_dunder() const { return text_->starts_with("__") && text_->ends_with("__"); }
  bool operator==(const Name&) const = default;

  struct Hash {
    size_t operator()(Name name) const { return std::hash<const void*>()(name.text_); }
  };

 private:
  const std::string* text_ = nullptr;
};

/// In bytes. Each private name repeats it.
constexpr size_t kLongestClassName = 255;

/// A name as Python reads it inside a class: `__size` in `Layer` is `_Layer__size`.
Name mangled(std::string_view name, std::string_view class_name);

template <size_t kSize>
struct Spelling {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): the type of a string literal
  constexpr Spelling(const char (&literal)[kSize]) { std::ranges::copy(literal, text.begin()); }
  std::array<char, kSize> text{};
};

template <Spelling kSpelling>
Name operator""_n() {
  static const Name name(kSpelling.text.data());
  return name;
}

}  // namespace shapeproof::python
