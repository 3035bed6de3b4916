"""Which torch a project's files install."""

import json
import re
from pathlib import Path

import pytest

from tests.support.repository import Repository
from tools.checker import run


def check(folder, files, *gpus, options=()):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / ".git").mkdir(exist_ok=True)
    done = run("check", next(iter(files)), "--format=json", *[f"--gpu={gpu}" for gpu in gpus], *options, cwd=folder)
    return json.loads(done.stdout)["files"][0]


def outcome(folder, files, gpu):
    """The verdict and, if it is one, the wheel."""
    result = check(folder, files, gpu)
    wheel = result.get("scope", "").removesuffix(f" on {gpu}").replace("torch", "").split()
    return " ".join([result["verdict"], *wheel]) if result["verdict"] in ("proved", "breaks") else result["verdict"]


def place(diagnostic):
    return diagnostic["location"].get("path"), diagnostic["location"]["line"]


def cases():
    text = Path(__file__).with_name("installs.txt").read_text()
    for case in re.finditer(r"^=== (.*?): (.*?)\n(.*?)(?=^===|^#####|\Z)", text, re.DOTALL | re.MULTILINE):
        files = dict(file.split("\n", 1) for file in re.split(r"(?m)^--- ", case[3])[1:])
        yield pytest.param(files, case[1], case[2], id=f"line {text.count('\n', 0, case.start()) + 1}")


@pytest.mark.parametrize(("files", "gpu", "expected"), list(cases()))
def test_the_torch_that_is_installed_is_judged(files, gpu, expected, tmp_path):
    assert outcome(tmp_path, files, gpu) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["!pip install torch==1.11.0\n", "!pip install torch\n"], "breaks 1.11.0+cu102"),
        (["%cd src\n", "!pip install -r a.txt\n"], "breaks 1.12.1+cu102"),
        (["!pip install -r cloned.txt\n", "!pip install torch==1.11.0\n"], "breaks 1.11.0+cu102"),
        (["!pip install torch==1.11.0\n", "!pip install -r cloned.txt\n"], "unknown"),
        (["!pip install -r cloned.txt\n", "!pip install torchtext==0.12.0\n"], "breaks 1.11.0+cu102"),
        (["if old:\n", "    !pip install torch==1.11.0\n"], "unknown"),
        (["!pip install torch=={version}\n"], "unknown"),
        (["%env PIP_INDEX_URL=https://pytorch.example/whl/cu113\n", "%pip install torch\n"], "proved 1.12.1+cu113"),
    ],
)
def test_a_notebook_is_followed_in_order(lines, expected, tmp_path):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": lines}]}, indent=1)
    assert outcome(tmp_path, {"a.ipynb": notebook, "src/a.txt": "torch<1.13"}, "A100") == expected


EXTRAS = """
[project.optional-dependencies]
cpu = ["torch==2.7.1"]
cuda = ["torch==2.7.1"]
[tool.uv]
index = [
  {name = "cpu", url = "https://pytorch.example/whl/cpu", explicit = true},
  {name = "cuda", url = "https://pytorch.example/whl/cu128", explicit = true},
]
sources.torch = [{index = "cpu", extra = "cpu"}, {index = "cuda", extra = "cuda"}]
"""


def test_each_extra_has_its_own_source_and_its_own_entry_in_the_lock(tmp_path):
    lock = "".join(f'[[package]]\nname = "torch"\nversion = "2.7.1+{variant}"\n' for variant in ("cpu", "cu128"))
    assert outcome(tmp_path, {"pyproject.toml": EXTRAS}, "B200") == "proved 2.7.1+cu128"
    (error,) = check(tmp_path, {"pyproject.toml": EXTRAS, "uv.lock": lock}, "V100")["diagnostics"]
    assert (place(error), error["help"][0]) == (("uv.lock", 6), "this is with the extra or group 'cuda'")


def test_the_error_is_at_the_line_that_decides_and_says_why(tmp_path):
    files = {"requirements.txt": "torch>=1.9\n-r more.txt", "more.txt": "numpy\ntorchvision==0.12.0"}
    (error,) = check(tmp_path, files, "A100")["diagnostics"]
    assert (place(error), error["help"][0]) == (("more.txt", 2), "'torchvision==0.12.0' installs torch 1.11.0")
    (error,) = check(tmp_path, {"Dockerfile": "FROM python:3.7\nRUN pip install a \\\n\n torch"}, "H100")["diagnostics"]
    assert error["location"]["line"] == 4
    assert error["help"][0] == "1.13.1 is the newest release for Python 3.7 (Dockerfile)"
    assert error["help"][-1].startswith("no build in the tables runs")


