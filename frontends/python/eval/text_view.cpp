#include "text_view.h"

#include "../context/decisions.h"
#include "../context/exceptions.h"
#include "../context/gaps.h"
#include "../syntax/unicode.h"
#include "numbers.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::python {
namespace {

const Textual& require_text(Context& in, Value value) {
  const Textual* text = text_of(in.gaps.known(value));
  if (!text) in.exceptions.refuse(value, "is not a str");
  return *text;
}

bool is_decimal_digit(char byte) { return byte >= '0' && byte <= '9'; }

}  // namespace

Expr digit_count(Expr number) {
  Expr count = 1;
  for (Wide power = 10; power <= std::min<Wide>(number.bounds().hi, INT64_MAX); power *= 10)
    count = count + select(number >= static_cast<int64_t>(power), 1, 0);
  return count;
}

TextView::TextView(Context& in, Value text)
    : in_(in), whole_(require_text(in, text)), bytes_(whole_.text.bytes), bookmark_(&whole_.bookmark) {
  if (!whole_.text.holes.empty()) show(whole_.text);
}

void TextView::show(const Text& text) {
  in_.budget.pay_for_copy(text);
  copy_.clear();
  stand_ins_.clear();
  size_t start = 0;
  for (const auto& [offset, value] : text.holes) {
    copy_.append(text.bytes, start, offset - start);
    start = offset;
    if (const std::optional<int64_t> known = value.known()) {
      copy_ += std::to_string(*known);
      continue;
    }
    const bool is_negative = value.bounds().lo < 0 && decide(in_, value < 0);
    if (is_negative) copy_ += '-';
    stand_ins_.push_back({copy_.size(), is_negative ? -value : value});
    copy_ += '0';
  }
  bytes_ = copy_.append(text.bytes, start);
  bookmark_ = &(own_bookmark_ = {});
}

const Expr* TextView::number_at(size_t offset) const {
  const auto found = std::ranges::lower_bound(stand_ins_, offset, {}, &Text::Hole::offset);
  return found != stand_ins_.end() && found->offset == offset ? &found->value : nullptr;
}

size_t TextView::after(size_t offset) const {
  do ++offset;
  while (!is_binary() && offset < bytes_.size() && is_continuation(bytes_[offset]));
  return offset;
}

size_t TextView::before(size_t offset) const {
  do --offset;
  while (!is_binary() && offset > 0 && is_continuation(bytes_[offset]));
  return offset;
}

char32_t TextView::point_at(size_t offset) const { return decoded(bytes_.substr(offset, after(offset) - offset)); }

size_t TextView::count() const {
  if (!bookmark_->length) bookmark_->length = is_binary() ? bytes_.size() : config::count_code_points(bytes_);
  return *bookmark_->length;
}

size_t TextView::characters_before(size_t offset) const {
  if (count() == bytes_.size()) return offset;
  if (offset == bytes_.size()) return count();
  Textual::Bookmark& mark = *bookmark_;
  in_.budget.pay_for_text(std::max(offset, mark.offset) - std::min(offset, mark.offset), Pass::Read);
  for (; mark.offset < offset; ++mark.index) mark.offset = after(mark.offset);
  for (; mark.offset > offset; --mark.index) mark.offset = before(mark.offset);
  return mark.index;
}

size_t TextView::offset_of_character(size_t character) const {
  if (count() == bytes_.size()) return character;
  if (character == count()) return bytes_.size();
  Textual::Bookmark& mark = *bookmark_;
  in_.budget.pay_for_text(std::max(character, mark.index) - std::min(character, mark.index), Pass::Read);
  for (; mark.index < character; ++mark.index) mark.offset = after(mark.offset);
  for (; mark.index > character; --mark.index) mark.offset = before(mark.offset);
  return mark.offset;
}

Expr TextView::index_at(size_t offset) const {
  Expr index = static_cast<int64_t>(characters_before(offset));
  for (const Text::Hole& hole : stand_ins_) {
    if (hole.offset < offset) index = index + digit_count(hole.value) - 1;
  }
  return index.also_from(whole_.tags);
}

