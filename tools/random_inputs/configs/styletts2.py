"""Random StyleTTS 2 configs, small enough to run on the CPU. About half of them break."""

import random
from typing import Any

# Each makes 300 samples a frame.
HIFIGAN_RATES = ([10, 5, 3, 2], [10, 10, 3], [20, 15], [5, 6, 10])
ISTFTNET_RATES_AND_HOP = (([10, 6], 5), ([5, 4], 15), ([10, 3], 10), ([2, 3, 5], 10))


def usually[T](rng: random.Random, value: T, *others: T) -> T:
    return rng.choice(others) if rng.random() < 0.035 else value


def draw_decoder(rng: random.Random) -> dict[str, Any]:
    decoder: dict[str, Any]
    if rng.random() < 0.5:
        rates = list(rng.choice(HIFIGAN_RATES))
        decoder = {"type": usually(rng, "hifigan", "vocos")}
        kernels = [2 * rate for rate in rates]
    else:
        usual, hop = rng.choice(ISTFTNET_RATES_AND_HOP)
        rates = list(usual)
        decoder = {
            "type": "istftnet",
            "gen_istft_hop_size": usually(rng, hop, hop - 1, hop + 1),
            "gen_istft_n_fft": usually(rng, rng.choice([16, 20]), 21, 10, 4),
        }
        kernels = [rate + 2 * rng.randint(0, 3) for rate in rates]
    rates[-1] = usually(rng, rates[-1], 1, rates[-1] + 2)
    kernels[0] += usually(rng, 0, -1, 1, 2)
    return decoder | {
        "upsample_rates": rates,
        "upsample_kernel_sizes": usually(rng, kernels, kernels[:-1], [*kernels, 4]),
        "upsample_initial_channel": usually(rng, 512, 256),
        "resblock_kernel_sizes": usually(rng, [rng.choice([3, 5])], [4], [3, 7], [3, 3, 3]),
        "resblock_dilation_sizes": [usually(rng, [1, 3, 5], [1, 3], [2, 2, 4, 8]), [1, 1, 1]],
    }


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    config = {
        "batch_size": usually(rng, rng.choice([2, 3, 4, 4, 4, 5, 6, 6]), 1, 7),
        "max_len": rng.choice([60, 79, 80, 81, 84, 90, 100]),
        "epochs": 10,
        "preprocess_params": {"sr": usually(rng, 24000, 22050)},
        "model_params": {
            "multispeaker": rng.random() < 0.5,
            "hidden_dim": usually(rng, 512, 256),
            "style_dim": usually(rng, 128, 64, 256),
            "n_token": usually(rng, 178, 100),
            "max_dur": usually(rng, 4, 1),
            "decoder": draw_decoder(rng),
            "slm": {"model": "microsoft/wavlm-base-plus", "sr": 16000, "hidden": 768, "nlayers": usually(rng, 13, 12)},
        },
        "loss_params": {"diff_epoch": usually(rng, 2, 8), "joint_epoch": rng.choice([5, 5, 10])},
        "slmadv_params": {
            "min_len": rng.choice([2, 8, 700]),
            "max_len": usually(rng, rng.choice([4, 8]), 2, 3, 200),
            "batch_percentage": rng.choice([0.25, 0.5, 1]),
        },
    }
    dims = {
        "gpus": rng.choice([1, 1, 1, 1, 2, 2, 2, 3, 4]),
        "train_samples": usually(rng, 50, 3),
        "min_frames": usually(rng, rng.randint(78, 110), 64, 65, 66),
        "val_frames": usually(rng, rng.randint(68, 72), 66, 67),
        "max_tokens": usually(rng, rng.randint(3, 9), 512, 513),
        "max_token_id": usually(rng, 177, 99, 178),
    }
    if rng.random() < 0.7:
        dims["val_samples"] = rng.randint(1, 14)
    return config, dims
