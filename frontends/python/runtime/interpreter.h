// Runs Python for all sizes at once.
//
// One Interpreter follows one case. A branch that can go both ways asks the ir::Builder to split off another case,
// for which everything runs again from the start, so no state is ever copied.
//
// Most of Python and all of PyTorch are modelled in Python, under models/. That model may be incomplete, so a
// mistake inside it, other than an explicit `raise`, makes the call unknown and is never blamed on the user.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>
#include <unordered_set>

#include "coroutine.h"
#include "shapeproof/ir/builder.h"
#include "sources.h"
#include "value.h"

namespace shapeproof::python {

/// A Python exception on its way out.
struct Raise {
  Object* exception;
};

/// What happens next depends on something unknown. The innermost statement of the user's gives up; see abandon().
struct Unfollowed {
  Unknown* cause;
};

/// The run ends here, and a gap says why.
struct Halt {};

/// Runs an action when its scope ends, however that happens.
template <class Action>
class Deferred {
 public:
  explicit Deferred(Action action) : action_(std::move(action)) {}
  ~Deferred() { action_(); }
  Deferred(const Deferred&) = delete;
  Deferred& operator=(const Deferred&) = delete;

 private:
  Action action_;
};

struct Generator;

struct Frame {
  Module* module;
  Scope* scope;
  Frame* caller = nullptr;
  const Node* at = nullptr;
  Value self{};  ///< The first argument, for `super()`.
  Value result{};
  Tags control{};    ///< Of the conditions that led here.
  int handlers = 0;  ///< The enclosing statements that may catch an exception.
  Object* handling = nullptr;
  Sequence* collected = nullptr;  ///< Where a comprehension puts what it yields.
  Generator* generator = nullptr;
  mutable std::shared_ptr<const ir::Site> called_at{};  ///< Once site() has worked it out.

  bool is_library() const { return module->source->is_library; }
};

struct Generator {
  Frame frame;
  std::unique_ptr<Coroutine> coroutine{};  ///< Null before it starts and after it ends.
  bool has_started = false;
  Value yielded{};
  Object* thrown = nullptr;
};

struct Types {
  Class *object, *type, *none, *boolean, *integer, *real, *str, *list, *tuple, *dict, *set, *function, *module,
      *iterator, *tensor;
};

/// Whether it is a function of the checked program, and not of our library.
inline bool is_users(Value function) {
  return function.as<Function>() && !function.as<Function>()->module->source->is_library;
}

/// Whether a name of a library that we do not model, such as `os.makedirs`, is taken to return when it is called.
bool is_harmless_name(const std::string& path);

/// Whether a call by this name runs a module that its arguments choose.
bool is_loader_name(Name name);

/// What primitives need from outside the language.
struct Host;

class Interpreter {
 public:
  Interpreter(ir::Builder& builder, Sources& sources, Host& host, std::vector<const Primitive*> primitives);
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  /// Runs a script, and reports an exception that it does not catch. `budget` is in steps, and is used up.
  void run_main(const Source& script, int64_t& budget);

  ir::Builder& builder() { return builder_; }
  Host& host() { return host_; }
  const Types& types() const { return types_; }
  Frame& frame() { return *frame_; }

  // Making values (interpreter.cpp).
  template <class T>
  T* make(Class* type) {
    // An object lives until the run ends, so the budget limits memory too.
    spend(6);
    auto* object = static_cast<T*>(heap_.emplace_back(std::make_unique<T>()).get());
    object->kind = T::kKind;
    object->type = type;
    return object;
  }
  Str* make_str(Text text);
  Str* make_str(std::string bytes) { return make_str(Text{std::move(bytes)}); }
  Sequence* make_sequence(Class* type, std::vector<Value> items);
  Value make_float(const Real& real, Tags tags);
  /// A float that we do not follow, such as a loss.
  Unknown* make_unknown_float();
  /// Counts work, and halts the run at its budget.
  void spend(int64_t steps) {
    steps_left_ -= steps;
    if (steps_left_ < 0) halt();
  }
  /// Gives up before a recursion outgrows the stack.
  void check_stack() {
    if (static_cast<const char*>(__builtin_frame_address(0)) - stack_end_ < kStackReserve) give_up_on_nesting();
  }

