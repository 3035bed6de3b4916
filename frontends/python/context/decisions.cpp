#include "decisions.h"

#include "exceptions.h"
#include "gaps.h"

namespace shapeproof::python {

bool decide(Context& in, Cond condition) {
  note_decision(in, condition.tags());
  if (!condition.node()) return condition.is_true();
  in.stack.count_symbolic_decision();
  return in.builder.branch(condition);
}

int64_t fix(Context& in, Expr size) {
  note_decision(in, size.tags());
  return in.builder.fix(size);
}

const std::vector<Value>& items_of(Context& in, const Sequence& sequence) {
  if (sequence.repeats.empty()) return sequence.items;
  std::vector<Value> items;
  for (size_t at = 0; at < sequence.items.size(); ++at) {
    const int64_t count = fix(in, sequence.repeats[at]);
    in.budget.limit_items(Wide{count} + std::ssize(items));
    in.budget.spend(count);
    in.budget.pay_for_items(count);
    in.heap.set(sequence, &Object::tags, sequence.tags | sequence.repeats[at].tags());
    items.insert(items.end(), static_cast<size_t>(count), sequence.items[at]);
  }
  in.heap.set(sequence, &Sequence::repeats, {});
  in.heap.set(sequence, &Sequence::items, std::move(items));
  return sequence.items;
}

std::string spelled_out(Context& in, const Text& text) {
  std::string bytes;
  size_t start = 0;
  for (const auto& [offset, value] : text.holes) {
    bytes.append(text.bytes, start, offset - start) += std::to_string(fix(in, value));
    start = offset;
  }
  return bytes.append(text.bytes, start);
}

const std::string& bytes_of(Context& in, Value text) {
  const auto* str = in.gaps.known(text).as<Str>();
  if (!str) in.exceptions.refuse(text, "is not a str");
  if (!str->text.holes.empty()) str = in.heap.make_str(spelled_out(in, str->text));
  // Whoever asks goes through them.
  in.budget.pay_for_text(str->text.bytes.size(), Pass::Read);
  return str->text.bytes;
}

}  // namespace shapeproof::python
