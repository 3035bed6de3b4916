"""First inputs for each fuzz target, drawn from the examples and the tests. One function a target."""

import ast
import collections
import importlib
import io
import json
import pickle
import pickletools
import random
import re
import struct
import tempfile
import textwrap
import wave
import zipfile
from contextlib import chdir, suppress
from pathlib import Path

import numpy as np
import onnx
from PIL import Image

from tests.support.graphs import parse
from tools.checker import ROOT

EXAMPLES = ROOT / "examples"
PROGRAMS = ROOT / "tests/frontends/python/programs"


def file_of(suite):
    folder, _, name = suite.rpartition("/")
    return ROOT / "tests" / folder / f"test_{name}.py"


def import_suite(suite):
    return importlib.import_module(".".join(file_of(suite).relative_to(ROOT).with_suffix("").parts))


def strings_in(*suites):
    """The literals of some test files, which are mostly inputs of one format."""
    trees = [ast.parse(file_of(suite).read_text()) for suite in suites]
    values = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return sorted({value for value in values if isinstance(value, str) and len(value) > 4})


def encoded(content):
    return content if isinstance(content, bytes) else content.encode(errors="replace")


def bundle(files):
    """As `Bundle` in readers.cpp takes it apart."""
    return b"".join(b"\x1c\x1c%s\n%s" % (encoded(str(name)), encoded(content)) for name, content in files.items())


def with_typed_data(model):
    """The mutator edits the typed fields, and not raw bytes."""
    for tensor in model.graph.initializer:
        if tensor.data_type in (onnx.TensorProto.INT64, onnx.TensorProto.FLOAT) and len(tensor.raw_data) < 256:
            values = onnx.numpy_helper.to_array(tensor)
            tensor.CopyFrom(onnx.helper.make_tensor(tensor.name, tensor.data_type, values.shape, values.flatten()))
    return model.SerializeToString()


def backend_models():
    """One for each operator and set of attributes, with integer arguments made constants."""
    seen = collections.Counter()
    for path in sorted(Path(onnx.__file__).parent.glob("backend/test/data/node/*/model.onnx")):
        model = onnx.load(path)
        first = model.graph.node[0]
        kind = (first.op_type, *sorted(attribute.name for attribute in first.attribute))
        seen[kind] += 1
        if seen[kind] > 1 or "expanded" in path.parent.name:
            continue
        for index, value in enumerate(model.graph.input):
            if index > 0 and value.type.tensor_type.elem_type == onnx.TensorProto.INT64:
                model.graph.initializer.append(onnx.load_tensor(path.parent / f"test_data_set_0/input_{index}.pb"))
                model.graph.initializer[-1].name = value.name
        yield model


def onnx_seeds():
    operators = import_suite("ir/onnx/operators")
    models = [case.values[0] for case in operators.STANDARD + operators.CONTRIB]
    for suite in map(import_suite, ("frontends/onnx/control_flow", "ir/onnx/sizes_from_values")):
        models += [parse(suite.PREAMBLE + case[0] + "}") for case in suite.CASES.values()]
    for text in strings_in(
        "frontends/onnx/control_flow",
        "ir/onnx/sizes_from_values",
        "frontends/onnx/reading",
        "analyzer/commands/command_line",
    ):
        with suppress(onnx.parser.ParseError):
            models.append(parse(text))
    return map(with_typed_data, [*models, *backend_models()])


def json_seeds():
    yield from (path.read_bytes() for path in EXAMPLES.rglob("*.json"))
    yield from (text for text in strings_in("frontends/config/json_and_yaml") if re.match(r'\s*[{\["/]', text))
    yield from ('{"é": [1e400, -0, "\\ud83d\\ude00"]}\r\n'.encode(codec) for codec in ("utf-16", "utf-8-sig"))


def yaml_seeds():
    yield from (bundle({path.name: path.read_bytes()}) for path in EXAMPLES.rglob("*.y*ml"))
    for text in strings_in(
        "frontends/config/json_and_yaml", "frontends/config/interpolation", "frontends/config/composition"
    ):
        yield bundle({"a.yaml": text if ":" in text.partition("${")[0] else f"n: 3\nm: [1, 2]\nv: {text}\n"})
    for text in strings_in("frontends/config/overrides"):
        yield bundle({"a.yaml": "a: {b: 1, c: [1, 2]}\nd: ${a.b}\n", "overrides": text})
    yield from (bundle({"shapeproof.yaml": text}) for text in strings_in("analyzer/project/project") if ":" in text)
    composition = import_suite("frontends/config/composition")
    for seed in range(30):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            overrides = composition.random_project(random.Random(seed), ".")
            files = {path: path.read_text() for path in [Path("main.yaml"), *Path().glob("*/**/*.yaml")]}
        yield bundle(files | ({"overrides": "\n".join(overrides)} if overrides else {}))