  // Decisions (interpreter.cpp).
  bool decide(Cond condition);
  int64_t fix(Expr size);
  /// Adds an operator without outputs here, to hang a finding on.
  void mark(const char* name);
  std::vector<ir::Hint>& hints() { return hints_; }
  Tags control() const;

  /// The place in the user's code that is running (sites.cpp).
  ir::Site site() const;

  // Exceptions (exceptions.cpp).
  /// An error of the language's own. Inside the library it is a flaw of the model, and unfollowed.
  [[noreturn]] void fail(const char* type, Text message, Tags causes = {});
  [[noreturn]] void fail(const char* type, std::string message, Tags causes = {}) {
    fail(type, Text{std::move(message)}, causes);
  }
  /// A TypeError, unless the culprit's class is one that we model only in part.
  [[noreturn]] void refuse(Value culprit, const std::string& complaint);
  [[noreturn]] void raise(const ir::Finding& failure);
  /// Raises one exception for another, as coming from the same place.
  [[noreturn]] void raise_in_place_of(Object* exception, Object* original);
  bool is_catching() const;
  bool is_a(Object* exception, const char* type);

  // What cannot be followed (unknowns.cpp).
  Unknown* make_unknown(std::string reason, ir::Problem problem = ir::Problem::Unsupported);
  /// Records that the outcome depends on it.
  Value use(Unknown* unknown);
  [[noreturn]] void give_up(Unknown* cause);
  [[noreturn]] void give_up(std::string reason) { give_up(make_unknown(std::move(reason))); }
  /// Notes an answer that may be wrong. An exception that follows before any operator runs is then not blamed.
  void guess(std::string doubt);
  /// Gives up if the value is unknown.
  Value known(Value value);
  /// Forgets the state of every mutable object within reach.
  void lose(std::vector<Value> roots, Unknown* cause, bool spares_tensors = false);

  /// The tensors that were lost since the last call. Their views may have changed too.
  std::vector<ir::ValueId> take_lost_tensors() { return std::exchange(lost_tensors_, {}); }

  // Calls (calls.cpp).
  Value call(Value callee, Arguments arguments);
  Value call(Value callee, std::initializer_list<Value> arguments) { return call(callee, Arguments{arguments}); }
  /// A call that the library only hands on, so that a mistake in it is the user's.
  Value call_for_user(Value callee, Arguments arguments);
  /// Calls a special method, if the value's class has one.
  std::optional<Value> call_special(Value self, Name name, std::initializer_list<Value> arguments = {});

  // Classes and attributes (classes.cpp, attributes.cpp).
  Class* class_of(Value value) const;
  Object* allocate(Class* type);
  /// `type.__new__`. A null `body` means that no class statement is behind it.
  Class* new_class(Class* metaclass, std::string name, const Arguments& header, Namespace members, Scope* body);
  /// `type.__call__`.
  Value instantiate(Class* type, Arguments arguments);
  std::optional<Value> find_in_class(Class* type, Name name, const Class* after = nullptr);
  std::optional<Value> find_attribute(Value owner, Name name);
  Value attribute(Value owner, Name name);
  void set_attribute(Value owner, Name name, Value value, bool is_plain = false);
  void delete_attribute(Value owner, Name name);
  /// A class member as its instance sees it, or the class if `self` is null.
  Value bind(Value member, const Value* self, Class* type);
  Value unmodelled_attribute(Value owner, const std::string& path);
  /// Whether we know every attribute that instances of a class have.
  bool is_complete(Class* type, Name name) const;

  // Operators (operators.cpp, numbers.cpp).
  Value binary(Operator op, Value a, Value b, bool is_in_place = false);
  Value unary(Operator op, Value value);
  Value compare(Operator op, Value a, Value b);
  Cond truth_of(Value value);
  bool is_true(Value value) { return decide(truth_of(value)); }
  /// An integer, or something with `__index__`.
  Expr index_of(Value value);
  Real real_of(Value number);

