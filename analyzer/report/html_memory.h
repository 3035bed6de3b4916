#pragma once

#include "markup.h"
#include "report.h"

namespace shapeproof {

Markup memory_section(const MemoryReport& memory);

}  // namespace shapeproof
