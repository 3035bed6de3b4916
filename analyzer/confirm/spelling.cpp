#include "spelling.h"

#include <fmt/args.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace shapeproof {
namespace {

using ir::aten::Kind;
using ir::aten::Parameter;
using ir::aten::Schema;
using ir::aten::Space;

/// For each parameter, its argument in Python. Empty if the call has none.
using ArgumentTexts = std::vector<std::string>;

std::string attribute_text(const Parameter& parameter, const ir::Attribute& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) return python_type(ir::dtype_from_number(*number));
  const auto& text = std::get<std::string>(value);
  if (parameter.kind == Kind::MemoryFormat) return "torch." + text;
  return parameter.kind == Kind::AxisNames ? "[" + python_text(text) + "]" : python_text(text);
}

ArgumentTexts argument_texts(const ir::Call& call, const std::vector<std::string>& inputs) {
  const std::vector<Parameter>& parameters = call.schema->parameters;
  std::vector<std::vector<std::string>> items(parameters.size());
  for (size_t input = 0; input < inputs.size(); ++input) {
    const int64_t count = number_of(call.operands[input].count);
    items[call.operands[input].parameter].push_back(count == 1 ? inputs[input]
                                                               : fmt::format("*[{}] * {}", inputs[input], count));
  }
  ArgumentTexts texts;
  for (size_t at = 0; at < parameters.size(); ++at) {
    const std::string joined = fmt::format("{}", fmt::join(items[at], ", "));
    texts.push_back(parameters[at].kind == Kind::Tensors ? "[" + joined + "]" : joined);
  }
  for (const auto& [name, value] : call.attributes) {
    if (const std::optional<size_t> at = call.schema->position_of(name))
      texts[*at] = attribute_text(parameters[*at], value);
  }
  return texts;
}

/// What stands for an argument that is required, and that the IR leaves out.
std::string_view unstated(const Parameter& parameter) {
  if (parameter.kind == Kind::Device) return R"("cpu")";
  return parameter.kind == Kind::AxisNames && !parameter.takes_none ? "[None]" : "None";
}

/// By position as far as that goes, but for flags, which would say nothing without their names.
std::string argument_list(const Schema& schema, const ArgumentTexts& texts, bool is_method) {
  std::vector<std::string> listed;
  std::vector<std::string> outs;
  bool needs_names = false;
  for (size_t at = 0; at < texts.size(); ++at) {
    const Parameter& parameter = schema.parameters[at];
    if (is_method && parameter.name == "self") continue;
    const bool is_skipped = texts[at].empty() && (parameter.is_optional || parameter.is_keyword_only);
    needs_names |= is_skipped || parameter.is_keyword_only || (parameter.kind == Kind::Flag && parameter.is_optional);
    if (is_skipped) continue;
    const std::string text = texts[at].empty() ? std::string(unstated(parameter)) : texts[at];
    if (parameter.kind == Kind::Out) {
      outs.push_back(text);
    } else if (needs_names && parameter.name == "from") {
      listed.push_back(fmt::format(R"(**{{"from": {}}})", text));
    } else {
      listed.push_back(needs_names ? fmt::format("{}={}", parameter.name, text) : text);
    }
  }
  if (outs.size() == 1) listed.push_back("out=" + outs[0]);
  if (outs.size() > 1) listed.push_back(fmt::format("out=({})", fmt::join(outs, ", ")));
  return fmt::format("{}", fmt::join(listed, ", "));
}

