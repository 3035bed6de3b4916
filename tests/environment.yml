# PyTorch as a test oracle. conda-forge has a CPU build, a fraction of the size of the default wheel.
channels:
  - conda-forge
dependencies:
  - pip
  - python=3.12
  - pytorch=2.10=cpu*
  - torchvision=0.25=cpu*
