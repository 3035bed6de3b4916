#include "marker.h"

#include "words.h"

namespace shapeproof::torch_build {
namespace {

std::optional<bool> compare_strings(const std::string& left, std::string_view op, const std::string& right) {
  if (op == "in" || op == "not in") return contains(right, left) == (op == "in");
  if (op == "==" || op == "!=") return (left == right) == (op == "==");
  return std::nullopt;
}

std::string mirrored(std::string_view op) {
  std::string other(op);
  if (op.starts_with('<')) other[0] = '>';
  if (op.starts_with('>')) other[0] = '<';
  return other;
}

}  // namespace

template <class Test>
Marker Marker::where(const Test& test) {
  Marker marker = never();
  for (const Machine machine : {Machine::X86, Machine::Arm}) {
    for (Host host{machine, 0}; host.python < kPythons; ++host.python) {
      const std::optional<bool> holds = test(host);
      marker.sure_[place_of(host)] = holds == true;
      marker.possible_[place_of(host)] = holds != false;
    }
  }
  return marker;
}

class Marker::Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Marker whole() {
    const Marker marker = either();
    return is_malformed_ || !trimmed(rest_).empty() ? undecided() : marker;
  }

 private:
  /// A variable, or a string without its quotes.
  struct Operand {
    std::string_view text;
    bool is_variable;

    bool is_python() const { return is_variable && is_among(text, {"python_version", "python_full_version"}); }

    std::optional<std::string> value_on(Host host) const {
      if (!is_variable) return std::string(text);
      if (text == "python_version") return "3." + std::to_string(host.python);
      if (text == "platform_machine") return host.machine == Machine::Arm ? "aarch64" : "x86_64";
      if (text == "sys_platform") return "linux";
      if (text == "platform_system") return "Linux";
      if (text == "os_name") return "posix";
      if (text == "implementation_name") return "cpython";
      if (text == "platform_python_implementation") return "CPython";
      return std::nullopt;
    }
  };

  bool accept(std::string_view token) {
    take(rest_, " \t");
    const bool is_next = rest_.starts_with(token);
    if (is_next) rest_.remove_prefix(token.size());
    return is_next;
  }

  Marker either() {
    Marker marker = both();
    while (accept("or")) marker = marker | both();
    return marker;
  }

  Marker both() {
    Marker marker = single();
    while (accept("and")) marker = marker & single();
    return marker;
  }

  Marker single() {
    constexpr int kDeepest = 32;
    is_malformed_ = is_malformed_ || depth_ == kDeepest;
    if (is_malformed_) return undecided();
    if (!accept("(")) return comparison();
    ++depth_;
    const Marker marker = either();
    --depth_;
    if (!accept(")")) is_malformed_ = true;
    return marker;
  }

  Operand operand() {
    for (const char quote : {'"', '\''}) {
      if (!accept({&quote, 1})) continue;
      const auto [text, after] = halves_of(rest_, quote);
      if (text.size() == rest_.size()) is_malformed_ = true;
      rest_ = after;
      return {text, false};
    }
    const std::string_view name = take(rest_, "abcdefghijklmnopqrstuvwxyz_.");
    if (name.empty()) is_malformed_ = true;
    return {name, true};
  }

  std::string_view comparator() {
    if (accept("not")) return accept("in") ? "not in" : "";
    return accept("in") ? "in" : take(rest_, "=<>!~");
  }

  Marker comparison() {
    const Operand left = operand();
    const std::string_view op = comparator();
    const Operand right = operand();
    if (op.empty()) is_malformed_ = true;
    if (op.ends_with("in") || !(left.is_python() || right.is_python())) {
      return where([&](Host host) {
        const std::optional<std::string> a = left.value_on(host);
        const std::optional<std::string> b = right.value_on(host);
        return a && b ? compare_strings(*a, op, *b) : std::nullopt;
      });
    }
    const auto [variable, version] = left.is_python() ? std::pair(left, right) : std::pair(right, left);
    const auto specifier = Specifier::parse((left.is_python() ? std::string(op) : mirrored(op)).append(version.text));
    if (!specifier || (!left.is_python() && (op == "~=" || contains(version.text, "*")))) return undecided();
    if (variable.text == "python_full_version") return for_python(*specifier);
    return where([&](Host host) { return specifier->admits({3, host.python, 0}); });
  }

  std::string_view rest_;
  int depth_ = 0;
  bool is_malformed_ = false;
};

Marker Marker::parse(std::string_view text) {
  constexpr size_t kLongestMarker = 2048;
  if (text.size() > kLongestMarker) return undecided();
  return trimmed(text).empty() ? Marker() : Parser(text).whole();
}

Marker Marker::for_python(const Specifier& specifier) {
  constexpr int kPatchReleases = 30;
  return where([&](Host host) {
    const auto admitted = std::ranges::count_if(std::views::iota(0, kPatchReleases),
                                                [&](int patch) { return specifier.admits({3, host.python, patch}); });
    return admitted == 0 || admitted == kPatchReleases ? std::optional(admitted != 0) : std::nullopt;
  });
}

Pythons pythons_in(const Specifier& specifier) {
  const Marker marker = Marker::for_python(specifier);
  Pythons pythons;
  for (int python = 0; python < kPythons; ++python) pythons[python] = marker.may_hold_on({Machine::X86, python});
  return pythons;
}

}  // namespace shapeproof::torch_build
