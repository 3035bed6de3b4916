#include "requirement.h"

#include <set>

#include "shapeproof/ir/program.h"
#include "words.h"

namespace shapeproof::torch_build {
namespace {

constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789._-";

void add_clause(Pin& pin, std::string_view clause) {
  const std::string op(clause.substr(0, clause.find_first_not_of("=<>!~^")));
  std::string_view stated = trimmed(clause.substr(op.size()));
  if (const size_t plus = stated.find('+'); plus != std::string_view::npos) {
    if (op != "!=") pin.variant = stated.substr(plus + 1);
    stated = stated.substr(0, plus);
  }
  if (stated == "*") return;
  const bool is_prefix = stated.ends_with(".*");
  const std::vector<std::string_view> parts = split(stated.substr(0, stated.size() - (is_prefix ? 2 : 0)), '.');
  const bool is_plain = parts.size() <= 3 &&
                        std::ranges::all_of(parts, [](std::string_view part) { return number_in(part).has_value(); });
  const bool is_known_op =
      std::set<std::string>{"", "==", "===", "!=", "<", "<=", ">", ">=", "~=", "~", "^"}.contains(op);
  if (!is_plain || !is_known_op) {
    pin.doubt = "'" + std::string(clause) + "' does not name a final release";
    return;
  }
  Version version{};
  for (size_t i = 0; i < parts.size(); ++i) version.at(i) = number_in(parts[i]).value_or(0);

  if (op == "~=" || op == "~" || op == "^") {
    const size_t kept = op == "~=" ? parts.size() - 1 : std::min<size_t>(parts.size(), op == "~" ? 2 : 1);
    pin.clauses.push_back({">=", version});
    pin.clauses.push_back({"==", version, kept});
  } else {
    pin.clauses.push_back({op.empty() || op == "===" ? "==" : op, version, is_prefix ? parts.size() : 3});
  }
}

/// A wheel's file name holds its version: `torch-1.11.0%2Bcu113-cp39-...whl`.
void add_wheel(Pin& pin, std::string_view url) {
  const std::vector<std::string_view> fields = split(url.substr(url.rfind('/') + 1), '-');
  if (fields.size() < 5 || fields[0] != "torch" || !contains(fields.back(), "x86_64.whl") ||
      !contains(fields.back(), "linux")) {
    pin.doubt = "it is installed from a link, not from an official Linux x86-64 wheel";
    return;
  }
  std::string version(fields[1]);
  if (const size_t plus = version.find("%2b"); plus != std::string::npos) version.replace(plus, 3, "+");
  add_clause(pin, version);
}

/// False if the marker leaves Linux out. One that we cannot decide is a doubt.
bool apply_marker(Pin& pin, std::string marker) {
  std::erase_if(marker, [](char c) { return c == ' ' || c == '"' || c == '\''; });
  for (const std::string_view key : {"sys_platform", "platform_system"}) {
    if (!marker.starts_with(key) || marker.size() < key.size() + 2) continue;
    const std::string op = marker.substr(key.size(), 2);
    const std::string system = marker.substr(key.size() + 2);
    if ((op == "==" || op == "!=") && std::set<std::string>{"linux", "darwin", "win32", "windows"}.contains(system)) {
      return (system == "linux") == (op == "==");
    }
  }
  if (!marker.empty()) pin.doubt = "it applies only under an environment marker";
  return true;
}

}  // namespace

std::string to_string(const Version& version) {
  return std::to_string(version[0]) + "." + std::to_string(version[1]) + "." + std::to_string(version[2]);
}

bool Pin::admits(const Version& version) const {
  return std::ranges::all_of(clauses, [&](const Clause& clause) {
    const auto order = std::lexicographical_compare_three_way(
        version.begin(), version.begin() + clause.parts, clause.version.begin(), clause.version.begin() + clause.parts);
    if (clause.op == "!=") return order != 0;
    return order == 0 ? contains(clause.op, "=") : clause.op.starts_with(order < 0 ? '<' : '>');
  });
}

void add_specifier(Pin& pin, std::string_view specifier) {
  for (const std::string_view clause : split(trimmed(specifier, " \t()"), ',')) {
    if (!trimmed(clause).empty()) add_clause(pin, trimmed(clause));
  }
}

std::optional<Pin> parse_requirement(std::string_view text) {
  Pin pin{std::string(trimmed(text))};
  const std::string lower = lowered(pin.text);
  const size_t marker = std::min(lower.find(';'), lower.size());
  std::string_view rest = trimmed(std::string_view(lower).substr(0, marker));
  const std::string_view name = rest.substr(0, rest.find_first_not_of(kNameCharacters));
  const bool is_bare_link = name.starts_with("http") && contains(rest, "/torch-");
  if (name != "torch" && !is_bare_link) return std::nullopt;
  if (!apply_marker(pin, lower.substr(std::min(marker + 1, lower.size())))) return std::nullopt;

  rest = trimmed(rest.substr(name.size()));
  if (rest.starts_with('[')) rest = trimmed(rest.substr(rest.find(']') + 1));
  is_bare_link || rest.starts_with('@') ? add_wheel(pin, rest) : add_specifier(pin, rest);
  return pin;
}

Pin& add_pin(std::vector<Pin>& pins, Pin pin) {
  constexpr size_t kMaxPins = 100;
  if (pins.size() == kMaxPins) throw ir::InputError("it asks for torch more than 100 times");
  return pins.emplace_back(std::move(pin));
}

void apply_indexes(Pin& pin, const std::vector<std::string>& urls) {
  if (!pin.variant.empty()) return;
  // PyTorch's own indexes end in `whl/VARIANT`. Any other index is taken for a mirror of the default one.
  std::set<std::string_view> variants;
  for (const std::string& url : urls) {
    const size_t start = url.find("/whl");
    if (start == std::string::npos) continue;
    const std::vector<std::string_view> path = split(trimmed(std::string_view(url).substr(start + 4), "/"), '/');
    variants.insert(path[0]);
  }
  if (variants.empty()) return;
  const std::string_view variant = *variants.begin();
  if (variants.size() == 1 && (variant == "cpu" || variant.starts_with("cu"))) {
    pin.variant = variant;
  } else if (pin.doubt.empty()) {
    pin.doubt = "the package indexes do not settle on one CUDA variant";
  }
}

}  // namespace shapeproof::torch_build
