// The sentences about memory that all formats share.
#pragma once

#include "report.h"

namespace shapeproof {

/// Empty without a capacity.
std::string fit_text(const MemoryReport& memory);
std::string peak_text(const MemoryReport& memory);
std::string shares_text(std::span<const MemoryReport::Share> shares);
std::string layers_text(const MemoryReport& memory);
/// What checkpointing and accumulation would buy. Empty if that is little.
std::string savings_text(const MemoryReport& memory);

}  // namespace shapeproof
