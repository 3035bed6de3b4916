#include "report.h"

#include <array>

namespace shapeproof {

std::string_view name_of(Verdict verdict) {
  return std::array{"proved", "breaks", "unknown", "skipped", "unreadable"}.at(static_cast<size_t>(verdict));
}

std::string_view name_of(Severity severity) {
  return std::array{"error", "warning", "note"}.at(static_cast<size_t>(severity));
}

}  // namespace shapeproof
