# No file names are passed, since a changed Hydra group, graph or pipeline can break a file that has not changed.
- id: shapeproof
  name: shapeproof
  description: Checks tensor shapes in training jobs, configs and ONNX graphs. Builds shapeproof the first time.
  language: python
  entry: shapeproof check --allow-empty
  files: &inputs \.(cfg|ipynb|json|lock|onnx|pbtxt|py|python-version|safetensors|sh|toml|txt|ya?ml)$|(?i:dockerfile|containerfile)
  pass_filenames: false

- id: shapeproof-system
  name: shapeproof
  description: Checks tensor shapes in training jobs, configs and ONNX graphs, with the shapeproof on PATH.
  language: system
  entry: shapeproof check --allow-empty
  files: *inputs
  pass_filenames: false
