"""Dependencies between the folders of C++ point one way."""

import os
import re
from pathlib import Path

from tools.checker import ROOT

# A file may include from its own line and from those below. A name is a folder, without its subfolders, or one file
# that stands apart from its folder. include/shapeproof/X counts as X, so `frontends` is the headers of files/.
LAYERS = """
analyzer/cli
analyzer/lsp
analyzer/editor
analyzer/commands
analyzer/init
analyzer/base
analyzer/confirm
analyzer/diagnostics
analyzer/verdict
analyzer/inputs
analyzer/report
analyzer/project
analyzer/system

frontends/triton  frontends/triton.h
frontends/pipelines
frontends/python/script
frontends/python/native
frontends/python/memory
frontends/pipeline.h
frontends/python/eval
frontends/python/flow
frontends/python/autograd
frontends/python/imports
frontends/python/context
frontends/python/heap
frontends/torch_build/readers
frontends/torch_build  frontends/torch_build.h
frontends/python/embed
frontends/python/syntax
frontends/onnx/tabulate
frontends/onnx  frontends/fed_graph.h  frontends/onnx.h
frontends/data/audio
frontends/data/images
frontends/data  frontends/data.h  frontends/images.h  frontends/listing.h  frontends/samples.h
frontends/config  frontends/config.h  frontends/loader.h  frontends/omegaconf.h  frontends/rewrite.h
frontends/launch  frontends/launch.h
frontends/files  frontends

ir/aten/operators.cpp
ir/aten/rules
ir/aten/history
ir/aten
ir/rules.cpp
ir/onnx
ir/tensors
ir
solver

runner/aten
runner/onnx
runner
"""
PUBLIC = Path("include/shapeproof")
NOT_THE_PRODUCT = {"build", "dist", "editors", "tests", "tools"}


def sources(root):
    folders = [path for path in root.glob("[!.]*/") if path.name not in NOT_THE_PRODUCT]
    files = [file for folder in folders for file in folder.rglob("*") if file.suffix in (".cpp", ".h")]
    return sorted(file.relative_to(root) for file in files)


def includes(root, file):
    """Each line number, what is written there, and the file that this names, if any. The build makes the .inc files."""
    for number, line in enumerate((root / file).read_text().splitlines(), 1):
        if (match := re.match(r'\s*#\s*include\s*"(.+?)"', line)) and not match[1].endswith(".inc"):
            places = (Path(os.path.normpath(Path(folder, match[1]))) for folder in (file.parent, "include", "."))
            yield number, match[1], next((place for place in places if (root / place).is_file()), None)


def violations(root, layers):
    depth = {name: number for number, line in enumerate(layers.splitlines()) for name in line.split()}

    def layer_of(file):
        path = file.relative_to(PUBLIC) if file.is_relative_to(PUBLIC) else file
        return str(path if str(path) in depth else path.parent)

    files = sources(root)
    for name in sorted(depth.keys() - set(map(layer_of, files))):
        yield f"{name} is in LAYERS, but has no C++"
    for file in files:
        if (own := layer_of(file)) not in depth:
            yield f"{file}: its folder, {own}, is not in LAYERS"
            continue
        for number, written, found in includes(root, file):
            where = f'{file}:{number}: includes "{written}"'
            if found not in files:
                yield f"{where}, which is none of the product's sources"
            elif (used := layer_of(found)) in depth and depth[used] < depth[own]:
                yield f"{where}, but {own} may use only what is below it in LAYERS, and {used} is above"


def test_includes_point_downwards():
    found = list(violations(ROOT, LAYERS))
    assert not found, "\n".join(found)


def test_each_kind_of_violation_is_caught(tmp_path):
    files = {
        "include/shapeproof/high/api.h": '#include "shapeproof/low/api.h"',
        "include/shapeproof/low/api.h": "#include <vector>",
        "high/own.h": '#include "../low/table.h"\n#include "made.inc"',
        "low/table.h": "",
        "low/table.cpp": '#include "../high/own.h"',
        "low/wrong.cpp": '#include "shapeproof/high/api.h"\n#include "../high/own.h"\n#include "absent.h"',
        "low/new/file.cpp": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    upwards = "but low may use only what is below it in LAYERS, and high is above"
    assert list(violations(tmp_path, "low/table.cpp\nhigh\nlow\ngone")) == [
        "gone is in LAYERS, but has no C++",
        "low/new/file.cpp: its folder, low/new, is not in LAYERS",
        f'low/wrong.cpp:1: includes "shapeproof/high/api.h", {upwards}',
        f'low/wrong.cpp:2: includes "../high/own.h", {upwards}',
        """low/wrong.cpp:3: includes "absent.h", which is none of the product's sources""",
    ]
