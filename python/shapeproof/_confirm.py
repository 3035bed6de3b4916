"""The child process of `--confirm-with`: reads a request on stdin, runs the pipeline, and answers on stdout.

It is started with `python -c`, and the request brings the rest of this package, so nothing has to be installed.
"""

import ast
import json
import linecache
import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any


def _statement_around(path: str, line: int) -> tuple[int, int]:
    """Python and the checker may name different lines of a statement that has several."""
    try:
        nodes = list(ast.walk(ast.parse("".join(linecache.getlines(path)))))
    except SyntaxError:
        nodes = []
    simple = [node for node in nodes if isinstance(node, (ast.stmt, ast.expr)) and not hasattr(node, "body")]
    spans = [(node.lineno, node.end_lineno or node.lineno) for node in simple]
    around = [(first, last) for first, last in spans if first <= line <= last]
    return max(around, key=lambda span: span[1] - span[0], default=(line, line))


def _outcome(request: dict[str, Any], folder: Path) -> dict[str, Any]:
    try:
        import torch
    except ImportError as error:
        return {"status": "unavailable", "message": f"{sys.executable} cannot import torch: {error}"}
    import shapeproof

    script, place = Path(request["script"]), request["place"]
    if "text" in request:
        place = str(folder / "build.py") if place == str(script) else place
        sys.path.insert(0, str(script.parent))
        script = folder / "build.py"
        script.write_text(request["text"], encoding="utf-8")
    sys.argv = [str(script)]
    outcome: dict[str, Any] = {"status": "passed"}
    try:
        shapeproof.run(script, request["config"], request["dims"])
    except BaseException as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if os.path.isfile(frame.filename)]
        first, last = _statement_around(place, request["line"])
        here = [frame for frame in frames if os.path.realpath(frame.filename) == os.path.realpath(place)]
        if not isinstance(error, SystemExit) or error.code:
            outcome = {
                "status": "failed",
                "message": f"{type(error).__name__}: {error}",
                "is_there": any(first <= (frame.lineno or 0) <= last for frame in here),
                "place": f"{frames[-1].filename}:{frames[-1].lineno}",
            }
    return outcome | {"device": "cuda" if torch.cuda.is_initialized() else "cpu", "torch": str(torch.__version__)}  # type: ignore[no-untyped-call]


def _main() -> None:
    request = json.load(sys.stdin)
    # Whatever the user's code prints must not mix with the answer.
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "shapeproof")
        package.mkdir()
        for name, text in request["package"].items():
            (package / name).write_text(text, encoding="utf-8")
        sys.path[:0] = [folder, *request["python_path"]]
        json.dump(_outcome(request, Path(folder)), answer)
    answer.close()


if __name__ == "__main__":
    _main()
