#include "report.h"

#include <array>

namespace shapeproof {

std::string_view name_of(Verdict verdict) {
  return std::array{"proved", "breaks", "unknown", "skipped", "unreadable"}.at(static_cast<size_t>(verdict));
}

std::string_view name_of(Severity severity) {
  return std::array{"error", "warning", "note"}.at(static_cast<size_t>(severity));
}

std::string_view name_of(Confirmation::Status status) {
  return std::array{"confirmed", "not-reproduced", "nothing-to-replay", "unavailable"}.at(static_cast<size_t>(status));
}

}  // namespace shapeproof