  // Containers (containers.cpp). The `plain` forms pass over a subclass's own methods.
  Value length(Value container, bool is_plain = false);
  Value item(Value container, Value index, bool is_plain = false);
  void set_item(Value container, Value index, Value value, bool is_plain = false);
  void delete_item(Value container, Value index, bool is_plain = false);
  Value contains(Value container, Value item, bool is_plain = false);
  /// Spells out a sequence of symbolic length, splitting cases.
  std::vector<Value>& items_of(Sequence& sequence);
  /// Text that is equal for values that are equal as keys.
  std::string key_of(Value value);
  void insert(Dict& dict, Value key, Value value);
  /// What `**` makes of a mapping.
  std::vector<std::pair<Value, Value>> entries_of(Value mapping);

  // Iteration (iteration.cpp).
  Value iterate(Value iterable, bool is_plain = false);
  std::optional<Value> next(Value iterator, Object* exception = nullptr);
  std::vector<Value> collect(Value iterable);
  Iterator* make_iterator(std::vector<Value> holds, std::function<std::optional<Value>(Object*)> advance);

  // Text (text.cpp).
  /// `str()` or `repr()`. Unknown where we do not know the exact text.
  Value to_text(Value value, bool is_repr);
  Value format(Value value, const std::string& spec);
  /// The bytes of a str, splitting cases over any symbolic integers in it.
  const std::string& bytes_of(Value text);

  // Modules (imports.cpp, lazy_imports.cpp).
  Value import(const std::string& name);
  Value import_member(Value module, const std::string& module_name, Name member);
  /// Before a shared container is searched for `key`, or read as a whole, reads the modules that may add to it.
  void complete(Value container, const Value* key = nullptr);
  /// `sys.modules`.
  std::map<std::string, Value>& modules() { return modules_; }
  /// The value itself, unless it is a LazyImport, which this carries out.
  Value resolved(Value value);
  Value builtin(Name name);
  /// A variable of the running code.
  Value look_up(Name name);

 private:
  enum class Flow : uint8_t { Next, Break, Continue, Return };

  // Enough for one level of evaluation, and for the solver's recursion below it.
  static constexpr ptrdiff_t kStackReserve = ptrdiff_t{256} << 10;

  /// Makes a frame the current one while it lives.
  class Entered;

  /// Where an exception was first raised.
  struct Origin {
    ir::Site site;
    Tags causes;
    std::optional<ir::Finding> failure{};
    Unknown* guess = nullptr;
  };

  /// A name in a real module or class.
  struct RealPath {
    Name space;
    Name name;

    bool operator==(const RealPath&) const = default;
    std::string text() const { return space.text() + "." + name.text(); }
  };

  /// Something that holds for as long as no operator has run.
  template <class T>
  struct SinceOperator {
    T* subject = nullptr;
    size_t operators = 0;
  };

  // interpreter.cpp
  [[noreturn]] void halt();
  [[noreturn]] void give_up_on_nesting();

  // expressions.cpp
  Value evaluate(const Node& node);
  Value evaluate_display(const Node& node);
  Value evaluate_comparison(const Node& node);
  Value evaluate_call(const Node& node);
  Value evaluate_joined(const Node& node);
  Arguments evaluate_arguments(std::span<const Node> nodes);
  Value* find_variable(Scope* scope, Name name);
  static Scope* scope_for(Scope* scope, Name name);

  // statements.cpp
  Flow run(const Node& statement);
  Flow dispatch(const Node& statement);
  void assign(const Node& target, Value value);
  /// `at` is the name that gets a value or is read, or the `return` that gives it.
  void note_binding(const Node& at, Value value, bool is_read = false);
  void unpack(const Node& targets, Value value);
  void augment(const Node& statement);
  void remove(const Node& target);
  void annotate(const Node& statement);
  Flow run_while(const Node& loop);

  // annotations.cpp
  void check_annotation(const Node& annotation);
  /// Nothing if it is not followed.
  std::optional<Value> type_named(const Node& node);
  void check_subscript(const Node& node, Value generic);
  bool is_real_function(Value value);
  bool is_from_typing(const Node& written);
  void check_union(const Node& node, Value a, Value b);

  // iteration.cpp
  Value copy_of(Value value);
  Value drawn(Value item, bool is_made);
  Value iterate_sequence(Sequence* sequence);
  Flow run_for(const Node& loop);
  Flow run_outlined(const Node& loop, const Sequence& outline);
  void close_if_dropped(const Node& written, Value iterator);
  std::string next_fingerprint(const Node& loop, Value item);
  Flow run_repeats(const Node& loop, Value item, Expr count, bool is_made);
  Value start_generator(Function& function, Scope* scope);
  std::optional<Value> resume(Generator& generator, const Code& code, Object* exception);
  Value run_comprehension(const Node& generator, Name type);
  void yield(Value value);

