"""The torch that a project pins, against the GPUs that it must run on."""

import json

import pytest
from packaging.specifiers import SpecifierSet

from tools.checker import ROOT, run

INDEX = "https://pytorch.example/whl"
TABLES = ROOT / "frontends/torch_build/data"


def check(folder, content, *gpus, name="requirements.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    done = run("check", name, "--format", "json", *[f"--gpu={gpu}" for gpu in gpus], cwd=folder)
    return json.loads(done.stdout)["files"][0]


def rows(name):
    return [line.split("\t") for line in (TABLES / name).read_text().splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("content", "gpu", "verdict"),
    [
        ("torch==1.11.0", "A100", "breaks"),
        ("torch==1.11.0", "T4", "proved"),
        ("torch==1.11.0+cu113", "A100", "proved"),
        ("torch==1.13.1", "A100", "proved"),
        ("torch~=1.11.0", "NVIDIA A100-SXM4-80GB", "breaks"),
        ("torch==1.13.1", "GeForce RTX 4090", "proved"),
        ("torch==1.13.1", "h100", "breaks"),
        ("torch==2.8.0", "6.1", "breaks"),
        ("torch==2.8.0+cu126", "sm_61", "proved"),
        ("torch==2.8.0+cu128", "13.0", "breaks"),
        ("torch==2.8.0+cu129", "13.0", "proved"),
        ("torch==2.4.0+cpu", "A100", "breaks"),
        ("Torch[opt-einsum] == 1.11 \\\n  --hash=sha256:00  # old", "A100", "breaks"),
        (f"torch==1.11.0\n--extra-index-url {INDEX}/cu113", "A100", "proved"),
        (f"--index-url={INDEX}/cu126/\ntorch==2.8.0", "P100", "proved"),
        (f"torch @ {INDEX}/cu113/torch-1.11.0%2Bcu113-cp39-cp39-linux_x86_64.whl", "A100", "proved"),
        ("torch==1.11.0; sys_platform == 'darwin'\ntorch==2.1.0; sys_platform != 'darwin'", "A100", "proved"),
        ("torch==1.11.0; python_version < '3.8'", "A100", "unknown"),
        (f"-f {INDEX}/torch_stable.html\ntorch==1.11.0", "A100", "unknown"),
        ("torch @ git+https://git.example/torch", "A100", "unknown"),
        ("torch==1.8.1", "A100", "unknown"),
        ("torch==2.1.0.dev20230801", "A100", "unknown"),
        ("torch==2.4.0+rocm6.1", "A100", "unknown"),
        ("torch==2.1.0", "K80", "breaks"),
        ("torch==2.0.1", "H100", "breaks"),
        ("torch==2.0.1+cu118", "H100", "proved"),
        ("torch==2.1.0", "Jetson Orin", "unknown"),
        ("numpy\n# torch==1.11.0\npytorch-lightning", "A100", "skipped"),
    ],
)
def test_requirements(content, gpu, verdict, tmp_path):
    assert check(tmp_path, content, gpu)["verdict"] == verdict


@pytest.mark.parametrize("op", ["==", "!=", "<", "<=", ">", ">=", "~="])
def test_ranges_agree_with_packaging(op, tmp_path):
    releases = [f"{series}.{patch}" for series, last, *_ in rows("releases.tsv") for patch in range(int(last) + 1)]
    for version in ["1.12", "2.1", "2.1.1", "2.10.0", *(["2.2.*", "1.*"] if op in ("==", "!=") else [])]:
        specifier = f"{op}{version},<2.12"
        newest = list(SpecifierSet(specifier).filter(releases))[-1]
        scope = check(tmp_path, f"torch{specifier}", "T4")["scope"]
        assert scope.split()[1].split("+")[0] == newest, specifier


def test_an_older_release_in_the_range_is_a_warning(tmp_path):
    result = check(tmp_path, "torch>=1.11.0,<2", "A100")
    (warning,) = result["diagnostics"]
    assert (result["verdict"], warning["severity"], warning["help"]) == ("proved", "warning", ["require torch>=1.13.0"])


def test_suggested_pins_work_on_every_gpu(tmp_path):
    (error,) = check(tmp_path, "torch==2.8.0", "P100", "H100")["diagnostics"]
    pins = [line.split()[0] for line in error["help"] if line.startswith("torch==")]
    assert pins == ["torch==2.8.0+cu126", "torch==2.7.1"]
    assert [check(tmp_path, pin, "P100", "H100")["verdict"] for pin in pins] == ["proved", "proved"]


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": [*cells, {"cell_type": "markdown", "source": "!pip install torch==2.1.0"}]}, indent=1)


PROJECT = '[project]\ndependencies = [\n  "numpy",\n  "torch==1.11.0",\n]\n'
UV_INDEX = f'[[tool.uv.index]]\nname = "cuda"\nurl = "{INDEX}/cu113"\nexplicit = true\n'


@pytest.mark.parametrize(
    ("name", "content", "verdict", "position"),
    [
        ("environment.yml", "dependencies:\n  - pip:\n    - numpy\n    - torch==1.11.0\n", "breaks", (4, 7)),
        ("environment.yml", f"dependencies:\n- pip:\n  - -i {INDEX}/cu113\n  - torch==1.11.0\n", "proved", None),
        ("environment.yaml", "dependencies:\n  - pytorch::pytorch=1.11\n", "unknown", (2, 5)),
        ("environment.yml", "- just\n- a list\n", "skipped", None),
        ("pyproject.toml", PROJECT, "breaks", (4, 4)),
        ("pyproject.toml", PROJECT + UV_INDEX, "breaks", (4, 4)),
        ("pyproject.toml", PROJECT + UV_INDEX + '[tool.uv.sources]\ntorch = {index = "cuda"}', "proved", None),
        ("pyproject.toml", PROJECT + '[tool.uv.sources]\ntorch = {path = "../torch"}', "unknown", (7, 1)),
        ("pyproject.toml", '[tool.poetry.dependencies]\ntorch = "~1.12"', "breaks", (2, 1)),
        ("pyproject.toml", '[tool.poetry.dependencies]\ntorch = {version = "^1.13"}', "proved", None),
        ("train.ipynb", notebook("!pip install -q numpy \\\n  'torch==1.11.0'"), "breaks", (7, 9)),
        ("train.ipynb", notebook("!pip install torch==1.11.0", "%pip install torch==1.13.1"), "proved", None),
        ("train.ipynb", notebook(f"!cd x && python -m pip install torch==1.11.0 -i {INDEX}/cu113"), "proved", None),
        ("train.ipynb", notebook("# !pip install torch==1.11.0\n!pip uninstall torch"), "skipped", None),
    ],
)
def test_other_files(name, content, verdict, position, tmp_path):
    result = check(tmp_path, content, "A100", name=name)
    positions = [(d["location"]["line"], d["location"]["column"]) for d in result["diagnostics"]]
    assert (result["verdict"], positions) == (verdict, [position] if position else [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_as_windows_saves_them(encoding, line_end, tmp_path):
    content = "torch==1.11.0\n# café\n"
    assert check(tmp_path, content.replace("\n", line_end).encode(encoding), "A100") == check(tmp_path, content, "A100")


@pytest.mark.parametrize("name", ["environment.yml", "pyproject.toml", "a.ipynb"])
def test_a_syntax_error_names_its_line(name, tmp_path):
    result = check(tmp_path, '\n{"torch": ]', "A100", name=name)
    assert result["verdict"] == "unreadable"
    assert result["error"].startswith("line 2: ")


def test_a_folder_reports_only_files_about_torch(tmp_path):
    for name, content in {"requirements.txt": "torch==1.11.0", "dev-requirements.txt": "ruff", "a.ipynb": "{"}.items():
        (tmp_path / name).write_text(content)
    done = run("check", "--gpu", "A100", "--format", "json", cwd=tmp_path)
    assert (done.returncode, [file["path"] for file in json.loads(done.stdout)["files"]]) == (1, ["requirements.txt"])
    assert run("check", cwd=tmp_path).stdout == "found nothing to check\n"


NAMES = {
    "A10G": "8.6",
    "NVIDIA A800-SXM4-80GB": "8.0",
    "NVIDIA A100 80GB PCIe": "8.0",
    "NVIDIA A100-SXM4-40GB MIG 3g.20gb": "8.0",
    "GRID A100-40C": "8.0",
    "NVIDIA H800 PCIe": "9.0",
    "NVIDIA H20-3e": "9.0",
    "NVIDIA H100 80GB HBM3": "9.0",
    "NVIDIA H200 NVL": "9.0",
    "NVIDIA GH200 480GB": "9.0",
    "Tesla V100-SXM2-16GB": "7.0",
    "Tesla V100S-PCIE-32GB": "7.0",
    "Tesla P100-PCIE-16GB": "6.0",
    "NVIDIA T4G": "7.5",
    "Quadro RTX 6000": "7.5",
    "NVIDIA RTX 6000 Ada Generation": "8.9",
    "NVIDIA RTX 4000 SFF Ada Generation": "8.9",
    "NVIDIA RTX 6000D": "12.0",
    "NVIDIA RTX PRO 6000 Blackwell Server Edition": "12.0",
    "NVIDIA L20": "8.9",
    "NVIDIA L40S": "8.9",
    "NVIDIA GeForce RTX 3050 Ti Laptop GPU": "8.6",
    "NVIDIA GeForce RTX 3050 A Laptop GPU": "8.9",
    "NVIDIA B300 SXM6 AC": "10.3",
}


def test_names_as_nvidia_smi_prints_them(tmp_path):
    messages = [found["message"] for found in check(tmp_path, "torch==2.4.0+cpu", *NAMES)["diagnostics"]]
    assert messages == [f"torch 2.4.0+cpu has no kernels for {name} (capability {at})" for name, at in NAMES.items()]


@pytest.mark.parametrize("gpu", ["A1000", "RTX", "8", ""])
def test_an_unknown_gpu_is_bad_usage(gpu):
    done = run("check", "--gpu", gpu)
    assert done.returncode == 2
    assert "give its compute capability" in done.stderr


@pytest.mark.parametrize(("example", "status"), [("broken", 1), ("fixed", 0)])
def test_examples(example, status):
    assert run("check", ROOT / "examples/gpu" / example, "--gpu", "A100", "--strict").returncode == status


@pytest.mark.parametrize(
    ("name", "columns"), [("builds.tsv", 6), ("companions.tsv", 6), ("gpus.tsv", 4), ("releases.tsv", 8)]
)
def test_every_row_has_a_source(name, columns):
    assert [row for row in rows(name) if len(row) != columns or not row[-1]] == []
