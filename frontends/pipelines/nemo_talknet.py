"""NeMo's TalkNet spectrogram model: stored durations and pitch against each clip's mel frames.

Models NVIDIA/NeMo at v1.8.0 (April 2022).
"""

from typing import Any

import torch
from nemo_audio import (
    MICROSECONDS,
    audio_preprocessor,
    datasets,
    expect_class,
    keeps,
    keeps_listed,
    least_padded_length,
    measure_clip,
)
from torch import nn

from shapeproof import assuming, config, dim, hint, is_declared, require, stored, unknown

samples = dim("samples", 4096, 441_000, about="length of a clip's audio file, at the config's sample rate")
manifest_us = dim("manifest_us", optional=True, about="its duration in the manifest, in microseconds")
duration_frames = dim("duration_frames", optional=True, about="sum of its stored durations")
f0_frames = dim("f0_frames", optional=True, about="length of its stored f0")
tokens = dim("tokens", 1, 512, about="tokens in its text, without blanks")
durations = dim("durations", optional=True, about="number of its stored durations")

TUTORIAL_HOP = 256

model = config["model"]
preprocessor = audio_preprocessor(model["preprocessor"], pad_mode="reflect")


def samples_read(rate: int) -> int:
    """The dataset reads as many seconds as the manifest gives, and rounds the sample count down."""
    # Even an unrounded duration loses a sample for some lengths, so this must stay in floating point.
    seconds = samples / rate if manifest_us is None else manifest_us / MICROSECONDS
    return int(min(samples, int(seconds * rate)))


def stored_frames(declared: int | None, source_samples: int) -> int:
    """The frames in a stored feature. Unless they are declared, NeMo's tutorial is taken to have made it."""
    if declared is not None:
        return declared
    assuming(f"the stored features were made as in NeMo's tutorial, with a hop of {TUTORIAL_HOP}")
    if not is_declared("samples") and preprocessor.hop != TUTORIAL_HOP:
        unknown(f"with a hop other than {TUTORIAL_HOP}, declare the dims duration_frames and f0_frames")
    return source_samples // TUTORIAL_HOP + 1


def text_embedding(dataset: Any, frames: int) -> torch.Tensor:
    """Spreads each token over as many frames as its duration."""
    with_blanks = 2 * tokens + 1
    text_length = with_blanks if dataset.get("blanking") else tokens
    count = durations
    if count is None:
        count = with_blanks if dataset.get("durs_type", "asr-based") == "asr-based" else text_length
    with hint("each token needs one duration; asr-based durations also count blanks, and so need blanking: true"):
        return torch.bmm(torch.zeros(1, frames, count), torch.zeros(1, text_length, model["d_char"])).transpose(1, 2)


def add_pitch(text: torch.Tensor, f0: torch.Tensor) -> torch.Tensor:
    pitch: torch.Tensor = nn.Conv1d(1, model["d_char"], 3, padding=1)(f0.unsqueeze(1))
    with hint(
        "a clip's durations must sum to the length of its f0; the tutorial takes f0 from the whole file, "
        "but durations from only as many seconds as the manifest gives"
    ):
        return text + pitch


def encoder_block(x: torch.Tensor, channels: int, block: Any, residual_mode: str) -> torch.Tensor:
    if block.get("groups", 1) != 1 or block.get("heads", -1) != -1 or block.get("residual_dense"):
        unknown("an encoder block with groups, heads or residual_dense is not covered")
    filters, stride, dilation = block["filters"], block["stride"][0], block["dilation"][0]
    require((stride == 1) | (dilation == 1), f"a block cannot have both stride {stride} and dilation {dilation}")
    reach = block["kernel"][0] // 2  # an even kernel is rounded up

    y: torch.Tensor = nn.Conv1d(channels, filters, 2 * reach + 1, stride, dilation * reach, dilation)(x)
    if stride > 1 and not block.get("stride_last"):
        for _ in range(block["repeat"] - 1):
            y = nn.Conv1d(filters, filters, 1, stride)(y)
    if block["residual"]:
        strided = block.get("residual_mode", residual_mode) == "stride_add"
        y = y + nn.Conv1d(channels, filters, 1, stride if strided else 1)(x)
    return y


def encoder(x: torch.Tensor) -> torch.Tensor:
    section = model["encoder"]
    expect_class(section, "ConvASREncoder")
    channels = section["feat_in"] * section.get("frame_splicing", 1)
    for block in section["jasper"]:
        x = encoder_block(x, channels, block, section.get("residual_mode", "add"))
        channels = block["filters"]
    mel: torch.Tensor = nn.Conv1d(channels, model["n_mels"], 1)(x)
    return mel


def mel_loss(predicted: torch.Tensor, target: torch.Tensor, frames: int) -> None:
    with hint("the stored durations and f0 must cover the preprocessor's frames, including those that pad_to adds"):
        loss = (predicted - target).mean(dim=1)
    with hint("the loss mask leaves out the frames that pad_to adds"):
        loss *= torch.ones(1, frames)


def step(dataset: Any, read: int, whole: int, durations_sum: int | None, f0_length: int | None) -> None:
    if dataset.get("trim") or dataset.get("augmentor"):
        unknown("with trim or an augmentor, the length of the audio depends on its content")
    target, frames = preprocessor(torch.zeros(1, read))
    text = text_embedding(dataset, stored_frames(durations_sum, read))
    f0 = torch.zeros(1, stored_frames(f0_length, whole))
    mel_loss(encoder(add_pitch(text, f0)), target, frames)


def real_clip(split: str, dataset: Any) -> Any:
    sizes = {
        "listed_samples": "listed_samples",
        "samples": "samples",
        "duration_frames": stored("sum", file=dataset.get("durs_file"), named="dur"),
        "f0_frames": stored("shape[0]", file=dataset.get("f0_file"), named="f0"),
    }
    return measure_clip(model, split, sizes, optional=("samples", "duration_frames", "f0_frames"))


def is_always_padded(split: str, clip: Any, whole: int) -> bool:
    """Audio, durations and f0 are each padded to the longest in the batch, which hides a shorter clip's mismatch."""
    least = least_padded_length(model, split, clip, clip.listed_samples)
    if clip.listed_samples >= least:
        return False
    frames = max(stored_frames(clip.duration_frames, clip.listed_samples), stored_frames(clip.f0_frames, whole))
    return bool(frames <= least // preprocessor.hop)


for split, dataset in datasets(model, "AudioToCharWithDursF0Dataset").items():
    clip, rate = real_clip(split, dataset), dataset["sample_rate"]
    if clip is None:
        if keeps(dataset, *((samples, rate) if manifest_us is None else (manifest_us, MICROSECONDS))):
            step(dataset, samples_read(rate), samples, duration_frames, f0_frames)
    elif keeps_listed(dataset, clip):
        if clip.samples is None:
            assuming("the audio files, which were not found, are as long as the manifest says")
        whole = clip.listed_samples if clip.samples is None else clip.samples
        if not is_always_padded(split, clip, whole):
            step(dataset, clip.listed_samples, whole, clip.duration_frames, clip.f0_frames)