def pbtxt_seeds():
    suite = import_suite("frontends/triton/models")

    def served(name, text, graph=suite.RELU):
        return {f"{name}/config.pbtxt": text, f"{name}/1/model.onnx": parse(graph).SerializeToString()}

    for test in vars(suite).values():
        for mark in getattr(test, "pytestmark", ()):
            if mark.name == "parametrize" and mark.args[0][:2] == ("text", "graph"):
                yield from (bundle(served("model", *case[:2])) for case in mark.args[1] if all(case[:2]))
    yield from (
        bundle(served("model", suite.config(more=text)))
        for text in strings_in("frontends/triton/models")
        if "{" in text
    )
    steps = [
        f'{{ model_name: "m" model_version: -1 input_map {{ key: "x" value: "{a}" }} '
        f'output_map {{ key: "y" value: "{b}" }} }}'
        for a, b in ("xt", "ty")
    ]
    ensemble = suite.config(start='platform: "ensemble"', more=f"ensemble_scheduling {{ step [{', '.join(steps)}] }}")
    yield bundle({"e/config.pbtxt": ensemble, "e/1/empty": ""} | served("m", suite.config()))


def statements_of_programs():
    """The interpreter's test programs, a few statements at a time, each with the imports that it may need."""
    for path in sorted(PROGRAMS.glob("*.py")):
        body = ast.parse(path.read_text()).body
        imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
        piece = []
        for node in body:
            if piece and isinstance(piece[-1], ast.Assert) and (len(piece) > 3 or not isinstance(node, ast.Assert)):
                text = "\n".join(map(ast.unparse, piece))
                needed = [line for line in imports if any(alias.name in text for alias in line.names)]
                yield "\n".join([*map(ast.unparse, needed), text, ""])
                piece = []
            piece.append(node)


def scripts():
    dims = 'from shapeproof import dim\na = dim("a", 1, 4)\nb = n = dim("b", 1, 9)\n'
    imports = {
        r"\b(torch|nn|ones)\b": "import torch\nfrom torch import nn, ones\n",
        r"\bF\.": "import torch.nn.functional as F\n",
        r"\bnp\.": "import numpy as np\n",
        r"\b(rearrange|repeat|reduce|pack)\(": "from einops import *\n",
    }
    for text in map(
        textwrap.dedent, strings_in("frontends/python/interpreter", "frontends/python/models/torch_library")
    ):
        with suppress(SyntaxError, ValueError):
            if "(" in text and ast.parse(text):
                yield "".join(lines for pattern, lines in imports.items() if re.search(pattern, text)) + dims + text


def python_seeds():
    yield from statements_of_programs()
    yield from (script for script in scripts() if "torch" not in script)


def torch_seeds():
    yield from (script for script in scripts() if "torch" in script)
    programs = importlib.import_module("tools.random_inputs.programs")
    yield from (programs.random_program(seed) for seed in range(80))


def python_syntax_seeds():
    yield from (path.read_bytes() for path in EXAMPLES.rglob("*.py"))
    yield from map(textwrap.dedent, strings_in("frontends/python/interpreter"))
    for path in PROGRAMS.glob("*.py"):
        yield from path.read_text().split("\n\n")


def regex_seeds():
    suite = import_suite("frontends/python/regular_expressions")
    yield from (suite.random_pattern(random.Random(seed)) for seed in range(300))