std::optional<size_t> TextView::offset_at(Expr index) const {
  if (decide(in_, index < 0)) index = index + length();
  if (is_exact()) return offset_of_character(fix(in_, clamp(index, 0, static_cast<int64_t>(count()))));
  // Between two numbers, an index exceeds the view's own count by the digits that the earlier stand-ins hide.
  Expr hidden = 0;
  int64_t first = INT64_MIN;
  for (const Text::Hole& hole : stand_ins_) {
    const auto last = static_cast<int64_t>(characters_before(hole.offset));
    if (const auto at = (index - hidden).known(); at && first <= *at && *at <= last)
      return offset_of_character(std::max<int64_t>(*at, 0));
    hidden = hidden + digit_count(hole.value) - 1;
    first = last + 1;
  }
  if (const auto at = (index - hidden).known(); at && first <= *at)
    return offset_of_character(std::min<size_t>(*at, count()));
  if (in_.builder.holds(index <= 0)) return 0;
  return in_.builder.holds(index >= length()) ? std::optional(bytes_.size()) : std::nullopt;
}

std::pair<size_t, size_t> TextView::span(Value start, Value stop) {
  const auto offset_for = [&](Value bound, size_t absent) {
    return bound.is_none() ? std::optional(absent) : offset_at(index_of(in_, bound));
  };
  const std::optional<size_t> begin = offset_for(start, 0);
  const std::optional<size_t> end = offset_for(stop, bytes_.size());
  if (begin && end) return {*begin, *end};
  split_digits();
  const auto fixed = [&](Value bound, size_t absent) {
    return bound.is_none() ? absent : offset_at(fix(in_, index_of(in_, bound))).value_or(absent);
  };
  return {fixed(start, 0), fixed(stop, bytes_.size())};
}

Text TextView::cut(size_t begin, size_t end) const {
  Text text;
  for (auto hole = std::ranges::lower_bound(stand_ins_, begin, {}, &Text::Hole::offset);
       hole != stand_ins_.end() && hole->offset < end; ++hole) {
    text.bytes += bytes_.substr(begin, hole->offset - begin);
    text.holes.push_back({text.bytes.size(), hole->value});
    begin = hole->offset + 1;
  }
  if (begin < end) text.bytes += bytes_.substr(begin, end - begin);
  return text;
}

Value TextView::make(Text text, Tags more) const {
  if (is_binary()) return in_.heap.make_bytes(std::move(text), whole_.tags | more);
  return in_.heap.make_str(std::move(text), whole_.tags | more);
}

void TextView::split_digits() {
  if (is_exact()) return;
  const Text whole = cut(0, bytes_.size());
  Text split{whole.bytes};
  for (const auto& [offset, value] : whole.holes) {
    int64_t place = 1;
    for (int64_t digits = fix(in_, digit_count(value)); digits > 1; --digits) place *= 10;
    for (; place > 0; place /= 10) split.holes.push_back({offset, floor_mod(floor_div(value, place), 10)});
  }
  show(split);
}

void TextView::spell_out() {
  if (!is_exact()) show({spelled_out(in_, cut(0, bytes_.size()))});
}

std::string skeleton_of(std::string_view bytes) {
  std::string skeleton;
  for (const char byte : bytes) {
    if (!is_decimal_digit(byte) || !skeleton.ends_with('0')) skeleton += is_decimal_digit(byte) ? '0' : byte;
  }
  return skeleton;
}

bool digits_matter(const TextView& text, const TextView& part) {
  if ((text.is_exact() && part.is_exact()) || part.bytes().find_first_of(kDigits) == std::string::npos) return false;
  // Any real match is one of the skeletons too.
  const std::string sought = skeleton_of(part.bytes());
  const std::string skeleton = skeleton_of(text.bytes());
  if (!part.is_exact()) return find_text(skeleton, sought) != std::string::npos;
  size_t place = 0;
  for (size_t offset = 0; offset < text.bytes().size(); ++offset) {
    if (offset > 0 && !(is_decimal_digit(text.bytes()[offset]) && is_decimal_digit(text.bytes()[offset - 1]))) ++place;
    if (!text.number_at(offset)) continue;
    const size_t first = place - std::min(place, sought.size() - 1);
    if (find_text(std::string_view(skeleton).substr(first, place + sought.size() - first), sought) != std::string::npos)
      return true;
  }
  return false;
}

}  // namespace shapeproof::python
