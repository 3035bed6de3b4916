#include "index.h"

#include "words.h"

namespace shapeproof::torch_build {
namespace {

using Names = std::vector<std::string_view>;

bool is_variant(std::string_view name) {
  const std::string_view stem = name.substr(0, name.find_first_of("0123456789"));
  return stem == name ? is_among(name, {"cpu", "xpu"}) : is_among(stem, {"cu", "rocm"});
}

bool has_any(const Names& names, std::initializer_list<std::string_view> wanted) {
  return std::ranges::find_first_of(names, wanted) != names.end();
}

}  // namespace

Index Index::of_variant(const std::string& variant) {
  const bool is_known = std::ranges::find(wheels(), variant, &Wheel::variant) != wheels().end();
  return is_known ? Index{Holds::Variant, variant} : Index{Holds::Unknown};
}

// Other projects name their indexes as PyTorch does, as in `/llama-cpp-python/whl/cpu`, and have no torch in them.
Index Index::at(std::string_view url, Role role) {
  const std::string address = lowered(halves_of(url, '?').first);
  Names path = words_of(address, "/");
  if (!path.empty() && path[0].ends_with(':')) path.erase(path.begin());
  const Names names = words_of(address, "/.@");
  while (path.size() > 1 && is_among(path.back(), {"simple", "torch", "torch_stable.html"})) path.pop_back();
  if (path.empty()) return {Holds::Nothing};
  if (path.back().substr(path.back().rfind('@') + 1).find_first_of("${") != std::string::npos) return {Holds::Unknown};

  const size_t dash = path.back().find_last_of("-_");
  const std::string variant(path.back().substr(dash + 1));
  const bool is_pytorch = has_any(names, {"pytorch", "pytorch-wheels"}) ||
                          (is_variant(variant) && is_among(path.back().substr(0, dash), {"pytorch", "torch"}));
  // The page of another package, as in `whl/cpu/fbgemm-gpu`.
  if (path.size() > 1 && is_variant(path[path.size() - 2]) && !path.back().starts_with("torch_"))
    return {Holds::Nothing};
  if (is_pytorch) {
    const bool is_stable = !has_any(path, {"nightly", "test", "lts"});
    return is_stable && is_variant(variant) ? of_variant(variant) : Index{Holds::Unknown};
  }
  if (is_variant(variant)) {
    const bool may_be_mirror = contains(address, "torch") || (path.size() == 3 && path[1] == "whl");
    Index index = may_be_mirror ? of_variant(variant) : Index{Holds::Nothing};
    index.is_certain = false;
    return index;
  }
  if (contains(address, "/torch_stable.html")) return {Holds::Unknown};
  if (role == Role::Links || std::ranges::any_of(path, is_variant)) return {Holds::Nothing};
  // Another may be a mirror of the default index, or a firm's own.
  const Names host = words_of(path[0], ".");
  const bool is_default = !host.empty() && host.front() == "pypi" && host.back() == "org";
  return {.is_certain = role == Role::Main || is_default};
}

bool Index::offers(const Wheel& wheel) const {
  return wheel.is_default ? holds == Holds::Default : holds == Holds::Variant && variant == wheel.variant;
}

void Search::add(const Index& index, Index::Role role) {
  std::vector<Index>& list = role == Index::Role::Extra ? extras : links;
  if (role == Index::Role::Main) {
    main = index;
  } else if (index.holds != Index::Holds::Nothing && std::ranges::count(list, index) == 0) {
    list.push_back(index);
  }
}

std::vector<Index> Search::consulted(bool uncertain_ones_hold) const {
  const auto holds_torch = [&](const Index& index) { return index.is_certain || uncertain_ones_hold; };
  std::vector<Index> found;
  std::ranges::copy_if(extras, std::back_inserter(found), holds_torch);
  if (holds_torch(main)) found.push_back(main);
  if (has_no_index) found.clear();
  if (stops_at_first && found.size() > 1) found.resize(1);
  std::ranges::copy_if(links, std::back_inserter(found), holds_torch);
  return found;
}

}  // namespace shapeproof::torch_build
