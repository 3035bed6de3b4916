"""The autoencoders of stable-audio-tools. Their inner widths cannot clash, so inner layers are one channel wide."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from stable_audio_options import covers
from torch import Tensor

from shapeproof import hint, require, unknown

OOBLECK = "channels latent_dim c_mults strides use_snake antialias_activation"
SEANET = (
    "channels dimension ratios n_filters n_residual_layers activation activation_params norm norm_params kernel_size "
    "last_kernel_size residual_kernel_size dilation_base causal pad_mode true_skip compress lstm"
)

# Chunked coding, in latent frames: the size of a chunk, and what it gives up to each neighbour.
CHUNK, MARGIN = 128, 16


def oobleck_strides(options: dict[str, Any]) -> list[int]:
    stages = len(options.get("c_mults", [1, 2, 4, 8]))
    strides: list[int] = options.get("strides", [2, 4, 8, 8])
    require(len(strides) >= stages, f"{stages} c_mults need as many strides, not {len(strides)}")
    return strides[:stages]


class Encoder:
    def __init__(self, kind: str, options: dict[str, Any]) -> None:
        self.rounds_up = kind == "seanet"
        if kind == "oobleck":
            covers("oobleck encoder", options, f"in_channels {OOBLECK}")
            self.strides = oobleck_strides(options)
            self.in_channels, self.out_channels = options.get("in_channels", 2), options.get("latent_dim", 32)
        elif kind == "dac":
            covers("dac encoder", options, "in_channels latent_dim d_model strides")
            self.strides = options["strides"]
            self.in_channels = options.get("in_channels", 1)
            self.out_channels = options.get("latent_dim") or options["d_model"] * 2 ** len(self.strides)
        elif kind == "seanet":
            covers("seanet encoder", options, SEANET)
            self.strides = options.get("ratios", [2, 2, 2, 2, 2])
            self.in_channels, self.out_channels = options.get("channels", 1), options.get("dimension", 128)
        else:
            unknown(f"the encoder type {kind} is not modelled")

    def __call__(self, audio: Tensor) -> Tensor:
        x = F.conv1d(audio, torch.zeros(1, self.in_channels, 7), padding=3)
        for stride in self.strides:
            weight = torch.zeros(1, 1, 2 * stride)
            if self.rounds_up:
                x = F.conv1d(F.pad(x, (stride, stride - 1)), weight, stride=stride)
            else:
                x = F.conv1d(x, weight, stride=stride, padding=(stride + 1) // 2)
        return F.conv1d(x, torch.zeros(self.out_channels, 1, 1))


class Decoder:
    def __init__(self, kind: str, options: dict[str, Any]) -> None:
        self.exact = kind == "seanet" or options.get("use_nearest_upsample", False)
        if kind == "oobleck":
            covers("oobleck decoder", options, f"out_channels use_nearest_upsample final_tanh {OOBLECK}")
            self.strides = oobleck_strides(options)[::-1]
            self.in_channels, self.out_channels = options.get("latent_dim", 32), options.get("out_channels", 2)
        elif kind == "dac":
            covers("dac decoder", options, "out_channels latent_dim channels rates")
            self.strides = options["rates"]
            self.in_channels, self.out_channels = options["latent_dim"], options.get("out_channels", 1)
        elif kind == "seanet":
            covers("seanet decoder", options, f"final_activation final_activation_params trim_right_ratio {SEANET}")
            self.strides = options.get("ratios", [8, 5, 4, 2])
            self.in_channels, self.out_channels = options.get("dimension", 128), options.get("channels", 1)
        else:
            unknown(f"the decoder type {kind} is not modelled")

    def __call__(self, latents: Tensor) -> Tensor:
        x = F.conv1d(latents, torch.zeros(1, self.in_channels, 7), padding=3)
        for stride in self.strides:
            if self.exact:
                x = x.repeat_interleave(stride, dim=2)
            else:  # An odd stride loses a frame.
                x = F.conv_transpose1d(x, torch.zeros(1, 1, 2 * stride), stride=stride, padding=(stride + 1) // 2)
        return F.conv1d(x, torch.zeros(self.out_channels, 1, 1))


def bottleneck(section: dict[str, Any], x: Tensor) -> Tensor:
    kind = section["type"]
    if kind not in ("vae", "rvq", "rvq_vae", "tanh", "l2_norm"):
        unknown(f"the bottleneck type {kind} is not modelled")
    if kind in ("vae", "rvq_vae"):
        half = (x.shape[1] + 1) // 2
        with hint("a VAE bottleneck splits the encoder's channels into a mean and a scale"):
            x = x[:, :half] + x[:, half:]
    if kind in ("rvq", "rvq_vae"):
        width = section["config"].get("dim", 128)
        x = F.linear(x.transpose(1, 2), torch.zeros(width, width)).transpose(1, 2)
    return x


class Autoencoder:
    def __init__(self, section: dict[str, Any]) -> None:
        if section.get("pretransform") is not None:
            unknown("an autoencoder with a pretransform of its own is not modelled")
        self.encoder = Encoder(section["encoder"]["type"], section["encoder"]["config"])
        self.decode = Decoder(section["decoder"]["type"], section["decoder"]["config"])
        self.bottleneck = section.get("bottleneck")
        # Declarations: nothing compares them with the layers.
        self.latent_dim, self.ratio = section["latent_dim"], section["downsampling_ratio"]
        self.out_channels = section.get("out_channels") or section["io_channels"]

    def encode(self, audio: Tensor) -> Tensor:
        x = self.encoder(audio)
        return x if self.bottleneck is None else bottleneck(self.bottleneck, x)


def chunked(code: Callable[[Tensor], Tensor], x: Tensor, channels: int, frame_in: int, frame_out: int) -> Tensor:
    """Pastes the first and the last chunk into an output of the declared size.

    A latent frame is `frame_in` steps of the input and `frame_out` steps of the output.
    """
    length, needed = x.shape[2], CHUNK * frame_in
    require(length >= needed, f"chunked coding needs a length of at least {needed}, not {length}")
    chunk = code(x[:, :, :needed])
    output = torch.zeros(x.shape[0], channels, length // frame_in * frame_out)
    margin = 0
    with hint("chunks are placed by the declared latent_dim, io_channels and downsampling_ratio"):
        if length > needed:
            margin = MARGIN * frame_out
            output[:, :, : CHUNK * frame_out - margin] = chunk[:, :, : chunk.shape[2] - margin]
        output[:, :, output.shape[2] - chunk.shape[2] + margin :] = chunk[:, :, margin:]
    return output


class Pretransform:
    """The frozen autoencoder around a diffusion model, or the identity if there is none."""

    def __init__(self, section: dict[str, Any] | None) -> None:
        if section is not None and section["type"] != "autoencoder":
            unknown(f"the pretransform type {section['type']} is not modelled")
        self.autoencoder = None if section is None else Autoencoder(section["config"])
        self.ratio = 1 if self.autoencoder is None else self.autoencoder.ratio
        self.chunked = section is not None and section.get("chunked", False)

    def encode(self, audio: Tensor) -> Tensor:
        if self.autoencoder is None:
            return audio
        if self.chunked:
            return chunked(self.autoencoder.encode, audio, self.autoencoder.latent_dim, self.ratio, 1)
        return self.autoencoder.encode(audio)

    def decode(self, latents: Tensor) -> Tensor:
        if self.autoencoder is None:
            return latents
        if self.chunked:
            return chunked(self.autoencoder.decode, latents, self.autoencoder.out_channels, 1, self.ratio)
        return self.autoencoder.decode(latents)
