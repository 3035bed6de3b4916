// embed_python OUTPUT FILE... --verbatim FILE...
// Writes the body of a C++ table of files: the packed syntax trees of the first ones, and the text of the others.
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include "../syntax/packed.h"

namespace {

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

}  // namespace

int main(int argc, char** argv) {
  using namespace shapeproof::python;
  std::string table;
  bool is_verbatim = false;
  for (const char* path : std::span(argv, argc).subspan(2)) {
    if (path == std::string_view("--verbatim")) {
      is_verbatim = true;
      continue;
    }
    try {
      const std::string text = text_of(path);
      table +=
          "{" + literal(path) + ", " + literal(is_verbatim ? text : pack(parse(text, Annotations::Skipped))) + "},\n";
    } catch (const std::exception& error) {
      std::cerr << path << ": " << error.what() << '\n';
      return 1;
    }
  }
  return std::ofstream(argv[1]) << table << std::flush ? 0 : 1;
}
