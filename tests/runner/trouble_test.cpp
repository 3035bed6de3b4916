// The messages are LibTorch's own, or those of the libraries that it calls.
#include "runner/trouble.h"

#include <doctest/doctest.h>

#include <string>

namespace {

void check_kind(std::string_view kind, bool is_the_models, std::initializer_list<std::string> messages) {
  for (const std::string& message : messages) {
    CAPTURE(message);
    CHECK(shapeproof::runner::classify(message).kind == kind);
    CHECK(shapeproof::runner::classify(message).is_the_models == is_the_models);
  }
}

}  // namespace

TEST_CASE("a model's own errors count against its sizes, even if they name a device") {
  check_kind("error", true,
             {
                 "The size of tensor a (14) must match the size of tensor b (12) at non-singleton dimension 0",
                 "Input type (CUDAFloatType) and weight type (CUDAHalfType) should be the same",
                 "Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!",
                 "cuFFT only supports dimensions whose sizes are powers of two when computing in half precision",
                 "Storage size calculation overflowed with sizes=[4611686018427387904, 4]",
             });
  check_kind("device-side-assert", true, {"CUDA error: device-side assert triggered"});
}

TEST_CASE("a lack of memory is the machine's fault") {
  check_kind("out-of-memory", false,
             {
                 "CUDA out of memory. Tried to allocate 2.00 GiB",
                 "CUDA error: out of memory",
                 "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
                 "cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED",
                 "DefaultCPUAllocator: can't allocate memory: you tried to allocate 4398046511104 bytes.",
                 "DefaultCPUAllocator: not enough memory: you tried to allocate 4398046511104 bytes.",
                 "Could not allocate memory for Tensor SizesAndStrides!",
                 "C10 Out of Memory. Trying to allocate 1024",
                 "Could not initialize NNPACK! Reason: Out of memory.",
                 "std::bad_alloc",
                 "MemoryError: ",
             });
}

TEST_CASE("so is a build without code for the GPU") {
  check_kind("no-kernel-image", false,
             {
                 "CUDA error: no kernel image is available for execution on the device\nCompile with",
                 "CUDA error: invalid device function",
                 "CUDA error: the provided PTX was compiled with an unsupported toolchain.",
                 "CUDA error: CUBLAS_STATUS_ARCH_MISMATCH when calling `cublasCreate(handle)`",
                 "nvrtc: error: invalid value for --gpu-architecture (-arch)",
             });
}

TEST_CASE("so is a driver, a device or a library that does not start") {
  check_kind("device-error", false,
             {
                 "Found no NVIDIA driver on your system.",
                 "The NVIDIA driver on your system is too old (found version 11040).",
                 "CUDA driver initialization failed, you might not have a CUDA gpu.",
                 "CUDA unknown error - this may be due to an incorrectly set up environment",
                 "Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before",
                 "No CUDA GPUs are available",
                 "Torch not compiled with CUDA enabled",
                 "Cannot initialize CUDA without ATen_cuda library.",
                 "PyTorch is not linked with support for cuda devices",
                 "CUDA error: CUDA-capable device(s) is/are busy or unavailable",
                 "CUDA error: unspecified launch failure",
                 "CUDA driver error: unknown error",
                 "CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`",
                 "cuDNN error: CUDNN_STATUS_NOT_INITIALIZED",
                 "cuDNN Frontend error: No valid engine configs",
                 "GET was unable to find an engine to execute this computation",
                 "cusolver error: CUSOLVER_STATUS_INTERNAL_ERROR, when calling `cusolverDnCreate(handle)`",
                 "cuFFT error: CUFFT_INTERNAL_ERROR",
                 "CUDA NVRTC error: NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                 "nvrtc: error: failed to open libnvrtc-builtins.so.13.0.",
                 "Error in dlopen: libtorch_cuda_linalg.so: cannot open shared object file: No such file or directory",
                 "Can't get cuLaunchKernel",
                 "could not create a primitive",
             });
}
