"""What a program can use while only its main thread runs. A thread that it starts is not followed."""

import _thread

import _native

Lock, RLock, local, get_ident = _thread.LockType, _thread.RLock, _thread._local, _thread.get_ident


class _MainThread:
    _is_frozen = True
    name, daemon, ident = "MainThread", False, get_ident()


_MAIN = _MainThread()


def main_thread() -> _MainThread:
    return _MAIN


current_thread = main_thread


class Event:
    def __init__(self) -> None:
        self._is_set = False

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True

    def clear(self) -> None:
        self._is_set = False

    def wait(self, timeout: float | None = None) -> bool:
        if not self._is_set and timeout is None:
            _native.give_up("waiting for an event is not modelled")
        return self._is_set
