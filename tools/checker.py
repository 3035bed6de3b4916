"""Runs the built program and reads its JSON."""

import json
import os
import re
import resource
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("SHAPEPROOF", ROOT / "build/bin/shapeproof"))
# No answer may depend on the libraries of the machine, unless a test names them.
os.environ["SHAPEPROOF_ENVIRONMENT"] = "none"
os.environ.setdefault("SHAPEPROOF_CACHE", str(ROOT / "build/cache"))

Ranges = Mapping[str, tuple[int, int]]


def run(*args: str | Path, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([BINARY, *args], capture_output=True, text=True, cwd=cwd, timeout=120, check=False)


def run_capped(*args: str | Path, mebibytes: int = 1024) -> subprocess.CompletedProcess[str]:
    """With little memory and 30 s of CPU time, unless a sanitizer needs more."""

    def cap() -> None:
        if "SHAPEPROOF_SANITIZER" not in os.environ:
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))
            resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    return subprocess.run([BINARY, *args], capture_output=True, text=True, preexec_fn=cap, timeout=120, check=False)


def report(command: str, path: Path, ranges: Ranges | None = None, *options: str) -> Any:
    flags = [f"--dim={name}={lo}..{hi}" for name, (lo, hi) in (ranges or {}).items()]
    done = run(command, path, "--format", "json", *flags, *options)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"shapeproof {command} ended with status {done.returncode}: {done.stderr.strip()}")
    result = json.loads(done.stdout)
    return result["files"][0] if command == "check" else result


def evaluate(formula: str | int, sizes: Mapping[str, int]) -> int:
    """The value of a formula that the program printed."""
    names = {re.sub(r"\W", "_", name): size for name, size in sizes.items()}
    return int(eval(str(formula), {"__builtins__": {"min": min, "max": max, "abs": abs}}, names))
