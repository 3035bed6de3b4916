# The job moved from 4 GPUs to 8.
dims:
  gpus: 8
