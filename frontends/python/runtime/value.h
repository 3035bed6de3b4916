// Python's values. Numbers may be symbolic; everything else is an object that one Interpreter owns.
#pragma once

#include <cmath>
#include <functional>
#include <unordered_map>
#include <variant>

#include "../syntax/tree.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::python {

class Interpreter;
struct Class;
struct Object;
struct Source;
struct Unknown;

enum class Kind : uint8_t {
  Instance,
  Str,
  Sequence,
  Dict,
  Function,
  Native,
  Method,
  Class,
  Module,
  Scope,
  Super,
  Iterator,
  LazyImport,
  Tensor,
  Unknown
};

struct Float {
  double constant = 0;
  const Real* formula = nullptr;  ///< Set if it depends on the dims.
  Tags tags{};
};

/// None, a bool, an int, a float or an object.
class Value {
 public:
  Value() = default;
  Value(Cond truth) : held_(truth) {}
  Value(Expr integer) : held_(integer) {}
  Value(Float real) : held_(real) {}
  Value(Object* object) : held_(object) {}

  bool is_none() const { return held_.index() == 0; }
  const Cond* boolean() const { return std::get_if<Cond>(&held_); }
  const Expr* integer() const { return std::get_if<Expr>(&held_); }
  const Float* real() const { return std::get_if<Float>(&held_); }
  bool is_number() const { return boolean() || integer() || real(); }
  Object* object() const { return std::holds_alternative<Object*>(held_) ? std::get<Object*>(held_) : nullptr; }
  template <class T>
  T* as() const;

  /// An int, or a bool as one.
  std::optional<Expr> whole() const;
  /// Set for an unknown value, and for an object that unfollowed code may have changed.
  Unknown* unknown() const;
  Tags tags() const;

  /// A number may be one of NumPy's scalars, which differ from Python's in a few corners.
  bool is_numpy() const { return is_numpy_; }
  Value as_numpy(bool is_numpy = true) const {
    Value marked = *this;
    marked.is_numpy_ = is_numpy && is_number();
    return marked;
  }
  bool is_nan() const { return real() && std::isnan(real()->constant); }

 private:
  [[no_unique_address]] std::variant<std::monostate, Cond, Expr, Float, Object*> held_;
  bool is_numpy_ = false;
};

/// Names in the order in which they were bound.
class Namespace {
 public:
  using Entry = std::pair<Name, Value>;

  Value* find(Name name);
  void set(Name name, Value value);
  bool erase(Name name);
  const std::vector<Entry>& entries() const { return entries_; }
  void reserve(size_t count) { entries_.reserve(count); }

 private:
  /// Up to this many, comparing pointers in a row beats hashing.
  static constexpr size_t kMaxUnindexed = 12;

  /// The name's slot, or the free one that it would get.
  uint32_t& slot_of(Name name);
  void reindex();

  std::vector<Entry> entries_;
  std::vector<uint32_t> slots_;  // an open-addressed table of positions in entries_, counted from 1
};

/// Whether modules that have not been read may have added to a container. See lazy_imports.cpp.
enum class Sharing : uint8_t { Private, Table, Registry };

struct Object {
  static constexpr Kind kKind = Kind::Instance;

  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  Kind kind = Kind::Instance;
  Sharing sharing = Sharing::Private;
  Class* type = nullptr;
  Namespace attributes;
  Unknown* lost = nullptr;  ///< Why its state is no longer known.
  Tags tags;
  Object* holder = nullptr;  ///< What it last became an attribute of, for the paths of modules.
  Name held_as;              ///< For a module its name, and for a method the attribute that it was made for.
};

/// Text, in which symbolic integers may stand, as after `f"{batch} rows"`.
struct Text {
  struct Hole {
    size_t offset;
    Expr value;
  };

  std::string bytes{};
  std::vector<Hole> holes{};

  Text& operator+=(const Text& more);
  ir::Message message() const;
};

struct Str : Object {
  static constexpr Kind kKind = Kind::Str;
  Text text;
};

/// A list or a tuple.
struct Sequence : Object {
  static constexpr Kind kKind = Kind::Sequence;
  std::vector<Value> items;
  std::vector<Expr> repeats;   ///< If not empty, how often each item occurs. This makes the length symbolic.
  std::optional<Expr> length;  ///< The sum of the repeats, if there is a simpler formula for it.
  bool makes_items = false;    ///< Each item is a function, and iterating gives a copy of its result: a loader's batch.
};

/// A dict, or a set of its keys.
struct Dict : Object {
  static constexpr Kind kKind = Kind::Dict;
  std::vector<std::pair<Value, Value>> entries;
  std::unordered_map<std::string, size_t> positions;  ///< By Interpreter::key_of.
  Unknown* rest = nullptr;                            ///< Set if it may have other keys too.
};

