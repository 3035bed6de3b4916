#include "schema.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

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
  static const auto by_name = [] {
    std::unordered_map<std::string_view, std::span<const Schema>> all;
    for (const Schema& schema : kSchemas) {
      std::span<const Schema>& versions = all[schema.name.view()];
      versions = {versions.empty() ? &schema : versions.data(), versions.size() + 1};
    }
    return all;
  }();
  const auto found = by_name.find(op);
  return found != by_name.end() ? found->second : std::span<const Schema>();
}

const Schema* find_schema(std::string_view op, int64_t opset) {
  const std::span<const Schema> versions = schemas_of(op);
  const auto later = std::ranges::upper_bound(versions, opset, {}, &Schema::since);
  return later == versions.begin() ? nullptr : &*std::prev(later);
}

}  // namespace shapeproof::onnx
