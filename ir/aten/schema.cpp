#include "shapeproof/ir/aten/schema.h"

#include <algorithm>
#include <array>
#include <deque>

#include "shapeproof/ir/aten/operators.h"

namespace shapeproof::ir::aten {
namespace {

constexpr std::string_view kGeneratedSchemas =
#include "schemas.tsv.inc"
    ;
constexpr std::string_view kOwnSchemas =
#include "own_schemas.tsv.inc"
    ;

/// Takes the text up to a separator off the front, and the separator too.
std::string_view take_field(std::string_view& text, std::string_view separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view field = text.substr(0, end);
  text.remove_prefix(std::min(end + separator.size(), text.size()));
  return field;
}

uint8_t parse_spaces(std::string_view names) {
  uint8_t spaces = 1 << static_cast<int>(Space::Internal);
  while (!names.empty()) {
    if (const std::optional<Space> space = space_named(take_field(names, " "))) spaces |= 1 << static_cast<int>(*space);
  }
  return spaces;
}

Kind kind_named(std::string_view name, bool is_list) {
  struct Kinds {
    std::string_view name;
    Kind one;
    Kind list = Kind::Other;
  };
  static constexpr auto kKinds = std::to_array<Kinds>({
      {"Device", Kind::Device},
      {"Dimname", Kind::AxisName, Kind::AxisNames},
      {"Generator", Kind::Generator},
      {"Layout", Kind::Layout},
      {"MemoryFormat", Kind::MemoryFormat},
      {"Out", Kind::Out},
      {"Scalar", Kind::Scalar, Kind::Scalars},
      {"ScalarType", Kind::ElementType},
      {"SymInt", Kind::Size, Kind::Integers},
      {"Tensor", Kind::Tensor, Kind::Tensors},
      {"bool", Kind::Flag},
      {"float", Kind::Float, Kind::Floats},
      {"int", Kind::Integer, Kind::Integers},
      {"str", Kind::Text},
  });
  const auto* found = std::ranges::find(kKinds, name, &Kinds::name);
  if (found == kKinds.end()) return Kind::Other;
  return is_list ? found->list : found->one;
}

/// As in `int[2]? stride=None`.
Parameter parse_parameter(std::string_view text) {
  const std::string_view type = take_field(text, " ");
  const size_t bracket = type.find('[');
  const bool is_list = bracket != std::string_view::npos;
  Parameter parameter{.kind = kind_named(type.substr(0, type.find_first_of("?[")), is_list),
                      .length = static_cast<uint8_t>(is_list && type[bracket + 1] != ']' ? type[bracket + 1] - '0' : 0),
                      .takes_none = type.ends_with('?') || text.ends_with("=None") || text.ends_with("=[]"),
                      .takes_none_as_item = is_list && type[bracket - 1] == '?',
                      .is_optional = text.find('=') != std::string_view::npos};
  parameter.name = take_field(text, "=");
  if (text != "None") parameter.fallback = text;
  return parameter;
}

std::vector<Parameter> parse_parameters(std::string_view text) {
  std::vector<Parameter> parameters;
  for (bool is_keyword_only = false; !text.empty();) {
    const std::string_view written = take_field(text, ", ");
    is_keyword_only |= written == "*";
    if (written != "*") parameters.emplace_back(parse_parameter(written)).is_keyword_only = is_keyword_only;
  }
  return parameters;
}

/// Each name with its lines, which follow one another.
void add_overloads(std::string_view table, std::deque<Overloads>& all) {
  take_field(table, "\n");
  while (!table.empty()) {
    const std::string_view start = table;
    const std::string_view name_and_tab = table.substr(0, table.find('\t') + 1);
    while (table.starts_with(name_and_tab)) take_field(table, "\n");
    all.emplace_back(name_and_tab.substr(0, name_and_tab.size() - 1), start.substr(0, start.size() - table.size()));
  }
}

}  // namespace

std::optional<Space> space_named(std::string_view name) {
  static constexpr auto kSpaces =
      std::to_array<std::string_view>({"aten", "torch", "Tensor", "nn", "linalg", "fft", "special"});
  const auto* found = std::ranges::find(kSpaces, name);
  return found != kSpaces.end() ? std::optional(static_cast<Space>(found - kSpaces.begin())) : std::nullopt;
}

bool Parameter::picks_elements() const {
  static constexpr auto kPickers = std::to_array<std::string_view>(
      {"condition", "index", "indices", "mask", "offsets", "pivots", "LU_pivots", "repeats", "sorter"});
  return std::ranges::find(kPickers, name) != kPickers.end();
}

std::optional<size_t> Schema::position_of(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters, parameter, &Parameter::name);
  return found != parameters.end() ? std::optional<size_t>(found - parameters.begin()) : std::nullopt;
}

Overloads::Overloads(std::string_view name, std::string_view lines)
    : name_(name), lines_(lines), row_(find_operator(name)) {
  if (name.starts_with("__i")) {
    form_ = Form::InPlace;
    row_ = find_operator("__" + std::string(name.substr(3)));
  } else if (name.ends_with('_') && !name.starts_with("__")) {
    form_ = Form::InPlace;
    if (!row_) row_ = find_operator(name.substr(0, name.size() - 1));
  } else if (!row_ && name.ends_with("_copy")) {
    form_ = Form::Copy;
    row_ = find_operator(name.substr(0, name.rfind('_')));
    if (row_ && row_->memory != Memory::View) row_ = nullptr;
  }
  while (!lines.empty()) {
    std::string_view line = take_field(lines, "\n");
    take_field(line, "\t");
    take_field(line, "\t");
    spaces_ |= parse_spaces(take_field(line, "\t"));
  }
}

std::string Overloads::qualified_name() const {
  return (name_.find('.') == std::string_view::npos ? "aten." : "") + std::string(name_);
}

std::span<const Schema> Overloads::schemas() const {
  std::call_once(is_parsed_, [&] {
    for (std::string_view lines = lines_; !lines.empty();) {
      std::string_view line = take_field(lines, "\n");
      take_field(line, "\t");
      Schema& schema = schemas_.emplace_back(this, take_field(line, "\t"));
      schema.spaces = parse_spaces(take_field(line, "\t"));
      schema.parameters = parse_parameters(take_field(line, "\t"));
      schema.results = parse_parameters(take_field(line, "\t"));
      schema.out_overload = line;
    }
  });
  return schemas_;
}

std::span<const Overloads* const> all_overloads() {
  static std::deque<Overloads> all;
  static const auto sorted = [] {
    for (const std::string_view table : {kGeneratedSchemas, kOwnSchemas}) add_overloads(table, all);
    std::vector<const Overloads*> pointers;
    pointers.reserve(all.size());
    for (const Overloads& overloads : all) pointers.push_back(&overloads);
    std::ranges::sort(pointers, {}, &Overloads::name);
    return pointers;
  }();
  return sorted;
}

const Overloads* find_overloads(std::string_view name) {
  const auto all = all_overloads();
  const auto found = std::ranges::lower_bound(all, name, {}, &Overloads::name);
  return found != all.end() && (*found)->name() == name ? *found : nullptr;
}

}  // namespace shapeproof::ir::aten
