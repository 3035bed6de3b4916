"""Tiny TalkNet configs, each with a clip and its stored features."""

import random
from typing import Any


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    def mostly(usual: Any, *others: Any) -> Any:
        return rng.choice(others) if rng.random() < 0.06 else usual

    def block() -> dict[str, Any]:
        return {
            "filters": rng.choice([4, 8]),
            "repeat": rng.randint(1, 2),
            "kernel": [rng.randint(1, 6)],
            "stride": [mostly(1, 1, 2)],
            "dilation": [rng.choice([1, 1, 2])],
            "residual": rng.random() < 0.5,
        }

    rate, hop = 22050, rng.choice([256, 256, 256, 128, 255])
    dataset = {
        "_target_": "nemo.collections.asr.data.audio_to_text.AudioToCharWithDursF0Dataset",
        "sample_rate": rate,
        "min_duration": mostly(0.1, None, 0.5),
        "max_duration": mostly(None, 0.4),
        "blanking": mostly(True, False),
    }
    preprocessor = {
        "_target_": "nemo.collections.asr.modules.AudioToMelSpectrogramPreprocessor",
        "sample_rate": rate,
        "features": mostly(8, 1, 10),
        "frame_splicing": mostly(1, 2),
        "n_fft": mostly(512, None, 256),
        "n_window_size": 400,
        "window_size": mostly(False, False, 0.02),
        "n_window_stride": hop,
        "window_stride": False,
        "pad_to": mostly(1, 0, 2, 16),
        "exact_pad": mostly(False, True),
    }
    if rng.random() < 0.1:
        preprocessor |= {"n_window_stride": None, "window_stride": (hop + rng.choice([-0.5, 0.5])) / rate}
    encoder = {
        "_target_": "nemo.collections.asr.modules.ConvASREncoder",
        "feat_in": mostly(6, 4),
        "jasper": [block() for _ in range(rng.randint(1, 3))],
    }
    model = {"d_char": 6, "n_mels": 8, "preprocessor": preprocessor, "encoder": encoder}

    # Lengths at or just past a multiple of the hop are the ones that lose a frame.
    samples = 256 * rng.randint(16, 50) + rng.choice([0, 0, 3, 40, 200])
    dims = {"samples": samples, "tokens": rng.randint(1, 6)}
    if rng.random() < 0.3:
        dims["manifest_us"] = round(samples * 1_000_000 // rate, rng.choice([0, -3, -4]))
    if hop != 256 or rng.random() < 0.4:
        frames = samples // hop + 1
        dims |= {name: mostly(frames, 1, frames - 1, frames + 1) for name in ("duration_frames", "f0_frames")}
    if rng.random() < 0.2:
        dims["durations"] = 2 * dims["tokens"] + rng.choice([1, 1, 3])
    return {"model": model | {"train_ds": {"dataset": dataset}, "validation_ds": {"dataset": dataset}}}, dims
