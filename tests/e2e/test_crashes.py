"""Programs whose end does not depend on any size, against a real run: what is certain is said, and nothing else."""

import contextlib
import io
import sys
import traceback

import pytest

from checker import report

PRELUDE = "import os, sys, torch\nimport torch.nn.functional as F\nfrom torch import nn\n"
CLASH = "torch.zeros(2) + torch.zeros(3)"


def failing_lines(path):
    """Runs it here. The file's lines in the traceback, or None if the exit status would be 0."""
    modules, folders = set(sys.modules), list(sys.path)
    sys.path.insert(0, str(path.parent))
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(path.read_text(), path, "exec", dont_inherit=True), {"__name__": "__main__"})
    except BaseException as error:
        if not isinstance(error, SystemExit) or not (
            error.code is None or (isinstance(error.code, int) and error.code % 256 == 0)
        ):
            return [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    finally:
        sys.path[:] = folders
        for name in set(sys.modules) - modules:
            if str(path.parent) in repr(getattr(sys.modules[name], "__spec__", "")):
                del sys.modules[name]
    return None


@pytest.fixture
def checked(tmp_path):
    def check(body, files=None, *options):
        for name, text in {**(files or {}), "main.py": PRELUDE + body + "\n"}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return report("check", tmp_path / "main.py", {}, *options)

    return check


@pytest.fixture
def agrees(checked, tmp_path):
    """Requires the real run's verdict, and each of its lines in the script. Gives the verdict."""

    def compare(body, files=None):
        result, lines = checked(body, files), failing_lines(tmp_path / "main.py")
        assert result["verdict"] == ("proved" if lines is None else "breaks"), result["diagnostics"]
        errors = [found for found in result["diagnostics"] if found["severity"] == "error"]
        places = [place for error in errors for place in (error["location"], *error.get("stack", []))]
        assert {place["line"] for place in places if place["path"].endswith("main.py")} == set(lines or ())
        return result["verdict"]

    return compare


@pytest.mark.parametrize(
    "body",
    [
        "def f(x: Tensor): pass",
        "def f(*rest: int, key: int = 1, **more: Options): pass",
        "def f() -> dict[str, list[Batch]]: pass",
        "size: Size = 1",
        "class Node:\n    def next(self) -> Node: pass",
        "class A:\n    size: Optional[int] = None",
        "def outer():\n    def inner(x: Missing): pass\nouter()",
        "def f(x: 'Node' | None): pass",
        "def f(x: torch.Tensor[3, 4]): pass",
        "def f(x: nn.ModuleList[nn.Linear]): pass",
        "from typing import Optional\ndef f(x: Optional[int, str]): pass",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from torch import Tensor\ndef f(x: Tensor): pass",
        "size = 1\ndef f():\n    size: int\n    return size\nf()",
    ],
)
def test_an_annotation_that_raises_is_an_error(agrees, body):
    assert agrees(body) == "breaks"


@pytest.mark.parametrize(
    "body",
    [
        "def f(x: 'Missing') -> 'list[Missing]':\n    y: Missing = 1\n    return y\nf(1)",
        "def f[T, *Ts](x: T, *rest: *Ts) -> list[T]: pass\nclass A[K: int]:\n    def get(self) -> K | None: pass",
        "import pathlib, typing\ndef f(a: pathlib.Path | None, b: typing.IO[str], c: list[int] | nn.Module): pass",
        "from typing import *\ndef f(a: Callable[[int], str], b: Tuple[int, ...], c: Literal[b'x', -1] | 'A'): pass",
        "import argparse\nfrom typing import Annotated\nsize: Annotated[int, argparse.Namespace(low=1)] = 1",
        "class A:\n    Size = int\n    def f(self, size: Size, kind: torch.distributions.Normal): pass",
        "from typing import Generic, TypeVar\nT = TypeVar('T')\nclass A(Generic[T]): pass\nx: A[int] = A()",
        "x: torch.utils.data.DataLoader[int] | torch.LongTensor | None = None",
    ],
)
def test_an_ordinary_annotation_costs_nothing(agrees, body):
    assert agrees(body) == "proved"


def test_deferred_annotations_are_not_evaluated(agrees):
    module = "from __future__ import annotations\ndef f(x: Missing): pass\nsize: Missing = 1\n"
    assert agrees("import deferred", {"deferred.py": module}) == "proved"
