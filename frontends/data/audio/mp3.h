#pragma once

#include "../formats.h"

namespace shapeproof::data {

bool is_mp3(Reader& file);
AudioHeader read_mp3(Reader& file);

}  // namespace shapeproof::data
