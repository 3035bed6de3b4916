// The signatures of PyTorch's operators. Each name's are read from schemas.tsv when it is first called.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shapeproof::ir::aten {

struct Operator;
class Overloads;

enum class Kind : uint8_t {
  Tensor,
  Tensors,
  Out,  ///< A tensor of `out=`.
  Scalar,
  Scalars,
  Integer,
  Size,  ///< An integer, or anything with `__index__`.
  Integers,
  Float,
  Floats,
  Flag,
  Text,
  ElementType,
  MemoryFormat,
  Layout,
  Device,
  Generator,
  AxisName,
  AxisNames,
  Other,
};

struct Parameter {
  std::string_view name{};
  Kind kind = Kind::Other;
  uint8_t length = 0;  ///< Of a list. If not 0, one integer may stand for that many.
  bool takes_none = false;
  bool takes_none_as_item = false;
  bool is_optional = false;
  bool is_keyword_only = false;
  std::string_view fallback{};  ///< The default as it is written. Empty for None.

  /// Whether it is an index or a mask, whose type and values say nothing of the result's.
  bool picks_elements() const;
};

/// Where Python finds an operator. `Internal` has them all, under ATen's names.
enum class Space : uint8_t { Internal, Torch, Tensor, Nn, Linalg, Fft, Special };

std::optional<Space> space_named(std::string_view name);

struct Schema {
  const Overloads* owner = nullptr;
  std::string_view overload{};
  std::string_view out_overload{};  ///< What the dispatcher calls it with `out=`.
  std::vector<Parameter> parameters{};
  std::vector<Parameter> results{};
  uint8_t spaces = 0;

  bool is_in(Space space) const { return (spaces >> static_cast<int>(space) & 1) != 0; }
  std::optional<size_t> position_of(std::string_view parameter) const;
};

/// How a name relates to the operator of its row: `add_` and `view_copy` have none of their own.
enum class Form : uint8_t { Plain, InPlace, Copy };

/// All the signatures of one name, in the order in which PyTorch tries them.
class Overloads {
 public:
  Overloads(std::string_view name, std::string_view lines);

  std::string_view name() const { return name_; }
  /// As a Call has it: `aten.add_`.
  std::string qualified_name() const;
  /// Null if we have no rule for it.
  const Operator* row() const { return row_; }
  Form form() const { return form_; }
  bool is_in(Space space) const { return (spaces_ >> static_cast<int>(space) & 1) != 0; }
  std::span<const Schema> schemas() const;

 private:
  std::string_view name_;
  std::string_view lines_;
  const Operator* row_;
  Form form_ = Form::Plain;
  uint8_t spaces_ = 0;
  mutable std::once_flag is_parsed_;
  mutable std::vector<Schema> schemas_;
};

/// Null if PyTorch has no such operator.
const Overloads* find_overloads(std::string_view name);
/// Sorted by name.
std::span<const Overloads* const> all_overloads();

}  // namespace shapeproof::ir::aten
