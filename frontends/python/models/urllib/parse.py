from collections import namedtuple
from typing import Any

import _native

SplitResult = namedtuple("SplitResult", "scheme netloc path query fragment")


def urlsplit(url: Any) -> Any:
    """Only for a plain path, as when a model's name is tested for being a URL."""
    if any([mark in url for mark in (":", "//", "?", "#", " ", "\t", "\r", "\n")]):
        return _native.unmodelled("splitting a URL")
    return SplitResult("", "", url, "", "")