  // exceptions.cpp
  Flow run_try(const Node& statement);
  Flow run_with(const Node& statement);
  Flow run_handlers(const Node& handlers, Object* exception);
  /// Runs a body whose exceptions may be caught, and gives the one that it raised.
  Object* attempt(const std::function<void()>& body, bool may_catch);
  [[noreturn]] void raise(Value exception, Tags causes = {});
  void run_assert(const Node& statement);
  [[noreturn]] void report(Object* exception);
  bool ends_in_success(Object* exception);

  // unknowns.cpp
  /// Runs `body`, and gives what it could not follow.
  template <class Body>
  Unknown* follow(const Body& body) {
    try {
      body();
      return nullptr;
    } catch (const Unfollowed& unfollowed) {
      return unfollowed.cause;
    } catch (const ir::Unmodelled& gap) {
      return use(make_unknown(gap.reason, gap.problem)).unknown();
    } catch (const Overflow&) {
      return use(make_unknown("an integer outgrew 64 bits", ir::Problem::AnalysisLimit)).unknown();
    }
  }
  /// Notes that something was passed over which might have raised an exception.
  void doubt(Unknown* cause);
  bool is_import_trusted(const Unknown* unknown) const;
  void report_gap(Unknown* unknown);
  void forget_globals_if_exposed(const Node& statement);
  void distrust_if_class_escapes(const std::vector<Value>& given, Unknown* cause);
  void abandon(const Node& statement, Unknown* cause);
  Value call_unknown(Unknown* callee, const Arguments& arguments);
  void for_each_reference(Object& object, const std::function<void(Value)>& visit);
  void for_each_variable(Scope* scope, const Node& code, const std::function<void(Value)>& visit);
  void forget_stores(Scope* scope, const Node& statement, Unknown* cause);
  void forget_stores(const Function& function, Unknown* cause);
  std::string fingerprint(const Node& body);
  std::string own_state(Value value);

  // skipped.cpp
  Value peek(Scope* scope, const Node& node);
  bool may_exit(Scope* scope, const Node& node, std::set<const Code*>& seen);
  void stop_if_may_exit(const Node& statement, Unknown* cause);
  void stop_if_parser_exits(const Node& call, Unknown* callee);
  bool may_raise(const Node& node);
  bool is_harmless_call(const Node& call);
  bool may_import_raise(const Node& statement);
  bool has_unrun_import(const Node& node);
  /// What a module of the project that was not run may have changed. Packages get unknown submodules.
  std::vector<Value> expose_to_import(Unknown* cause, const Module* only = nullptr);

  // real_names.cpp
  catalogue::Presence presence_of(const std::string& key, Name word);
  Name real_namespace(Value owner) const;
  void note_real_path(Value value, Name space, Name name);
  std::optional<Value> in_reality(Value owner, Name name, Value found);
  /// To end the message about a missing attribute with.
  std::string advice_for(Value owner, Name name) const;
  std::vector<std::string> real_callees(Value callee);
  void check_keywords(Value callee, const Arguments& arguments);

  // calls.cpp
  Function* make_function(const Node& definition);
  Value call_function(Function& function, Arguments& arguments);
  Value run_function(Function& function, Arguments& arguments, Sequence* collected = nullptr,
                     bool* has_started = nullptr);
  Value call_native(const Primitive& primitive, const Arguments& arguments);
  [[noreturn]] void refuse_arguments(const Function& function, const std::string& complaint);
  void bind_arguments(const Function& function, Arguments& arguments, Scope& scope);

  // classes.cpp, attributes.cpp
  void make_builtin_types();
  Value make_class(const Node& definition);
  Class* metaclass_for(Arguments& header);
  void refuse_repeated_members(const Node& body);
  std::optional<Value> find_in_model(Value owner, Name name);
  std::optional<Value> find_on_instance(Value owner, Name name);
  Value bind_or_fall_back(Value member, Value owner, Name name);
  void require_slot(Class* type, Name name);
  std::optional<Value> find_on_class(Class* type, Name name);
  std::optional<Value> find_on_module(Module& module, Name name);

