#include "origins.h"

namespace shapeproof::python {

Expr Origins::integer(const std::string& cause, int64_t value) {
  const Expr number = workspace_.is_declared(cause) ? Expr(workspace_.dim(cause).symbol) : Expr(value);
  return number.with_tags(workspace_.tag({ir::Cause::Kind::Setting, cause}));
}

Expr Origins::traced(const std::string& path, const Node& literal) {
  const auto [entry, is_new] = literals_.try_emplace(&literal, literal.integer);
  // A zero starts a count, or names an axis.
  if (!is_new || literal.integer == 0) return entry->second;
  const std::string cause = path + ":" + std::to_string(literal.line) + ":" + std::to_string(literal.column);
  ledger_.literals.try_emplace(cause, pipeline::CodePlace{path, literal.line, literal.column});
  return entry->second = integer(cause, literal.integer);
}

void Origins::note_code(const Node& code, const std::string& path, Tags of_text) {
  if (!traces_literals_) return;
  if (code.kind == Syntax::Integer)
    path.empty() ? literals_[&code] = Expr(code.integer).with_tags(of_text) : traced(path, code);
  for (const Node& kid : code.kids) note_code(kid, path, of_text);
  if (code.code) note_code(code.code->body, path, of_text);
}

}  // namespace shapeproof::python
