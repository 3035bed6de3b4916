// The quick way through `json`. What is unusual or wrong is left to CPython's own decoder and encoder.
#include <nlohmann/json.hpp>

#include "../eval/containers.h"
#include "disk.h"
#include "host.h"

namespace shapeproof::python {
namespace {

/// Makes Python's values of what the parser reads.
class JsonValues final : public nlohmann::json::json_sax_t {
 public:
  JsonValues(Context& in, Tags tags) : in_(in), tags_(tags) {}

  Value document() const { return document_; }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(Cond(value).with_tags(tags_)); }
  bool number_integer(int64_t value) override { return value != INT64_MIN && add(Expr(value).with_tags(tags_)); }
  bool number_unsigned(uint64_t value) override {
    return std::in_range<int64_t>(value) && number_integer(static_cast<int64_t>(value));
  }
  /// The parser takes a long integer for a float.
  bool number_float(double value, const std::string& written) override {
    return written.find_first_of(".eE") != std::string::npos && add(Float{value, nullptr, tags_});
  }
  bool string(std::string& text) override { return add(in_.heap.make_str(text, tags_)); }
  bool key(std::string& text) override {
    key_ = in_.heap.make_str(text, tags_);
    return true;
  }
  bool start_object(size_t /*size*/) override { return enter(in_.heap.make<Dict>(in_.types().dict)); }
  bool start_array(size_t /*size*/) override { return enter(in_.heap.make_sequence(in_.types().list, {}, tags_)); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  /// Python's own limit lies further out.
  static constexpr size_t kMaxDepth = 200;

  bool add(Value value) {
    in_.budget.spend(1);
    if (open_.empty()) {
      document_ = value;
    } else if (const auto* list = open_.back().as<Sequence>()) {
      in_.budget.limit_items(std::ssize(list->items));
      in_.heap.append(*list, value);
    } else {
      insert(in_, *open_.back().as<Dict>(), key_, value);
    }
    return true;
  }

  bool enter(Value container) {
    add(container);
    open_.push_back(container);
    return open_.size() < kMaxDepth;
  }

  bool leave() {
    open_.pop_back();
    return true;
  }

  Context& in_;
  Tags tags_;
  Value document_;
  Value key_;
  std::vector<Value> open_;
};

Value parse_json(In in, Args args) {
  const Text& text = expect<Str>(in, args[0]).text;
  in.budget.pay_for_text(text.bytes.size(), Pass::Quote);
  // The parser would stop at a NUL, and pass over a byte order mark.
  if (!text.holes.empty() || text.bytes.find('\0') != std::string::npos || text.bytes.starts_with("\uFEFF")) return {};
  JsonValues values(in, args[0].tags());
  if (!nlohmann::json::sax_parse(text.bytes.begin(), text.bytes.end(), &values)) return {};
  return in.heap.make_sequence(in.types().tuple, {values.document()});
}

/// For a file that is too long for a string.
Value read_json(In in, Args args) try {
  const std::string& place = bytes_of(in, args[0]);
  const shapeproof::Bytes bytes = in.host.disk.content(place, in.builder);
  in.budget.pay_for_text(bytes.view().size(), Pass::Quote);
  JsonValues values(in, {});
  if (!nlohmann::json::sax_parse(bytes.view().begin(), bytes.view().end(), &values))
    throw ir::InputError("it is no plain JSON");
  return values.document();
} catch (const ir::InputError& error) {
  in.gaps.give_up(shown_path(bytes_of(in, args[0])) + " is not read: " + error.what());
}

Value quote_json(In in, Args args) {
  const Text& text = expect<Str>(in, args[0]).text;
  in.budget.pay_for_text(text.bytes.size(), Pass::Quote);
  if (!text.holes.empty()) return {};
  try {
    const bool is_ascii_only = args[1].boolean() && args[1].boolean()->is_true();
    Text quoted{nlohmann::json(text.bytes).dump(-1, ' ', is_ascii_only)};
    in.budget.limit_text(quoted);
    return in.heap.make_str(std::move(quoted), args[0].tags());
  } catch (const nlohmann::json::type_error&) {
    return {};  // It has a lone surrogate.
  }
}

constexpr auto kJsonPrimitives = std::to_array<Primitive>({
    {"parse_json", 1, parse_json},
    {"quote_json", 2, quote_json},
    {"read_json", 1, read_json},
});

}  // namespace

std::span<const Primitive> json_primitives() { return kJsonPrimitives; }

}  // namespace shapeproof::python
