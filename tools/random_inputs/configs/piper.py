"""Random Piper voice configs, with no graph beside them."""

import random
from typing import Any


def draw(rng: random.Random) -> tuple[dict[str, Any], dict[str, int]]:
    symbols = [symbol for symbol in "_^$abc" if rng.random() < 0.95]
    config = {
        "audio": {"sample_rate": 22050},
        "espeak": {"voice": "en"} if rng.random() < 0.95 else {},
        "phoneme_id_map": {symbol: [rng.randint(0, 9) for _ in range(rng.randint(1, 2))] for symbol in symbols},
        "num_symbols": rng.randint(8, 12),
        "num_speakers": rng.randint(1, 3),
        "speaker_id_map": {f"speaker{index}": index for index in range(rng.randint(0, 3))},
    }
    return config, {}
