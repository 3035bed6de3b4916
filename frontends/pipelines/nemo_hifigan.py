"""NeMo's HiFi-GAN vocoder: the generator must give back as many samples as the mel was made from.

Models NVIDIA/NeMo at 8cfedd7 (September 2025).
"""

from typing import Any

import torch
import torch.nn.functional as F
from nemo_audio import (
    datasets,
    expect_class,
    expect_mono,
    filterbank_features,
    keeps,
    keeps_listed,
    least_padded_length,
    loader_option,
    measure_clip,
)
from torch import nn

from shapeproof import config, dim, hint, require, stored, unknown

any_samples = dim("samples", 4096, 882_000, typical=144_000, about="length of a clip, at the config's sample rate")
mel_frames = dim("mel_frames", optional=True, about="frames of its stored mel, when fine-tuning")

SAME_LENGTH = (
    "the generator gives back the segment's length when upsample_rates multiply to the hop, each upsample kernel "
    "exceeds its rate by an even number, the hop divides the segment, and exact_pad is true"
)

model = config["model"]
preprocessor = filterbank_features(model["preprocessor"], pad_mode="constant")


def segment(dataset: Any, samples: int) -> tuple[torch.Tensor, torch.Tensor]:
    """A piece of the clip, and its mel. A clip shorter than `n_segments` is not padded."""
    wanted = dataset.get("n_segments") or 0
    audio = torch.zeros(1, min(wanted, samples) if wanted > 0 else samples)
    return audio, preprocessor(audio)[0]


def stored_segment(dataset: Any, samples: int, stored_frames: int | None) -> tuple[torch.Tensor, torch.Tensor]:
    """A piece of the stored mel, and the audio under it."""
    wanted, hop = dataset.get("n_segments"), dataset.get("hop_length")
    require(wanted is not None and hop is not None, "load_precomputed_mel needs n_segments and hop_length")
    frames = (wanted + hop - 1) // hop
    mel = torch.zeros(1, preprocessor.channels, frames)
    if samples < wanted:
        return torch.zeros(1, wanted), mel

    length = samples // hop + 1 if stored_frames is None else stored_frames
    require(length > frames, f"a segment of {frames} frames needs a longer stored mel, but this one has {length}")
    # The start is random, and the last one is the first to run out of audio.
    start = length - frames - 1
    return torch.zeros(1, samples)[:, start * hop : (start + frames) * hop], mel


def expect_whole_frames(audio: torch.Tensor, mel: torch.Tensor, dataset: Any) -> None:
    """In fine-tuning the segments of a batch are stacked, not padded."""
    if audio.shape[1] != mel.shape[2] * dataset["hop_length"]:
        unknown("a clip's segment may be shorter than its frames, and then does not stack with those of other clips")


def residual_blocks(x: torch.Tensor, channels: int, section: Any) -> None:
    two_convolutions = section["resblock"] == 1
    depth = 3 if two_convolutions else 2
    for kernel, dilations in zip(section["resblock_kernel_sizes"], section["resblock_dilation_sizes"], strict=False):
        require(len(dilations) >= depth, f"this resblock needs {depth} dilations for each kernel, not {len(dilations)}")
        for dilation in dilations[:depth]:
            y = nn.Conv1d(channels, channels, kernel, padding=dilation * (kernel - 1) // 2, dilation=dilation)(x)
            if two_convolutions:
                y = nn.Conv1d(channels, channels, kernel, padding=(kernel - 1) // 2)(y)
            with hint("resblock_kernel_sizes must be odd"):
                x = y + x


def generator(mel: torch.Tensor) -> torch.Tensor:
    section = model["generator"]
    expect_class(section, "Generator")
    channels = section["upsample_initial_channel"]
    with hint("generator.initial_input_size is 80 unless it is set"):
        x = nn.Conv1d(section.get("initial_input_size", 80), channels, 7, padding=3)(mel)
    stages = zip(section["upsample_rates"], section["upsample_kernel_sizes"], strict=False)
    for stage, (rate, kernel) in enumerate(stages):
        require(kernel >= rate, f"the upsample kernel {kernel} is smaller than its rate, {rate}")
        require(channels >= 2, "upsample_initial_channel is too small to be halved at every stage")
        x = nn.ConvTranspose1d(channels, channels // 2, kernel, rate, padding=(kernel - rate) // 2)(x)
        channels //= 2
        if stage == 0:  # every stage has the same ones
            residual_blocks(x, channels, section)
    audio: torch.Tensor = nn.Conv1d(channels, 1, 7, padding=3)(x)
    return audio.squeeze(1)


def period_discriminator(audio: torch.Tensor) -> torch.Tensor:
    """The first feature map of the one with period 2."""
    pairs = F.pad(audio, (0, audio.shape[1] % 2)).view(1, 1, -1, 2)
    return F.conv2d(pairs, torch.zeros(32, 1, 5, 1), stride=(3, 1), padding=(2, 0))


def scale_discriminator(audio: torch.Tensor) -> torch.Tensor:
    """Its first feature map has a value for every sample."""
    return F.conv1d(audio.unsqueeze(1), torch.zeros(128, 1, 15), padding=7)


def mel_loss(mel: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    with hint(SAME_LENGTH):
        return mel - other


def feature_loss(real: torch.Tensor, generated: torch.Tensor) -> None:
    with hint(SAME_LENGTH):
        for discriminator in (period_discriminator, scale_discriminator):
            discriminator(real) - discriminator(generated)


def training_step(audio: torch.Tensor, mel: torch.Tensor) -> None:
    generated = generator(mel)
    mel_loss(preprocessor(generated)[0], preprocessor(audio)[0])
    feature_loss(audio, generated)


def validation_step(mel: torch.Tensor) -> None:
    mel_loss(mel, preprocessor(generator(mel))[0])


splits = datasets(model, "VocoderDataset")
fine_tuning = [bool(dataset.get("load_precomputed_mel")) for dataset in splits.values()]
require(fine_tuning[0] == fine_tuning[-1], "load_precomputed_mel must be the same for training and validation")
for split, dataset in splits.items():
    if dataset.get("trim") or "dataset_meta" in dataset:
        unknown("a vocoder dataset with trim or dataset_meta is not covered")
    mel_sizes = {"mel_frames": stored("shape[-1]", field="mel_filepath")} if fine_tuning[0] else {}
    clip = measure_clip(model, split, {"samples": "samples", "channels": "channels"} | mel_sizes)
    samples, frames = (any_samples, mel_frames) if clip is None else (clip.samples, clip.get("mel_frames"))
    if keeps(dataset, samples, dataset["sample_rate"]) if clip is None else keeps_listed(dataset, clip):
        expect_mono(clip)
        # Such a clip is always padded to a longer one, which is checked in its turn.
        if not fine_tuning[0] and samples < least_padded_length(model, split, clip, samples):
            continue
        audio, mel = stored_segment(dataset, samples, frames) if fine_tuning[0] else segment(dataset, samples)
        if split == "train_ds":
            training_step(audio, mel)
        else:
            validation_step(mel)
            if fine_tuning[0] and clip is not None and loader_option(model, split, "batch_size", 1) > 1:
                expect_whole_frames(audio, mel, dataset)
