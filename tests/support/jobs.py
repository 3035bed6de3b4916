"""A small training repository for the tests of jobs."""

MODEL = """\
import torch
from torch import nn


class Net(nn.Module):
    def __init__(self, features, width=16, is_gated=False):
        super().__init__()
        self.is_gated = is_gated
        self.stem = nn.Linear(features, width)
        self.head = nn.Linear(16, 2)

    def forward(self, x):
        hidden = self.stem(x)
        if self.is_gated:
            hidden = hidden * torch.sigmoid(hidden)
        return self.head(hidden)


def unused(x):
    x = x + 1
    return x
"""
TRAIN = """\
import argparse

import torch
import yaml

from model import Net

parser = argparse.ArgumentParser()
parser.add_argument("--batch", type=int, default=4)
parser.add_argument("--features", type=int, default=8)
parser.add_argument("--config", default="small.yaml")
args = parser.parse_args()
with open(args.config) as file:
    config = yaml.safe_load(file)
net = Net(8, config["width"])
for step in range(50):
    x = torch.zeros(args.batch, args.features)
    logits = net(x)
"""
FILES = {"model.py": MODEL, "train.py": TRAIN, "small.yaml": "name: small\nwidth: 16\n"}


def listing(*commands):
    """A shapeproof.yaml, with the first job on line 2."""
    return "jobs:\n" + "".join(f"  - run: {command}\n" for command in commands)