/// Empty if the operator is best called as a method.
std::string function_name(const ir::Call& call) {
  // `torch` hides these, mostly behind functions of its own with other signatures.
  static const std::set<std::string_view> hidden{"align_tensors",  "block_diag", "broadcast_tensors",
                                                 "cartesian_prod", "cdist",      "chain_matmul",
                                                 "meshgrid",       "norm",       "split",
                                                 "stft",           "tensordot",  "unique_consecutive",
                                                 "unique_dim"};
  static constexpr auto kModules = std::to_array<std::pair<Space, std::string_view>>(
      {{Space::Linalg, "linalg"}, {Space::Fft, "fft"}, {Space::Special, "special"}});
  const Schema& schema = *call.schema;
  const std::string_view name = schema.owner->name();
  std::string internal =
      fmt::format("torch.ops.aten.{}.{}", name, overload_of(call).empty() ? "default" : overload_of(call));
  // No other binding takes None in a list.
  if (std::ranges::any_of(schema.parameters, &Parameter::takes_none_as_item)) return internal;
  const bool is_method = schema.is_in(Space::Tensor) && !has_out(call);
  if (is_method && (name.ends_with('_') || !schema.is_in(Space::Torch))) return "";
  if (schema.is_in(Space::Torch)) return fmt::format("torch.{}{}", hidden.contains(name) ? "_VF." : "", name);
  for (const auto& [space, module] : kModules) {
    if (schema.is_in(space)) return fmt::format("torch.{}.{}", module, name.substr(module.size() + 1));
  }
  return schema.is_in(Space::Nn) ? fmt::format("torch._C._nn.{}", name) : internal;
}

/// For a step of ir/aten/own_schemas.tsv, with its parameters in braces. Null for PyTorch's operators.
const char* own_spelling(std::string_view name) {
  static const std::map<std::string_view, const char*> spellings{
      {"DataParallel.gather", "torch.cat([{first}] * ({replicas} - 1) + [{last}], {dim})"},
      {"DataParallel.scatter", "{self}.chunk({gpus}, {dim})[{replica}]"},
      {"F.batch_norm", "torch.nn.functional.batch_norm({input}, None, None, training=True)"},
      {"F.binary_cross_entropy", "torch.nn.functional.binary_cross_entropy({input}, {target})"},
      {"F.gaussian_nll_loss", "torch.nn.functional.gaussian_nll_loss({var}, {var}, {var})"},
      {"F.group_norm", "torch.nn.functional.group_norm({input}, {num_groups})"},
      {"F.instance_norm", "torch.nn.functional.instance_norm({input})"},
      {"RNNBase.check_hidden_size", "torch.nn.RNN(1, 1).check_hidden_size({initial_state}, tuple({size}))"},
      {"RNNBase.check_input",
       "torch.nn.RNN({input_size}, 1).check_input({input}.float(), None if {rank} == 3 else [])"},
      {"any_layout", "{self}"},
      {"samples", "{self}"},
      {"tensor", "torch.tensor({values}, dtype={dtype}).view({size})"},
      {"write", "{self}"},
  };
  const auto found = spellings.find(name);
  return found != spellings.end() ? found->second : nullptr;
}

}  // namespace

std::string python_text(std::string_view text) {
  std::string escaped;
  bool is_ascii = true;
  for (const unsigned char byte : text) {
    is_ascii = is_ascii && byte < 0x80;
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    escaped += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return is_ascii ? '"' + escaped + '"' : "b\"" + escaped + R"(".decode(errors="surrogateescape"))";
}

std::string python_type(ir::DType type) { return fmt::format("torch.{}", ir::name_of(type)); }

std::string python_number(const Number& number, ir::DType type) {
  if (const auto* real = std::get_if<double>(&number))
    return std::isfinite(*real) ? fmt::format("{:#}", *real) : fmt::format(R"(float("{}"))", *real);
  const int64_t whole = std::get<int64_t>(number);
  if (type != ir::DType::Bool) return std::to_string(whole);
  return whole != 0 ? "True" : "False";
}

std::string python_call(const ir::Call& call, const std::vector<std::string>& inputs) {
  const Schema& schema = *call.schema;
  const ArgumentTexts texts = argument_texts(call, inputs);
  if (const char* own = own_spelling(schema.owner->name())) {
    fmt::dynamic_format_arg_store<fmt::format_context> named;
    for (size_t at = 0; at < texts.size(); ++at)
      named.push_back(fmt::arg(std::string(schema.parameters[at].name).c_str(), texts[at]));
    return fmt::vformat(own, named);
  }
  const std::string function = function_name(call);
  if (!function.empty()) return fmt::format("{}({})", function, argument_list(schema, texts, false));
  return fmt::format("{}.{}({})", texts.at(schema.position_of("self").value_or(0)), schema.owner->name(),
                     argument_list(schema, texts, true));
}

}  // namespace shapeproof
