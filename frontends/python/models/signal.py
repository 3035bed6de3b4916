"""No signal arrives, so a handler is never run."""

from typing import Any

import _native

SIG_DFL, SIG_IGN = 0, 1
SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGUSR1, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM = 1, 2, 3, 9, 10, 12, 13, 14, 15


def getsignal(number: int, /) -> Any:
    return _native.unmodelled("the handler of a signal")


def signal(number: int, handler: object, /) -> Any:
    if number == SIGKILL:
        raise OSError(22, "Invalid argument")
    return getsignal(number)
