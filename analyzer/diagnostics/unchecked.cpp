#include "unchecked.h"

#include "shapeproof/ir/program.h"

namespace shapeproof {

std::string cause_of(const std::exception& error) {
  if (dynamic_cast<const ir::InputError*>(&error) || dynamic_cast<const Overflow*>(&error)) return error.what();
  if (dynamic_cast<const std::bad_alloc*>(&error)) return "there is not enough memory to check it";
  return std::string("shapeproof failed on it, which is a bug: ") + error.what();
}

FileReport unreadable(const std::filesystem::path& path, std::string cause) {
  return {path, Verdict::Unreadable, "", std::move(cause)};
}

FileReport skipped(const std::filesystem::path& path, std::string reason) {
  return {.path = path, .verdict = Verdict::Skipped, .scope = std::move(reason)};
}

}  // namespace shapeproof
