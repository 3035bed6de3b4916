"""Where a dataset's rows come from."""

from collections.abc import Callable
from typing import Any

import _native

MOST_LISTED = 32

Row = dict[str, Any]


class Rows:
    """`make` gets a position, and whether rows were left out on the way, so that no value is sure to occur."""

    _is_frozen = True

    def __init__(self, length: int, names: Any, make: Callable[[int, bool], Row]) -> None:
        self.length, self.names, self._make = length, tuple(names), make

    def at(self, position: int, is_rough: bool = False) -> Row:
        return self._make(position, is_rough)

    def any_row(self, is_rough: bool = False) -> Row:
        last = self.length - 1
        return self.at(_native.any_int(0, last) if is_rough else _native.random_int(0, last), is_rough)

    def listed(self) -> list[Row] | None:
        is_few = _native.is_constant(self.length) and self.length <= MOST_LISTED
        return [self.at(position) for position in range(self.length)] if is_few else None

    def changed(self, names: Any, change: Callable[[Row], Row]) -> "Rows":
        return Rows(self.length, names, lambda position, is_rough: change(self.at(position, is_rough)))

    def some(self, length: int) -> "Rows":
        """Which they are is not followed."""
        return Rows(length, self.names, lambda position, is_rough: self.any_row(True))


def _is_array(value: Any) -> bool:
    return _native.defines(type(value), "_is_tensor") or _native.defines(type(value), "_shares_memory")


def _as_lists(array: Any) -> Any:
    """Arrow keeps no array as it is."""
    tensor = array if _native.defines(type(array), "_is_tensor") else array._as_tensor()
    if _native.is_constant(tensor.numel()) and tensor.numel() <= 256:
        return tensor.tolist()
    bounds = None if tensor.is_floating_point() else _native.extremes(tensor)
    if not tensor.is_floating_point() and (bounds is None or tensor.dtype.itemsize == 1):
        _native.give_up("an array of integers whose bounds are not known is not followed into a dataset")
    nested = _native.any_item([bounds[0], bounds[1]]) if bounds else [_native.any_float()]
    for size in reversed(tensor.shape):
        nested = [nested * size]
    return nested[0]


def stored(value: Any) -> Any:
    """A copy, as it comes back from Arrow."""
    if not _native.is_known(value):
        return value
    if _is_array(value):
        return _as_lists(value)
    if isinstance(value, dict):
        return {key: stored(item) for key, item in value.items()}
    if not isinstance(value, (list, tuple)):
        return value
    is_flat = all([_native.is_a(item, (int, float, str)) for item, _ in _native.runs(value)])
    return list(value) if is_flat else [stored(item) for item in value]


def _floats_for_mixed(rows: list[Row], name: str) -> None:
    kinds = {float if _native.is_float(row[name]) else type(row[name]) for row in rows if _is_scalar(row[name])}
    if kinds == {int, float}:
        for row in rows:
            row[name] = float(row[name]) if _is_scalar(row[name]) else row[name]
    elif len(kinds) > 1:
        _native.give_up(f"the column '{name}' mixes types, which Arrow may refuse")


def _is_scalar(value: Any) -> bool:
    return _native.is_float(value) or _native.is_a(value, (int, str))


def of_list(rows: Any, names: Any) -> Rows:
    """A name that a row lacks is None in it."""
    if _native.has_runs(rows):
        kept = [*rows]
        return Rows(len(kept), names, lambda position, _: {name: stored(kept[position].get(name)) for name in names})
    whole = [{name: stored(row.get(name)) for name in names} for row in rows]
    for name in names:
        _floats_for_mixed(whole, name)
    return Rows(len(whole), names, lambda position, _: stored(whole[position]))


def length_of(columns: dict[str, Any]) -> int:
    lengths = [len(column) for column in columns.values()]
    for name, length in zip(columns, lengths, strict=True):
        if length != lengths[0]:
            raise ValueError(f"the column '{name}' has {length} rows, and '{[*columns][0]}' has {lengths[0]}")
    return lengths[0] if lengths else 0


def of_columns(columns: dict[str, Any]) -> Rows:
    kept = {name: column if _is_array(column) else [*column] for name, column in columns.items()}
    rows = Rows(length_of(kept), kept, lambda position, _: {name: stored(kept[name][position]) for name in kept})
    listed = rows.listed()
    return rows if listed is None else of_list(listed, rows.names)


def as_batch(rows: list[Row], names: Any) -> dict[str, list[Any]]:
    return {name: [row[name] for row in rows] for name in names}
