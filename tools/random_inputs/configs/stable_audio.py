"""Random stable-audio-tools configs, small enough to run on the CPU. About half of them break."""

import math
import random
from typing import Any

type Section = dict[str, Any]


def usually[T](rng: random.Random, value: T, *others: T) -> T:
    return rng.choice(others) if rng.random() < 0.04 else value


def draw_autoencoder(rng: random.Random, channels: int, latent: int) -> Section:
    strides = [rng.choice([2, 2, 2, 4, 4, 3]) for _ in range(rng.randint(1, 2))]
    back = usually(rng, strides, strides[::-1], [*strides, 2], [2])
    bottleneck = rng.choice(["vae", "vae", "tanh", "rvq"])
    emitted = usually(rng, 2 * latent if bottleneck == "vae" else latent, latent, 3, 5)
    taken, audio_in, audio_out = usually(rng, latent, 6), usually(rng, channels, 1, 2), usually(rng, channels, 1, 2)

    kind = rng.choice(["oobleck", "oobleck", "dac", "seanet"])
    encoder: Section
    decoder: Section
    if kind == "oobleck":
        shared = {"channels": 2, "c_mults": [1] * (len(strides) + usually(rng, 0, 1))}
        encoder = shared | {"in_channels": audio_in, "latent_dim": emitted, "strides": strides}
        decoder = shared | {"out_channels": audio_out, "latent_dim": taken, "strides": back}
        decoder["use_nearest_upsample"] = rng.random() < 0.3
    elif kind == "dac":
        encoder = {"in_channels": audio_in, "latent_dim": emitted, "d_model": 2, "strides": strides}
        decoder = {"out_channels": audio_out, "latent_dim": taken, "channels": 16, "rates": back[::-1]}
    else:
        encoder = {"channels": audio_in, "dimension": emitted, "n_filters": 2, "ratios": strides}
        decoder = {"channels": audio_out, "dimension": taken, "n_filters": 2, "ratios": back}
    quantizer = {"config": {"dim": usually(rng, latent, 8)}} if bottleneck == "rvq" else {}
    return {
        "encoder": {"type": kind, "config": encoder},
        "decoder": {"type": kind, "config": decoder},
        "bottleneck": {"type": bottleneck, **quantizer},
        "latent_dim": usually(rng, latent, 3),
        "downsampling_ratio": usually(rng, math.prod(strides), 2, 64),
        "io_channels": usually(rng, channels, 1, 2),
    }


def draw_dit(rng: random.Random, latent: int, width: int) -> Section:
    global_ids = usually(rng, rng.choice([[], ["seconds"], ["seconds", "seconds"]]), ["prompt"], ["prompt", "seconds"])
    return {
        "type": "dit",
        "diffusion_objective": rng.choice(["v", "v", "rectified_flow"]),
        "cross_attention_cond_ids": usually(rng, ["prompt", "seconds"], [], ["tempo"]),
        "global_cond_ids": global_ids,
        "prepend_cond_ids": ["prompt"] if rng.random() < 0.2 else [],
        "config": {
            "transformer_type": "continuous_transformer",
            "io_channels": usually(rng, latent, 3),
            "patch_size": rng.choice([1, 1, 2]),
            "embed_dim": usually(rng, 64, 96, 100),
            "depth": 1,
            "num_heads": usually(rng, 2, 1, 3, 4),
            "cond_token_dim": usually(rng, width, 0, 48),
            "global_cond_dim": usually(rng, width * len(global_ids), 16),
            "prepend_cond_dim": usually(rng, width, 16),
            "project_cond_tokens": rng.random() < 0.5,
            "project_global_cond": usually(rng, True, False),
            "global_cond_type": rng.choice(["prepend", "prepend", "adaLN"]),
        },
    }


def draw_unet(rng: random.Random, latent: int, width: int) -> Section:
    return {
        "type": "adp_cfg_1d",
        "cross_attention_cond_ids": usually(rng, ["prompt", "seconds"], []),
        "config": {
            "in_channels": usually(rng, latent, 3),
            "channels": usually(rng, 32, 16, 24),
            "multipliers": [1, rng.randint(1, 2), 2],
            "factors": usually(rng, [rng.randint(1, 2), 2], [2], [3, 2]),
            "num_blocks": [1, 1],
            "attentions": [rng.randint(0, 1) for _ in range(usually(rng, 3, 1, 2))],
            "attention_heads": usually(rng, 2, 5, 48),
            "attention_multiplier": 1,
            "patch_size": usually(rng, 1, 2, 3),
            "resnet_groups": usually(rng, 8, 5),
            "context_embedding_features": usually(rng, width, 16),
            "context_embedding_max_length": usually(rng, 6, 3),
        },
    }


