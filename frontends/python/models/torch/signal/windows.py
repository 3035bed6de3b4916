"""Window functions. Each is a curve over evenly spaced points."""

from typing import Any

from .. import _types
from .._arguments import check_number, check_positive
from .._creation import tensor
from .._modes import MODES
from .._operators import aten
from .._types import float32, float64, strided

_PI = 3.141592653589793


def _options(length: int, dtype: Any, layout: Any, device: Any, requires_grad: bool) -> dict[str, Any]:
    check_number(length, "the length of a window", 0, None, ValueError)
    if layout is not strided:
        raise ValueError("a window must have the strided layout")
    if dtype not in (None, float32, float64):
        raise ValueError(f"a window is of float32 or float64, and not of {dtype}")
    return {"dtype": dtype or MODES.default_type, "device": device, "requires_grad": requires_grad}


def _span(length: int, sym: bool) -> int:
    """A periodic window is a symmetric one with one more point, less that point."""
    return max(length - 1 if sym else length, 1)


def _points(length: int, first: float, step: float, options: dict[str, Any]) -> Any:
    return aten.linspace(first, first + (length - 1) * step, length, **options)


def bartlett(
    M: int,
    *,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    options = _options(M, dtype, layout, device, requires_grad)
    return 1 - _points(M, -1, 2 / _span(M, sym), options).abs()


def cosine(
    M: int,
    *,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    options = _options(M, dtype, layout, device, requires_grad)
    step = _PI / (_span(M, sym) + 1)
    return _points(M, step / 2, step, options).sin()


def exponential(
    M: int,
    *,
    center: float | None = None,
    tau: float = 1.0,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    options = _options(M, dtype, layout, device, requires_grad)
    check_positive(tau, "tau", ValueError)
    if sym and center is not None:
        raise ValueError("a symmetric window takes no center")
    middle = _span(M, sym) / 2 if center is None else center
    return (-_points(M, -middle / tau, 1 / tau, options).abs()).exp()


def gaussian(
    M: int,
    *,
    std: float = 1.0,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    options = _options(M, dtype, layout, device, requires_grad)
    check_positive(std, "std", ValueError)
    step = 0.5**0.5 / std
    return (-(_points(M, -step * _span(M, sym) / 2, step, options) ** 2)).exp()


def kaiser(
    M: int,
    *,
    beta: float = 12.0,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    options = _options(M, dtype, layout, device, requires_grad)
    check_number(beta, "beta", 0, None, ValueError)
    points = _points(M, -beta, 2 * beta / _span(M, sym), options)
    return (beta * beta - points**2).sqrt().i0() / tensor(beta, dtype=options["dtype"]).i0()


def general_cosine(
    M: int,
    *,
    a: Any,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    options = _options(M, dtype, layout, device, requires_grad)
    if M <= 1:
        return aten.ones(M + 0, **options)
    if isinstance(a, (int, float)) or a is None:
        raise TypeError("the coefficients must be a list")
    if not a:
        raise ValueError("there are no coefficients")
    weights = tensor([-weight if order % 2 else weight for order, weight in enumerate(a)], **options)
    waves = aten.arange(len(weights), **options).unsqueeze(-1) * _points(M, 0, 2 * _PI / _span(M, sym), options)
    return (weights.unsqueeze(-1) * waves.cos()).sum(0)


def general_hamming(
    M: int,
    *,
    alpha: float = 0.54,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    return general_cosine(
        M, a=[alpha, 1 - alpha], sym=sym, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad
    )


def blackman(
    M: int,
    *,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    return general_cosine(
        M, a=[0.42, 0.5, 0.08], sym=sym, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad
    )


def hamming(
    M: int,
    *,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    return general_cosine(
        M, a=[0.54, 0.46], sym=sym, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad
    )


def hann(
    M: int,
    *,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    return general_cosine(
        M, a=[0.5, 0.5], sym=sym, dtype=dtype, layout=layout, device=device, requires_grad=requires_grad
    )


def nuttall(
    M: int,
    *,
    sym: bool = True,
    dtype: _types.dtype | None = None,
    layout: _types.layout = strided,
    device: Any = None,
    requires_grad: bool = False,
) -> Any:
    return general_cosine(
        M,
        a=[0.3635819, 0.4891775, 0.1365995, 0.0106411],
        sym=sym,
        dtype=dtype,
        layout=layout,
        device=device,
        requires_grad=requires_grad,
    )
