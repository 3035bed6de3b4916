"""Tiny HiFi-GAN configs, each with a clip."""

import math
import random
from typing import Any


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    def mostly(usual: Any, *others: Any) -> Any:
        return rng.choice(others) if rng.random() < 0.07 else usual

    rates = rng.choice([[4, 4, 2], [8, 4], [4, 2, 2], [5, 4]])
    hop = mostly(math.prod(rates), 16, 25, 64)
    fine_tuning = rng.random() < 0.3

    def split(n_segments: int | None) -> dict[str, Any]:
        dataset = {
            "_target_": "nemo.collections.tts.data.dataset.VocoderDataset",
            "sample_rate": 22050,
            "n_segments": mostly(n_segments, None, 5120),
            "min_duration": rng.choice([None, 0.1, 0.2]),
        }
        return {"dataset": dataset | ({"load_precomputed_mel": True, "hop_length": hop} if fine_tuning else {})}

    model = {
        "preprocessor": {
            "_target_": "nemo.collections.asr.parts.preprocessing.features.FilterbankFeatures",
            "nfilt": 8,
            "n_fft": mostly(128, None, 64),
            "n_window_size": 100,
            "n_window_stride": hop,
            "pad_to": mostly(0, 4, 16),
            "exact_pad": mostly(True, False),
        },
        "generator": {
            "_target_": "nemo.collections.tts.modules.hifigan_modules.Generator",
            "initial_input_size": mostly(8, 80),
            "upsample_initial_channel": mostly(16, 4, 10),
            "upsample_rates": rates,
            "upsample_kernel_sizes": [rate + mostly(2, 2, 0, 1, -1) for rate in rates] + mostly([], [4]),
            "resblock": rng.choice([1, 2]),
            "resblock_kernel_sizes": [3, mostly(5, 4)],
            "resblock_dilation_sizes": [[1, 3, 5], mostly([2, 4, 6], [1, 3])],
        },
        "train_ds": split(hop * rng.randint(4, 12) + mostly(0, 1, -1, 7)),
        "validation_ds": split(rng.randint(500, 900)),
    }

    dims = {"samples": rng.randint(4096, 6000)}
    if fine_tuning and rng.random() < 0.5:
        dims["mel_frames"] = dims["samples"] // hop + rng.choice([0, 1, 1, 4, -60])
    return {"model": model}, dims