def requirements_seeds():
    cases = (ROOT / "tests/frontends/torch_build/installs.txt").read_text().split("\n=== ")[1:]
    yield from (case.partition("\n")[2].replace("--- ", "\x1c\x1c") for case in cases)
    for text in strings_in("frontends/torch_build/gpus"):
        lines = text.splitlines(keepends=True)
        yield from (bundle({name: text}) for name in ("requirements.txt", "pyproject.toml", "environment.yml"))
        yield bundle({"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ["!pip install ", *lines]}]})})


def readme_seeds():
    return strings_in("analyzer/init/init")


def written_by(save, *args, **options):
    file = io.BytesIO()
    save(file, *args, **options)
    return file.getvalue()


def torch_files():
    torch = importlib.import_module("torch")
    view = torch.arange(24).reshape(2, 3, 4)[1:, ::2]
    module = torch.nn.Linear(1, 2).state_dict(keep_vars=True)
    newer = [view.to(torch.float8_e4m3fn), view.to(torch.uint16), np.float32(1), view.shape, view.device]
    for content in (view, {"a": view.byte(), 7: "text"}, [(view.int(), 1.5, None, 2**40)], module, newer):
        for protocol in (2, 4):
            torch.save(content, file := io.BytesIO(), pickle_protocol=protocol)
            yield zipfile.ZipFile(file)


def zipped(file, archive, method):
    with zipfile.ZipFile(file, "w", method) as copy:
        for name in archive.namelist():
            if re.search(r"data\.pkl|data/|byteorder", name):
                copy.writestr(name, archive.read(name))


def wav(file):
    with wave.open(file, "wb") as audio:
        audio.setparams((2, 2, 22050, 0, "NONE", ""))
        audio.writeframes(bytes(40))


def data_seeds():
    exif = Image.Exif()
    exif[0x112] = 6
    for kind in ("JPEG", "PNG", "WEBP"):
        for options in ({}, {"exif": exif}, {"xmp": b'tiff:Orientation="6"', "lossless": True, "progressive": True}):
            yield written_by(Image.new("RGB", (3, 2)).save, kind, **options)
    yield written_by(wav)
    for kind in ("GIF", "BMP", "PPM", "TIFF"):
        yield from (written_by(Image.new(mode, (3, 2)).save, kind) for mode in ("1", "L", "RGB"))
    yield written_by(Image.new("RGBA", (3, 2)).save, "TIFF", compression="tiff_lzw")
    yield import_suite("frontends/data/damaged_files").run_length_bmp()
    soundfile = importlib.import_module("soundfile")
    for kind, subtype in (("FLAC", None), ("AIFF", None), ("MP3", None), ("OGG", "VORBIS"), ("OGG", "OPUS")):
        audio = written_by(soundfile.write, np.zeros(9), 16000, subtype, format=kind)
        yield from (audio, b"ID3\4\0\0\0\0\0\1\0" + audio)
    yield from (written_by(save, a=np.arange(6), b=np.array("text")) for save in (np.savez, np.savez_compressed))
    arrays = [written_by(np.save, np.arange(6).reshape(2, 3).astype(dtype)) for dtype in ("i8", "u1", "f4")]
    yield from arrays
    header = json.dumps({"__metadata__": {}, "w": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}}).encode()
    yield struct.pack("<Q", len(header)) + header + bytes(24)
    yield json.dumps({"metadata": {}, "weight_map": {"w": "a.safetensors"}})
    torch = importlib.import_module("torch")
    yield written_by(lambda file: torch.save({"w": torch.zeros(2, 3)}, file, _use_new_zipfile_serialization=False))
    for archive in torch_files():
        yield from (written_by(zipped, archive, method) for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
    line = json.dumps({"audio_filepath": "a.wav", "duration": 0.5, "offset": 0, "text": "é", "durations": "a.npy"})
    yield bundle({"manifest.json": f"{line}\n\n{line}\n", "a.wav": written_by(wav), "a.npy": arrays[0]})


def pickle_seeds():
    for archive in torch_files():
        content = archive.read("archive/data.pkl")
        yield from (content, pickletools.optimize(content))


def opened_seeds():
    yield from (path.read_bytes() for path in EXAMPLES.rglob("*.y*ml"))
    yield from (text for text in strings_in("frontends/config/json_and_yaml") if ":" in text)
    yield "day: 2024-01-02\nrates: [1e-4, 1.0e-4, 1:30]\n"
    cycle = [import_suite("frontends/python/files").PLAIN]
    cycle.append(cycle)
    yield from (pickle.dumps(cycle, protocol) for protocol in (3, 4))
    yield written_by(np.save, np.zeros((2, 3), ">f4"))
    yield written_by(np.savez, x=np.zeros((2, 3)).T)


def csv_seeds():
    yield from import_suite("frontends/python/models/pandas").FILES.values()


def lsp_seeds():
    def framed(method, **params):
        body = json.dumps({"jsonrpc": "2.0", "method": f"textDocument/{method}", "params": params}) + "\n"
        return f"Content-Length: {len(body)}\r\nContent-Type: text\r\n\r\n{body}"

    for uri in ("file:///a%20b/c.yaml", "file://localhost/a.py", "untitled:1"):
        document = {"uri": uri, "version": 1, "text": "a: é😀\r\nb: \ud83d\rc"}
        span = {"start": {"line": 0, "character": 4}, "end": {"line": 1, "character": 2}}
        yield (
            framed("didOpen", textDocument=document)
            + framed("didChange", textDocument=document, contentChanges=[{"range": span, "text": "x"}, {"text": ""}])
            + framed("didClose", textDocument=document)
        )


SEEDS = {
    "onnx": onnx_seeds,
    "served-onnx": onnx_seeds,
    "json": json_seeds,
    "yaml": yaml_seeds,
    "pbtxt": pbtxt_seeds,
    "python-syntax": python_syntax_seeds,
    "python": python_seeds,
    "torch": torch_seeds,
    "regex": regex_seeds,
    "opened": opened_seeds,
    "shell": lambda: strings_in("frontends/launch/shell_scripts"),
    "csv": csv_seeds,
    "requirements": requirements_seeds,
    "readme": readme_seeds,
    "data": data_seeds,
    "pickle": pickle_seeds,
    "lsp": lsp_seeds,
}
