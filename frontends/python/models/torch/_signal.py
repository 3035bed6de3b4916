from typing import Any

import _native
from _native import apply

from ._arguments import check_choice, check_flags
from ._tensor import both


@both
def stft(
    input: Any,
    n_fft: int,
    hop_length: Any = None,
    win_length: Any = None,
    window: Any = None,
    center: bool = True,
    pad_mode: str = "reflect",
    normalized: bool = False,
    onesided: Any = None,
    return_complex: Any = None,
) -> Any:
    check_flags(normalized=normalized, return_complex=False if return_complex is None else return_complex)
    if center:
        check_choice(pad_mode, "pad_mode", ("constant", "reflect", "replicate", "circular"))
        batch = input.shape[:-1]
        padded = apply("pad", input.reshape([1] * (3 - input.ndim) + [*input.shape]), (n_fft // 2,) * 2, mode=pad_mode)
        input = padded.reshape((*batch, padded.shape[-1]))
    if return_complex is None and not input.is_complex():
        raise RuntimeError("stft of a real signal needs return_complex")
    hop, length = n_fft // 4 if hop_length is None else hop_length, n_fft if win_length is None else win_length
    spectrum = apply(
        "stft", input, n_fft, hop, length, window, not input.is_complex() if onesided is None else onesided
    )
    return apply("view_as_real", spectrum) if return_complex is False else spectrum


@both
def istft(
    input: Any,
    n_fft: int,
    hop_length: Any = None,
    win_length: Any = None,
    window: Any = None,
    center: bool = True,
    normalized: bool = False,
    onesided: Any = None,
    length: Any = None,
    return_complex: bool = False,
) -> Any:
    check_flags(normalized=normalized)
    if return_complex or (onesided is not None and onesided != (input.size(-2) != n_fft)):
        _native.give_up("istft with these values of onesided and return_complex is not modelled")
    hop = n_fft // 4 if hop_length is None else hop_length
    return apply("istft", input, n_fft, hop, n_fft if win_length is None else win_length, window, center, length)
