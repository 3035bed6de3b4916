"""What NeMo's speech models share: which clips a dataset keeps, and the mel spectrogram."""

from typing import Any

import torch
import torch.nn.functional as F

from shapeproof import assuming, config, is_known, keep, measure, require, unknown, warn

MICROSECONDS = 1_000_000
LONGEST_US = 2**48
SPLITS = ("train_ds", "validation_ds")


def expect_class(section: Any, name: str) -> None:
    target = section["_target_"]
    if target.split(".")[-1] != name:
        unknown(f"{target} is not covered, only {name}")


def datasets(model: Any, class_name: str) -> dict[str, Any]:
    """The training and validation datasets, of those that the config has."""
    found = {split: model[split]["dataset"] for split in SPLITS if model.get(split)}
    if not found:
        unknown("the config has neither model.train_ds nor model.validation_ds")
    for dataset in found.values():
        expect_class(dataset, class_name)
        keep(dataset.get("sample_rate"))
    return found


def manifests(dataset: Any) -> list[Any]:
    paths = dataset.get("manifest_filepath")
    if is_known(paths) and isinstance(paths, str):
        return list(paths.split(","))
    return paths if is_known(paths) and isinstance(paths, list) else [paths]


def loader_option(model: Any, split: str, key: str, default: Any) -> Any:
    value = (model[split].get("dataloader_params") or {}).get(key)
    return keep(value) if is_known(value) and value else default


def order_property(model: Any, split: str) -> dict[str, str]:
    """A clip's padding, if the loader takes the clips in the manifest's order. Training shuffles unless told not to."""
    shuffles = (model[split].get("dataloader_params") or {}).get("shuffle", split == "train_ds")
    devices = (config.get("trainer") or {}).get("devices", 1)
    size = loader_option(model, split, "batch_size", 1)
    if not is_known(shuffles) or shuffles or not is_known(devices) or devices != 1 or size <= 1:
        return {}
    name = "padding_in_full_batch" if loader_option(model, split, "drop_last", False) else "padding_in_batch"
    return {"padding": f"{name}:{size}"}


def measure_clip(model: Any, split: str, sizes: dict[str, Any], optional: tuple[str, ...] = ()) -> Any:
    """A clip of the split's manifests, with `sizes` and its `manifest_us`. None if they are not at hand.

    The first of `sizes` is the length that a batch is padded by.
    """
    dataset = model[split]["dataset"]
    if dataset.get("ignore_file"):
        assuming(f"the dims cover the clips of {split}, whose manifest is not used because it has an ignore_file")
        return None
    shortest, longest = dataset.get("min_duration"), dataset.get("max_duration")
    kept = (round((shortest or 0) * MICROSECONDS), round(longest * MICROSECONDS) if longest else LONGEST_US)
    others = [model[other]["dataset"] for other in SPLITS if other != split and model.get(other)]
    clip = measure(
        split,
        "manifest",
        manifests(dataset),
        sizes | {"manifest_us": "duration_us", "stray_lines": "stray_lines"} | order_property(model, split),
        rate=dataset["sample_rate"],
        optional=("manifest_us", *optional),
        beside=[path for other in others for path in manifests(other)],
        within={"manifest_us": kept},
        least=loader_option(model, split, "batch_size", 1),
    )
    if clip is None:
        return None
    if clip.stray_lines is not None:
        require(clip.stray_lines == 0, "the manifest has a blank line or a byte order mark, on which json.loads raises")
    if clip.get("total") == 0:
        unknown(f"min_duration and max_duration drop every clip of {split}")
    return clip


def least_padded_length(model: Any, split: str, clip: Any, own: int) -> int:
    """What a clip of length `own` is padded to at least. When shuffled, the shortest clips may fill a batch."""
    if clip is not None and clip.get("padding") is not None:
        assuming("one device loads the clips")
        padded: int = own + clip.padding
        return padded
    size = loader_option(model, split, "batch_size", 1)
    if clip is None or "total" not in clip or size <= 1:
        return 0
    if not loader_option(model, split, "drop_last", False):
        size = clip.total % size or size
    assuming("one device loads the clips, in any order")
    length: int = clip.least[min(size, clip.total) - 1]
    return length


def expect_mono(clip: Any) -> None:
    if clip is not None and clip.channels is not None:
        warn(clip.channels > 1, "a clip has several channels, and the model takes one")
        if clip.channels > 1:
            unknown("a clip with several channels is not covered; mix it down to one")


