// The kinds of object. Outside the Heap they are const, and so is all that they point to.
#pragma once

#include <unordered_map>

#include "float_bounds.h"
#include "namespace.h"
#include "source.h"
#include "table.h"
#include "text.h"
#include "value.h"

namespace shapeproof::python {

struct Class;
struct Context;
struct GradNode;
struct Module;
struct Primitive;
struct Tensor;

enum class Kind : uint8_t {
  Instance,
  Str,
  Bytes,
  BigInt,
  Boxed,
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

/// Whether modules that have not been read may have added to a container. See LazyImports.
enum class Sharing : uint8_t { Private, Table, Registry };

struct Object {
  static constexpr Kind kKind = Kind::Instance;

  Object() = default;
  Object(const Object&) = default;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  Kind kind = Kind::Instance;
  Sharing sharing = Sharing::Private;
  bool has_twins = false;  ///< See Heap::link_twins.
  uint32_t born = 0;       ///< By the Journal's clock.
  uint32_t saved = 0;
  const Class* type = nullptr;
  Namespace attributes;
  const Unknown* lost = nullptr;  ///< Why its state is no longer known.
  Tags tags;
  const Object* holder = nullptr;  ///< What it last became an attribute of, for the paths of modules.
  Name
      held_as;  ///< For a module, a Native or an Unknown its name, and for a method the attribute that it was made for.
};

/// A str, which holds UTF-8, or a bytes. Its text never changes.
struct Textual : Object {
  /// What TextView has counted so far, which makes indexing take constant time.
  struct Bookmark {
    std::optional<size_t> length;
    size_t index = 0;
    size_t offset = 0;
  };

  Text text;
  mutable Bookmark bookmark;
};

struct Str : Textual {
  static constexpr Kind kKind = Kind::Str;
};

struct Bytes : Textual {
  static constexpr Kind kKind = Kind::Bytes;
};

/// An int beyond 64 bits.
struct BigInt : Object {
  static constexpr Kind kKind = Kind::BigInt;
  std::string hex;  ///< Its digits in lower case, after a minus sign if it is negative.
};

/// An instance of a subclass of int or float.
struct Boxed : Object {
  static constexpr Kind kKind = Kind::Boxed;
  Value number;
};

/// A list or a tuple.
struct Sequence : Object {
  static constexpr Kind kKind = Kind::Sequence;
  std::vector<Value> items;
  std::vector<Expr> repeats;   ///< If not empty, how often each item occurs. This makes the length symbolic.
  std::optional<Expr> length;  ///< The sum of the repeats, if there is a simpler formula for it.
};

/// A dict, or a set of its keys.
struct Dict : Object {
  static constexpr Kind kKind = Kind::Dict;
  Table entries;
  const Module* mirror = nullptr;  ///< If it has been the globals of exec(), the variables that its keys stand for.
  const Unknown* rest = nullptr;   ///< Set if it may have other keys too.
};

/// The variables, as attributes, of a module, a class body or a call.
struct Scope : Object {
  static constexpr Kind kKind = Kind::Scope;
  const Scope* outer = nullptr;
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
  const Module* module = nullptr;
  const Scope* closure = nullptr;
  std::vector<Value> defaults;
  Namespace annotations;
};

struct Native : Object {
  static constexpr Kind kKind = Kind::Native;
  const Primitive* primitive = nullptr;
  /// Where one primitive serves many of a library's functions, which this is. It goes before the arguments.
  std::optional<int64_t> key;
  bool is_method = false;
};

struct Method : Object {
  static constexpr Kind kKind = Kind::Method;
  Value function;
  Value self;
};

struct Class : Object {
  static constexpr Kind kKind = Kind::Class;
  std::string name;
  std::vector<const Class*> bases;
  std::vector<const Class*> mro;  ///< Starts with itself.
  const Scope* body = nullptr;    ///< Of the statement that made it.
  Kind layout = Kind::Instance;
  bool intercepts = false;  ///< It has a `__getattribute__` other than object's.
  bool is_modelled = true;
  bool is_builtin = false;
  bool has_subclass = false;
  std::string_view methods;  ///< For a builtin, the module of models/ with its methods, until that is loaded.

  bool derives_from(const Class* base) const { return std::ranges::find(mro, base) != mro.end(); }
  /// Whether an instance that lacks this attribute here lacks it in reality too.
  bool is_complete(Name attribute) const;
};

struct Super : Object {
  static constexpr Kind kKind = Kind::Super;
  const Class* after = nullptr;
  Value self;
};

/// Its state is in attributes, by names that no program can spell.
struct Iterator : Object {
  static constexpr Kind kKind = Kind::Iterator;
  /// Gives the next item or Heap::end_of_items, or a choice between them.
  using Step = Value (*)(Context&, const Iterator&);

