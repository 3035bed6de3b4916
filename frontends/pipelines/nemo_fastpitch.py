"""NeMo's FastPitch with learned alignment: pitch, alignment prior and mel frames of each clip.

Models NVIDIA/NeMo at 8cfedd7 (September 2025).
"""

from typing import Any

import torch
import torch.nn.functional as F
from nemo_audio import (
    audio_preprocessor,
    datasets,
    expect_class,
    expect_mono,
    keeps,
    keeps_listed,
    least_padded_length,
    measure_clip,
    spectrogram,
)
from torch import nn

from shapeproof import config, dim, hint, release, unknown, warn

any_samples = dim("samples", 4096, 882_000, typical=110_250, about="length of a clip, at the config's sample rate")
f0_frames = dim("f0_frames", optional=True, about="length of its cached pitch")
tokens = dim("tokens", optional=True, about="tokens in its text")

# In July 2025 the preprocessor began to pad with zeros, and to leave the last frame out of the length that it reports.
before_july = release("2025-09", "2025-06") == "2025-06"

model = config["model"]
preprocessor = audio_preprocessor(model["preprocessor"], pad_mode="reflect" if before_july else "constant")
text_length = 16 if tokens is None else tokens


def alignment_prior(audio: torch.Tensor, dataset: Any) -> torch.Tensor:
    """The dataset counts frames with an STFT of its own."""
    n_fft = dataset.get("n_fft", 1024)
    hop, window = dataset.get("hop_length") or n_fft // 4, dataset.get("win_length") or n_fft
    frames = spectrogram(audio, n_fft, hop, window, n_fft // 2, "reflect").shape[2]
    return torch.zeros(1, frames, text_length)


def pitch_extractor(audio: torch.Tensor, dataset: Any) -> torch.Tensor:
    """pYIN is not told the hop, and so steps by a quarter of the window."""
    window = dataset.get("win_length") or dataset.get("n_fft", 1024)
    warn(
        window // 4 < preprocessor.hop,
        f"pitch is taken every {window // 4} samples and the mel every {preprocessor.hop}, so they drift apart",
    )
    return F.pad(audio, (window // 2, window // 2)).unfold(1, window, window // 4).mean(dim=2)


def transformer(x: torch.Tensor, section: Any) -> torch.Tensor:
    """One layer stands for all, and attention cannot fail."""
    width, inner, kernel = section["d_model"], section["d_inner"], section["kernel_size"]
    positions = torch.zeros(1, x.shape[1], (width + 1) // 2)
    x = x + torch.cat([positions, positions], dim=2)  # sines and cosines
    hidden = nn.Conv1d(width, inner, kernel, padding=kernel // 2)(x.transpose(1, 2))
    y: torch.Tensor = nn.Conv1d(inner, width, kernel, padding=kernel // 2)(hidden)
    with hint("kernel_size must be odd"):
        return x + y.transpose(1, 2)


def temporal_predictor(encoded: torch.Tensor, section: Any) -> None:
    expect_class(section, "TemporalPredictor")
    channels, kernel = section["input_size"], section["kernel_size"]
    x = encoded.transpose(1, 2)
    for _ in range(section.get("n_layers", 2)):
        x = nn.Conv1d(channels, section["filter_size"], kernel, padding=kernel // 2)(x)
        channels = section["filter_size"]
    with hint("kernel_size must be odd"):
        x * torch.ones(1, 1, text_length)


def aligner(mel: torch.Tensor, text: torch.Tensor, prior: torch.Tensor | None) -> None:
    section = model["alignment_module"]
    expect_class(section, "AlignmentEncoder")
    width = section.get("n_att_channels", 80)
    with hint("alignment_module.n_mel_channels is 80 unless it is set"):
        queries = nn.Conv1d(section.get("n_mel_channels", 80), width, 3, padding=1)(mel)
    with hint("alignment_module.n_text_channels is 512 unless it is set"):
        keys = nn.Conv1d(section.get("n_text_channels", 512), width, 3, padding=1)(text.transpose(1, 2))
    attention = (queries.transpose(1, 2) @ keys).unsqueeze(1)
    if prior is not None:
        with hint("the prior has the frames of the dataset's hop_length, without the preprocessor's padding"):
            attention + prior.unsqueeze(1)


def average_pitch(pitch: torch.Tensor, aligned_frames: int) -> torch.Tensor:
    """Looks up a running sum at the end of each token. The last token ends with the alignment."""
    sums = F.pad(pitch.unsqueeze(1).cumsum(dim=2), (1, 0))
    with hint("pitch needs a value for each aligned frame; it is taken every win_length // 4 samples, or from a cache"):
        return sums.gather(2, torch.full((1, 1, text_length), aligned_frames)).squeeze(1)


def add_pitch(encoded: torch.Tensor, pitch: torch.Tensor) -> torch.Tensor:
    width, kernel = model["symbols_embedding_dim"], model["pitch_embedding_kernel_size"]
    embedded: torch.Tensor = nn.Conv1d(1, width, kernel, padding=(kernel - 1) // 2)(pitch.unsqueeze(1))
    with hint("pitch_embedding_kernel_size must be odd, and symbols_embedding_dim the encoder's width"):
        return encoded + embedded.transpose(1, 2)


def decoder(encoded: torch.Tensor, frames: int) -> torch.Tensor:
    section = model["output_fft"]
    expect_class(section, "FFTransformerDecoder")
    decoded = transformer(torch.zeros(1, frames, text_length) @ encoded, section)
    mel: torch.Tensor = nn.Linear(section["d_model"], model["n_mel_channels"])(decoded)
    return mel


def mel_loss(predicted: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    return F.pad(predicted, (0, 0, 0, target.shape[2] - predicted.shape[1])) - target.transpose(1, 2)


def step(dataset: Any, samples: int, padded_to: int = 0) -> None:
    supplied = dataset.get("sup_data_types") or []
    if "pitch" not in supplied or dataset.get("segment_max_duration"):
        unknown("a dataset without pitch in sup_data_types, or with segment_max_duration, is not covered")
    audio = torch.zeros(1, samples + -samples % max(dataset.get("pad_multiple", 1), 1))
    prior = alignment_prior(audio, dataset) if "align_prior_matrix" in supplied else None
    pitch = pitch_extractor(audio, dataset) if f0_frames is None else torch.zeros(1, f0_frames)
    # The model sees such a clip only padded to a longer one, which is checked in its turn.
    if samples < padded_to:
        return
    mel, frames = preprocessor(audio)
    aligned_frames = frames if before_july else frames - 1

    encoder = model["input_fft"]
    expect_class(encoder, "FFTransformerEncoder")
    text = torch.zeros(1, text_length, encoder.get("d_embed") or encoder["d_model"])
    encoded = transformer(text, encoder)
    temporal_predictor(encoded, model["duration_predictor"])
    aligner(mel, text, prior)
    temporal_predictor(encoded, model["pitch_predictor"])
    # Pitch that happens to be as long as the text is taken to be averaged already.
    if tokens is None or pitch.shape[1] != tokens:
        pitch = average_pitch(pitch, aligned_frames)
    mel_loss(decoder(add_pitch(encoded, pitch), aligned_frames), mel)


if not model.get("learn_alignment"):
    unknown("FastPitch without learn_alignment is not covered")
for split, dataset in datasets(model, "TTSDataset").items():
    # The filter sees a clip before it is trimmed, so any length may come out.
    if dataset.get("trim"):
        step(dataset, any_samples)
        continue
    clip = measure_clip(model, split, {"samples": "samples", "channels": "channels"})
    samples = any_samples if clip is None else clip.samples
    if keeps(dataset, samples, dataset["sample_rate"]) if clip is None else keeps_listed(dataset, clip):
        expect_mono(clip)
        step(dataset, samples, least_padded_length(model, split, clip, samples))
for branch in ("energy_predictor", "speaker_encoder"):
    if model.get(branch):
        unknown(f"model.{branch} is not covered")
