"""Plain release numbers, with which code asks for PyTorch's version."""

from typing import Any

import _native


class Version:
    _is_frozen = True

    def __init__(self, text: Any) -> None:
        parts = text.split(".")
        if not all([part.isdigit() for part in parts]):
            _native.give_up(f"the version {text} is not modelled")
        self.base_version, self.release = text, tuple([int(part) for part in parts])
        self.major, self.minor, self.micro = (*self.release, 0, 0)[:3]

    def _beyond(self, other: Any) -> Any:
        """Positive if this is the later one."""
        size = max(len(self.release), len(other.release))
        mine, theirs = [(*version.release, *[0] * size)[:size] for version in (self, other)]
        return (mine > theirs) - (mine < theirs)

    def __eq__(self, other: Any) -> Any:
        return isinstance(other, Version) and self._beyond(other) == 0

    def __lt__(self, other: Any) -> Any:
        return self._beyond(other) < 0

    def __le__(self, other: Any) -> Any:
        return self._beyond(other) <= 0


parse = Version
