version: 1
overrides:
  - files: train.yaml
    pipeline: check_shapes.py
