// The matching behind `re`, which PCRE2 does. Its work is counted, so that a run stays within its budget and repeats.
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "../context/decisions.h"
#include "../eval/numbers.h"
#include "../eval/text_view.h"
#include "host.h"
#include "regex_syntax.h"

namespace shapeproof::python {
namespace {

template <class T, void (*kFree)(T*)>
struct Freeing {
  void operator()(T* owned) const { kFree(owned); }
};

template <class T, void (*kFree)(T*)>
using Owned = std::unique_ptr<T, Freeing<T, kFree>>;

struct CompiledRegex {
  Regex regex;
  Owned<pcre2_code, pcre2_code_free> code{};
};

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

CompiledRegex compile_with_pcre(const std::string& pattern, unsigned flags) {
  CompiledRegex compiled{translate_regex(pattern, flags)};
  const Owned<pcre2_compile_context, pcre2_compile_context_free> context(pcre2_compile_context_create(nullptr));
  pcre2_set_max_varlookbehind(context.get(), 0);
  int error = 0;
  size_t offset = 0;
  compiled.code.reset(pcre2_compile(units_of(compiled.regex.pcre), compiled.regex.pcre.size(),
                                    PCRE2_UTF | PCRE2_ALT_CIRCUMFLEX, &error, &offset, context.get()));
  if (compiled.code) return compiled;
  if (error == PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH || error == PCRE2_ERROR_MAX_VAR_LOOKBEHIND_EXCEEDED)
    throw RegexError{"look-behind requires fixed-width pattern"};
  throw ir::Unmodelled{ir::Problem::Unsupported, "this regular expression is too large, or has a surrogate"};
}

/// From a pattern and its flags.
std::shared_ptr<const CompiledRegex> compiled_regex(In in, Args args) {
  constexpr size_t kMaxCached = 512;
  thread_local std::map<std::pair<std::string, int64_t>, std::shared_ptr<const CompiledRegex>> cache;
  std::pair<std::string, int64_t> key{bytes_of(in, args[0]), fix(in, index_of(in, args[1]))};
  in.budget.pay_for_text(key.first.size(), Pass::Split);
  if (const auto found = cache.find(key); found != cache.end()) return found->second;
  if (cache.size() == kMaxCached) cache.clear();
  auto compiled =
      std::make_shared<const CompiledRegex>(compile_with_pcre(key.first, static_cast<unsigned>(key.second)));
  return cache.emplace(std::move(key), std::move(compiled)).first->second;
}

Value tuple_from(In in, std::vector<Value> items) { return in.heap.make_sequence(in.types().tuple, std::move(items)); }

Value compile_regex(In in, Args args) {
  try {
    const std::shared_ptr<const CompiledRegex> compiled = compiled_regex(in, args);
    std::vector<Value> names;
    for (const auto& [name, number] : compiled->regex.names)
      names.push_back(tuple_from(in, {in.heap.make_str(name, args[0].tags()), Expr(static_cast<int64_t>(number))}));
    return tuple_from(in, {Expr(int64_t{compiled->regex.flags}), Expr(static_cast<int64_t>(compiled->regex.groups)),
                           tuple_from(in, std::move(names))});
  } catch (const RegexError& error) {
    return tuple_from(in, {in.heap.make_str(error.message, args[0].tags()),
                           error.position ? Value(Expr(static_cast<int64_t>(*error.position))) : Value()});
  }
}

/// Finds one match after another in a text.
class RegexSearch {
 public:
  RegexSearch(Context& in, const CompiledRegex& compiled, Value text, Value start)
      : in_(in),
        compiled_(compiled),
        text_(in, text),
        data_(pcre2_match_data_create_from_pattern(compiled.code.get(), nullptr)),
        context_(pcre2_match_context_create(nullptr)) {
    pcre2_set_callout(context_.get(), count_work, this);
    pcre2_set_heap_limit(context_.get(), kMaxKibibytes);
    // To most patterns, only the number of digits in a size matters.
    compiled.regex.tells_digits_apart ? text_.spell_out() : text_.split_digits();
    position_ = offset_ = text_.span(max(index_of(in, start), 0), {}).first;
    const std::string_view bytes = text_.bytes();
    if (text_.length().is(std::ssize(bytes))) {
      sequel_ = PCRE2_NO_UTF_CHECK;
      return;
    }
    in.budget.pay_for_text(bytes.size(), Pass::Read);
    // Python takes the Turkish İ and ı for other cases of i.
    if (compiled.regex.ignores_case && std::min(find_text(bytes, "İ"), find_text(bytes, "ı")) != std::string::npos)
      in.gaps.give_up("ignoring the case of İ and ı is not modelled");
  }

