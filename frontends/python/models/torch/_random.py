"""Sources of random numbers. Every draw is checked whatever its seed, so they keep no state."""

from typing import Any

import _native

from ._arguments import check_integers, check_number
from ._devices import device as named_device


class Generator:
    _is_frozen = True
    _schema_type = "Generator"

    def __init__(self, device: Any = "cpu") -> None:
        self.device = named_device(device)

    def manual_seed(self, seed: int, /) -> "Generator":
        check_integers(seed=seed)
        _native.note_seed("torch")
        return self

    def set_state(self, new_state: Any) -> "Generator":
        _native.note_seed("torch")
        return self


default_generator = Generator()
_randint = _native.operator("torch", "randint")


def manual_seed(seed: Any) -> Generator:
    if _native.is_known(seed):
        check_number(int(seed) if isinstance(seed, str) else seed, "the seed")
    return default_generator.set_state(seed)


def randint(*args: Any, **options: Any) -> Any:
    ends = [end for end in args[:2] if _native.is_a(end, int)]
    if ends and not _native.is_constant(ends[-1]):
        _native.expect_enough_data(ends[-1] > sum(ends[:-1]), "the absent data is long enough to draw a sample from")
    return _native.call_for_user(_randint, *args, **options)
