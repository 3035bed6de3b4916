"""Rewrites what the docs quote from the program: the operator table, and the output in `console` blocks.

A `text` block that opens with `# NAME.onnx` is a graph in ONNX's text syntax, which later commands can name.
A `python` or `yaml` block that opens with `# NAME.py` or `# NAME.yaml` is a file of that name.
"""

import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import onnx

from tools.checker import BINARY, ROOT, run

BLOCK = re.compile(r"```(text|console|python|yaml)\n(.*?)```", re.DOTALL)
GRAPH_NAME = re.compile(r"# (\S+\.onnx)\n")
FILE_NAME = re.compile(r"# (\S+\.(?:py|yaml))\n")
COMMAND = re.compile(r"\$ (?:shapeproof|\./dev run) (.*?)(?: \| (head|tail) -(\d+))?$", re.MULTILINE)
HEADER = '<ir_version: 10, opset_import: ["": 21, "acme": 1]>'


def refreshed(page: str, folder: Path) -> str:
    def refresh(block: re.Match[str]) -> str:
        kind, body = block.groups()
        if name := GRAPH_NAME.match(body):
            onnx.save(onnx.parser.parse_model(HEADER + body), folder / name[1])
        if name := FILE_NAME.match(body):
            (folder / name[1]).parent.mkdir(exist_ok=True)
            (folder / name[1]).write_text(body)
        if kind != "console" or not (command := COMMAND.match(body)):
            return block[0]
        done = run(*shlex.split(command[1]), cwd=folder)
        lines = (done.stdout + done.stderr).splitlines(keepends=True)
        if command[2]:
            lines = lines[: int(command[3])] if command[2] == "head" else lines[-int(command[3]) :]
        return f"```console\n{command[0]}\n{''.join(lines)}```"

    return BLOCK.sub(refresh, page)


def current_pages() -> dict[Path, str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "examples", folder / "examples")
        pages = {path: refreshed(path.read_text(), folder) for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]}
    pages[ROOT / "docs/operators.md"] = subprocess.check_output(BINARY.with_name("operator_table"), text=True)
    return pages


if __name__ == "__main__":
    for path, text in current_pages().items():
        path.write_text(text)
