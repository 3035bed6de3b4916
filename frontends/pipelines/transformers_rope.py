"""Rotary position embeddings: how wide each kind of scaling makes the table of angles."""

from typing import Any

import torch
from transformers_config import is_integer

from shapeproof import assuming, config, hint, require, unknown, warn

REQUIRED_KEYS = {
    "default": (),
    "dynamic": ("factor",),
    "linear": ("factor",),
    "llama3": ("factor", "low_freq_factor", "high_freq_factor"),
    "longrope": ("short_factor", "long_factor"),
    "proportional": (),
    "yarn": ("factor",),
}


def section(value: Any) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        unknown(f"the rope settings {value!r} are not modelled")
    return dict(value or {})


def shared_settings() -> dict[str, Any]:
    settings = section(config.get("rope_scaling")) or section(config.get("rope_parameters"))
    if "original_max_position_embeddings" in config:
        settings["original_max_position_embeddings"] = config["original_max_position_embeddings"]
    return settings


def settings_by_layer_type() -> dict[str, dict[str, Any]]:
    """Gemma 3 has a table for each type of layer, and rope_scaling applies to full attention only."""
    kinds = ("full_attention", "sliding_attention")
    given = config.get("rope_parameters")
    if given is None:
        given = {kind: {"rope_type": "default"} for kind in kinds}
    if sorted(section(given)) != list(kinds) or not all(given.values()):
        unknown(f"rope_parameters is only modelled with a section for each of {' and '.join(kinds)}")
    settings = {kind: section(given[kind]) for kind in kinds}
    settings["full_attention"].update(section(config.get("rope_scaling")))
    return settings


class Rope:
    def __init__(self, settings: dict[str, Any], default_fraction: float = 1.0) -> None:
        self.settings = settings
        self.kind = settings.get("rope_type", settings.get("type", "default"))
        if self.kind not in list(REQUIRED_KEYS):
            unknown(f"the rope type {self.kind} is not modelled")
        for key in REQUIRED_KEYS[self.kind]:
            require(key in settings, f"the rope type {self.kind} needs {key}")
        shared = {"rope_theta": config["rope_theta"]} if "rope_theta" in config else {}
        for key, value in (shared | settings).items():
            if key not in ("rope_type", "type") and not is_plain(key, value):
                unknown(f"the rope setting {key} of {value!r} is not modelled")
        self.fraction = settings.get("partial_rotary_factor", config.get("partial_rotary_factor", default_fraction))
        if self.fraction is None and default_fraction == 1.0:
            self.fraction = 1.0
        if not is_plain("partial_rotary_factor", self.fraction):
            unknown(f"a partial_rotary_factor of {self.fraction!r} is not modelled")

    def columns(self, head_width: int) -> int:
        return head_width if self.fraction == 1 else int(head_width * self.fraction)

    def table(self, head_width: int, length: int, positions: int, is_partial: bool) -> torch.Tensor:
        """Only a model that `is_partial` heeds partial_rotary_factor without scaling."""
        columns = self.columns(head_width) if is_partial or self.kind != "default" else head_width
        frequencies = torch.zeros((columns + 1) // 2)
        if self.kind != "default" and positions < 2:
            unknown(f"{self.kind} rope scaling with a max_position_embeddings of {positions} is not modelled")
        if self.kind == "proportional":
            frequencies = torch.zeros(max(columns, head_width) // 2)
        elif self.kind == "dynamic":
            require(columns != 2, "dynamic rope scaling divides by zero when 2 columns rotate")
        elif self.kind == "yarn":
            with hint("yarn needs an even number of rotated columns"):
                frequencies = frequencies * torch.zeros(columns // 2)
        elif self.kind == "longrope":
            frequencies = self.long_or_short(frequencies, length, positions)
        if (head_width == 1) & (frequencies.shape[0] == 0):
            unknown(f"a head width of {head_width}, which an empty table broadcasts to nothing, is not modelled")
        angles = torch.zeros(length, 1) * frequencies
        return torch.cat([angles, angles], dim=1)

    def long_or_short(self, frequencies: torch.Tensor, length: int, positions: int) -> torch.Tensor:
        """Since 5.21 both tables are made at every length, and one is copied into the short one's place."""
        short = self.rescaled(frequencies, "short_factor")
        if not was_saved_before(5, 21):
            return short.copy_(self.rescaled(frequencies, "long_factor"))
        if length > self.settings.get("original_max_position_embeddings", positions):
            return self.rescaled(frequencies, "long_factor")
        entries, pairs = len(self.settings["long_factor"]), short.shape[0]
        if (entries != pairs) & (entries != 1):
            assuming(f"it runs in a release before 5.21, like the {config['transformers_version']} that saved it")
            warn(True, f"long_factor has {entries} entries for {pairs} pairs, which fails at every length since 5.21")
        return short

    def rescaled(self, frequencies: torch.Tensor, key: str) -> torch.Tensor:
        factors = self.settings[key]
        with hint(f"{key} needs an entry for each pair of rotated columns", about=factors):
            return torch.zeros(len(factors)) * frequencies


def was_saved_before(*release: int) -> bool:
    parts = str(config.get("transformers_version")).split(".")[: len(release)]
    return all(part.isdigit() for part in parts) and tuple(int(part) for part in parts) < release


def is_plain(key: str, value: Any) -> bool:
    """Whether the arithmetic on the frequencies, which is not followed, is safe with this setting."""
    if key in ("short_factor", "long_factor"):
        return isinstance(value, list) and all(isinstance(factor, (int, float)) for factor in value)
    if key == "original_max_position_embeddings":
        return is_integer(value) and value > 1
    if key == "rope_theta":
        return isinstance(value, (int, float)) and value > 1
    if key.endswith("factor") and key != "attention_factor":
        return isinstance(value, (int, float)) and value > 0
    if key in ("attention_factor", "beta_fast", "beta_slow", "mscale", "mscale_all_dim"):
        return value is None or (isinstance(value, (int, float)) and value >= 0)
    return not isinstance(value, (dict, str))


def rotate(x: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
    """x * cos + rotate_half(x) * sin, whose two terms have one shape."""
    return x * table