def draw_demo(rng: random.Random) -> Section:
    num_demos = rng.randint(1, 4)
    prompts = num_demos if rng.random() < 0.7 else rng.choice([0, 1, 1, 2, 3, 5])
    return {
        "num_demos": num_demos,
        "demo_steps": rng.choice([1, 3, 3]),
        "demo_cfg_scales": rng.choice([[1], [1], [4], [1, 4], [3, 6]]),
        "demo_cond_from_batch": rng.random() < 0.15,
        "demo_cond": [{usually(rng, "prompt", "text"): "rain", "seconds": 1} for _ in range(prompts)],
    }


def draw_conditional(rng: random.Random, channels: int, dims: dict[str, int]) -> Section:
    latent, width = rng.choice([2, 4]), rng.choice([32, 64])
    autoencoder, chunked = draw_autoencoder(rng, channels, latent), rng.random() < 0.15
    frames = rng.choice([124, 128, 132, 240]) if chunked else usually(rng, 4 * rng.randint(1, 4), 1, 5, 6)
    pre_encoded = rng.random() < 0.15
    if usually(rng, pre_encoded, not pre_encoded):
        dims |= {"latent_channels": usually(rng, latent, 3), "latent_length": rng.choice([8, 8, 7])}
    conditioning = {
        "cond_dim": width,
        "default_keys": rng.choice([{}, {"prompt": "text"}]),
        "configs": [
            {"id": "prompt", "type": "t5", "config": {"max_length": rng.randint(2, 5)}},
            {"id": "seconds", "type": rng.choice(["number", "int"]), "config": usually(rng, {}, {"output_dim": 16})},
        ],
    }
    return {
        "model_type": "diffusion_cond",
        "sample_size": frames * autoencoder["downsampling_ratio"] + usually(rng, 0, -1, 1),
        "model": {
            "io_channels": usually(rng, latent, 3),
            "pretransform": {"type": "autoencoder", "chunked": chunked, "config": autoencoder},
            "conditioning": conditioning,
            "diffusion": rng.choice([draw_dit, draw_dit, draw_unet])(rng, latent, width),
        },
        "training": {"pre_encoded": pre_encoded, "demo": draw_demo(rng)},
    }


def draw_reconstruction(rng: random.Random, channels: int) -> Section:
    autoencoder = draw_autoencoder(rng, channels, rng.choice([2, 4]))
    discriminator = {"filters": 2, "n_ffts": [16], "hop_lengths": usually(rng, [4], [4, 2]), "win_lengths": [16]}
    spectral = {
        "fft_sizes": [usually(rng, 16, 512), 8],
        "hop_sizes": usually(rng, [4, 2], [4]),
        "win_lengths": [16, usually(rng, 8, 12)],
    }
    return {
        "model_type": "autoencoder",
        "sample_size": autoencoder["downsampling_ratio"] * rng.randint(4, 16) + rng.choice([0, 0, 0, 0, 0, 1, -2]),
        "model": autoencoder,
        "training": {
            "force_input_mono": usually(rng, False, True),
            "loss_configs": {
                "discriminator": {"type": "encodec", "config": discriminator},
                "spectral": {"type": "mrstft", "config": spectral},
            },
        },
    }


def draw_unconditional(rng: random.Random, channels: int) -> Section:
    depth = usually(rng, rng.randint(2, 4), 1, 5)
    options = {
        "io_channels": usually(rng, channels, 1, 2),
        "depth": depth,
        "n_attn_layers": rng.randint(0, 2),
        "channels": [usually(rng, 32, 16, 65) for _ in range(4)],
        "strides": [usually(rng, 2, 4), 2, 2],
        "kernel_size": usually(rng, 5, 3, 4),
    }
    return {
        "model_type": "diffusion_uncond",
        "sample_size": 2 ** (depth - 1) * rng.randint(2, 7) + rng.choice([0, 0, 0, 0, 1, 2]),
        "model": {"type": "DAU1d", "config": options},
        "training": {},
    }


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    dims = {"batch_size": rng.randint(1, 4)}
    channels, choice = rng.randint(1, 2), rng.random()
    if choice < 0.6:
        config = draw_conditional(rng, channels, dims)
    elif choice < 0.85:
        config = draw_reconstruction(rng, channels)
    else:
        config = draw_unconditional(rng, channels)
    return config | {"sample_rate": 16000, "audio_channels": usually(rng, channels, 4)}, dims
