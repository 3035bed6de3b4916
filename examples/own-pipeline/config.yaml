data:
  batch_size: 32
  image_size: 30
model:
  patch_size: 4
  width: 96
  heads: 6
  classes: 10
