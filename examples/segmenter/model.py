"""A small U-Net. Its skip connections fit only where no pooling has rounded down."""

import torch
from torch import Tensor, nn


def block(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.GroupNorm(8, outputs), nn.GELU())


class Up(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.grow = nn.ConvTranspose2d(2 * width, width, 2, stride=2)
        self.mix = block(2 * width, width)

    def forward(self, x: Tensor, skip: Tensor) -> Tensor:
        joined = torch.cat([self.grow(x), skip], dim=1)
        mixed: Tensor = self.mix(joined)
        return mixed


class UNet(nn.Module):
    def __init__(self, width: int = 32, depth: int = 3, classes: int = 2) -> None:
        super().__init__()
        widths = [width * 2**level for level in range(depth)]
        self.stem = block(3, width)
        self.down = nn.ModuleList(nn.Sequential(nn.MaxPool2d(2), block(size, 2 * size)) for size in widths)
        self.up = nn.ModuleList(Up(size) for size in reversed(widths))
        self.head = nn.Conv2d(width, classes, 1)

    def forward(self, image: Tensor) -> Tensor:
        x = self.stem(image)
        skips = []
        for down in self.down:
            skips.append(x)
            x = down(x)
        for up in self.up:
            x = up(x, skips.pop())
        logits: Tensor = self.head(x)
        return logits
