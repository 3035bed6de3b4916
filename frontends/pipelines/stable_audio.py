"""stable-audio-tools: a training step and the first demo of an autoencoder or a diffusion model.

Models Stability-AI/stable-audio-tools at 50049e3 (2026-02-14), or with release 2024-07 at fa1bfaa (2024-06-24).
"""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from stable_audio_autoencoder import Autoencoder, Pretransform
from stable_audio_conditioning import Conditioning, check_demo_prompts, condition
from stable_audio_dit import DiffusionTransformer
from stable_audio_losses import reconstruction_losses
from stable_audio_unet import ConditionalUnet, dance_diffusion_unet
from torch import Tensor

from shapeproof import config, dim, hint, offer, release, require, unknown

batch_size = dim("batch_size", 1, 256, typical=8, about="--batch-size of train.py")
latent_channels = dim("latent_channels", optional=True, about="channels of the dataset's latents, if it holds latents")
latent_length = dim("latent_length", optional=True, about="frames of the dataset's latents, if it holds latents")
version = release("2026-02", "2024-07")

if "training" not in config:
    unknown("the config has no training section")
model, training = config["model"], config["training"]


def audio_batch() -> Tensor:
    channels = 1 if config.get("audio_channels", 2) == 1 else 2
    return torch.zeros(batch_size, channels, config["sample_size"])


def stored_batch(default: Tensor) -> Tensor:
    """What the dataset holds, as far as that is declared."""
    return torch.zeros(batch_size, latent_channels or default.shape[1], latent_length or default.shape[2])


def diffusion_input(pretransform: Pretransform) -> Tensor:
    if not training.get("pre_encoded", False):
        if latent_channels is not None:
            offer("training.pre_encoded", True, "use the dataset's latents as they are")
        return pretransform.encode(stored_batch(audio_batch()))
    if latent_channels is None or latent_length is None:
        return stored_batch(pretransform.encode(audio_batch()))
    return torch.zeros(batch_size, latent_channels, latent_length)


def guidance(denoiser: Callable[..., Tensor], x: Tensor, time: Tensor, conditioning: Conditioning) -> Tensor:
    """Runs the prompted and the unprompted prediction as one batch."""
    prompted, unprompted = denoiser(torch.cat([x, x]), torch.cat([time, time]), conditioning.doubled()).chunk(2)
    return prompted - unprompted


def sampler(denoiser: Callable[..., Tensor], x: Tensor, conditioning: Conditioning, guided: bool) -> Tensor:
    time = torch.zeros(x.shape[0])
    # The first step may broadcast x to more rows. Every later one is like the second.
    for _ in range(min(training["demo"].get("demo_steps", 250), 2)):
        if model["diffusion"].get("diffusion_objective") == "rectified_flow":
            time = torch.zeros(x.shape[0])
        x = x + (guidance(denoiser, x, time, conditioning) if guided else denoiser(x, time, conditioning))
    return x


def demo(denoiser: Callable[..., Tensor], pretransform: Pretransform, options: dict[str, Any]) -> None:
    num_demos, scales = options["num_demos"], options["demo_cfg_scales"]
    if options.get("demo_cond_from_batch", False):
        prompts = min(batch_size, num_demos)
    else:
        entries = options.get("demo_cond", [])
        check_demo_prompts(model["conditioning"], entries)
        prompts = len(entries)
    conditioning = condition(model, prompts)
    noise = torch.zeros(num_demos, model["io_channels"], config["sample_size"] // pretransform.ratio)

    require(len(scales) > 0, "demo_cfg_scales is empty")
    sampled = set()
    for scale in scales:
        guided = conditioning.can_guide and bool(scale != 1)
        if guided not in sampled:
            sampled.add(guided)
            with hint(
                "the demo's noise is [num_demos, model.io_channels, sample_size // downsampling_ratio] and its "
                "conditioning has a row for each prompt; a guidance scale other than 1 doubles the rows of both",
                about=options.get("demo_cond_from_batch") or None,
            ):
                latents = sampler(denoiser, noise, conditioning, guided)
            pretransform.decode(latents)


def conditional_denoiser(diffusion: dict[str, Any]) -> Callable[..., Tensor]:
    if diffusion.get("diffusion_objective", "v") not in ("v", "rectified_flow"):
        unknown(f"the objective {diffusion['diffusion_objective']} is not modelled")
    if diffusion["type"] == "dit":
        return DiffusionTransformer(diffusion["config"], version)
    if diffusion["type"] == "adp_cfg_1d":
        require(len(diffusion.get("cross_attention_cond_ids", [])) > 0, "adp_cfg_1d needs cross_attention_cond_ids")
        return ConditionalUnet(diffusion["config"])
    unknown(f"the diffusion model {diffusion['type']} is not modelled")


def train_conditional_diffusion() -> None:
    if training.get("inpainting") is not None:
        unknown("inpainting is not modelled")
    denoiser = conditional_denoiser(model["diffusion"])
    pretransform = Pretransform(model.get("pretransform"))
    latents = diffusion_input(pretransform)
    predicted = denoiser(latents, torch.zeros(batch_size), condition(model, batch_size))
    with hint(
        "the model must give back as many frames as it gets; with adaLN, release 2024-07 leaves prepended tokens in",
        about=(model["diffusion"]["config"].get("global_cond_type"), model["diffusion"].get("prepend_cond_ids")),
    ):
        F.mse_loss(predicted, latents)
    demo(denoiser, pretransform, training["demo"])

    # These come last, as they can only add failures.
    if training.get("mask_padding", False):
        unknown("mask_padding depends on the dataset's masks, which are not modelled")
    if training["demo"].get("display_audio_cond", False):
        unknown("display_audio_cond is not modelled")


def train_unconditional_diffusion() -> None:
    """Its demo prints an error and goes on, so only the training step counts."""
    if model["type"] != "DAU1d":
        unknown(f"the unconditional model {model['type']} is not modelled")
    require(version == "2024-07", "this release cannot build DAU1d: it passes use_snake to a block that lacks it")
    latents = diffusion_input(Pretransform(model.get("pretransform")))
    F.mse_loss(dance_diffusion_unet(model.get("config", {}), latents), latents)


def train_autoencoder() -> None:
    autoencoder = Autoencoder(model)
    real = stored_batch(audio_batch())
    source = real.mean(1, keepdim=True) if training.get("force_input_mono", False) else real
    decoded = autoencoder.decode(autoencoder.encode(source))
    if version == "2026-02":
        length = min(real.shape[2], decoded.shape[2])
        real, decoded = real[:, :, :length], decoded[:, :, :length]

    with hint(f"the autoencoder turns audio of {real.shape[2]} samples into {decoded.shape[2]}"):
        reconstruction_losses(training.get("loss_configs"), autoencoder.out_channels, real, decoded)
        torch.stack([real, decoded])  # The demo interleaves the two.
    if training.get("teacher_model") is not None:
        unknown("distillation from a teacher_model is not modelled")


if config["model_type"] == "diffusion_cond":
    train_conditional_diffusion()
elif config["model_type"] == "diffusion_uncond":
    train_unconditional_diffusion()
elif config["model_type"] == "autoencoder":
    train_autoencoder()
else:
    unknown(f"the model_type {config['model_type']} is not modelled")
