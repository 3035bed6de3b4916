"""StyleTTS 2's two decoders, HiFi-GAN and iSTFTNet, which turn aligned text and a pitch curve into audio."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from shapeproof import hint, require

# The width that the blocks before the generator are written for.
WIDTH = 512


class DecoderInput(nn.Module):
    """The only part of the decoder that cares how DataParallel cut its arguments."""

    def forward(self, aligned_text: Tensor, pitch: Tensor) -> Tensor:
        pitch = F.conv1d(pitch.unsqueeze(1), torch.zeros(1, 1, 3), stride=2, padding=1)
        return torch.cat([aligned_text, pitch], dim=1)


def decoder_blocks(aligned_text: Tensor, features: Tensor) -> Tensor:
    with hint(f"the decoder's text projection is fixed at {WIDTH} channels, so hidden_dim must be {WIDTH}"):
        projected = F.conv1d(aligned_text, torch.zeros(64, WIDTH, 1))
    joined = torch.cat([features, projected], dim=1)
    return joined.mean(1, keepdim=True).repeat_interleave(2, dim=2).expand(-1, WIDTH, -1)


def residual_blocks(decoder: dict[str, Any], x: Tensor) -> Tensor:
    kernels, dilation_lists = decoder["resblock_kernel_sizes"], decoder["resblock_dilation_sizes"]
    require(len(kernels) > 0, "resblock_kernel_sizes is empty")
    require(
        len(kernels) <= len(dilation_lists),
        f"{len(kernels)} residual kernel sizes need as many lists of dilations, not {len(dilation_lists)}",
    )
    for kernel, dilations in zip(kernels, dilation_lists, strict=False):
        require(len(dilations) >= 3, f"a residual block needs 3 dilations, not {len(dilations)}")
        weight = torch.zeros(1, 1, kernel)
        for dilation in dilations[:3]:
            branch = F.conv1d(x, weight, dilation=dilation, padding=(kernel - 1) * dilation // 2)
            with hint("a residual block keeps its length only with an odd kernel"):
                x = F.conv1d(branch, weight, padding=(kernel - 1) // 2) + x
    return x


def source_branch(source: Tensor, channels: int, later_rates: list[int]) -> Tensor:
    """Brings the harmonic source down to the rate of a stage."""
    if len(later_rates) == 0:
        return F.conv1d(source, torch.zeros(1, channels, 1))
    stride = math.prod(later_rates)
    return F.conv1d(source, torch.zeros(1, channels, 2 * stride), stride=stride, padding=(stride + 1) // 2)


def upsampling_stages(decoder: dict[str, Any], x: Tensor, source: Tensor, source_channels: int) -> Tensor:
    rates, kernels = decoder["upsample_rates"], decoder["upsample_kernel_sizes"]
    require(len(rates) > 0, "upsample_rates is empty")
    require(len(kernels) >= len(rates), f"{len(rates)} upsample rates need as many kernel sizes, not {len(kernels)}")
    for stage, rate in enumerate(rates):
        kernel = kernels[stage]
        excitation = source_branch(source, source_channels, rates[stage + 1 :])
        weight = torch.zeros(decoder["upsample_initial_channel"] if stage == 0 else 1, 1, kernel)
        if decoder["type"] == "hifigan":
            x = F.conv_transpose1d(x, weight, stride=rate, padding=(rate + 1) // 2, output_padding=rate % 2)
            advice = "hifigan needs each upsample kernel to be twice its rate, and no rate of 1"
        else:
            x = F.conv_transpose1d(x, weight, stride=rate, padding=(kernel - rate) // 2)
            if stage == len(rates) - 1:
                x = F.pad(x, (1, 0), mode="reflect")
            advice = "istftnet needs each upsample kernel to exceed its rate by an even number, and a last rate above 1"
        with hint(advice):
            x = x + excitation
        if stage == 0:  # Every later stage has the same blocks.
            x = residual_blocks(decoder, x)
    return x


def hifigan(decoder: dict[str, Any], x: Tensor, pitch: Tensor) -> Tensor:
    source = pitch.repeat_interleave(math.prod(decoder["upsample_rates"]), dim=1)
    return upsampling_stages(decoder, x, source.unsqueeze(1), 1)


def istftnet(decoder: dict[str, Any], x: Tensor, pitch: Tensor) -> Tensor:
    n_fft, hop = decoder["gen_istft_n_fft"], decoder["gen_istft_hop_size"]
    window = torch.ones(n_fft)
    source = pitch.repeat_interleave(math.prod(decoder["upsample_rates"]) * hop, dim=1)
    spectrum = torch.stft(source, n_fft, hop, window=window, return_complex=True).abs()
    x = upsampling_stages(decoder, x, torch.cat([spectrum, spectrum], dim=1), n_fft + 2)

    # The real window is Hann's, which starts at zero: without overlap, istft refuses to divide by it.
    require(hop < n_fft, f"frames of {n_fft} samples, {hop} apart, do not overlap, so the STFT has no inverse")
    magnitude = x.expand(-1, n_fft // 2 + 1, -1)
    return torch.istft(torch.polar(magnitude, magnitude), n_fft, hop, window=window).unsqueeze(1)


def generator(decoder: dict[str, Any], aligned_text: Tensor, features: Tensor, pitch: Tensor) -> Tensor:
    kind = decoder["type"]
    require(kind in ("hifigan", "istftnet"), f"the decoder type is {kind}, not hifigan or istftnet")
    vocoder = hifigan if kind == "hifigan" else istftnet
    return vocoder(decoder, decoder_blocks(aligned_text, features), pitch)
