# Real programs that the tests run against. conda-forge's PyTorch is a CPU build, a fraction of the default wheel's size.
channels:
  - conda-forge
dependencies:
  - actionlint=1.7.12
  - nvim=0.12
  - patchelf=0.19
  - pip
  - python=3.12
  - pytorch=2.10=cpu*
  - shellcheck=0.11
  - torchvision=0.25=cpu*
