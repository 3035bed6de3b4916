"""Runs work that may crash, hang or eat memory in a forked child."""

import multiprocessing
import os
import resource
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import Connection
from pathlib import Path

CPU_SECONDS_AN_ITEM = 5
EXTRA_MEMORY = 1 << 30


class Death(Enum):
    CRASHED = auto()
    TOO_SLOW = auto()


def serve[T](work: Callable[[T], object], items: Sequence[T], results: Connection) -> None:
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + EXTRA_MEMORY,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # LAPACK and glibc print their complaints.
    with Path(os.devnull).open("w") as null:
        os.dup2(null.fileno(), 1)
        os.dup2(null.fileno(), 2)
    for item in items:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_AN_ITEM)
        try:
            results.send(work(item))
        except Exception as error:
            results.send(RuntimeError(f"{error!r} while working on {item}"))


def map_in_children[T, R](work: Callable[[T], R], items: Sequence[T]) -> Iterator[R | Death]:
    """One child serves until it dies. Only a child's first item is blamed, since an earlier one may spoil the heap."""
    context = multiprocessing.get_context("fork")
    done = 0
    while done < len(items):
        first = done
        reader, writer = context.Pipe(duplex=False)
        child = context.Process(target=serve, args=(work, items[first:], writer), daemon=True)
        child.start()
        writer.close()
        with reader, suppress(EOFError):
            while True:
                if isinstance(result := reader.recv(), RuntimeError):
                    raise result
                done += 1
                yield result
        child.join()
        too_slow = child.exitcode == -signal.SIGPROF
        if done < len(items) and (too_slow or done == first):
            done += 1
            yield Death.TOO_SLOW if too_slow else Death.CRASHED
