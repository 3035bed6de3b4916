"""The pipeline API, for all sizes at once. python/shapeproof/ documents it, and is its counterpart for one size."""

from typing import Any

import _native

is_known, offer, require, warn = _native.is_known, _native.offer, _native.require, _native.warn
graph_inputs, stored_weights = _native.graph_inputs, _native.stored_weights
assuming, is_declared, keep, unknown = _native.assuming, _native.is_declared, _native.keep, _native.halt


class Section(dict[Any, Any]):
    _is_section = True
    _unmodelled = " "

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the config has no key '{name}' here")
        return self[name]


class _WarySection(Section):
    """It holds a `${...}` that leads nowhere, and raises when that is read."""

    _unmodelled = " "

    def __getitem__(self, key: Any) -> Any:
        return _native.read_setting(_native.item(self, key))

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


config = _native.load_config(Section, _WarySection)


def dim(
    name: str,
    lo: int = 1,
    hi: int | None = None,
    *,
    typical: int | None = None,
    optional: bool = False,
    count: int | None = None,
    about: str = "",
) -> Any:
    if count is None:
        return _native.dim(name, lo, hi, typical, optional)
    return tuple([_native.dim(f"{name}[{sample}]", lo, hi, typical, optional) for sample in range(count)])


def _text(value: Any) -> str:
    return value if is_known(value) and isinstance(value, str) else ""


def stored(size: str, *, file: Any = None, named: str = "", field: str = "") -> tuple[str, str, str, str]:
    return size, _text(file), named, field


def measure(
    name: str,
    kind: str,
    paths: Any,
    sizes: dict[str, Any],
    *,
    rate: int = 0,
    optional: tuple[str, ...] = (),
    count: int | None = None,
    beside: Any = (),
    within: dict[str, tuple[int, int]] | None = None,
    least: int = 0,
) -> Any:
    columns = [
        (key, *(stored(size) if isinstance(size, str) else size), key in optional) for key, size in sizes.items()
    ]
    written = [_text(path) for path in (paths if is_known(paths) and isinstance(paths, list) else [paths])]
    others = [_text(path) for path in beside]
    limits = None if within is None else [(list(sizes).index(key), lo, hi) for key, (lo, hi) in within.items()]
    draws = _native.measure(name, kind, written, columns, rate, count, others, limits, least)
    if draws is None:
        return None
    tally = draws.pop()
    samples = [Section(zip(sizes, draw, strict=True)) for draw in draws]
    if tally is not None:
        for sample in samples:
            sample["total"], sample["least"] = tally[0], tally[1:]
    return samples[0] if count is None else tuple(samples)


def tensor(*sizes: int, dtype: Any = None) -> Any:
    import torch

    _native.import_module("torch._modes").MODES.places_freely = True
    return torch.empty(sizes, dtype=dtype)


def release(*names: str) -> Any:
    return _native.release() or names[0]


class hint:
    _is_frozen = True

    def __init__(self, text: str, about: Any = None) -> None:
        self._text, self._about = text, about

    def __enter__(self) -> None:
        _native.push_hint(self._text, self._about)

    def __exit__(self, *details: Any) -> None:
        """The `with` statement itself takes the hint away, however it ends."""
