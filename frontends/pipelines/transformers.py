"""Hugging Face transformers: building the model of a config.json, and one forward pass.

Models transformers 5.17.0, and for tensor_parallel also vLLM 0.35.0.

Each family is a tree of modules whose parameters have the names and shapes of the real model's. One layer stands for
all that are like it, and is called `0`.
"""

import torch
import transformers_parallel
from transformers_config import check_common_keys, check_run_options

from shapeproof import config, dim, unknown

ROTARY_DECODERS = ("llama", "mistral", "mixtral", "qwen2", "qwen3", "qwen3_moe", "gemma", "gemma3_text", "phi")
FAMILIES = (*ROTARY_DECODERS, "gpt2", "bert", "t5", "vit", "whisper")

family = config.get("model_type")
if family not in FAMILIES:
    unknown(f"the model type {family} is not modelled, only {', '.join(FAMILIES)}")
check_common_keys()

batch = dim("batch", 1, 4096, about="samples in a batch")


def token_ids() -> torch.Tensor:
    seq = dim("seq", 1, 1_048_576, about="tokens in a sample; for whisper, in its labels")
    return torch.zeros(batch, seq, dtype=torch.long)


model: torch.nn.Module
if family == "vit":
    import transformers_vit

    model = transformers_vit.build()
    side = dim("image", optional=True, about="vit: the side of a square input image")
    channels = dim("channels", optional=True, about="vit: its channels")
    model(transformers_vit.pixels(batch, channels, side))
elif family == "whisper":
    import transformers_whisper

    model = transformers_whisper.build()
    mel_bins = dim("mel_bins", optional=True, about="whisper: rows of the input features")
    frames = dim("frames", optional=True, about="whisper: their length")
    model(transformers_whisper.features(batch, mel_bins, frames), token_ids())
else:
    if family == "gpt2":
        from transformers_gpt2 import build
    elif family == "bert":
        from transformers_bert import build
    elif family == "t5":
        from transformers_t5 import build
    else:
        from transformers_decoder import build
    model = build()
    model(token_ids())

ranks = dim("tensor_parallel", optional=True, about="GPUs that each layer is split over")
if ranks is not None:
    transformers_parallel.check(model, ranks)
check_run_options()