  Step step = nullptr;

  /// None if it has no such part.
  Value part(Name name) const {
    const Value* found = attributes.find(name);
    return found ? *found : Value();
  }
};

enum class Certainty : uint8_t { No, Perhaps, Yes };
enum class ViewKind : uint8_t { Plain, OneOfSeveral, WithoutGradients };
/// Tensors whose changes in place autograd counts together have the same one.
using VersionCounter = uint32_t;
/// Tells one tensor from another, and not from the copies that the journal keeps of it.
using Leaf = uint32_t;

/// What autograd knows of a tensor; see autograd/graph.h.
struct Lineage {
  const GradNode* history = nullptr;  ///< Null for a leaf.
  const Tensor* base = nullptr;       ///< Of a view.
  const GradNode* history_of_base = nullptr;
  ir::OperationId viewed_at = 0;
  VersionCounter counter = 0;
  Leaf leaf = 0;
  ViewKind view = ViewKind::Plain;
  Certainty is_view = Certainty::No;
  Certainty is_inference = Certainty::No;

  bool operator==(const Lineage&) const = default;
};

/// A device is a number, which for a GPU is its index. Of several that meet, an operator runs on the greatest.
namespace devices {
/// For what a model makes on its way, and for the result of a call that is known by its row. It suits any other.
constexpr int64_t kAnywhere = -2;
constexpr int64_t kCpu = -1;
constexpr int64_t kMeta = int64_t{1} << 30;
}  // namespace devices

struct Tensor : Object {
  static constexpr Kind kKind = Kind::Tensor;
  ir::ValueId id = ir::kAbsent;
  Expr device = devices::kAnywhere;
  Lineage lineage;
  bool stands_for_many = false;  ///< For each of a run of items in a list.
};

struct UnknownTraits {
  ir::Problem problem = ir::Problem::Unsupported;
  /// It is from a package that we lack, or works on a path's text: what it raises is not the project's doing.
  bool is_harmless = false;
  /// A name that the real module may lack, so that merely naming it is a gap.
  bool may_not_exist = false;
  bool is_reported = false;
  bool is_float = false;       ///< A float that data decides, such as a loss, on which arithmetic is safe.
  bool is_numpy = false;       ///< Such a float is one of NumPy's scalars, of any width.
  bool is_unreadable = false;  ///< A config's value that raises when it is read, for the reason given.
  bool is_text = false;        ///< A str, such as a formatted loss, of which more text can be made at no cost.
};

/// What a value is on some paths. Without one, its name is not bound there.
struct Alternative {
  Cond when;
  std::optional<Value> value;
};

/// A value that we cannot follow. Merely holding one costs nothing; the first use records a gap.
struct Unknown : Object, UnknownTraits {
  static constexpr Kind kKind = Kind::Unknown;
  std::string reason;
  /// It stands for just the real name by which it was got. Once it is used, it stands for what comes of it too.
  bool is_named = false;
  std::vector<Alternative> alternatives;  ///< See flow/choices.h.
  FloatBounds bounds;                     ///< Of a float.
  std::optional<Expr> draw;               ///< How far between its bounds a uniform draw lies.
  std::optional<Interval> integers;       ///< It stands for many, and each read finds one of these.
};

template <class T>
const T* Value::as() const {
  const Object* held = object();
  return held && held->kind == T::kKind ? static_cast<const T*>(held) : nullptr;
}

inline const Unknown* Value::unknown() const {
  if (const auto* itself = as<Unknown>()) return itself;
  return object() ? object()->lost : nullptr;
}

/// Null unless it is a str or a bytes.
inline const Textual* text_of(Value value) {
  return value.as<Str>() || value.as<Bytes>() ? static_cast<const Textual*>(value.object()) : nullptr;
}

inline Value unboxed(Value value) { return value.as<Boxed>() ? value.as<Boxed>()->number : value; }

/// Whether an instance gets it bound to itself.
inline bool binds_self(Value member) {
  return member.as<Function>() || (member.as<Native>() && member.as<Native>()->is_method);
}

/// Whether it stands for a function of Python's or of a library's.
inline bool is_modelled_function(Value value) {
  if (const auto* native = value.as<Native>()) return native->key.has_value();
  return value.as<Function>() && value.as<Function>()->module->source->is_modelled;
}

/// Whether it is a function of the checked program, and not of our models.
inline bool is_users(Value function) {
  return function.as<Function>() && !function.as<Function>()->module->source->is_modelled;
}

}  // namespace shapeproof::python
