#include "wording.h"

#include <algorithm>

namespace shapeproof {
namespace {

constexpr size_t kMaxFormulaLength = 200;
constexpr size_t kMaxShownValues = 12;

std::string render_list(const ir::Shape& dims, const SizePrinter& print) {
  std::string text;
  for (const Expr size : dims) text += (text.empty() ? "" : ", ") + print(size);
  return "[" + text + "]";
}

}  // namespace

std::string formula_of(Expr size) {
  const std::string text = to_string(size);
  return text.size() <= kMaxFormulaLength ? text : text.substr(0, text.rfind(' ', kMaxFormulaLength)) + " ...";
}

SizePrinter numbers_at(const Point& point) {
  return [point](Expr size) {
    const bool is_decided =
        std::ranges::all_of(symbols_of(size), [&](Symbol symbol) { return point.contains(symbol); });
    try {
      return is_decided ? to_string(evaluate(size, point))
                        : formula_of(substitute(size, Substitution(point.begin(), point.end())));
    } catch (const Overflow&) {
      return formula_of(size);
    }
  };
}

const std::string& UnknownNames::name_of(Symbol symbol) {
  constexpr std::string_view kLetters = "nmkjuvw";
  const auto found = std::ranges::find_if(given_, [&](const auto& one) { return Expr(one.first).is(symbol); });
  if (found != given_.end()) return found->second;
  const size_t round = given_.size() / kLetters.size();
  const std::string name = kLetters[given_.size() % kLetters.size()] + (round > 0 ? std::to_string(round + 1) : "");
  return given_.emplace_back(symbol, name).second;
}

SizePrinter UnknownNames::around(SizePrinter print) {
  return [this, print = std::move(print)](Expr size) {
    std::string text = print(size);
    const std::span<const Symbol> symbols = symbols_of(size);
    for (size_t at = 0; (at = text.find('?', at)) != std::string::npos; ++at) {
      const size_t length = std::min(text.find_first_not_of("0123456789", at + 1), text.size()) - at;
      const auto symbol = std::ranges::find(symbols, text.substr(at, length), &Symbol::name);
      if (symbol != symbols.end() && symbol->role() == Role::Opaque) text.replace(at, length, name_of(*symbol));
    }
    return text;
  };
}

std::string render(const ir::Message& message, const SizePrinter& print) {
  std::string text;
  std::string_view format = message.format;
  for (const ir::Message::Argument& argument : message.arguments) {
    const size_t hole = format.find("{}");
    text += format.substr(0, hole);
    format.remove_prefix(hole + 2);
    if (const auto* size = std::get_if<Expr>(&argument)) text += print(*size);
    if (const auto* dims = std::get_if<ir::Shape>(&argument)) text += render_list(*dims, print);
    if (const auto* words = std::get_if<std::string>(&argument)) text += *words;
  }
  return text.append(format);
}

std::optional<ir::Shape> shown_values(const ir::Tensor& tensor) {
  const std::vector<ir::Scalar>& elements = tensor.contents.elements;
  if (tensor.rank() > 1 || elements.empty() || elements.size() > kMaxShownValues || !ir::integer_range(tensor.type))
    return std::nullopt;
  ir::Shape values;
  for (const ir::Scalar& element : elements) values.push_back(std::get<Expr>(element));
  return values;
}

std::string render(const ir::Value& value, const SizePrinter& print) {
  if (const auto* tensor = std::get_if<ir::Tensor>(&value)) {
    const std::optional<ir::Shape> values = shown_values(*tensor);
    if (!values) return render_list(tensor->dims, print);
    return tensor->rank() == 0 ? "value " + print(values->front()) : "values " + render_list(*values, print);
  }
  if (const auto* sequence = std::get_if<ir::Sequence>(&value)) {
    std::string items = sequence->pattern ? render_list(sequence->pattern->dims, print) : "";
    for (const ir::Tensor& item : sequence->items) {
      if (items.size() > kMaxFormulaLength) return "sequence of " + print(sequence->length) + ": " + items + ", ...";
      items += (items.empty() ? "" : ", ") + render_list(item.dims, print);
    }
    return "sequence of " + print(sequence->length) + (items.empty() ? "" : ": " + items);
  }
  return std::holds_alternative<ir::Nothing>(value) ? "empty optional" : "unknown";
}

std::vector<std::string> explain(const UnknownNames& names, const ir::Program& program) {
  std::vector<std::string> lines;
  for (const auto& [symbol, name] : names.given()) {
    const auto found = program.opaque_origins.find(symbol);
    if (found == program.opaque_origins.end() || found->second.operation >= program.operations.size()) continue;
    const ir::Origin& origin = found->second;
    const char* unless_drawn = origin.is_data ? "decided by data" : "not followed";
    const char* what = origin.drawn_from ? "drawn at random" : unless_drawn;
    const std::string& source = program.call_of(origin.operation).site.source;
    lines.push_back(name + " is a number that is " + what + (source.empty() ? "" : ", from " + source + " on"));
  }
  return lines;
}

std::string_view rule_name(ir::Problem problem) {
  switch (problem) {
    case ir::Problem::BroadcastMismatch: return "broadcast-mismatch";
    case ir::Problem::SizeMismatch: return "size-mismatch";
    case ir::Problem::ReshapeMismatch: return "reshape-mismatch";
    case ir::Problem::RankMismatch: return "rank-mismatch";
    case ir::Problem::IndexOutOfRange: return "index-out-of-range";
    case ir::Problem::InputTooSmall: return "input-too-small";
    case ir::Problem::InvalidArgument: return "invalid-argument";
    case ir::Problem::TypeMismatch: return "type-mismatch";
    case ir::Problem::FailedRequirement: return "failed-requirement";
    case ir::Problem::Exception: return "exception";
    case ir::Problem::OutOfMemory: return "out-of-memory";
    case ir::Problem::TightMemory: return "tight-memory";
    case ir::Problem::GrowingMemory: return "growing-memory";
    case ir::Problem::LoadFailure: return "load-failure";
    case ir::Problem::PipelineAdvice: return "pipeline-advice";
    case ir::Problem::Nonstandard:
    case ir::Problem::NonstandardShape: return "nonstandard";
    case ir::Problem::StoredShape: return "stored-shape";
    case ir::Problem::Unsupported: return "unsupported";
    case ir::Problem::DataDependent: return "data-dependent";
    case ir::Problem::AnalysisLimit: break;
  }
  return "analysis-limit";
}

Location location_of(const ir::Call& call) {
  if (call.dialect == ir::Dialect::Onnx) return {call.site.node, call.name, call.site.module, call.site.source};
  if (call.name == "aten.empty" || call.name == "aten.full" || call.name == "aten.ones" || call.name == "aten.zeros")
    return {"", "new tensor", call.site.module, call.site.source};
  // A name without a dot only marks a place in the Python code.
  const size_t start = call.name.starts_with("aten.") ? 5 : 0;
  return {"", call.name.find('.') != std::string::npos ? call.name.substr(start) : "", call.site.module,
          call.site.source};
}

std::vector<DimRange> ranges_of(const std::vector<ir::Dim>& dims) {
  std::vector<DimRange> ranges;
  ranges.reserve(dims.size());
  for (const ir::Dim& dim : dims)
    ranges.push_back({dim.symbol.name(), dim.symbol.lo(), dim.symbol.hi(), dim.is_declared});
  return ranges;
}

}  // namespace shapeproof
