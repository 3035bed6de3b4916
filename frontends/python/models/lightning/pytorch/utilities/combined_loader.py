from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

import _native

_MODES = ("min_size", "max_size_cycle", "max_size", "sequential")


def _is_nest(value: Any) -> bool:
    """A list of numbers is itself a loader."""
    if type(value) not in (list, tuple, dict):
        return False
    return type(value) is dict or not all([isinstance(item, (int, float, str)) for item in value])


def _leaves(nest: Any) -> list[Any]:
    if not _is_nest(nest):
        return [nest]
    return [leaf for part in (nest.values() if isinstance(nest, dict) else nest) for leaf in _leaves(part)]


def _filled(nest: Any, leaves: Iterator[Any]) -> Any:
    if not _is_nest(nest):
        return next(leaves)
    if isinstance(nest, dict):
        return {key: _filled(part, leaves) for key, part in nest.items()}
    return type(nest)([_filled(part, leaves) for part in nest])


def length_of(loader: Any) -> int | None:
    """None if it has none."""
    is_stream = _native.defines(type(loader), "_nn_is_made") and _native.defines(type(loader.dataset), "__iter__")
    if not _native.defines(type(loader), "__len__"):
        return None
    if is_stream and _native.is_modelled(type(loader).__len__) and not hasattr(loader.dataset, "__len__"):
        return None
    try:
        return len(loader)
    except (TypeError, NotImplementedError):
        return None


def _cycled(loader: Any) -> Iterator[Any]:
    while True:
        yield from loader


class CombinedLoader:
    def __init__(self, iterables: Any, mode: str = "min_size") -> None:
        if mode not in _MODES:
            raise ValueError(f"the mode is {mode!r}, and must be one of {', '.join(_MODES)}")
        self._nest, self._mode, self.flattened = iterables, mode, _leaves(iterables)

    @property
    def iterables(self) -> Any:
        return _filled(self._nest, iter(self.flattened))

    def _nn_count(self, counts: list[int | None]) -> int | None:
        """Of its steps, given those of each loader."""
        known = [count for count in counts if count is not None]
        if len(counts) > 1 and len(known) < len(counts):
            _native.give_up("combining loaders that have no length is not modelled")
        return (min if self._mode == "min_size" else max)(known) if known else None

    def _nn_batches(self) -> Iterator[Any]:
        """Unless it is of one loader, they may go on for ever."""
        if not _is_nest(self._nest):
            return _native.call_for_user(iter, self.flattened[0])  # type: ignore[no-any-return]
        lengths = [length_of(loader) for loader in self.flattened]
        sources = []
        for loader, length in zip(self.flattened, lengths, strict=True):
            is_enough = length is None or _native.holds(length >= self._nn_count(lengths))  # type: ignore[operator]
            if not is_enough and length == 0:
                _native.give_up("combining an empty loader with others is not modelled")
            pads = self._mode == "max_size"
            sources.append(loader if is_enough else chain(loader, repeat(None)) if pads else _cycled(loader))
        return map(lambda *batches: _filled(self._nest, iter(batches)), *sources)
