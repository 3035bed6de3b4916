"""No other thread runs, so a call that would wait for one is not followed."""

from typing import NoReturn

import _native


class LockType:
    _is_reentrant = False

    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._depth > 0 and not self._is_reentrant:
            if blocking and timeout < 0:
                _native.give_up("waiting for a lock is not modelled")
            return False
        self._depth += 1
        return True

    def release(self) -> None:
        if self._depth == 0:
            raise RuntimeError("release unlocked lock")
        self._depth -= 1

    def locked(self) -> bool:
        return self._depth > 0

    def __reduce__(self) -> NoReturn:
        raise TypeError("cannot pickle a lock")

    __enter__ = acquire

    def __exit__(self, *details: object) -> None:
        self.release()


class RLock(LockType):
    _is_reentrant = True


class _local:
    pass


allocate_lock = LockType


def get_ident() -> int:
    return 1 << 46
