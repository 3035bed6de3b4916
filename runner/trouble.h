// Tells the faults of a machine from those of a model, by LibTorch's messages. The types of its exceptions would not
// do: they differ between releases, and most faults are a plain c10::Error. The checker reads this header too.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace shapeproof::runner {

/// Starts the line of standard error on which the runner names the GPU that it chose, before it touches it.
constexpr std::string_view kTrying = "shapeproof-run: trying ";

struct Trouble {
  std::string_view kind;
  bool is_the_models;  ///< If not, it is the machine's, and says nothing about the sizes.
};

inline bool says_any(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return message.find(phrase) != std::string_view::npos; });
}

inline Trouble classify(std::string_view message) {
  // An index that is out of range, on a GPU.
  if (says_any(message, {"device-side assert triggered"})) return {"device-side-assert", true};
  if (says_any(message, {"no kernel image is available", "invalid device function", "_ARCH_MISMATCH",
                         "invalid value for --gpu-architecture", "PTX was compiled with an unsupported toolchain"}))
    return {"no-kernel-image", false};
  if (says_any(message, {"out of memory", "Out of memory", "Out of Memory", "_OUT_OF_MEMORY", "allocate memory",
                         "not enough memory", "Not enough memory", "_ALLOC_FAILED", "_ALLOCATION_FAILED", "bad_alloc",
                         "MemoryError"}))
    return {"out-of-memory", false};

  const bool cannot_start =
      says_any(message, {"NVIDIA driver", "CUDA driver", "CUDA unknown error", "cudaGetDeviceCount", "No CUDA GPUs",
                         "No HIP GPUs", "NVML_SUCCESS", "Cannot initialize CUDA", "not compiled with CUDA",
                         "not linked with support for", "from the 'CUDA' backend", "Error in dlopen", "Can't get cu"});
  // ATen checks the sizes before it calls any of these libraries.
  const bool is_a_librarys =
      says_any(message, {"CUDA error", "HIP error", "cuBLAS", "CUBLAS_STATUS", "cuDNN error", "cuDNN Frontend error",
                         "cuDNN version", "CUDNN_STATUS", "unable to find an engine", "valid cuDNN algorithm",
                         "cuFFT error", "cusolver error", "NVRTC", "nvrtc", "MIOpen error", "miopenStatus",
                         "MKL FFT error", "could not create a", "could not execute a primitive"});
  return cannot_start || is_a_librarys ? Trouble{"device-error", false} : Trouble{"error", true};
}

/// This device has no kernel for the element type.
inline bool lacks_kernel(std::string_view message) { return says_any(message, {"\" not implemented for '"}); }

}  // namespace shapeproof::runner
