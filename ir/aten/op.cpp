// A rule's arguments and results. Their types are in promotion.cpp.
#include "op.h"

#include <algorithm>
#include <charconv>
#include <ranges>

namespace shapeproof::ir::aten {
namespace {

/// From a default such as `-1`, `1e-05` or `[0,1]`.
Tensor tensor_of_default(const Parameter& parameter) {
  const std::string_view text = parameter.fallback;
  if (parameter.kind == Kind::Float || text.find_first_of(".e") != std::string_view::npos) {
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return {DType::Float32, {}, {.elements = {Real(value, Precision::Double)}}};
  }
  Shape values;
  for (const auto item : std::views::split(text.starts_with('[') ? text.substr(1, text.size() - 2) : text, ',')) {
    int64_t value = 0;
    std::from_chars(item.data(), item.data() + item.size(), value);
    values.emplace_back(value);
  }
  if (parameter.kind != Kind::Integers) return integer_scalar(values.at(0));
  return integer_vector(text.starts_with('[') ? values : Shape(parameter.length, values.at(0)));
}

}  // namespace

std::string role_of(Name name) {
  if (name == "self") return "the input";
  std::string role = "the " + std::string(name);
  std::ranges::replace(role, '_', ' ');
  return role;
}

Op::Op(Builder& builder, const Operation& operation)
    : ir::Op(builder, operation, 0), call_(*operation.call), schema_(*call_.schema) {}

const Parameter* Op::parameter(Name name) const {
  const std::optional<size_t> position = schema_.position_of(name);
  return position ? &schema_.parameters[*position] : nullptr;
}

std::optional<size_t> Op::input_named(Name name) const {
  for (size_t input = 0; input < input_count(); ++input) {
    if (parameter_of_input(input).name == name) return input;
  }
  return std::nullopt;
}

bool Op::is_given(Name name) const { return input_named(name) || has_attribute(name); }

bool Op::has(Name name) const {
  const Parameter* found = parameter(name);
  return found && (!found->fallback.empty() || is_given(name));
}

Kind Op::kind(Name name) const { return parameter(name) ? parameter(name)->kind : Kind::Other; }

ValueId Op::id(Name name) const {
  const std::optional<size_t> input = input_named(name);
  if (!input) malformed("lacks " + role_of(name));
  return input_id(*input);
}

const Tensor& Op::default_of(Name name) {
  if (!has(name)) malformed("lacks " + role_of(name));
  return defaults_.emplace_back(tensor_of_default(*parameter(name)));
}

const Tensor& Op::tensor(Name name) {
  const std::optional<size_t> given = input_named(name);
  return given ? input(*given) : default_of(name);
}

const Tensor& Op::tensor(Name name, int64_t rank) {
  const Tensor& x = tensor(name);
  if (x.rank() != rank)
    fail(Problem::RankMismatch, "{} must have rank {}, but has shape {}", role_of(name), rank, x.dims);
  return x;
}

const Tensor& Op::tensor_of_least_rank(Name name, int64_t rank) {
  const Tensor& x = tensor(name);
  if (x.rank() < rank)
    fail(Problem::RankMismatch, "{} must have rank {} or more, but has shape {}", role_of(name), rank, x.dims);
  return x;
}

ValueId Op::self_id() const {
  for (size_t input = 0; input < input_count(); ++input) {
    if (const Kind kind = parameter_of_input(input).kind; kind == Kind::Tensor || kind == Kind::Tensors)
      return input_id(input);
  }
  malformed("lacks a tensor");
}

bool Op::is_number_at(size_t input) {
  const Program& program = builder().program();
  return parameter_of_input(input).kind == Kind::Scalar ||
         program.call_of(program.values[input_id(input)].producer).name == "Constant";
}

bool Op::is_number(Name name) {
  const std::optional<size_t> input = input_named(name);
  return !input || is_number_at(*input);
}

void Op::expect_shape(Name name, const Shape& dims) {
  if (const std::optional<size_t> input = input_named(name)) ir::Op::expect_shape(*input, dims, role_of(name).c_str());
}

std::vector<Op::Run> Op::runs(Name name) const {
  std::vector<Run> found;
  for (size_t input = 0; input < input_count(); ++input) {
    if (parameter_of_input(input).name == name)
      found.push_back({has_input(input) ? input_id(input) : kAbsent, call_.operands[input].count});
  }
  return found;
}

std::vector<ValueId> Op::ids(Name name) {
  constexpr int64_t kMaxSpelledOut = 4096;
  std::vector<ValueId> found;
  for (const Run& run : runs(name)) {
    abandon_if(run.count > kMaxSpelledOut, "a list of more than 4,096 tensors is not followed here");
    found.insert(found.end(), builder().fix(run.count), run.id);
  }
  return found;
}

std::vector<const Tensor*> Op::tensors(Name name) {
  std::vector<const Tensor*> found;
  for (const ValueId item : ids(name)) found.push_back(&tensor_at(item));
  return found;
}

Expr Op::integer(Name name) {
  const std::optional<size_t> given = input_named(name);
  return given ? ir::Op::integer(*given, "an integer argument") : builder().integers(default_of(name)).at(0);
}

Shape Op::integers(Name name) {
  const std::optional<size_t> given = input_named(name);
  return given ? ir::Op::integers(*given) : builder().integers(default_of(name));
}

bool Op::flag(Name name) {
  if (is_given(name)) return builder().branch(integer(name) != 0);
  return has(name) && parameter(name)->fallback == "1";
}

std::optional<std::vector<Real>> Op::reals(Name name) {
  const Tensor& x = tensor(name);
  const std::optional<int64_t> count = element_count(x.dims, 64);
  if (!count || x.source != Source::Sizes) return std::nullopt;
  std::vector<Real> values;
  for (int64_t position = 0; position < *count; ++position) {
    const std::optional<Scalar> element = flat_element(workspace(), x, position);
    const std::optional<Scalar> converted = element ? convert(*element, DType::Float64) : std::nullopt;
    if (!converted) return std::nullopt;
    values.push_back(std::get<Real>(*converted));
  }
  return values;
}

std::optional<Real> Op::real(Name name) {
  const std::optional<std::vector<Real>> values = reals(name);
  return values && values->size() == 1 ? std::optional(values->front()) : std::nullopt;
}

std::optional<double> Op::number(Name name) {
  const std::optional<Real> value = real(name);
  return value ? value->known() : std::nullopt;
}

std::string Op::text(Name name) const {
  return text_attribute(name, std::string(parameter(name) ? parameter(name)->fallback : ""));
}

std::optional<DType> Op::dtype(Name name) const {
  return has_attribute(name) ? std::optional(type_attribute(name, DType::Unknown)) : std::nullopt;
}

int64_t Op::axis(Expr axis, int64_t rank) {
  const int64_t count = std::max<int64_t>(rank, 1);
  const int64_t number = builder().fix(axis);
  if (number < -count || number >= count)
    fail(Problem::IndexOutOfRange, "there is no axis {} in the shape {}", axis, self().dims);
  return number < 0 ? number + count : number;
}

std::vector<bool> Op::axes(Name name, int64_t rank) {
  const Shape listed = has(name) ? integers(name) : Shape{};
  std::vector<bool> is_listed(std::max<int64_t>(rank, 1), listed.empty());
  for (const Expr stated : listed) {
    const int64_t number = axis(stated, rank);
    if (is_listed[number]) fail(Problem::InvalidArgument, "axis {} is named twice", number);
    is_listed[number] = true;
  }
  return is_listed;
}

Shape Op::per_axis(Name name, int64_t count) {
  Shape values = integers(name);
  if (values.size() == 1) values.resize(count, values[0]);
  if (std::ssize(values) != count)
    fail(Problem::InvalidArgument, "{} {} does not fit {} axes", role_of(name), values, count);
  return values;
}

Shape Op::broadcast_operands() {
  Shape dims;
  for (size_t input = 0; input < input_count(); ++input) {
    if (parameter_of_input(input).kind == Kind::Tensor) dims = broadcast(dims, this->input(input).dims);
  }
  return dims;
}

void Op::output(DType type, Shape dims, Strides strides) {
  output(Tensor{type, std::move(dims)}, strides);
  if (!is_integral(type)) last_output().source = std::min(last_output().source, Source::Data);
}

void Op::output(Tensor tensor, Derivation derivation) {
  for (size_t input = 0; input < input_count(); ++input) {
    if (has_input(input) && parameter_of_input(input).kind != Kind::Out)
      tensor.source = std::max(tensor.source, this->input(input).source);
  }
  output_as_is(std::move(tensor), std::move(derivation));
}

void Op::output_as_is(Tensor tensor, Derivation derivation) {
  const Strides strides = derivation.strides;
  if (strides == Strides::Unknown || strides == Strides::ChannelsLast) {
    tensor.may_be_strided = tensor.rank() > 0;
  } else if (strides == Strides::Contiguous) {
    tensor.may_be_strided = false;
  } else if (strides >= Strides::Kept || strides == Strides::Dense) {
    tensor.may_be_strided |= tensor_at(derivation.source).may_be_strided;
  } else {
    for (size_t input = 0; input < input_count(); ++input)
      tensor.may_be_strided |= has_input(input) && this->input(input).may_be_strided;
  }
  results_.push_back({std::move(tensor), std::move(derivation)});
}

void Op::output_unchanged(ValueId id) {
  output_as_is(tensor_at(id),
               {.source = id, .elements = Elements::InOrder, .strides = Strides::Kept, .is_source = true});
}

}  // namespace shapeproof::ir::aten
