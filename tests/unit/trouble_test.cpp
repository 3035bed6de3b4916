#include "runner/trouble.h"

#include <doctest/doctest.h>

using shapeproof::runner::classify;

TEST_CASE("only the model's own errors count against its sizes") {
  CHECK(classify("The size of tensor a (14) must match the size of tensor b (12)").is_the_models);
  CHECK(classify("CUDA error: device-side assert triggered").kind == "device-side-assert");
  CHECK(classify("CUDA error: device-side assert triggered").is_the_models);

  CHECK(classify("CUDA error: no kernel image is available for execution on the device").kind == "no-kernel-image");
  CHECK(classify("CUDA out of memory. Tried to allocate 2.00 GiB").kind == "out-of-memory");
  CHECK(classify("DefaultCPUAllocator: can't allocate memory").kind == "out-of-memory");
  CHECK_FALSE(classify("CUDA error: unspecified launch failure").is_the_models);
}
