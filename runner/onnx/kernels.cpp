#include "../machine.h"

namespace shapeproof::runner {

void add_onnx_kernels(Kernels& kernels) {
  kernels["Identity"] = {[](const Call& call) { return Values{call.value(0)}; }, Kernel::Mode::Once};
}

}  // namespace shapeproof::runner
