#include "operands.h"

#include <ranges>
#include <unordered_map>

namespace shapeproof::python {
namespace {

/// What each input of an operator may be: T a tensor, S a tensor or a number, I an integer, L a list of integers,
/// N either of those, B a bool and `.` anything. A small letter allows None too, and the last one stands for the rest.
std::string_view operand_kinds(const std::string& op) {
  static const auto kinds = [] {
    std::unordered_map<std::string, std::string_view> by_name;
    const auto add = [&](std::string_view letters, std::string_view names) {
      for (const auto name : std::views::split(names, ' '))
        by_name.emplace("aten." + std::string(name.begin(), name.end()), letters);
    };
    add("S", "add bitwise_and bitwise_or bitwise_xor div eq floor_divide ge gt le lt mul ne pow remainder sub");
    add("TS", "add_ bitwise_and_ bitwise_or_ bitwise_xor_ copy_ div_ floor_divide_ mul_ pow_ remainder_ sub_ where");
    add("T", "atan2 bmm complex einsum logical_and logical_or logical_xor matmul maximum minimum mm polar");
    add("T", "binary_cross_entropy binary_cross_entropy_with_logits embedding l1_loss mse_loss smooth_l1_loss");
    add("TI", "cumsum flatten glu log_softmax narrow one_hot pixel_shuffle select softmax topk transpose tril triu");
    add("TI", "unfold unsqueeze");
    add("TL", "expand flip permute repeat reshape view");
    add("TnB", "all amax amin any logsumexp mean norm std sum var");
    add("TiB", "argmax argmin max median min prod");
    add("TIB", "multinomial sort");
    add("TTtNnNI", "conv1d conv2d conv3d");
    add("TTtNNNIN", "conv_transpose1d conv_transpose2d conv_transpose3d");
    add("TNNNNB", "max_pool1d max_pool2d max_pool3d");
    add("TNNNB", "avg_pool1d avg_pool2d avg_pool3d");
    add("TttttB", "batch_norm instance_norm");
    add("TTtI", "cross_entropy_loss nll_loss");
    add("TIT", "gather index_select");
    add("TTS", "masked_fill masked_fill_");
    add("Ts", "clamp clamp_ write");
    add("L.", "empty rand randn tensor");
    add("TIIItB.", "istft stft");
    add("Tn", "roll squeeze");
    add("TL", "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d upsample");
    add("TL", "adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d");
    add("IT", "cat stack");
    add("I", "arange randperm");
    for (const auto& [name, letters] : {std::pair{"bucketize", "STB"},
                                        {"full", "LS"},
                                        {"group_norm", "TIt"},
                                        {"layer_norm", "TLt"},
                                        {"linear", "TTt"},
                                        {"linspace", "SSI"},
                                        {"pad", "TLs"},
                                        {"randint", "IIL"},
                                        {"repeat_interleave", "TSI"},
                                        {"scaled_dot_product_attention", "TTTt"},
                                        {"scatter", "TITS"},
                                        {"split_with_sizes", "TLI"}})
      add(letters, name);
    return by_name;
  }();
  const auto found = kinds.find(op);
  return found != kinds.end() ? found->second : "T.";
}

/// The rules would take a number or a list for a small tensor, and a bool
/// for an integer. A float for an integer is left to them, since they know the size that it spoils.
const char* lacking_kind(char kind, Value value) {
  const auto* list = value.as<Sequence>();
  if (value.as<Tensor>() && kind == 'B') return "a bool";
  if (value.as<Tensor>()) return kind == 'L' ? "a tuple" : nullptr;
  const bool is_plain = value.is_none() || value.is_number() || value.as<Str>() || list;
  if (!is_plain || (value.is_none() && std::islower(kind) != 0)) return nullptr;
  const bool is_integer = value.is_number() && !value.boolean();
  // PyTorch looks at the type of the first item only.
  const bool are_integers = list && (list->items.empty() || !list->items[0].boolean());
  switch (std::toupper(kind)) {
    case 'T': return "a tensor";
    case 'S': return value.is_number() ? nullptr : "a tensor or a number";
    case 'I': return is_integer ? nullptr : "an integer";
    case 'L': return are_integers ? nullptr : "a tuple of integers";
    case 'N': return is_integer || are_integers ? nullptr : "integers";
    case 'B': return value.boolean() ? nullptr : "a bool";
    default: return nullptr;
  }
}

}  // namespace

const char* wanted_instead(const std::string& op, size_t input, Value value) {
  const std::string_view kinds = operand_kinds(op);
  return lacking_kind(kinds[std::min(input, kinds.size() - 1)], value);
}

}  // namespace shapeproof::python
