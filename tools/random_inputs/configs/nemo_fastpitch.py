"""Tiny FastPitch configs, each with a clip."""

import random
from typing import Any


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    def mostly(usual: Any, *others: Any) -> Any:
        return rng.choice(others) if rng.random() < 0.035 else usual

    def transformer(name: str) -> dict[str, Any]:
        return {
            "_target_": f"nemo.collections.tts.modules.transformer.{name}",
            "d_model": mostly(8, 6, 7),
            "d_inner": 12,
            "kernel_size": mostly(3, 1, 2),
        }

    def predictor() -> dict[str, Any]:
        return {
            "_target_": "nemo.collections.tts.modules.fastpitch.TemporalPredictor",
            "input_size": mostly(8, 6),
            "filter_size": 4,
            "kernel_size": mostly(3, 4),
        }

    window, hop = rng.choice([(256, 64)] * 5 + [(200, 50), (256, 80), (256, 63), (256, 32)])
    dataset = {
        "_target_": "nemo.collections.tts.data.dataset.TTSDataset",
        "sample_rate": 22050,
        "sup_data_types": rng.choice([["align_prior_matrix", "pitch"]] * 3 + [["pitch"]]),
        "n_fft": mostly(256, 128),
        "win_length": mostly(window, None),
        "hop_length": mostly(hop, None, hop + 8),
        "min_duration": mostly(0.1, None, 0.3),
        "pad_multiple": rng.choice([1, 1, 1, 128]),
    }
    model = {
        "learn_alignment": True,
        "n_mel_channels": mostly(10, 1, 12),
        "symbols_embedding_dim": mostly(8, 6),
        "pitch_embedding_kernel_size": mostly(3, 1, 2),
        "train_ds": {"dataset": dataset},
        "validation_ds": {"dataset": dataset | {"min_duration": None}},
        "preprocessor": {
            "_target_": "nemo.collections.asr.modules.AudioToMelSpectrogramPreprocessor",
            "features": 10,
            "n_fft": 256,
            "n_window_size": window,
            "window_size": False,
            "n_window_stride": hop,
            "window_stride": False,
            "pad_to": mostly(1, 2, 16),
            "exact_pad": mostly(False, True),
        },
        "input_fft": transformer("FFTransformerEncoder") | {"d_embed": mostly(8, 6)},
        "output_fft": transformer("FFTransformerDecoder"),
        "alignment_module": {
            "_target_": "nemo.collections.tts.modules.aligner.AlignmentEncoder",
            "n_mel_channels": mostly(10, 80),
            "n_text_channels": mostly(8, 512),
        },
        "duration_predictor": predictor(),
        "pitch_predictor": predictor(),
    }

    dims = {"samples": rng.randint(4096, 8000)}
    if rng.random() < 0.3:
        dims["f0_frames"] = dims["samples"] // hop + rng.choice([-1, 0, 1, 1])
    if rng.random() < 0.3:
        dims["tokens"] = rng.choice([5, dims.get("f0_frames", 9)])
    return {"model": model}, dims