def keeps_listed(dataset: Any, clip: Any) -> bool:
    """The filter goes by the manifest, and lets a clip without a duration through."""
    return clip.manifest_us is None or keeps(dataset, clip.manifest_us, MICROSECONDS)


def keeps(dataset: Any, ticks: int, ticks_per_second: int) -> bool:
    """Whether a clip of this duration passes the dataset's filter."""
    shortest, longest = dataset.get("min_duration"), dataset.get("max_duration")
    if shortest and ticks * MICROSECONDS < round(shortest * MICROSECONDS) * ticks_per_second:
        assuming(f"min_duration drops clips under {shortest} s")
        return False
    if longest and ticks * MICROSECONDS > round(longest * MICROSECONDS) * ticks_per_second:
        assuming(f"max_duration drops clips over {longest} s")
        return False
    return True


def spectrogram(audio: torch.Tensor, n_fft: int, hop: int, window: int, pad: int, pad_mode: str) -> torch.Tensor:
    padded = F.pad(audio, (pad, pad), mode=pad_mode)
    return torch.stft(padded, n_fft, hop, window, torch.ones(window), center=False, return_complex=True).abs()


class MelSpectrogram:
    """NeMo's `FilterbankFeatures`."""

    def __init__(self, section: Any, window: Any, hop: Any, filters: int, pad_mode: str) -> None:
        for key, value in (("n_window_size", window), ("n_window_stride", hop)):
            require(isinstance(value, int) and value > 0, f"{key} must be a positive number of samples, not {value}")
        if section.get("stft_conv") or section.get("stft_exact_pad") or section.get("use_torchaudio"):
            unknown("a preprocessor with stft_conv, stft_exact_pad or use_torchaudio is not covered")
        self.pad_to = section.get("pad_to", 16)
        if not isinstance(self.pad_to, int):
            unknown(f"pad_to: {self.pad_to} is not covered")

        self.window, self.hop, self.pad_mode = window, hop, pad_mode
        self.n_fft = section.get("n_fft") or next_power_of_two(window)
        self.channels = filters * max(section.get("frame_splicing", 1), 1)
        self.pad = self.n_fft // 2
        if section.get("exact_pad"):
            require(hop % 2 == 0, f"exact_pad needs an even hop, not {hop}")
            self.pad = (self.n_fft - hop) // 2

    def __call__(self, audio: torch.Tensor) -> tuple[torch.Tensor, int]:
        """The mel, and its number of frames before `pad_to` rounds them up."""
        magnitudes = spectrogram(audio, self.n_fft, self.hop, self.window, self.pad, self.pad_mode)
        mel = torch.zeros(self.channels, self.n_fft // 2 + 1) @ magnitudes
        frames = mel.shape[2]
        return F.pad(mel, (0, -frames % max(self.pad_to, 1))), frames


def next_power_of_two(size: int) -> int:
    power = 1
    while power < size:
        power *= 2
    return power


def filterbank_features(section: Any, pad_mode: str) -> MelSpectrogram:
    expect_class(section, "FilterbankFeatures")
    for key, own in (("window_size", "n_window_size"), ("window_stride", "n_window_stride"), ("features", "nfilt")):
        require(key not in section, f"FilterbankFeatures takes {own}, not {key}")
    window, hop = section.get("n_window_size", 320), section.get("n_window_stride", 160)
    return MelSpectrogram(section, window, hop, section.get("nfilt", 64), pad_mode)


def audio_preprocessor(section: Any, pad_mode: str) -> MelSpectrogram:
    """`FilterbankFeatures` behind a wrapper that also takes lengths in seconds."""
    expect_class(section, "AudioToMelSpectrogramPreprocessor")
    window, hop = in_samples(section, "window_size", 0.02), in_samples(section, "window_stride", 0.01)
    return MelSpectrogram(section, window, hop, section.get("features", 64), pad_mode)


def in_samples(section: Any, key: str, default_seconds: float) -> Any:
    seconds, samples = section.get(key, default_seconds), section.get(f"n_{key}")
    if not seconds:
        return samples
    require(not samples, f"{key} ({seconds} s) and n_{key} ({samples}) are both set; one must be false")
    return int(seconds * keep(section.get("sample_rate", 16000)))
