"""A file as people really save it gives the clean file's result, or a message that names the cause."""

import json
import shutil

import pytest

from tests.support.repository import EXAMPLES
from tools.checker import run

HYDRA = {
    "shapeproof.yaml": "data: [.]\nscripts: [alone.py]\noverrides:\n  - {files: main.yaml, pipeline: rows.py}\n",
    "main.yaml": "defaults:\n  - model: small\n  - _self_\nrows: ${model.width}\n",
    "model/small.yaml": "width: 5\n",
    "rows.py": "from shapeproof import config\n\nassert config.rows == 7, f'{config.rows} rows'\n",
    "alone.py": 'raise ValueError("""two\nlines""")\n',
    "pyproject.toml": '[project]\ndependencies = ["torch==1.11.0"]\n',
    "environment.yml": "dependencies:\n  - pip:\n      - torch==1.11.0\n",
}
COMMENT = {".json": "//"}
SAVED = {
    "crlf": lambda text, _: text.replace("\n", "\r\n").encode(),
    "cr": lambda text, _: text.replace("\n", "\r").encode(),
    "byte order mark": lambda text, _: text.encode("utf-8-sig"),
    "utf-16": lambda text, _: text.replace("\n", "\r\n").encode("utf-16"),
    "no last line end": lambda text, _: text.rstrip().encode(),
    "comment": lambda text, mark: f"{text}{mark} réglé, 設定\n".encode(),
    "windows-1252 comment": lambda text, mark: f"{text}{mark} réglé\n".encode("cp1252"),
}

# By the framework itself, which the message then says.
TRITON = {"/triton/classifier/config.pbtxt", "/triton/unet/config.pbtxt"}
REFUSED = {
    "byte order mark": {"/transformers/config.json", *TRITON},
    "utf-16": {"/transformers/config.json", "/main.yaml", *TRITON},
    "comment": {"/transformers/config.json"},
    "windows-1252 comment": {"/transformers/config.json", "/main.yaml"},
}


def project(root, save):
    for name in ("transformers", "triton", "gpu"):
        shutil.copytree(EXAMPLES / name / "broken", root / name)
    for name, text in HYDRA.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    for path in root.rglob("*.*"):
        if path.suffix != ".onnx" and path.name != "rows.py":
            path.write_bytes(save(path.read_text(), COMMENT.get(path.suffix, "#")))
    files = json.loads(
        run("check", root, "--gpu=A100", "--format=json").stdout.replace(json.dumps(str(root))[1:-1], "")
    )
    return {file["path"]: (file["verdict"], file["diagnostics"]) for file in files["files"]}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    files = project(tmp_path_factory.mktemp("clean"), lambda text, _: text.encode())
    assert [verdict for verdict, _ in files.values()] == ["breaks"] * 8
    return files


@pytest.mark.parametrize("way", SAVED)
def test_every_reader_gives_the_clean_result_or_the_frameworks_refusal(clean, tmp_path, way):
    files = project(tmp_path / "mes modèles (v2) 模型", SAVED[way])
    refused = {path for path in files if files[path] != clean[path]}
    if way in ("utf-16", "windows-1252 comment"):
        # Python would not run the script either.
        assert files["/alone.py"][0] == "unreadable"
        refused.remove("/alone.py")
    assert refused == REFUSED.get(way, set())
    assert all(any(" refuses " in found["message"] for found in files[path][1]) for path in refused)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "{'rows': 7}", "line 1: invalid JSON: use double quotes"),
        ("a.json", "{“rows”: 7}", "not curly ones"),
        ("a.json", "{rows: 7}", "need double quotes"),
        ("a.json", '{"bias": True}', "in lower case"),
        ("a.json", '{"bias": None}', "in lower case"),
        ("a.json", '{"rows":\xa07}', "no-break space"),
        ("a.json", '# Rows\n{"rows": 7}', "starts with //"),
        ("a.json", '{"a": 1\n"b": 2}', "a comma may be missing"),
        ("a.json", r'{"root": "C:\data"}', r"as \\"),
        ("a.json", '{"name": "café"}'.encode("cp1252"), "save the file as UTF-8"),
        ("a.json", "{}".encode("utf-32"), "UTF-32"),
        ("a.json", '{\n<<<<<<< HEAD\n"rows": 7\n=======\n', "merge conflict"),
        ("a.yaml", "<<<<<<< HEAD\nrows: 7\n=======\nrows: 8\n>>>>>>> main\n", "merge conflict"),
        ("a.yaml", r'root: "C:\data"', r"as \\"),
        ("a.yaml", r'root: "C:\Users\me"', r"as \\"),
        ("a.yaml", "a: 1\nrows:\xa07\n", "no-break space"),
        ("a.yaml", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 3\n", "Git LFS pointer"),
    ],
)
def test_a_slip_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    done = run("check", name, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr
