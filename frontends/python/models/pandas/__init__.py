"""pandas, as far as the rows, the columns and the types of its tables. The cells of a small one are followed too."""

from typing import Any

import _native

from ._casts import as_numbers
from ._columns import array_of, is_missing, missing_flags
from ._frame import DataFrame  # noqa: F401
from ._index import Index, RangeIndex, column_and_length, is_scalar  # noqa: F401
from ._labelled import Labelled
from ._releases import RELEASE
from ._series import Series

__version__ = RELEASE.version

# These are read only when a program asks for one.
_LATE = {
    "_combining": ("concat", "get_dummies", "merge"),
    "_dates": ("DatetimeIndex", "Timestamp", "date_range", "to_datetime"),
    "_reading": ("read_csv", "read_pickle", "read_table"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LATE.items():
        if name in names:
            return getattr(_native.import_module(f"pandas.{module}"), name)
    if name in ("errors", "offsets", "tseries"):
        return _native.import_module("pandas.tseries.offsets" if name == "offsets" else f"pandas.{name}")
    return _native.unmodelled(f"pandas.{name}")


class _Options:
    """Those that are set are taken to concern only how tables are shown."""

    _unmodelled = " "

    def __getattr__(self, name: str) -> Any:
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        set_option(name, value)


options = _Options()


def set_option(name: str, value: Any) -> None:
    if name.rpartition(".")[2] in ("copy_on_write", "infer_string", "use_inf_as_na"):
        _native.give_up(f"the option {name} of pandas is not modelled")


def isna(obj: Any) -> Any:
    if isinstance(obj, Labelled):
        return obj.isna()
    if _native.is_float(obj):
        return obj != obj
    if is_scalar(obj):
        return is_missing(obj)
    column, length = column_and_length(obj)
    return array_of(missing_flags(column, length), length)


def notna(obj: Any) -> Any:
    missing = isna(obj)
    return not missing if isinstance(missing, bool) else ~missing


isnull, notnull = isna, notna


def to_numeric(arg: Any, errors: str = "raise") -> Any:
    column, length = column_and_length(arg)
    result = as_numbers(column, errors == "coerce")
    return arg._holding(result) if isinstance(arg, (Series, Index)) else array_of(result, length)


def unique(values: Any) -> Any:
    return Series(values).unique()


def factorize(values: Any, sort: bool = False) -> Any:
    codes, uniques = Series(values).factorize(sort)
    return codes, uniques if isinstance(values, (Series, Index)) else uniques.values


class Categorical:
    def __init__(self, values: Any) -> None:
        own = Series(values).astype("category").cat
        self.categories, self.codes = own.categories, own.codes.values
