// A str or a bytes as the operations on text go through it.
//
// Each symbolic integer in it appears as one '0', its stand-in, after a '-' if it is negative. Whatever treats all runs
// of digits alike, such as a search for "=", can run on those bytes, and needs no case for each value.
#pragma once

#include "../context/context.h"

namespace shapeproof::python {

constexpr std::string_view kDigits = "0123456789";

/// How many digits a number has that is not negative.
Expr digit_count(Expr number);

class TextView {
 public:
  /// Refuses what is no str and no bytes.
  TextView(Context& in, Value text);
  TextView(const TextView&) = delete;
  TextView& operator=(const TextView&) = delete;

  std::string_view bytes() const { return bytes_; }
  bool is_binary() const { return whole_.kind == Kind::Bytes; }
  /// Whether it has no stand-in.
  bool is_exact() const { return stand_ins_.empty(); }
  /// Null unless a stand-in is at this offset.
  const Expr* number_at(size_t offset) const;

  // An offset counts bytes of the view, and an index the characters that the program sees.

  size_t after(size_t offset) const;
  size_t before(size_t offset) const;
  char32_t point_at(size_t offset) const;
  Expr length() const { return index_at(bytes_.size()); }
  Expr index_at(size_t offset) const;
  /// For a bound of a slice. Nothing if it may lie among the digits of a number.
  std::optional<size_t> offset_at(Expr index) const;
  /// The offsets of `[start:stop]`, of which the first may be the greater. May call split_digits().
  std::pair<size_t, size_t> span(Value start, Value stop);

  Text cut(size_t begin, size_t end) const;
  /// A str or a bytes, as this is, and with its tags.
  Value make(Text text, Tags more = {}) const;
  Value part(size_t begin, size_t end) const { return make(cut(begin, end)); }

  // These move the offsets.

  /// Gives each digit a stand-in of its own, with a case for each number of digits.
  void split_digits();
  /// Makes it exact, with a case for each value.
  void spell_out();

 private:
  void show(const Text& text);
  size_t count() const;
  size_t characters_before(size_t offset) const;
  size_t offset_of_character(size_t character) const;

  Context& in_;
  const Textual& whole_;
  std::string_view bytes_;
  std::string copy_;
  std::vector<Text::Hole> stand_ins_;
  Textual::Bookmark own_bookmark_;
  Textual::Bookmark* bookmark_;
};

/// Whether a search for `part` in the stand-ins' view may find other places than one in the real text.
bool digits_matter(const TextView& text, const TextView& part);
/// Each run of digits as one '0'.
std::string skeleton_of(std::string_view bytes);

}  // namespace shapeproof::python
