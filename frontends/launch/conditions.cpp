#include "conditions.h"

#include <algorithm>

namespace shapeproof::launch {
namespace {

std::optional<bool> compare(const std::string& left, const std::string& operation, const std::string& right) {
  // A dim may have any value, and after `==` there may be a pattern.
  if ((left + right).find_first_of("{*?[") != std::string::npos) return std::nullopt;
  if (operation == "=" || operation == "==") return left == right;
  if (operation == "!=") return left != right;
  const std::optional<int64_t> a = integer_in(left);
  const std::optional<int64_t> b = integer_in(right);
  if (!a || !b) return std::nullopt;
  const std::map<std::string_view, bool> outcomes{{"-eq", *a == *b}, {"-ne", *a != *b}, {"-lt", *a < *b},
                                                  {"-le", *a <= *b}, {"-gt", *a > *b},  {"-ge", *a >= *b}};
  const auto found = outcomes.find(operation);
  return found != outcomes.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace

std::optional<bool> holds(std::span<const Expanded> words, const std::filesystem::path& folder, const Files& files) {
  if (!std::ranges::all_of(words, [](const Expanded& word) { return word.doubt.empty(); })) return std::nullopt;
  const auto text = [&](size_t at) -> const std::string& { return words[at].word.text; };
  if (words.size() < 2) return !words.empty() && !text(0).empty();
  if (text(0) == "!" && words.size() <= 4) {
    const std::optional<bool> inner = holds(words.subspan(1), folder, files);
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  if (words.size() > 2) return words.size() == 3 ? compare(text(0), text(1), text(2)) : std::nullopt;
  if (text(0) == "-z" || text(0) == "-n") return text(1).empty() == (text(0) == "-z");
  // What is missing here may be there when the job runs.
  const std::filesystem::path path = folder / text(1);
  if (!files.refusal(path).empty()) return std::nullopt;
  const bool is_there = ((text(0) == "-f" || text(0) == "-e") && files.is_file(path)) ||
                        ((text(0) == "-d" || text(0) == "-e") && files.is_folder(path));
  return is_there ? std::optional(true) : std::nullopt;
}

}  // namespace shapeproof::launch
