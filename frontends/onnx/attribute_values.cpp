#include "attribute_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "shapeproof/frontends/split.h"

namespace shapeproof::onnx {
namespace {

using Integers = std::vector<int64_t>;

/// The words that a kernel insists on. Other attributes fall back on a default.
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
    {"Resize", 1, "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil"},
    {"Resize", 1, "keep_aspect_ratio_policy", "stretch not_larger not_smaller"},
    {"RoiAlign", 1, "mode", "avg max"},
    {"StringNormalizer", 1, "case_change_action", "LOWER UPPER NONE"},
    {"TfIdfVectorizer", 1, "mode", "TF IDF TFIDF"},
    {"Upsample", 7, "mode", "nearest linear cubic"},
    {"", 1, "auto_pad", "NOTSET SAME_UPPER SAME_LOWER VALID"},
    {"", 1, "direction", "forward reverse bidirectional"},
});

/// Of an integer, or of each in a list.
struct Bounds {
  std::string_view op;
  std::string_view attribute;
  int64_t least;
  int64_t most = INT64_MAX;
};

constexpr auto kBounds = std::to_array<Bounds>({
    {"DequantizeLinear", "block_size", 0},
    {"GRU", "hidden_size", 1},
    {"LRN", "size", 1},
    {"LSTM", "hidden_size", 1},
    {"MaxUnpool", "kernel_shape", 1},
    {"Mod", "fmod", 0, 1},
    {"NonMaxSuppression", "center_point_box", 0, 1},
    {"QuantizeLinear", "block_size", 0},
    {"ReverseSequence", "batch_axis", INT64_MIN, 1},
    {"ReverseSequence", "time_axis", INT64_MIN, 1},
    {"TfIdfVectorizer", "max_skip_count", 0},
    {"TfIdfVectorizer", "min_gram_length", 1},
    {"TfIdfVectorizer", "ngram_counts", 0},
    {"TfIdfVectorizer", "ngram_indexes", 0},
});

template <class T>
const T* find_value(const ir::Call& call, std::string_view attribute) {
  for (const auto& [name, value] : call.attributes) {
    if (name == attribute) return std::get_if<T>(&value);
  }
  return nullptr;
}

template <class T>
T value_or(const ir::Call& call, std::string_view attribute, const T& fallback = {}) {
  const T* value = find_value<T>(call, attribute);
  return value ? *value : fallback;
}

std::string wrong_word(const ir::Call& call, std::string_view attribute, const std::string& word) {
  const auto* choice = std::ranges::find_if(kChoices, [&](const Choice& c) {
    return (c.op.empty() || c.op == call.name) && c.since <= call.version && c.attribute == attribute;
  });
  const bool is_default = word.empty() && (attribute == "auto_pad" || attribute == "nearest_mode");
  const bool is_unread = attribute == "nearest_mode" && value_or<std::string>(call, "mode", "nearest") != "nearest";
  if (choice == kChoices.end() || is_default || is_unread) return "";
  const std::vector<std::string_view> words = split(choice->words, ' ');
  if (std::ranges::count(words, word) > 0) return "";
  return fmt::format("its {} is '{}', and must be one of {}", attribute, word, fmt::join(words, ", "));
}

std::string wrong_integer(const ir::Call& call, std::string_view attribute, int64_t number, std::string_view verb) {
  const bool names_a_type = attribute == "dtype" || attribute == "output_dtype" || attribute == "output_datatype";
  if (names_a_type && number != 0 && ir::dtype_from_number(number) == ir::DType::Unknown)
    return fmt::format("its {} is {}, which is no element type", attribute, number);
  const auto* bounds =
      std::ranges::find_if(kBounds, [&](const Bounds& b) { return b.attribute == attribute && b.op == call.name; });
  if (bounds == kBounds.end() || (number >= bounds->least && number <= bounds->most)) return "";
  const bool is_low = number < bounds->least;
  return fmt::format("its {} {} {}, and must be at {} {}", attribute, verb, number, is_low ? "least" : "most",
                     is_low ? bounds->least : bounds->most);
}

