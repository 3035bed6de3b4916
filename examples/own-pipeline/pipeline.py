"""What a small vision transformer's training script does with config.yaml."""

import torch
from torch import nn

from shapeproof import config, dim

data, model = config["data"], config["model"]
channels = dim("channels", 3, 3)


def patches(images: torch.Tensor) -> torch.Tensor:
    size = model["patch_size"]
    across = data["image_size"] // size
    tiles = images.reshape(len(images), channels, across, size, across, size)
    return tiles.permute(0, 2, 4, 1, 3, 5).flatten(3).flatten(1, 2)


def attention(tokens: torch.Tensor) -> torch.Tensor:
    heads = torch.unflatten(tokens, 2, (model["heads"], -1)).transpose(1, 2)
    return (heads @ heads.transpose(2, 3) @ heads).transpose(1, 2).flatten(2)


images = torch.zeros(data["batch_size"], channels, data["image_size"], data["image_size"])
tokens = nn.Linear(3 * model["patch_size"] ** 2, model["width"])(patches(images))
scores = nn.Linear(model["width"], model["classes"])(attention(tokens).mean(1))
