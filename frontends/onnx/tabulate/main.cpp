// A step of the build: writes libonnx's operator schemas as the tables that schema.cpp includes.
#include <onnx/defs/schema.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

using onnx::OpSchema;

std::string name_of(const OpSchema& schema) {
  return schema.domain().empty() ? schema.Name() : schema.domain() + "." + schema.Name();
}

/// Some of a schema's demands are private, and show only in what it says of a node.
bool complains_of(const OpSchema& schema, int outputs, const char* attribute, std::string_view words) {
  onnx::NodeProto node;
  while (node.input_size() < schema.min_input()) node.add_input("x");
  while (node.output_size() < outputs) node.add_output("y");
  if (attribute) node.add_attribute()->set_name(attribute);
  try {
    schema.Verify(node);
    return false;
  } catch (const std::exception& error) {
    return std::string_view(error.what()).find(words) != std::string_view::npos;
  }
}

uint32_t forbidden_output_counts(const OpSchema& schema) {
  uint32_t counts = 0;
  for (int count = schema.min_output(); count <= std::ssize(schema.outputs()); ++count) {
    if (complains_of(schema, count, nullptr, "not in allowed output sizes")) counts |= 1U << count;
  }
  return counts;
}

/// A bit for each element type: of tensors, sequences, optional tensors and optional sequences.
std::array<uint64_t, 4> masks_of(const OpSchema::FormalParameter& parameter) {
  std::array<uint64_t, 4> masks{};
  for (const onnx::DataType name : parameter.GetTypes()) {
    std::string_view rest = *name;
    const auto unwrap = [&](std::string_view opening) {
      const bool is_wrapped = rest.starts_with(opening);
      if (is_wrapped) rest = rest.substr(opening.size(), rest.size() - opening.size() - 1);
      return is_wrapped;
    };
    const bool is_optional = unwrap("optional(");
    const bool is_sequence = unwrap("seq(");
    if (!unwrap("tensor(")) continue;
    std::string element(rest);
    std::ranges::transform(element, element.begin(), toupper);
    onnx::TensorProto::DataType number{};
    if (!onnx::TensorProto::DataType_Parse(element, &number)) throw std::runtime_error("no such type: " + *name);
    masks.at((is_optional ? 2 : 0) + (is_sequence ? 1 : 0)) |= uint64_t{1} << number;
  }
  return masks;
}

class Tables {
 public:
  Tables() {
    for (std::ostringstream* rows : {&parameters_, &attributes_, &schemas_}) *rows << std::boolalpha;
  }

  void add(const OpSchema& schema) {
    schemas_ << "{{\"" << name_of(schema) << "\"}," << schema.since_version() << ',' << schema.Deprecated() << ','
             << !complains_of(schema, schema.min_output(), "?", "Unrecognized attribute") << ",{" << schema.min_input()
             << ',' << schema.max_input() << "},{" << schema.min_output() << ',' << schema.max_output() << ','
             << forbidden_output_counts(schema) << "},";
    std::map<std::string, size_t> variables;
    add_parameters(schema.inputs(), variables);
    add_parameters(schema.outputs(), variables);
    schemas_ << '{' << attribute_count_ << ',' << schema.attributes().size() << "}},\n";
    for (const auto& [name, attribute] : std::map(schema.attributes().begin(), schema.attributes().end())) {
      attributes_ << "{{\"" << name << "\"},AttributeKind{" << attribute.type << "}," << attribute.required << "},\n";
      ++attribute_count_;
    }
  }

  void write(std::ostream& out) const {
    out << "constexpr auto kParameters = std::to_array<Parameter>({\n" << parameters_.str() << "});\n";
    out << "constexpr auto kAttributes = std::to_array<AttributeSchema>({\n" << attributes_.str() << "});\n";
    out << "constexpr auto kSchemas = std::to_array<Schema>({\n" << schemas_.str() << "});\n";
  }

 private:
  void add_parameters(const std::vector<OpSchema::FormalParameter>& parameters,
                      std::map<std::string, size_t>& variables) {
    schemas_ << '{' << parameter_count_ << ',' << parameters.size() << "},";
    for (const OpSchema::FormalParameter& parameter : parameters) {
      const size_t variable = variables.try_emplace(parameter.GetTypeStr(), variables.size()).first->second;
      parameters_ << "{{\"" << parameter.GetName() << "\"}," << (parameter.GetOption() == OpSchema::Single) << ','
                  << parameter.GetIsHomogeneous() << ',' << variable << ",{{";
      for (const uint64_t mask : masks_of(parameter)) parameters_ << mask << ',';
      parameters_ << "}}},\n";
      ++parameter_count_;
    }
  }

  std::ostringstream parameters_;
  std::ostringstream attributes_;
  std::ostringstream schemas_;
  size_t parameter_count_ = 0;
  size_t attribute_count_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: tabulate_schemas OUTPUT");
  std::vector<OpSchema> schemas = onnx::OpSchemaRegistry::get_all_schemas_with_history();
  std::map<std::pair<std::string, int>, const OpSchema*> sorted;
  for (const OpSchema& schema : schemas) sorted[{name_of(schema), schema.since_version()}] = &schema;
  Tables tables;
  for (const auto& [key, schema] : sorted) tables.add(*schema);
  std::ofstream out(argv[1]);
  tables.write(out);
  return out.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
