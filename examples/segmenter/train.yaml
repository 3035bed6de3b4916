model:
  _target_: model.UNet
  width: 32
  depth: 4
  classes: 21
crop: 200
