#include "default_type.h"

#include "../eval/calls.h"
#include "../eval/iteration.h"
#include "recording.h"
#include "storage.h"

namespace shapeproof::python {
namespace {

bool has_usual_default(In in) {
  return in.gaps.known(mode(in, "default_type"_n)).object() == mode(in, "single_precision"_n).object();
}

bool is_float_tensor(In in, Value value) {
  return value.as<Tensor>() && !ir::integer_range(described_tensor(in, value).type);
}

}  // namespace

std::optional<Match> with_default_type(In in, const Match& match) {
  if (has_usual_default(in)) return std::nullopt;
  const std::optional<size_t> type = match.schema->position_of("dtype");
  if (!type || !match.values[*type].is_none()) return std::nullopt;
  constexpr auto kOfFloats =
      std::to_array<std::string_view>({"empty", "eye", "linspace", "logspace", "ones", "rand", "randn", "zeros"});
  if (std::ranges::count(kOfFloats, match.schema->owner->name()) == 0) return std::nullopt;
  Match typed = match;
  typed.values[*type] = mode(in, "default_type"_n);
  return typed;
}

Value in_default_type(In in, const Match& match, Value result) {
  if (has_usual_default(in) || !result.as<Tensor>() || described_tensor(in, result).type != ir::DType::Float32)
    return result;
  for (size_t at = 0; at < match.values.size(); ++at) {
    const Value value = match.values[at];
    const ir::aten::Kind kind = match.schema->parameters[at].kind;
    if (value.is_none()) continue;
    const bool has_floats =
        kind == ir::aten::Kind::Tensors
            ? std::ranges::any_of(collect(in, value), std::bind_front(is_float_tensor, std::ref(in)))
            : is_float_tensor(in, value);
    if (has_floats || kind == ir::aten::Kind::ElementType) return result;
  }
  return call(in, mode(in, "convert"_n), {result, mode(in, "default_type"_n)});
}

}  // namespace shapeproof::python
