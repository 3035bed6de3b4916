"""What NumPy does about overflow and division by 0. It goes on, unless it is told to raise."""

from typing import Any

import _native

from ._checks import check_choice

_DEFAULTS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}


def seterr(all: str | None = None, **modes: str | None) -> dict[str, Any]:
    for name, mode in ({"all": all} | modes).items():
        if name not in ("all", *_DEFAULTS) or mode in ("call", "log", "raise"):
            _native.give_up("making NumPy raise for the errors of floats is not modelled")
        check_choice(mode, "the treatment", (None, "ignore", "print", "warn"))
    return {**_DEFAULTS}


class errstate:
    _is_frozen = True

    def __init__(self, **modes: str | None) -> None:
        seterr(**modes)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: Any) -> None:
        pass

    def __call__(self, function: Any) -> Any:
        return function
