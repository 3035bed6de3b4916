#include "node_form.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bitset>

#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

/// What the runtime adds to the standard domain, or has there before the standard does.
constexpr std::string_view kRuntimesOwn =
    "Affine Crop DisentangledAttention_TRT DynamicSlice EfficientNMS_TRT GRUUnit GivenTensorFill ImageScaler "
    "LayerNormalization MeanVarianceNormalization MemcpyFromHost MemcpyToHost MultilevelCropAndResize_TRT "
    "ParametricSoftplus PyramidROIAlign_TRT Scale ScaledTanh SimplifiedLayerNormalization ThresholdedRelu";

/// The words that a kernel insists on when it is made, which is at load time. Other attributes fall back on a default.
struct Choice {
  std::string_view op;  ///< Empty for any.
  int64_t since;
  std::string_view attribute;
  std::string_view words;
};

constexpr auto kChoices = std::to_array<Choice>({
    {"BitShift", 1, "direction", "LEFT RIGHT"},
    {"DepthToSpace", 1, "mode", "DCR CRD"},
    {"GridSample", 20, "mode", "linear nearest cubic"},
    {"GridSample", 1, "mode", "bilinear nearest bicubic"},
    {"GridSample", 1, "padding_mode", "zeros border reflection"},
    {"Pad", 1, "mode", "constant reflect edge wrap"},
    {"Resize", 1, "mode", "nearest linear cubic"},
    {"Resize", 1, "coordinate_transformation_mode",
     "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric tf_half_pixel_for_nn "
     "tf_crop_and_resize"},
    {"Resize", 1, "keep_aspect_ratio_policy", "stretch not_larger not_smaller"},
    {"RoiAlign", 1, "mode", "avg max"},
    {"StringNormalizer", 1, "case_change_action", "LOWER UPPER NONE"},
    {"TfIdfVectorizer", 1, "mode", "TF IDF TFIDF"},
    {"Upsample", 7, "mode", "nearest linear cubic"},
    {"", 1, "auto_pad", "NOTSET SAME_UPPER SAME_LOWER VALID"},
    {"", 1, "direction", "forward reverse bidirectional"},
});

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

std::string without_schema(const ir::Call& call) {
  const bool is_standard = call.name.find('.') == std::string::npos;
  if (!is_standard || is_one_of(call.name, kRuntimesOwn)) return "";
  const std::span<const Schema> versions = schemas_of(call.name);
  if (versions.empty()) return fmt::format("ONNX has no operator '{}'", call.name);
  return fmt::format("{} needs opset {}, but the graph has opset {}", call.name, versions.front().since, call.version);
}

std::string wrong_count(const ir::Call& call, size_t count, Schema::Count allowed, const char* noun) {
  const bool is_in_range = std::cmp_greater_equal(count, allowed.least) && std::cmp_less_equal(count, allowed.most);
  if (is_in_range && (count >= 32 || (allowed.forbidden >> count & 1) == 0)) return "";
  std::string wanted = std::to_string(allowed.least);
  if (allowed.most == INT32_MAX) {
    wanted += " or more";
  } else if (allowed.most > allowed.least) {
    wanted += (allowed.forbidden != 0 ? " or " : " to ") + std::to_string(allowed.most);
  }
  return fmt::format("it has {} {}{}, but {} has {} at opset {}", count, noun, count == 1 ? "" : "s", call.name, wanted,
                     call.version);
}

std::string wrong_ends(const GraphNode& node, const ir::Call& call, const Schema& schema) {
  std::string fault = wrong_count(call, node.inputs.size(), schema.input_count, "input");
  if (fault.empty()) fault = wrong_count(call, node.outputs.size(), schema.output_count, "output");
  for (size_t i = 0; fault.empty() && i < node.inputs.size(); ++i) {
    const bool gives_the_type = i == 0 && schema.input_count.most == INT32_MAX && !is_one_of(call.name, "Loop Scan");
    if (node.inputs[i].empty() && (schema.typing().input(i).is_required || gives_the_type))
      fault = fmt::format("it lacks its input '{}'", schema.typing().input(i).name.view());
  }
  for (size_t i = 0; fault.empty() && i < node.outputs.size(); ++i) {
    if (node.outputs[i].empty() && schema.typing().output(i).is_required)
      fault = fmt::format("it lacks its output '{}'", schema.typing().output(i).name.view());
  }
  return fault;
}

std::string_view words_for(AttributeKind kind) {
  switch (kind) {
    case AttributeKind::Real: return "a float";
    case AttributeKind::Integer: return "an integer";
    case AttributeKind::Text: return "a string";
    case AttributeKind::Graph: return "a graph";
    case AttributeKind::Reals: return "a list of floats";
    case AttributeKind::Integers: return "a list of integers";
    default: return "a tensor, a type or a list of strings";
  }
}

