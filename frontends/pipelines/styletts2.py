"""StyleTTS 2 fine-tuning: a training step, the adversarial stage and validation, under DataParallel.

Models yl4579/StyleTTS2 at 5cedc71 (2024-03-06).

The script is train_finetune.py. It wraps every network in DataParallel; here only the two that can tell the difference
are wrapped. Inner layers whose width cannot clash are one channel wide.
"""

import math

import torch
import torch.nn.functional as F
from styletts2_decoder import DecoderInput, generator
from torch import Tensor, nn

from shapeproof import config, dim, hint, keep, require, unknown, warn

gpus = dim("gpus", 1, 8, about="visible GPUs")
train_samples = dim("train_samples", 12500, 12500, about="lines in the training list")
val_samples = dim("val_samples", optional=True, about="lines in the validation list; 100 unless declared")
min_frames = dim("min_frames", 600, 600, about="mel frames of the shortest training utterance")
val_frames = dim("val_frames", 600, 600, about="mel frames of the shortest validation utterance")
max_tokens = dim("max_tokens", 3, 512, typical=12, about="tokens of the longest text, with its two padding tokens")
max_token_id = dim("max_token_id", 177, 177, about="largest symbol id in the texts")

# Fixed in the framework's code or in its pretrained networks, whatever the config says.
MEL_BINS = 80
SAMPLES_PER_FRAME = 300
SHORTEST_CLIP = 80
PRETRAINED_SYMBOLS = 178
BERT_POSITIONS = 512
ACOUSTIC_STYLE = 128
WAVLM_MODELS = ("microsoft/wavlm-base", "microsoft/wavlm-base-plus")
WAVLM_FEATURES = 13 * 768

# Depends on the weights, so this is an assumption.
PREDICTED_DURATION = 600

model = config["model_params"]
batch_size = config.get("batch_size", 10)


def text_encoder(rows: int) -> Tensor:
    texts = torch.full((rows, max_tokens), max_token_id)
    text = F.embedding(texts, torch.zeros(model["n_token"], model["hidden_dim"]))
    if max_token_id >= PRETRAINED_SYMBOLS:
        unknown(f"symbol ids above {PRETRAINED_SYMBOLS - 1} need a text aligner and a phoneme BERT of your own")
    return text


def phoneme_bert(rows: int) -> Tensor:
    with hint(f"the phoneme BERT has {BERT_POSITIONS} positions; split or drop longer texts"):
        return torch.zeros(1, BERT_POSITIONS)[:, :max_tokens].expand(rows, max_tokens)


def style_encoder(mels: Tensor) -> Tensor:
    for _ in range(4):
        mels = nn.Conv2d(1, 1, 3, stride=2, padding=1)(mels)
    with hint("the style encoder needs at least 66 mel frames"):
        mels = nn.Conv2d(1, 1, 5)(mels)
    return F.linear(mels.mean((2, 3)), torch.zeros(model["style_dim"], 1))


def utterance_styles(rows: int, frames: int) -> Tensor:
    return style_encoder(torch.zeros(rows, 1, MEL_BINS, frames)).squeeze()


def duration_predictor(text: Tensor, style: Tensor) -> Tensor:
    scale, shift = nn.Linear(model["style_dim"], 2)(style).chunk(2, dim=1)
    text = text * scale.unsqueeze(1) + shift.unsqueeze(1)
    return F.linear(text, torch.zeros(model["max_dur"], model["hidden_dim"])).squeeze(-1)


def prosody_predictor(aligned_text: Tensor) -> Tensor:
    """A pitch or energy curve, with two values for each step of the text."""
    return F.instance_norm(aligned_text).mean(1).repeat_interleave(2, dim=1)


class PitchExtractor(nn.Module):
    def forward(self, mels: Tensor) -> Tensor:
        # On a replica with one sample, this drops the batch axis too.
        return mels.mean(2).transpose(1, 2).squeeze()


def period_discriminator(audio: Tensor) -> Tensor:
    """The first of five, with period 2."""
    folded = torch.unflatten(F.pad(audio, (0, audio.shape[-1] % 2)), 2, (-1, 2))
    for _ in range(4):
        folded = nn.Conv2d(1, 1, (5, 1), stride=(3, 1), padding=(2, 0))(folded)
    return folded.flatten(1)


def audio_loss(generated: Tensor, frames: int) -> None:
    real = torch.zeros(generated.shape[0], 1, frames * SAMPLES_PER_FRAME)
    with hint(
        f"audio is cut at {SAMPLES_PER_FRAME} samples a frame, whatever hop_length says: "
        "the product of upsample_rates (times gen_istft_hop_size, for istftnet) must equal that"
    ):
        F.l1_loss(period_discriminator(real), period_discriminator(generated))
        # The spectral losses hop by as little as 50 samples, so they notice what a period rounds away.
        F.l1_loss(F.avg_pool1d(real, 50), F.avg_pool1d(generated, 50))


