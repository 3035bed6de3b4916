"""Hugging Face transformers: building the model of a config.json, and one forward pass.

Models transformers 5.27.1, and for tensor_parallel also vLLM 0.35.0.

Each family is a tree of modules whose parameters have the names and shapes of the real model's. One layer stands for
all that are like it, and is called `0`.
"""

import torch
import transformers_parallel
from transformers_config import check_common_keys, check_run_options
from transformers_layers import FAMILIES

from shapeproof import config, dim, stored_weights, unknown

family = config.get("model_type")

batch = dim("batch", 1, 4096, about="samples in a batch")
if family == "vit":
    side = dim("image", optional=True, about="vit: the side of a square input image")
    channels = dim("channels", optional=True, about="vit: its channels")
else:
    seq = dim("seq", 1, 1_048_576, about="tokens in a sample; for whisper, in its labels")
    ids = torch.zeros(batch, seq, dtype=torch.long)
if family == "whisper":
    mel_bins = dim("mel_bins", optional=True, about="whisper: rows of the input features")
    frames = dim("frames", optional=True, about="whisper: their length")
ranks = dim("tensor_parallel", optional=True, about="GPUs that each layer is split over")

if family not in FAMILIES:
    unknown(f"the model type {family} is not modelled, only {', '.join(FAMILIES)}")
check_common_keys()

# Importing a family reads its keys.
if family == "gpt2":
    from transformers_gpt2 import build, layout
elif family == "bert":
    from transformers_bert import build, layout
elif family == "t5":
    from transformers_t5 import build, layout
elif family == "vit":
    from transformers_vit import build, layout, pixels
elif family == "whisper":
    from transformers_whisper import build, features, layout
else:
    from transformers_decoder import build, layout

model = build()
weights = stored_weights()
if weights is not None:
    import transformers_checkpoint

    transformers_checkpoint.check(model, layout(), *weights)
if family == "vit":
    model(pixels(batch, channels, side))
elif family == "whisper":
    model(features(batch, mel_bins, frames), ids)
else:
    model(ids)
if ranks is not None:
    transformers_parallel.check(model, ranks)
check_run_options()
# `unknown` ends the run, so it comes last.
if weights is not None:
    transformers_checkpoint.doubt_if_damaged(weights[0], weights[2])