AttributeKind kind_of(const ir::Attribute& value) {
  using enum AttributeKind;
  return std::array{Integer, Real, Text, Integers, Reals, Tensor}.at(value.index());
}

std::string wrong_word(const ir::Call& call, const std::string& attribute, const std::string& word) {
  const auto* choice = std::ranges::find_if(kChoices, [&](const Choice& c) {
    return (c.op.empty() || c.op == call.name) && c.since <= call.version && c.attribute == attribute;
  });
  if (choice == kChoices.end() || is_one_of(word, choice->words) || (attribute == "auto_pad" && word.empty()))
    return "";
  return fmt::format("its {} is '{}', and must be one of {}", attribute, word,
                     fmt::join(split(choice->words, ' '), ", "));
}

std::string wrong_number(const ir::Call& call, const std::string& attribute, int64_t number) {
  const bool is_switch = (call.name == "Mod" && attribute == "fmod") || (call.name == "ReverseSequence" && number > 0);
  if (is_switch && number != 0 && number != 1)
    return fmt::format("its {} is {}, and must be 0 or 1", attribute, number);
  const bool is_no_type = attribute == "dtype" && number != 0 && ir::dtype_from_number(number) == ir::DType::Unknown;
  return is_no_type ? fmt::format("its dtype is {}, which is no element type", number) : "";
}

std::string wrong_attributes(const GraphNode& node, const ir::Call& call, const Schema& schema) {
  const std::span<const AttributeSchema> known = schema.attributes();
  std::bitset<64> given;
  const auto take = [&](const std::string& name, AttributeKind kind) -> std::string {
    const auto found = std::ranges::find(known, name, [](const AttributeSchema& one) { return one.name.view(); });
    if (found == known.end() && (schema.takes_any_attribute || name.starts_with("__"))) return "";
    if (found == known.end()) return fmt::format("{} has no attribute '{}' at opset {}", call.name, name, call.version);
    if (given.test(found - known.begin())) return fmt::format("it has the attribute '{}' twice", name);
    given.set(found - known.begin());
    // The reader makes a Literal of each of the rarer kinds, and so they have one description.
    if (words_for(kind) == words_for(found->kind)) return "";
    return fmt::format("its attribute '{}' is {}, and must be {}", name, words_for(kind), words_for(found->kind));
  };
  for (const auto& [name, value] : call.attributes) {
    std::string fault = take(name, kind_of(value));
    if (const auto* word = std::get_if<std::string>(&value); word && fault.empty())
      fault = wrong_word(call, name, *word);
    if (const auto* number = std::get_if<int64_t>(&value); number && fault.empty())
      fault = wrong_number(call, name, *number);
    if (!fault.empty()) return fault;
  }
  for (const Subgraph& subgraph : node.subgraphs) {
    if (std::string fault = take(subgraph.attribute, AttributeKind::Graph); !fault.empty()) return fault;
  }
  for (size_t i = 0; i < known.size(); ++i) {
    const bool is_passed_in = known[i].kind == AttributeKind::Graph && !node.references.empty();
    // The schemas leave these two optional, and the kernels do not.
    const bool is_required =
        known[i].is_required || known[i].name.view() == "hidden_size" || known[i].name.view() == "pattern";
    if (is_required && !given.test(i) && !is_passed_in)
      return fmt::format("it lacks its attribute '{}'", known[i].name.view());
  }
  return "";
}

bool is_padded_twice(const ir::Call& call) {
  if (call.name.find("Conv") == std::string::npos) return false;
  int paddings = 0;
  for (const auto& [name, value] : call.attributes) {
    const auto* word = std::get_if<std::string>(&value);
    paddings += name == "pads" || (name == "auto_pad" && word && !word->empty() && *word != "NOTSET");
  }
  return paddings > 1;
}

}  // namespace

std::string fault_of_form(const GraphNode& node, const ir::Call& call, const Schema* schema) {
  if (!schema) return without_schema(call);
  // The runtime's own build of ONNX keeps the first GroupNormalization.
  if (schema->is_deprecated && call.name != "GroupNormalization")
    return fmt::format("{} was removed in opset {}, and the graph has opset {}", call.name, schema->since,
                       call.version);
  if (is_padded_twice(call)) return "it has both pads and an auto_pad";
  const std::string fault = wrong_ends(node, call, *schema);
  return fault.empty() ? wrong_attributes(node, call, *schema) : fault;
}

}  // namespace shapeproof::onnx
