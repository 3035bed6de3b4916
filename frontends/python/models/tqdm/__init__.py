"""A progress bar hands on what it is given. It does not count, so that a loop with one can come to rest."""

from contextlib import nullcontext
from typing import Any

import _native

_OPTIONS = (
    " leave file ncols mininterval maxinterval miniters ascii disable unit unit_scale dynamic_ncols smoothing"
    " bar_format initial position postfix unit_divisor write_bytes lock_args nrows colour delay gui display options "
)


class TqdmKeyError(KeyError):
    pass


class TqdmExperimentalWarning(FutureWarning):
    pass


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass


def _length_of(iterable: Any) -> Any:
    return len(iterable) if _native.defines(type(iterable), "__len__") else None


class _Derived:
    """An attribute that is worked out when it is read, unless the program has set it."""

    _is_frozen = True

    def __init__(self, compute: Any) -> None:
        self._compute = compute

    def __get__(self, bar: Any, owner: Any) -> Any:
        return self if bar is None else self._compute(bar)


class tqdm:
    _is_frozen = True
    n = last_print_n = _Derived(lambda bar: _native.any_int(0, 2**47))
    total = _Derived(lambda bar: _length_of(bar.iterable))
    start_t = last_print_t = _Derived(lambda bar: _native.any_float())
    format_dict = _Derived(
        lambda bar: {"n": bar.n, "total": bar.total, "elapsed": bar.start_t, "rate": _native.unmodelled("a bar's rate")}
    )

    def __init__(self, iterable: Any = None, desc: Any = None, total: Any = None, *args: Any, **options: Any) -> None:
        self.iterable, self.desc, self.disable = iterable, desc, options.get("disable", False)
        if not _native.is_a(total, type(None)):
            self.total = total
        for name in options:
            if f" {name} " not in _OPTIONS and not self.disable:
                raise TqdmKeyError(f"tqdm takes no argument {name}")

    def __iter__(self) -> Any:
        return _native.call_for_user(iter, self.iterable)

    def __len__(self) -> Any:
        length = _length_of(self.iterable)
        if length is None and _native.defines(type(self.iterable), "__next__"):
            _native.give_up("the length of a progress bar over an iterator is not modelled")
        if length is None and self.total is None:
            raise TypeError("this progress bar has no total, and so no length")
        return self.total if length is None else length

    def __bool__(self) -> Any:
        if self.total is None and self.iterable is None:
            raise TypeError("a progress bar without an iterable or a total is neither true nor false")
        return bool(self.iterable) if self.total is None else self.total > 0

    def __reversed__(self) -> Any:
        return reversed(self.iterable)

    def __enter__(self) -> Any:
        return self

    def reset(self, total: Any = None) -> None:
        if not _native.is_a(total, type(None)):
            self.total = total

    __exit__ = clear = close = display = refresh = unpause = update = _ignore
    set_description = set_description_str = set_postfix = set_postfix_str = _ignore
    get_lock = pandas = set_lock = write = staticmethod(_ignore)
    external_write_mode = staticmethod(lambda *args, **options: nullcontext())
    format_interval = format_meter = staticmethod(lambda *args, **options: _native.unknown_text("the text of a bar"))


def trange(*bounds: int, **options: Any) -> tqdm:
    return tqdm(_native.call_for_user(range, *bounds), **options)


tqdm_notebook = tqdm_asyncio = tqdm_rich = tqdm
asyncio = auto = autonotebook = notebook = rich = std = _native.import_module(__name__)
