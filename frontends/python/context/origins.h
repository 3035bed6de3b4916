// Gives each integer that a user wrote the tag of its place, so that a failure can point there.
#pragma once

#include <unordered_map>

#include "../heap/source.h"
#include "shapeproof/frontends/ledger.h"
#include "shapeproof/ir/workspace.h"

namespace shapeproof::python {

class Origins {
 public:
  /// Only a job has its literals traced. A pipeline's say what its framework does, and are not for its user to change.
  Origins(ir::Workspace& workspace, pipeline::Ledger& ledger, bool traces_literals)
      : workspace_(workspace), ledger_(ledger), traces_literals_(traces_literals) {}

  /// The value with the tag of this cause. If a dim of the cause's name is declared, it takes the value's place.
  Expr integer(const std::string& cause, int64_t value);

  Expr literal(const Source& source, const Node& node) {
    return traces_literals_ && !source.is_embedded && !source.is_installed ? traced(source.path, node) : node.integer;
  }
  /// For the code of `exec`, which must outlive the run: the file that its text is of, or else the tags of its text.
  void note_code(const Node& code, const std::string& path, Tags of_text);

 private:
  Expr traced(const std::string& path, const Node& literal);

  ir::Workspace& workspace_;
  pipeline::Ledger& ledger_;
  bool traces_literals_;
  std::unordered_map<const Node*, Expr> literals_;
};

}  // namespace shapeproof::python