  // operators.cpp, numbers.cpp, containers.cpp
  bool overrules(Value right, Value left) const;
  Value arithmetic(Operator op, Value a, Value b);
  Cond compare_numbers(Operator op, Value a, Value b);
  std::optional<Value> combine_containers(Operator op, Value a, Value b);
  std::optional<Value> compare_containers(Operator op, Value a, Value b);
  std::optional<Value> try_method(Value self, Name name, Value other);
  Value is_same(Value a, Value b);
  Cond is_same_or_equal(Value a, Value b);
  Value sequence_item(Sequence& sequence, Value index);
  Value class_item(Value container, Value index);
  size_t position_in(Object& container, size_t size, Value index);
  std::optional<std::vector<size_t>> slice_positions(Value index, size_t size);

  // imports.cpp
  void run_import(const Node& statement);
  void run_import_from(const Node& statement);
  /// The module of an import statement. Empty for a relative one outside a package.
  std::string module_named(const Node& statement);
  Value import_here(const std::string& name);
  std::string as_written_here(const std::string& name);
  void import_all(Value module);
  Value load(const std::string& name, const Source& source);
  Module* make_module(const std::string& name, const Source& source);
  void run_module(Module& module);

  // failed_imports.cpp
  [[noreturn]] void raise_no_module(const std::string& name, const std::string& advice = "");
  [[noreturn]] void raise_syntax_error(const std::string& name, const SyntaxError& error);
  Value modelled_submodule(Value parent, const std::string& name);
  /// What stands for a module that is not found. Nothing if Python would not find it either.
  std::optional<Value> stand_in_for(const std::string& name, const Module* package);
  void give_up_if_replaceable(Value module);
  void doubt_hidden_standard_modules();

  // lazy_imports.cpp
  bool may_put_off(const std::string& module);
  Value lazy_import(const std::string& module, Name member);
  bool put_off_star(const std::string& module);
  /// Imports a module as if that had happened earlier.
  Value import_late(const std::string& name);
  std::optional<Value> find_unread(Module& module, Name name);
  std::optional<Value> find_in_star(const std::string& star, Name name);
  void finish_import(Module& module);

  ir::Builder& builder_;
  Sources& sources_;
  Host& host_;
  std::vector<const Primitive*> primitives_;
  std::vector<std::unique_ptr<Object>> heap_;
  std::deque<Real> reals_;
  std::deque<Generator> generators_;
  std::map<std::string, Value> modules_;
  std::map<std::string, std::vector<LazyImport*>> unread_;  // with the names that wait for each
  SinceOperator<Module> importing_;
  SinceOperator<Unknown> guess_;
  std::map<Object*, Origin> origins_;
  std::unordered_map<const Object*, std::vector<RealPath>> real_paths_;  // of the model's objects
  std::unordered_set<Name, Name::Hash> stored_names_;  // what the program may have set on the model, or on a tensor
  bool has_unseen_code_ = false;                       // which may have added names to PyTorch
  bool may_have_new_path_ = false;                     // Python may find other modules than we do
  Unknown* skipped_import_ = nullptr;                  // which may have run any module of the project
  std::vector<ir::Hint> hints_;
  std::vector<ir::ValueId> lost_tensors_;
  Types types_{};
  Module* builtins_ = nullptr;
  Frame* frame_ = nullptr;
  const char* stack_end_ = nullptr;
  int64_t steps_left_ = INT64_MAX;
  size_t doubts_ = 0;  // how often something that might have raised was passed over
  Unknown* last_doubt_ = nullptr;
  size_t live_generators_ = 0;
};

class Interpreter::Entered {
 public:
  Entered(Interpreter& interpreter, Frame& frame) : interpreter_(interpreter), frame_(frame) {
    frame.caller = std::exchange(interpreter.frame_, &frame);
    frame.called_at = nullptr;
  }
  ~Entered() { interpreter_.frame_ = frame_.caller; }
  Entered(const Entered&) = delete;
  Entered& operator=(const Entered&) = delete;

 private:
  Interpreter& interpreter_;
  Frame& frame_;
};

}  // namespace shapeproof::python
