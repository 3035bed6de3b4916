// Evaluation is recursive: an import runs statements, and raising an error calls its class. So that includes still
// point one way, the folders below eval/ call back up through this interface alone. No hot path goes through it.
#pragma once

#include "paths.h"

namespace shapeproof::python {

class Evaluator {
 public:
  virtual ~Evaluator() = default;

  virtual Flow execute(const Node& statement) = 0;
  virtual void assign(const Node& target, Value value) = 0;
  virtual Value call(Value callee, std::initializer_list<Value> arguments) = 0;

  virtual Value builtin(Name name) = 0;
  virtual std::optional<Value> find_attribute(Value owner, Name name) = 0;
  virtual std::optional<Value> find_in_class(const Class* type, Name name) = 0;

  virtual std::vector<Value> collect(Value iterable) = 0;
  virtual bool has_item(Value container, Value item) = 0;
  /// Reads no module that might add it.
  virtual bool has_key(const Dict& dict, Value key) = 0;

  virtual void lose(std::vector<Value> roots, const Unknown* cause) = 0;
  /// A tensor's value after all that has been written to its memory.
  virtual ir::ValueId up_to_date(ir::ValueId id) = 0;
  virtual void note_stand_in(ir::ValueId id, std::span<const ir::ValueId> originals) = 0;
  /// Ends the path, and so never returns.
  virtual void report_uncaught(const Object* exception) = 0;
};

}  // namespace shapeproof::python
