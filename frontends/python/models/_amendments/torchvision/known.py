"""What the datasets that are known by name share. They are neither looked for nor downloaded."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import _filesystem
import _native

_LOOKING = ("_check_exists", "_check_integrity", "_download", "download", "parse_archives")


class _GoesToFiles(BaseException):
    """Ends the real constructor, once that has checked and stored its arguments."""


def _look(self: Any) -> bool:
    if _native.own_attribute(self, "_nn_is_opening", False):
        raise _GoesToFiles
    return True


def take_as_there(dataset: Any, name: str) -> None:
    _native.assuming(f"{name} is there when the job runs, or can be downloaded")
    _filesystem.expect_folder(dataset.root)


def real_class(dataset: Any, classes: list[Any], sources: str) -> Any:
    """The first of the classes whose data it has. `sources` names the attributes that say where that comes from."""
    for cls in classes:
        names = [name for name in sources.split() if hasattr(cls, name)]
        if isinstance(dataset, cls) and all([getattr(dataset, name) == getattr(cls, name) for name in names]):
            return cls
    return _native.give_up(f"the data of {type(dataset).__name__} is not known")


def fill_instead(cls: Any, fill: Callable[..., None]) -> None:
    """Has `fill` set the attributes that come from files. It gets the constructor's keywords too."""
    construct = cls.__init__

    @wraps(construct)
    def __init__(self: Any, *args: Any, **options: Any) -> None:
        _native.store(self, "_nn_is_opening", True)
        try:
            _native.call_for_user(construct, self, *args, **options)
            return
        except _GoesToFiles:
            pass
        finally:
            _native.delete_own(self, "_nn_is_opening")
        fill(self, options)
        take_as_there(self, type(self).__name__)

    cls.__init__ = __init__
    for name in _LOOKING:
        if _native.has_own(cls, name):
            setattr(cls, name, _look)


def unnamed_classes(count: int) -> list[Any]:
    return [_native.unknown_text(_native.unknown_value("the name of a class of the dataset is not known"))] * count


class Numbering:
    """A `class_to_idx` whose names are not known."""

    _is_frozen = True
    _stands_for = dict

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def _unknown(self, *args: Any) -> Any:
        return _native.give_up("the names of the dataset's classes are not known")

    __contains__ = __delitem__ = __eq__ = __getitem__ = __iter__ = __or__ = __setitem__ = _unknown
