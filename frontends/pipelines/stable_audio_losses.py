"""The losses with which stable-audio-tools compares an autoencoder's output to its input."""

from typing import Any

import torch
import torch.nn.functional as F
from stable_audio_options import covers
from torch import Tensor

from shapeproof import require, unknown

SIZES = [2048, 1024, 512, 256, 128, 64, 32]
HOPS = [size // 4 for size in SIZES]
DEFAULT_LOSSES: dict[str, Any] = {
    "discriminator": {"type": "encodec", "config": {"n_ffts": SIZES, "hop_lengths": HOPS, "win_lengths": SIZES}},
    "spectral": {"config": {"fft_sizes": SIZES, "hop_sizes": HOPS, "win_lengths": SIZES}},
}


def resolutions(sizes: list[int], hops: list[int], windows: list[int]) -> list[tuple[int, int, int]]:
    require(
        (len(sizes) == len(hops)) & (len(hops) == len(windows)),
        f"the lists of FFT sizes, hops and windows have {len(sizes)}, {len(hops)} and {len(windows)} entries",
    )
    return list(zip(sizes, hops, windows, strict=False))


def spectrogram(audio: Tensor, size: int, hop: int, window: int, center: bool) -> Tensor:
    """[batch, channels, frames, bins]"""
    spectrum = torch.stft(audio.flatten(0, 1), size, hop, window, torch.ones(window), center, return_complex=True)
    return torch.unflatten(spectrum.abs(), 0, (audio.shape[0], audio.shape[1])).transpose(2, 3)


def discriminator(options: dict[str, Any], channels: int, real: Tensor, decoded: Tensor) -> None:
    covers("discriminator", options, "filters n_ffts hop_lengths win_lengths normalize_losses loss_type")
    weight = torch.zeros(1, 2 * channels, 3, 9)
    for size, hop, window in resolutions(
        options.get("n_ffts", [1024, 2048, 512]),
        options.get("hop_lengths", [256, 512, 128]),
        options.get("win_lengths", [1024, 2048, 512]),
    ):
        spectra = [spectrogram(audio, size, hop, window, center=False) for audio in (real, decoded)]
        # Real and imaginary parts count as channels.
        features = [F.conv2d(torch.cat([spectrum, spectrum], dim=1), weight, padding=(1, 4)) for spectrum in spectra]
        F.l1_loss(features[0], features[1])


def spectral_loss(options: dict[str, Any], channels: int, real: Tensor, decoded: Tensor) -> None:
    if channels == 2:
        require(
            (real.shape[1] == 2) & (decoded.shape[1] == 2),
            f"the stereo loss gets {real.shape[1]} input and {decoded.shape[1]} decoded channels",
        )
        require(
            real.shape[2] == decoded.shape[2],
            f"the stereo loss gets {real.shape[2]} input and {decoded.shape[2]} decoded samples",
        )
    for size, hop, window in resolutions(
        options.get("fft_sizes", [1024, 2048, 512]),
        options.get("hop_sizes", [120, 240, 50]),
        options.get("win_lengths", [600, 1200, 240]),
    ):
        spectra = [spectrogram(audio, size, hop, window, center=True) for audio in (real, decoded)]
        F.l1_loss(spectra[0], spectra[1])


def reconstruction_losses(losses: dict[str, Any] | None, channels: int, real: Tensor, decoded: Tensor) -> None:
    """`channels` is the declared count, for which the losses are built."""
    losses = losses or DEFAULT_LOSSES
    covers("loss_configs", losses, "discriminator spectral time bottleneck")
    if "discriminator" in losses:
        if losses["discriminator"]["type"] != "encodec":
            unknown(f"the discriminator type {losses['discriminator']['type']} is not modelled")
        discriminator(losses["discriminator"]["config"], channels, real, decoded)
    spectral_loss(losses["spectral"]["config"], channels, real, decoded)
