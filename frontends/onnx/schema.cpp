#include "schema.h"

#include <algorithm>
#include <bit>

namespace shapeproof::onnx {
namespace {

#include "onnx_schemas.inc"

}  // namespace

bool TypeSet::has(Type type) const {
  return (masks.at((type.is_optional ? 2 : 0) + (type.is_sequence ? 1 : 0)) >> static_cast<int>(type.element) & 1) != 0;
}

std::vector<Type> TypeSet::members() const {
  std::vector<Type> types;
  for (size_t form = 0; form < masks.size(); ++form) {
    for (uint64_t rest = masks[form]; rest != 0; rest &= rest - 1)
      types.push_back({ir::dtype_from_number(std::countr_zero(rest)), form % 2 == 1, form >= 2});
  }
  return types;
}

Type TypeSet::only_member() const {
  const bool is_alone = std::has_single_bit(masks[0]) && (masks[1] | masks[2] | masks[3]) == 0;
  return is_alone ? Type{ir::dtype_from_number(std::countr_zero(masks[0]))} : Type{};
}

Typing Schema::typing() const {
  const std::span all(kParameters);
  return {all.subspan(input_rows.first, input_rows.count), all.subspan(output_rows.first, output_rows.count)};
}

std::span<const AttributeSchema> Schema::attributes() const {
  return std::span(kAttributes).subspan(attribute_rows.first, attribute_rows.count);
}

std::span<const Schema> schemas_of(std::string_view op) {
  const auto found =
      std::ranges::equal_range(kSchemas, op, {}, [](const Schema& schema) { return schema.name.view(); });
  return {found.begin(), found.end()};
}

const Schema* find_schema(std::string_view op, int64_t opset) {
  const std::span<const Schema> versions = schemas_of(op);
  const auto later = std::ranges::upper_bound(versions, opset, {}, &Schema::since);
  return later == versions.begin() ? nullptr : &*std::prev(later);
}

}  // namespace shapeproof::onnx
