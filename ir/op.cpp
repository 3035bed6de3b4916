#include "op.h"

#include <algorithm>

namespace shapeproof::ir {

Op::Op(Builder& builder, const Operation& operation, size_t output_count)
    : builder_(builder), operation_(operation), call_(*operation.call), output_count_(output_count) {}

void Op::malformed(const std::string& cause) const {
  if (is_torch()) throw Unmodelled{Problem::Unsupported, "this call " + cause};
  throw InputError(call_.name + " node '" + call_.site.node + "' " + cause);
}

ValueId Op::input_id(size_t index) const {
  if (!has_input(index)) malformed("lacks its input " + std::to_string(index));
  return operation_.inputs[index];
}

const Tensor& Op::input(size_t index) const {
  const auto* tensor = std::get_if<Tensor>(&value(index));
  if (!tensor) malformed("needs a tensor as input " + std::to_string(index));
  return *tensor;
}

const Sequence& Op::sequence(size_t index) const {
  const auto* sequence = std::get_if<Sequence>(&value(index));
  if (!sequence) malformed("needs a sequence as input " + std::to_string(index));
  return *sequence;
}

const Tensor& Op::input(size_t index, int64_t rank, const char* role) {
  const Tensor& tensor = input(index);
  if (tensor.rank() != rank)
    fail(Problem::RankMismatch, "{} must have rank {}, but has shape {}", role, rank, tensor.dims);
  return tensor;
}

const Tensor& Op::input_of_least_rank(size_t index, int64_t rank, const char* role) {
  const Tensor& tensor = input(index);
  if (tensor.rank() < rank) {
    fail(Problem::RankMismatch, "{} must have rank {} or more, but has shape {}", role, rank, tensor.dims);
  }
  return tensor;
}

const Tensor& Op::integer_input(size_t index) {
  const Tensor& tensor = input(index);
  if (is_torch() && !integer_range(tensor.type))
    fail(Problem::TypeMismatch, "a size or an axis is a {}, and must be an integer",
         tensor.type == DType::String ? "string" : "float");
  return tensor;
}

std::vector<Expr> Op::integers(size_t index) {
  std::vector<Expr> values = builder_.integers(integer_input(index));
  note_supplied(index, values);
  return values;
}

std::vector<Expr> Op::integer_list(size_t index, const char* role) {
  const Tensor& list = input(index, 1, role);
  if (precision_of(list.type))
    fail(Problem::TypeMismatch, "{} must be integers, but is {}", role, std::string(name_of(list.type)));
  std::vector<Expr> values = builder_.integers(list);
  note_supplied(index, values);
  return values;
}

Expr Op::integer(size_t index, const char* role) {
  Tensor tensor = integer_input(index);
  require(tensor.size() == 1, Problem::InvalidArgument, "{} must be one number, but has shape {}", role, tensor.dims);
  std::ranges::fill(tensor.dims, 1);
  const std::vector<Expr> values = builder_.integers(tensor);
  note_supplied(index, values);
  return values[0];
}

std::optional<std::vector<Real>> Op::reals(size_t index) {
  const Tensor& tensor = input(index);
  const std::optional<int64_t> count = element_count(tensor.dims, 64);
  if (!count || tensor.source != Source::Sizes || !precision_of(tensor.type)) return std::nullopt;
  std::vector<Real> values;
  for (int64_t i = 0; i < *count; ++i) {
    const std::optional<Scalar> element = flat_element(workspace(), tensor, i);
    if (!element) return std::nullopt;
    values.push_back(std::get<Real>(*element));
  }
  return values;
}

int64_t Op::fixed(Expr value, const char* role) {
  if (const std::optional<int64_t> known = value.known()) return *known;
  // A choice among a few values splits into cases.
  const Interval range = value.bounds();
  if (!value.involves(Role::Opaque) && range.hi - range.lo < 8) {
    for (int64_t candidate = narrow(range.lo); candidate < range.hi; ++candidate) {
      if (builder_.branch(value == candidate)) return candidate;
    }
    return narrow(range.hi);
  }
  throw Unmodelled{value.involves(Role::Opaque) ? Problem::DataDependent : Problem::Unsupported,
                   std::string(role) + " is not a constant"};
}

std::optional<std::vector<int64_t>> Op::fixed_list(const char* attribute, size_t index) {
  if (has_attribute(attribute)) return ints_attribute(attribute);
  if (!has_input(index)) return std::nullopt;
  std::vector<int64_t> values;
  for (const Expr value : integers(index)) values.push_back(fixed(value, attribute));
  return values;
}

const Attribute* Op::find(std::string_view attribute) const {
  const auto found = std::ranges::find(call_.attributes, attribute, &std::pair<std::string, Attribute>::first);
  return found != call_.attributes.end() ? &found->second : nullptr;
}

template <class T>
const T& Op::attribute_as(std::string_view attribute) const {
  const Attribute* found = find(attribute);
  if (!found) malformed("lacks its attribute '" + std::string(attribute) + "'");
  if (!std::holds_alternative<T>(*found)) malformed("has the wrong type of attribute '" + std::string(attribute) + "'");
  return std::get<T>(*found);
}

int64_t Op::int_attribute(std::string_view attribute, std::optional<int64_t> fallback) const {
  return fallback && !has_attribute(attribute) ? *fallback : attribute_as<int64_t>(attribute);
}

int64_t Op::count_attribute(std::string_view attribute, std::optional<int64_t> fallback) {
  const int64_t count = int_attribute(attribute, fallback);
  if (count < 1) fail(Problem::InvalidArgument, "{} is {}, and must be positive", std::string(attribute), count);
  return count;
}

DType Op::type_attribute(std::string_view attribute, DType fallback) const {
  const int64_t number = int_attribute(attribute, 0);
  return number == 0 ? fallback : dtype_from_number(number);
}

std::string Op::text_attribute(std::string_view attribute, std::optional<std::string> fallback) const {
  return fallback && !has_attribute(attribute) ? *fallback : attribute_as<std::string>(attribute);
}

std::vector<int64_t> Op::ints_attribute(std::string_view attribute,
                                        std::optional<std::vector<int64_t>> fallback) const {
  if (fallback && (!has_attribute(attribute) || attribute_as<std::vector<int64_t>>(attribute).empty()))
    return *fallback;
  return attribute_as<std::vector<int64_t>>(attribute);
}

std::vector<double> Op::reals_attribute(std::string_view attribute) const {
  return attribute_as<std::vector<double>>(attribute);
}

const Literal& Op::literal_attribute(std::string_view attribute) const { return attribute_as<Literal>(attribute); }

void Op::unsure_if(Cond condition, const char* reason) {
  if (!condition.is_false() && !trusts(!condition)) builder_.unsure_if(condition, Problem::Unsupported, {reason});
}

void Op::abandon_if(Cond condition, const char* reason) {
  if (!is_over_dims(condition)) return unsure_if(condition, reason);
  if (builder_.branch(condition)) throw Unmodelled{Problem::Unsupported, reason};
}

Expr Op::equal(Expr a, Expr b, const char* format, Problem problem) {
  require(a == b, problem, format, a, b);
  return simpler(a, b);
}

void Op::expect_shape(size_t index, const Shape& dims, const char* role) {
  if (!has_input(index)) return;
  const Tensor& tensor = input(index, std::ssize(dims), role);
  for (int64_t axis = 0; axis < tensor.rank(); ++axis) {
    require(tensor.dim(axis) == dims[axis], Problem::SizeMismatch, "axis {} of {} {} is {}, but must be {}", axis, role,
            tensor.dims, tensor.dim(axis), dims[axis]);
  }
}

int64_t Op::axis(int64_t axis, int64_t rank) {
  if (axis < -rank || axis >= rank)
    fail(Problem::RankMismatch, "axis {} does not exist in a tensor of rank {}", axis, rank);
  return axis < 0 ? axis + rank : axis;
}

Shape Op::broadcast(const Shape& a, const Shape& b) {
  Shape result = a.size() >= b.size() ? a : b;
  for (size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const Expr x = a[a.size() - back];
    const Expr y = b[b.size() - back];
    Expr& size = result[result.size() - back];
    if (x.is(y) || x.is(1) || y.is(1)) {
      size = x.is(1) ? y : x;
      continue;
    }
    require(x == y || x == 1 || y == 1, Problem::BroadcastMismatch, "cannot broadcast {} with {}, in shapes {} and {}",
            x, y, a, b);
    const bool is_x = holds(x == y || y == 1);
    const bool is_y = holds(x == y || x == 1);
    if (is_x && is_y) {
      size = simpler(x, y);
    } else if (is_x || is_y) {
      size = is_x ? x : y;
    } else {
      size = holds(x >= 1 && y >= 1) ? max(x, y) : select(x == 1, y, x);
    }
  }
  return result;
}

void Op::require_broadcasts_to(const Shape& dims, const Shape& target, const char* role) {
  if (dims.size() > target.size())
    fail(Problem::RankMismatch, "{} has shape {}, with more axes than {}", role, dims, target);
  for (size_t back = 1; back <= dims.size(); ++back) {
    const Expr size = dims[dims.size() - back];
    const Expr wanted = target[target.size() - back];
    require(size == wanted || size == 1, Problem::BroadcastMismatch,
            "cannot broadcast {} to {}: {} has shape {}, against {}", size, wanted, role, dims, target);
  }
}

DType Op::common_type(DType a, DType b) {
  if (a == DType::Unknown || b == DType::Unknown) return DType::Unknown;
  if (a != b) {
    fail(Problem::TypeMismatch, "one input is {} and another is {}", std::string(name_of(a)), std::string(name_of(b)));
  }
  return a;
}

Expr Op::least(Expr a, Expr b) {
  if (holds(a <= b)) return a;
  return holds(b <= a) ? b : min(a, b);
}

Expr Op::greatest(Expr a, Expr b) {
  if (holds(a >= b)) return a;
  return holds(b >= a) ? b : max(a, b);
}

void Op::output(Tensor tensor) {
  for (const ValueId id : operation_.inputs) {
    const Value* operand = id == kAbsent ? nullptr : &builder_.value(id);
    if (const auto* input = std::get_if<Tensor>(operand)) {
      tensor.source = std::max(tensor.source, input->source);
      tensor.may_be_strided |= input->may_be_strided;
    }
    if (const auto* list = std::get_if<Sequence>(operand)) {
      for (const Tensor& item : list->items) tensor.source = std::max(tensor.source, item.source);
      if (list->pattern) tensor.source = std::max(tensor.source, list->pattern->source);
    }
  }
  outputs_.emplace_back(std::move(tensor));
}

void Op::output(DType type, Shape dims) {
  output(Tensor{type, std::move(dims)});
  Source& source = std::get<Tensor>(outputs_.back()).source;
  if (!integer_range(type)) source = std::min(source, Source::Data);
}

std::vector<Value> Op::take_outputs() && {
  if (outputs_.size() < output_count_) unsure_if(true, "it has more outputs than its rule knows of");
  outputs_.resize(output_count_);
  return std::move(outputs_);
}

Expr simpler(Expr a, Expr b) {
  const auto cost = [](Expr size) {
    return std::tuple(size.involves(Role::Opaque), size.involves(Role::Index), size.depth());
  };
  return cost(b) < cost(a) ? b : a;
}

Shape part_of(const Shape& dims, int64_t begin, int64_t end) {
  const int64_t rank = std::ssize(dims);
  const auto position = [&](int64_t bound) { return std::clamp<int64_t>(bound < 0 ? bound + rank : bound, 0, rank); };
  return {dims.begin() + position(begin), dims.begin() + std::max(position(begin), position(end))};
}

Shape joined(Shape front, const Shape& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

Shape with_dim(Shape dims, int64_t axis, Expr size) {
  dims.at(static_cast<size_t>(axis < 0 ? axis + std::ssize(dims) : axis)) = size;
  return dims;
}

}  // namespace shapeproof::ir
