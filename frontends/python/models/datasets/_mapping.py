"""`map`. Over many rows, the function runs again for each row that is asked for, so that each has sizes of its own."""

from collections.abc import Callable
from typing import Any

import _native

from ._rows import Row, Rows, as_batch, length_of, of_list, stored

_MOST_ROWS = 1 << 40
_made_anew = [0]


class Mapping:
    _is_frozen = True

    def __init__(self, call: Callable[[Row, Any], Any], names: Any, removed: list[str]) -> None:
        self.call, self.names, self.removed = call, names, removed

    def _merged(self, given: Row, position: Any) -> Row:
        result = self.call(given, position)
        if result is None:
            result = {}
        elif not hasattr(result, "keys"):
            raise TypeError(f"the function of map() must give a dict or None, and gives a {type(result).__name__}")
        new = {name: result[name] for name in result.keys()}  # noqa: SIM118
        # It may have changed its argument, and given that back.
        return {name: given[name] for name in given if name not in self.removed} | {
            name: new[name] for name in new if result is not given or name not in self.removed
        }

    def of_row(self, row: Row, position: int) -> Row:
        return {name: stored(cell) for name, cell in self._merged(row, position).items()}

    def of_batch(self, rows: list[Row], positions: list[int]) -> dict[str, Any]:
        columns = self._merged(as_batch(rows, self.names), positions)
        length_of(columns)
        return columns


def _outline(value: Any) -> Any:
    """The bounds on the lengths of its lists."""
    if _native.is_a(value, dict):
        return [(name, _outline(value[name])) for name in value]
    return _native.range_of(len(value)) if _native.is_a(value, list) else None


def _as_when_mapped(first: Row, later: Row) -> Row:
    may_differ = _native.forms_vary([first]) or _native.forms_vary([later])
    if [*first] != [*later] or (may_differ and _outline(first) != _outline(later)):
        _native.give_up("the function of map() gives another kind of row than it did at first")
    return later


def _of_few(mapping: Mapping, rows: list[Row], batch_size: int | None) -> Rows:
    if batch_size is None:
        mapped = [mapping.of_row(row, position) for position, row in enumerate(rows)]
        return of_list(mapped, [*mapped[0]] if mapped else mapping.names)
    mapped, names = [], mapping.names
    for start in range(0, len(rows), batch_size):
        part = rows[start : start + batch_size]
        columns = mapping.of_batch(part, [*range(start, start + len(part))])
        names = [*columns]
        mapped += [{name: columns[name][at] for name in names} for at in range(length_of(columns))]
    return of_list(mapped, names)


def new_length(what: str, least: int, most: int) -> int:
    """Of a dataset whose rows the data has chosen."""
    _made_anew[0] += 1
    return _native.size_of_data(f"{what}{_made_anew[0]}.rows", least, most)


def mapped(mapping: Mapping, rows: Rows, batch_size: int | None) -> Rows:
    listed = rows.listed()
    if listed is not None:
        return _of_few(mapping, listed, batch_size)
    anywhere = _native.random_int(0, rows.length - 1)
    if batch_size is None:
        first = mapping.of_row(rows.at(anywhere), anywhere)
        return Rows(
            rows.length, first, lambda at, is_rough: _as_when_mapped(first, mapping.of_row(rows.at(at, is_rough), at))
        )

    def batch_at(position: int, is_rough: bool) -> dict[str, Any]:
        """A second row stands for all the others."""
        others = [rows.any_row(True)] if batch_size > 1 else []
        return mapping.of_batch([rows.at(position, is_rough), *others], [position] * (1 + len(others)))

    columns = batch_at(anywhere, False)
    if _native.holds(length_of(columns) == min(batch_size, 2)):
        first = {name: stored(columns[name][0]) for name in columns}

        def own_row(position: int, is_rough: bool) -> Row:
            return _as_when_mapped(
                first, {name: stored(cells[0]) for name, cells in batch_at(position, is_rough).items()}
            )

        return Rows(rows.length, columns, own_row)

    def regrouped_row(position: int, is_rough: bool) -> Row:
        made = batch_at(_native.any_int(0, rows.length - 1), True)
        _native.assume_of_sample(length_of(made) > 0, "the data gives map() a row")
        at = _native.any_int(0, length_of(made) - 1)
        return {name: stored(cells[at]) for name, cells in made.items()}

    return Rows(new_length("mapped", 1, _MOST_ROWS), columns, regrouped_row)
