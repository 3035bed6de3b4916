overrides:
  - files: [config.yaml]
    pipeline: pipeline.py
