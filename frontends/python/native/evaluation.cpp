// Primitives that run text as code, and show the variables of the code that is running.
#include "../context/decisions.h"
#include "../context/origins.h"
#include "../eval/dynamic_code.h"
#include "../eval/introspection.h"
#include "../eval/mistakes.h"
#include "../eval/operators.h"
#include "../flow/effects.h"
#include "disk.h"
#include "host.h"

namespace shapeproof::python {
namespace {

const Code& code_in(In in, Value source, Reading reading) {
  const Textual* whole = text_of(source);
  if (!whole) reject_type(in, source, "is no source code");
  std::string text = spelled_out(in, whole->text);
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark) && source.as<Bytes>()) text.erase(0, kByteOrderMark.size());
  in.frame().control |= whole->tags;
  const std::string file = in.host.disk.origin_of(text);
  const Code& code = *in.host.compiled.emplace_back(compile_text(in, std::move(text), reading, whole->tags));
  in.origins.note_code(code.body, file, whole->tags);
  return code;
}

template <Reading kReading>
Value run_text(In in, Args args) {
  if (args.size() > 3) reject(in, "TypeError", "eval() and exec() take at most 3 arguments");
  if (const auto hidden = std::ranges::find_if(args.positional, &Value::unknown); hidden != args.positional.end()) {
    const Value result = in.gaps.use(hidden->unknown());
    in.effects.lose(args.positional, result.unknown());
    return result;
  }
  Value source = args[0];
  Reading reading = kReading;
  // What compile() made.
  if (const Value* text = source.as<Object>() ? source.object()->attributes.find("_source"_n) : nullptr) {
    reading =
        is_true(in, *source.object()->attributes.find("_is_expression"_n)) ? Reading::Expression : Reading::Statements;
    source = in.gaps.known(*text);
  }
  if (reading == Reading::Expression && source.as<Str>() && !source.as<Str>()->text.holes.empty()) {
    if (const std::optional<Value> literal = literal_in(in, source)) return *literal;
  }
  const auto optional = [&](size_t at) { return at < args.size() ? args[at] : Value(); };
  const Value result = run_code(in, code_in(in, source, reading), reading, optional(1), optional(2));
  if (kReading == Reading::Statements) return {};
  return result.integer() ? result.integer()->also_from(source.tags()) : result;
}

Value check_syntax(In in, Args args) {
  code_in(in, args[0], is_true(in, args[1]) ? Reading::Expression : Reading::Statements);
  return {};
}

Value literal_value(In in, Args args) {
  if (const std::optional<Value> literal = args[0].as<Str>() ? literal_in(in, args[0]) : std::nullopt) return *literal;
  reject(in, "ValueError", "malformed node or string: the text is no literal", args[0].tags());
}

Value defining_module(In /*in*/, Args args) {
  if (const auto* function = args[0].as<Function>()) return function->module;
  const Module* module = args[0].as<Class>() ? module_of(*args[0].as<Class>()) : nullptr;
  return module ? Value(module) : Value();
}

Value annotation_as_written(In /*in*/, Args args) {
  const Value* text = args[0].as<Unknown>() ? args[0].object()->attributes.find("_written"_n) : nullptr;
  return text ? *text : Value();
}

constexpr auto kEvaluationPrimitives = std::to_array<Primitive>({
    {"as_written", 1, annotation_as_written, kAny},
    {"check_syntax", 2, check_syntax},
    {"eval", 1, run_text<Reading::Expression>, kAny},
    {"eval_annotation", 3, run_text<Reading::Annotation>},
    {"exec", 1, run_text<Reading::Statements>, kAny},
    {"literal_eval", 1, literal_value},
    {"locals", 0, [](In in, Args /*none*/) { return running_variables(in); }},
    {"module_of", 1, defining_module},
});

}  // namespace

std::span<const Primitive> evaluation_primitives() { return kEvaluationPrimitives; }

}  // namespace shapeproof::python
