"""Programs that show values with `see`, which must be the same for us as in a real run."""

import contextlib
import json
import logging
import os
import runpy
import sys
import textwrap
import warnings
from unittest import mock

from tools.checker import run

RECORDER = "see = lambda *values: SEEN.append(repr(values))\n"
COMPARER = """\
def see(*values):
    expected = SEEN.pop(0)
    assert repr(values) == expected, f"{values!r} in place of {expected}"
"""
ATTEMPT = """\
def attempt(action):
    try:
        result = action()
    except Exception as error:
        result = type(error).__name__
    see(result)
"""


def paragraphs(text):
    return [textwrap.dedent(part).strip() for part in text.split("\n\n")]


def real_run(path, program):
    """What it shows, and the class of its exception or None."""
    path.write_text(RECORDER + ATTEMPT + program)
    seen = []
    with (
        contextlib.chdir(path.parent),
        warnings.catch_warnings(action="ignore"),
        mock.patch.dict(os.environ, HYDRA_FULL_ERROR="1"),
        mock.patch.object(sys, "argv", [path.name]),
        mock.patch.object(sys, "path", [str(path.parent), *sys.path]),
        mock.patch.object(logging.root, "handlers", []),
    ):
        try:
            runpy.run_path(str(path), {"SEEN": seen}, "__main__")
        except (Exception, SystemExit) as error:
            return seen, type(error).__name__
    return seen, None


def assert_agree(header, programs, folder):
    """Each must be proved, or else break with the class of its real exception."""
    errors = []
    for number, program in enumerate(programs):
        path = folder / f"p{number}.py"
        seen, error = real_run(path, f"{header}{program}\n")
        command = f"import os, sys\nos.environ['HYDRA_FULL_ERROR'] = '1'\nsys.argv = ['{path.name}']\n"
        path.write_text(f"{command}SEEN = {seen!r}\n{COMPARER}{ATTEMPT}{header}{program}\nassert not SEEN\n")
        errors.append(error)
    done = run("check", "--format=json", *[f"p{number}.py" for number in range(len(programs))], cwd=folder)
    found = []
    for program, error, result in zip(programs, errors, json.loads(done.stdout)["files"], strict=True):
        messages = [diagnostic["message"] for diagnostic in result["diagnostics"]]
        if result["verdict"] != ("breaks" if error else "proved") or (error and not messages[0].startswith(error)):
            found.append(f"{program}\n  really: {error}\n  we say: {messages}")
    assert not found, "\n\n".join(found)