def test_a_suggested_pin_works_on_both_kinds_of_host(tmp_path):
    (error,) = check(tmp_path, {"requirements.txt": "torch==2.8.0"}, "H100", "GH200")["diagnostics"]
    pins = [line.split()[0] for line in error["help"] if line.startswith("torch==")]
    assert pins == ["torch==2.8.0+cu129", "torch==2.11.0"]
    assert {check(tmp_path, {"requirements.txt": pin}, "H100", "GH200")["verdict"] for pin in pins} == {"proved"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"requirements.txt": "torch\n-r a.txt", "a.txt": "-r ./requirements.txt"}, "it includes itself"),
        ({"requirements.txt": "-r 0.txt"} | {f"{n}.txt": f"-r {n + 1}.txt" for n in range(40)}, "over 32 deep"),
        (
            {"requirements.txt": "-r 0.txt"}
            | {f"{n}.txt": f"-r {n + 1}.txt\n" * 2 for n in range(30)}
            | {"30.txt": ""},
            "1,000 files",
        ),
        ({"Dockerfile": "FROM a\nENV A=torch\n" + "ENV A=$A$A\n" * 60}, "over 32 MiB"),
    ],
)
def test_inclusion_and_expansion_have_limits(files, cause, tmp_path):
    result = check(tmp_path, files, "A100")
    assert result["verdict"] in ("unknown", "unreadable")
    assert cause in json.dumps(result)


@pytest.mark.parametrize("line", ["-r ../outside.txt", "-c link.txt"])
def test_a_file_outside_is_included_only_if_it_is_allowed(line, tmp_path):
    (tmp_path / "outside.txt").write_text("torch==1.11.0  # s3cr3t")
    root = Repository(tmp_path / "repo").root
    (root / "link.txt").symlink_to("../outside.txt")
    files = {"requirements.txt": f"torch\n{line}"}
    refusal = json.dumps(check(root, files, "A100"))
    assert "outside the project" in refusal
    assert "s3cr3t" not in refusal
    assert check(root, files, "A100", options=["--allow-read", tmp_path / "outside.txt"])["verdict"] == "breaks"


@pytest.mark.parametrize(("name", "before", "after"), [("pins.txt", "", "torch<2"), (".python-version", "3.9", "3.7")])
def test_a_change_to_a_file_that_decides_is_news(name, before, after, tmp_path):
    repo = Repository(tmp_path)
    for path, text in {"requirements.txt": "torch\n-c pins.txt\n", "pins.txt": "", name: before}.items():
        repo.write(path, text)
    repo.branch()
    assert repo.news("--gpu=H100") == []
    repo.write(name, after)
    assert [(found["rule"], found["severity"]) for found in repo.news("--gpu=H100")] == [("no-kernel-image", "error")]


def test_an_ignored_file_is_not_quoted(tmp_path):
    repo = Repository(tmp_path)
    repo.write(".gitignore", "local.txt")
    repo.write("local.txt", "torch==1.11.0  # s3cr3t")
    result = check(tmp_path, {"requirements.txt": "-r local.txt"}, "A100")
    assert (result["verdict"], "s3cr3t" in json.dumps(result)) == ("unknown", False)


def test_a_walk_reports_each_installation_once_and_runs_no_setup_script(tmp_path):
    repo = Repository(tmp_path)
    repo.write("pyproject.toml", 'project.dependencies = ["torch"]')
    repo.write("uv.lock", '[[package]]\nname = "torch"\nversion = "1.11.0"')
    repo.write("a/setup.py", "from setuptools import setup\nsetup(install_requires=['torch==1.11.0'])")
    repo.write("b/setup.py", "from setuptools import setup\nsetup(install_requires=computed())")
    repo.write("c/setup.py", "import torch\ntorch.zeros(2) + torch.zeros(3)")
    repo.write("Dockerfile.cpu", "FROM python\nRUN pip install torch==2.4.1+cpu")
    repo.write("web/Dockerfile", "FROM python\nRUN pip install -r cloned.txt")
    assert set(repo.check("--gpu=A100")[1]) == {"pyproject.toml", "a/setup.py"}
    verdicts = {path: file["verdict"] for path, file in repo.check("a/setup.py", "c/setup.py")[1].items()}
    assert verdicts == {"a/setup.py": "skipped", "c/setup.py": "breaks"}
