"""Finding the environment's libraries, in folders that are laid out as venv, conda and pip do."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support.lsp_client import Client
from tests.support.repository import Repository
from tools.checker import run

SITE = "lib/python3.12/site-packages"
TRAIN = "import library\nlibrary.tell()\n"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    for name in ("SHAPEPROOF_ENVIRONMENT", "VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "PYTHONNOUSERSITE"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    repository = Repository(tmp_path / "repo")
    repository.write("train.py", TRAIN)
    repository.write(".gitignore", ".venv\nvenv\n")
    return repository


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def put_library(folder, label):
    put(folder / "library/__init__.py", f"def tell():\n    raise ValueError('from <{label}>')\n")


def environment(prefix, label, *packages, is_venv=True):
    """Its Python would leave a file behind if it were run."""
    put(prefix / "bin/python3.12", f"#!/bin/sh\n: > {prefix}/ran\n").chmod(0o755)
    (prefix / "bin/python").symlink_to("python3.12")
    (prefix / SITE).mkdir(parents=True)
    if is_venv:
        put(prefix / "pyvenv.cfg", "include-system-site-packages = false\n")
    if label:
        put_library(prefix / SITE, label)
    for package in packages:
        put(prefix / SITE / package / "__init__.py")
    return prefix


def used(repo, *words):
    """The label of the library that the check reads."""
    done = run("check", *(words or ["train.py"]), cwd=repo.root)
    assert not list(repo.root.parent.rglob("ran"))
    text = done.stdout + done.stderr
    return text.split("from <")[1].split(">")[0] if "from <" in text else None


def test_each_source_wins_over_those_before_it(repo, tmp_path, monkeypatch):
    assert used(repo) is None
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{environment(tmp_path / 'usr', 'path', 'torch', is_venv=False)}/bin")
    assert used(repo) == "path"
    environment(repo.root / "venv", "local")
    assert used(repo) == "local"
    monkeypatch.setenv("CONDA_PREFIX", str(environment(tmp_path / "conda", "conda", is_venv=False)))
    assert used(repo) == "conda"
    monkeypatch.setenv("VIRTUAL_ENV", str(environment(tmp_path / "active", "active")))
    assert used(repo) == "active"
    command = ("--", environment(tmp_path / "own", "own") / "bin/python", "train.py")
    assert used(repo, *command) == "own"
    monkeypatch.setenv("SHAPEPROOF_ENVIRONMENT", str(environment(tmp_path / "chosen", "chosen")))
    assert used(repo, *command) == "chosen"
    assert used(repo, "--python-path", tmp_path / "conda" / SITE, *command) == "conda"
    monkeypatch.setenv("SHAPEPROOF_ENVIRONMENT", "none")
    assert used(repo, *command) is None
    monkeypatch.setenv("SHAPEPROOF_ENVIRONMENT", str(tmp_path / "bin"))
    assert "has no site-packages" in run("check", "train.py", cwd=repo.root).stderr


def test_an_environment_that_is_not_the_jobs_is_passed_over(repo, tmp_path, monkeypatch):
    base = environment(tmp_path / "base", "base", is_venv=False)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{base}/bin")
    monkeypatch.setenv("CONDA_PREFIX", str(base))
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "base")
    monkeypatch.setenv("VIRTUAL_ENV", str(environment(tmp_path / "hook", "hook", "shapeproof")))
    assert used(repo) is None
    monkeypatch.setenv("VIRTUAL_ENV", str(environment(tmp_path / "tools", "tools")))
    environment(repo.root / ".venv", "local", "torch")
    assert used(repo) == "local"


def test_a_real_venv_gives_what_its_python_imports(repo, tmp_path):
    venv.create(repo.root / ".venv", symlinks=True)
    site = repo.root / f".venv/lib/python3.{sys.version_info.minor}/site-packages"
    put_library(tmp_path / "clone", "editable")
    put(site / "library.pth", f"# by pip\nimport os\n{os.path.relpath(tmp_path / 'clone', site)}\n")
    real = subprocess.run([repo.root / ".venv/bin/python", "train.py"], cwd=repo.root, capture_output=True, check=False)
    assert b"from <editable>" in real.stderr
    repo.write("shapeproof.yaml", "jobs: .venv/bin/python train.py\n")
    assert used(repo) == used(repo, ".") == "editable"


def test_an_editable_install_by_setuptools_finder(repo, tmp_path):
    put_library(tmp_path / "clone", "mapped")
    finder = (
        f"import sys\nMAPPING: dict[str, str] = {{'other': '/absent/other', 'library': '{tmp_path}/clone/library'}}\n"
    )
    put(environment(repo.root / ".venv", None) / SITE / "__editable___library_1_0_finder.py", finder)
    assert used(repo) == "mapped"


def test_the_systems_and_the_users_packages_behind_a_venv(repo, tmp_path):
    base = environment(tmp_path / "usr", "system", is_venv=False)
    put(environment(repo.root / ".venv", None) / "pyvenv.cfg", f"home = {base}/bin\n")
    assert used(repo) is None
    repo.write(".venv/pyvenv.cfg", f"home = {base}/bin\ninclude-system-site-packages = true\n")
    assert used(repo) == "system"
    put_library(tmp_path / "home/.local" / SITE, "user")
    assert used(repo) == "user"


def test_a_local_environment_gives_its_versions(repo):
    put(environment(repo.root / ".venv", None) / SITE / "library-1.2.dist-info/METADATA")
    repo.write(
        "train.py", "from importlib.metadata import version\nraise ValueError(f'from <{version(\"library\")}>')\n"
    )
    assert used(repo) == "1.2"


def test_a_src_layout_is_taken_to_be_installed(repo):
    put_library(repo.root / "src", "src")
    assert used(repo) is None
    repo.write("pyproject.toml", "[project]\nname = 'library'\n")
    assert used(repo) == "src"
    repo.write("src/logging.py", "")
    assert used(repo) is None


@pytest.mark.parametrize("way", ["pth", "finder", "settings", "link", "site link", "python link", "link in pth"])
def test_what_a_checkout_brings_leads_nowhere_outside(repo, tmp_path, way):
    outside = environment(tmp_path / "outside", "outside", is_venv=False)
    local = repo.root / ".venv"
    planted = {
        "pth": local / SITE / "a.pth",
        "finder": local / SITE / "__editable___a_finder.py",
        "settings": local / "pyvenv.cfg",
        "link": local,
        "site link": local / SITE,
        "python link": repo.root / "tools/python",
        "link in pth": repo.root / "code",
    }[way]
    if way in ("pth", "finder", "settings", "link in pth"):
        environment(local, None)
    planted.parent.mkdir(parents=True, exist_ok=True)
    if way == "link in pth":
        put(local / SITE / "a.pth", f"{planted}\n")
    if "link" in way:
        planted.symlink_to({"link": outside, "python link": outside / "bin/python"}.get(way, outside / SITE))
    else:
        mapping = f"\nMAPPING = {{'library': '{outside / SITE}/library'}}\n"
        settings = f"home = {outside}/bin\ninclude-system-site-packages = true\n"
        put(planted, {"pth": f"{outside / SITE}\n", "finder": mapping, "settings": settings}[way])
    words = ("--", "tools/python", "train.py")
    assert used(repo, *words) == "outside"
    repo.git("add", "--force", planted)
    assert used(repo, *words) is None
    shutil.rmtree(repo.root / ".git")
    assert used(repo, *words) is None


def test_a_listed_job_names_no_python_outside(repo, tmp_path):
    python = environment(tmp_path / "outside", "outside") / "bin/python"
    repo.write("run.sh", f"{python} train.py\n")
    repo.write("shapeproof.yaml", json.dumps({"jobs": [f"{python} train.py", "bash run.sh"]}))
    assert used(repo, ".") is None


def test_the_editor_finds_it_too(repo):
    environment(repo.root / ".venv", "local")
    repo.write("train.py", "import shapeproof\n" + TRAIN)
    with Client() as client:
        client.initialize(repo.root)
        (found,) = client.diagnostics(client.open(repo.root / "train.py"))
    assert "from <local>" in found["message"]
