"""Trains a small classifier. Its default batch size works, and some others do not."""

import argparse

import torch
from model import Classifier
from torch.utils.data import DataLoader, TensorDataset

parser = argparse.ArgumentParser()
parser.add_argument("--batch-size", type=int, default=32)
parser.add_argument("--epochs", type=int, default=200)
args = parser.parse_args()

device = "cuda" if torch.cuda.is_available() else "cpu"
samples = TensorDataset(torch.rand(1201, 3, 32, 32), torch.randint(10, (1201,)))
loader = DataLoader(samples, batch_size=args.batch_size, shuffle=True)
model = Classifier(classes=10).to(device)
optimizer = torch.optim.AdamW(model.parameters())

for _ in range(args.epochs):
    for images, labels in loader:
        loss = torch.nn.functional.cross_entropy(model(images.to(device)), labels.to(device))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
torch.save(model.state_dict(), "last.pt")