std::string wrong_value(const ir::Call& call, std::string_view attribute, const ir::Attribute& value) {
  if (const auto* word = std::get_if<std::string>(&value)) return wrong_word(call, attribute, *word);
  if (const auto* number = std::get_if<int64_t>(&value)) return wrong_integer(call, attribute, *number, "is");
  if (const auto* list = std::get_if<Integers>(&value); list && !list->empty())
    return wrong_integer(call, attribute, std::ranges::min(*list), "holds");
  const auto* real = std::get_if<double>(&value);
  if (real && *real <= 0 &&
      (call.name == "LRN" ? attribute != "bias" : call.name == "Attention" && attribute == "scale"))
    return fmt::format("its {} is {}, and must be positive", attribute, static_cast<float>(*real));
  return "";
}

std::string wrong_padding(const ir::Call& call) {
  const auto* pads = find_value<Integers>(call, "pads");
  if (!pads) return "";
  const auto automatic = value_or<std::string>(call, "auto_pad");
  if (call.name.find("Conv") != std::string::npos && !automatic.empty() && automatic != "NOTSET")
    return "it has both pads and an auto_pad";
  const auto kernel = value_or<Integers>(call, "kernel_shape");
  if (!call.name.ends_with("Pool") || pads->size() != 2 * kernel.size()) return "";
  for (size_t i = 0; i < pads->size(); ++i) {
    if (const int64_t window = kernel[i % kernel.size()]; (*pads)[i] >= window)
      return fmt::format("the padding is as large as the window of {}", window);
  }
  return "";
}

bool repeats_a_gram(std::span<const int64_t> grams, size_t length) {
  std::set<Integers> seen;
  for (; !grams.empty(); grams = grams.subspan(length)) {
    if (!seen.emplace(grams.data(), grams.data() + length).second) return true;
  }
  return false;
}

/// A TfIdfVectorizer's pool has the 1-grams, then the 2-grams and so on, and `ngram_counts` says where each start.
std::string wrong_ngrams(const ir::Call& call) {
  const auto shortest = value_or<int64_t>(call, "min_gram_length");
  const auto longest = value_or<int64_t>(call, "max_gram_length");
  auto starts = value_or<Integers>(call, "ngram_counts");
  if (longest < shortest || longest > std::ssize(starts))
    return fmt::format("its max_gram_length is {}, and must lie in {}..{}", longest, shortest, starts.size());
  const size_t indexes = value_or<Integers>(call, "ngram_indexes").size();
  if (indexes == 0) return "its ngram_indexes is empty";
  if (const auto* weights = find_value<std::vector<double>>(call, "weights"); weights && weights->size() != indexes)
    return fmt::format("it has {} weights for {} ngram_indexes", weights->size(), indexes);

  const auto* words = find_value<ir::Literal>(call, "pool_strings");
  const auto numbers = value_or<Integers>(call, "pool_int64s");
  starts.push_back(words && !words->dims.empty() ? words->dims[0] : std::ssize(numbers));
  if (starts.back() == 0) return "its pool is empty";
  if (!std::ranges::is_sorted(starts)) return "its ngram_counts must rise, and stay within the pool";
  for (int64_t length = 1; length < std::ssize(starts); ++length) {
    const int64_t count = starts[length] - starts[length - 1];
    if (count % length != 0) return fmt::format("its pool has {} items for {}-grams", count, length);
    if (!words && length >= shortest && length <= longest &&
        repeats_a_gram(std::span(numbers).subspan(starts[length - 1], count), length))
      return fmt::format("its pool has a {}-gram twice", length);
  }
  return "";
}

}  // namespace

std::string fault_of_values(const ir::Call& call) {
  if (call.attributes.empty()) return "";
  for (const auto& [name, value] : call.attributes) {
    if (std::string fault = wrong_value(call, name, value); !fault.empty()) return fault;
  }
  const std::string_view op = call.name;
  if (op == "TfIdfVectorizer") return wrong_ngrams(call);
  if (op == "LRN" && value_or<int64_t>(call, "size") % 2 == 0) return "its size is even, and must be odd";
  if (op == "ReverseSequence") {
    if (const auto time = value_or<int64_t>(call, "time_axis"); time == value_or<int64_t>(call, "batch_axis", 1))
      return fmt::format("the batch axis and the time axis are both {}", time);
  }
  return wrong_padding(call);
}

}  // namespace shapeproof::onnx
