"""The words of a launch command reach the program as they do in a real run."""

import json
import subprocess
import sys

import pytest

from tests.support.repository import Repository
from tools.checker import evaluate, run

SHOW = """\
import os, sys
raise ValueError([sys.argv[1:], os.environ.get("SIZE"), os.path.basename(os.getcwd()), __name__])
"""
LAYER = """\
import argparse, torch
parser = argparse.ArgumentParser()
parser.add_argument("--rows", type=int, default=4)
y = torch.ones(parser.parse_args().rows, 3).view(2, -1)
"""


@pytest.fixture
def project(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.write("show.py", SHOW)
    repository.write("layer.py", LAYER)
    repository.write("kit/__init__.py", "READY = True\n")
    repository.write("kit/width.py", "WIDTH = 3\n")
    repository.write(
        "kit/main.py", "from . import READY\nfrom .width import WIDTH\nassert READY and WIDTH == 3\n" + SHOW
    )
    repository.write("kit/__main__.py", "from . import main\n")
    repository.write("tools/far.py", "import layer\n")
    return repository.root


def jobs(project, *words, options=()):
    done = run("check", "--format=json", *options, "--", *words, cwd=project)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)["files"]


def errors_of(job):
    return [found["message"] for found in job["diagnostics"] if found["severity"] == "error"]


@pytest.mark.parametrize(
    "words",
    [
        ["python", "show.py"],
        ["python3.12", "-u", "-W", "ignore", "-Xutf8", "show.py", "--size", "3", "a b", "{no_dim}", "", "--"],
        ["SIZE=7", "python", "./show.py", "x=[1,2]"],
        ["env", "SIZE=a=b", "nice", "-n", "5", "python", "show.py", "-m"],
        ["python", "-um", "kit.main", "1"],
        ["python", "-m", "kit", "2"],
    ],
)
def test_a_program_sees_what_it_would_under_python(project, words):
    real = [sys.executable if word.startswith("python") else word for word in words]
    failure = subprocess.run(["env", *real], cwd=project, capture_output=True, text=True, check=False).stderr
    [job] = jobs(project, *words)
    assert (job["command"], errors_of(job)) == (words, failure.splitlines()[-1:])


@pytest.mark.parametrize(
    "launcher",
    [
        "torchrun --standalone --nproc-per-node 1 -r 3",
        "python -m torch.distributed.run --nnodes=1",
        "accelerate launch --cpu --num_processes 1 -q",
        "deepspeed --num_gpus 1 --no_local_rank",
        "uv run --frozen python",
    ],
)
def test_a_launchers_options_are_not_the_programs(project, launcher):
    verdicts = [jobs(project, *launcher.split(), "layer.py", "--rows", rows)[0]["verdict"] for rows in "45"]
    assert verdicts == ["proved", "breaks"]


def test_a_dim_in_a_word(project):
    done = run("explain", "--format=json", "--dim=n=1..9", "--", "python", "layer.py", "--rows={n}", cwd=project)
    condition = json.loads(done.stdout)["works_when"]
    assert [n for n in range(1, 10) if evaluate(condition, {"n": n})] == [2, 4, 6, 8]


def test_shapes_takes_a_command(project):
    assert "[2, 9]" in run("shapes", "--", "python", "layer.py", "--rows", "6", cwd=project).stdout


def test_pythonpath_is_searched(project):
    (project / "tools/far.py").write_text("import width\nassert width.WIDTH == 4\n")
    assert jobs(project, "PYTHONPATH=kit", "python", "tools/far.py")[0]["verdict"] == "breaks"


@pytest.mark.parametrize(("name", "verdict"), [("RANK", "breaks"), ("HOME", "unknown")])
def test_the_environment_holds_only_what_the_command_sets(project, name, verdict):
    (project / "asks.py").write_text(f"import os\nos.environ['{name}']\n")
    assert jobs(project, "python", "asks.py")[0]["verdict"] == verdict


def test_without_asserts_a_job_is_unknown(project):
    assert jobs(project, "python", "-O", "layer.py")[0]["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--", "python"], "expected a script"),
        (["--", "python", "-c", "1"], "starts no Python script"),
        (["--", "python", "-m", "pip", "install", "."], "starts no Python script"),
        (["--", "make", "train"], "starts no Python script"),
        (["--", "torchrun", "--nnodes"], "expected a value"),
        (["--", "python", "absent.py"], "absent.py"),
        (["--", "python", "-m", "kit.absent"], "kit/absent.py"),
        (["--", "bash", "absent.sh"], "absent.sh"),
        (["show.py", "--", "python", "show.py"], "takes the place of paths"),
    ],
)
def test_a_command_that_cannot_be_followed_is_refused(project, words, cause):
    done = run("check", *words, cwd=project)
    assert done.returncode == 2
    assert cause in done.stderr


def test_paths_may_follow_the_dashes_too(project):
    assert [job["path"] for job in jobs(project, "layer.py", "show.py")] == ["layer.py", "show.py"]


def test_only_a_typed_word_lifts_a_files_privacy(project):
    (project / "notes.txt").write_text("sesame")
    (project / "tell.py").write_text("import sys\nraise ValueError(open(sys.argv[1]).read())\n")
    (project / "run.sh").write_text("python tell.py notes.txt\n")
    assert "sesame" in run("check", "--", "python", "tell.py", "notes.txt", cwd=project).stdout
    assert "sesame" not in run("check", "--", "bash", "run.sh", cwd=project).stdout
