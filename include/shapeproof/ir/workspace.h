#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shapeproof/solver/solver.h"

namespace shapeproof::ir {

/// The largest size that a dim may be declared to have, and that data may give a tensor.
constexpr int64_t kLargestSize = int64_t{1} << 48;

struct Range {
  int64_t lo = 1;
  int64_t hi = 65536;
};

using DeclaredDims = std::map<std::string, Range, std::less<>>;

/// A size that the user may choose.
struct Dim {
  Symbol symbol;
  bool is_declared = false;
  bool is_batch = false;  ///< The dynamic first axis of a graph's first input.
  Range usual{};          ///< Its range when it is not declared.
  std::optional<int64_t> typical{};
};

/// An input that sizes are computed from.
struct Cause {
  enum class Kind : uint8_t { Dim, Setting };

  Kind kind;
  std::string name;  ///< Of the dim, or the dotted config key.
  auto operator<=>(const Cause&) const = default;
};

/// `height` for `height[0]`, the dim of one sample.
inline std::string_view without_sample(std::string_view name) {
  return name.ends_with(']') ? name.substr(0, name.rfind('[')) : name;
}

/// The symbols and the solver that all cases of one analysis share.
class Workspace {
 public:
  explicit Workspace(DeclaredDims declared = {}) : declared_(std::move(declared)) {}

  Solver& solver() { return solver_; }

  /// The dim of this name, with its declared range or else the usual one.
  Dim& dim(const std::string& name, Range usual = {});
  bool is_declared(std::string_view name) const { return declaration(name) != nullptr; }
  const std::vector<Dim>& dims() const { return dims_; }

  Tags tag(Cause cause);
  /// In the order in which they were first tagged.
  std::vector<Cause> causes(Tags tags) const;

  Symbol opaque(int64_t lo, int64_t hi);
  Symbol iteration(int64_t count);
  /// The coordinate of an element. Axes count from the last, so that broadcasting lines them up.
  Symbol position(size_t axis_from_last);
  /// The index of an item in a sequence.
  Symbol item();

 private:
  const Range* declaration(std::string_view name) const;

  Context context_;
  Solver solver_;
  DeclaredDims declared_;
  std::vector<Dim> dims_;
  std::vector<Cause> causes_;
  std::map<Cause, Tags> tags_;
  std::vector<Symbol> positions_;
  std::optional<Symbol> item_;
  int opaque_count_ = 0;
};

}  // namespace shapeproof::ir
