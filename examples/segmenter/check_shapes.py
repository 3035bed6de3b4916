import torch
from hydra.utils import instantiate

from shapeproof import config, dim, tensor

batch, crop = dim("batch", 1, 256), config.crop
logits = instantiate(config.model)(tensor(batch, 3, crop, crop))
torch.nn.functional.cross_entropy(logits, tensor(batch, crop, crop, dtype=torch.long))
