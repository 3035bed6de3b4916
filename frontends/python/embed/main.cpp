// embed_python OUTPUT [--without-docstrings] FILE... [--verbatim FILE...]
// Writes the body of a C++ table of files: the packed syntax trees of the first ones, and the text of the others.
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include "../syntax/packed.h"

namespace {

using namespace shapeproof::python;

std::string text_of(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read it");
  return (std::ostringstream() << file.rdbuf()).str();
}

std::string literal(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char byte : bytes) {
    if (std::isalnum(byte) || byte == '/' || byte == '.' || byte == '_') {
      text += static_cast<char>(byte);
      continue;
    }
    text += '\\';
    for (const int shift : {6, 3, 0}) text += static_cast<char>('0' + ((byte >> shift) & 7));
  }
  return text + "\"sv";
}

void drop_docstrings(Node& node) {
  if (node.kind == Syntax::Block) std::erase_if(node.kids, [](const Node& kid) { return kid.kind == Syntax::String; });
  for (Node& kid : node.kids) drop_docstrings(kid);
  if (!node.code) return;
  auto code = std::make_shared<Code>(*node.code);
  drop_docstrings(code->body);
  node.code = std::move(code);
}

std::string packed(const std::string& text, bool keeps_docstrings) {
  Node tree = parse(text, Annotations::Skipped);
  if (!keeps_docstrings) drop_docstrings(tree);
  return pack(tree);
}

}  // namespace

int main(int argc, char** argv) {
  std::string table;
  std::string_view option;
  for (const char* path : std::span(argv, argc).subspan(2)) {
    if (std::string_view(path).starts_with("--")) {
      option = path;
      continue;
    }
    try {
      const std::string text = text_of(path);
      const std::string content = option == "--verbatim" ? text : packed(text, option != "--without-docstrings");
      table += "{" + literal(path) + ", " + literal(content) + "},\n";
    } catch (const std::exception& error) {
      std::cerr << path << ": " << error.what() << '\n';
      return 1;
    }
  }
  return std::ofstream(argv[1]) << table << std::flush ? 0 : 1;
}