  /// As _native.pyi describes it.
  std::optional<Value> next(uint32_t options) {
    const int64_t work_before = work_;
    const int outcome = pcre2_match(compiled_.code.get(), units_of(text_.bytes()), text_.bytes().size(), offset_,
                                    options | sequel_, data_.get(), context_.get());
    in_.budget.spend(1 + (work_ - work_before) / kWorkPerStep);
    // A search that fails has gone through the rest of the text.
    if (outcome == PCRE2_ERROR_NOMATCH) {
      if ((options & PCRE2_ANCHORED) == 0) in_.budget.pay_for_text(text_.bytes().size() - offset_, Pass::Read);
      return std::nullopt;
    }
    if (outcome <= PCRE2_ERROR_UTF8_ERR1 && outcome >= PCRE2_ERROR_UTF8_ERR21)
      in_.gaps.give_up("matching text with a lone surrogate is not modelled");
    if (outcome < 0)
      in_.gaps.give_up(
          in_.heap.make_unknown("a regular expression takes too long to match", ir::Problem::AnalysisLimit));
    const std::span<const size_t> offsets(pcre2_get_ovector_pointer(data_.get()), 2 * (compiled_.regex.groups + 1));
    const Value match = described(offsets);
    offset_ = offsets[1];
    // After an empty match, the next one at that place must not be empty.
    sequel_ = PCRE2_NO_UTF_CHECK | (offsets[0] == offsets[1] ? PCRE2_NOTEMPTY_ATSTART : 0);
    return match;
  }

 private:
  static constexpr int64_t kWorkPerCall = 20'000'000;
  static constexpr int64_t kWorkPerByte = 32;
  static constexpr int64_t kWorkPerStep = 8;
  static constexpr uint32_t kMaxKibibytes = 256 << 10;

  /// PCRE2's own limit holds for each place that a search starts at, and does not count what a repeat passes over.
  static int count_work(pcre2_callout_block* at, void* search) {
    constexpr int64_t kWorkPerCallout = 4;
    RegexSearch& self = *static_cast<RegexSearch*>(search);
    const size_t before = std::exchange(self.position_, at->current_position);
    self.work_ += kWorkPerCallout + std::abs(static_cast<int64_t>(before) - static_cast<int64_t>(self.position_));
    self.last_group_ = at->capture_last;
    return self.work_ > kWorkPerCall + kWorkPerByte * std::ssize(self.text_.bytes()) ? PCRE2_ERROR_CALLOUT : 0;
  }

  Value described(std::span<const size_t> offsets) const {
    std::vector<Value> texts;
    std::vector<Value> indices;
    for (size_t at = 0; at < offsets.size(); at += 2) {
      const bool is_set = offsets[at] != PCRE2_UNSET;
      texts.push_back(is_set ? text_.part(offsets[at], offsets[at + 1]) : Value());
      for (const size_t offset : offsets.subspan(at, 2))
        indices.emplace_back(is_set ? text_.index_at(offset) : Expr(-1));
    }
    return tuple_from(in_, {tuple_from(in_, std::move(texts)), tuple_from(in_, std::move(indices)),
                            last_group_ != 0 ? Value(Expr(last_group_)) : Value(), text_.part(offset_, offsets[0])});
  }

  Context& in_;
  const CompiledRegex& compiled_;
  TextView text_;
  Owned<pcre2_match_data, pcre2_match_data_free> data_;
  Owned<pcre2_match_context, pcre2_match_context_free> context_;
  size_t offset_ = 0;  // where the next search starts
  uint32_t sequel_ = 0;
  size_t position_ = 0;  // at the last callout
  int64_t last_group_ = 0;
  int64_t work_ = 0;
};

Value match_regex(In in, Args args) {
  const std::shared_ptr<const CompiledRegex> compiled = compiled_regex(in, args);
  const auto number = [&](size_t at) { return fix(in, index_of(in, args[at])); };
  const int64_t anchors = number(4);
  const int64_t limit = number(5);
  RegexSearch search(in, *compiled, args[2], args[3]);
  std::vector<Value> matches;
  while (limit == 0 || std::ssize(matches) < limit) {
    const std::optional<Value> match =
        search.next((anchors > 0 ? PCRE2_ANCHORED : 0) | (anchors > 1 ? PCRE2_ENDANCHORED : 0));
    if (!match) break;
    matches.push_back(*match);
    in.budget.limit_items(std::ssize(matches));
  }
  return in.heap.make_sequence(in.types().list, std::move(matches), args[0].tags() | args[2].tags());
}

constexpr auto kRegexPrimitives = std::to_array<Primitive>({
    {"compile_regex", 2, compile_regex},
    {"match_regex", 6, match_regex},
});

}  // namespace

std::span<const Primitive> regex_primitives() { return kRegexPrimitives; }

}  // namespace shapeproof::python
