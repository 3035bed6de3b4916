"""Timing and weighing processes."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("SHAPEPROOF", ROOT / "build/bin/shapeproof"))

type Command = Sequence[str | Path]


def check(*arguments: str | Path) -> Command:
    return [BINARY, "check", *arguments]


def reports(command: Command) -> list[Any]:
    output = subprocess.run([*command, "--format=json"], stdout=subprocess.PIPE, check=False).stdout
    return list(json.loads(output)["files"])


def answered(command: Command, verdicts: Sequence[str] = ("proved",)) -> Command:
    """The same command, once it is seen to give an answer, since giving up would be quick."""
    found = {report["verdict"] for report in reports(command)}
    assert found, command
    assert found <= set(verdicts), (command, found)
    return command


def process(command: Command) -> Callable[[], object]:
    return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=False)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def side_by_side(rounds: int, *actions: Callable[[], object]) -> list[float]:
    """The median time of each. They take turns, so that a slow spell of the machine falls on all of them."""
    times = [[seconds(action) for action in actions] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def memory_mb(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith(field + ":")), default=0)


def peak_mb(command: Command) -> float:
    """Resident memory at its peak. Not from `wait4`, whose figure starts at the size of the Python that forked."""
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            peak = max(peak, memory_mb(child.pid, "VmHWM"))
    return peak


def with_cpu_time(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and on all cores together, with those of child processes."""
    before = os.times()
    wall = seconds(action)
    return wall, sum(os.times()[:4]) - sum(before[:4])


def duration(time_s: float) -> str:
    return f"{time_s * 1000:.0f} ms" if time_s < 1 else f"{time_s:.2f} s"
