"""The short-time Fourier transform, whose signal is padded in Python."""

from typing import Any

from .._operators import aten
from .._tensor import Tensor, as_argument


def stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Any:
    if center:
        if align_to_window is not None:
            raise RuntimeError("align_to_window needs center=False")
        rank = as_argument(input, "stft").ndim
        padded = aten.pad(input.view([1] * (3 - rank) + [*input.shape]), [int(n_fft // 2)] * 2, pad_mode)
        input = padded.view(padded.shape[-rank:])
    return aten.stft(
        input, n_fft, hop_length, win_length, window, normalized, onesided, return_complex, align_to_window
    )
