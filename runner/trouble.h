#pragma once

#include <string_view>

namespace shapeproof::runner {

/// What an error message of LibTorch's is about.
struct Trouble {
  std::string_view kind;
  bool is_the_models;  ///< If not, it is the machine's, and says nothing about the sizes.
};

inline Trouble classify(std::string_view message) {
  const auto says = [&](std::string_view words) { return message.find(words) != std::string_view::npos; };
  if (says("no kernel image is available")) return {"no-kernel-image", false};
  if (says("out of memory") || says("can't allocate memory") || says("_ALLOC_FAILED")) return {"out-of-memory", false};
  // An index that is out of range, on a GPU.
  if (says("device-side assert")) return {"device-side-assert", true};
  if (says("CUDA error") || says("CUDA driver") || says("cuDNN error")) return {"device-error", false};
  return {"error", true};
}

}  // namespace shapeproof::runner
