// The operators of one case in order, and what checking them turned up.
#pragma once

#include <deque>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "shapeproof/ir/value.h"

namespace shapeproof::ir {

namespace aten {
struct Derivation;
struct Schema;
}  // namespace aten

/// Input that cannot be analysed at all. The message gives the cause; whoever catches it adds the file.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A stored tensor. The values are absent for weights.
struct Literal {
  DType type = DType::Unknown;
  std::vector<int64_t> dims{};
  std::vector<int64_t> integers{};
  std::vector<double> reals{};
};

using Attribute = std::variant<int64_t, double, std::string, std::vector<int64_t>, std::vector<double>, Literal>;

/// Whose operator it is. PyTorch's take ATen's names, as in `aten.conv1d`.
enum class Dialect : uint8_t { Onnx, Torch };

/// Text with a `{}` for each argument, so that sizes can be shown as formulas or as numbers.
struct Message {
  using Argument = std::variant<Expr, Shape, std::string>;

  std::string format{};
  std::vector<Argument> arguments{};
};

/// What a pipeline has to say about a failure.
struct Hint {
  Message message;
  Tags causes{};
};

/// Where an operator stands in the user's input.
struct Site {
  std::string node{};    ///< Unique within the input.
  std::string module{};  ///< The PyTorch module that it came from, if recorded.
  std::string source{};  ///< `file:line`, if recorded.
  std::string path{};    ///< The Python file, with the place in it.
  size_t line = 0;
  size_t column = 0;
  std::vector<Hint> hints{};
  std::string layer{};                   ///< The path of the running `nn.Module`, as in `named_modules()`.
  bool is_installed = false;             ///< The file is a library's, and not the project's.
  std::shared_ptr<const Site> caller{};  ///< Where the running Python function was called.
};

/// What an input of a PyTorch operator stands for.
struct Operand {
  size_t parameter;  ///< Its position in the schema. The items of a list of tensors share one.
  Expr count = 1;    ///< How often such an item occurs in a row.
};

/// An operator as the user's input spells it. One Call may run many times.
struct Call {
  std::string name;  ///< With its domain, unless standard: `Conv`, `com.microsoft.Attention`.
  Site site{};
  Dialect dialect = Dialect::Onnx;
  int64_t version = 0;  ///< The opset.
  std::vector<std::pair<std::string, Attribute>> attributes{};
  // Of PyTorch's arguments, the tensors and numbers are inputs and the rest attributes. Defaults and None are left out.
  const aten::Schema* schema = nullptr;
  std::vector<Operand> operands{};  ///< One for each input.
};

using ValueId = uint32_t;
using OperationId = uint32_t;
/// An optional input that was left out.
constexpr ValueId kAbsent = UINT32_MAX;

struct Operation {
  std::shared_ptr<const Call> call;
  std::vector<ValueId> inputs{};
  std::vector<ValueId> outputs{};
  Cond guard{};  ///< It runs where this holds.
};

struct Definition {
  Value value;
  OperationId producer;
  std::string name{};
  std::shared_ptr<const aten::Derivation> derivation{};  ///< Set for each result of a PyTorch operator.
};

enum class Problem : uint8_t {
  // The run fails.
  BroadcastMismatch,
  SizeMismatch,
  ReshapeMismatch,
  RankMismatch,
  IndexOutOfRange,
  InputTooSmall,
  InvalidArgument,
  TypeMismatch,
  FailedRequirement,  ///< An `assert`, or a pipeline's `require`.
  Exception,
  OutOfMemory,
  LoadFailure,  ///< The runtime refuses a graph before it runs anything.
  // The run goes on.
  Nonstandard,
  NonstandardShape,  ///< The result differs from what the runtime itself infers at load time.
  StoredShape,
  PipelineAdvice,
  TightMemory,
  GrowingMemory,
  // We cannot tell.
  Unsupported,
  DataDependent,
  AnalysisLimit,
};

/// A failure, a piece of advice, or a gap in what we know.
struct Finding {
  Problem problem;
  OperationId operation;
  Message message;
  Cond when{};             ///< Over dims alone. For a failure: the run fails, here or earlier.
  Cond reached{};          ///< No earlier failure stops the run first.
  Substitution choices{};  ///< An iteration of each loop around it, and draws and data, with which it happens.
  Tags causes{};
};

/// An edit to the config that a pipeline proposes, in case something fails.
struct Offer {
  std::string key;
  std::string json;
  std::string summary;
};

/// A tensor that the user's Python code gave a name to, read by its name, or returned.
struct Binding {
  std::string_view path;  ///< Lives as long as the script.
  size_t line;
  size_t end;  ///< Of the name, in bytes from the line's start. 0 for a result.
  Shape dims;
  DType type = DType::Unknown;
  size_t start = 0;
  bool is_read = false;
};

/// Where an opaque symbol arose.
struct Origin {
  OperationId operation;
  bool is_data = true;                   ///< If not, the sizes decide it, in a way that we do not follow.
  std::optional<Extremes> drawn_from{};  ///< Set for a random draw.
  int64_t parts = 1;                     ///< A draw counts this many for 1.
};

namespace memory {
struct Trace;
}

struct Program {
  std::vector<Operation> operations;
  std::deque<Definition> values;
  Cond path;  ///< The sizes that this case covers.

  std::vector<Finding> failures;
  std::vector<Finding> advice;
  std::vector<Finding> gaps;
  /// With filled inputs: indices that the fill was meant to settle, and did not.
  std::vector<Finding> unwitnessed;

  std::map<Symbol, Origin, SymbolOrder> opaque_origins;
  std::map<ValueId, Expr> mask_counts;  ///< How many elements each mask picks.
  std::vector<Offer> offers;
  std::vector<Binding> bindings;
  std::vector<std::string> assumptions;
  std::shared_ptr<const memory::Trace> memory;  ///< If it was asked for.
  Tags causes;                                  ///< Of every size and every decision.
  Tags kept;                                    ///< Of the config values that no fix may change.
  bool always_fails = false;                    ///< No size gets past the last operation.
  bool trusts_indices = false;                  ///< Some index came from data, and was taken to be valid.
  bool counts_data = false;  ///< Some size or index counts data, so filled inputs may show a failure.

  const Call& call_of(OperationId id) const { return *operations.at(id).call; }
};

}  // namespace shapeproof::ir
