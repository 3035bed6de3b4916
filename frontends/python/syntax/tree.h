// Python source as the interpreter walks it. One node type keeps the walks that look for names short.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "errors.h"
#include "name.h"

namespace shapeproof::python {

/// The comments list a node's `kids`. An optional one that is absent is Missing.
enum class Syntax : uint8_t {
  Missing,
  Unsupported,  // `text` says what; the names in it, and Return if it may jump
  // Expressions.
  Name,
  None,
  Bool,
  Integer,
  BigInteger,  // `text` has the digits, and `integer` is their base
  Float,
  String,
  Bytes,
  Joined,     // the parts of an f-string
  Formatted,  // value, format spec; `text` is the conversion
  Tuple,
  List,
  Set,
  Dict,  // Pair or DoubleStar, any number
  Pair,
  Star,
  DoubleStar,
  Keyword,
  Attribute,
  Subscript,
  Slice,
  Call,  // callee, arguments
  Unary,
  Binary,
  Not,
  And,
  Or,
  Comparison,   // the first operand, then a Unary for each operator and its operand
  Conditional,  // condition, then, otherwise
  Walrus,       // target, value
  Function,     // default values, then Annotations
  Class,        // bases and keywords
  Generator,    // a comprehension's first iterable; its clauses are the body of `code`
  Collect,      // a Generator; `name` is the type to gather its items into
  Yield,
  YieldFrom,
  // Statements.
  Block,
  Assign,      // targets, value
  Augment,     // target, value
  Annotate,    // `name`, and its Annotation if that is stored
  Annotation,  // the expression, in which a type parameter is Missing; or only `text`. `name` is its parameter, and
               // `integer` is 1 if Python keeps the text too
  If,          // condition, then, otherwise
  While,       // condition, body, otherwise
  For,         // target, iterable, body, otherwise
  Try,         // body, a Block of Handlers, otherwise, finally
  Handler,     // target, class, body
  With,        // target, manager, body
  Import,      // `text` is the module; an Alias
  ImportFrom,  // `text` is the module and `integer` its leading dots; Aliases, or none for `*`
  Alias,       // binds `name` to what `text` names
  Global,
  Nonlocal,
  Return,
  Break,
  Continue,
  Raise,   // exception, and its cause if one is given
  Assert,  // condition, message; `text` is the condition's source
  Delete,
};

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  MatMul,
  Divide,
  FloorDivide,
  Modulo,
  Power,
  ShiftLeft,
  ShiftRight,
  BitAnd,
  BitOr,
  BitXor,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  NotEqual,
  In,
  NotIn,
  Is,
  IsNot,
  Invert,
};

/// As written, and as in the name of its special method.
struct OperatorSpelling {
  std::string_view symbol;
  std::string_view method;
};
OperatorSpelling spelling_of(Operator op);
Operator operator_spelled(std::string_view symbol);

struct Code;

struct Node {
  Syntax kind = Syntax::Missing;
  uint32_t line = 0;
  uint32_t column = 0;  ///< In bytes, from 0.
  std::vector<Node> kids{};
  Name name{};
  Operator op = Operator::Add;
  std::string text{};
  int64_t integer = 0;
  double real = 0;
  std::shared_ptr<const Code> code{};

  bool is_missing() const { return kind == Syntax::Missing; }
  const Node& operator[](size_t kid) const { return kids[kid]; }
};

struct Parameter {
  enum class Kind : uint8_t { PositionalOnly, Ordinary, KeywordOnly, Rest, Keywords };

  Name name;
  Kind kind = Kind::Ordinary;
  bool has_default = false;
};

/// The body of a function, a class or a comprehension.
struct Code {
  Name name;
  std::vector<Parameter> parameters{};
  Node body{};
  std::vector<Name> locals{};
  std::vector<Name> globals{};
  std::vector<Name> nonlocals{};
  bool is_generator = false;
  bool has_inner_code = false;  ///< Which may outlive a call, and so keep its variables alive.
};

/// Works out the rest of a Code from its parameters and body.
std::shared_ptr<const Code> make_code(Name name, std::vector<Parameter> parameters, Node body);

using NameVisitor = std::function<void(Name)>;
/// The names that a statement binds in its own scope.
void for_each_bound_name(const Node& node, const NameVisitor& visit);
/// Every name in it, nested functions included, but not annotations.
void for_each_mentioned_name(const Node& node, const NameVisitor& visit);
/// Whether control may leave a statement other than at its end or by an exception.
bool may_jump(const Node& node);

/// Skipped keeps only the text of a class's, and none of a function's.
enum class Annotations : uint8_t { Evaluated, Skipped };

/// Throws SyntaxError, or ir::InputError at a limit. Both name the line.
Node parse(std::string_view source, Annotations annotations = Annotations::Evaluated);
/// As eval() reads it.
Node parse_lone_expression(std::string_view source);

}  // namespace shapeproof::python
