# The oldest LibTorch that the runner supports, for `./dev test-oldest`. runner/libtorch.cmake refuses older ones.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch=2.3.0=cpu_generic*