/// The variables, as attributes, of a module, a class body or a call.
struct Scope : Object {
  static constexpr Kind kKind = Kind::Scope;
  Scope* outer = nullptr;
  const Code* code = nullptr;  ///< Null for a module.
  bool is_class_body = false;
};

struct Module : Scope {
  static constexpr Kind kKind = Kind::Module;
  std::string name;
  const Source* source = nullptr;
  std::vector<std::string> unread_stars;  ///< The modules of its `from ... import *` that were put off.
  bool sees_sizes = false;                ///< It imports the pipeline API, perhaps through other modules.
};

/// What an import binds until its first use. Only a module's variables hold one.
struct LazyImport : Object {
  static constexpr Kind kKind = Kind::LazyImport;
  std::string module;
  Name member;  ///< Empty for the module itself.
  std::optional<Value> value;
};

struct Function : Object {
  static constexpr Kind kKind = Kind::Function;
  const Code* code = nullptr;
  Module* module = nullptr;
  Scope* closure = nullptr;
  std::vector<Value> defaults;
};

struct Arguments {
  std::vector<Value> positional{};
  std::vector<std::pair<Name, Value>> keywords{};

  const Value& operator[](size_t index) const { return positional[index]; }
  size_t size() const { return positional.size(); }
};

/// A function of the `_native` module, on which the library is built.
struct Primitive {
  enum Flags : uint8_t { kPlain = 0, kTakesUnknown = 1, kTakesKeywords = 2 };

  std::string_view name;
  size_t least_arguments;
  Value (*run)(Interpreter&, const Arguments&);
  uint8_t flags = kPlain;
};

struct Native : Object {
  static constexpr Kind kKind = Kind::Native;
  const Primitive* primitive = nullptr;
};

struct Method : Object {
  static constexpr Kind kKind = Kind::Method;
  Value function;
  Value self;
};

struct Class : Object {
  static constexpr Kind kKind = Kind::Class;
  std::string name;
  std::vector<Class*> mro;  ///< Starts with itself.
  Kind layout = Kind::Instance;
  bool is_library = true;
  bool is_builtin = false;
  std::string_view methods;  ///< For a builtin, the library module with its methods, until that is loaded.

  bool derives_from(const Class* base) const { return std::ranges::find(mro, base) != mro.end(); }
};

struct Super : Object {
  static constexpr Kind kKind = Kind::Super;
  Class* after = nullptr;
  Value self;
};

struct Iterator : Object {
  static constexpr Kind kKind = Kind::Iterator;
  /// Given an exception, a generator raises it where it stopped.
  std::function<std::optional<Value>(Object* exception)> advance;
  std::vector<Value> holds;       ///< What `advance` can reach.
  std::function<void()> release;  ///< Frees a generator's stack, after which it is exhausted.
  size_t progress = 0;
  Sequence* sequence = nullptr;  ///< Set if it just goes through one.
  Sequence* outline = nullptr;   ///< Its items, if an unknown one among them stands for any number.
};

struct Tensor : Object {
  static constexpr Kind kKind = Kind::Tensor;
  ir::ValueId id = ir::kAbsent;
  bool stands_for_many = false;  ///< For all the equal results of a comprehension.
};

/// A value that we cannot follow. Merely holding one costs nothing; the first use records a gap.
struct Unknown : Object {
  static constexpr Kind kKind = Kind::Unknown;
  std::string reason;
  ir::Problem problem = ir::Problem::Unsupported;
  /// It is from a package that we lack, or works on a path's text: what it raises is not the project's doing.
  bool is_harmless = false;
  /// A name that the real module may lack, so that merely naming it is a gap.
  bool may_not_exist = false;
  bool is_reported = false;
  bool is_pure = false;        ///< Calling it leaves tensors and containers as they are.
  bool is_float = false;       ///< A float that data decides, such as a loss, on which arithmetic is safe.
  bool is_unreadable = false;  ///< A config's value that raises when it is read, for the reason given.
};

template <class T>
T* Value::as() const {
  Object* held = object();
  return held && held->kind == T::kKind ? static_cast<T*>(held) : nullptr;
}

inline Unknown* Value::unknown() const {
  if (auto* itself = as<Unknown>()) return itself;
  return object() ? object()->lost : nullptr;
}

inline Value* Namespace::find(Name name) {
  if (!slots_.empty()) {
    const uint32_t position = slot_of(name);
    return position != 0 ? &entries_[position - 1].second : nullptr;
  }
  for (Entry& entry : entries_) {
    if (entry.first == name) return &entry.second;
  }
  return nullptr;
}

}  // namespace shapeproof::python