def duration_loss(durations: Tensor) -> Tensor:
    return durations[:, :max_tokens, :].sum(2)


def encode_utterances(rows: int, frames: int) -> tuple[Tensor, Tensor]:
    text = text_encoder(rows)
    styles = utterance_styles(rows, frames)
    phoneme_bert(rows)
    return text, duration_predictor(text, styles)


def speech_model_discriminator(audio: Tensor) -> Tensor:
    slm = model["slm"]
    if slm["model"] not in WAVLM_MODELS:
        unknown(f"the size of the speech model {slm['model']} is not known")
    rate = keep(config["preprocess_params"].get("sr", 24000))
    resampled = F.interpolate(audio, size=(audio.shape[-1] * slm["sr"] + rate - 1) // rate)
    states = F.avg_pool1d(resampled, 400, stride=320).expand(-1, WAVLM_FEATURES, -1)
    with hint("WavLM yields 13 hidden states of width 768, which slm.nlayers * slm.hidden must equal"):
        return F.conv1d(states, torch.zeros(1, slm["hidden"] * slm["nlayers"], 1))


def adversarial_stage(text: Tensor, frames: int) -> None:
    schedule, limits = config["loss_params"], config["slmadv_params"]
    if model["multispeaker"]:
        require(
            schedule["diff_epoch"] <= schedule["joint_epoch"],
            f"the adversarial stage starts at epoch {schedule['joint_epoch']}, "
            f"but the speaker reference that it needs is computed only from epoch {schedule['diff_epoch']}",
        )
    styles = torch.zeros(batch_size, 2 * model["style_dim"])
    with hint(f"the adversarial stage splits the two style vectors at {ACOUSTIC_STYLE}, whatever style_dim is"):
        duration_predictor(text, styles[:, ACOUSTIC_STYLE:])

    steps = min(max(PREDICTED_DURATION // 2 - 1, limits["min_len"] // 2), limits["max_len"] // 2)
    clips = min(batch_size, math.ceil(limits["batch_percentage"] * batch_size))
    if (clips > 1) & (steps < min(frames // 2, PREDICTED_DURATION)):
        require(steps > 0, "slmadv_params.max_len leaves the adversarial stage clips of no frames")
        pitch = prosody_predictor(torch.zeros(clips, model["hidden_dim"], steps))
        speech_model_discriminator(torch.zeros(clips, 1, pitch.shape[1] * SAMPLES_PER_FRAME))


def training_step() -> None:
    frames = min_frames // 2 * 2
    text, durations = encode_utterances(batch_size, frames)

    steps = min(frames // 2 - 1, config.get("max_len", 200) // 2)
    clip = 2 * steps
    warn(
        clip < SHORTEST_CLIP, f"the step is silently skipped, as its clips have {clip} frames and need {SHORTEST_CLIP}"
    )
    if clip < SHORTEST_CLIP:
        return

    aligned_text = torch.zeros(batch_size, model["hidden_dim"], steps)
    with hint("DataParallel must leave every replica at least two samples, or the pitch curves lose their batch axis"):
        pitch = nn.DataParallel(PitchExtractor())(torch.zeros(batch_size, 1, MEL_BINS, clip))
        features = nn.DataParallel(DecoderInput())(aligned_text, pitch)
    audio_loss(generator(model["decoder"], aligned_text, features, pitch), clip)
    duration_loss(durations)

    if config["loss_params"]["joint_epoch"] < config.get("epochs", 200):
        adversarial_stage(text, frames)


def validation_batch(rows: int) -> None:
    frames = val_frames // 2 * 2
    _, durations = encode_utterances(rows, frames)
    duration_loss(durations)

    steps = frames // 2 - 1
    mels = torch.zeros(rows, 1, MEL_BINS, 2 * steps)
    aligned_text = torch.zeros(rows, model["hidden_dim"], steps)
    style_encoder(mels)
    pitch = prosody_predictor(aligned_text)
    audio_loss(generator(model["decoder"], aligned_text, DecoderInput()(aligned_text, pitch), pitch), 2 * steps)
    F.l1_loss(nn.DataParallel(PitchExtractor())(mels), pitch)


def validation() -> None:
    samples = val_samples or 100
    last = (samples - 1) % batch_size + 1
    try:
        validation_batch(min(batch_size, samples))
    except Exception:
        with hint("validation hides this error, but as every batch fails, the mean loss then divides by zero"):
            validation_batch(last)
    if val_samples is not None:
        per_replica = (last + gpus - 1) // gpus
        warn(
            (last - 1) % per_replica == 0,
            f"the last validation batch, of {last}, leaves a replica one sample: it fails and is silently left out",
        )


require(
    train_samples >= batch_size,
    f"{train_samples} training samples do not fill a batch of {batch_size}, so the scheduler gets no steps",
)
training_step()
validation()
