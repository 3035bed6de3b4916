// ast.literal_eval. A symbolic integer goes through the parser as a number that the text has nowhere else.
#include <charconv>

#include "../context/gaps.h"
#include "dynamic_code.h"
#include "expressions.h"
#include "keys.h"
#include "numbers.h"
#include "operators.h"
#include "text.h"

namespace shapeproof::python {
namespace {

constexpr std::string_view kMarkerStart = "918273645";
constexpr int64_t kFirstMarker = 918'273'645'000'000;
constexpr size_t kMarkerLength = 15;

/// Whether the number at this offset may be just part of another, as in `0.{n}`, `1e-{n}` or `\x{n}`.
bool is_part_of_literal(std::string_view text, size_t offset) {
  const auto is_in_word = [&](size_t at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool signs_exponent = (byte == '-' || byte == '+') && at > 0 && std::tolower(text[at - 1]) == 'e';
    return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte == '\\' || signs_exponent;
  };
  size_t start = offset;
  while (start > 0 && is_in_word(start - 1)) --start;
  const bool is_alone = start == offset && (offset + 1 == text.size() || !is_in_word(offset + 1));
  const bool is_in_name = std::isalpha(static_cast<unsigned char>(text[start])) != 0 || text[start] == '_';
  return !is_alone && (!is_in_name || text.substr(start, offset - start).find('\\') != std::string_view::npos);
}

class LiteralReader {
 public:
  LiteralReader(Context& in, Value text) : in_(in), tags_(text.tags()) {
    TextView view(in, text);
    for (size_t at = 0; at < view.bytes().size() && !view.is_exact(); ++at) {
      if (view.bytes().substr(at).starts_with(kMarkerStart) ||
          (view.number_at(at) && is_part_of_literal(view.bytes(), at)))
        view.spell_out();
    }
    for (size_t at = 0; at < view.bytes().size(); ++at) {
      const Expr* number = view.number_at(at);
      number ? source_ += std::to_string(kFirstMarker + std::ssize(numbers_)) : source_ += view.bytes()[at];
      if (number) numbers_.push_back(*number);
    }
  }

  std::optional<Value> read() { return value_of(compile_text(in_, source_, Reading::Expression, tags_)->body); }

 private:
  const Expr* number_for(int64_t marker) const {
    return marker >= kFirstMarker && marker < kFirstMarker + std::ssize(numbers_) ? &numbers_[marker - kFirstMarker]
                                                                                  : nullptr;
  }

  Text unmarked(std::string_view bytes) const {
    Text text;
    for (size_t at = 0; !numbers_.empty() && (at = find_text(bytes, kMarkerStart)) != std::string_view::npos;) {
      const std::string_view digits = bytes.substr(at, kMarkerLength);
      int64_t marker = 0;
      std::from_chars(digits.begin(), digits.end(), marker);
      if (!number_for(marker)) in_.gaps.give_up("this literal with a size in it is not modelled");
      text += {std::string(bytes.substr(0, at)), {{at, *number_for(marker)}}};
      bytes.remove_prefix(at + kMarkerLength);
    }
    text.bytes += bytes;
    return text;
  }

  std::optional<Value> display_of(const Node& node) {
    std::vector<Value> parts;
    for (const Node& kid : node.kids) {
      for (const Node& part : kid.kind == Syntax::Pair ? std::span(kid.kids) : std::span(&kid, 1)) {
        const std::optional<Value> value = value_of(part);
        if (!value) return std::nullopt;
        parts.push_back(*value);
      }
    }
    const Types& types = in_.types();
    if (node.kind == Syntax::Tuple || node.kind == Syntax::List)
      return in_.heap.make_sequence(node.kind == Syntax::List ? types.list : types.tuple, std::move(parts), tags_);
    const bool is_set = node.kind == Syntax::Set;
    const auto* dict = in_.heap.make<Dict>(is_set ? types.set : types.dict, [&](Dict& fresh) { fresh.tags = tags_; });
    for (size_t at = 0; at < parts.size(); at += is_set ? 1 : 2)
      insert(in_, *dict, parts[at], is_set ? Value() : parts[at + 1]);
    return dict;
  }

  std::optional<Value> value_of(const Node& node) {
    switch (node.kind) {
      case Syntax::Integer:
        return (number_for(node.integer) ? *number_for(node.integer) : Expr(node.integer)).also_from(tags_);
      case Syntax::Float: return Float{node.real, nullptr, tags_};
      case Syntax::Bool: return Cond(node.integer != 0).with_tags(tags_);
      case Syntax::String: return in_.heap.make_str(unmarked(node.text), tags_);
      case Syntax::Bytes: return in_.heap.make_bytes(unmarked(node.text), tags_);
      case Syntax::None:
      case Syntax::BigInteger:
      case Syntax::Unsupported: return evaluate(in_, node);
      case Syntax::Name: return node.text == "..." ? std::optional(evaluate(in_, node)) : std::nullopt;
      case Syntax::Tuple:
      case Syntax::List:
      case Syntax::Set:
      case Syntax::Dict: return display_of(node);
      case Syntax::Call:
        if (node.kids.size() > 1 || node[0].kind != Syntax::Name || node[0].name != "set"_n) return std::nullopt;
        return in_.heap.make<Dict>(in_.types().set);
      case Syntax::Unary: {
        const bool is_signed =
            node.op != Operator::Invert && node[0].kind != Syntax::Unary && node[0].kind != Syntax::Bool;
        const std::optional<Value> number = is_signed ? value_of(node[0]) : std::nullopt;
        return number && is_numeric(*number) ? std::optional(unary(in_, node.op, *number)) : std::nullopt;
      }
      // Only a complex number is a sum.
      case Syntax::Binary: return node[1].kind == Syntax::Unsupported ? value_of(node[1]) : std::nullopt;
      default: return std::nullopt;
    }
  }

  Context& in_;
  Tags tags_;
  std::string source_;
  std::vector<Expr> numbers_;
};

}  // namespace

std::optional<Value> literal_in(Context& in, Value text) { return LiteralReader(in, text).read(); }

}  // namespace shapeproof::python
