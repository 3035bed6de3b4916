#include "shapeproof/frontends/text.h"

#include <iconv.h>

#include <cstring>
#include <fstream>

#include "shapeproof/ir/program.h"

namespace shapeproof::config {
namespace {

// Notebooks hold their pictures.
constexpr size_t kMaxSize = size_t{64} << 20;

std::string from_utf16(std::string bytes) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<intptr_t>(converter) == -1)
    throw ir::InputError("it is UTF-16, which this system cannot convert");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) throw ir::InputError("it starts as UTF-16, but is not valid UTF-16");
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  if (error) throw ir::InputError("cannot open it: " + error.message());
  if (size > kMaxSize) throw ir::InputError("it is over 64 MiB");
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw ir::InputError(std::string("cannot read it: ") + std::strerror(errno));
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(std::move(bytes));
  if (bytes.find('\0') != std::string::npos)
    throw ir::InputError("it is not text, or it is UTF-16 without a byte order mark");

  std::string text;
  text.reserve(bytes.size());
  for (size_t i = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < bytes.size(); ++i) {
    if (bytes.compare(i, 2, "\r\n") != 0) text += bytes[i] == '\r' ? '\n' : bytes[i];
  }
  return text;
}

}  // namespace shapeproof::config
