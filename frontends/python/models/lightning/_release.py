"""What differs between Lightning's releases. The models follow 2.6."""

from typing import NoReturn

import _native

VERSION = _native.installed_version("lightning") or _native.installed_version("pytorch_lightning")
SERIES = None if VERSION is None else tuple([int(part) for part in VERSION.split(".")[:2]])


def require_second_series() -> None:
    if SERIES is not None and SERIES[0] != 2:
        _native.give_up(f"Lightning {VERSION} is not modelled; release 2 is")


def refuse_removed(what: str, error: type[Exception]) -> NoReturn:
    """For what Lightning 1 had. It is an error only where a later one is installed."""
    if SERIES is None or SERIES[0] < 2:
        _native.give_up(f"{what} belongs to Lightning 1, which is not modelled")
    raise error(f"{what} belongs to Lightning 1, and {VERSION} is installed")
